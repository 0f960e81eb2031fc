"""Features as they are drawn over a map."""

from dataclasses import dataclass

import numpy as np
import shapely

from algorithms.cache import stage
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.features import read_features, shapes_on
from algorithms.prospectivity.grid.shapes import Segments, segments_of
from algorithms.prospectivity.recipes import Features

MOST_DRAWN = 12_000


@dataclass(frozen=True, eq=False)
class Overlay:
    name: str
    dimension: int
    segments: Segments
    """In map coordinates, simplified until a frame can draw them."""


@stage
def overlay(name: str, features: Features, grid: Grid) -> Overlay:
    shapes, dimension = shapes_on(grid, features), read_features(features).dimension
    west, north, east, south = shapely.bounds(shapes).T
    shapes = shapes[(east >= 0) & (west <= grid.width) & (south >= 0) & (north <= grid.height)]
    if len(shapes) > MOST_DRAWN // 2:
        shapes = shapes[np.argsort(-shapely.length(shapes), kind="stable")[: MOST_DRAWN // 2]]
    tolerance = 0.1
    while (
        dimension
        and shapely.get_num_coordinates(shapes).sum() > MOST_DRAWN + len(shapes)
        and tolerance < max(grid.shape) / 100
    ):
        shapes, tolerance = shapely.simplify(shapes, tolerance, preserve_topology=False), 2 * tolerance
    return Overlay(name, dimension, grid.to_map(segments_of(shapes).reshape(-1, 2)).reshape(-1, 4))

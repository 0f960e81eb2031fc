"""The user's own polygons, ranked by their scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from algorithms.arrays import Array, Floats
from algorithms.cache import stage
from algorithms.messages import heading, tr
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence.layers import elsewhere
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.features import points_of, polygons_on, read_features
from algorithms.prospectivity.grid.fields import strips
from algorithms.prospectivity.grid.shapes import Cover
from algorithms.prospectivity.recipes import Features
from algorithms.prospectivity.scoring.ranking import RankedMap, probability
from algorithms.threads import in_parallel


def overlapping(grid: Grid, features: Features, purpose: str) -> Array:
    shapes = polygons_on(grid, features, purpose)
    west, north, east, south = shapely.bounds(shapes).T
    if not np.any((east > 0) & (west < grid.width) & (south > 0) & (north < grid.height)):
        raise elsewhere(features.name)
    return shapes


@dataclass(frozen=True, eq=False)
class Parcels:
    table: pd.DataFrame
    """By falling mean score, with the polygons' own attributes at the right."""
    boxes: Floats


@stage
def rank_parcels(grid: Grid, scores: RankedMap, parcels: Features, top: float, progress: Progress = silent) -> Parcels:
    """A polygon counts the cells whose centres it holds, or the one cell under it if it is smaller than that."""
    shapes, cut = overlapping(grid, parcels, "ranked"), np.float64(scores.cut(top / 100)[0])
    cover, count = Cover(shapes), len(shapes)

    def tally(logit: Array, owners: Array) -> Array:
        scored = ~np.isnan(logit)
        owners, logit = owners[scored], logit[scored]
        score, best = probability(logit.astype(float)), np.zeros(count)
        np.maximum.at(best, owners, score)
        return np.array([*(np.bincount(owners, each, count) for each in (None, score, logit >= cut)), best])

    def in_strip(rows: slice) -> Array:
        cells, owners = cover.spans(rows, slice(0, grid.width))
        return tally(scores.logit[rows].ravel()[cells], owners)

    totals = np.zeros((4, count))
    for more in in_parallel(in_strip, strips(grid.shape), progress, tr("Scoring {name}", name=parcels.name)):
        totals = np.vstack([totals[:3] + more[:3], np.maximum(totals[3], more[3])])
    points, owners = points_of(shapes)
    under = grid.cells_at(points)
    tiny = (totals[0, owners] == 0) & (under >= 0)
    cells, total, above, best = totals + tally(scores.logit.at(under[tiny]), owners[tiny])
    cells, attributes = np.where(cells > 0, cells, np.nan), read_features(parcels).table.frame
    figures = {
        heading("Row"): attributes.index,
        heading("Mean score"): total / cells,
        heading("Best score"): best * cells / cells,
        heading("Above threshold"): above / cells,
        heading("Area (km²)"): shapely.area(shapes) * grid.cell_km2,
    }
    own = attributes.reset_index(drop=True).rename(
        columns=lambda name: f"{name} (file)" if name in (*figures, heading("Rank")) else name
    )
    table = pd.concat([pd.DataFrame(figures), own], axis=1).sort_values("Mean score", ascending=False, kind="stable")
    boxes = shapely.bounds(shapely.transform(shapes, grid.to_map))[table.index]
    table.insert(0, heading("Rank"), np.arange(1, count + 1))
    return Parcels(table.reset_index(drop=True), boxes)

"""Smooth layers from features: densities, and surfaces between samples. Lengths are in cells."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from scipy import fft
from scipy.spatial import KDTree

from algorithms.arrays import Array, Floats
from algorithms.io.gis.crs import Points
from algorithms.prospectivity.evidence.geochemistry import Variogram
from algorithms.prospectivity.grid.shapes import Cover, counted_up, segments_of

NEIGHBOURS = 12
NODES_PER_RADIUS = 24
NODES_PER_SPACING = 8

OnNodes = Callable[[slice, slice], Floats]
"""Values at the centres of a window of squares, each `step` cells wide."""


def density(shapes: Array, radius: float, width: int) -> Callable[[slice], Floats]:
    """Points, length or area per unit of area, in the circle around each cell."""
    step = max(1 / 3 if radius < 8 else 1, radius // NODES_PER_RADIUS)
    reach = math.ceil(radius / step + 0.5)
    disc = np.clip(radius / step + 0.5 - np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1]), 0, 1)
    dimension = int(shapely.get_dimensions(shapes).max())
    scaled = shapely.transform(shapes[shapely.get_dimensions(shapes) == dimension], lambda points: points / step)
    amounts = _area_in(Cover(scaled)) if dimension == 2 else _length_in(segments_of(scaled), dimension)

    def on_nodes(rows: slice, columns: slice) -> Floats:
        held = amounts(*(slice(side.start - reach, side.stop + reach) for side in (rows, columns)))
        size = [fft.next_fast_len(side, real=True) for side in held.shape]
        summed = fft.irfft2(fft.rfft2(held, size) * fft.rfft2(disc, size), size)
        # The transform's rounding noise would otherwise rank empty ground.
        summed = summed[2 * reach : held.shape[0], 2 * reach : held.shape[1]].round(6) + 0.0
        return np.asarray(summed / disc.sum() * step ** (dimension - 2))

    return _between_nodes(on_nodes, step, width)


def sample_spacing(points: Points) -> float:
    """The typical gap between samples, be they clustered or on survey lines."""
    hull = shapely.convex_hull(shapely.linestrings(np.vstack([points, points[:1]])))
    return float(max(math.sqrt(hull.area / len(points)), hull.length / 2 / len(points)))


def surface(
    points: Points, values: Floats, radius: float, width: int, nearest: bool, variogram: Variogram | None = None
) -> Callable[[slice], Floats]:
    """Kriging, or inverse squared distance (Shepard 1968), of the twelve nearest samples; NaN beyond `radius`."""
    tree, count = KDTree(points), 1 if nearest else min(NEIGHBOURS, len(points))
    gaps = tree.query(points[:: max(1, len(points) // 2000)], k=[min(2, len(points))])[0]
    step = 1 if nearest else max(1, float(np.median(gaps)) // NODES_PER_SPACING)

    def on_nodes(rows: slice, columns: slice) -> Floats:
        y, x = (np.mgrid[rows, columns] + 0.5) * step
        distance, sample = tree.query(np.column_stack([x.ravel(), y.ravel()]), k=list(range(1, count + 1)))
        if nearest:
            mean = values[sample[:, 0]]
        elif variogram:
            mean = variogram.estimates(points, values, sample, distance)
        else:
            weight = 1 / np.maximum(distance, 1e-9) ** 2
            mean = (weight * values[sample]).sum(axis=1) / weight.sum(axis=1)
        return np.where(distance[:, 0] <= radius, mean, np.nan).reshape(x.shape)

    return _between_nodes(on_nodes, step, width)


def _between_nodes(on_nodes: OnNodes, step: float, width: int) -> Callable[[slice], Floats]:
    """A smooth layer needs working out only every `step` cells; the rest is bilinear."""

    def rows_of(rows: slice) -> Floats:
        if step == 1:
            return on_nodes(rows, slice(0, width))
        places = [(np.arange(*side) + 0.5) / step - 0.5 for side in ((rows.start, rows.stop), (width,))]
        windows = [slice(math.floor(place[0]), math.floor(place[-1]) + 2) for place in places]
        values = on_nodes(*windows)
        for place, window in zip(places, windows, strict=True):
            before, share = np.divmod(place - window.start, 1)
            low, high = values[before.astype(int)], values[before.astype(int) + 1]
            values = (low + share[:, None] * (high - low)).T
        return values

    return rows_of


def _area_in(cover: Cover) -> OnNodes:
    return lambda rows, columns: (cover.owners(rows, columns) >= 0).astype(float)


def _length_in(segments: Floats, dimension: int) -> OnNodes:
    low, high = np.minimum(segments[:, :2], segments[:, 2:]), np.maximum(segments[:, :2], segments[:, 2:])

    def amounts(rows: slice, columns: slice) -> Floats:
        near = segments[((high >= (columns.start, rows.start)) & (low < (columns.stop, rows.stop))).all(axis=1)]
        along = near[:, 2:] - near[:, :2]
        length = np.hypot(*along.T)
        pieces = np.clip(np.ceil(2 * length), 1, 400_000).astype(np.int64)
        number, owner = counted_up(np.zeros_like(pieces), pieces)
        x, y = (near[owner, :2] + along[owner] * ((number + 0.5) / pieces[owner])[:, None]).T
        shape = (rows.stop - rows.start, columns.stop - columns.start)
        row, column = np.floor(y).astype(int) - rows.start, np.floor(x).astype(int) - columns.start
        inside = (row >= 0) & (row < shape[0]) & (column >= 0) & (column < shape[1])
        weights = (length / pieces)[owner] if dimension else np.ones(len(owner))
        held = np.bincount((row * shape[1] + column)[inside], weights[inside], minlength=math.prod(shape))
        return held.reshape(shape).astype(float)

    return amounts

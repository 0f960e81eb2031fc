"""Shapes in a grid's cell units: their straight segments, and the cells that polygons cover."""

import numpy as np
import shapely
from numpy.typing import NDArray

from algorithms.arrays import Array, Indices

Segments = NDArray[np.float64]
"""Shape (n, 4): x and y of the start, then of the end. A point is a segment of no length."""


MOST_VERTICES = 300_000


def simple_parts(shapes: Array) -> tuple[Array, Indices]:
    """Single points, lines and polygons, and the shape that each came from."""
    owners = np.flatnonzero(~shapely.is_missing(shapes))
    shapes = shapes[owners]
    while (shapely.get_type_id(shapes) > shapely.GeometryType.POLYGON).any():
        shapes, within = shapely.get_parts(shapes, return_index=True)
        owners = owners[within]
    return shapes, owners


def segments_of(shapes: Array) -> Segments:
    parts = simple_parts(shapes)[0]
    dimensions = shapely.get_dimensions(parts)
    lines = np.concatenate([parts[dimensions == 1], shapely.get_rings(parts[dimensions == 2])])
    vertices, line = shapely.get_coordinates(lines, return_index=True)
    points = shapely.get_coordinates(parts[dimensions == 0])
    segments = np.vstack([np.hstack([vertices[:-1], vertices[1:]])[line[:-1] == line[1:]], np.hstack([points, points])])
    return np.asarray(segments[np.isfinite(segments).all(axis=1)])


def thinned(shapes: Array) -> Array:
    """Outlines of very many vertices, without those that move them by less than a hundredth of a cell."""
    if shapely.get_num_coordinates(shapes).sum() <= MOST_VERTICES:
        return shapes
    parts = simple_parts(shapes)[0]
    solid = shapely.get_dimensions(parts) == 2
    vertices, ring = shapely.get_coordinates(shapely.get_rings(parts[solid]), return_index=True)
    # As lines, since a polygon would be checked and mended.
    outlines = np.concatenate([parts[~solid], shapely.linestrings(vertices, indices=ring) if len(ring) else parts[:0]])
    return np.asarray(shapely.simplify(outlines, 0.01, preserve_topology=False))


class Cover:
    """Which polygon holds each cell's centre, by the even-odd rule along the rows. A later polygon wins.

    rasterio keeps one polygon for each cell, where ranking needs them all. Tile by tile it also takes twice as long
    on outlines of 1,000 vertices, as geological maps have, though a fifth of the time on thousands of simple ones.
    """

    def __init__(self, shapes: Array) -> None:
        parts, owners = simple_parts(shapes)
        polygons = shapely.get_dimensions(parts) == 2
        rings, polygon = shapely.get_rings(parts[polygons], return_index=True)
        vertices, ring = shapely.get_coordinates(rings, return_index=True)
        joined = (ring[:-1] == ring[1:]) & (vertices[:-1, 1] != vertices[1:, 1])
        self._start, self._end = vertices[:-1][joined], vertices[1:][joined]
        self._polygon, self._owners = polygon[ring[:-1][joined]], owners[polygons]
        heights = np.sort(np.ceil(np.column_stack([self._start[:, 1], self._end[:, 1]]) - 0.5), axis=1)
        self._first, self._after = np.clip(heights, -1e9, 1e9).astype(np.int64).T

    def spans(self, rows: slice, columns: slice) -> tuple[NDArray[np.int64], Indices]:
        """Each covered cell's position in the window, and its shape; a cell repeats where shapes overlap."""
        near = np.flatnonzero((self._first < rows.stop) & (self._after > rows.start))
        first = np.maximum(self._first[near], rows.start)
        row, edge = counted_up(first, np.minimum(self._after[near], rows.stop) - first)
        start, end, polygon = self._start[near[edge]], self._end[near[edge]], self._polygon[near[edge]]
        x = start[:, 0] + (row + 0.5 - start[:, 1]) * (end[:, 0] - start[:, 0]) / (end[:, 1] - start[:, 1])
        order = np.lexsort((x, row, polygon))
        column = np.clip(np.ceil(x[order] - 0.5), columns.start, columns.stop).astype(np.int64) - columns.start
        entering = order[::2]
        begins = (row[entering] - rows.start) * (columns.stop - columns.start) + column[::2]
        cells, span = counted_up(begins, column[1::2] - column[::2])
        return cells, self._owners[polygon[entering]][span]

    def owners(self, rows: slice, columns: slice) -> NDArray[np.int32]:
        """The shape at each cell of a window, or -1."""
        found = np.full((rows.stop - rows.start, columns.stop - columns.start), -1, np.int32)
        cells, owners = self.spans(rows, columns)
        found.ravel()[cells] = owners
        return found


def counted_up(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], Indices]:
    """The ranges from each start, end to end, and the range that each number belongs to."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(owner)) + (starts - (np.cumsum(lengths) - lengths))[owner], owner

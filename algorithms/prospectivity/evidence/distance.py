"""The exact distance from each cell's centre to the nearest segment."""

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Indices
from algorithms.prospectivity.grid.shapes import Segments

TILE = 128
LEAF = 8
TILES_AT_ONCE = 4


def distances(segments: Segments, rows: slice, width: int) -> NDArray[np.float32]:
    """In cells, for at most TILE rows. Squares are quartered again and again, each keeping its possible nearest."""
    start, along = segments[:, :2] - (0, rows.start), segments[:, 2:] - segments[:, :2]
    length = np.hypot(*along.T)
    direction = np.where(length > 0, along.T, [[1], [0]]) / np.where(length > 0, length, 1)
    leaves = np.empty((TILE // LEAF, -(-width // TILE) * TILE // LEAF, LEAF, LEAF), np.float32)

    def descend(lines: Floats, left: int, tiles: int) -> None:
        centre = np.array([[left + tiles * TILE / 2], [TILE / 2]])
        kept = _survivors(*_offsets(lines, *centre), np.array([lines.shape[1]]), np.hypot(tiles, 1) * TILE / 2)[0]
        if tiles > TILES_AT_ONCE:
            descend(lines[:, kept], left, tiles // 2)
            descend(lines[:, kept], left + tiles // 2 * TILE, tiles - tiles // 2)
        else:
            x, y, nearest = _quartered(lines[:, kept], left + (np.arange(tiles) + 0.5) * TILE)
            leaves[(y // LEAF).astype(int), (x // LEAF).astype(int)] = nearest.T.reshape(-1, LEAF, LEAF)

    descend(np.vstack([start.T, direction, length]), 0, leaves.shape[1] * LEAF // TILE)
    return leaves.swapaxes(1, 2).reshape(TILE, -1)[: rows.stop - rows.start, :width]


def _quartered(lines: Floats, x: Floats) -> tuple[Floats, Floats, NDArray[np.float32]]:
    """From the centres of some tiles to those of their leaves, with a column of distances for each leaf."""
    y, counts, side = np.full(len(x), TILE / 2), np.full(len(x), lines.shape[1]), TILE
    lines = np.tile(lines, len(x))
    while True:
        offsets = _offsets(lines, np.repeat(x, counts), np.repeat(y, counts))
        kept, counts = _survivors(*offsets, counts, (side - 1) / np.sqrt(2))
        lines = lines.take(kept, axis=1)
        if side == LEAF:
            return x, y, _in_leaves(lines, x, y, counts)
        lines, counts, side = np.tile(lines, 4), np.tile(counts, 4), side // 2
        x = np.concatenate([x + shift * side / 2 for shift in (-1, 1, -1, 1)])
        y = np.concatenate([y + shift * side / 2 for shift in (-1, -1, 1, 1)])


def _in_leaves(lines: Floats, x: Floats, y: Floats, counts: Indices) -> NDArray[np.float32]:
    """Every cell against its leaf's few candidates. Measured from the leaf's centre, single precision is enough."""
    down, across = np.mgrid[:LEAF, :LEAF].reshape(2, -1) - (LEAF - 1) / 2
    cells = np.column_stack([across, down, np.ones(LEAF**2)]).astype(np.float32)
    dx, dy = np.repeat(x, counts) - lines[0], np.repeat(y, counts) - lines[1]
    passed = dx * lines[2] + dy * lines[3]
    aside = cells @ np.array([lines[3], -lines[2], dx * lines[3] - dy * lines[2]], np.float32)
    beyond = cells[:, :2] @ lines[2:4].astype(np.float32)
    beyond -= np.minimum(np.maximum(beyond, (-passed).astype(np.float32)), (lines[4] - passed).astype(np.float32))
    squares = np.square(aside, out=aside)
    squares += np.square(beyond, out=beyond)
    return np.asarray(np.sqrt(np.minimum.reduceat(squares, np.cumsum(counts) - counts, axis=1)))


def _offsets(lines: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """From the nearest point of each segment to its point (x, y). `lines` holds start, direction and length."""
    dx, dy = x - lines[0], y - lines[1]
    along = np.minimum(np.maximum(dx * lines[2] + dy * lines[3], 0), lines[4])
    dx -= along * lines[2]
    dy -= along * lines[3]
    return dx, dy


def _survivors(dx: Floats, dy: Floats, counts: Indices, radius: float) -> tuple[Indices, Indices]:
    """The candidates that may be nearest somewhere within `radius` of their square's centre, and their counts.

    Distance to a segment is convex, so it lies above its tangent; the best one's lies under its tangent
    plus radius² / 2d. A rival can thus gain no more than that plus the radius times the gap in direction.
    """
    starts, distance = np.cumsum(counts) - counts, np.maximum(np.sqrt(dx * dx + dy * dy), 1e-12)
    least = np.repeat(np.minimum.reduceat(distance, starts), counts)
    best = np.repeat(np.maximum.reduceat(np.where(distance == least, np.arange(len(dx)), 0), starts), counts)
    dx, dy = dx / distance, dy / distance
    turn = np.sqrt((dx - dx[best]) ** 2 + (dy - dy[best]) ** 2)
    possible = distance - least <= np.minimum(2 * radius, radius * turn + radius**2 / (2 * least)) + 1e-9
    return np.flatnonzero(possible), np.add.reduceat(possible, starts, dtype=np.intp)

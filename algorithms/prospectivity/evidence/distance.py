"""The exact distance from each cell's centre to the nearest segment."""

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Indices
from algorithms.prospectivity.grid.shapes import Segments

TILE = 128
LEAF = 8
TILES_AT_ONCE = 4
PAIRS_AT_ONCE = 120_000
"""Of a square and a segment, which bounds the memory."""
_CORNERS = np.array([[-1, 1, -1, 1], [-1, -1, 1, 1]])


def lines_of(segments: Segments) -> Floats:
    """(5, n): each segment's start, direction and length."""
    along = (segments[:, 2:] - segments[:, :2]).T
    length = np.hypot(*along)
    return np.vstack(
        [segments[:, :2].T, np.where(length > 0, along, [[1], [0]]) / np.where(length > 0, length, 1), length]
    )


def distances(lines: Floats, rows: slice, width: int) -> NDArray[np.float32]:
    """In cells, for at most TILE rows. Squares are quartered again and again, each keeping its possible nearest."""
    leaves = np.empty((TILE // LEAF, -(-width // TILE) * TILE // LEAF, LEAF, LEAF), np.float32)
    middle = rows.start + TILE / 2

    def descend(lines: Floats, left: int, tiles: int) -> None:
        centre, radius = np.array([[left + tiles * TILE / 2], [middle]]), np.hypot(tiles, 1) * TILE / 2
        batches = np.array_split(lines, lines.shape[1] // PAIRS_AT_ONCE + 1, axis=1)
        kept = (some[:, _survivors(*_offsets(some, *centre), np.array([some.shape[1]]), radius)[0]] for some in batches)
        lines = np.hstack(list(kept))
        if tiles > TILES_AT_ONCE or (tiles > 1 and lines.shape[1] * tiles > PAIRS_AT_ONCE):
            descend(lines, left, tiles // 2)
            descend(lines, left + tiles // 2 * TILE, tiles - tiles // 2)
        else:
            x = left + (np.arange(tiles) + 0.5) * TILE
            quarter(np.tile(lines, tiles), x, np.full(tiles, middle), np.full(tiles, lines.shape[1]), TILE)

    def quarter(lines: Floats, x: Floats, y: Floats, counts: Indices, side: int) -> None:
        """`lines` holds the candidates of one square after another."""
        offsets = _offsets(lines, np.repeat(x, counts), np.repeat(y, counts))
        kept, counts = _survivors(*offsets, counts, (side - 1) / np.sqrt(2))
        del offsets
        ends = np.cumsum(counts)
        for squares in np.split(np.arange(len(x)), np.flatnonzero(np.diff(ends // (PAIRS_AT_ONCE // 4))) + 1):
            own = lines.take(kept[ends[squares[0]] - counts[squares[0]] : ends[squares[-1]]], axis=1)
            if side == LEAF:
                nearest = _in_leaves(own, x[squares], y[squares], counts[squares]).T.reshape(-1, LEAF, LEAF)
                leaves[((y[squares] - rows.start) // LEAF).astype(int), (x[squares] // LEAF).astype(int)] = nearest
                continue
            for corners in np.split(_CORNERS * side / 4, 4 if own.shape[1] > PAIRS_AT_ONCE // 2 else 1, axis=1):
                copies, centres = corners.shape[1], corners[:, :, None] + np.array([x[squares], y[squares]])[:, None]
                across, down = centres.reshape(2, -1)
                quarter(np.tile(own, copies), across, down, np.tile(counts[squares], copies), side // 2)

    descend(lines, 0, leaves.shape[1] * LEAF // TILE)
    return leaves.swapaxes(1, 2).reshape(TILE, -1)[: rows.stop - rows.start, :width]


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

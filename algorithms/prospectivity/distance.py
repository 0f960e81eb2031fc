"""The exact distance from each cell's centre to the nearest segment."""

import numpy as np
from numpy.typing import NDArray

from algorithms.prospectivity.shapes import Segments

TILE = 128


def distances(segments: Segments, rows: slice, width: int) -> NDArray[np.float32]:
    """In cells, for at most TILE rows. Squares are quartered again and again, each keeping its possible nearest."""
    start, along = segments[:, :2], segments[:, 2:] - segments[:, :2]
    lines = np.vstack([start.T, along.T, 1 / np.maximum((along**2).sum(axis=1), 1e-300)])
    found = np.empty((TILE, -(-width // TILE) * TILE), np.float32)

    def descend(lines: NDArray[np.float64], left: int, tiles: int) -> None:
        if tiles == 1:
            found[:, left : left + TILE] = _tile(lines, left, rows.start)
            return
        centre = np.array([[left + tiles * TILE / 2], [rows.start + TILE / 2]])
        kept = _survivors(*_offsets(lines, *centre), np.array([lines.shape[1]]), np.hypot(tiles, 1) * TILE / 2)[0]
        descend(lines[:, kept], left, tiles // 2)
        descend(lines[:, kept], left + tiles // 2 * TILE, tiles - tiles // 2)

    descend(lines, 0, found.shape[1] // TILE)
    return found[: rows.stop - rows.start, :width]


Floats = NDArray[np.float64]


def _tile(lines: Floats, left: int, top: int) -> NDArray[np.float32]:
    x, y, counts, side = np.array([left + TILE / 2]), np.array([top + TILE / 2]), np.array([lines.shape[1]]), TILE
    while side > 4:
        offsets = _offsets(lines, np.repeat(x, counts), np.repeat(y, counts))
        kept, counts = _survivors(*offsets, counts, (side - 1) / np.sqrt(2))
        side //= 2
        if side > 4:
            lines, counts = np.tile(lines[:, kept], 4), np.tile(counts, 4)
            x = np.concatenate([x + shift * side / 2 for shift in (-1, 1, -1, 1)])
            y = np.concatenate([y + shift * side / 2 for shift in (-1, -1, 1, 1)])
    # Squares of eight by eight have so few candidates left that trying them all is quickest.
    down, across = np.mgrid[-3.5:4, -3.5:4].reshape(2, -1, 1)
    dx, dy = _offsets(lines[:, kept], np.repeat(x, counts) + across, np.repeat(y, counts) + down)
    nearest = np.sqrt(np.minimum.reduceat(dx * dx + dy * dy, np.cumsum(counts) - counts, axis=1))
    tile = np.empty((TILE, TILE), np.float32)
    tile[(y + down - top).astype(int), (x + across - left).astype(int)] = nearest
    return tile


def _offsets(lines: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """From the nearest point of each segment to its point (x, y)."""
    dx, dy = x - lines[0], y - lines[1]
    along = np.clip((dx * lines[2] + dy * lines[3]) * lines[4], 0, 1)
    dx -= along * lines[2]
    dy -= along * lines[3]
    return dx, dy


def _survivors(
    dx: Floats, dy: Floats, counts: NDArray[np.intp], radius: float
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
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

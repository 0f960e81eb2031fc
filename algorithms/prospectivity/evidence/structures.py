"""Parts of a geological map that matter in themselves, as segments in cell units."""

import numpy as np
import shapely

from algorithms.arrays import Array, Flags
from algorithms.prospectivity.grid.fields import Field, strips
from algorithms.prospectivity.grid.shapes import Segments, segments_of, simple_parts

WIGGLE = 0.5
"""Cells. Smaller departures from a straight line are digitising, not bends."""


def striking(segments: Segments, strike: float, within: float) -> Segments:
    east, south = (segments[:, 2:] - segments[:, :2]).T
    off = (np.degrees(np.arctan2(east, -south)) - strike + 90) % 180 - 90
    return np.asarray(segments[(np.abs(off) <= within + 1e-9) & ((east != 0) | (south != 0))])


def intersections(shapes: Array) -> Segments:
    """Where lines cross, or one ends on another or stops just short of it."""
    lines = _whole_lines(shapes)
    first, second = shapely.STRtree(lines).query(lines, "dwithin", WIGGLE / 5)
    first, second = lines[first[first < second]], lines[second[first < second]]
    met = shapely.intersection(first, second)
    met = np.where(shapely.is_empty(met), shapely.centroid(shapely.shortest_line(first, second)), met)
    parts = simple_parts(met)[0]
    return segments_of(parts[shapely.get_dimensions(parts) == 0])


def bends(shapes: Array, least: float) -> Segments:
    points, line = shapely.get_coordinates(shapely.simplify(_whole_lines(shapes), WIGGLE), return_index=True)
    heading = np.degrees(np.arctan2(*np.diff(points, axis=0).T))
    bent = (line[:-2] == line[2:]) & (np.abs((np.diff(heading) + 180) % 360 - 180) >= least)
    return np.tile(points[1:-1][bent], 2)


def _whole_lines(shapes: Array) -> Array:
    """A fault that was digitised in pieces is joined up."""
    parts = simple_parts(shapes)[0]
    lines = parts[shapely.get_dimensions(parts) == 1]
    return np.asarray(shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))) if len(lines) else lines


def contacts(units: Field, of: list[float], against: list[float]) -> Segments:
    """The sides of cells between two units. An empty list stands for any unit."""

    def among(values: Array, chosen: list[float]) -> Flags:
        return np.isin(values, chosen) if chosen else ~np.isnan(values)

    def meeting(one: Array, other: Array) -> tuple[Array, ...]:
        return np.nonzero(
            (one != other) & (among(one, of) & among(other, against) | among(other, of) & among(one, against))
        )

    found = []
    for rows in strips(units.shape):
        values = units[rows.start : rows.stop + 1]
        own = values[: rows.stop - rows.start]
        row, column = meeting(own[:, :-1], own[:, 1:])
        found.append(np.column_stack([column + 1, row + rows.start, column + 1, row + rows.start + 1]))
        row, column = meeting(values[:-1], values[1:])
        found.append(np.column_stack([column, row + rows.start + 1, column + 1, row + rows.start + 1]))
    return np.vstack(found).astype(float)

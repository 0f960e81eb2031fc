"""Features from a vector file or a table, kept by their rule and moved to the grid's coordinates."""

import re
from dataclasses import replace

import numpy as np
import shapely

from algorithms.arrays import Array, Indices
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.gis.crs import DEGREES, Points, could_be_degrees, moved, placed
from algorithms.io.gis.vectors import Vectors, read_vectors
from algorithms.notices import Notice
from algorithms.phrases import counted, listed, quoted
from algorithms.progress import Progress, silent
from algorithms.prospectivity.grid import Grid
from algorithms.prospectivity.study import Features
from algorithms.tables import Table, load_table
from algorithms.tables.formula import evaluate
from algorithms.tables.naming import words_of

_MAP_COLUMNS = (
    r"x|(\w+ )?east(ing)?( .*)?|x ?(m|ft|coord\w*|utm|mga)( .*)?|(point|utm|mga|amg|coord|grid) ?[xe]|[x横东]坐标",
    r"y|(\w+ )?north(ing)?( .*)?|y ?(m|ft|coord\w*|utm|mga)( .*)?|(point|utm|mga|amg|coord|grid) ?[yn]|[y纵北]坐标",
)
_DEGREE_COLUMNS = (r"(\w+ )?d?(lon|long|lng|longitude)( .*)?|经度|东经", r"(\w+ )?d?(lat|latitude)( .*)?|纬度|北纬")


def attributes_of(features: Features, progress: Progress = silent) -> Table:
    """Every row, before the rule is applied."""
    if features.table:
        return load_table(features.table, progress)
    assert features.file
    return read_vectors(features.file, features.layer, progress).table


def coordinate_columns(features: Features, table: Table) -> tuple[str, str]:
    for patterns in (_MAP_COLUMNS, _DEGREE_COLUMNS, ("e", "n")):
        x, y = (
            table.column(given) if given else next((name for name in table.columns if _is_named(name, pattern)), "")
            for given, pattern in zip((features.x, features.y), patterns, strict=True)
        )
        if x and y:
            return x, y
    raise InputError(
        f"Cannot tell which columns of '{table.name}' hold the coordinates. "
        f"Name the X and Y columns from {quoted(table.columns, 10)}."
    )


@stage
def read_features(features: Features, progress: Progress = silent) -> Vectors:
    """The kept features that have a place, in their own coordinates."""
    if features.file:
        every = read_vectors(features.file, features.layer, progress)
    else:
        every = _points_in(features, attributes_of(features, progress))
    table, kept = every.table, np.ones(len(every.table), dtype=bool)
    if features.keep.strip():
        truth = evaluate(features.keep, table).values
        if truth.dtype.kind != "f":
            raise InputError(f"The rule '{features.keep}' is neither true nor false. Compare with =, < or >.")
        kept = truth.fillna(0).to_numpy() != 0
        if not kept.any():
            raise InputError(f"The rule '{features.keep}' keeps nothing of '{table.name}'. Change the rule.")
    nowhere = kept & ~np.isfinite(shapely.bounds(every.shapes)).all(axis=1)
    kept &= ~nowhere
    if not kept.any():
        raise InputError(f"'{table.name}' has no rows with coordinates. Choose another file.")
    notices = table.notices
    if nowhere.any():
        rows = f"{counted(int(nowhere.sum()), 'row')} of '{table.name}'"
        notices += (Notice(f"Left out {rows} with no coordinates: {listed(table.frame.index[nowhere])}."),)
    table = replace(table, frame=table.frame[kept], notices=notices)
    return Vectors(every.shapes[kept], table, placed(features.crs) or every.crs)


def shapes_on(grid: Grid, features: Features) -> Array:
    """The features in the grid's cell units: x counts columns and y rows from the upper left corner."""
    vectors = read_features(features)
    crs, shapes = grid.crs_of(vectors.crs, features.name), vectors.shapes
    if crs != grid.crs and vectors.dimension:
        # A long straight edge is curved in another projection.
        west, south, east, north = shapely.total_bounds(shapes)
        shapes = shapely.segmentize(shapes, max(east - west, north - south, 1e-9) / 200)
    placed_shapes: Array = shapely.transform(shapes, lambda points: grid.to_cells(moved(points, crs, grid.crs)))
    placed_shapes[~np.isfinite(shapely.bounds(placed_shapes)).all(axis=1)] = None
    return placed_shapes


def points_of(shapes: Array) -> tuple[Points, Indices]:
    """A point for each shape (each part of a multipoint), and the shape that it belongs to."""
    drawn_out = shapely.get_dimensions(shapes) > 0
    shapes = shapes.copy()
    shapes[drawn_out] = shapely.point_on_surface(shapes[drawn_out])
    shapes[shapely.is_missing(shapes)] = shapely.Point(np.inf, np.inf)
    points, owners = shapely.get_coordinates(shapes, return_index=True)
    return points, owners


def polygons_on(grid: Grid, features: Features, purpose: str) -> Array:
    if read_features(features).dimension != 2:
        raise InputError(f"'{features.name}' holds no polygons, so it cannot be {purpose}. Choose another file.")
    return shapes_on(grid, features)


def _is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, words_of(name)))


def _points_in(features: Features, table: Table) -> Vectors:
    x, y = coordinate_columns(features, table)
    if not len(table):
        raise InputError(f"'{table.name}' has no rows. Choose a file that lists the places.")
    shapes = shapely.points(table.numbers(x), table.numbers(y))
    in_degrees = _is_named(x, _DEGREE_COLUMNS[0]) and could_be_degrees(shapely.total_bounds(shapes))
    if in_degrees and not features.crs:
        said = Notice(f"Took '{x}' and '{y}' of '{table.name}' to be degrees on WGS 84.")
        return Vectors(shapes, replace(table, notices=(*table.notices, said)), placed(DEGREES))
    return Vectors(shapes, table, "")

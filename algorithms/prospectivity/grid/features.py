"""Features from a vector file or a table, kept by their rule and moved to the grid's coordinates."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from algorithms.arrays import Array, Indices
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.gis.crs import DEGREES, Points, could_be_degrees, moved, placed, shifted
from algorithms.io.gis.vectors import read_shapes
from algorithms.messages import plural
from algorithms.notices import note
from algorithms.phrases import listed
from algorithms.progress import Progress, silent
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.recipes import Features
from algorithms.tables import Table, load_table
from algorithms.tables.coordinates import coordinate_columns, coordinates_in, in_degrees, wkt_column
from algorithms.tables.steps.formula import evaluate


@dataclass(frozen=True, eq=False)
class Vectors:
    shapes: Array
    """A shapely geometry, or None, for each row of the table."""
    table: Table
    crs: str

    @property
    def dimension(self) -> int:
        """0 for points, 1 for lines, 2 for polygons; the highest if they are mixed."""
        return int(shapely.get_dimensions(self.shapes).max(initial=0))


@stage
def read_features(features: Features, progress: Progress = silent) -> Vectors:
    """The kept features that have a place, in their own coordinates."""
    table = load_table(features.attributes, progress)
    if features.file:
        read = read_shapes(features.file, features.layer, progress)
        every = Vectors(read.shapes[table.frame.index.to_numpy() - 1], table, read.crs)
    else:
        every = _shapes_in(features, table)
    table, kept = every.table, np.ones(len(every.table), dtype=bool)
    if features.keep.strip():
        truth = evaluate(features.keep, table).values
        if truth.dtype.kind != "f":
            raise InputError("The rule '{keep}' is neither true nor false. Compare with =, < or >.", keep=features.keep)
        kept = truth.fillna(0).to_numpy() != 0
        if not kept.any():
            raise InputError(
                "The rule '{keep}' keeps nothing of '{name}'. Change the rule.", keep=features.keep, name=table.name
            )
    nowhere = kept & ~np.isfinite(shapely.bounds(every.shapes)).all(axis=1)
    kept &= ~nowhere
    if not kept.any():
        raise InputError("'{name}' has no rows with coordinates. Choose another file.", name=table.name)
    notices = table.notices
    if nowhere.any():
        rows = str(plural("{count} row of '{name}'", "{count:,} rows of '{name}'", int(nowhere.sum()), name=table.name))
        notices += (
            note("Left out {rows} with no coordinates: {index}.", rows=rows, index=listed(table.frame.index[nowhere])),
        )
    table = replace(table, frame=table.frame[kept], notices=notices)
    return Vectors(every.shapes[kept], table, shifted(placed(features.crs) or every.crs, features.shift))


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
        raise InputError(
            "'{name}' holds no polygons, so it cannot be {purpose}. Choose another file.",
            name=features.name,
            purpose=purpose,
        )
    return shapes_on(grid, features)


def _shapes_in(features: Features, table: Table) -> Vectors:
    if (written := wkt_column(table)) and not (features.x or features.y):
        return _from_wkt(table, written, features)
    x, y = coordinate_columns(table, features.x, features.y)
    shapes = shapely.points(coordinates_in(table, x), coordinates_in(table, y))
    if in_degrees(table, x) and could_be_degrees(shapely.total_bounds(shapes)) and not features.crs:
        said = note("Took '{x}' and '{y}' of '{table}' to be degrees on WGS 84.", x=x, y=y, table=table.name)
        return Vectors(shapes, table.noting(said), placed(DEGREES))
    return Vectors(shapes, table, "")


def _from_wkt(table: Table, column: str, features: Features) -> Vectors:
    codes, texts = table.labels(column)
    systems, _, plain = zip(*(text.rpartition(";") for text in texts), strict=True)
    shapes = shapely.force_2d(shapely.from_wkt(np.array(plain, dtype=object), on_invalid="ignore"))
    if (broken := shapely.is_missing(shapes)).any():
        row = table.frame.index[codes == broken.argmax()][0]
        raise InputError(
            "Row {row} of '{table}' holds no whole shape in '{column}'. Correct it.",
            row=row,
            table=table.name,
            column=column,
        )
    if len(set(systems)) > 1 and not features.crs:
        raise InputError(
            "'{column}' of '{table}' mixes coordinate systems. Convert it to one.", column=column, table=table.name
        )
    return Vectors(np.append(shapes, np.array([None]))[codes], table, placed(systems[0].partition("=")[2]))

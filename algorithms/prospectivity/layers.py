"""Making an evidence layer's cells from its recipe."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import shapely

from algorithms.arrays import Array, Floats
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.gis.rasters import class_names, raster_info
from algorithms.notices import Notice
from algorithms.phrases import counted, listed
from algorithms.progress import Progress, silent
from algorithms.prospectivity import distance, surfaces
from algorithms.prospectivity.features import points_of, polygons_on, read_features, shapes_on
from algorithms.prospectivity.fields import Field, filled
from algorithms.prospectivity.grid import Grid, distance_text, round_length
from algorithms.prospectivity.resampling import resampled
from algorithms.prospectivity.shapes import Cover, segments_of
from algorithms.prospectivity.study import Features, Raster, Recipe
from algorithms.tables import Table


@dataclass(frozen=True, eq=False)
class Aligned:
    values: Field
    """NaN where the layer has none."""
    categorical: bool = False
    unit: str = ""
    names: Mapping[float, str] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()


@stage
def align(recipe: Recipe, grid: Grid, progress: Progress = silent) -> Aligned:
    origin = recipe.origin
    if isinstance(origin, Raster):
        return _from_raster(origin, recipe.kind == "categorical", grid, progress)
    makers = {"distance": _distance, "density": _density, "polygons": _polygons, "surface": _surface}
    return makers[str(recipe.make)](recipe, origin, grid, progress)


def elsewhere(name: str) -> InputError:
    return InputError(
        f"'{name}' does not overlap the study area. Check its coordinate system, and that X and Y are not swapped, "
        "or leave it out."
    )


def _from_raster(raster: Raster, categorical: bool, grid: Grid, progress: Progress) -> Aligned:
    codes = [f"{code:.0f}" for code in raster_info(raster.file, raster.band).undeclared]
    notices = (Notice(f"Took {listed(codes)} in '{raster.name}' for NoData."),) if codes else ()
    names = class_names(raster.file, raster.band) if categorical else {}
    return Aligned(resampled(raster, grid, categorical, progress), categorical, "", names, notices)


def _nearby_shapes(features: Features, grid: Grid) -> Array:
    shapes, reach = shapes_on(grid, features), max(grid.shape)
    west, north, east, south = shapely.bounds(shapes).T
    if not np.any((east > -reach) & (west < grid.width + reach) & (south > -reach) & (north < grid.height + reach)):
        raise elsewhere(features.name)
    return shapes


def _distance(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    shapes = _nearby_shapes(features, grid)
    segments, cover, cell = segments_of(shapes), Cover(shapes), grid.cell

    def rows_of(rows: slice) -> Array:
        metres = distance.distances(segments, rows, grid.width) * cell
        return np.where(cover.owners(rows, slice(0, grid.width)) >= 0, 0, metres)

    phrase = f"Measuring distances to {features.name}"
    return Aligned(filled(grid.shape, np.float32, rows_of, progress, phrase, distance.TILE), unit="m")


def _density(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    shapes, dimension = _nearby_shapes(features, grid), read_features(features).dimension
    radius = max(recipe.radius or round_length(math.sqrt(grid.size) * grid.cell / 30), grid.cell)
    rows_of = surfaces.density(shapes, radius / grid.cell, grid.width)
    scale = (1000 / grid.cell) ** (2 - dimension)
    values = filled(grid.shape, np.float32, lambda rows: scale * rows_of(rows), progress, f"Counting {features.name}")
    said = Notice(f"The density of '{features.name}' is taken within {distance_text(radius)} of each cell.")
    unit = ("per km²", "km/km²", "share of the ground")[dimension]
    return Aligned(values, unit=unit, notices=() if radius == recipe.radius else (said,))


def _attribute(recipe: Recipe, table: Table) -> tuple[Floats, dict[float, str]]:
    """A value for each feature and, if they are classes, their names. Text is always classes."""
    if recipe.kind == "continuous" and table.is_numeric(recipe.attribute):
        return table.numbers(recipe.attribute), {}
    codes, names = table.labels(recipe.attribute)
    return np.where(codes < 0, np.nan, codes), {float(code): name for code, name in enumerate(names)}


def _polygons(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    shapes = polygons_on(grid, features, "mapped by attribute")
    if recipe.attribute:
        values, names = _attribute(recipe, read_features(features).table)
    else:
        values, names = np.ones(len(shapes)), {0.0: "outside", 1.0: "inside"}
    # Where polygons overlap, the small one is the detail drawn on top.
    order = np.argsort(-shapely.area(shapes), kind="stable")
    cover, by_owner = Cover(shapes[order]), np.append(values[order], np.nan if recipe.attribute else 0)
    columns, phrase = slice(0, grid.width), f"Filling {features.name}"
    cells = filled(grid.shape, np.float32, lambda rows: by_owner[cover.owners(rows, columns)], progress, phrase)
    return Aligned(cells, bool(names), "", names)


def _surface(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    if not recipe.attribute:
        raise InputError(f"A surface from '{features.name}' needs an attribute. Choose the column with the values.")
    table = read_features(features).table
    (points, owners), (values, names) = points_of(_nearby_shapes(features, grid)), _attribute(recipe, table)
    values, logarithm = values[owners], recipe.logarithm and not names
    usable = np.isfinite(points).all(axis=1) & (values > 0 if logarithm else np.isfinite(values))
    if not usable.any():
        raise InputError(f"'{recipe.attribute}' of '{features.name}' has no usable values. Choose another column.")
    notices = []
    if not usable.all():
        lacking = counted(int((~usable).sum()), "sample")
        notices.append(Notice(f"Left out {lacking} with no {'positive ' * logarithm}value of '{recipe.attribute}'."))
    points, values = points[usable], np.log(values[usable]) if logarithm else values[usable]
    radius = recipe.radius or round_length(max(3 * surfaces.sample_spacing(points), 1) * grid.cell)
    if not recipe.radius:
        notices.append(Notice(f"The surface of '{recipe.attribute}' reaches {distance_text(radius)} from a sample."))
    between = surfaces.surface(points, values, radius / grid.cell, grid.width, nearest=bool(names))
    rows_of = (lambda rows: np.exp(between(rows))) if logarithm else between
    phrase, rows = f"Interpolating {recipe.attribute}", max(1, 40_000 // grid.width)
    unit = table.units.get(table.column(recipe.attribute), "")
    return Aligned(
        filled(grid.shape, np.float32, rows_of, progress, phrase, rows), bool(names), unit, names, tuple(notices)
    )

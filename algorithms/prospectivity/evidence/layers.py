"""Making an evidence layer's cells from its recipe."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import shapely

from algorithms.arrays import Array, Floats, Indices
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.gis.class_names import class_names
from algorithms.messages import plural, tr
from algorithms.notices import Notice, note
from algorithms.phrases import listed, percent
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence import distance, geochemistry, structures, surfaces
from algorithms.prospectivity.evidence.resampling import resampled
from algorithms.prospectivity.grid.cells import Grid, distance_text, round_length
from algorithms.prospectivity.grid.features import points_of, polygons_on, read_features, shapes_on
from algorithms.prospectivity.grid.fields import Field, filled
from algorithms.prospectivity.grid.shapes import Cover, Segments, segments_of, thinned
from algorithms.prospectivity.recipes import Features, Raster, Recipe
from algorithms.tables import Table
from algorithms.tables.reading.detection import least_measured

CHIEF_ELEMENTS = 4
NODE_REACH = 0.8
"""In spacings: past the corner of a node's own square, short of the next node."""


@dataclass(frozen=True, eq=False)
class Aligned:
    values: Field
    """NaN where the layer has none."""
    categorical: bool = False
    unit: str = ""
    names: Mapping[float, str] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    is_distance: bool = False


@stage
def align(recipe: Recipe, grid: Grid, progress: Progress = silent, units: Aligned | None = None) -> Aligned:
    """`units` is the layer by which samples are levelled."""
    origin = recipe.origin
    if isinstance(origin, Raster):
        return _from_raster(origin, recipe.kind == "categorical", grid, progress)
    if recipe.make == "surface":
        return _surface(recipe, origin, grid, units, progress)
    makers = {"density": _density, "polygons": _polygons}
    return makers.get(str(recipe.make), _distance)(recipe, origin, grid, progress)


def elsewhere(name: str) -> InputError:
    return InputError(
        "'{name}' does not overlap the study area. Check its coordinate system, and that X and Y are not swapped, or "
        "leave it out.",
        name=name,
    )


def _from_raster(raster: Raster, categorical: bool, grid: Grid, progress: Progress) -> Aligned:
    cells, codes = resampled(raster, grid, categorical, progress)
    taken = note(
        "Took {codes} in '{name}' for NoData.", codes=listed(f"{code:.10g}" for code in codes), name=raster.name
    )
    names = class_names(raster.grid) if categorical else {}
    return Aligned(cells, categorical=categorical, names=names, notices=(taken,) if codes else ())


def _nearby_shapes(features: Features, grid: Grid) -> Array:
    shapes, reach = shapes_on(grid, features), max(grid.shape)
    west, north, east, south = shapely.bounds(shapes).T
    if not np.any((east > -reach) & (west < grid.width + reach) & (south > -reach) & (north < grid.height + reach)):
        raise elsewhere(features.name)
    return shapes


def _distance(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    shapes = _nearby_shapes(features, grid)
    if recipe.make == "intersections":
        segments = structures.intersections(shapes)
    elif recipe.make == "bends":
        segments = structures.bends(shapes, recipe.turn)
    else:
        segments = _of_strike(recipe, features, segments_of(shapes if recipe.strike is not None else thinned(shapes)))
    if not len(segments):
        raise InputError("'{name}' has no such intersections or bends. Make something else of it.", name=features.name)
    solid = recipe.make == "distance" and recipe.strike is None
    return distances_to(segments, Cover(shapes if solid else shapes[:0]), grid, features.name, progress)


def _of_strike(recipe: Recipe, features: Features, segments: Segments) -> Segments:
    if recipe.strike is not None and not len(segments := structures.striking(segments, recipe.strike, recipe.within)):
        raise InputError(
            "No line of '{name}' strikes near {strike:g}°. Choose another strike.",
            name=features.name,
            strike=recipe.strike,
        )
    return segments


def distances_to(segments: Segments, cover: Cover, grid: Grid, name: str, progress: Progress) -> Aligned:
    cell, lines = grid.cell, distance.lines_of(segments)

    def rows_of(rows: slice) -> Array:
        metres = distance.distances(lines, rows, grid.width) * cell
        return np.where(cover.owners(rows, slice(0, grid.width)) >= 0, 0, metres)

    phrase = tr("Measuring distances to {name}", name=name)
    return Aligned(
        filled(grid.shape, dtype=np.float32, rows_of=rows_of, progress=progress, phrase=phrase, rows=distance.TILE),
        unit="m",
        is_distance=True,
    )


def _density(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    shapes, dimension = _nearby_shapes(features, grid), read_features(features).dimension
    if recipe.strike is not None:
        shapes, dimension = (
            np.asarray(shapely.linestrings(_of_strike(recipe, features, segments_of(shapes)).reshape(-1, 2, 2))),
            1,
        )
    radius = max(recipe.radius or round_length(math.sqrt(grid.size) * grid.cell / 30), grid.cell)
    rows_of = surfaces.density(shapes, radius / grid.cell, grid.width)
    scale = (1000 / grid.cell) ** (2 - dimension)
    values = filled(
        grid.shape, np.float32, lambda rows: scale * rows_of(rows), progress, tr("Counting {name}", name=features.name)
    )
    said = note(
        "The density of '{name}' is taken within {radius} of each cell.",
        name=features.name,
        radius=distance_text(radius),
    )
    unit = (tr("per km²"), "km/km²", tr("share of the ground"))[dimension]
    return Aligned(values, unit=unit, notices=() if radius == recipe.radius else (said,))


def _attribute(recipe: Recipe, table: Table) -> tuple[Floats, dict[float, str]]:
    """A value for each feature and, if they are classes, their names. Text is always classes."""
    if recipe.kind == "continuous" and table.is_numeric(recipe.attribute):
        return table.numbers(recipe.attribute), {}
    codes, names = table.labels(recipe.attribute)
    return np.where(codes < 0, np.nan, codes), {float(code): name for code, name in enumerate(names)}


def _polygons(recipe: Recipe, features: Features, grid: Grid, progress: Progress) -> Aligned:
    shapes = polygons_on(grid, features, tr("mapped by attribute"))
    if recipe.attribute:
        values, names = _attribute(recipe, read_features(features).table)
    else:
        values, names = np.ones(len(shapes)), {0.0: "outside", 1.0: "inside"}
    # Where polygons overlap, the small one is the detail drawn on top.
    order = np.argsort(-shapely.area(shapes), kind="stable")
    cover, by_owner = Cover(shapes[order]), np.append(values[order], np.nan if recipe.attribute else 0)
    columns, phrase = slice(0, grid.width), tr("Filling {name}", name=features.name)
    cells = filled(grid.shape, np.float32, lambda rows: by_owner[cover.owners(rows, columns)], progress, phrase)
    return Aligned(cells, bool(names), "", names)


def _combined(recipe: Recipe, table: Table, owners: Indices, groups: Array | None) -> tuple[Floats, str, list[Notice]]:
    """One value for each sample from several elements, and for a component the ratio that it chiefly stands for."""
    logs = geochemistry.logarithms(table, recipe.elements)[owners]
    notices = []
    if negative := [name for name in recipe.elements if np.any(table.numbers(name) < 0)]:
        notices.append(note("Negative grades of {names} count as not detected.", names=listed(negative)))
    if groups is not None:
        logs = np.column_stack([geochemistry.levelled(column, groups) for column in logs.T])
    if recipe.component is None:
        said = note("An anomaly is the mean standardised logarithm of {names}.", names=listed(recipe.elements, 12))
        return geochemistry.anomaly(logs), "", [*notices, said]
    kept = geochemistry.mostly_measured(geochemistry.logarithms(table, recipe.elements))
    names = [name for name, keep in zip(recipe.elements, kept, strict=True) if keep]
    if dropped := [name for name in recipe.elements if name not in names]:
        notices.append(
            note(
                "The components leave out {names}, blank or undetected in over a quarter of the samples.",
                names=listed(dropped),
            )
        )
    scores, loadings, share = geochemistry.principal_component(logs[:, kept], recipe.component)
    leading = [f"{names[at]} {loadings[at]:+.2f}" for at in np.argsort(-np.abs(loadings))]
    said = note(
        "Component {number} holds {share} of the log-ratios' variance, with the loadings {loadings}.",
        number=recipe.component,
        share=percent(share),
        loadings=listed(leading),
    )
    chief = np.argsort(-np.abs(loadings))[:CHIEF_ELEMENTS]
    above, below = ("·".join(_element(names[at]) for at in chief if sign * loadings[at] > 0) for sign in (1, -1))
    return scores, "/".join(filter(None, (above, below))), [*notices, said]


def _element(column: str) -> str:
    """Cu, of CU_ppm_511."""
    symbol = re.split(r"[\W_]", column)[0] or column
    return symbol.capitalize() if len(symbol) <= 2 else symbol


def _surface(recipe: Recipe, features: Features, grid: Grid, units: Aligned | None, progress: Progress) -> Aligned:
    if not (recipe.attribute or recipe.elements):
        raise InputError(
            "A surface from '{name}' needs an attribute. Choose the column with the values.", name=features.name
        )
    table = read_features(features).table
    points, owners = points_of(_nearby_shapes(features, grid))
    groups, notices, names = None, list[Notice](), dict[float, str]()
    if units:
        cells = grid.cells_at(points)
        groups = np.where(cells >= 0, units.values.at(np.maximum(cells, 0)), np.nan)
    elif recipe.level_by:
        groups = table.labels(recipe.level_by)[0][owners]
    if recipe.elements:
        values, unit, notices = _combined(recipe, table, owners, groups)
        recipe = recipe.edit(attribute=str(listed(recipe.elements, 3)), logarithm=False)
    else:
        values, names = _attribute(recipe, table)
        values, unit = values[owners], table.units.get(table.column(recipe.attribute), "")
    logarithm = recipe.logarithm and not names
    if logarithm and (zeros := int(np.sum(values == 0))) and (limit := least_measured(values)):
        # A zero has no logarithm, and leaving it out would map only the anomalies.
        values = np.where(values == 0, limit / 2, values)
        notices.append(
            note(
                plural(
                    "{count} zero of '{name}' counts as half the least value measured.",
                    "{count:,} zeros of '{name}' count as half the least value measured.",
                    zeros,
                    name=recipe.attribute,
                )
            )
        )
    if logarithm and np.any(values < 0):
        raise InputError(
            "'{name}' has negative values, which have no logarithm. Average the values themselves.",
            name=recipe.attribute,
        )
    usable = np.isfinite(points).all(axis=1) & (values > 0 if logarithm else np.isfinite(values))
    if not usable.any():
        raise InputError(
            "'{attribute}' of '{name}' has no usable values. Choose another column.",
            attribute=recipe.attribute,
            name=features.name,
        )
    if features.nodes:
        # A node with no value is a gap, which its neighbours must not fill.
        usable, values = np.isfinite(points).all(axis=1), np.where(usable, values, np.nan)
    if lacking := int(np.sum(~usable)):
        notices.append(
            note(
                plural(
                    "Left out {count} sample with no value of '{name}'.",
                    "Left out {count:,} samples with no value of '{name}'.",
                    lacking,
                    name=recipe.attribute,
                )
            )
        )
    points, values = points[usable], np.log(values[usable]) if logarithm else values[usable]
    if groups is not None and not (names or recipe.elements):
        values = geochemistry.levelled(values, groups[usable])
    nearest = bool(names) or features.nodes
    variogram = (
        geochemistry.fitted_variogram(points, values) if recipe.interpolation == "kriging" and not nearest else None
    )
    if variogram:
        notices.append(
            note(
                "'{name}' is kriged with an exponential variogram of range {reach}, {nugget} of it nugget.",
                name=recipe.attribute,
                reach=distance_text(variogram.reach * grid.cell),
                nugget=percent(variogram.nugget / (variogram.nugget + variogram.sill)),
            )
        )
    radius = recipe.radius or round_length(max(3 * surfaces.sample_spacing(points), 1) * grid.cell)
    if features.nodes:
        # Smoothed, ground between the nodes would be blander than at the deposits, which often sit on them.
        radius = recipe.radius or NODE_REACH * surfaces.sample_spacing(points) * grid.cell
    elif not recipe.radius:
        notices.append(
            note(
                "A surface from '{name}' reaches {radius} from a sample.",
                name=features.name,
                radius=distance_text(radius),
            )
        )
    between = surfaces.surface(points, values, radius / grid.cell, grid.width, nearest=nearest, variogram=variogram)
    rows_of = (lambda rows: np.exp(between(rows))) if logarithm else between
    phrase, rows = tr("Interpolating {attribute}", attribute=recipe.attribute), max(1, 40_000 // grid.width)
    return Aligned(
        values=filled(grid.shape, dtype=np.float32, rows_of=rows_of, progress=progress, phrase=phrase, rows=rows),
        categorical=bool(names),
        unit=unit,
        names=names,
        notices=tuple(notices),
    )

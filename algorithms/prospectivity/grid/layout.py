"""Choosing the grid: its coordinate system, its extent and its cell size."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import shapely

from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.gis import Bounds
from algorithms.io.gis import crs as systems
from algorithms.io.gis.crs import Points
from algorithms.io.gis.rasters import raster_info
from algorithms.messages import tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import percent, quoted
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.grid.cells import Grid, distance_text
from algorithms.prospectivity.grid.features import points_of, read_features
from algorithms.prospectivity.grid.site_kinds import node_spacing, on_a_lattice
from algorithms.prospectivity.recipes import Features, Raster
from algorithms.prospectivity.study import Ground

MOST_CELLS = 500_000_000
LONGEST_SIDE = 100_000
FEWEST_CELLS = 25
PROPOSED_CELLS = (40_000, 1_000_000)
TOLERATED_DISTORTION = 0.02
FEWEST_ON_A_SHEET = 10
SHEET_AT_MOST = 0.8
"""Of the first raster's ground."""
SHEET_FILLED = 0.8
"""Polygons that cover this share of the features' whole extent are a map sheet."""


@dataclass(frozen=True)
class Extent:
    name: str
    crs: str
    bounds: Bounds
    cells: int
    """0 for features."""
    guessed: bool
    """It states no system, and its numbers are those of degrees."""


@dataclass(frozen=True)
class ChosenGrid:
    grid: Grid
    proposed_cell: float
    finest: float
    """The cell of the finest raster; 0 with none."""
    notices: tuple[Notice, ...]


def extent_of(origin: Features | Raster, progress: Progress = silent) -> Extent:
    if isinstance(origin, Raster):
        info = raster_info(origin.grid)
        crs, bounds, cells = systems.placed(origin.crs) or info.crs, info.bounds, math.prod(info.shape)
        guessed = not crs and systems.could_be_degrees(bounds) and abs(info.transform.determinant) < 0.3
        crs = systems.placed(systems.DEGREES) if guessed else crs
        return Extent(
            name=origin.name, crs=systems.shifted(crs, origin.shift), bounds=bounds, cells=cells, guessed=guessed
        )
    vectors = read_features(origin, progress)
    corners, cells = shapely.total_bounds(vectors.shapes).reshape(2, 2), 0
    if origin.nodes and on_a_lattice(points := points_of(vectors.shapes)[0]):
        spacing = node_spacing(points)
        corners += np.outer((-0.5, 0.5), spacing)
        cells = int(np.round(np.ptp(corners, axis=0) / spacing).prod())
    bounds = systems.bounds_of(corners)
    guessed = bool(cells) and not vectors.crs and systems.could_be_degrees(bounds) and float(spacing.prod()) < 0.3
    crs = systems.placed(systems.DEGREES) if guessed else vectors.crs
    return Extent(name=origin.name, crs=crs, bounds=bounds, cells=cells, guessed=guessed)


@stage
def lay_out(
    origins: tuple[Features | Raster, ...], ground: Ground, deposits: Features | None, progress: Progress = silent
) -> ChosenGrid:
    inputs = [*origins, *filter(None, (ground.area, deposits))]
    extents = [
        extent_of(each, part(progress, at / len(inputs), (at + 1) / len(inputs))) for at, each in enumerate(inputs)
    ]
    layers = extents[: len(origins)]
    own, notices = _own_system(layers, extents)
    rasters = [extent for extent in layers if extent.cells]
    if ground.bounds:
        if ground.bounds[0] >= ground.bounds[2] or ground.bounds[1] >= ground.bounds[3]:
            raise InputError("The bounds enclose nothing. Give them as west, south, east, north.")
        framing = [Extent(name=tr("the bounds"), crs=own, bounds=ground.bounds, cells=0, guessed=False)]
    else:
        framing = [extents[len(origins)]] if ground.area else rasters[:1] or layers
    crs = _true_system(own, _span(framing, own, own), notices)
    bounds = _span(framing, own, crs)
    notices += _unshifted_datums(extents, crs)
    points = np.empty((0, 2))
    if deposits:
        points = systems.roughly_moved(points_of(read_features(deposits).shapes)[0], extents[-1].crs or own, crs)
    if framing is layers:
        bounds = _taking_in(bounds, points)
    elif not (ground.area or ground.bounds):
        drawn = [(each, extent) for each, extent in zip(inputs, extents, strict=True) if isinstance(each, Features)]
        if deposits and len(points) >= FEWEST_ON_A_SHEET and (sheet := _common_sheet(drawn, own, crs, bounds)):
            name, bounds = sheet
            notices.append(
                note(
                    "No deposit lies beyond '{name}', as if they were clipped to it, so the map ends there too. Give a "
                    "study area to map more.",
                    name=name,
                )
            )
        else:
            notices += _ground_left_out(rasters, own, crs, bounds)
    west, south, east, north = bounds
    if not (east > west and north > south):
        raise InputError("The evidence spans no area. Give a study area, as a polygon or a raster.")
    spans = [_span([extent], own, crs) for extent in rasters]
    corner = (spans[0][0], spans[0][3]) if spans and np.isfinite(spans[0]).all() else (west, north)
    sides = [math.sqrt(_area(span) / extent.cells) for span, extent in zip(spans, rasters, strict=True)]
    unit = systems.metres_per_unit(crs)
    # A raster that is reprojected has no cells to keep, so its size is rounded.
    digits = [12 if systems.acts_alike(extent.crs or own, crs, extent.bounds) else 2 for extent in rasters]
    sizes = (float(f"{side * unit:.{kept}g}") for side, kept in zip(sides, digits, strict=True) if side > 0)
    finest = min(sizes, default=0.0)
    proposed = _proposed_cell(_area(bounds) * unit**2, finest, (points - corner) * (unit, -unit), ground.coarse)
    grid = _grid(crs, own, bounds, corner, (ground.cell or proposed) / unit)
    return ChosenGrid(grid=grid, proposed_cell=proposed, finest=finest, notices=tuple(notices))


def _own_system(layers: list[Extent], extents: list[Extent]) -> tuple[str, list[Notice]]:
    """The first layer's system, or the first stated one that its numbers could be in."""
    first = layers[0]
    in_degrees = systems.could_be_degrees(first.bounds) and (first.guessed or not first.cells)
    fitting = (each.crs for each in extents if each.crs and systems.is_degrees(each.crs) == in_degrees)
    own = first.crs or next(fitting, systems.placed(systems.DEGREES) if in_degrees else "")
    if systems.is_degrees(own) and any(not (each.crs or systems.could_be_degrees(each.bounds)) for each in extents):
        # Eastings and northings with no stated system go with the layers that are projected.
        own = next((each.crs for each in extents if each.crs and not systems.is_degrees(each.crs)), own)
    notices = []
    taken = (each.name for each in extents if each.guessed or (each is first and in_degrees and not each.crs))
    if guessed := dict.fromkeys(taken):
        notices.append(
            warning(
                "No coordinate system is stated for {guessed}; the numbers were taken as degrees.",
                guessed=quoted(guessed),
            )
        )
    if not own:
        notices.append(note("No layer states a coordinate system, so coordinates are taken as metres."))
    elif unstated := dict.fromkeys(each.name for each in extents if not each.crs and each.name not in guessed):
        notices.append(
            note(
                "Took {unstated} to be in {crs_name}, as no system is stated.",
                unstated=quoted(unstated),
                crs_name=systems.crs_name(own),
            )
        )
    return own, notices


def _true_system(own: str, bounds: Bounds, notices: list[Notice]) -> str:
    if not own:
        return own
    error = math.inf if systems.is_degrees(own) else systems.distortion(own, bounds)
    if error <= TOLERATED_DISTORTION:
        return own
    local = systems.equal_area_around(own, bounds)
    least = systems.distortion(local, systems.moved_bounds(bounds, own, local))
    if min(error, least) > TOLERATED_DISTORTION:
        notices.append(
            note("So wide an area cannot lie flat: distances are off by up to {min}.", min=percent(min(error, least)))
        )
    # A national projection is kept for a continent, where no other would do much better.
    if error <= min(3 * least, least + 0.05):
        return own
    notices.append(
        note(
            "{crs_name} is not in true metres, so the grid uses an equal-area projection.",
            crs_name=systems.crs_name(own),
        )
    )
    return local


def _unshifted_datums(extents: list[Extent], crs: str) -> list[Notice]:
    def unshifted(extent: Extent) -> bool:
        # One wild point can drag an extent abroad. Data that do lack a shift are refused when they are moved.
        with suppress(InputError):
            return systems.route_for(systems.lattice(extent.bounds, 3), extent.crs, crs).unshifted
        return False

    return [
        note(
            "No shift is published between '{source}' and '{target}'. Their ellipsoids agree, so none was made.",
            source=systems.crs_name(extent.crs),
            target=systems.crs_name(crs),
        )
        for extent in {each.crs: each for each in extents if each.crs and crs and each.crs != crs}.values()
        if unshifted(extent)
    ]


def _span(extents: list[Extent], own: str, crs: str) -> Bounds:
    def corners(extent: Extent) -> Bounds:
        try:
            return systems.moved_bounds(extent.bounds, extent.crs or own, crs)
        except InputError:
            return systems.bounds_of(systems.roughly_moved(systems.lattice(extent.bounds), extent.crs or own, crs))

    return systems.bounds_of(np.array(list(map(corners, extents))).reshape(-1, 2))


def _area(bounds: Bounds) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _taking_in(bounds: Bounds, points: Points) -> Bounds:
    """Deposits lie around faults and intrusions, not only between them; wild coordinates stay out."""
    corners = np.array(bounds).reshape(2, 2)
    reach = np.ptp(corners, axis=0).max()
    near = ((points >= corners[0] - reach) & (points <= corners[1] + reach)).all(axis=1)
    return systems.bounds_of(np.vstack([corners, points[near]]))


def _common_sheet(drawn: list[tuple[Features, Extent]], own: str, crs: str, frame: Bounds) -> tuple[str, Bounds] | None:
    """The map sheet to which the lines and the deposits, which come last, were clipped, if a raster runs well beyond.

    Beyond it no deposit or fault is on record, so that ground would count as barren and flatter the test.
    """
    mapped = [(vectors, extent) for features, extent in drawn[:-1] if (vectors := read_features(features)).dimension]
    spanned = _span([*(extent for _, extent in mapped), drawn[-1][1]], own, crs)
    west, south = max(spanned[0], frame[0]), max(spanned[1], frame[1])
    east, north = min(spanned[2], frame[2]), min(spanned[3], frame[3])
    if east <= west or north <= south or _area((west, south, east, north)) > SHEET_AT_MOST * _area(frame):
        return None
    for vectors, extent in mapped:
        filled = np.nansum(shapely.area(vectors.shapes)) / max(_area(extent.bounds), 1e-300)
        if len(vectors.shapes) > 1 and filled * _area(_span([extent], own, crs)) > SHEET_FILLED * _area(spanned):
            return extent.name, (west, south, east, north)
    return None


def _ground_left_out(rasters: list[Extent], own: str, crs: str, bounds: Bounds) -> list[Notice]:
    wider = [extent.name for extent in rasters if _area(_span([extent, rasters[0]], own, crs)) > 1.1 * _area(bounds)]
    advice = tr("Give a study area, or put a wider layer first, to map that ground too.")
    text = tr(
        "The map ends where '{name}' ends, though there is more of {wider} beyond. {advice}",
        name=rasters[0].name,
        wider=quoted(dict.fromkeys(wider)),
        advice=advice,
    )
    return [warning(text)] if wider else []


def _proposed_cell(area: float, finest: float, deposits: Points, coarse: bool) -> float:
    """As fine as the finest raster and a million cells allow; if `coarse`, only until the deposits are parted."""
    coarsest, smallest = (math.sqrt(area / count) for count in PROPOSED_CELLS)
    ladder = [(finest or 1e-3) * factor * 10**power for power in range(10) for factor in (1, 2, 4, 5)]
    ladder = [cell for cell in ladder if cell >= smallest] or [smallest]
    if not coarse:
        return float(ladder[0])
    distinct = np.unique(deposits[np.isfinite(deposits).all(axis=1)], axis=0)
    apart = (
        cell for cell in ladder[::-1] if cell <= coarsest and len(np.unique(distinct // cell, axis=0)) == len(distinct)
    )
    return float(next(apart, ladder[0]))


def _grid(crs: str, own: str, bounds: Bounds, corner: tuple[float, float], step: float) -> Grid:
    """The cells of the lattice through `corner` that cover the bounds."""
    west = corner[0] + step * math.floor((bounds[0] - corner[0]) / step + 1e-6)
    north = corner[1] - step * math.floor((corner[1] - bounds[3]) / step + 1e-6)
    height, width = (math.ceil(side / step - 1e-6) for side in (north - bounds[1], bounds[2] - west))
    grid = Grid(crs=crs, assumed_crs=own, west=west, north=north, step=step, height=height, width=width)
    size = tr(
        "Cells of {cell} make a grid of {width:,} by {height:,}",
        cell=distance_text(grid.cell),
        width=width,
        height=height,
    )
    if grid.size > MOST_CELLS or max(height, width) > LONGEST_SIDE:
        limit = tr(
            "the limit is {most_cells:,} cells and {longest_side:,} a side",
            most_cells=MOST_CELLS,
            longest_side=LONGEST_SIDE,
        )
        raise LimitError(
            "{size}; {limit}. Choose larger cells (the size is in metres) or a smaller study area.",
            size=size,
            limit=limit,
        )
    if grid.size < FEWEST_CELLS:
        raise InputError("{size}, too few for a map. Choose smaller cells.", size=size)
    return grid

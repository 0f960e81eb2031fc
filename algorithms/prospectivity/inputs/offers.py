"""What a file can be used as, and its likeliest use."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from algorithms.errors import InputError
from algorithms.io.gis.class_names import class_names
from algorithms.io.gis.crs import crs_name, in_degrees
from algorithms.io.gis.rasters import open_dataset, raster_info, reading
from algorithms.messages import plural, tr
from algorithms.names import words_of
from algorithms.progress import Progress, silent
from algorithms.prospectivity.grid.features import points_of, read_features
from algorithms.prospectivity.grid.site_kinds import commodity_column, no_deposits, on_a_lattice, subsets
from algorithms.prospectivity.inputs.catalogue import Origin
from algorithms.prospectivity.recipes import Features, Raster
from algorithms.tables import Role, Table, load_table
from algorithms.tables.analytes import holds_contents, names_an_analyte
from algorithms.tables.profiles import Profile, profile_column

SKIP = "skip"
LABELLED = "labelled"
"""The role of a grid saved as a table in which a column marks the deposits."""
MULTI_ELEMENT = ("elements", "anomaly", "components")
COMPONENTS = 4
MOST_BANDS = 24
MOST_CODES = 300
"""A raster with more distinct whole numbers than this, and no names for them, holds measurements."""
MOST_OUTLINES = 20
"""More polygons than this, with classes, are a map whatever their file is called."""
FEWEST_SAMPLES = 100
"""Fewer points with grades are more likely deposits than a survey."""
_ROCK = re.compile("rock|lith|geol|岩|地层", re.IGNORECASE)
_ROCK_NAME = re.compile("rock.?(name|type)|lithology|岩性", re.IGNORECASE)
_DEPOSITS = re.compile(r"dep(?!th)|occ|mine(?!ralogy)|prosp(?!ectiv)|showing|train|矿", re.IGNORECASE)
_ORES = re.compile(
    r"\b(gold|silver|copper|nickel|cobalt|zinc|lead|iron|tin|tungsten|uranium|lithium|au|ag|cu|ni|zn|pb|sn|ree|pge"
    r"|vms|iocg|mvt|sedex|porphyr\w+|skarns?|laterites?|epithermal|orogenic|pegmatites?|kimberlites?)\b"
)
_SAMPLES = re.compile("till|soil|sediment|geochem|sample|assay|化探", re.IGNORECASE)
_GEOPHYSICS = re.compile(
    r"\b(grav\w*|boug\w*|(aero)?mag|magnet[io][cm]\w*|tmi|rtp|mgal|nt|radiometr\w*|resistiv\w*)\b|重力|磁"
)
_REDUCED = re.compile(r"anom|boug|resid|\b(tmi|rtp)\b|异常")
_PATHFINDER = re.compile(r"(au|ag|as|sb|hg|cu|pb|zn|mo|w|bi|te)\b")
_BAND = re.compile(r"B\d+A?", re.IGNORECASE)
"""A satellite's band, which is no boron."""
_KEY = re.compile(r"(\w* )?([fgo]|object|global|rec|site|station)?id|(\w+ )?(n|no|nr|num|number)")
_BARREN = re.compile(r"\b(negatives?|barren|background|no[nt]? ?(dep|occ|ore|min)\w*)\b|[非无]矿")
_SETTLEMENTS = re.compile(r"\b(towns?|city|cities|villages?|capital\w*|settlements?)\b|居民|城镇")
_AREA = re.compile("area|boundar|aoi|outline|extent|frame|边界|范围|研究区", re.IGNORECASE)
_BY_DIMENSION = (
    ("deposits", "distance", "density", "surface", "non_deposits", "test_deposits"),
    ("distance", "density"),
    ("polygons", "distance", "density", "area", "tenements", "parcels", "deposits"),
)


@dataclass(frozen=True)
class Offer:
    origin: Origin
    description: str
    roles: tuple[str, ...]
    suggested: str | None
    """None where only the user can tell, as with whole numbers that may be rock codes or ranked classes."""
    classes: tuple[str, ...] = ()
    """Attributes that look like classes, likeliest first."""
    measurements: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    assays: tuple[str, ...] = ()
    """The measurements that are grades."""
    pathfinders: tuple[str, ...] = ()
    """Grades of the ore metals and their companions, even where few samples have them."""
    columns: tuple[tuple[str, bool], ...] = ()
    """The layers of a grid saved as a table, and whether each holds classes."""
    count: int = 0
    """Of the features that have a place."""
    signs_of_deposits: tuple[bool, ...] = ()
    """The surest first."""
    subsets: tuple[tuple[str, int], ...] = ()
    """Rules that keep one commodity or kind of site, with how many each keeps."""

    @property
    def name(self) -> str:
        origin = self.origin
        if isinstance(origin, Raster):
            band = tr("band {band}", band=origin.band) if origin.band > 1 else ""
            return ", ".join(filter(None, (origin.name, origin.variable, band)))
        return origin.name + (f", {origin.layer}" if origin.layer else "")


def offers_of(origin: Origin, progress: Progress = silent) -> list[Offer]:
    """One offer, or one for each band of a raster."""
    if isinstance(origin, Features):
        return [_features_offer(origin, progress)]
    return [_raster_offer(origin.edit(band=band)) for band in raster_info(origin.grid).bands[:MOST_BANDS]]


def _raster_offer(raster: Raster) -> Offer:
    info = raster_info(raster.grid)
    named = len(class_names(raster.grid)) if info.whole else 0
    holding = (
        plural("{count} named class", "{count:,} named classes", named)
        if named
        else tr("whole numbers")
        if info.whole
        else tr("measurements")
    )
    description = tr(
        "{shape:,} × {other_shape:,} cells of {holding}; {crs_name}",
        shape=info.shape[1],
        other_shape=info.shape[0],
        holding=holding,
        crs_name=crs_name(info.crs),
    )
    unsure = info.whole and (named or _distinct_values(raster) <= MOST_CODES)
    return Offer(raster, description, ("continuous", "categorical", "area"), None if unsure else "continuous")


def _distinct_values(raster: Raster) -> int:
    with reading(raster.name), open_dataset(raster.grid) as dataset:
        rows = np.linspace(0, dataset.height - 1, 12).astype(int).tolist()
        return len(np.unique([dataset.read(raster.band, window=((row, row + 1), (0, dataset.width))) for row in rows]))


def suggested_roles(offers: Sequence[Offer], taken: bool) -> list[str | None]:
    """Of files added together. Unless deposits are `taken`, the likeliest set of points becomes them.

    Among several sets with no sign of being deposits, none is chosen: a model of the wrong one would look as good.
    """
    points = [offer for offer in offers if offer.suggested == "deposits"]
    if sum(offer.count > 0 for offer in points) > 1:
        points = [offer for offer in points if any(offer.signs_of_deposits)]
    likeliest = max(points, key=lambda offer: (offer.count > 0, offer.signs_of_deposits, offer.count), default=None)

    outlines = [offer for offer in offers if offer.suggested == "area"]
    smallest = min(outlines, key=lambda offer: _ground_of(offer.origin), default=None)

    def role(offer: Offer) -> str | None:
        if offer.suggested == "area" and offer is not smallest:
            return SKIP
        if offer.suggested == "surface" and len(offer.assays) > 2 * COMPONENTS:
            return "components"
        if offer.suggested == "surface" and len(offer.assays) > 1:
            return "elements"
        if offer.suggested == "surface" and offer.columns and not offer.assays:
            return "columns"
        if LABELLED in offer.roles:
            return LABELLED if offer is likeliest and not taken else "columns"
        if offer.suggested != "deposits" or (offer is likeliest and not taken and (offer.count or len(offers) == 1)):
            return offer.suggested
        if not offer.count and len(offers) > 1:
            return SKIP
        graded = offer.assays or (offer.measurements and offer.count >= FEWEST_SAMPLES)
        return "surface" if graded and not _DEPOSITS.search(offer.name) else "distance"

    return [role(offer) for offer in offers]


def _ground_of(outline: Origin) -> float:
    """In square degrees, or in its own units if it has no place on the Earth."""
    assert isinstance(outline, Features)
    vectors = read_features(outline)
    west, south, east, north = shapely.total_bounds(vectors.shapes)
    corners = np.array([[west, south], [east, north]])
    return float(np.ptp(in_degrees(corners, vectors.crs)[0] if vectors.crs else corners, axis=0).prod())


def _features_offer(features: Features, progress: Progress) -> Offer:
    table, dimension, crs, count, gridded = load_table(features.attributes, progress), 0, "", 0, False
    try:
        vectors = read_features(features, progress)
        dimension, crs, count = vectors.dimension, vectors.crs, len(vectors.shapes)
        gridded = not dimension and on_a_lattice(points_of(vectors.shapes)[0])
    except InputError:
        # A table's coordinate columns can be named once it is in the study.
        if features.file:
            raise
    profiles = [profile_column(table, name) for name in table.columns if table.role(name) is not Role.COORDINATE]
    classes = [each.name for each in profiles if each.informative and each.role is Role.CATEGORY]
    classes.sort(key=lambda name: (not _ROCK_NAME.search(name), not _ROCK.search(name)))
    measured = [each.name for each in profiles if _is_measured(each)]
    # A station's readings, height and reference field come before the anomaly that was worked out from them.
    fields = [name for name in measured if _GEOPHYSICS.search(words_of(name))]
    anomalies = [name for name in measured if _REDUCED.search(words_of(name))]
    unbanded = [name for name in measured if not _BAND.fullmatch(name)]
    among_analytes = sum(map(names_an_analyte, unbanded)) > 1
    assays = [name for name in unbanded if holds_contents(name, table.units.get(name, ""), among_analytes)]
    shapes = (
        plural("{count} point", "{count:,} points", len(table)),
        plural("{count} line", "{count:,} lines", len(table)),
        plural("{count} polygon", "{count:,} polygons", len(table)),
    )
    suggested = _BY_DIMENSION[dimension][0] if dimension < 2 or classes else "distance"
    surveyed = (len(assays) > 1 and len(table) >= FEWEST_SAMPLES) or (measured and _SAMPLES.search(features.title))
    marks, title = no_deposits(table), words_of(features.title)
    signs = (
        bool(_DEPOSITS.search(features.title)),
        bool(commodity_column(table) or marks or _ORES.search(title)),
    )
    stations = (fields and not signs[1]) or (measured and _GEOPHYSICS.search(title))
    if dimension == 0 and (surveyed or stations or (gridded and measured)) and not (signs[0] or marks):
        suggested = "surface"
    elif dimension == 0 and ((_BARREN.search(title) and not marks) or (_SETTLEMENTS.search(title) and not any(signs))):
        suggested = SKIP
    codes = [each.name for each in profiles if each.whole and each.distinct <= MOST_CODES and _ROCK.search(each.name)]
    layers = [name for name in (*measured, *classes) if gridded and name not in marks]
    is_a_map = classes and (len(table) > MOST_OUTLINES or _ROCK.search(f"{features.title} {classes[0]}"))
    if dimension == 2 and _AREA.search(features.title) and not is_a_map:
        suggested = "area"
    return Offer(
        features,
        description=f"{shapes[dimension]}; {crs_name(crs)}" if count else tr("No columns are named as coordinates"),
        roles=(
            *_BY_DIMENSION[dimension],
            *(MULTI_ELEMENT if dimension == 0 and len(assays) > 1 else ()),
            *(("columns",) if layers else ()),
            *((LABELLED,) if layers and marks else ()),
        ),
        suggested=suggested,
        classes=tuple(classes),
        measurements=tuple(dict.fromkeys(assays + anomalies + fields + measured)),
        others=tuple(each.name for each in profiles if each.name not in classes + measured),
        assays=tuple(name for name in assays if name not in table.stray_text),
        pathfinders=tuple(each.name for each in profiles if _is_pathfinder(each, table)),
        columns=tuple((name, name in classes or name in codes) for name in layers),
        count=count,
        signs_of_deposits=signs,
        subsets=tuple(subsets(table).items()) if dimension != 1 else (),
    )


def _is_measured(column: Profile) -> bool:
    numbers_the_rows = column.whole and column.names_each_row and _KEY.fullmatch(words_of(column.name))
    return column.informative and column.role is Role.MEASUREMENT and not numbers_the_rows


def _is_pathfinder(column: Profile, table: Table) -> bool:
    name, assayed = column.name, column.numeric and column.rows - column.missing >= min(FEWEST_SAMPLES, column.rows / 2)
    if name in table.stray_text or not (assayed and column.distinct > 2 and _PATHFINDER.match(words_of(name))):
        return False
    return holds_contents(name, table.units.get(name, ""), among_analytes=True) and bool(
        np.any(table.numbers(name) > 0)
    )


def offers_among(origins: Sequence[Origin], chosen: Collection[Origin], progress: Progress = silent) -> list[Offer]:
    """A stray table in a folder must not keep the maps out, so only those that were `chosen` have to be readable."""
    offers = []
    for done, origin in enumerate(origins):
        progress(done / len(origins), tr("Looking at {name}", name=origin.name))
        try:
            offers += offers_of(origin, progress)
        except InputError as error:
            if origin in chosen or not getattr(origin, "table", None):
                raise
            offers.append(Offer(origin, str(error), roles=(), suggested=SKIP))
    return offers

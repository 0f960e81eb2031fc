"""What a file can be used as, and putting it to that use."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from algorithms.errors import InputError
from algorithms.io.gis.class_names import class_names
from algorithms.io.gis.crs import crs_name, in_degrees, moved
from algorithms.io.gis.rasters import open_dataset, raster_info, reading
from algorithms.messages import message, plural, tr
from algorithms.progress import Progress, silent
from algorithms.prospectivity.grid.features import points_of, read_features
from algorithms.prospectivity.grid.site_kinds import subsets
from algorithms.prospectivity.inputs.catalogue import Origin, layer, origins_in
from algorithms.prospectivity.recipes import Features, Raster
from algorithms.prospectivity.study import Study
from algorithms.tables import Role, load_table
from algorithms.tables.analytes import holds_contents, names_an_analyte
from algorithms.tables.profiles import profile_column

ROLES = {
    "deposits": message("Known deposits"),
    "continuous": message("Evidence: ordered values"),
    "categorical": message("Evidence: classes"),
    "distance": message("Evidence: distance to them"),
    "density": message("Evidence: their density"),
    "polygons": message("Evidence: polygons by attribute"),
    "surface": message("Evidence: surface from samples"),
    "elements": message("Evidence: a surface of each element"),
    "anomaly": message("Evidence: multi-element anomaly"),
    "components": message("Evidence: log-ratio components"),
    "area": message("Study area"),
    "non_deposits": message("Non-deposit sites"),
    "test_deposits": message("Test deposits"),
    "tenements": message("Tenements"),
    "parcels": message("Polygons to rank"),
}
PLACES = {
    "deposits": "deposits",
    "area": "ground.area",
    "non_deposits": "model.non_deposits",
    "test_deposits": "validation.deposits",
    "tenements": "targets.tenements",
    "parcels": "targets.parcels",
}
"""Where a study holds the inputs of which it has one each."""
SKIP = "skip"
MULTI_ELEMENT = ("elements", "anomaly", "components")
COMPONENTS = 4
MOST_BANDS = 24
MOST_CODES = 300
"""A raster with more distinct whole numbers than this, and no names for them, holds measurements."""
MOST_OUTLINES = 20
"""More polygons than this, with classes, are a map whatever their file is called."""
FEWEST_SAMPLES = 100
"""Fewer points with grades are more likely deposits than a survey."""
SAME_PLACE = 0.002
"""Points this close, as a share of the span of them all, are the same."""
_ROCK = re.compile("rock|lith|geol|岩|地层", re.IGNORECASE)
_ROCK_NAME = re.compile("rock.?(name|type)|lithology|岩性", re.IGNORECASE)
_DEPOSITS = re.compile(r"dep(?!th)|occ|mine(?!ralogy)|prosp|showing|train|矿", re.IGNORECASE)
_SAMPLES = re.compile("till|soil|sediment|geochem|sample|assay|化探", re.IGNORECASE)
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
    count: int = 0
    """Of the features that have a place."""
    subsets: tuple[tuple[str, int], ...] = ()
    """Rules that keep one commodity or kind of site, with how many each keeps."""

    @property
    def name(self) -> str:
        origin = self.origin
        if isinstance(origin, Raster):
            band = tr("band {band}", band=origin.band) if origin.band > 1 else ""
            return ", ".join(filter(None, (origin.name, origin.variable, band)))
        return origin.name + (f", {origin.layer}" if origin.layer else "")


@dataclass(frozen=True)
class Use:
    origin: Origin
    role: str
    attribute: str = ""
    categorical: bool = False
    elements: tuple[str, ...] = ()


def offers_of(origin: Origin, progress: Progress = silent) -> list[Offer]:
    """One offer, or one for each band of a raster."""
    if isinstance(origin, Features):
        return [_features_offer(origin, progress)]
    return [_raster_offer(origin.edit(band=band)) for band in raster_info(origin.grid).bands[:MOST_BANDS]]


def put_to_use(study: Study, uses: tuple[Use, ...]) -> Study:
    """Layers with class names go first among the new ones: a geology map usually spans the whole study area."""
    before = study
    for use in sorted(uses, key=lambda use: (use.role != "categorical", isinstance(use.origin, Features))):
        if use.role in PLACES:
            study = study.edit_at(PLACES[use.role], use.origin)
            if use.role == "non_deposits":
                study = study.edit_at("model.training", "sites")
        elif use.role == "elements" and isinstance(use.origin, Features):
            study = study.with_layers(
                *(
                    layer(use.origin, attribute=name, logarithm=_has_logarithm(use.origin, name))
                    for name in use.elements
                )
            )
        elif use.role in MULTI_ELEMENT:
            numbers = range(1, min(COMPONENTS + 1, len(use.elements))) if use.role == "components" else [None]
            study = study.with_layers(*(layer(use.origin, elements=use.elements, component=each) for each in numbers))
        elif isinstance(use.origin, Raster):
            study = study.with_layers(layer(use.origin, kind=use.role))
        else:
            kind = "categorical" if use.categorical else "continuous"
            study = study.with_layers(layer(use.origin, make=use.role, attribute=use.attribute, kind=kind))
    return without_giveaways(study, start=len(before.layers) if study.deposits == before.deposits else 0)


def _has_logarithm(samples: Features, name: str) -> bool:
    table = read_features(samples).table
    return table.is_numeric(name) and not np.any(table.numbers(name) < 0)


def without_giveaways(study: Study, start: int = 0) -> Study:
    """Switch off the layers, from `start` on, that are made from points at the deposits."""
    for at, each in enumerate(study.layers[start:], start):
        points = study.whole_recipe(each).features
        # The analysis says what is wrong with a file that cannot be read.
        with suppress(InputError):
            if points and study.deposits and not each.independent and _holds_the_deposits(points, study.deposits):
                study = study.edit_at(f"layers.{at}.use", False)
    return study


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
    """Of files added together. Unless deposits are `taken`, the likeliest set of points becomes them."""
    points = [offer for offer in offers if offer.suggested == "deposits"]
    likeliest = max(
        points, key=lambda offer: (offer.count > 0, bool(_DEPOSITS.search(offer.name)), offer.count), default=None
    )

    outlines = [offer for offer in offers if offer.suggested == "area"]
    smallest = min(outlines, key=lambda offer: _ground_of(offer.origin), default=None)

    def role(offer: Offer) -> str | None:
        if offer.suggested == "area" and offer is not smallest:
            return SKIP
        if offer.suggested == "surface" and len(offer.assays) > 2 * COMPONENTS:
            return "components"
        if offer.suggested == "surface" and len(offer.assays) > 1:
            return "elements"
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
    table, dimension, crs, count = load_table(features.attributes, progress), 0, "", 0
    try:
        vectors = read_features(features, progress)
        dimension, crs, count = vectors.dimension, vectors.crs, len(vectors.shapes)
    except InputError:
        # A table's coordinate columns can be named once it is in the study.
        if features.file:
            raise
    profiles = [profile_column(table, name) for name in table.columns if table.role(name) is not Role.COORDINATE]
    classes = [each.name for each in profiles if each.informative and each.role is Role.CATEGORY]
    classes.sort(key=lambda name: (not _ROCK_NAME.search(name), not _ROCK.search(name)))
    measured = [each.name for each in profiles if each.informative and each.role is Role.MEASUREMENT]
    among_analytes = sum(map(names_an_analyte, measured)) > 1
    assays = [name for name in measured if holds_contents(name, table.units.get(name, ""), among_analytes)]
    shapes = (
        plural("{count} point", "{count:,} points", len(table)),
        plural("{count} line", "{count:,} lines", len(table)),
        plural("{count} polygon", "{count:,} polygons", len(table)),
    )
    suggested = _BY_DIMENSION[dimension][0] if dimension < 2 or classes else "distance"
    surveyed = (len(assays) > 1 and len(table) >= FEWEST_SAMPLES) or (measured and _SAMPLES.search(features.title))
    if dimension == 0 and surveyed and not _DEPOSITS.search(features.title):
        suggested = "surface"
    is_a_map = classes and (len(table) > MOST_OUTLINES or _ROCK.search(f"{features.title} {classes[0]}"))
    if dimension == 2 and _AREA.search(features.title) and not is_a_map:
        suggested = "area"
    return Offer(
        features,
        description=f"{shapes[dimension]}; {crs_name(crs)}" if count else tr("No columns are named as coordinates"),
        roles=_BY_DIMENSION[dimension] + (MULTI_ELEMENT if dimension == 0 and len(assays) > 1 else ()),
        suggested=suggested,
        classes=tuple(classes),
        measurements=tuple(dict.fromkeys(assays + measured)),
        others=tuple(each.name for each in profiles if each.name not in classes + measured),
        assays=tuple(name for name in assays if name not in table.stray_text),
        count=count,
        subsets=tuple(subsets(table).items()) if dimension != 1 else (),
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


def with_folder(study: Study, folder: Path, kind: str) -> Study:
    """Each file of a folder in its suggested use. `kind` is for rasters of whole numbers that name no classes."""
    in_use = {_identity(origin) for path in PLACES.values() if (origin := study.value_at(path))}
    origins = [origin for origin in origins_in(folder, tables=True) if _identity(origin) not in in_use]
    offers, uses = offers_among(origins, ()), []
    for offer, suggested in zip(offers, suggested_roles(offers, taken=study.deposits is not None), strict=True):
        named = isinstance(offer.origin, Raster) and not suggested and class_names(offer.origin.grid)
        role = suggested or ("categorical" if named else kind)
        if role == SKIP or (role == "area" and study.ground.area):
            continue
        attribute = {"polygons": offer.classes, "surface": offer.measurements}.get(role) or ("",)
        uses.append(Use(offer.origin, role, attribute[0], categorical=role == "polygons", elements=offer.assays))
    return put_to_use(study, tuple(uses))


def _identity(origin: Origin) -> tuple[str, str]:
    if isinstance(origin, Raster):
        return origin.file.checksum, origin.variable
    return origin.attributes.files[0].checksum, origin.layer


def _holds_the_deposits(features: Features, deposits: Features) -> bool:
    """The distance to such points would give the answer away."""
    ours, theirs = read_features(features), read_features(deposits)
    if ours.dimension:
        return False
    points = shapely.points(points_of(ours.shapes)[0])
    sites = moved(points_of(theirs.shapes)[0], theirs.crs, ours.crs)
    sites = sites[np.isfinite(sites).all(axis=1)]
    if not len(sites):
        return False
    tree, reach = shapely.STRtree(points), SAME_PLACE * np.ptp(sites, axis=0).max()

    def shared(shift: float) -> float:
        of_sites, of_points = tree.query(shapely.points(sites + shift), "dwithin", reach)
        return max(len(np.unique(of_sites)) / len(sites), len(np.unique(of_points)) / len(points))

    # A dense survey has a sample near every place, deposit or not.
    return shared(0) >= 0.5 and shared(0) > 2 * shared(5 * reach)

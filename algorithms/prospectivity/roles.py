"""What a file can be used as, and putting it to that use."""

from dataclasses import dataclass

from algorithms.errors import InputError
from algorithms.io.gis.crs import crs_name
from algorithms.io.gis.rasters import class_names, raster_info
from algorithms.phrases import counted
from algorithms.progress import Progress, silent
from algorithms.prospectivity.catalogue import Origin, layer
from algorithms.prospectivity.features import attributes_of, coordinate_columns, read_features
from algorithms.prospectivity.study import Features, Raster, Study
from algorithms.tables.kinds import Kind, profile_column

ROLES = {
    "deposits": "Known deposits",
    "continuous": "Evidence: ordered values",
    "categorical": "Evidence: classes",
    "distance": "Evidence: distance to them",
    "density": "Evidence: their density",
    "polygons": "Evidence: polygons by attribute",
    "surface": "Evidence: surface from samples",
    "area": "Study area",
    "non_deposits": "Non-deposit sites",
    "tenements": "Tenements",
    "parcels": "Polygons to rank",
}
PLACES = {
    "deposits": "deposits",
    "area": "ground.area",
    "non_deposits": "model.non_deposits",
    "tenements": "targets.tenements",
    "parcels": "targets.parcels",
}
"""Where a study holds the inputs of which it has one each."""
_BY_DIMENSION = (
    ("deposits", "distance", "density", "surface", "non_deposits"),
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

    @property
    def name(self) -> str:
        origin = self.origin
        if isinstance(origin, Raster):
            return origin.name + (f", band {origin.band}" if origin.band > 1 else "")
        return origin.name + (f", {origin.layer}" if origin.layer else "")


@dataclass(frozen=True)
class Use:
    origin: Origin
    role: str
    attribute: str = ""
    categorical: bool = False


def offers_of(origin: Origin, progress: Progress = silent) -> list[Offer]:
    """One offer, or one for each band of a raster."""
    if isinstance(origin, Features):
        return [_features_offer(origin, progress)]
    return [_raster_offer(origin.edit(band=band + 1)) for band in range(min(len(raster_info(origin.file).bands), 24))]


def put_to_use(study: Study, uses: tuple[Use, ...]) -> Study:
    """Layers with class names go first among the new ones: a geology map usually spans the whole study area."""
    for use in sorted(uses, key=lambda use: (use.role != "categorical", isinstance(use.origin, Features))):
        if use.role in PLACES:
            study = study.edit_at(PLACES[use.role], use.origin)
            if use.role == "non_deposits":
                study = study.edit_at("model.training", "sites")
        elif isinstance(use.origin, Raster):
            study = study.with_layers(layer(use.origin, kind=use.role))
        else:
            kind = "categorical" if use.categorical else "continuous"
            study = study.with_layers(layer(use.origin, make=use.role, attribute=use.attribute, kind=kind))
    return study


def _raster_offer(raster: Raster) -> Offer:
    info = raster_info(raster.file, raster.band)
    named = len(class_names(raster.file, raster.band)) if info.whole else 0
    holding = (
        counted(named, "named class", "named classes") if named else "whole numbers" if info.whole else "measurements"
    )
    description = f"{info.shape[1]:,} × {info.shape[0]:,} cells of {holding}; {crs_name(info.crs)}"
    return Offer(raster, description, ("continuous", "categorical", "area"), None if info.whole else "continuous")


def _features_offer(features: Features, progress: Progress) -> Offer:
    table, dimension, crs, coordinates = attributes_of(features, progress), 0, "", ("", "")
    try:
        vectors = read_features(features, progress)
        dimension, crs = vectors.dimension, vectors.crs
        coordinates = coordinate_columns(features, table) if features.table else coordinates
    except InputError:
        # A table's coordinate columns can be named once it is in the study.
        if features.file:
            raise
    profiles = [profile_column(table, name) for name in table.columns if name not in coordinates]
    classes = [each.name for each in profiles if each.kind is Kind.CATEGORY]
    measured = [each.name for each in profiles if each.kind is Kind.MEASUREMENT]
    others = [each.name for each in profiles if each.name not in classes + measured]
    description = f"{counted(len(table), ('point', 'line', 'polygon')[dimension])}; {crs_name(crs)}"
    suggested = _BY_DIMENSION[dimension][0] if dimension < 2 or classes else "distance"
    if dimension == 2 and any(word in features.title.lower() for word in ("area", "boundary", "aoi")):
        suggested = "area"
    return Offer(
        features, description, _BY_DIMENSION[dimension], suggested, tuple(classes), tuple(measured), tuple(others)
    )

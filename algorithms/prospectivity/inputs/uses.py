"""Putting files to their uses in a study."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import shapely

from algorithms.errors import InputError
from algorithms.io.gis.class_names import class_names
from algorithms.io.gis.crs import moved
from algorithms.messages import message, tr
from algorithms.prospectivity.grid.features import points_of, read_features
from algorithms.prospectivity.inputs.catalogue import Origin, layer, origins_in
from algorithms.prospectivity.inputs.offers import (
    COMPONENTS,
    LABELLED,
    MULTI_ELEMENT,
    SKIP,
    Offer,
    offers_among,
    suggested_roles,
)
from algorithms.prospectivity.recipes import Features, Raster
from algorithms.prospectivity.study import Study

ROLES = {
    "deposits": message("Known deposits"),
    LABELLED: message("Deposits, and a layer of each column"),
    "continuous": message("Evidence: ordered values"),
    "categorical": message("Evidence: classes"),
    "distance": message("Evidence: distance to them"),
    "density": message("Evidence: their density"),
    "polygons": message("Evidence: polygons by attribute"),
    "surface": message("Evidence: surface from samples"),
    "elements": message("Evidence: a surface of each element"),
    "columns": message("Evidence: a layer of each column"),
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
SAME_PLACE = 0.002
"""Points this close, as a share of the span of them all, are the same."""


@dataclass(frozen=True)
class Use:
    origin: Origin
    role: str
    attribute: str = ""
    categorical: bool = False
    elements: tuple[str, ...] = ()
    pathfinders: tuple[str, ...] = ()
    columns: tuple[tuple[str, bool], ...] = ()

    @classmethod
    def of(cls, offer: Offer, role: str, attribute: str = "", categorical: bool = False) -> Self:
        return cls(
            offer.origin,
            role,
            attribute=attribute,
            categorical=categorical,
            elements=offer.assays,
            pathfinders=offer.pathfinders,
            columns=offer.columns,
        )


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
        elif use.role in ("columns", LABELLED):
            nodes = use.origin.edit(nodes=True)
            for name, coded in use.columns:
                study = study.with_layers(layer(nodes, attribute=name, kind="categorical" if coded else "continuous"))
            if use.role == LABELLED:
                study = study.edit(deposits=use.origin)
        elif use.role in MULTI_ELEMENT:
            numbers = range(1, min(COMPONENTS + 1, len(use.elements))) if use.role == "components" else [None]
            study = study.with_layers(*(layer(use.origin, elements=use.elements, component=each) for each in numbers))
            # Log-ratios lose the level of the grades, and leave out the ore metals, which are often undetected.
            if use.role == "components" and len(use.pathfinders) > 1:
                study = study.with_layers(layer(use.origin, tr("Pathfinder anomaly"), elements=use.pathfinders))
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
        uses.append(Use.of(offer, role, attribute[0], categorical=role == "polygons"))
    return put_to_use(study, tuple(uses))


def _identity(origin: Origin) -> tuple[str, str]:
    if isinstance(origin, Raster):
        return origin.file.checksum, origin.variable
    return origin.attributes.files[0].checksum, origin.layer


def _holds_the_deposits(features: Features, deposits: Features) -> bool:
    """The distance to such points would give the answer away."""
    ours, theirs = read_features(features), read_features(deposits)
    if ours.dimension or features.nodes:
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

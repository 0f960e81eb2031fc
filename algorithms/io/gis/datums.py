"""The way from one coordinate system to another, never by leaving out a shift between their datums."""

import warnings
from dataclasses import dataclass

from pyproj import CRS, Transformer
from pyproj.crs import BoundCRS
from pyproj.crs.coordinate_operation import ToWGS84Transformation
from pyproj.exceptions import ProjError
from pyproj.transformer import AreaOfInterest, TransformerGroup

from algorithms.errors import InputError

WGS_84 = CRS.from_epsg(4326)
GEOCENTRIC_AXIS = 6_378_137.0

warnings.filterwarnings("ignore", message="Best transformation is not available")


@dataclass(frozen=True)
class Route:
    legs: tuple[Transformer, ...]
    unshifted: bool = False
    """The datums differ in name and no shift is published, but their ellipsoids show that none is needed."""


def with_shift(system: CRS, shift: str) -> CRS:
    """The system tied to WGS 84 by 3 or 7 parameters, as in PROJ's +towgs84."""
    try:
        parameters = [float(piece) for piece in shift.replace(",", " ").replace(";", " ").split()]
    except ValueError:
        parameters = []
    if len(parameters) not in (3, 7):
        raise InputError("A datum shift is 3 numbers (dX, dY, dZ in metres) or 7, not '{shift}'.", shift=shift)
    plain = unbound(system)
    return BoundCRS(plain, WGS_84, ToWGS84Transformation(plain.geodetic_crs, *parameters))


def unbound(system: CRS) -> CRS:
    return system.source_crs if system.is_bound and system.source_crs else system


def route(source: CRS, target: CRS, longitude: int, latitude: int) -> Route:
    """For points in the square degree with this south-west corner."""
    ours, theirs = unbound(source), unbound(target)
    if ours.datum == theirs.datum or not (ours.geodetic_crs and theirs.geodetic_crs):
        return Route((_plainly(ours, theirs),))
    place = AreaOfInterest(longitude, latitude, longitude + 1, latitude + 1)
    if direct := _published(source, target, place):
        return Route((direct,))
    legs = [_to_or_from_wgs_84(*pair, place) for pair in ((source, WGS_84), (WGS_84, target))]
    if all(legs):
        return Route(tuple(leg.legs[0] for leg in legs if leg), any(leg and leg.unshifted for leg in legs))
    if ours.ellipsoid == theirs.ellipsoid and (_is_unnamed(ours) or _is_unnamed(theirs)):
        return Route((_plainly(ours, theirs),), unshifted=True)
    stranded = theirs if legs[0] else ours
    raise InputError(
        "No published shift leads from '{source}' to '{target}' here, and without one places could be off by "
        "100 m or more. Give the datum shift to WGS 84 of each file that is in '{stranded}' "
        "(FILE::shift=DX,DY,DZ), or convert the files to one datum.",
        source=ours.name,
        target=theirs.name,
        stranded=stranded.name,
    )


def _plainly(source: CRS, target: CRS) -> Transformer:
    return Transformer.from_crs(source, target, always_xy=True)


def _published(source: CRS, target: CRS, place: AreaOfInterest) -> Transformer | None:
    """PROJ picks the best operation for each point; the group shows whether any is meant for this place."""
    try:
        transformer = Transformer.from_crs(source, target, always_xy=True, allow_ballpark=False)
        if transformer.area_of_use is not None and _covers(transformer.area_of_use.bounds, place):
            return transformer
        nearby = TransformerGroup(source, target, always_xy=True, allow_ballpark=False, area_of_interest=place)
    except ProjError, IndexError:
        return None
    return transformer if nearby.transformers else None


def _covers(bounds: tuple[float, float, float, float], place: AreaOfInterest) -> bool:
    west, south, east, north = bounds
    return west <= place.west_lon_degree <= east and south <= place.south_lat_degree <= north


def _to_or_from_wgs_84(source: CRS, target: CRS, place: AreaOfInterest) -> Route | None:
    other = source if target is WGS_84 else target
    if unbound(other).datum == WGS_84.datum:
        return Route((_plainly(source, target),))
    if published := _published(source, target, place):
        return Route((published,))
    # Datums on GRS 80 and its twins, such as CGCS2000, are centred on the Earth and lie within 2 m of WGS 84.
    if other.ellipsoid and other.ellipsoid.semi_major_metre == GEOCENTRIC_AXIS:
        return Route((_plainly(source, target),), unshifted=True)
    return None


def _is_unnamed(system: CRS) -> bool:
    name = system.datum.name.lower() if system.datum else "unknown"
    return any(word in name for word in ("unknown", "not specified", "not_specified", "unnamed"))

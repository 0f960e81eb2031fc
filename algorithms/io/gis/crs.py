"""Coordinate reference systems, held as WKT ('' for none) and compared by what they do."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from pyproj.crs import BoundCRS, GeographicCRS, ProjectedCRS
from pyproj.crs.coordinate_operation import LambertAzimuthalEqualAreaConversion
from pyproj.exceptions import ProjError

from algorithms.errors import InputError
from algorithms.io.gis import Bounds
from algorithms.io.gis.datums import Route, route, unbound, with_shift
from algorithms.messages import tr

DEGREES = "EPSG:4326"
Points = NDArray[np.float64]
"""Shape (n, 2): x and y."""


@lru_cache(maxsize=64)
def parsed(text: str) -> CRS:
    try:
        return CRS.from_user_input(int(text) if text.strip().isdecimal() else text).to_2d()
    except ProjError:
        raise InputError(
            "'{text}' is not a coordinate system. Give a code such as EPSG:28350.", text=text[:60]
        ) from None


def placed(text: str | None) -> str:
    """The system if it is tied to the Earth; '' for a mine grid or none."""
    return parsed(text).to_wkt() if text and (parsed(text).is_projected or parsed(text).is_geographic) else ""


@lru_cache(maxsize=64)
def shifted(crs: str, shift: str) -> str:
    """The system with the user's own datum shift, if there is one."""
    return with_shift(parsed(crs), shift).to_wkt() if crs and shift.strip() else crs


def is_degrees(crs: str) -> bool:
    return bool(crs) and parsed(crs).is_geographic


def could_be_degrees(bounds: Bounds) -> bool:
    west, south, east, north = bounds
    return west >= -181 and east <= 361 and south >= -91 and north <= 91


def metres_per_unit(crs: str) -> float:
    return float(parsed(crs).axis_info[0].unit_conversion_factor) if crs else 1.0


def crs_name(crs: str) -> str:
    if not crs:
        return tr("no coordinate system stated")
    system = unbound(parsed(crs))
    unnamed = system.name.lower() in ("unnamed", "unknown", "undefined") and system.coordinate_operation
    return unnamed.method_name if unnamed else system.name


def registered(crs: str) -> str:
    """The EPSG code, by which other programs know a system, if it is one under another name and with no own shift."""
    code = None if parsed(crs).is_bound else parsed(crs).to_epsg()
    return f"EPSG:{code}" if code else crs


def changes_datum(source: str, target: str) -> bool:
    return unbound(parsed(source)).datum != unbound(parsed(target)).datum


@lru_cache(maxsize=64)
def without_datum(crs: str) -> str:
    """The same projection and ellipsoid on a nameless datum, from which no library can know a shift."""
    described = unbound(parsed(crs)).to_2d().to_json_dict()
    geodetic = described.get("base_crs", described)
    datum = {**geodetic.pop("datum_ensemble", {}), **geodetic.get("datum", {})}
    shape = {part: datum[part] for part in ("ellipsoid", "prime_meridian") if part in datum}
    geodetic["datum"] = {"type": "GeodeticReferenceFrame", "name": "Nameless", **shape}
    for part in (described, geodetic):
        part["name"] = "Nameless"
        for identity in ("id", "ids"):
            part.pop(identity, None)
    return CRS.from_json_dict(described).to_wkt()


def route_for(points: Points, source: str, target: str) -> Route:
    """A datum shift holds for a region, so the way depends on where most of the points lie."""
    some = points[:: max(1, len(points) // 100)]
    finite = some[np.isfinite(some).all(axis=1)]
    try:
        longitude, latitude = _to_own_degrees(source).transform(*(np.median(finite, axis=0) if len(finite) else (0, 0)))
        if not abs(latitude) < 90:
            longitude = latitude = 0.0
        return _route(source, target, math.floor((longitude + 180) % 360 - 180), math.floor(latitude))
    except ProjError:
        raise InputError(
            "There is no way from '{source}' to '{target}'. Check each file's coordinate system.",
            source=crs_name(source),
            target=crs_name(target),
        ) from None


def moved(points: Points, source: str, target: str) -> Points:
    """Infinite where a point has no place in the target system."""
    if not source or not target or source == target or not len(points):
        return points
    x, y = points[:, 0].tolist(), points[:, 1].tolist()
    for leg in route_for(points, source, target).legs:
        x, y = leg.transform(x, y)
    return np.column_stack([x, y])


def roughly_moved(points: Points, source: str, target: str) -> Points:
    """For trials and extents, which may stray to where no datum shift is published; there, none is made."""
    try:
        return moved(points, source, target)
    except InputError:
        longitudes, latitudes = _to_own_degrees(source).transform(points[:, 0].tolist(), points[:, 1].tolist())
        return np.column_stack(_to_own_degrees(target).transform(longitudes, latitudes, direction="INVERSE"))


def in_degrees(points: Points, crs: str) -> tuple[Points, bool]:
    """Longitudes and latitudes, and whether they are on WGS 84. With no shift to it, they are on their own datum."""
    try:
        return moved(points, crs, placed(DEGREES)), True
    except InputError:
        return np.column_stack(_to_own_degrees(crs).transform(*points.T.tolist())), False


@lru_cache(maxsize=256)
def _route(source: str, target: str, longitude: int, latitude: int) -> Route:
    return route(parsed(source), parsed(target), longitude, latitude)


@lru_cache(maxsize=64)
def _to_own_degrees(crs: str) -> Transformer:
    """To longitude and latitude on the system's own datum."""
    system = unbound(parsed(crs))
    return Transformer.from_crs(system, GeographicCRS(datum=system.datum), always_xy=True)


def lattice(bounds: Bounds, side: int = 21) -> Points:
    west, south, east, north = bounds
    return np.column_stack(
        [a.ravel() for a in np.meshgrid(np.linspace(west, east, side), np.linspace(south, north, side))]
    )


def bounds_of(points: Points) -> Bounds:
    """NaN when no point is finite."""
    finite = points[np.isfinite(points).all(axis=1)]
    west, south, east, north = (*finite.min(axis=0), *finite.max(axis=0)) if len(finite) else (np.nan,) * 4
    return float(west), float(south), float(east), float(north)


def moved_bounds(bounds: Bounds, source: str, target: str) -> Bounds:
    return bounds if acts_alike(source, target, bounds) else bounds_of(moved(lattice(bounds), source, target))


def acts_alike(source: str, target: str, bounds: Bounds) -> bool:
    points = lattice(bounds, 3)
    return bool(np.allclose(moved(points, source, target), points, rtol=0, atol=1e-8 if is_degrees(source) else 1e-3))


def distortion(crs: str, bounds: Bounds) -> float:
    """The largest relative error of a short map distance within the bounds."""
    system, start = unbound(parsed(crs)), lattice(bounds, 5)
    geodesic, step = system.get_geod(), 100 / metres_per_unit(crs)
    if geodesic is None or system.geodetic_crs is None:
        return 0.0
    here, east, north = (
        moved(start + shift, crs, system.geodetic_crs.to_wkt()) for shift in ((0, 0), (step, 0), (0, step))
    )
    to_degrees = np.degrees(system.geodetic_crs.axis_info[0].unit_conversion_factor)
    lengths = np.array([geodesic.inv(*(here * to_degrees).T, *(end * to_degrees).T)[2] for end in (east, north)])
    return float(np.abs(np.nan_to_num(lengths, nan=0.0) / 100 - 1).max())


def equal_area_around(crs: str, bounds: Bounds) -> str:
    """Lambert's azimuthal equal-area projection, centred on the bounds and on the same datum."""
    system = parsed(crs)
    longitude, latitude = np.round(_to_own_degrees(crs).transform(*lattice(bounds, 3)[4]), 3)
    if not abs(latitude) <= 90:
        raise InputError("The coordinates do not fit '{crs}'. State the right coordinate system.", crs=crs_name(crs))
    conversion = LambertAzimuthalEqualAreaConversion(float(latitude), float((longitude + 180) % 360 - 180))
    name = f"Equal area around {latitude:g}°, {longitude:g}°"
    local = ProjectedCRS(conversion, name=name, geodetic_crs=unbound(system).geodetic_crs)
    return (BoundCRS(local, system.target_crs, system.coordinate_operation) if system.is_bound else local).to_wkt()

"""Coordinate reference systems, held as WKT ('' for none) and compared by what they do."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from pyproj.crs import ProjectedCRS
from pyproj.crs.coordinate_operation import LambertAzimuthalEqualAreaConversion
from pyproj.exceptions import ProjError

from algorithms.errors import InputError
from algorithms.io.gis import Bounds

DEGREES = "EPSG:4326"
Points = NDArray[np.float64]
"""Shape (n, 2): x and y."""


@lru_cache(maxsize=64)
def parsed(text: str) -> CRS:
    try:
        return CRS.from_user_input(int(text) if text.strip().isdecimal() else text).to_2d()
    except ProjError:
        raise InputError(f"'{text[:60]}' is not a coordinate system. Give a code such as EPSG:28350.") from None


def placed(text: str | None) -> str:
    """The system if it is tied to the Earth; '' for a mine grid or none."""
    return parsed(text).to_wkt() if text and (parsed(text).is_projected or parsed(text).is_geographic) else ""


def is_degrees(crs: str) -> bool:
    return bool(crs) and parsed(crs).is_geographic


def could_be_degrees(bounds: Bounds) -> bool:
    west, south, east, north = bounds
    return west >= -181 and east <= 361 and south >= -91 and north <= 91


def metres_per_unit(crs: str) -> float:
    return float(parsed(crs).axis_info[0].unit_conversion_factor) if crs else 1.0


def crs_name(crs: str) -> str:
    if not crs:
        return "no coordinate system stated"
    system = parsed(crs)
    unnamed = system.name.lower() in ("unnamed", "unknown", "undefined") and system.coordinate_operation
    return unnamed.method_name if unnamed else system.name


@lru_cache(maxsize=64)
def _transformer(source: str, target: str) -> Transformer:
    try:
        return Transformer.from_crs(parsed(source), parsed(target), always_xy=True)
    except ProjError:
        raise InputError(
            f"There is no way from '{crs_name(source)}' to '{crs_name(target)}'. Check each file's coordinate system."
        ) from None


def moved(points: Points, source: str, target: str) -> Points:
    """Infinite where a point has no place in the target system."""
    if not source or not target or source == target or not len(points):
        return points
    return np.column_stack(_transformer(source, target).transform(points[:, 0].tolist(), points[:, 1].tolist()))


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
    system, start = parsed(crs), lattice(bounds, 5)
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
    """Lambert's azimuthal equal-area projection, centred on the bounds."""
    longitude, latitude = moved(lattice(bounds, 3)[4:5], crs, DEGREES)[0].round(3)
    if not abs(latitude) <= 90:
        raise InputError(f"The coordinates do not fit '{crs_name(crs)}'. State the right coordinate system.")
    conversion = LambertAzimuthalEqualAreaConversion(float(latitude), float((longitude + 180) % 360 - 180))
    return ProjectedCRS(conversion, name=f"Equal area around {latitude:g}°, {longitude:g}°").to_wkt()

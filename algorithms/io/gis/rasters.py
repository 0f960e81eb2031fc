"""Opening rasters, and reading their cells."""

import glob
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import NotGeoreferencedWarning

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.gis import OFFLINE, Bounds
from algorithms.io.gis.crs import bounds_of, placed
from algorithms.io.gis.nodata import undeclared_codes
from algorithms.io.sidecars import belongs_to, sidecar
from algorithms.names import find_name
from algorithms.phrases import quoted
from algorithms.sources import Source

DRIVERS = {
    "GTiff": (".tif", ".tiff"),
    "AIG": (".adf",),
    "AAIGrid": (".asc",),
    "ERS": (".ers",),
    "GSAG": (".grd",),
    "GSBG": (".grd",),
    "GS7BG": (".grd",),
    "HFA": (".img",),
    "EHdr": (".bil", ".bsq", ".flt"),
    "ENVI": (),
    "GXF": (".gxf",),
    "SAGA": (".sdat",),
    "RST": (".rst",),
    "GRASSASCIIGrid": (),
    "ZMap": (),
    "NWT_GRD": (".grd",),
    "netCDF": (".nc",),
    "JP2OpenJPEG": (".jp2",),
    "PNG": (),
    "USGSDEM": (".dem",),
    "SRTMHGT": (".hgt",),
    "RRASTER": (".grd",),
    "XYZ": (),
    "GPKG": (),
}
"""Formats that hold their own cells, with the endings to look for in a folder. VRT and WMS only point elsewhere."""
RASTER_ENDINGS = tuple(ending for endings in DRIVERS.values() for ending in endings)
MOST_RASTER_CELLS = 4_000_000_000
LARGEST_BLOCK_CELLS = 130_000_000
ROWS_GLANCED_AT = 7
HUGE = 1e30

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@dataclass(frozen=True)
class Band:
    """One grid of numbers in a raster file."""

    source: Source
    number: int = 1
    variable: str = ""


@dataclass(frozen=True)
class RasterInfo:
    crs: str
    transform: Any
    shape: tuple[int, int]
    bounds: Bounds
    bands: tuple[int, ...]
    """Those that hold values, which an alpha band does not."""
    whole: bool
    """The cells looked at hold whole numbers, which may be codes or ranked classes."""


def raster_source(path: Path | str) -> Source:
    """The raster with its sidecars. An ArcInfo grid may be given by its folder or by any file in it."""
    path = Path(path).absolute()
    source = Source.of(path.parent if path.suffix.lower() == ".adf" and path.exists() else path)
    if not variable_names(source):
        with opened(Band(source)):
            pass
    return source


def has_raster_header(path: Path) -> bool:
    """An ENVI grid may have any ending, .dat above all."""
    return path.is_file() and path.suffix.lower() != ".hdr" and sidecar(path, ".hdr") is not None


@contextmanager
def reading(name: str) -> Iterator[None]:
    """The GDAL options for any work on a raster, in any thread; GDAL's failures become `InputError`."""
    try:
        with rasterio.Env(GDAL_CACHEMAX=128 * 2**20, **OFFLINE):
            yield
    except Exception as error:
        if not raised_by_gdal(error) and not isinstance(error, UnicodeError):
            raise
        if "not recognized as" in str(error):
            raise InputError(
                "'{name}' is not a raster that Footwall reads: a GeoTIFF, ArcInfo, ASCII, ENVI, ERS, netCDF, Surfer or "
                "similar grid that holds its own cells. Export it as GeoTIFF.",
                name=name,
            ) from error
        reason = str(error.__cause__ or error)[-200:].rstrip(".")
        raise InputError(
            "The raster '{name}' is damaged or incomplete ({reason}).", name=name, reason=reason
        ) from error


def raised_by_gdal(error: Exception) -> bool:
    """Some of rasterio's errors have no public class to catch."""
    return type(error).__module__.partition(".")[0] == "rasterio"


def open_dataset(band: Band) -> Any:
    """Call within `reading`, and close the dataset. The source must have been verified."""
    path = band.source.path
    _refuse_pointers(path)
    dataset = rasterio.DatasetReader(path, driver=list(DRIVERS))
    if dataset.tags(ns="OVERVIEWS") or (dataset.driver in ("ERS", "HFA") and _reads_foreign_files(dataset, path)):
        dataset.close()
        raise _points_elsewhere(path.name)
    if not band.variable:
        return dataset
    with dataset:
        names = _variables(dataset)
    if not names:
        return open_dataset(Band(band.source, band.number))
    if (variable := find_name(band.variable, names)) is None:
        raise _choose_a_variable(path.name, names)
    return rasterio.DatasetReader(f'NETCDF:"{path}":{variable}', driver=["netCDF"])


@contextmanager
def opened(band: Band) -> Iterator[Any]:
    name = band.source.verified_path().name
    with reading(name), open_dataset(band) as dataset:
        if names := _variables(dataset):
            raise _choose_a_variable(name, names)
        if not dataset.count or "complex" in dataset.dtypes[0]:
            raise InputError("'{name}' holds no single grid of numbers. Export the one you need as GeoTIFF.", name=name)
        rows, columns = dataset.block_shapes[0]
        if dataset.width * dataset.height > MOST_RASTER_CELLS or rows * columns > LARGEST_BLOCK_CELLS:
            raise LimitError(
                "'{name}' has {width:,} by {height:,} cells. A raster may have {most:,}, in blocks of at most "
                "{block:,}. Clip it, or save it tiled.",
                name=name,
                width=dataset.width,
                height=dataset.height,
                most=MOST_RASTER_CELLS,
                block=LARGEST_BLOCK_CELLS,
            )
        yield dataset


def variable_names(source: Source) -> list[str]:
    """The grids of a netCDF file that holds several; none for any other raster."""
    with reading(source.name), open_dataset(Band(source)) as dataset:
        return _variables(dataset)


@stage
def raster_info(band: Band) -> RasterInfo:
    name = band.source.name
    with opened(band) as dataset:
        if band.number > dataset.count:
            raise InputError(
                "'{name}' has no band {band}. Choose one from 1 to {most}.",
                name=name,
                band=band.number,
                most=dataset.count,
            )
        height, width = dataset.shape
        if dataset.transform.is_identity or dataset.transform.is_degenerate:
            raise InputError(
                "'{name}' is not georeferenced. Put its world file beside it, or use a GeoTIFF.", name=name
            )
        rows = np.unique(np.linspace(0, height - 1, ROWS_GLANCED_AT).astype(int)).tolist()
        seen = np.concatenate([read_cells(dataset, band.number, ((row, row + 1), (0, width)))[0][0] for row in rows])
        seen = seen[~np.isnan(seen)]
        corners = np.array([dataset.transform @ (x, y) for x in (0, width) for y in (0, height)])
        return RasterInfo(
            crs=placed(dataset.crs.to_wkt() if dataset.crs else "") or _crs_beside(band.source.path),
            transform=dataset.transform,
            shape=(height, width),
            bounds=bounds_of(corners),
            bands=tuple(number for number in dataset.indexes if number != _alpha_band(dataset)),
            whole=bool(np.all(seen == np.round(seen))) and (len(seen) > 0 or "int" in dataset.dtypes[band.number - 1]),
        )


def read_cells(
    dataset: Any, band: int, window: Any, nodata: float | None = None, dtype: Any = np.float64
) -> tuple[Array, list[float]]:
    """A window as floats, scaled as the file says and NaN where there is no value; and the undeclared codes in it."""
    raw = dataset.read(band, window=window)
    with np.errstate(over="ignore", invalid="ignore"):
        values: Array = raw.astype(dtype, copy=False)
        low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
        for code in (dataset.nodatavals[band - 1], nodata):
            if code is not None and low <= dtype(code) <= high:
                values[raw == code] = np.nan
    if low < -HUGE or high > HUGE:
        values[np.abs(values) > HUGE] = np.nan
    if (alpha := _alpha_band(dataset)) not in (None, band):
        values[~(dataset.read(alpha, window=window) > 0)] = np.nan
    elif MaskFlags.per_dataset in dataset.mask_flag_enums[band - 1]:
        values[dataset.read_masks(band, window=window) == 0] = np.nan
    codes = undeclared_codes(values, np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None))
    for code in codes:
        values[(values == dtype(code)) | (values == np.float32(code))] = np.nan
    scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    return values if (scale, offset) == (1, 0) else values * dtype(scale) + dtype(offset), codes


def _alpha_band(dataset: Any) -> int | None:
    return dataset.colorinterp.index(ColorInterp.alpha) + 1 if ColorInterp.alpha in dataset.colorinterp[1:] else None


def _crs_beside(path: Path) -> str:
    """GDAL reads a .prj beside some formats only."""
    prj = sidecar(path, ".prj")
    return placed(prj.read_text("utf-8-sig", "replace")[:20_000].strip()) if prj else ""


def _variables(dataset: Any) -> list[str]:
    if dataset.driver != "netCDF" or dataset.count:
        return []
    names = (address.rpartition(":")[2] for address in dataset.subdatasets)
    return [name for name in names if not name.endswith(("_bnds", "_bounds"))]


def _choose_a_variable(name: str, variables: list[str]) -> InputError:
    return InputError(
        "'{name}' holds the variables {variables}. Choose one, as in '{name}::variable={first}'.",
        name=name,
        variables=quoted(variables, 12),
        first=variables[0],
    )


def _refuse_pointers(path: Path) -> None:
    """What GDAL would follow as it opens the raster."""
    for extra in path.parent.glob(f"{glob.escape(path.name)}.[mMoO][sSvV][kKrR]"):
        # GDAL would open a mask or an overview with any driver at all.
        with extra.open("rb") as stream:
            if not stream.read(4).startswith((b"II*\0", b"MM\0", b"II+\0", b"EHFA")):
                raise InputError("'{name}' is not an ordinary mask or overview. Remove it.", name=extra.name)
    if path.is_file():
        with path.open("rb") as stream:
            header = stream.read(1_000_000 if path.suffix.lower() == ".ers" else 2_000).decode(errors="replace")
        named = re.findall(r'(?i)DataFile\s*=\s*"?([^"\r\n]*)', header)
        foreign = "translated" in header.lower() or not all(belongs_to(path.name, name.strip()) for name in named)
        if foreign and "datasetheader" in header.lower():
            raise _points_elsewhere(path.name)


def _reads_foreign_files(dataset: Any, path: Path) -> bool:
    files = [Path(name) for name in dataset.files if not name.lower().endswith((".ovr", ".rrd", ".rde"))]
    return any(
        file.parent != path.parent or file.is_symlink() != path.is_symlink() or not belongs_to(path.name, file.name)
        for file in files
    )


def _points_elsewhere(name: str) -> InputError:
    return InputError(
        "'{name}' or its .aux.xml points to a file that is not its own, and Footwall reads only what you choose. "
        "Delete the .aux.xml, or open the other file itself, or export the raster as GeoTIFF.",
        name=name,
    )

"""Opening rasters, and reading their cells and class names."""

import glob
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from defusedxml import ElementTree
from rasterio._err import CPLE_BaseError
from rasterio.enums import MaskFlags
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.gis import OFFLINE, Bounds
from algorithms.io.gis.crs import bounds_of, placed
from algorithms.sources import Source

DRIVERS = (
    "GTiff", "AIG", "AAIGrid", "ERS", "GSAG", "GSBG", "GS7BG", "HFA", "EHdr", "ENVI", "GXF", "SAGA", "RST",
    "GRASSASCIIGrid", "ZMap", "NWT_GRD", "netCDF", "JP2OpenJPEG", "PNG", "USGSDEM", "SRTMHGT", "RRASTER", "XYZ", "GPKG",
)  # fmt: skip
"""Formats that hold their own cells. VRT, WMS and their like only point elsewhere, so they are left out."""
RASTER_ENDINGS = (
    ".tif", ".tiff", ".adf", ".asc", ".ers", ".grd", ".img", ".bil", ".bsq", ".flt", ".gxf", ".sdat", ".rst", ".nc",
    ".jp2", ".dem", ".hgt",
)  # fmt: skip
MOST_RASTER_CELLS = 4_000_000_000
LARGEST_BLOCK_CELLS = 130_000_000
USUAL_NODATA = (-9999.0, -99999.0, -999999.0, -32768.0, -32767.0, -2147483648.0)
NODATA_AMONG_POSITIVES = (-99.0, -999.0)
HUGE = 1e30

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@dataclass(frozen=True)
class RasterInfo:
    crs: str
    transform: Any
    shape: tuple[int, int]
    bounds: Bounds
    bands: tuple[str, ...]
    whole: bool
    """The cells looked at hold whole numbers, which may be codes or ranked classes."""
    undeclared: tuple[float, ...]
    """Customary NoData values that occur although the file does not declare them."""


def is_arcinfo_grid(path: Path) -> bool:
    return path.is_dir() and any((path / name).is_file() for name in ("hdr.adf", "HDR.ADF"))


def raster_source(path: Path | str) -> Source:
    """The raster with its sidecars. An ArcInfo grid may be given by its folder or by any file in it."""
    path = Path(path).absolute()
    if path.suffix.lower() == ".adf" and path.exists():
        path = path.parent
    if not path.exists():
        return Source.of(path)
    with _opened(path) as dataset:
        files = [Path(name) for name in dataset.files]
    files += path.parent.glob(f"{glob.escape(path.name)}.vat.*")
    if path.is_dir():
        # The layout of a grid's attribute table is in the workspace's INFO folder.
        files += (file for file in path.parent.glob("[iI][nN][fF][oO]/*") if file.stat().st_size < 1_000_000)
    inside = (
        file for file in files if file.is_relative_to(path.parent) and ".." not in file.parts[len(path.parts) - 1 :]
    )
    return Source.of(path, (file for file in inside if file.is_file() and file.suffix.lower() not in (".ovr", ".rrd")))


@contextmanager
def reading(name: str) -> Iterator[None]:
    """The GDAL options for any work on a raster, in any thread; GDAL's failures become `InputError`."""
    try:
        with rasterio.Env(GDAL_CACHEMAX=128 * 2**20, **OFFLINE):
            yield
    except (RasterioError, CPLE_BaseError, UnicodeError) as error:
        raise InputError(
            f"Cannot read '{name}' as a raster: it is damaged, or not a GeoTIFF, ArcInfo, ASCII, ERS, Surfer or "
            "similar grid that holds its own cells. Export it as GeoTIFF."
        ) from error


def open_dataset(path: Path) -> Any:
    """Call within `reading`, and close the dataset."""
    for sidecar in path.parent.glob(f"{glob.escape(path.name)}.[mMoO][sSvV][kKrR]"):
        # GDAL would open a mask or an overview with any driver at all.
        with sidecar.open("rb") as stream:
            if not stream.read(4).startswith((b"II*\0", b"MM\0", b"II+\0", b"EHFA")):
                raise InputError(f"'{sidecar.name}' is not an ordinary mask or overview. Remove it.")
    if path.suffix.lower() == ".ers":
        with path.open("rb") as stream:
            if b"translated" in stream.read(1_000_000).lower():
                raise InputError(f"'{path.name}' only points to another file. Open that file instead.")
    return rasterio.DatasetReader(rasterio._path._UnparsedPath(str(path)), driver=list(DRIVERS))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with reading(path.name), open_dataset(path) as dataset:
        if not dataset.count or "complex" in dataset.dtypes[0]:
            raise InputError(f"'{path.name}' holds no single grid of numbers. Export the one you need as GeoTIFF.")
        rows, columns = dataset.block_shapes[0]
        if dataset.width * dataset.height > MOST_RASTER_CELLS or rows * columns > LARGEST_BLOCK_CELLS:
            raise LimitError(
                f"'{path.name}' has {dataset.width:,} by {dataset.height:,} cells. A raster may have "
                f"{MOST_RASTER_CELLS:,}, in blocks of at most {LARGEST_BLOCK_CELLS:,}. Clip it, or save it tiled."
            )
        yield dataset


@stage
def raster_info(source: Source, band: int = 1) -> RasterInfo:
    with _opened(source.verified_path()) as dataset:
        if band > dataset.count:
            raise InputError(f"'{source.name}' has no band {band}. Choose one from 1 to {dataset.count}.")
        height, width = dataset.shape
        if dataset.transform.is_identity or dataset.transform.is_degenerate:
            raise InputError(f"'{source.name}' is not georeferenced. Put its world file beside it, or use a GeoTIFF.")
        rows = np.unique(np.linspace(0, height - 1, 7).astype(int)).tolist()
        seen = np.concatenate(
            [read_cells(dataset, band, ((row, row + 1), (0, width)), (), np.float64)[0] for row in rows]
        )
        suspects = np.isin(seen, USUAL_NODATA + NODATA_AMONG_POSITIVES)
        rest = seen[~suspects & ~np.isnan(seen)]
        codes = USUAL_NODATA + (NODATA_AMONG_POSITIVES if np.all(rest >= 0) else ())
        corners = np.array([dataset.transform @ (x, y) for x in (0, width) for y in (0, height)])
        return RasterInfo(
            placed(dataset.crs.to_wkt() if dataset.crs else ""),
            dataset.transform,
            (height, width),
            bounds_of(corners),
            tuple(name or f"Band {number}" for number, name in enumerate(dataset.descriptions, 1)),
            bool(np.all(rest == np.round(rest))) and (len(rest) > 0 or "int" in dataset.dtypes[band - 1]),
            tuple(code for code in codes if code in seen),
        )


def read_cells(dataset: Any, band: int, window: Any, nodata: tuple[float, ...], dtype: Any) -> Array:
    """A window of a band as floats, scaled as the file says, with NaN wherever there is no value."""
    raw = dataset.read(band, window=window)
    with np.errstate(over="ignore", invalid="ignore"):
        values: Array = raw.astype(dtype, copy=False)
        low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
        for code in (dataset.nodatavals[band - 1], *nodata):
            if code is not None and low <= dtype(code) <= high:
                values[raw == code] = np.nan
    if low < -HUGE or high > HUGE:
        values[np.abs(values) > HUGE] = np.nan
    if MaskFlags.per_dataset in dataset.mask_flag_enums[band - 1]:
        values[dataset.read_masks(band, window=window) == 0] = np.nan
    scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
    return values if (scale, offset) == (1, 0) else values * dtype(scale) + dtype(offset)


@stage
def class_names(source: Source, band: int = 1) -> dict[float, str]:
    """Names by cell value, from the first text column of the raster's attribute table or from its category names."""
    path = source.verified_path()
    if (sidecar := path.with_name(f"{path.name}.vat.dbf")).is_file():
        from algorithms.io.gis.vectors import read_dbf

        columns = {str(name): values.tolist() for name, values in read_dbf(sidecar).items()}
    else:
        columns = _attribute_table(path, band)
    values = next((cells for name, cells in columns.items() if name.lower() == "value"), None)
    names = next((cells for cells in columns.values() if any(isinstance(cell, str) and cell for cell in cells)), [])
    pairs = zip(values or range(len(names)), names, strict=False)
    return {float(value): name.strip() for value, name in pairs if isinstance(name, str) and name.strip()}


def _attribute_table(path: Path, band: int) -> dict[str, list[Any]]:
    """rasterio has no call for attribute tables, but GDAL writes them into a raster's description."""
    with _opened(path) as dataset, rasterio.MemoryFile(ext=".vrt") as description:
        rasterio.shutil.copy(dataset, description.name, driver="VRT")
        text = description.read().decode(errors="replace")
    described = ElementTree.fromstring(text).findall("VRTRasterBand")[band - 1]
    rows = [[cell.text or "" for cell in row] for row in described.iter("Row")]
    columns: dict[str, list[Any]] = {
        field.findtext("Name"): [
            row[at] if field.findtext("Type") not in ("0", "1") else float(row[at]) for row in rows
        ]
        for at, field in enumerate(described.iter("FieldDefn"))
    }
    return columns or {"Name": [category.text or "" for category in described.iter("Category")]}

"""Reading Shapefiles, GeoPackages and GeoJSON."""

import glob
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.gis import OFFLINE
from algorithms.io.gis.crs import could_be_degrees, is_degrees, placed
from algorithms.progress import Progress, silent
from algorithms.sources import Source
from algorithms.tables.table import Table

VECTOR_ENDINGS = (".shp", ".gpkg", ".geojson", ".json")
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
MOST_FEATURES = 2_000_000
SHAPES_AT_ONCE = 10_000
_SIGNATURES = {".shp": b"\0\0\x27\x0a", ".gpkg": b"SQLite format 3\0"}

pyogrio.set_gdal_config_options({**OFFLINE, "OGR_GEOJSON_MAX_OBJ_SIZE": "500"})
warnings.filterwarnings("ignore", module="pyogrio")
warnings.filterwarnings("ignore", message="'crs' was not provided")


@dataclass(frozen=True, eq=False)
class Vectors:
    shapes: Array
    """A shapely geometry, or None, for each row of the table."""
    table: Table
    crs: str

    @property
    def dimension(self) -> int:
        """0 for points, 1 for lines, 2 for polygons; the highest if they are mixed."""
        return int(shapely.get_dimensions(self.shapes).max(initial=0))


def vector_source(path: Path | str) -> Source:
    """The file with its sidecars. A Shapefile may be given by any of its parts."""
    path = Path(path).absolute()
    if path.suffix.lower() not in SHAPEFILE_PARTS or not path.exists():
        return Source.of(path)
    beside = (file for file in path.parent.glob(f"{glob.escape(path.stem)}.*") if file.stem == path.stem)
    parts = {file.suffix.lower(): file for file in beside if file.suffix.lower() in SHAPEFILE_PARTS}
    for needed in (".shp", ".shx"):
        if needed not in parts:
            raise InputError(f"'{path.stem}{needed}' is missing. Keep all the parts of a Shapefile in one folder.")
    return Source.of(parts[".shp"], parts.values())


def layer_names(source: Source) -> list[str]:
    with _reading(source.name):
        return [str(name) for name, shape in pyogrio.list_layers(_address(_plain_path(source))) if shape]


@stage
def read_vectors(source: Source, layer: str = "", progress: Progress = silent) -> Vectors:
    path = _plain_path(source)
    progress(0, f"Reading {source.name}")
    with _reading(source.name):
        address, names = _address(path), layer_names(source)
        if not (layer in names or (not layer and len(names) == 1)):
            raise InputError(f"'{source.name}' holds the layers {', '.join(names) or '(none)'}. Name one of them.")
        layer = layer or names[0]
        if pyogrio.read_info(address, layer=layer)["features"] > MOST_FEATURES:
            raise LimitError(f"'{source.name}' has over {MOST_FEATURES:,} features. Clip it to the study area.")
        encoding = _encoding(path.with_suffix(".DBF" if path.suffix == ".SHP" else ".dbf"))
        about, _, binary, columns = pyogrio.raw.read(address, layer=layer, force_2d=True, encoding=encoding)
    if not len(binary):
        raise InputError(f"'{source.name}' holds no features. Choose another file.")
    shapes = np.empty(len(binary), dtype=object)
    for start in range(0, len(binary), SHAPES_AT_ONCE):
        progress(start / len(binary), f"Reading {source.name}")
        shapes[start : start + SHAPES_AT_ONCE] = shapely.from_wkb(
            binary[start : start + SHAPES_AT_ONCE], on_invalid="fix"
        )
    crs = placed(about["crs"])
    if is_degrees(crs) and not could_be_degrees(shapely.total_bounds(shapes)):
        # GeoJSON is taken for degrees whatever it holds.
        crs = ""
    return Vectors(shapes, Table(source.name, _frame(about, columns, len(shapes))), crs)


def read_dbf(path: Path) -> pd.DataFrame:
    with _reading(path.name), path.open("rb") as stream:
        if b"\0" not in stream.read(12):
            raise DataSourceError
        about, _, _, columns = pyogrio.raw.read(_verbatim(path), read_geometry=False, encoding=_encoding(path))
    return _frame(about, columns, len(columns[0]) if len(columns) else 0)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (DataSourceError, DataLayerError, ValueError, LookupError, RecursionError) as error:
        raise InputError(
            f"Cannot read '{name}': it is damaged, or not a Shapefile, GeoPackage or GeoJSON. Export it as GeoPackage."
        ) from error


def _plain_path(source: Source) -> Path:
    """pyogrio takes a '!' in a folder's name for an archive, so such a file is read from the private copy."""
    path = source.verified_path()
    return path if pyogrio.util.vsi_path(str(path)) == str(path) else source.kept().path


def _address(path: Path) -> str:
    """The path in a form that only the driver for its ending can take, whatever the file holds."""
    ending = path.suffix.lower()
    if ending in (".geojson", ".json"):
        text = path.read_bytes()
        if re.search(rb'"(href|url)"|\\u00[4-7]', text, re.IGNORECASE):
            json.loads(text, object_hook=lambda member: _refuse_linked_crs(member, path.name))
        return f"GeoJSON:{_verbatim(path)}"
    with path.open("rb") as stream:
        if ending not in _SIGNATURES or not stream.read(16).startswith(_SIGNATURES[ending]):
            raise DataSourceError
    return _verbatim(path)


def _verbatim(path: Path) -> str:
    if pyogrio.util.vsi_path(str(path)) != str(path):
        raise InputError(f"The name '{path}' reads as a place in an archive. Rename it without '!' or ';'.")
    return str(path)


def _refuse_linked_crs(member: dict[str, Any], name: str) -> dict[str, Any]:
    for key, crs in member.items():
        if key.lower() == "crs" and isinstance(crs, dict) and re.search("'(href|url)'", str(crs), re.IGNORECASE):
            raise InputError(f"'{name}' gives its coordinate system as a web address. Save it with an EPSG code.")
    return member


def _encoding(dbf: Path) -> str | None:
    """None when the table states its own."""
    if not dbf.is_file() or any(dbf.with_suffix(ending).is_file() for ending in (".cpg", ".CPG")):
        return None
    with dbf.open("rb") as stream:
        content = stream.read(2_000_000)
    text = b" ".join(content[int.from_bytes(content[8:10], "little") :].rstrip(b"\x1a").split())
    if text.isascii() or content[29:30] not in (b"\0", b"\x57"):
        return None
    import chardet

    return chardet.detect(text, include_encodings=["utf-8", "gb18030", "cp1252"])["encoding"]


def _frame(about: dict[str, Any], columns: list[Array], rows: int) -> pd.DataFrame:
    cells: dict[str, Any] = {}
    for name, values in zip(about["fields"], columns, strict=True):
        if values.dtype.kind == "O":
            cells[name] = pd.Categorical([None if cell is None else str(cell).strip() or None for cell in values])
        else:
            cells[name] = values.astype("datetime64[ms]" if values.dtype.kind == "M" else np.float64)
    return pd.DataFrame(cells, index=pd.RangeIndex(1, rows + 1))

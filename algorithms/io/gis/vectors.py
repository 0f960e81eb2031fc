"""Reading the shapes of a vector file, and its attributes as a sheet for the table reader."""

import json
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.atomic import scratch_folder
from algorithms.io.gis import OFFLINE
from algorithms.io.gis.crs import could_be_degrees, is_degrees, placed
from algorithms.io.sheets.formats import zip_members
from algorithms.io.sheets.sheet import Cells, Sheet, text_cells
from algorithms.io.sidecars import SHAPEFILE_PARTS, sidecar
from algorithms.io.text import damaged, decode
from algorithms.messages import tr
from algorithms.names import find_name
from algorithms.phrases import quoted
from algorithms.progress import Progress, silent
from algorithms.sources import Source, kept_folder

MOST_FEATURES = 2_000_000
SHAPES_AT_ONCE = 10_000
BYTES_AS_TEXT = "ISO-8859-1"
_SIGNATURES = {
    ".shp": rb"\0\0\x27\x0a",
    ".dbf": rb"(?s).{0,11}\0",
    ".gpkg": rb"SQLite format 3\0",
    ".tab": rb"(?i)\s*!table",
    ".mif": rb"(?i)\s*version",
    ".kml": rb"(?s)(\xef\xbb\xbf)?\s*(<\?.*?\?>\s*|<!--.*?-->\s*)*<(\w+:)?kml",
    ".kmz": b"PK\3\4",
}
_NEEDED_PARTS = {".shp": (".shx",), ".tab": (".map", ".id")}
_POINTS_ELSEWHERE = re.compile(rb'(?im)<OGR|^\s*open table|IsSeamless|^\s*File "')
_KML_DISPLAY_FIELDS = ("altitudeMode", "tessellate", "extrude", "visibility", "drawOrder", "icon")

pyogrio.set_gdal_config_options({**OFFLINE, "OGR_GEOJSON_MAX_OBJ_SIZE": "500"})
warnings.filterwarnings("ignore", module="pyogrio")


@dataclass(frozen=True, eq=False)
class Shapes:
    shapes: Array
    """A shapely geometry, or None, for each feature."""
    crs: str


def vector_source(path: Path | str) -> Source:
    """The file with its sidecars. A Shapefile or a File Geodatabase may be given by any of its parts."""
    path = Path(path).absolute()
    if path.parent.suffix.lower() == ".gdb":
        path = path.parent
    if path.suffix.lower() in SHAPEFILE_PARTS and path.exists():
        path = shapefile_of(path) or path.with_suffix(".shp")
        if not path.exists():
            raise _part_missing(path.name)
    return Source.of(path)


def shapefile_of(part: Path) -> Path | None:
    return next(filter(Path.is_file, (part.with_suffix(ending) for ending in (".shp", ".SHP"))), None)


def layer_names(source: Source) -> list[str]:
    with _reading(source.name):
        return list(_layers(source.verified_path()))


@stage
def read_shapes(source: Source, layer: str = "", progress: Progress = silent) -> Shapes:
    phrase = tr("Reading {name}", name=source.name)
    progress(0, phrase)
    with _reading(source.name):
        path, layer = _chosen(source.verified_path(), layer)
        about, _, binary, _ = pyogrio.raw.read(
            _address(path), layer=layer, columns=[], force_2d=True, encoding=_encoding_to_ask_for(path, None)
        )
    shapes = np.empty(len(binary), dtype=object)
    for start in range(0, len(binary), SHAPES_AT_ONCE):
        progress(start / len(binary), phrase)
        some = slice(start, start + SHAPES_AT_ONCE)
        shapes[some] = shapely.from_wkb(binary[some], on_invalid="fix")
    crs = placed(about["crs"])
    if is_degrees(crs) and not could_be_degrees(shapely.total_bounds(shapes)):
        # GeoJSON is taken for degrees whatever it holds.
        crs = ""
    return Shapes(shapes, crs)


def read_attributes(file: Path, layer: str = "", encoding: str | None = None) -> Sheet:
    """A row for each feature. A layer with no attributes gets a running number."""
    with _reading(file.name):
        path, layer = _chosen(file, layer)
        asked = _encoding_to_ask_for(path, encoding)
        about, ids, _, columns = pyogrio.raw.read(
            _address(path), layer=layer, read_geometry=False, encoding=asked, return_fids=True
        )
    fields = dict(zip(about["fields"], columns, strict=True))
    if path.suffix.lower() in (".kml", ".kmz"):
        fields = {name: values for name, values in fields.items() if name not in _KML_DISPLAY_FIELDS}
    fields = fields or {"Feature": np.arange(1, len(ids) + 1)}
    names, cells = list(fields), list(map(_cells, fields.values()))
    worded = [at for at, values in enumerate(fields.values()) if values.dtype.kind == "O"]
    if asked is None:
        return Sheet(cells, names=names, typed=frozenset(names) - {names[at] for at in worded})
    distinct = {at: cells[at].dictionary_encode() for at in worded}
    texts = [*names, *(text for each in distinct.values() for text in each.dictionary.to_pylist())]
    guess = decode(file.name, "\n".join(texts).encode(BYTES_AS_TEXT), encoding)

    def decoded(texts: list[str]) -> list[str]:
        return [text.encode(BYTES_AS_TEXT).decode(guess.encoding, "replace") for text in texts]

    for at, each in distinct.items():
        cells[at] = text_cells(pa.array(decoded(each.dictionary.to_pylist()), pa.string()).take(each.indices))
    names = decoded(names)
    typed = frozenset(names) - {names[at] for at in worded}
    return Sheet(cells, names=names, typed=typed, found={"encoding": guess.encoding}, notices=guess.notices)


def _cells(values: Array) -> Cells:
    if values.dtype.kind == "O":
        # Not trimmed yet: among undecoded bytes, one that looks like a blank may be half a character.
        return pa.array([None if cell is None else str(cell).strip(" ") or None for cell in values], pa.string())
    return text_cells(values.astype(float) if values.dtype.kind == "b" else values)


def _encoding_to_ask_for(path: Path, chosen: str | None) -> str | None:
    """None where the file states its encoding. Elsewhere its bytes are fetched as they are, to be decoded here."""
    ending = path.suffix.lower()
    if ending in (".tab", ".mif"):
        return BYTES_AS_TEXT
    table = path if ending == ".dbf" else sidecar(path, ".dbf") if ending == ".shp" else None
    if table is None:
        return None
    with table.open("rb") as stream:
        # 0x57 is "whatever the writer's Windows uses".
        stated = stream.read(30)[29:] not in (b"\0", b"\x57") or sidecar(path, ".cpg")
    return None if stated and not chosen else BYTES_AS_TEXT


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (DataSourceError, DataLayerError, ValueError, LookupError, RecursionError) as error:
        raise InputError(
            "Cannot read '{name}': it is damaged, or not what its ending says. Export it as GeoPackage.", name=name
        ) from error


def _layers(path: Path) -> dict[str, Path]:
    """Each layer that has shapes, with the file that holds it."""
    if pyogrio.util.vsi_path(str(path)) != str(path) and path.suffix.lower() != ".zip":
        # pyogrio takes a '!' in a folder's name for an archive.
        path = Source.of(path).kept().path
    if path.suffix.lower() == ".zip":
        inside = (file for file in sorted(_unpacked(path).rglob("*")) if file.suffix.lower() in (".shp", ".gdb"))
        return {layer: holder for file in inside for layer, holder in _layers(file).items()}
    listing = pyogrio.list_layers(_address(path))
    return {str(name): path for name, shape in listing if shape or path.suffix.lower() == ".dbf"}


def _chosen(file: Path, wanted: str) -> tuple[Path, str]:
    layers = _layers(file)
    layer = find_name(wanted, layers) if wanted else next(iter(layers)) if len(layers) == 1 else None
    if not layers:
        raise InputError("'{name}' holds no features. Choose another file.", name=file.name)
    if layer is None:
        raise InputError(
            "'{name}' holds the layers {layers}. Name one of them.", name=file.name, layers=quoted(layers, 12)
        )
    path = layers[layer]
    count = pyogrio.read_info(
        _address(path), layer=layer, encoding=_encoding_to_ask_for(path, None), force_feature_count=True
    )["features"]
    if count > MOST_FEATURES:
        raise LimitError(
            "'{name}' has over {most:,} features. Clip it to the study area.", name=file.name, most=MOST_FEATURES
        )
    if not count:
        raise InputError("'{name}' holds no features. Choose another file.", name=file.name)
    return path, layer


def _unpacked(archive: Path) -> Path:
    """The archive's vector files, unpacked once beside Footwall's copies of data."""
    folder = kept_folder(Source.of(archive).checksum) / "unpacked"
    if not folder.is_dir():
        members = [name for name in zip_members(archive) if name.lower().endswith(SHAPEFILE_PARTS) or ".gdb/" in name]
        folder.parent.mkdir(exist_ok=True)
        with scratch_folder(folder.parent) as scratch, zipfile.ZipFile(archive) as packed:
            try:
                packed.extractall(scratch / folder.name, members)
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
                raise damaged(archive.name, error) from None
            # Another thread may have been quicker.
            with suppress(OSError):
                (scratch / folder.name).rename(folder)
    return folder


def _address(path: Path) -> str:
    """The path in a form that only the driver for its ending can take, whatever the file holds."""
    ending = path.suffix.lower()
    if pyogrio.util.vsi_path(str(path)) != str(path):
        raise InputError("The name '{path}' reads as a place in an archive. Rename it without '!' or ';'.", path=path)
    if ending in (".geojson", ".json"):
        text = path.read_bytes()
        if re.search(rb'"(href|url)"|\\u00[4-7]', text, re.IGNORECASE):
            json.loads(text, object_hook=lambda member: _refuse_linked_crs(member, path.name))
        return f"GeoJSON:{path}"
    if ending == ".gdb" and path.is_dir():
        return str(path)
    if ending not in _SIGNATURES or path.is_dir():
        raise DataSourceError
    with path.open("rb") as stream:
        start = stream.read(1_000_000 if ending == ".tab" else 4_000)
    if not re.match(_SIGNATURES[ending], start):
        raise DataSourceError
    if ending in (".tab", ".mif", ".kml") and _POINTS_ELSEWHERE.search(start):
        raise InputError("'{name}' only points to other files. Open those instead.", name=path.name)
    for needed in _NEEDED_PARTS.get(ending, ()):
        if not sidecar(path, needed):
            raise _part_missing(path.stem + needed)
    return str(path)


def _part_missing(name: str) -> InputError:
    return InputError(
        "'{name}' is missing. Keep all the parts of a Shapefile or MapInfo table in one folder.", name=name
    )


def _refuse_linked_crs(member: dict[str, Any], name: str) -> dict[str, Any]:
    for key, crs in member.items():
        if key.lower() == "crs" and isinstance(crs, dict) and re.search("'(href|url)'", str(crs), re.IGNORECASE):
            raise InputError(
                "'{name}' gives its coordinate system as a web address. Save it with an EPSG code.", name=name
            )
    return member

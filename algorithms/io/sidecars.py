"""The files that belong to a data file. They follow from its name alone, never from what a file points to."""

import glob
import re
from pathlib import Path

SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_WORLD_FILES = (".tfw", ".tifw", ".tiffw", ".wld", ".pgw", ".j2w", ".blw", ".bqw", ".prj")
_AFTER_THE_STEM = {
    ".shp": SHAPEFILE_PARTS,
    ".dbf": (".cpg",),
    ".tab": (".dat", ".map", ".id", ".ind", ".dbf"),
    ".mif": (".mid",),
    ".ers": ("", ".bil", ".raw", ".dat"),
    ".sdat": (".sgrd", ".prj"),
    ".rst": (".rdc", ".ref", ".smp"),
    ".grd": (".gri", ".prj"),
    **dict.fromkeys((".img", ".bil", ".bsq", ".bip", ".flt", ".dat"), (".hdr", ".ige", ".stx", ".clr", *_WORLD_FILES)),
    **dict.fromkeys((".tif", ".tiff", ".asc", ".png", ".jp2", ".gxf", ".dem", ".xyz"), (".aux", ".tab", *_WORLD_FILES)),
    "": (".hdr",),
}
_AFTER_THE_NAME = (".aux.xml", ".vat.dbf", ".vat.cpg", ".msk", ".hdr")
_EVENT_DATA = re.compile(
    r"([-_. ](basic[-_ ]?events?|events|model[-_ ]?data|data|probabilities))?\.xml$", re.IGNORECASE
)
"""A fault tree may keep its probabilities in a second file."""
LARGEST_INFO_BYTES = 1_000_000


def parts_of(path: Path) -> list[Path]:
    """The file with its sidecars, or the files of a folder such as an ArcInfo grid or a File Geodatabase."""
    stem = _EVENT_DATA.sub("", path.name) if path.suffix.lower() == ".xml" else path.stem
    beside = list(path.parent.glob(f"{glob.escape(stem)}*"))
    if path.is_dir():
        beside += path.iterdir()
    if is_arcinfo_grid(path):
        # The layout of a grid's attribute table is in the workspace's INFO folder.
        beside += (file for file in path.parent.glob("[iI][nN][fF][oO]/*") if file.stat().st_size < LARGEST_INFO_BYTES)
    # A link among the sidecars of an ordinary file could lead anywhere.
    own = (file for file in beside if file == path or path.is_symlink() or not file.is_symlink())
    return [file for file in own if file.is_file() and belongs_to(path.name, file.relative_to(path.parent).as_posix())]


def belongs_to(name: str, member: str) -> bool:
    """Whether `member`, a path from the folder that holds the file `name`, is one of that file's own."""
    path, (folder, _, inner) = Path(name), member.rpartition("/")
    if folder:
        return folder == name or (folder.lower() == "info" and inner.lower().startswith("arc"))
    if path.suffix.lower() == ".xml" and member.lower().endswith(".xml"):
        return _EVENT_DATA.sub("", member) == _EVENT_DATA.sub("", name)
    if member.startswith(name) and member[len(name) :].lower() in ("", *_AFTER_THE_NAME):
        return True
    ending = member[len(path.stem) :].lower()
    return member.startswith(path.stem) and ending in _AFTER_THE_STEM.get(path.suffix.lower(), ())


def sidecar(path: Path, ending: str) -> Path | None:
    """The file's sidecar with this ending, in any letter case."""
    return next((file for file in parts_of(path) if file != path and file.name.lower().endswith(ending)), None)


def is_arcinfo_grid(path: Path) -> bool:
    return path.is_dir() and any((path / name).is_file() for name in ("hdr.adf", "HDR.ADF"))

"""Telling a table file's format by its content, since exports often bear the wrong ending."""

import re
import shutil
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path, PurePosixPath

from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.io import TABLE_ENDINGS, VECTOR_ENDINGS
from algorithms.io.atomic import scratch_folder
from algorithms.io.limits import check_size
from algorithms.io.sheets.delimited import read_delimited
from algorithms.io.sheets.markup import read_markup
from algorithms.io.sheets.sheet import Sheet, named_sheet
from algorithms.io.text import damaged, read_text
from algorithms.messages import tr
from algorithms.phrases import quoted
from algorithms.progress import Progress

_ZIP, _OLD_OFFICE, _SPSS = b"PK\3\4", b"\xd0\xcf\x11\xe0", (b"$FL2", b"$FL3")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|!--|html|head|meta|style|body|table|div)", re.IGNORECASE)
_WELL_LOG = re.compile(r"(\s*#.*\n)*\s*~V", re.IGNORECASE)


def read_sheet(path: Path, sheet: str | None, encoding: str | None, separator: str | None, progress: Progress) -> Sheet:
    """`sheet` chooses among a file's tables or layers. Each format's library is imported only when it is needed."""
    progress(0, tr("Reading {name}", name=path.name))
    if path.suffix.lower() == ".dbf" or holds_vectors(path):
        from algorithms.io.gis.vectors import read_attributes

        return read_attributes(path, sheet or "", encoding)
    if path.is_dir():
        raise InputError("'{name}' is a folder. Choose a file that holds a table.", name=path.name)
    start = _start_of(path)
    if start.startswith(_ZIP) and not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(zip_members(path)):
        return _read_packed(path, sheet, encoding, separator, progress)
    if start.startswith((_ZIP, _OLD_OFFICE)):
        from algorithms.io.sheets.workbooks import read_workbook

        return read_workbook(path, sheet, progress)
    if start.startswith(_SPSS):
        from algorithms.io.sheets.spss import read_spss

        return read_spss(path)
    text = read_text(path, encoding)
    if ".las" in (ending.lower() for ending in path.suffixes[-2:]) or _WELL_LOG.match(text.pieces[0][:5000]):
        from algorithms.io.sheets.well_logs import read_well_log

        read = read_well_log(path.name, text.pieces, sheet, progress)
    elif _MARKUP.match(text.pieces[0]):
        read = read_markup(path.name, text.pieces, progress)
    else:
        read = read_delimited(path.name, text.pieces, separator, progress)
    return replace(read, found={**read.found, "encoding": text.encoding}, notices=(*text.notices, *read.notices))


def holds_vectors(path: Path) -> bool:
    ending = path.suffix.lower()
    if ending == ".zip" and path.is_file():
        return any(member.lower().endswith((".shp", ".gdbtable")) for member in zip_members(path))
    if ending == ".tab" and path.is_file():
        # Text with tabs between its cells goes by this ending too.
        return _start_of(path).lstrip().lower().startswith(b"!table")
    return ending in VECTOR_ENDINGS


def zip_members(path: Path) -> list[str]:
    """Without the folders, and the hidden files that macOS adds."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise damaged(path.name, error) from None
    check_size(path.name, path.stat().st_size, (member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise InputError("'{name}' has a password. Save a copy without one.", name=path.name)
    names = (member.filename for member in members if not member.is_dir())
    return [name for name in names if not PurePosixPath(name).name.startswith(".")]


def _start_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(16)


def _read_packed(
    path: Path, wanted: str | None, encoding: str | None, separator: str | None, progress: Progress
) -> Sheet:
    members = [name for name in zip_members(path) if name.lower().endswith(TABLE_ENDINGS) and name[-4:] != ".zip"]
    tables = [name for name in members if not re.search("read_?me|licen[cs]e", name, re.IGNORECASE)]
    if not tables:
        raise InputError("The archive '{name}' holds no table. Unpack it, and open what it holds.", name=path.name)
    if len(tables) > 1 and not wanted:
        raise InputError(
            "The archive '{name}' holds {tables}. Choose one (--sheet), or unpack it.",
            name=path.name,
            tables=quoted(tables),
        )
    member = named_sheet(path.name, wanted, tables) if wanted and len(tables) > 1 else tables[0]
    with scratch_folder(own_folder("scratch")) as folder, zipfile.ZipFile(path) as archive:
        unpacked = folder / re.sub(r'[\\:*?"<>|]', "_", PurePosixPath(member).name)
        try:
            with archive.open(member) as packed, unpacked.open("wb") as target:
                shutil.copyfileobj(packed, target)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise damaged(path.name, error) from None
        if _start_of(unpacked).startswith(_ZIP) and not unpacked.suffix.lower().startswith((".xls", ".ods")):
            raise InputError("The archive '{name}' holds another archive. Unpack it first.", name=path.name)
        sheet = read_sheet(unpacked, None if len(tables) > 1 else wanted, encoding, separator, progress)
    return replace(sheet, found={**sheet.found, "sheet": member, "sheets": tuple(tables)}) if tables[1:] else sheet

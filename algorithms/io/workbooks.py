"""The cells of an Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from algorithms.errors import InputError
from algorithms.io.sheet import Sheet, check_shape, check_size, text_cells
from algorithms.notices import Notice
from algorithms.phrases import quoted, suggestion
from algorithms.progress import Progress

MOST_SHEET_CELLS = 30_000_000
CELLS_AT_ONCE = 20_000
SCAN_BYTES = 500_000
# Cells that hold something; one that is only formatted closes its tag at once.
_WIDE_CELL = re.compile(rb""" r=["']([A-Z]{2,7})\d+["'][^>/]*>""")
_DEEP_CELL = re.compile(rb""" r=["'][A-Z]+(\d{6,12})["'][^>/]*>""")


def read_workbook(path: Path, wanted: str | None, progress: Progress) -> Sheet:
    """The wanted sheet, or else the first that is more than a cover page."""
    try:
        _check_packed_size(path, progress)
        with CalamineWorkbook.from_path(path) as book:
            listing = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
            names = [entry.name for entry in listing]
            visible = [entry.name for entry in listing if entry.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name) for name in ([_named(path, wanted, names)] if wanted else visible)]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(
            f"Cannot read the workbook '{path.name}' ({error}). Remove any password, or save it again as .xlsx or .csv."
        ) from None
    largest = max((sheet.height * sheet.width for sheet in sheets), default=0)
    if not largest:
        raise InputError(f"{f'Sheet {wanted!r} of ' if wanted else ''}'{path.name}' is empty.")
    filled = [sheet for sheet in sheets if sheet.height]
    sheet = next(sheet for sheet in filled if 4 * sheet.height * sheet.width >= largest)
    check_shape(path.name, sheet.height, sheet.width, MOST_SHEET_CELLS)
    others = [other.name for other in filled if other is not sheet]
    notice = Notice(f"Read sheet '{sheet.name}' of '{path.name}', which also has {quoted(others)}.")
    found = {"sheet": sheet.name, "sheets": tuple(names)}
    return Sheet(_columns(sheet, path.name, progress), found=found, notices=(notice,) if others else ())


def _named(path: Path, wanted: str, names: list[str]) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise InputError(f"'{path.name}' has no sheet '{wanted}'. {suggestion(wanted, names)}")


def _columns(sheet: CalamineSheet, name: str, progress: Progress) -> list[Any]:
    rows, done = sheet.iter_rows(), 0
    blocks = []
    while block := list(islice(rows, max(1, CELLS_AT_ONCE // sheet.width))):
        done += len(block)
        progress(min(1, done / sheet.height), f"Reading {name}")
        blocks.append([_as_text(values) for values in zip(*block, strict=True)])
    return [text_cells(pa.chunked_array(chunks)) for chunks in zip(*blocks, strict=True)]


def _as_text(values: tuple[Any, ...]) -> Any:
    return pa.array([_number_text(value) if type(value) is float else str(value) for value in values], pa.string())


def _number_text(value: float) -> str:
    return repr(value).removesuffix(".0")


def _check_packed_size(path: Path, progress: Progress) -> None:
    """The reader lays out every cell up to the farthest one, so a tiny file could fill the memory."""
    stored = path.stat().st_size
    check_size(path.name, stored, [stored])
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        check_size(path.name, stored, (member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            rows, letters, tail = 100_000, b"Z", b""
            with archive.open(member) as stream:
                while member.filename.lower().endswith(".xml") and (chunk := stream.read(SCAN_BYTES)):
                    progress(0, f"Reading {path.name}")
                    piece, tail = tail + chunk, chunk[-200:]
                    rows = max([rows, *map(int, set(_DEEP_CELL.findall(piece)))])
                    letters = max([letters, *set(_WIDE_CELL.findall(piece))], key=_column_number)
            if rows > 100_000 or _column_number(letters) > 1_000:
                check_shape(path.name, rows if rows > 100_000 else 1, _column_number(letters), 4 * MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))

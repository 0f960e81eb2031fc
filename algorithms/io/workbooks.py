"""The cells of an Excel or OpenDocument workbook."""

import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from algorithms.arrays import Indices
from algorithms.errors import InputError
from algorithms.io.sheet import Cells, Sheet, check_shape, text_cells
from algorithms.io.workbook_extent import MOST_SHEET_CELLS, check_extent
from algorithms.notices import Notice
from algorithms.phrases import quoted, suggestion
from algorithms.progress import Progress

CELLS_AT_ONCE = 20_000


def read_workbook(path: Path, wanted: str | None, progress: Progress) -> Sheet:
    """The wanted sheet, or else the first that is more than a cover page."""
    tells_merges = path.suffix.lower() != ".ods"
    try:
        check_extent(path, progress)
        with CalamineWorkbook.from_path(path) as book:
            listing = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
            names = [entry.name for entry in listing]
            visible = [entry.name for entry in listing if entry.visible == SheetVisibleEnum.Visible]
            chosen = [_named(path, wanted, names)] if wanted else visible
            sheets = [book.get_sheet_by_name(name, load_merged_cells=tells_merges) for name in chosen]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ExpatError) as error:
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
    columns = _columns(sheet, path.name, progress)
    return Sheet(
        _unmerged(columns, sheet) if tells_merges else columns, found=found, notices=(notice,) if others else ()
    )


def _named(path: Path, wanted: str, names: list[str]) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise InputError(f"'{path.name}' has no sheet '{wanted}'. {suggestion(wanted, names)}")


def _columns(sheet: CalamineSheet, name: str, progress: Progress) -> list[Cells]:
    rows, done = sheet.iter_rows(), 0
    blocks = []
    while block := list(islice(rows, max(1, CELLS_AT_ONCE // sheet.width))):
        done += len(block)
        progress(min(1, done / sheet.height), f"Reading {name}")
        blocks.append([_as_text(values) for values in zip(*block, strict=True)])
    return [text_cells(pa.chunked_array(chunks)) for chunks in zip(*blocks, strict=True)]


def _unmerged(columns: list[Cells], sheet: CalamineSheet) -> list[Cells]:
    """A cell merged down its column, as a well's or a class's name often is, counts for each of its rows."""
    first_column = sheet.start[1] if sheet.start else 0
    rows: dict[int, Indices] = {}
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right and 0 <= (at := left - first_column) < len(columns):
            if at not in rows:
                rows[at] = np.arange(len(columns[at]))
            rows[at][top : bottom + 1] = top
    return [cells.take(rows[at]) if at in rows else cells for at, cells in enumerate(columns)]


def _as_text(values: tuple[Any, ...]) -> Any:
    return pa.array([_number_text(value) if type(value) is float else str(value) for value in values], pa.string())


def _number_text(value: float) -> str:
    """A fourth decimal tells a true number from the typed text 1.234, whose point might group thousands."""
    text = repr(value)
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")

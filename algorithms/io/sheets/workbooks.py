"""The cells of an Excel or OpenDocument workbook."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from algorithms.arrays import Floats
from algorithms.errors import Cancelled, FootwallError, InputError
from algorithms.io import EVERY_SHEET
from algorithms.io.limits import check_shape
from algorithms.io.sheets.sheet import Cells, Sheet, named_sheet, text_cells
from algorithms.io.sheets.workbook_extent import MOST_SHEET_CELLS, check_extent
from algorithms.io.sheets.workbook_marks import Cell, Marks, marks_of
from algorithms.io.text import damaged
from algorithms.messages import tr
from algorithms.names import folded
from algorithms.notices import Notice, note, warning
from algorithms.phrases import listed, quoted
from algorithms.progress import Progress

CELLS_AT_ONCE = 20_000
HEADING_ROWS = 10
SHARED_HEADINGS = 0.7
LONGEST_WHOLE = 1e16
COVER_PAGE_SHARE = 0.25
"""A sheet with less than this share of the largest one's cells is taken for a cover page."""


def read_workbook(path: Path, wanted: str | None, progress: Progress) -> Sheet:
    """The wanted sheet, or else the first that is more than a cover page. The format follows the content."""
    every = wanted == EVERY_SHEET
    try:
        check_extent(path, progress)
        names, sheets, marked = _sheets(path, None if every else wanted, progress)
        largest = max(sheet.height * sheet.width for sheet in sheets)
        main = next(sheet for sheet in sheets if sheet.height * sheet.width >= COVER_PAGE_SHARE * largest)
        alike = _alike(main, sheets)
        taken = alike if every else [main]
        check_shape(path.name, sum(sheet.height for sheet in taken), main.width, MOST_SHEET_CELLS)
        marks = [
            marked[each.name].result() if each.name in marked else marks_of(path, each.name, progress) for each in taken
        ]
    except PasswordError:
        raise InputError("'{name}' has a password. Save a copy without one.", name=path.name) from None
    except FootwallError, Cancelled, MemoryError, KeyboardInterrupt:
        raise
    except BaseException as error:  # A panic in the Rust reader is no Exception.
        raise damaged(path.name, error) from None
    first, *following = (_cells_of(path, *pair, progress) for pair in zip(taken, marks, strict=True))
    return replace(
        first,
        found={**first.found, "sheets": tuple(names), "alike": len(alike) > 1},
        notices=(*first.notices, *_sheet_notices(path.name, sheets, taken, alike)),
        following=following,
    )


def _cells_of(path: Path, sheet: CalamineSheet, marks: Marks, progress: Progress) -> Sheet:
    if _is_binary(path):
        marks.merges += sheet.merged_cell_ranges or ()
    return Sheet(
        _as_shown(_columns(sheet, path.name, progress), sheet.start[1] if sheet.start else 0, marks),
        hidden=marks.hidden_rows,
        found={"sheet": sheet.name, "hidden": len(marks.hidden_rows)},
        notices=tuple(_cell_notices(path.name, marks)),
    )


def _alike(main: CalamineSheet, sheets: list[CalamineSheet]) -> list[CalamineSheet]:
    """The sheets that have mostly the same headings, the main one among them."""

    def headings(sheet: CalamineSheet) -> set[str]:
        rows = islice(sheet.iter_rows(), HEADING_ROWS)
        return max(({folded(cell) for cell in row if cell and isinstance(cell, str)} for row in rows), key=len)

    own = headings(main)
    return [
        sheet
        for sheet in sheets
        if sheet is main or len(own & (other := headings(sheet))) >= max(2, SHARED_HEADINGS * len(own | other))
    ]


def _sheet_notices(
    name: str, sheets: list[CalamineSheet], taken: list[CalamineSheet], alike: list[CalamineSheet]
) -> Iterator[Notice]:
    if len(taken) > 1:
        yield note(
            "Stacked the sheets {sheets} of '{name}'; the column 'Sheet' tells them apart.",
            sheets=quoted(sheet.name for sheet in taken),
            name=name,
        )
    elif len(alike) > 1:
        yield warning(
            "Read only sheet '{sheet}' of '{name}', but the same columns are in {others}. Do those rows belong too? "
            "Then choose all the sheets in the import options (--sheet).",
            sheet=taken[0].name,
            name=name,
            others=quoted(sheet.name for sheet in alike if sheet is not taken[0]),
        )
    elif len(sheets) > 1:
        yield note(
            "Read sheet '{sheet}' of '{name}', which also has {others}.",
            sheet=taken[0].name,
            name=name,
            others=quoted(sheet.name for sheet in sheets if sheet is not taken[0]),
        )


def _is_binary(path: Path) -> bool:
    """The cell reader goes through a sheet twice to find its merged cells, so only .xlsb asks it to."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "xl/workbook.bin" in archive.namelist()


def _sheets(
    path: Path, wanted: str | None, progress: Progress
) -> tuple[list[str], list[CalamineSheet], dict[str, Future[Marks]]]:
    """The names of all the sheets, and the wanted sheet or else those that are visible and filled."""
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
        listing = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = [entry.name for entry in listing]
        chosen = [entry.name for entry in listing if entry.visible == SheetVisibleEnum.Visible]
        if wanted:
            chosen = [named_sheet(path.name, wanted, names)]
        with ThreadPoolExecutor(1, thread_name_prefix="marks") as beside:
            # The first sheet is usually the one, and its marks are found while the cell reader works.
            marks = {name: beside.submit(marks_of, path, name, progress) for name in chosen[:1]}
            sheets = [book.get_sheet_by_name(name, load_merged_cells=_is_binary(path)) for name in chosen]
    if filled := [sheet for sheet in sheets if sheet.height]:
        return names, filled, marks
    if wanted:
        raise InputError("Sheet '{sheet}' of '{name}' is empty.", sheet=wanted, name=path.name)
    raise InputError("'{name}' is empty.", name=path.name)


def _columns(sheet: CalamineSheet, name: str, progress: Progress) -> list[Cells]:
    rows, done = sheet.iter_rows(), 0
    blocks = []
    while block := list(islice(rows, max(1, CELLS_AT_ONCE // sheet.width))):
        done += len(block)
        progress(min(1, done / sheet.height), tr("Reading {name}", name=name))
        values = np.fromiter(chain.from_iterable(block), object).reshape(len(block), -1)
        cells = _as_text(values.T.ravel())
        blocks.append([cells.slice(start, len(block)) for start in range(0, len(cells), len(block))])
    return [text_cells(pa.chunked_array(chunks)) for chunks in zip(*blocks, strict=True)]


def _as_shown(columns: list[Cells], first_column: int, marks: Marks) -> list[Cells]:
    """A percentage has its sign, a failed formula is blank, and a cell merged down its column counts for each row."""
    percentages, failed = _rows_by_column(marks.percentages), _rows_by_column(marks.errors + marks.uncalculated)
    merges = defaultdict(list)
    for (top, left), (bottom, right) in marks.merges:
        if left == right:
            merges[left].append((top, bottom))
    shown = []
    for column, cells in enumerate(columns, start=first_column):
        if column in percentages or column in failed:
            texts = dict(enumerate(cells.to_pylist()))
            texts |= {row: _percentage(texts.get(row)) for row in percentages[column]} | dict.fromkeys(failed[column])
            cells = pa.array([texts[row] for row in range(len(cells))], pa.string())
        if column in merges:
            rows = np.arange(len(cells))
            for top, bottom in merges[column]:
                rows[top : bottom + 1] = top
            cells = cells.take(rows)
        shown.append(cells)
    return shown


def _rows_by_column(cells: Iterable[Cell]) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for row, column in cells:
        rows[column].append(row)
    return rows


def _percentage(text: str | None) -> str | None:
    try:
        shown = f"{100 * float(text or ''):.15g}"
    except ValueError:
        return text
    return f"{shown}0%" if shown[-4:-3] == "." else f"{shown}%"


def _cell_notices(name: str, marks: Marks) -> Iterator[Notice]:
    if marks.errors:
        yield note(
            "Errors such as #DIV/0! count as missing, in these cells of '{name}': {cells}.",
            name=name,
            cells=listed(map(_address, marks.errors)),
        )
    if marks.uncalculated:
        yield warning(
            "Formulas with no stored result count as missing, in these cells of '{name}': {cells}. "
            "Open the file in a spreadsheet program and save it.",
            name=name,
            cells=listed(map(_address, marks.uncalculated)),
        )


def _address(cell: Cell) -> str:
    from xlsxwriter.utility import xl_rowcol_to_cell

    return str(xl_rowcol_to_cell(*cell))


def _as_text(values: Any) -> Cells:
    """`values` is an array of objects."""
    is_number = np.fromiter(map(type, values), object, len(values)) == float  # noqa: E721
    numbers = _number_texts(values[is_number].astype(float))
    others = pa.array(list(map(str, values[~is_number])), pa.string())
    places = np.where(is_number, np.cumsum(is_number), len(numbers) + np.cumsum(~is_number)) - 1
    return pa.concat_arrays([numbers, others]).take(places)


def _number_texts(numbers: Floats) -> Cells:
    """A fourth decimal tells a true number from the typed text 1.234, whose point might group thousands."""
    texts = pa.array(numbers).cast(pa.string())
    three_decimals = pc.equal(pc.find_substring(texts, "."), pc.subtract(pc.binary_length(texts), 4))
    three_decimals = pc.and_(three_decimals, pc.greater(pc.binary_length(texts), 3))
    texts = pc.binary_join_element_wise(texts, pc.if_else(three_decimals, "0", ""), "")
    # Arrow would give a long sample number an exponent.
    whole = (np.abs(numbers) < LONGEST_WHOLE) & (numbers == np.round(numbers))
    if whole.any():
        texts = pc.if_else(whole, pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string()), texts)
    return texts

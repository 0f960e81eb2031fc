"""The one table reader: files in, a typed table out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.sheet import Cells, Sheet, check_shape
from algorithms.notices import Notice, warning
from algorithms.phrases import counted, listed, quoted
from algorithms.progress import Progress, during, part, silent
from algorithms.sources import Source
from algorithms.tables.cells import ReadColumn, read_column, sample_of
from algorithms.tables.layout import Layout, find_table
from algorithms.tables.numbers import decimal_marks
from algorithms.tables.options import ReadOptions
from algorithms.tables.table import Table, find_name, folded
from algorithms.threads import in_parallel

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_BELOW = {"half": "half the limit", "limit": "the limit", "zero": "zero", "missing": "missing"}


@stage
def read_table(name: str, files: tuple[Source, ...], options: ReadOptions, progress: Progress = silent) -> Table:
    """Several files are stacked, their columns matched by name."""
    layouts, notices = {}, []
    found: dict[str, Any] = {}
    for done, file in enumerate(files):
        sheet = _read_sheet(
            file.verified_path(), options, part(progress, 0.6 * done / len(files), 0.6 * (done + 1) / len(files))
        )
        layouts[file] = layout = find_table(file.name, sheet, options)
        notices += [*sheet.notices, *layout.notices]
        found = {**sheet.found, **({"header_row": layout.header_row} if sheet.names is None else {}), **found}
    cells, units, differences = _stacked(name, layouts)
    del sheet, layout, layouts
    marks = _decimal_marks(name, cells, options, found.get("separator"))
    found["decimal"] = Counter(marks.values()).most_common(1)[0][0]
    typing = during(progress, 0.8, f"Reading {name}")

    def typed(column: str) -> ReadColumn:
        return read_column(column, cells.pop(column), options, marks[column], typing)

    columns = dict(zip(marks, in_parallel(typed, list(marks), typing, ""), strict=True))
    frame = pd.DataFrame({column: read.values for column, read in columns.items()}, copy=False)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    return Table(
        name,
        frame,
        {**{column: read.unit for column, read in columns.items() if read.unit}, **units},
        (*notices, *differences, *column_notices(columns, options)),
        {column: {at + 1: text for at, text in read.stray.items()} for column, read in columns.items() if read.stray},
        found,
    )


def column_notices(columns: Mapping[str, ReadColumn], options: ReadOptions) -> list[Notice]:
    notices = []
    for kind, what in (
        ("missing", "with a null value or a word such as n.d. read as missing"),
        ("below", f"below detection read as {_BELOW[options.below_detection]}"),
        ("above", "above the measuring range read as the limit"),
    ):
        if counts := {name: read.counts[kind] for name, read in columns.items() if read.counts[kind]}:
            where = listed(f"{name} ({count:,})" for name, count in counts.items())
            notices.append(Notice(f"{counted(sum(counts.values()), 'cell')} {what}: {where}."))
    for name, read in columns.items():
        if read.merged:
            merges = listed((f"'{spelling}' as '{kept}'" for spelling, kept in read.merged.items()), 4)
            notices.append(Notice(f"Merged spellings in '{name}': read {merges}."))
        if read.remark:
            notices.append(Notice(read.remark))
    return notices


def _read_sheet(path: Path, options: ReadOptions, progress: Progress) -> Sheet:
    """Each format's library is imported only when a file needs it."""
    progress(0, f"Reading {path.name}")
    if path.is_dir():
        raise InputError(f"'{path.name}' is a folder. Choose a file that holds a table.")
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending in WORKBOOKS:
        from algorithms.io.workbooks import read_workbook

        return read_workbook(path, options.sheet, progress)
    if ending in (".sav", ".zsav"):
        from algorithms.io.spss import read_spss

        return read_spss(path)
    from algorithms.io.text import read_text

    text, encoding = read_text(path, options.encoding)
    if ending == ".las" or text[0][:100].lstrip().upper().startswith("~V"):
        from algorithms.io.well_logs import read_well_log

        sheet = read_well_log(path.name, "".join(text))
    else:
        from algorithms.io.delimited import read_delimited

        sheet = read_delimited(path.name, text, options.separator, progress)
    return replace(sheet, found={**sheet.found, "encoding": encoding})


def _stacked(name: str, layouts: dict[Source, Layout]) -> tuple[dict[str, Cells], dict[str, str], list[Notice]]:
    if len(layouts) == 1:
        (layout,) = layouts.values()
        return dict(layout.columns), dict(layout.units), []
    pieces: dict[str, dict[Source, Cells]] = {}
    units: dict[str, dict[str, str]] = {}
    heights = {file: len(next(iter(layout.columns.values()))) for file, layout in layouts.items()}
    for file, layout in layouts.items():
        for column, cells in layout.columns.items():
            shared = find_name(column, (known for known, owners in pieces.items() if file not in owners)) or column
            pieces.setdefault(shared, {})[file] = cells
            if unit := layout.units.get(column):
                units.setdefault(shared, {}).setdefault(folded(unit), unit)
    check_shape(name, sum(heights.values()), len(pieces))
    if not find_name("Well", pieces) and not find_name("File", pieces):
        pieces["File"] = {file: pa.repeat(file.name, height) for file, height in heights.items()}
    stacked = {
        column: pa.concat_arrays([owners.get(file, pa.nulls(height, pa.string())) for file, height in heights.items()])
        for column, owners in pieces.items()
    }
    differences = [
        warning(f"The files give '{column}' in different units ({quoted(spellings.values())}); nothing was converted.")
        for column, spellings in units.items()
        if len(spellings) > 1
    ]
    return stacked, {column: next(iter(spellings.values())) for column, spellings in units.items()}, differences


def _decimal_marks(name: str, cells: dict[str, Cells], options: ReadOptions, separator: str | None) -> dict[str, str]:
    """Each column's own cells decide its mark; where they leave it open, the rest of the table does."""
    if options.decimal:
        return dict.fromkeys(cells, options.decimal)
    evidence = {column: decimal_marks(sample_of(texts)) for column, texts in cells.items()}
    for column, (votes, doubtful) in evidence.items():
        if doubtful and not votes:
            evidence[column] = decimal_marks(sample_of(cells[column], 1000))
    overall = {mark for votes, _ in evidence.values() for mark in votes}
    marks = {}
    for column, (votes, doubtful) in evidence.items():
        if votes:
            marks[column] = votes.most_common(1)[0][0]
        elif doubtful and "." in doubtful and separator != ";" and not overall:
            marks[column] = "."
        elif len(overall) == 1:
            marks[column] = next(iter(overall))
        elif not doubtful or separator == ",":
            marks[column] = "."
        else:
            raise InputError(
                f"In column '{column}' of '{name}', '{doubtful}' could have a decimal mark or a thousands "
                "separator, and no other cell settles it. Choose the decimal mark (--decimal)."
            )
    return marks

"""The one table reader: files in, a typed table out."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.sheets.formats import read_sheet
from algorithms.messages import Message, message, plural, tr
from algorithms.notices import Notice, note
from algorithms.phrases import listed, quoted
from algorithms.progress import Progress, cancellable, during, part, silent
from algorithms.sources import Source
from algorithms.tables.analytes import names_an_analyte
from algorithms.tables.options import ReadOptions, Role
from algorithms.tables.reading.cells import RawColumn, ReadColumn, read_column, sample_of, with_limits_by_sample
from algorithms.tables.reading.layout import find_table
from algorithms.tables.reading.numbers import decimal_marks
from algorithms.tables.reading.stacking import naming_column, stacked
from algorithms.tables.roles import judge_roles
from algorithms.tables.table import Table
from algorithms.threads import in_parallel

_BELOW = {
    "half": message("half the limit"),
    "limit": message("the limit"),
    "zero": message("zero"),
    "missing": message("missing"),
}


@stage
def read_table(name: str, files: tuple[Source, ...], options: ReadOptions, progress: Progress = silent) -> Table:
    """Several files are stacked, their columns matched by name."""
    return cancellable(partial(_read, name, files, options), progress, tr("Reading {name}", name=name))


def _read(name: str, files: tuple[Source, ...], options: ReadOptions, progress: Progress) -> Table:
    waiting, found, notices = _raw_columns(name, files, options, part(progress, 0, 0.6))
    marks = _decimal_marks(name, list(waiting.values()), options, found.get("separator"))
    found["decimal"] = Counter(marks.values()).most_common(1)[0][0]
    among_analytes = sum(map(names_an_analyte, marks)) > 1
    typing = during(progress, 0.8, tr("Reading {name}", name=name))

    def typed(column: str) -> ReadColumn:
        # Each column's text is let go as soon as it has been read.
        return read_column(replace(waiting.pop(column), among_analytes=among_analytes), options, marks[column], typing)

    columns = dict(zip(marks, in_parallel(typed, list(marks), typing, ""), strict=True))
    columns = with_limits_by_sample(columns, options)
    frame = pd.DataFrame({column: read.values for column, read in columns.items()}, copy=False)
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    units = {column: read.unit for column, read in columns.items() if read.unit}
    stray = {
        column: {at + 1: text for at, text in read.stray.items()} for column, read in columns.items() if read.stray
    }
    roles = judge_roles(frame, units, stray)
    free_text = [column for column, role in roles.items() if role is Role.TEXT]
    return Table(
        name,
        frame,
        units=units,
        roles=roles,
        limits={column: read.limit for column, read in columns.items() if read.limit},
        notices=(*notices, *column_notices(columns, options, free_text)),
        stray_text=stray,
        found=found,
    )


def column_notices(
    columns: Mapping[str, ReadColumn], options: ReadOptions, unnamed: Container[str] = ()
) -> Iterator[Notice]:
    """`unnamed` are the columns of free text, whose spellings interest nobody."""

    def tally(kind: str) -> tuple[int, Message]:
        counts = {name: read.counts[kind] for name, read in columns.items() if read.counts[kind]}
        return sum(counts.values()), listed(f"{name} ({count:,})" for name, count in counts.items())

    count, where = tally("missing")
    if count:
        yield note(
            plural(
                "{count} cell with a null value or a word such as n.d. read as missing: {where}.",
                "{count:,} cells with a null value or a word such as n.d. read as missing: {where}.",
                count,
                where=where,
            )
        )
    count, where = tally("below")
    if count:
        yield note(
            plural(
                "{count} cell below detection read as {value}: {where}.",
                "{count:,} cells below detection read as {value}: {where}.",
                count,
                value=_BELOW[options.below_detection],
                where=where,
            )
        )
    count, where = tally("negative")
    if count:
        yield note(
            plural(
                "{count} negative grade taken to mean below detection, and read as {value}: {where}.",
                "{count:,} negative grades taken to mean below detection, and read as {value}: {where}.",
                count,
                value=_BELOW[options.below_detection],
                where=where,
            )
        )
    count, where = tally("above")
    if count:
        yield note(
            plural(
                "{count} cell above the measuring range read as the limit: {where}.",
                "{count:,} cells above the measuring range read as the limit: {where}.",
                count,
                where=where,
            )
        )
    count, where = tally("averaged")
    if count:
        yield note(
            plural(
                "{count} cell with several analyses read as their mean: {where}.",
                "{count:,} cells with several analyses read as their mean: {where}.",
                count,
                where=where,
            )
        )
    yield from _merges({name: read.merged for name, read in columns.items() if read.merged and name not in unnamed})
    for name, read in columns.items():
        if read.counts["converted"]:
            yield note(
                plural(
                    "Converted {count} value of '{name}' to {unit}.",
                    "Converted {count:,} values of '{name}' to {unit}.",
                    read.counts["converted"],
                    name=name,
                    unit=read.unit,
                )
            )
        if read.remark:
            yield note(read.remark)


def _merges(merged: Mapping[str, Mapping[str, str]]) -> Iterator[Notice]:
    spellings = {old: new for column in merged.values() for old, new in column.items()}
    pairs = [message("'{old:.40}' as '{new:.40}'", old=old, new=new) for old, new in spellings.items()]
    if pairs:
        yield note("Merged spellings in {names}: read {merges}.", names=quoted(merged, 4), merges=listed(pairs, 4))


def _raw_columns(
    name: str, files: tuple[Source, ...], options: ReadOptions, progress: Progress
) -> tuple[dict[str, RawColumn], dict[str, Any], list[Notice]]:
    """The stacked columns by name, what was found out about the first file, and the notices."""
    tables, notices = [], []
    found: dict[str, Any] = {}
    for done, file in enumerate(dict.fromkeys(files)):
        reading = part(progress, done / len(files), (done + 1) / len(files))
        sheet = read_sheet(file.verified_path(), options.sheet, options.encoding, options.separator, reading)
        for each in (sheet, *sheet.following):
            layout = find_table(file.name, each, options)
            if sheet.following:
                layout.columns.append(naming_column("Sheet", each.found["sheet"], layout.columns))
            tables.append((file.name, layout.columns))
            notices += [*each.notices, *layout.notices]
        found = {**sheet.found, **({"header_row": layout.header_row} if sheet.names is None else {}), **found}
    return {column.name: column for column in stacked(name, tables, options)}, found, list(dict.fromkeys(notices))


def _decimal_marks(name: str, columns: list[RawColumn], options: ReadOptions, separator: str | None) -> dict[str, str]:
    """Each column's own cells decide its mark; where they leave it open, the rest of the table does."""
    cells = {column.name: column.cells for column in columns if not column.typed}
    marks = dict.fromkeys((column.name for column in columns), ".")
    if options.decimal:
        return marks | dict.fromkeys(cells, options.decimal)
    evidence = {column: decimal_marks(sample_of(texts)) for column, texts in cells.items()}
    for column, (votes, doubtful) in evidence.items():
        if doubtful and not votes:
            evidence[column] = decimal_marks(sample_of(cells[column], 1000))
    overall = {mark for votes, _ in evidence.values() for mark in votes}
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
                "In column '{column}' of '{name}', '{cell}' could have a decimal mark or a thousands "
                "separator, and no other cell settles it. Choose the decimal mark (--decimal).",
                column=column,
                name=name,
                cell=doubtful,
            )
    return marks

"""Correcting a cell, and finding its sample again in an updated file."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.errors import InputError
from algorithms.io.sheets.sheet import text_cells
from algorithms.notices import note
from algorithms.phrases import commas
from algorithms.tables.options import ReadOptions, Role
from algorithms.tables.reading.numbers import means_no_number, parse_number
from algorithms.tables.roles import counts_rows
from algorithms.tables.source import Correct
from algorithms.tables.steps.preparing import read_again
from algorithms.tables.table import Table

MOST_TELLING_CELLS = 20


def correction(table: Table, row: int, column: str, value: str) -> Correct:
    """The step that sets a cell. It remembers what the cell held, and which sample it belongs to."""
    name = table.column(column)
    _check_row(table, row)
    for columns in _ways_to_name(table, name):
        sample = tuple((other, _cell(table, row, other)) for other in columns)
        if len(_rows_of(table, sample)) == 1:
            break
    return Correct(row=row, column=column, value=value.strip(), was=_cell(table, row, name), sample=sample)


def correct(table: Table, step: Correct, options: ReadOptions) -> Table:
    name, row = table.column(step.column), _row_now(table, step)
    if row is None:
        return table.noting(
            note(
                "The sample of row {row} ({cells}) is gone, changed or repeated, so '{column}' was not corrected.",
                row=step.row,
                cells=commas(f"{column} = {text}" for column, text in step.sample[:3]),
                column=name,
            )
        )
    now = _cell(table, row, name)
    if step.was is not None and not _still_holds(step.was, now, table.limits.get(name)):
        if now == step.value:
            return table
        return table.noting(
            note(
                "Row {row} of '{column}' now holds '{now}', not '{was}', so the file's value stands.",
                row=row,
                column=name,
                now=now,
                was=step.was,
            )
        )
    value = step.value
    if table.is_numeric(name) and (written := parse_number(value)) and not written.bound and not written.unit:
        # A typed point is a decimal point, as the window shows numbers; a comma follows the file.
        mark = table.found.get("decimal", ".") if "," in value else "."
        value = repr(written.values.get(mark, next(iter(written.values.values()))))
    chosen = pa.array(table.frame.index == row)
    cells = pc.if_else(chosen, pa.scalar(value or None, pa.string()), text_cells(table.frame[name]))
    return read_again(table, name, cells, options)


def _ways_to_name(table: Table, corrected: str) -> Iterator[list[str]]:
    """Sets of columns that may tell a sample, the most lasting first. A running number changes with an insertion."""
    others = [name for name in table.columns if name != corrected and not counts_rows(table.frame[name])]
    yield from ([name] for name in others if table.role(name) is Role.IDENTIFIER)
    if any(table.role(name) in (Role.DEPTH, Role.COORDINATE) for name in others):
        yield [name for name in others if table.role(name) in (Role.WELL, Role.DEPTH, Role.COORDINATE)]
    yield [*others[:MOST_TELLING_CELLS], corrected]
    yield [name for name in table.columns if name == corrected or name not in others[MOST_TELLING_CELLS:]]


def _row_now(table: Table, step: Correct) -> int | None:
    if not step.sample:
        if step.was is None:
            _check_row(table, step.row)
        return step.row if step.row in table.frame.index else None
    rows = _rows_of(table, step.sample)
    if step.row in rows:
        return step.row
    return rows[0] if len(rows) == 1 else None


def _rows_of(table: Table, sample: tuple[tuple[str, str], ...]) -> list[int]:
    positions = np.arange(len(table))
    for column, text in sample:
        if (name := table.find(column)) is not None:
            cells = text_cells(table.frame[name].iloc[positions]).fill_null("")
            positions = positions[pc.equal(cells, text).to_numpy(zero_copy_only=False)]
    return [int(row) for row in table.frame.index[positions]]


def _still_holds(was: str, now: str, limit: float | None) -> bool:
    """A word for no value, or a code for below detection, is the same cell however it is read."""
    if was == now or (not now and means_no_number(was)):
        return True
    undetected = not was or was.startswith("-") or means_no_number(was) or was.upper().endswith("L")
    written = parse_number(now)
    return bool(undetected and limit and written and 0 <= written.values.get(".", -1) < limit)


def _check_row(table: Table, row: int) -> None:
    if row not in table.frame.index:
        raise InputError("'{table}' has no row {row}.", table=table.name, row=row)


def _cell(table: Table, row: int, name: str) -> str:
    return str(text_cells(table.frame[name].loc[[row]])[0].as_py() or "")

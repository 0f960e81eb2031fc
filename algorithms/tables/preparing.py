"""The steps that change one table: correct, declare missing, keep and derive."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.errors import InputError
from algorithms.io.sheet import Cells, text_cells
from algorithms.notices import Notice, warning
from algorithms.phrases import counted, listed
from algorithms.tables.cells import read_column
from algorithms.tables.formula import evaluate
from algorithms.tables.numbers import parse_number
from algorithms.tables.options import ReadOptions
from algorithms.tables.reading import column_notices
from algorithms.tables.source import Correct, DeclareMissing, Derive, Keep
from algorithms.tables.table import Table, folded


def correction(table: Table, row: int, column: str, value: str) -> Correct:
    """The step that sets a cell, remembering what it held."""
    return Correct(row=row, column=column, value=value.strip(), was=_cell(table, row, table.column(column)))


def correct(table: Table, step: Correct, options: ReadOptions) -> Table:
    name = table.column(step.column)
    now = _cell(table, step.row, name)
    if step.was is not None and now != step.was:
        changed = f"Row {step.row} of '{name}' now holds '{now}', not '{step.was}', so its correction was not made."
        return table if now == step.value else table.noting(warning(changed))
    if now is None:
        raise InputError(f"'{table.name}' has no row {step.row}.")
    value = step.value
    if table.is_numeric(name) and (written := parse_number(value)) and not written.bound:
        # A typed point is a decimal point, as the window shows numbers; a comma follows the file.
        mark = table.found.get("decimal", ".") if "," in value else "."
        value = repr(written.values.get(mark, next(iter(written.values.values()))))
    cells = pc.if_else(
        pa.array(table.frame.index == step.row), pa.scalar(value or None, pa.string()), _cells(table, name)
    )
    return _read_again(table, name, cells, options)


def declare_missing(table: Table, step: DeclareMissing, options: ReadOptions) -> Table:
    if not step.codes:
        raise InputError("Give at least one code, such as ? or 9999.")
    words = {folded(code) for code in step.codes}
    numbers = [
        value for code in step.codes if (written := parse_number(code)) for value in list(written.values.values())[:1]
    ]
    words |= set(text_cells(np.array(numbers, dtype=float)).to_pylist())
    counts = {}
    for name in [table.column(step.column)] if step.column else table.columns:
        values = table.frame[name]
        if isinstance(values.dtype, pd.CategoricalDtype):
            hit = values.isin([text for text in values.cat.categories if folded(text) in words])
        elif table.is_date(name):
            hit = values.astype("str").isin(words)
        else:
            hit = values.isin(numbers)
        if hit.any():
            counts[name] = int(hit.sum())
            table = _read_again(table, name, pc.if_else(pa.array(hit), None, _cells(table, name)), options)
    where = listed(f"{name} ({count:,})" for name, count in counts.items()) or "none found"
    return table.noting(Notice(f"Cells with {listed(step.codes, joiner='or')} count as missing: {where}."))


def keep(table: Table, step: Keep) -> Table:
    truth = evaluate(step.rule, table).values
    if truth.dtype != np.float64 or not truth.dropna().isin([0, 1]).all():
        raise InputError(f"The rule '{step.rule}' must be true or false for each row, as Depth > 3000 is.")
    if not (kept := truth == 1).any():
        raise InputError(f"No row meets the rule '{step.rule}'. Check its values and their spelling.")
    frame = table.frame[kept]
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    unknown = f"; {counted(int(truth.isna().sum()), 'row')} lacked a value for it" if truth.isna().any() else ""
    notice = Notice(f"Kept {len(frame):,} of {counted(len(table), 'row')} by the rule {step.rule}{unknown}.")
    table = replace(table, frame=frame).noting(notice)
    for name in table.stray_text:
        table = _read_again(table, name, _cells(table, name), ReadOptions(null_values=()))
    return table


def derive(table: Table, step: Derive) -> Table:
    if not step.name.strip():
        raise InputError("Give the new column a name.")
    name = step.name.strip()
    evaluated = evaluate(step.formula, table)
    table = table.with_column(name, evaluated.values)
    for count, reason in ((evaluated.zero_denominators, "divides by zero"), (evaluated.undefined, "is undefined")):
        if count:
            table = table.noting(Notice(f"'{name}' is missing in {counted(count, 'row')} where its formula {reason}."))
    return table


def _cells(table: Table, name: str) -> Cells:
    return text_cells(table.frame[name])


def _cell(table: Table, row: int, name: str) -> str | None:
    if row not in table.frame.index:
        return None
    return str(text_cells(table.frame[name].loc[[row]])[0].as_py() or "")


def _read_again(table: Table, name: str, cells: Cells, options: ReadOptions) -> Table:
    """With its last stray word gone, a column becomes numbers."""
    if table.is_numeric(name):
        options = options.edit(number_columns=(name,))
    read = read_column(name, cells, options, ".")
    rows = table.frame.index
    stray = {int(rows[at]): text for at, text in read.stray.items()}
    changed = table.with_column(name, read.values.set_axis(rows), table.units.get(name, ""), stray)
    return changed.noting(*column_notices({name: read}, options))

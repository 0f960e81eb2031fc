"""The steps that change whole columns or rows: declare, declare missing, keep and derive."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.errors import InputError
from algorithms.io.sheets.sheet import Cells, text_cells
from algorithms.messages import plural
from algorithms.names import folded
from algorithms.notices import note
from algorithms.phrases import alternatives, figure, listed
from algorithms.tables.analytes import holds_contents, names_an_analyte
from algorithms.tables.options import ReadOptions, Role
from algorithms.tables.reading.cells import RawColumn, read_column
from algorithms.tables.reading.detection import blanks_look_undetected, least_measured, value_below
from algorithms.tables.reading.numbers import parse_number
from algorithms.tables.reading.reader import column_notices
from algorithms.tables.roles import VALUES_JUDGED, judge_roles
from algorithms.tables.source import Declare, DeclareMissing, Derive, Keep
from algorithms.tables.steps.formula import evaluate
from algorithms.tables.table import Table
from algorithms.tables.units import split_unit, symbol_of

_OF_NUMBERS = (Role.MEASUREMENT, Role.DEPTH, Role.COORDINATE, Role.WEIGHT)


def declare(table: Table, step: Declare, options: ReadOptions) -> Table:
    name = table.column(step.column)
    if step.role in _OF_NUMBERS and not table.is_numeric(name):
        table = read_again(table, name, text_cells(table.frame[name]), options.edit(number_columns=(name,)))
        table.numbers(name)
    elif step.role and step.role not in _OF_NUMBERS and name in table.stray_text:
        table = read_again(table, name, text_cells(table.frame[name]), options.edit(text_columns=(name,)))
    values, limit = table.frame[name], table.limits.get(name)
    if step.blanks:
        limit = limit or least_measured(table.numbers(name))
        if limit is None:
            raise InputError("'{name}' holds no value above zero from which to tell its detection limit.", name=name)
        table = table.noting(
            note(
                plural(
                    "{count} blank of '{name}' read as below a detection limit of {limit}.",
                    "{count:,} blanks of '{name}' read as below a detection limit of {limit}.",
                    int(values.isna().sum()),
                    name=name,
                    limit=figure(limit),
                )
            )
        )
        values = values.fillna(value_below(np.array([limit]), options)[0])
    return table.with_column(
        name,
        values,
        role=step.role or table.role(name),
        unit=table.units.get(name, "") if step.unit is None else symbol_of(step.unit.strip()),
        limit=limit,
        stray=table.stray_text.get(name),
    )


def undetected_blanks(table: Table) -> list[str]:
    """The columns whose blanks look like "not detected"."""
    among_analytes = sum(map(names_an_analyte, table.columns)) > 1
    return [
        name
        for name in table.with_role(Role.MEASUREMENT)
        if name not in table.stray_text
        and holds_contents(name, table.units.get(name, ""), among_analytes)
        and blanks_look_undetected(values := table.numbers(name)[:: max(1, len(table) // VALUES_JUDGED)])
        # Where other cells say "below detection", a blank means something else.
        and np.nanmin(values) >= table.limits.get(name, 0)
    ]


def declare_missing(table: Table, step: DeclareMissing, options: ReadOptions) -> Table:
    if not step.codes:
        raise InputError("Give at least one code, such as X or 9999.")
    words = {folded(code) for code in step.codes}
    numbers = [next(iter(written.values.values())) for written in map(parse_number, step.codes) if written]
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
            if name in table.limits:
                # The reader has taken such a code for minus a detection limit.
                hit |= values.isin(value_below(-np.array([code for code in numbers if code < 0]), options))
        if hit.any():
            counts[name] = int(hit.sum())
            table = read_again(table, name, pc.if_else(pa.array(hit), None, text_cells(values)), options)
    codes = alternatives(step.codes)
    if not counts:
        return table.noting(note("No cell with {codes} was left to count as missing.", codes=codes))
    where = listed(f"{name} ({count:,})" for name, count in counts.items())
    return table.noting(note("Cells with {codes} count as missing: {where}.", codes=codes, where=where))


def keep(table: Table, step: Keep) -> Table:
    truth = evaluate(step.rule, table).values
    if truth.dtype != np.float64 or not truth.dropna().isin([0, 1]).all():
        raise InputError("The rule '{rule}' must be true or false for each row, as Depth > 3000 is.", rule=step.rule)
    if not (kept := truth == 1).any():
        raise InputError("No row meets the rule '{rule}'. Check its values and their spelling.", rule=step.rule)
    frame = table.frame[kept]
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    notices = [
        note(
            plural(
                "Kept {kept:,} of {count} row by the rule {rule}.",
                "Kept {kept:,} of {count:,} rows by the rule {rule}.",
                len(table),
                kept=len(frame),
                rule=step.rule,
            )
        )
    ]
    if unknown := int(truth.isna().sum()):
        notices.append(
            note(
                plural(
                    "{count} row lacked a value for the rule {rule}.",
                    "{count:,} rows lacked a value for the rule {rule}.",
                    unknown,
                    rule=step.rule,
                )
            )
        )
    table = replace(table, frame=frame).noting(*notices)
    for name in table.stray_text:
        table = read_again(table, name, text_cells(table.frame[name]), ReadOptions(null_values=()))
    return table


def derive(table: Table, step: Derive, inputs: Table) -> Table:
    """`inputs` is the table itself, or the same rows in the units that the formula expects."""
    name = step.name.strip()
    if not name:
        raise InputError("Give the new column a name.")
    evaluated, unit = evaluate(step.formula, inputs), split_unit(name)[1]
    role = (
        table.roles.get(name) if name in table.columns and table.frame[name].dtype == evaluated.values.dtype else None
    )
    role = role or judge_roles(evaluated.values.to_frame(name), {name: unit})[name]
    table = table.with_column(name, evaluated.values, role=role, unit="" if name in inputs.columns else unit)
    if count := evaluated.zero_denominators:
        table = table.noting(
            note(
                plural(
                    "'{name}' is missing in {count} row where its formula divides by zero.",
                    "'{name}' is missing in {count:,} rows where its formula divides by zero.",
                    count,
                    name=name,
                )
            )
        )
    if count := evaluated.undefined:
        table = table.noting(
            note(
                plural(
                    "'{name}' is missing in {count} row where its formula is undefined.",
                    "'{name}' is missing in {count:,} rows where its formula is undefined.",
                    count,
                    name=name,
                )
            )
        )
    return table


def read_again(table: Table, name: str, cells: Cells, options: ReadOptions) -> Table:
    """With its last stray word gone, a column becomes numbers."""
    old, was_numeric = table.frame[name], table.is_numeric(name)
    raw = RawColumn(
        name,
        cells,
        unit=table.units.get(name, ""),
        limit=table.limits.get(name),
        order=old.cat.categories.tolist() if getattr(old.dtype, "ordered", False) else (),
    )
    # Negative values that are still there have been judged real.
    options = options.edit(number_columns=(name,), negative_codes=False) if was_numeric else options
    read, rows = read_column(raw, options, "."), table.frame.index
    values, role = read.values.set_axis(rows), table.role(name)
    if not was_numeric and values.dtype.kind != "O":
        role = judge_roles(values.to_frame(name), table.units)[name]
    stray = {int(rows[at]): text for at, text in read.stray.items()}
    changed = table.with_column(name, values, role=role, unit=read.unit, limit=read.limit, stray=stray)
    return changed.noting(*column_notices({name: read}, options))

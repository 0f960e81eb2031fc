"""Adding the derived variables to a table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.discriminant.rows import rows_by_code
from algorithms.discriminant.study import Derived, Variables
from algorithms.errors import InputError
from algorithms.notices import Notice, note, warning
from algorithms.phrases import counted, listed
from algorithms.progress import Progress, silent
from algorithms.tables import Role, Table, TableSource, load_table
from algorithms.tables.steps.formula import evaluate
from algorithms.tables.steps.formula_syntax import column_name, parse


def derived_table(
    source: TableSource, variables: Variables, progress: Progress = silent, training: TableSource | None = None
) -> Table:
    """New samples take the names and units of `training`, and a variable whose inputs they lack is skipped."""
    if not variables.derived:
        return load_table(source, progress, like=training)
    bearing = Variables(
        derived=variables.derived, gas_floor=variables.gas_floor, background_rows=variables.background_rows
    )
    return _derived_table(source, bearing, training, progress).detached()


@stage
def _derived_table(
    source: TableSource, variables: Variables, training: TableSource | None, progress: Progress
) -> Table:
    table, new = load_table(source, progress, like=training), training is not None
    notices, floored, quiet = list(table.notices), [], np.zeros(len(table), dtype=bool)
    for done, derived in enumerate(variables.derived):
        progress(done / len(variables.derived), f"Deriving {derived.name}")
        if new and derived.background and table.find(derived.name):
            continue
        if new and any(table.find(name) is None for name in _inputs(derived, table)):
            continue
        if not new and derived.name in table.columns:
            raise InputError(f"'{table.name}' already has a column '{derived.name}'. Give the variable another name.")
        values, cautions = derive(derived, table, variables.background_rows)
        if derived.gas and variables.gas_floor and table.find(derived.gas):
            below = table.numbers(derived.gas) < variables.gas_floor
            values, quiet = np.where(below, np.nan, values), quiet | below
            floored.append(derived.name)
        notices += cautions
        frame = table.frame.drop(columns=derived.name, errors="ignore")
        table = replace(table, frame=pd.concat([frame, pd.Series(values, frame.index, name=derived.name)], axis=1))
    if quiet.any():
        notices.append(
            note(
                f"Methane is below the gas floor of {variables.gas_floor:g} in {counted(int(quiet.sum()), 'row')} of "
                f"'{table.name}', so {listed(floored)} stay blank there."
            )
        )
    return replace(table, notices=tuple(notices))


def derive(derived: Derived, table: Table, background_rows: int) -> tuple[Floats, list[Notice]]:
    zero = derived.zero_denominator
    evaluated = evaluate(derived.formula, table, np.nan if zero is None else zero)
    if evaluated.values.dtype.kind != "f":
        raise InputError(f"The formula '{derived.formula}' does not give numbers. For text, compare it with =.")
    notices, place = [], f"of '{table.name}'"
    if count := evaluated.zero_denominators:
        gives = "a missing value" if zero is None else f"{zero:g}"
        notices.append(note(f"{derived.name} divides by zero in {counted(count, 'row')} {place}, giving {gives}."))
    if count := evaluated.undefined:
        notices.append(note(f"{derived.name} is undefined in {counted(count, 'row')} {place}, and left blank."))
    values = evaluated.values.to_numpy()
    if derived.background:
        values, fewest = _background(values, table, background_rows)
        if fewest < background_rows / 2:
            notices.append(
                warning(
                    f"{derived.name} is a rolling background, but a well {place} has only {counted(fewest, 'row')}. "
                    f"It needs a continuous log; for separate shows, give the table a column '{derived.name}'."
                )
            )
    return values, notices


def _inputs(derived: Derived, table: Table) -> list[str]:
    try:
        return [column_name(node.children[0]) for node in parse(derived.formula, table.columns).find_data("column")]
    except InputError:
        # A name with spaces in it can be read only where there is such a column.
        return [derived.formula]


def _background(values: Floats, table: Table, span: int) -> tuple[Floats, int]:
    """The rolling median down each well, which a short show does not lift; and the rows in the shortest well."""
    well, depth = table.fullest(Role.WELL), table.fullest(Role.DEPTH)
    wells = table.labels(well)[0] + 1 if well else np.zeros(len(table), dtype=np.intp)
    background = np.empty(len(values))
    members = [rows for rows in rows_by_code(wells, int(wells.max(initial=0)) + 1) if len(rows)]
    for rows in members:
        rows = rows[np.argsort(table.numbers(depth)[rows], kind="stable")] if depth else rows
        background[rows] = pd.Series(values[rows]).rolling(span, min_periods=1, center=True).median()
    return background, min(map(len, members), default=0)

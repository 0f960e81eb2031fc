"""Adding the derived variables to a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.discriminant.data.rows import rows_by_code
from algorithms.discriminant.study import Derived, Variables
from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import listed
from algorithms.progress import Progress, silent
from algorithms.tables import Derive, Role, Table, TableSource, load_table
from algorithms.tables.steps.formula import evaluate
from algorithms.tables.steps.formula_syntax import column_name, columns_in, parse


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
    table = load_table(source, progress, like=training)
    return with_derived(table, variables, new=training is not None, progress=progress)


def with_derived(table: Table, variables: Variables, *, new: bool, progress: Progress = silent) -> Table:
    notices, floored, quiet = list(table.notices), [], np.zeros(len(table), dtype=bool)
    for done, derived in enumerate(variables.derived):
        progress(done / len(variables.derived), tr("Deriving {name}", name=derived.name))
        if new and derived.background and table.find(derived.name):
            continue
        if new and any(table.find(name) is None for name in _inputs(derived, table)):
            continue
        if not new and derived.name in table.columns:
            raise InputError(
                "'{name}' already has a column '{derived}'. Give the variable another name.",
                name=table.name,
                derived=derived.name,
            )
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
                plural(
                    "Methane is below the gas floor of {gas_floor:g} in {count} row of '{name}', so {floored} stay "
                    "blank there.",
                    "Methane is below the gas floor of {gas_floor:g} in {count:,} rows of '{name}', so {floored} stay "
                    "blank there.",
                    int(quiet.sum()),
                    gas_floor=variables.gas_floor,
                    name=table.name,
                    floored=listed(floored),
                )
            )
        )
    return replace(table, notices=tuple(notices))


def derive(derived: Derived, table: Table, background_rows: int) -> tuple[Floats, list[Notice]]:
    zero = derived.zero_denominator
    evaluated = evaluate(derived.formula, table, np.nan if zero is None else zero)
    if evaluated.values.dtype.kind != "f":
        raise InputError(
            "The formula '{formula}' does not give numbers. For text, compare it with =.", formula=derived.formula
        )
    notices, place = [], f"of '{table.name}'"
    if count := evaluated.zero_denominators:
        gives = tr("a missing value") if zero is None else f"{zero:g}"
        notices.append(
            note(
                plural(
                    "{name} divides by zero in {count} row {place}, giving {gives}.",
                    "{name} divides by zero in {count:,} rows {place}, giving {gives}.",
                    count,
                    name=derived.name,
                    place=place,
                    gives=gives,
                )
            )
        )
    if count := evaluated.undefined:
        notices.append(
            note(
                plural(
                    "{name} is undefined in {count} row {place}, and left blank.",
                    "{name} is undefined in {count:,} rows {place}, and left blank.",
                    count,
                    name=derived.name,
                    place=place,
                )
            )
        )
    values = evaluated.values.to_numpy()
    if derived.background:
        values, fewest = _background(values, table, background_rows)
        if fewest < background_rows / 2:
            notices.append(
                warning(
                    plural(
                        "{name} is a rolling background, but a well {place} has only {count} row. It needs a "
                        "continuous log; for separate shows, give the table a column '{name}'.",
                        "{name} is a rolling background, but a well {place} has only {count:,} rows. It needs a "
                        "continuous log; for separate shows, give the table a column '{name}'.",
                        fewest,
                        name=derived.name,
                        place=place,
                    )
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


@dataclass(frozen=True)
class Ingredients:
    """What some variables are made from, in the order of the work."""

    units: dict[str, str]
    """Of each column that is read from the file."""
    formulas: tuple[Derive, ...]
    derived: tuple[Derived, ...]


def ingredients(source: TableSource, variables: Variables, names: Sequence[str]) -> Ingredients:
    table, wanted = derived_table(source, variables), dict.fromkeys(names)
    derived: list[Derived] = []
    for each in reversed(variables.derived):
        if each.name in wanted:
            del wanted[each.name]
            wanted |= dict.fromkeys([*inputs_of(each, table), *filter(None, [each.gas and table.find(each.gas)])])
            derived.insert(0, each)
    units = {name: table.units.get(name, "") for name in wanted}
    formulas: list[Derive] = []
    for at, step in reversed(list(enumerate(source.steps))):
        if isinstance(step, Derive) and step.name.strip() in units:
            before = load_table(source.edit(steps=source.steps[:at]))
            del units[step.name.strip()]
            units |= {name: before.units.get(name, "") for name in columns_in(step.formula, before)}
            formulas.insert(0, step)
    return Ingredients(units, tuple(formulas), tuple(derived))


def inputs_of(derived: Derived, table: Table) -> list[str]:
    """Read against the columns before it, since a variable may be named by its own formula."""
    before = table.frame.iloc[:0, : table.columns.index(derived.name)]
    return columns_in(derived.formula, replace(table, frame=before))

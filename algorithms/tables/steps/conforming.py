"""Giving one table the column names and units of another."""

from dataclasses import replace

import pandas as pd

from algorithms.errors import InputError
from algorithms.notices import note
from algorithms.tables.options import Role
from algorithms.tables.table import Table
from algorithms.tables.units import converted, factor_between, matching_name


def conformed(table: Table, model: Table) -> Table:
    """Au_ppb becomes Au_ppm, in ppm, where the model table has that."""
    spare = [name for name in table.columns if model.find(name) is None]
    for name in filter(model.is_numeric, model.columns):
        own = table.find(name) or matching_name(name, spare)
        if own is None or not table.is_numeric(own):
            continue
        if table.find(name) is None:
            table = _renamed(table, own, name)
            spare.remove(own)
            own = name
        # A show's top and base stay in the unit of its own log.
        roles = (Role.MEASUREMENT,) if table.found.get("shows") else (Role.MEASUREMENT, Role.DEPTH)
        if own not in table.stray_text and model.role(name) in roles:
            table = in_unit(table, own, model.units.get(name, ""), model.name)
    return table


def in_unit(table: Table, name: str, unit: str, owner: str) -> Table:
    """The table with a column converted to the unit that it has in the table named `owner`."""
    own = table.units.get(name, "")
    factor = factor_between(own, unit)
    if factor is None:
        raise InputError(
            "'{column}' is in {own} in '{table}' but in {unit} in '{owner}', and one cannot be converted to the "
            "other. Correct the file or, if the two are the same unit, change one in the Data view (--unit).",
            column=name,
            own=own,
            table=table.name,
            unit=unit,
            owner=owner,
        )
    if factor == 1:
        return table
    values = pd.Series(converted(table.numbers(name), factor), table.frame.index)
    changed = table.with_column(
        name, values, role=table.role(name), unit=unit, limit=table.limits.get(name, 0) * factor
    )
    return changed.noting(
        note(
            "Converted '{column}' of '{table}' from {own} to {unit}.", column=name, table=table.name, own=own, unit=unit
        )
    )


def _renamed(table: Table, old: str, new: str) -> Table:
    copied = table.with_column(
        new,
        table.frame[old],
        role=table.role(old),
        unit=table.units.get(old, ""),
        limit=table.limits.get(old),
        stray=table.stray_text.get(old),
    )
    return replace(copied, frame=table.frame.rename(columns={old: new}))

"""How full and how varied each column is."""

from dataclasses import dataclass

import numpy as np

from algorithms.cache import stage
from algorithms.messages import Message, message, tr
from algorithms.progress import Progress, silent
from algorithms.tables.loading import load_table
from algorithms.tables.options import Role
from algorithms.tables.source import TableSource
from algorithms.tables.table import Table

_REASONS = {
    Role.MEASUREMENT: message("a measurement"),
    Role.CATEGORY: message("a category"),
    Role.CODE: message("a code"),
    Role.IDENTIFIER: message("an identifier"),
    Role.WELL: message("a well, hole or site"),
    Role.DEPTH: message("a depth"),
    Role.COORDINATE: message("a coordinate"),
    Role.DATE: message("a date"),
    Role.WEIGHT: message("a weight"),
    Role.TEXT: message("free text"),
}


@dataclass(frozen=True)
class Profile:
    name: str
    role: Role
    numeric: bool
    rows: int
    distinct: int
    missing: int
    whole: bool
    """Every value is a whole number. With few of them, such a column may be a set of codes."""

    @property
    def mostly_empty(self) -> bool:
        return 2 * self.missing > self.rows

    @property
    def informative(self) -> bool:
        return self.distinct > 1 and not self.mostly_empty

    @property
    def names_each_row(self) -> bool:
        return self.distinct == self.rows - self.missing

    @property
    def description(self) -> Message:
        """The reason shown when such a column starts switched off."""
        if self.mostly_empty:
            return message("mostly empty")
        return _REASONS[self.role] if self.distinct > 1 else message("constant")


@stage
def profile_columns(source: TableSource, progress: Progress = silent) -> dict[str, Profile]:
    table = load_table(source, progress)
    profiles = {}
    for done, name in enumerate(table.columns):
        progress(done / len(table.columns), tr("Looking at the columns"))
        profiles[name] = profile_column(table, name)
    return profiles


def profile_column(table: Table, name: str) -> Profile:
    present = table.frame[name]
    if present.hasnans:
        present = present.dropna()
    if present.dtype == np.float64:
        values = np.unique(present.to_numpy())
        distinct, whole = len(values), bool(np.all(values == np.round(values)))
    else:
        distinct, whole = present.nunique(), False
    return Profile(
        name,
        role=table.role(name),
        numeric=table.is_numeric(name),
        rows=len(table),
        distinct=distinct,
        missing=len(table) - len(present),
        whole=whole,
    )

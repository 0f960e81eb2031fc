"""What a column is for, judged from its name and its values."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.cache import stage
from algorithms.progress import Progress, silent
from algorithms.tables.dates import look_like_dates
from algorithms.tables.loading import load_table
from algorithms.tables.naming import Kind, kind_by_name
from algorithms.tables.source import TableSource
from algorithms.tables.table import Table, folded

__all__ = ["FEW_VALUES", "Kind", "Profile", "kind_by_name", "profile_column", "profile_columns"]

MOSTLY = 0.5
FEW_VALUES = 12


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    numeric: bool
    distinct: int
    missing: int
    whole: bool
    """Every value is a whole number. With FEW_VALUES or fewer, such a column may be a set of codes."""


@stage
def profile_columns(source: TableSource, progress: Progress = silent) -> dict[str, Profile]:
    table = load_table(source, progress)
    profiles = {}
    for done, name in enumerate(table.columns):
        progress(done / len(table.columns), "Looking at the columns")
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
    kind = _kind(table, name, present, distinct, whole)
    return Profile(name, kind, table.is_numeric(name), distinct, len(table) - len(present), whole)


def _kind(table: Table, name: str, present: pd.Series, distinct: int, whole: bool) -> Kind:
    if len(present) < MOSTLY * len(table):
        return Kind.MOSTLY_EMPTY
    if distinct <= 1:
        return Kind.CONSTANT
    if table.is_date(name) or (not table.is_numeric(name) and look_like_dates(map(str, present.iloc[:50]))):
        return Kind.DATE
    numeric, named = table.is_numeric(name), kind_by_name(name)
    varied = distinct > FEW_VALUES or distinct == len(present)
    if named is Kind.GROUP and (whole or not numeric or distinct < len(present) / 2):
        return Kind.IDENTIFIER if distinct == len(present) else Kind.GROUP
    if named is Kind.IDENTIFIER and varied:
        return named
    if named in (Kind.DEPTH, Kind.COORDINATE) and numeric and varied and not _is_element(table, name):
        return named
    if numeric:
        counts_rows = whole and distinct > FEW_VALUES and bool(np.all(np.diff(present.to_numpy()) == 1))
        return Kind.IDENTIFIER if counts_rows else Kind.MEASUREMENT
    if distinct > FEW_VALUES and distinct > MOSTLY * len(present):
        wordy = np.mean([str(text).count(" ") for text in present.iloc[:200]]) >= 2
        return Kind.FREE_TEXT if wordy else Kind.IDENTIFIER
    return Kind.CATEGORY


def _is_element(table: Table, name: str) -> bool:
    """Y with no X beside it is yttrium."""
    return folded(name) == "y" and table.find("x") is None

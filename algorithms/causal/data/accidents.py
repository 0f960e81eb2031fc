"""Rows that belong to one accident, as in a register with a row for each person or vehicle.

Taken for separate cases, they would let a rare label, such as a street, foretell one row's outcome from its fellow's.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.arrays import Codes, Flags, Indices
from algorithms.causal.data.register import Register
from algorithms.tables import Role
from algorithms.tables.profiles import Profile

MOST_ROWS_EACH = 20
"""On average, for the values of a column that tells accidents apart."""
FEWEST_PAIRS, FEWEST_REPEATS = 30, 0.05
ALIKE, SAME = 0.1, 0.9
"""Cohen's kappa for the outcomes of an accident's rows: they depend on each other; they are the accident's own."""
STANDARD_ERRORS = 4
_KEYS = (Role.IDENTIFIER, Role.DATE, Role.COORDINATE, Role.TEXT)


@dataclass(frozen=True, eq=False)
class Accidents:
    keys: tuple[str, ...]
    """The columns in which an accident's rows agree."""
    numbers: tuple[str, ...]
    """Those that tell nearly all accidents apart by themselves."""
    of_row: Indices
    counted: Flags
    """One row of each accident, by lot, if the outcome is the accident's own. Otherwise every row."""


def accidents_of(register: Register, outcome: Codes, seed: int) -> Accidents | None:
    """None if the rows are separate cases."""
    frame = register.table.frame
    if not frame.index.is_unique:
        return None
    values = {
        name: pd.factorize(frame[name], sort=True)[0]
        for name, profile in register.profiles.items()
        if _may_be_key(profile)
    }
    keys = [name for name, codes in values.items() if _agreement(codes, outcome) > ALIKE]
    if not keys:
        return None
    of_row = _combined([values[name] for name in keys])
    # The rows of one mine or one employer are alike too, but they do not share a day.
    if dates := [name for name, it in register.profiles.items() if it.role is Role.DATE and not it.mostly_empty]:
        by_day = {name: _combined([of_row, pd.factorize(frame[name])[0]]) for name in dates}
        date = min(by_day, key=lambda name: int(by_day[name].max()))
        keys, of_row = list(dict.fromkeys([*keys, date])), by_day[date]
    shuffled = np.random.default_rng(seed).permutation(len(of_row))
    drawn = shuffled[np.argsort(outcome[shuffled] < 0, kind="stable")]
    first = drawn[np.unique(of_row[drawn], return_index=True)[1]]
    if len(first) > (1 - FEWEST_REPEATS) * len(of_row) or (agreement := _agreement(of_row, outcome)) <= ALIKE:
        return None
    counted = np.full(len(of_row), agreement < SAME)
    counted[first] = True
    numbers = [name for name, codes in values.items() if name in keys and codes.max() > SAME * np.sum(codes[first] >= 0)]
    return Accidents(keys=tuple(keys), numbers=tuple(numbers), of_row=of_row, counted=counted)


def folds_by_lot(accidents: Indices, folds: int, seed: int) -> Indices:
    """Each row's fold. An accident's rows stay together."""
    distinct, which = np.unique(accidents, return_inverse=True)
    return np.asarray(np.random.default_rng(seed).permutation(len(distinct))[which] % folds)


def _may_be_key(profile: Profile) -> bool:
    present = profile.rows - profile.missing
    repeats = present / MOST_ROWS_EACH < profile.distinct <= present - FEWEST_PAIRS
    return repeats and (profile.role in _KEYS or profile.whole) and not profile.mostly_empty


def _combined(keys: list[Indices]) -> Indices:
    """Rows that agree in every key get one number. A row with all of them blank stands alone."""
    alone = np.where(np.max(keys, axis=0) < 0, np.arange(len(keys[0])), -1)
    return pd.DataFrame(dict(enumerate([*keys, alone]))).groupby(list(range(len(keys) + 1))).ngroup().to_numpy()


def _agreement(key: Indices, outcome: Codes) -> float:
    """Kappa for rows with one value against rows with neighbouring values, so that a measurement's effect gives 0."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero((key >= 0) & (outcome >= 0)))
    rows = rows[np.argsort(key[rows], kind="stable")]
    tied, differ = np.diff(key[rows]) == 0, np.diff(outcome[rows]) != 0
    if min(tied.sum(), (~tied).sum()) < FEWEST_PAIRS:
        return 0.0
    within, across, overall = differ[tied].mean(), differ[~tied].mean(), differ.mean()
    error = np.sqrt(overall * (1 - overall) * (1 / tied.sum() + 1 / (~tied).sum()))
    return float(1 - within / across) if across - within > STANDARD_ERRORS * error else 0.0

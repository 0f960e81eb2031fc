"""Rows that belong to one accident, as in a register with a row for each person or vehicle.

Taken for separate cases, they would let a rare label, such as a street, foretell one row's outcome from its fellow's.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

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
MOST_KEYS = 4
_KEYS = (Role.IDENTIFIER, Role.DATE, Role.COORDINATE, Role.TEXT)


@dataclass(frozen=True, eq=False)
class Accidents:
    keys: tuple[str, ...]
    """The columns in which an accident's rows agree."""
    numbers: tuple[str, ...]
    """The columns that tell nearly all accidents apart by themselves."""
    of_row: Indices
    counted: Flags
    """One row of each accident, by lot, if the outcome is the accident's own. Otherwise every row."""
    design_effect: float
    """How much more a rate varies than the counted rows suggest (Kish 1965)."""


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
    if (best := _best_keys(register, values, outcome)) is None:
        return None
    keys, of_row = best
    shuffled = np.random.default_rng(seed).permutation(len(of_row))
    drawn = shuffled[np.argsort(outcome[shuffled] < 0, kind="stable")]
    first = drawn[np.unique(of_row[drawn], return_index=True)[1]]
    if len(first) > (1 - FEWEST_REPEATS) * len(of_row) or (agreement := _agreement(of_row, outcome)) <= ALIKE:
        return None
    counted = np.full(len(of_row), agreement < SAME)
    counted[first] = True
    numbers = [
        name
        for name, codes in values.items()
        if codes.max() > SAME * np.sum(codes[first] >= 0) and _agreement(codes, outcome) > SAME
    ]
    fellows = float(np.bincount(of_row[counted])[of_row[counted]].mean()) - 1
    return Accidents(
        keys=keys, numbers=tuple(numbers), of_row=of_row, counted=counted, design_effect=1 + fellows * agreement
    )


def _best_keys(
    register: Register, values: dict[str, Indices], outcome: Codes
) -> tuple[tuple[str, ...], Indices] | None:
    """One column or two, since a number may be blank or used again, and a place may see several accidents."""

    def merit(codes: Indices) -> tuple[bool, float]:
        agreement = _agreement(codes, outcome)
        return agreement > SAME, agreement * (np.sum(codes >= 0) - codes.max()) * (agreement > ALIKE)

    explained = {name: merit(codes)[1] for name, codes in values.items()}
    names = sorted(filter(explained.__getitem__, values), key=explained.__getitem__, reverse=True)[:MOST_KEYS]
    choices = [*combinations(names, 1), *combinations(names, 2)]
    # The rows of one mine or one employer are alike too, but they do not share a day.
    if dates := [name for name, it in register.profiles.items() if it.role is Role.DATE and not it.mostly_empty]:
        choices = [tuple(dict.fromkeys([*keys, date])) for keys in choices for date in dates[:MOST_KEYS]]
    codes = {name: pd.factorize(register.table.frame[name])[0] for name in set().union(*choices)}

    def partitions() -> Iterator[tuple[tuple[str, ...], Indices]]:
        for keys in choices:
            yield keys, (anywhere := _combined([codes[name] for name in keys]))
            # A time of day comes round again, so only rows that follow each other may be one accident.
            yield keys, np.cumsum(np.diff(anywhere, prepend=anywhere[0]) != 0)

    return max(partitions(), key=lambda it: merit(it[1]), default=None)


def folds_by_lot(accidents: Indices, folds: int, seed: int) -> Indices:
    """Each row's fold. An accident's rows stay together."""
    distinct, which = np.unique(accidents, return_inverse=True)
    return np.asarray(np.random.default_rng(seed).permutation(len(distinct))[which] % folds)


def _may_be_key(profile: Profile) -> bool:
    present = profile.rows - profile.missing
    repeats = present / MOST_ROWS_EACH < profile.distinct <= present - FEWEST_PAIRS
    return repeats and (profile.role in _KEYS or profile.whole) and not profile.mostly_empty


def _combined(keys: list[Indices]) -> Indices:
    """Rows that agree in every key get one number. A row with a blank in one stands alone."""
    numbers = np.where(np.min(keys, axis=0) < 0, np.arange(len(keys[0])) + 1, 0)
    for key in keys:
        numbers = pd.factorize(numbers * (key.max() + 2) + key + 1)[0]
    return numbers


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

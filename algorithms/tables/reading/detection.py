"""Below detection, however it is written: <0.01, BDL, 0.05L, -0.01 or a blank."""

import numpy as np

from algorithms.arrays import Flags, Floats
from algorithms.tables.options import ReadOptions

SHARE_OF_LIMIT = {"half": 0.5, "limit": 1.0, "zero": 0.0, "missing": np.nan}
MOST_LIMITS = 12
"""A database that spans decades has several limits for an element. More negative values than this are readings."""
NOT_ANALYSED = (9, 99, 999, 9999, 5555, 6666, 7777, 8888)
"""Negated, these are customary codes for a sample that was lost or not analysed."""


def value_below(limits: Floats, options: ReadOptions) -> Floats:
    return limits * SHARE_OF_LIMIT[options.below_detection]


def negative_codes(values: Floats) -> tuple[Flags, Flags]:
    """Among grades, the cells that hold minus a detection limit, and those that hold a code for no value.

    Limits are a few round numbers. An instrument's own negative readings are many and ragged, and stay.
    """
    negative = values < 0
    none = np.zeros(len(values), dtype=bool)
    sizes = np.unique(-values[negative])
    if not 0 < len(sizes) <= MOST_LIMITS:
        return none, none
    absent = np.isin(sizes, NOT_ANALYSED)
    if not all(map(_is_round, sizes[~absent])):
        return none, none
    coded = np.isin(-values, sizes[absent])
    return negative & ~coded, coded


def usual_limit(values: Floats, below: Flags) -> float | None:
    """The commonest stated limit or, where only words say "not detected", the least that was measured."""
    if not below.any():
        return None
    stated, counts = np.unique(values[below & (values > 0)], return_counts=True)
    return float(stated[counts.argmax()]) if len(stated) else least_measured(values)


def least_measured(values: Floats) -> float | None:
    positive = values[values > 0]
    return float(positive.min()) if len(positive) else None


def blanks_look_undetected(values: Floats) -> bool:
    """There are blanks, and the values are cut off at the low end instead of thinning out there."""
    present = values[~np.isnan(values)]
    if len(present) == len(values) or len(present) < 5 or present.min() <= 0:
        return False
    logs = np.log(present)
    lowest_tenth = np.mean(logs <= logs.min() + 0.1 * np.ptp(logs))
    return bool(np.ptp(logs) > 0 and lowest_tenth >= 0.15)


def _is_round(size: float) -> bool:
    """One significant digit, or such as 15 and 0.025."""
    digits = f"{size:.6e}".split("e")[0].replace(".", "").rstrip("0")
    return len(digits) == 1 or (len(digits) == 2 and digits[1] == "5")

"""Finding the customary codes for "no data" that a raster uses without declaring them."""

import numpy as np

from algorithms.arrays import Array

CERTAIN_CODES = (-99999.0, -999999.0, -32768.0, -32767.0, -2147483648.0)
POSSIBLE_CODES = (
    -99.0,
    -99.9,
    -99.99,
    -999.0,
    -999.25,
    -999.9,
    -999.99,
    -9999.0,
    -9999.9,
    -9999.99,
    -99999.9,
    -88888.0,
)
HIGH_CODES = (9999.0, 99999.0, 999999.0, 32767.0, 65535.0)
NEAR = 0.05
SPIKE = 5
"""A code is this many times commoner than any real value near it; a surface that passes through it is not."""


def undeclared_codes(values: Array, low: float, high: float) -> list[float]:
    """The codes in a window of cells whose values run from `low` to `high`."""
    found = []
    for code in (*CERTAIN_CODES, *POSSIBLE_CODES, *HIGH_CODES):
        held = values.dtype.type(code)
        # Nothing real lies above a high code.
        if not low <= held <= high or (code in HIGH_CODES and held < high):
            continue
        cells = (values == held) | (values == np.float32(code))
        if cells.any() and (code in CERTAIN_CODES or _stands_out(values[~cells], code, int(cells.sum()))):
            found.append(code)
    return found


def _stands_out(others: Array, code: float, count: int) -> bool:
    near = others[np.abs(others - code) <= NEAR * abs(code)]
    if len(near):
        return bool(count > SPIKE * np.unique(near, return_counts=True)[1].max())
    # A lone cell is a code only if it lies far beyond the rest, not at the tail of a rough surface.
    return count > SPIKE or not np.any(np.abs(others - code) <= abs(code) / 2)

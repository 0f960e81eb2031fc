"""Counting rows by their states. Codes are laid out (variables, rows), with -1 for a missing cell."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from algorithms.arrays import Array, Codes, Floats, Indices


def _cell_numbers(columns: Sequence[Array], shape: Sequence[int], rows: int) -> Array:
    """Each row's place in a flattened table, in few bytes since those are quicker to add up."""
    cells: Array = np.zeros(rows, dtype=np.int16 if math.prod(shape) < 2**15 else np.intp)
    for column, size in zip(columns, shape, strict=True):
        cells *= size
        cells += column
    return cells


def tally(codes: Codes, variables: Sequence[int], sizes: Sequence[int], weights: Array | None = None) -> Floats:
    """The rows in each combination of states, leaving out those that miss one of the variables."""
    shape, columns = [sizes[variable] for variable in variables], [codes[variable] for variable in variables]
    cells, size = _cell_numbers(columns, shape, codes.shape[1]), math.prod(shape)
    for column in columns:
        if column.min(initial=0) < 0:
            cells[column < 0] = size
    return np.bincount(cells, weights, size + 1)[:size].reshape(shape).astype(float)


def distinct_rows(codes: Codes) -> tuple[Codes, Indices]:
    """The different rows, in order of first appearance, and which of them each row is."""
    which, span = np.zeros(codes.shape[1], dtype=np.intp), 1
    for column in codes:
        size = int(column.max(initial=0)) + 2
        if span * size >= 2**62:
            which, span = pd.factorize(which)[0], codes.shape[1]
        which, span = which * size + column + 1, span * size
    which, values = pd.factorize(which)
    example = np.empty(len(values), dtype=np.intp)
    example[which] = np.arange(len(which))
    return codes.take(example, axis=1), which

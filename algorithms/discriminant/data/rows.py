"""Ways to take a large table's rows a piece at a time."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Indices

CELLS_AT_ONCE = 400_000


def pieces(rows: int, columns: int) -> Iterator[slice]:
    """Runs of rows small enough to stay in the processor's cache and to be cancelled between."""
    size = max(256, CELLS_AT_ONCE // max(1, columns))
    return (slice(start, start + size) for start in range(0, rows, size))


def thinned(rows: Indices, most: int) -> Indices:
    """At most `most` of the rows, in order; always the same ones."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def rows_by_code(codes: Indices, count: int) -> list[Indices]:
    """The positions that hold each of the codes 0 to count - 1."""
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1])

"""Each variable on its own, and the pairs that say the same thing."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import rows_by_code, thinned
from algorithms.discriminant.data.scatter import Scatter

SIGNIFICANCE = 0.05
HIGH_CORRELATION = 0.9
ROWS_FOR_QUANTILES = 1_000
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, eq=False)
class Screening:
    """One-way analysis of variance for each of the p variables; NaN where a variable does not vary."""

    wilks: Floats
    f: Floats
    p: Floats


def screen(scatter: Scatter) -> Screening:
    from scipy.special import fdtrc

    between = len(scatter.counts) - 1
    ratio = np.where(scatter.varies, scatter.counts @ scatter.offsets**2 / scatter.spread**2, np.nan)
    freedom: Floats | int = scatter.freedom
    if (measured := scatter.measured) is not None:
        centre = (measured * scatter.offsets).sum(axis=0) / np.maximum(measured.sum(axis=0), 1)
        freedom = np.maximum(measured.sum(axis=0) - np.count_nonzero(measured, axis=0), 1)
        squares = (measured * (scatter.offsets - centre) ** 2).sum(axis=0)
        ratio = np.where(scatter.varies, squares / scatter.spread**2 * scatter.freedom / freedom, np.nan)
    f = ratio * freedom / between
    return Screening(1 / (1 + ratio), f, fdtrc(between, freedom, f))


def passes_screen(scatter: Scatter, candidates: Flags) -> Flags:
    """Keep variables whose means differ, unless they echo a stronger one that is kept."""
    screening, kept = screen(scatter), np.zeros(len(candidates), dtype=bool)
    for variable in np.argsort(screening.wilks, kind="stable"):
        if candidates[variable] and screening.p[variable] <= SIGNIFICANCE:
            kept[variable] = not np.any(np.abs(scatter.correlation[variable, kept]) > HIGH_CORRELATION)
    return kept


def correlated_pairs(scatter: Scatter) -> Indices:
    """(pairs, 2) variables whose pooled correlation is high."""
    return np.argwhere(np.triu(np.abs(scatter.correlation) > HIGH_CORRELATION, 1))


def class_quantiles(values: Floats, labels: Indices, classes: int) -> Floats:
    """(p, g, 5): the 5th, 25th, 50th, 75th and 95th percentiles, for drawing; a large class is sampled."""
    blocks = (values[thinned(rows, ROWS_FOR_QUANTILES)] for rows in rows_by_code(labels, classes))
    found = []
    for block in (np.sort(block.T) for block in blocks):
        last = np.maximum(np.isfinite(block).sum(axis=1) - 1, 0)
        found.append(np.take_along_axis(block, np.rint(np.outer(last, QUANTILES)).astype(np.intp), axis=1))
    return np.array(found).transpose(1, 0, 2)

"""Each variable on its own, and the pairs that say the same thing."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import rows_by_code, thinned
from algorithms.discriminant.data.scatter import Scatter

SIGNIFICANCE = 0.05
HIGH_CORRELATION = 0.9
ROWS_FOR_QUANTILES = 1_000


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
    f = ratio * scatter.freedom / between
    return Screening(1 / (1 + ratio), f, fdtrc(between, scatter.freedom, f))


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
    found = [np.percentile(np.sort(block.T), [5, 25, 50, 75, 95], axis=1) for block in blocks]
    return np.array(found).transpose(2, 0, 1)

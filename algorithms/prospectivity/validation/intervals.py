"""95 % intervals that allow for deposits lying in clusters."""

import numpy as np
from scipy.special import stdtrit

from algorithms.arrays import Floats, Indices
from algorithms.evaluation import Z_95, wilson_interval


def clustered_interval(shares: Floats, squares: Indices, ranks: bool = True) -> tuple[float, float]:
    """Wilson's interval for the mean of (repeats, deposits) `shares`, NaN where a deposit was not tested.

    The trials are as many as give the larger of two variances: a jackknife's that deletes one square at a time,
    widened by Student's t; and that of independent deposits, which for `ranks` is Hanley and McNeil's (1982).
    """
    variances, effective = [], []
    for own, square in zip(shares, squares, strict=True):
        tested = ~np.isnan(own)
        group = np.unique(square[tested], return_inverse=True)[1]
        counts, sums = np.bincount(group), np.bincount(group, own[tested])
        if len(counts) > 1:
            variances.append((len(counts) - 1) * np.var((sums.sum() - sums) / (counts.sum() - counts)))
            effective.append(counts.sum() ** 2 / (counts @ counts))
    if not variances:
        return 0.0, 1.0
    mean = float(np.nanmean(shares))
    variance = float(np.mean(variances) * (stdtrit(max(np.mean(effective) - 1, 1), 0.975) / Z_95) ** 2)
    trials = (
        int(np.count_nonzero(~np.isnan(shares)))
        / len(shares)
        * (min(3.0, (1 + mean) / max(mean, 1e-9)) if ranks else 1)
    )
    if variance > 0:
        trials = min(trials, max(1.0, mean * (1 - mean) / variance))
    return wilson_interval(mean * trials, trials)

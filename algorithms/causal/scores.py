"""Scores and probability tables from a family's counts, whose last axis is the node's own state."""

import math

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.study import Score

PRIOR_ROWS = 1.0
"""BDeu's equivalent sample size, for the score and for the tables."""
TIE = 1e-7
"""Scores closer than this are equal; equivalent graphs differ by rounding alone."""


def penalty(score: Score, rows: float) -> float:
    """The price of one parameter. Where BDeu and K2 need one, for an additive table, it is BIC's."""
    return 1.0 if score == "aic" else math.log(max(rows, 1)) / 2


def log_likelihood(counts: Floats) -> float:
    return _sum_n_log_n(counts) - _sum_n_log_n(counts.sum(axis=-1, keepdims=True))


def family_score(counts: Floats, score: Score) -> float:
    """Larger is better; natural logarithms (Schwarz 1978; Cooper and Herskovits 1992; Heckerman et al. 1995)."""
    states = counts.shape[-1]
    if score in ("bic", "aic"):
        parameters: int = counts.size // states * (states - 1)
        return log_likelihood(counts) - penalty(score, float(counts.sum())) * parameters
    from scipy.special import gammaln

    prior = 1.0 if score == "k2" else PRIOR_ROWS / counts.size
    cells = gammaln(counts + prior) - gammaln(prior)
    return float(cells.sum() - np.sum(gammaln(counts.sum(axis=-1) + prior * states) - gammaln(prior * states)))


def probabilities(counts: Floats, prior_rows: float) -> Floats:
    """With no prior this is the maximum-likelihood table, uniform for a combination that was never seen."""
    padded = counts + prior_rows / counts.size
    totals = padded.sum(axis=-1, keepdims=True)
    return np.asarray(np.divide(padded, totals, out=np.full(counts.shape, 1 / counts.shape[-1]), where=totals > 0))


def _sum_n_log_n(counts: Floats) -> float:
    seen = counts[counts > 0]
    return float(seen @ np.log(seen))

"""Scores and probability tables from a family's counts, whose last axis is the node's own state."""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.study import Score

SMALL_TABLE = 4_096
PRIOR_ROWS = 1.0
"""BDeu's equivalent sample size, for the score and for the tables."""
FEWEST_PRICED = 12
"""Keeps the lighter penalty above AIC's."""
TIE = 1e-7
"""Scores closer than this are equal; equivalent graphs differ by rounding alone."""


def penalty(score: Score, rows: float) -> float:
    """The price of one parameter. Where BDeu and K2 need one, for an additive table, it is BIC's."""
    return 1.0 if score == "aic" else math.log(max(rows, 1)) / 2


def event_penalty(counts: Floats, candidates: int) -> float:
    """The price of one of the outcome's parameters, at which about one candidate gets in by chance.

    It rises slowly with the events, since a weak factor adds ever less to a prediction that rests on many.
    """
    return math.log(max(math.sqrt(counts.min()), candidates, FEWEST_PRICED)) / 2


def prior_of(score: Score) -> float:
    """0 for a penalised likelihood, positive for BDeu, negative for K2."""
    return {"bdeu": PRIOR_ROWS, "k2": -1.0}.get(score, 0.0)


def log_likelihood(counts: Floats) -> float:
    return _scored(counts, penalty=0.0, prior_rows=0.0)


def family_score(counts: Floats, score: Score) -> float:
    """Larger is better; natural logarithms (Schwarz 1978; Cooper and Herskovits 1992; Heckerman et al. 1995)."""
    price = 0.0 if prior_of(score) else penalty(score, float(counts.sum()))
    return _scored(counts, penalty=price, prior_rows=prior_of(score))


def score_of_counts(counts: Any, cells: int, states: int, n_log_n: Any, penalty: float, prior_rows: float) -> float:
    """The one definition of every score, which is also compiled into the search's kernels.

    `counts` is flat, and may leave out the combinations of the parents' states that were never seen.
    """
    prior = prior_rows / cells if prior_rows >= 0 else 1.0
    score = -penalty * (cells // states) * (states - 1)
    for combination in range(len(counts) // states):
        total = 0
        for state in range(states):
            count = counts[combination * states + state]
            if count:
                total += count
                score += math.lgamma(prior + count) - math.lgamma(prior) if prior else n_log_n[count]
        if total:
            score -= math.lgamma(prior * states + total) - math.lgamma(prior * states) if prior else n_log_n[total]
    return score


@lru_cache(maxsize=4)
def n_log_n(size: int) -> Floats:
    """n ln n for each count below `size`."""
    counts = np.arange(size, dtype=float)
    return np.asarray(counts * np.log(np.maximum(counts, 1)))


def probabilities(counts: Floats, prior_rows: float) -> Floats:
    """With no prior this is the maximum-likelihood table, uniform for a combination that was never seen."""
    padded = counts + prior_rows / counts.size
    totals = padded.sum(axis=-1, keepdims=True)
    return np.asarray(np.divide(padded, totals, out=np.full(counts.shape, 1 / counts.shape[-1]), where=totals > 0))


def _scored(counts: Floats, penalty: float, prior_rows: float) -> float:
    by_combination = counts.reshape(-1, counts.shape[-1])
    whole = np.rint(by_combination[by_combination.any(axis=1)]).astype(np.int64).ravel()
    table = n_log_n(1 << int(whole.sum()).bit_length())
    # Loading numba takes longer than a small table does without it.
    score = score_of_counts if whole.size <= SMALL_TABLE else _compiled_score()
    return float(score(whole, counts.size, counts.shape[-1], table, penalty, prior_rows))


@cache
def _compiled_score() -> Any:
    import numba

    return numba.njit(cache=True, nogil=True)(score_of_counts)

"""Choosing the outcome's direct factors, and telling the firm ones from the tentative."""

import math
from collections.abc import Sequence

from algorithms.arrays import Codes, Floats
from algorithms.causal.data.counting import tally
from algorithms.causal.data.records import Records
from algorithms.causal.data.scores import TIE, event_penalty, log_likelihood, penalty
from algorithms.causal.structure.additive import choose_parents, fit_additive
from algorithms.causal.structure.fitting import Fit
from algorithms.causal.study import AFTER_EVENT, Learning, Score
from algorithms.progress import Progress

FALSE_ALARMS = 0.025
"""The chance that any of the candidates passes for a firm factor when none matters."""


def form_score(learning: Learning) -> Score:
    """What decides between a full and an additive table. BDeu and K2 have no additive form, so BIC stands in."""
    return "aic" if learning.score == "aic" else "bic"


def choose_factors(
    codes: Codes,
    *,
    sizes: Sequence[int],
    outcome: int,
    candidates: Sequence[int],
    required: Sequence[int],
    of_full_table: list[int],
    learning: Learning,
    weights: Floats | None,
    for_event: bool,
    progress: Progress,
) -> list[int]:
    """The parents of the best additive table, or those of the best full one if that scores higher."""
    totals = tally(codes, [outcome], sizes, weights)
    lighter = for_event and learning.score == "bic"
    price = event_penalty(totals, len(candidates)) if lighter else penalty(learning.score, totals.sum())
    parents, score = choose_parents(
        codes,
        sizes=sizes,
        outcome=outcome,
        candidates=[at for at in candidates if sizes[at] > 1],
        required=required,
        most=learning.most_parents,
        penalty=price,
        weights=weights,
        progress=progress,
    )
    likelihood, parameters = _fitted(tally(codes, [*of_full_table, outcome], sizes, weights), additive=False)
    is_better = learning.outcome_table == "additive" or score > likelihood - price * parameters + TIE
    return parents if is_better else of_full_table


def tentative_factors(fit: Fit, records: Records) -> frozenset[int]:
    """The parents that fail BIC, or that the best of so many candidates could match by chance (Bonferroni).

    The weakest goes first and the rest are judged anew, so that two columns that say the same do not both fail.
    """
    from scipy.special import chdtrc  # Slow to load, and a network with no outcome does without.

    parents, counts, additive = list(fit.members[:-1]), fit.counts, fit.additive is not None
    price = penalty("bic", counts.sum())
    candidates = sum(tier != AFTER_EVENT for tier in records.tiers) - 1
    while parents:
        likelihood, parameters = _fitted(counts, additive)
        failing = {}
        for axis in range(len(parents)):
            reduced, fewer = _fitted(counts.sum(axis=axis), additive)
            gain, extra = max(likelihood - reduced, 0), max(parameters - fewer, 1)
            chance = chdtrc(extra, 2 * gain / records.variance_inflation(parents[axis]))
            if gain <= price * extra or chance * candidates > FALSE_ALARMS:
                failing[axis] = gain - price * extra
        if not failing:
            break
        weakest = min(failing, key=failing.__getitem__)
        counts = counts.sum(axis=weakest)
        del parents[weakest]
    return frozenset(fit.members[:-1]) - frozenset(parents)


def _fitted(counts: Floats, additive: bool) -> tuple[float, int]:
    """The log-likelihood and the number of parameters."""
    *sizes, states = counts.shape
    if additive:
        return fit_additive(counts).log_likelihood, (1 + sum(sizes) - len(sizes)) * (states - 1)
    return log_likelihood(counts), math.prod(sizes) * (states - 1)

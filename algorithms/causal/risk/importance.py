"""How much each cause matters to the event (Fussell 1975; Birnbaum 1969; Vesely et al. 1983)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from algorithms.causal.risk.question import Question, share_of_event
from algorithms.network.derivatives import Slopes, upstream_of

TIE = 1e-9


@dataclass(frozen=True)
class Importance:
    name: str
    root: bool
    direct: bool
    riskiest: str
    safest: str
    prior: float
    posterior: float
    """Of the riskiest state, under the evidence: before and given the event."""
    risk: float
    highest: float
    lowest: float
    """The event's probability as it is, and with the node forced to its riskiest and its safest state."""

    @property
    def fall(self) -> float:
        # The two come from different sums, so equal ones can differ by rounding.
        return 0.0 if self.risk - self.lowest < 1e-14 * self.risk else self.risk - self.lowest

    @property
    def fussell_vesely(self) -> float:
        return self.fall / self.risk if self.risk else math.nan

    @property
    def birnbaum(self) -> float:
        return self.highest - self.lowest

    @property
    def achievement_worth(self) -> float:
        return self.highest / self.risk if self.risk else math.nan

    @property
    def reduction_worth(self) -> float:
        return self.risk / self.lowest if self.lowest else math.inf


def importance_of(question: Question, slopes: Slopes) -> tuple[Importance, ...]:
    """Every node upstream of the outcome that the evidence leaves open, the largest Fussell-Vesely first."""
    network, risk, found = question.network, float(share_of_event(slopes.total)), []
    for node in sorted(upstream_of(network, [question.outcome]) - question.fixed - {question.outcome}):
        rates, marginal = share_of_event(slopes.forced(node)), slopes.marginal(node)
        rates = np.nan_to_num(rates, nan=risk)
        # Of states that tie, the first is the failure and the last is the safe one, as in a gate.
        riskiest, safest = int(np.argmax(rates)), len(rates) - 1 - int(np.argmin(rates[::-1]))
        importance = Importance(
            name=network.names[node],
            root=not network.parents[node],
            direct=node in network.parents[question.outcome],
            riskiest=network.states[node][riskiest],
            safest=network.states[node][safest],
            prior=float(marginal[riskiest].sum() / slopes.total.sum()),
            posterior=float(marginal[riskiest, 0] / slopes.total[0]) if risk else math.nan,
            risk=risk,
            highest=float(rates[riskiest]),
            lowest=float(rates[safest]),
        )
        found.append(importance)
    return tuple(sorted(found, key=lambda each: (-round(each.fall / (risk or 1), 10), -each.birnbaum)))


def leading_roots(causes: Iterable[Importance]) -> list[str]:
    roots = [cause for cause in causes if cause.root and cause.fussell_vesely > TIE]
    return [root.name for root in roots if root.fussell_vesely >= roots[0].fussell_vesely - TIE]

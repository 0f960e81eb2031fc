"""How much each cause matters to the event (Fussell 1975; Birnbaum 1969; Vesely et al. 1983)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from algorithms.causal.risk.question import Question, share_of_event
from algorithms.network.derivatives import Slopes, upstream_of
from algorithms.network.gates import lists_safe_state_first
from algorithms.network.graph import Network

TIE, ROUNDING = 1e-9, 1e-14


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
        return 0.0 if abs(self.risk - self.lowest) <= ROUNDING * self.risk else self.risk - self.lowest

    @property
    def fussell_vesely(self) -> float:
        return self.fall / self.risk if self.risk else math.nan

    @property
    def birnbaum(self) -> float:
        return 0.0 if abs(self.highest - self.lowest) <= ROUNDING * self.risk else self.highest - self.lowest

    @property
    def achievement_worth(self) -> float:
        return self.highest / self.risk if self.risk else math.nan

    @property
    def reduction_worth(self) -> float:
        return self.risk / self.lowest if self.lowest else math.inf


def importance_of(question: Question, slopes: Slopes) -> tuple[Importance, ...]:
    """Every node upstream of the outcome that the evidence leaves open, the largest Fussell-Vesely first."""
    network, risk, found = question.network, float(share_of_event(slopes.total)), []
    totals = slopes.total.tolist()
    constants = {node for node in network.gates if not network.parents[node]}
    for node in sorted(upstream_of(network, [question.outcome]) - question.fixed - constants - {question.outcome}):
        # Plain numbers, since arrays this short cost more than they save.
        rates = [event / (event + rest) if event + rest > 0 else risk for event, rest in slopes.forced(node).tolist()]
        riskiest, safest = rates.index(max(rates)), len(rates) - 1 - rates[::-1].index(min(rates))
        if rates[riskiest] - rates[safest] <= ROUNDING * risk:
            # Where rounding alone would decide, the states' names do, as in a gate.
            ends = (0, len(rates) - 1)
            riskiest, safest = ends[::-1] if lists_safe_state_first(network.states[node]) else ends
        marginal = slopes.marginal(node).tolist()
        if sum(marginal[safest]) < sum(marginal[riskiest]) and _is_failure(network, node, safest):
            # Behind a NOT a failure can lower the risk. Bringing it about is no remedy, so its measures turn negative.
            riskiest, safest = safest, riskiest
        with_event, without = marginal[riskiest]
        importance = Importance(
            name=network.names[node],
            root=not network.parents[node],
            direct=node in network.parents[question.outcome],
            riskiest=network.states[node][riskiest],
            safest=network.states[node][safest],
            prior=(with_event + without) / sum(totals),
            posterior=with_event / totals[0] if risk else math.nan,
            risk=risk,
            highest=rates[riskiest],
            lowest=rates[safest],
        )
        found.append(importance)
    return tuple(sorted(found, key=lambda each: (-round(each.fall / (risk or 1), 10), -each.birnbaum)))


def _is_failure(network: Network, node: int, state: int) -> bool:
    """Whether the state is named as a failure, of an event that feeds only logic gates."""
    states = network.states[node]
    is_named = len(states) == 2 and lists_safe_state_first((states[1 - state], states[state]))
    return is_named and all(it in network.gates and not network.gates[it].is_noisy for it in network.graph[node])


def leading_roots(causes: Iterable[Importance]) -> list[str]:
    roots = [cause for cause in causes if cause.root and cause.fussell_vesely > TIE]
    # A plant model's switches are events with a probability of 1. They are named only if nothing else is left.
    roots = [root for root in roots if root.prior < 1 - TIE] or roots
    return [root.name for root in roots if root.fussell_vesely >= roots[0].fussell_vesely - TIE]

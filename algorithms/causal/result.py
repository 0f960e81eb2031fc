"""What a causal analysis finds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import networkx as nx

from algorithms.causal import wording
from algorithms.causal.effects.analysed import Analysed
from algorithms.causal.effects.ranking import Ranked
from algorithms.causal.risk.frames import risk_summary
from algorithms.causal.study import Study
from algorithms.network.graph import Point
from algorithms.network.layout import place_nodes, unfolded_nodes
from algorithms.notices import Notice

PRESENTATION = ("theta", "positions", "focus_positions")


@dataclass(frozen=True, eq=False)
class Result(Analysed):
    """A network, and what drives its outcome.

    Attributes
    ----------
    answer
        The finding, in sentences.
    network
        The graph and its tables.
    case
        The ranked `factors` of the chosen case, if there is one.
    notices
        What was done to the data, and what limits the answer.
    """

    @property
    def event_name(self) -> str:
        """As in 'injury = serious or fatal'."""
        return wording.event_name(self)

    @cached_property
    def answer(self) -> str:
        return wording.answer(self)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return (
            *wording.ranking_notices(self),
            *(self.risk.notices if self.risk else ()),
            *self.cautions,
            *self.model.notices,
        )

    @cached_property
    def positions(self) -> dict[str, Point]:
        return place_nodes(self.network, range(len(self.network.names)), self.study.positions, whole=True)

    @cached_property
    def shown_positions(self) -> dict[str, Point]:
        """Without the nodes that are folded away."""
        shown = unfolded_nodes(self.network, self.study.risk.folded)
        return place_nodes(self.network, shown, self.study.positions, whole=True)

    @cached_property
    def focus_positions(self) -> dict[str, Point]:
        """Of the outcome and its ancestors alone."""
        if self.outcome is None:
            return self.positions
        shown = sorted({self.outcome, *nx.ancestors(self.network.graph, self.outcome)})
        return place_nodes(self.network, shown, self.study.focus_positions, whole=False)

    def adjusted(self, study: Study) -> "Result | None":
        """The result of a study that differs at most in theta and in the nodes' positions; otherwise None."""
        if any(value != getattr(self.study, name) for name, value in study if name not in PRESENTATION):
            return None
        case, events = (
            ranking.findings.at(study.theta) if ranking and ranking.theta != study.theta else ranking
            for ranking in (self.case, self.events)
        )
        return replace(self, study=study, case=case, events=events)

    def summary(self) -> dict[str, Any]:
        network, ranking, interventions = self.network, self.ranking, self.interventions
        summary: dict[str, Any] = {
            "bic": self.model.scores.get("bic"),
            "scores": dict(self.model.scores),
            "arcs": list(map(list, network.arcs)),
            "undecided_arcs": [[network.names[end] for end in arc] for arc in sorted(self.model.undecided)],
            "factors": list(map(_factor_summary, ranking.factors)) if ranking else [],
            "main_factors": list(ranking.main_factors if ranking else self.risk.leading if self.risk else ()),
        }
        if self.support is not None:
            summary["arc_support"] = [[*arc, share] for arc, share in sorted(self.support.items())]
        if self.outcome is not None:
            summary |= {
                "outcome": network.names[self.outcome],
                "event": [network.states[self.outcome][state] for state in self.event],
                "together": list(ranking.sufficient_causes) if ranking else [],
                "left_out": [
                    {
                        "name": it.name,
                        "bic_gain": it.gain,
                        "adjusted_rates": dict(zip(it.states, it.adjusted_rates.tolist(), strict=True)),
                    }
                    for it in self.omitted
                ],
            }
        if self.case and self.events:
            summary["all_events"] = list(map(_factor_summary, self.events.factors))
        if interventions:
            causes = ("name", "direct", "safest", "riskiest", "total_effect", "fall", "fall_range")
            summary |= {
                "event_rate": interventions.event_rate,
                "causes": [{key: getattr(cause, key) for key in causes} for cause in interventions.causes],
            }
        return summary | (risk_summary(self.risk) if self.risk else {})


def _factor_summary(factor: Ranked) -> dict[str, Any]:
    return {
        key: list(value) if isinstance(value, tuple) else value for key, value in vars(factor).items() if key != "node"
    }

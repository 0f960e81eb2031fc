"""What a causal analysis finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import networkx as nx

from algorithms.arrays import Floats
from algorithms.causal import wording
from algorithms.causal.layout import place_nodes
from algorithms.causal.levers import Levers
from algorithms.causal.model import Model
from algorithms.causal.omitted import Omitted
from algorithms.causal.ranking import Ranked, Ranking
from algorithms.causal.study import Study
from algorithms.io.networks.network import Arc, Network, Point
from algorithms.notices import Notice

PRESENTATION = ("theta", "positions", "focus_positions")


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    model: Model
    beliefs: tuple[Floats, ...] | None = None
    """Each node's posterior; None if the evidence is contradictory or the network too dense."""
    observed: Mapping[int, int] = field(default_factory=dict)
    intervened: Mapping[int, int] = field(default_factory=dict)
    support: Mapping[Arc, float] | None = None
    outcome: int | None = None
    event: tuple[int, ...] = ()
    case: Ranking | None = None
    events: Ranking | None = None
    """The factors over all rows in which the event occurred."""
    levers: Levers | None = None
    omitted: tuple[Omitted, ...] = ()
    obstacle: str = ""
    """Why the outcome could not be analysed, though the network stands."""
    cautions: tuple[Notice, ...] = ()
    """The notices that do not depend on theta."""

    @property
    def network(self) -> Network:
        return self.model.network

    @property
    def ranking(self) -> Ranking | None:
        """Of the chosen case, or else of all events."""
        return self.case or self.events

    @property
    def event_name(self) -> str:
        """As in 'injury = serious or fatal'."""
        return "" if self.outcome is None else wording.states_named(self.network, self.outcome, self.event)

    @cached_property
    def answer(self) -> str:
        return wording.answer(self)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return (*wording.ranking_notices(self), *self.cautions, *self.model.notices)

    @cached_property
    def positions(self) -> dict[str, Point]:
        return place_nodes(self.network, range(len(self.network.names)), self.study.positions, whole=True)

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
        network, ranking, levers = self.network, self.ranking, self.levers
        summary: dict[str, Any] = {
            "bic": self.model.scores.get("bic"),
            "scores": dict(self.model.scores),
            "arcs": list(map(list, network.arcs)),
            "undecided_arcs": [[network.names[end] for end in arc] for arc in sorted(self.model.undecided)],
            "factors": list(map(_factor_summary, ranking.factors)) if ranking else [],
            "main_factors": list(ranking.main_factors if ranking else wording.leading_roots(self)),
        }
        if self.support is not None:
            summary["arc_support"] = [[*arc, share] for arc, share in sorted(self.support.items())]
        if self.outcome is not None:
            summary |= {
                "outcome": network.names[self.outcome],
                "event": [network.states[self.outcome][state] for state in self.event],
                "together": list(ranking.together) if ranking else [],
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
        if levers:
            causes = ("name", "direct", "safest", "riskiest", "total_effect", "fall", "fall_range")
            roots = ("name", "riskiest", "prior", "posterior", "fussell_vesely")
            summary |= {
                "event_rate": levers.event_rate,
                "causes": [{key: getattr(cause, key) for key in causes} for cause in levers.causes],
                "root_causes": [{key: getattr(cause, key) for key in roots} for cause in levers.root_causes],
            }
        return summary


def _factor_summary(factor: Ranked) -> dict[str, Any]:
    return {
        key: list(value) if isinstance(value, tuple) else value for key, value in vars(factor).items() if key != "node"
    }

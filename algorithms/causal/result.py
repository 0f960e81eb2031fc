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
from algorithms.causal.validation.measures import Tested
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
    events
        The `factors` over all events, ranked by the share of the events that could be avoided.
    plan
        The `changes` that can be advised, and the share that is `avoidable` with all of them.
    validation
        The test on held-out rows; `validation.network` has the `auc` and its `interval`.
    predictions
        The `chances` of the event in the new cases, if any were given.
    notices
        What was done to the data, and what limits the answer.
    """

    @property
    def event_name(self) -> str:
        """As in 'injury = serious or fatal'."""
        return wording.event_name(self)

    @property
    def advice(self) -> str:
        """What the changes that can be advised would do together, in a sentence."""
        return wording.advice(self)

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

    def adjusted(self, study: Study) -> Result | None:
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
                "event": list(self.event_states),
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
        if self.recorded:
            summary["recorded"] = dict(self.recorded)
        if self.case and self.events:
            summary["all_events"] = list(map(_factor_summary, self.events.factors))
        if interventions:
            causes = (
                "name",
                "direct",
                "safest",
                "riskiest",
                "total_effect",
                "fall",
                "fall_range",
                "avoidable",
                "interval",
            )
            summary |= {
                "event_rate": interventions.event_rate,
                "causes": [{key: getattr(cause, key) for key in causes} for cause in interventions.causes],
            }
        if self.model.records and self.outcome is not None:
            summary |= _register_summary(self)
        return summary | (risk_summary(self.risk) if self.risk else {})


def _factor_summary(factor: Ranked) -> dict[str, Any]:
    return {
        key: list(value) if isinstance(value, tuple) else value for key, value in vars(factor).items() if key != "node"
    }


def _register_summary(result: Result) -> dict[str, Any]:
    assert result.model.records is not None
    columns, plan, validation = result.model.records.columns, result.plan, result.validation
    summary: dict[str, Any] = {
        "time": [
            {"name": it.name, "tier": it.tier, "proposed": it.proposal.tier, "reason": str(it.proposal.reason or "")}
            for it in columns
            if it.name != result.network.names[result.outcome or 0]
        ],
        "groups": {it.name: it.coding.members for it in columns if it.coding and it.coding.is_grouped},
        "validation": None,
    }
    if plan:
        summary["advice"] = {
            "standings": {name: str(standing) for name, standing in plan.standings.items()},
            "changes": [dict(vars(change)) for change in plan.changes],
            "uptake": plan.uptake,
            "avoidable": plan.avoidable,
            "interval": plan.interval,
        }
    if validation:
        others = {name: it for name, it in vars(validation).items() if isinstance(it, Tested) and name != "network"}
        summary["validation"] = {
            **_test_summary(validation.network),
            "threshold": result.threshold,
            "confusion": validation.network.confusion(result.threshold).tolist(),
            **{name: _test_summary(tested) for name, tested in others.items()},
        }
    if result.predictions:
        rows, chances = result.predictions.table.frame.index.tolist(), result.predictions.chances.tolist()
        summary["predictions"] = [
            {"row": row, "probability": chance} for row, chance in zip(rows, chances, strict=True)
        ]
    return summary


def _test_summary(tested: Tested) -> dict[str, Any]:
    return {"auc": tested.auc, "interval": list(tested.interval), "log_loss": tested.log_loss, "brier": tested.brier}

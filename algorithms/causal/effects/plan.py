"""Which causes can be given as advice, and what they would do together."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.data.timing import is_hazard
from algorithms.causal.effects.interventions import Interventions
from algorithms.causal.effects.ranking import EQUAL
from algorithms.causal.effects.safest import Range, Resamples, event_rates, poisson_limits, resampled_rates
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.study import AT_EVENT, FIXED_TRAIT, Advice
from algorithms.progress import Progress, silent

MOST_CHANGES = 6
WORTHWHILE = 0.005
"""The least avoidable share that is given as advice."""


class Standing(StrEnum):
    ADVICE = "advice"
    FIXED = "fixed"
    UNPLACED = "unplaced"
    TENTATIVE = "tentative"
    SLIGHT = "slight"
    HAZARD = "hazard"


@dataclass(frozen=True)
class Change:
    """Shares of the events, at the plan's uptake."""

    name: str
    state: str
    alone: float
    together: float
    """With the changes before it."""


@dataclass(frozen=True, eq=False)
class Plan:
    """The changes that can be advised, largest first. One that adds nothing to those before it is passed over."""

    changeable: frozenset[str]
    standings: Mapping[str, Standing]
    """Of every upstream cause."""
    uptake: float
    changes: tuple[Change, ...]
    interval: Range | None
    """95 %, of all the changes together, with their states taken as given."""

    @property
    def avoidable(self) -> float:
        return self.changes[-1].together if self.changes else 0.0


@stage
def plan_of(
    model: FittedNetwork,
    *,
    outcome: int,
    event: tuple[int, ...],
    interventions: Interventions,
    advice: Advice,
    tentative: frozenset[int],
    unplaced: frozenset[int],
    resamples: Resamples | None,
    progress: Progress = silent,
) -> Plan:
    network, changeable = model.network, _changeable(model, advice)
    firm = set(network.parents[outcome]) - tentative
    firm |= {node for factor in firm for node in nx.ancestors(network.graph, factor)}
    standings = {}
    for cause in interventions.causes:
        node = network.numbers[cause.name]
        if node not in firm:
            standings[cause.name] = Standing.TENTATIVE
        elif cause.name not in changeable:
            standings[cause.name] = Standing.FIXED
        elif node in unplaced and cause.name not in advice.changeable:
            standings[cause.name] = Standing.UNPLACED
        elif not cause.avoidable > WORTHWHILE or (cause.interval and cause.interval[0] <= 0):
            standings[cause.name] = Standing.SLIGHT
        elif is_hazard(cause.name, cause.safest) and cause.name not in advice.changeable:
            standings[cause.name] = Standing.HAZARD
        else:
            standings[cause.name] = Standing.ADVICE
    advised = [cause for cause in interventions.causes if standings[cause.name] is Standing.ADVICE]
    changes: list[Change] = []
    tables: dict[int, Floats] = {}
    redrawn = dict(resamples.tables) if resamples else {}
    for cause in advised[:MOST_CHANGES]:
        node = network.numbers[cause.name]
        # Each case takes up each change independently of the others.
        taken = advice.uptake * (np.array(network.states[node]) == cause.safest)
        trial = {**tables, node: (1 - advice.uptake) * network.tables[node][None] + taken}
        together = 1 - float(event_rates(network, outcome, event, trial, 1, progress)[0]) / interventions.event_rate
        if changes and together <= changes[-1].together + EQUAL:
            continue
        tables = trial
        changes.append(Change(cause.name, cause.safest, alone=advice.uptake * cause.avoidable, together=together))
        if resamples:
            stack = np.broadcast_to(redrawn.get(node, network.tables[node]), (resamples.count, *tables[node].shape[1:]))
            redrawn[node] = (1 - advice.uptake) * stack + taken
    interval = None
    if resamples and changes:
        rates = event_rates(network, outcome, event, redrawn, resamples.count, progress)
        low, high = np.quantile(1 - rates / resampled_rates(model, outcome, event, resamples, progress), (0.025, 0.975))
        margin = _least_margin(model, outcome, changes, interventions.event_rate) * advice.uptake
        share = changes[-1].together
        interval = min(float(low), share - margin), min(max(float(high), share + margin), 1.0)
    return Plan(
        changeable=changeable, standings=standings, uptake=advice.uptake, changes=tuple(changes), interval=interval
    )


def _least_margin(model: FittedNetwork, outcome: int, changes: list[Change], rate: float) -> float:
    """The doubt left if the rows that already have the changes, or in an additive table the rarest, hold no event."""
    records, network = model.records, model.network
    assert records is not None
    nodes = {network.numbers[change.name]: change.state for change in changes}
    have = [
        records.training[node] == network.states[node].index(state)
        for node, state in nodes.items()
        if node < len(records.names)
    ]
    if not have:
        return 0.0
    weights = np.ones(records.training.shape[1]) if records.weights is None else records.weights
    rows = (np.array(have) @ weights).min() if model.fits[outcome].additive else np.all(have, axis=0) @ weights
    return min(poisson_limits(np.zeros(1), 1)[1].item() / max(float(rows) * rate, 1e-9), 1.0)


def _changeable(model: FittedNetwork, advice: Advice) -> frozenset[str]:
    given = {
        column.name
        for column in (model.records.columns if model.records else ())
        if column.tier in (FIXED_TRAIT, AT_EVENT) or column.proposal.beyond_control or column.labels
    }
    return frozenset((set(model.network.names) - given | set(advice.changeable)) - set(advice.unchangeable))

"""What holding each upstream cause at one state would do to the event rate."""

from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.effects.explanation import marginal
from algorithms.causal.effects.ranking import EQUAL, SLIGHT
from algorithms.causal.effects.uncertainty import other_networks
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.messages import tr
from algorithms.network.elimination import Questions, conditional
from algorithms.network.graph import Network
from algorithms.progress import Progress, during, silent

ENOUGH_ROWS = 30
"""A state with fewer rows is not called the safest or the riskiest: its rate is mostly chance."""


@dataclass(frozen=True, eq=False)
class Intervention:
    name: str
    direct: bool
    rates: Floats
    """P(event | do(state)) for each state."""
    safest: str
    riskiest: str
    total_effect: float
    """The rate at the riskiest state less that at the safest."""
    fall: float
    """The present rate less that at the safest state."""
    fussell_vesely: float
    """`fall` as a share of the present rate."""
    rows: float
    """Those with the safest state; NaN without records."""
    fall_range: tuple[float, float] | None = None
    """Over the directions that undecided arcs may have."""


@dataclass(frozen=True, eq=False)
class Interventions:
    event_rate: float
    causes: tuple[Intervention, ...]
    """Largest fall first."""


@stage
def interventions_of(
    model: FittedNetwork, outcome: int, event: tuple[int, ...], progress: Progress = silent
) -> Interventions:
    network, causes = model.network, []
    rate = float(marginal(network, outcome, progress)[list(event)].sum())
    upstream = sorted(nx.ancestors(network.graph, outcome))
    for done, node in enumerate(upstream):
        report = during(progress, done / len(upstream), tr("Trying each cause"))
        rates, rows = _rates(network, node, outcome, event, report), _rows(model, node)
        trusted = np.flatnonzero(~(rows < ENOUGH_ROWS))
        trusted = trusted if len(trusted) > 1 else np.arange(len(rates))
        safest, riskiest = trusted[rates[trusted].argmin()], trusted[rates[trusted].argmax()]
        fall = rate - rates[safest]
        intervention = Intervention(
            name=network.names[node],
            direct=node in network.parents[outcome],
            rates=rates,
            safest=network.states[node][safest],
            riskiest=network.states[node][riskiest],
            total_effect=float(rates[riskiest] - rates[safest]),
            fall=float(fall),
            fussell_vesely=float(fall / rate) if rate else np.nan,
            rows=float(rows[safest]),
        )
        # In equivalent graphs, an intervention's effect depends only on the node's own parents.
        others = {frozenset(other.parents[node]): other for other in other_networks(model, outcome)[0]}
        others.pop(frozenset(network.parents[node]), None)
        falls = [fall, *(rate - _rates(other, node, outcome, event, report)[safest] for other in others.values())]
        causes.append(
            replace(intervention, fall_range=(min(falls), max(falls)))
            if np.ptp(falls) > SLIGHT * abs(fall) + EQUAL
            else intervention
        )
    return Interventions(rate, tuple(sorted(causes, key=lambda cause: -float(f"{cause.fall:.9g}"))))


def _rates(network: Network, node: int, outcome: int, event: tuple[int, ...], progress: Progress) -> Floats:
    given = np.full((len(network.names), network.sizes[node]), -1, dtype=np.int16)
    given[node] = np.arange(network.sizes[node])
    return np.asarray(conditional(network, outcome, Questions(given, given >= 0), progress)[list(event)].sum(axis=0))


def _rows(model: FittedNetwork, node: int) -> Floats:
    size = model.network.sizes[node]
    if not model.is_counted(node):
        return np.full(size, np.nan)
    return np.bincount(model.cases.codes[node] + 1, minlength=size + 1)[1:].astype(float)

"""What holding each upstream cause at one state would do to the event rate."""

from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.effects.explanation import marginal
from algorithms.causal.effects.ranking import EQUAL, SLIGHT
from algorithms.causal.effects.safest import Range, Resamples, evidence_on, forced_rates, resampled_total_shares
from algorithms.causal.effects.uncertainty import other_networks
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.messages import tr
from algorithms.progress import Progress, during, silent

MOST_INTERVALS = 12
"""Besides the direct factors, only so many of the strongest causes are resampled."""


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
    avoidable: float
    """`fall` as a share of the present rate."""
    interval: Range | None
    """95 %, of `avoidable`."""
    rows: float
    """Those with the safest state; NaN without records."""
    fall_range: Range | None = None
    """Over the directions that undecided arcs may have."""


@dataclass(frozen=True, eq=False)
class Interventions:
    event_rate: float
    causes: tuple[Intervention, ...]
    """Largest fall first."""


@stage
def interventions_of(
    model: FittedNetwork,
    outcome: int,
    event: tuple[int, ...],
    resamples: Resamples | None = None,
    progress: Progress = silent,
) -> Interventions:
    network, causes = model.network, []
    rate = float(marginal(network, outcome, progress)[list(event)].sum())
    report = during(progress, 0, tr("Trying each cause"))
    rates = {
        node: forced_rates(network, node, outcome, event, progress=report)[0]
        for node in sorted(nx.ancestors(network.graph, outcome))
    }
    strongest = {*sorted(rates, key=lambda node: rates[node].min())[:MOST_INTERVALS], *network.parents[outcome]}
    for done, (node, forced) in enumerate(rates.items()):
        report = during(progress, done / len(rates), tr("Trying each cause"))
        shares = 1 - forced / rate if rate else np.full(len(forced), np.nan)
        safest, riskiest, interval, rows = int(forced.argmin()), int(forced.argmax()), None, np.nan
        if rate and model.is_counted(node) and (evidence := evidence_on(model, node, outcome, event)):
            errors = None
            if resamples and node in strongest:
                errors = evidence.spread(shares, resampled_total_shares(model, node, outcome, event, resamples, report))
            safest, interval = evidence.pick(shares, errors)
            riskiest, rows = evidence.harmful(shares, safest), float(np.sum(model.cases.codes[node] == safest))
        fall = rate - forced[safest]
        intervention = Intervention(
            name=network.names[node],
            direct=node in network.parents[outcome],
            rates=forced,
            safest=network.states[node][safest],
            riskiest=network.states[node][riskiest],
            total_effect=float(forced[riskiest] - forced[safest]),
            fall=float(fall),
            avoidable=float(shares[safest]),
            interval=interval,
            rows=rows,
        )
        # In equivalent graphs, an intervention's effect depends only on the node's own parents.
        others = {frozenset(other.parents[node]): other for other in other_networks(model, outcome)[0]}
        others.pop(frozenset(network.parents[node]), None)
        turned = (forced_rates(other, node, outcome, event, progress=report)[0, safest] for other in others.values())
        falls = [fall, *(rate - other for other in turned)]
        if np.ptp(falls) > SLIGHT * abs(fall) + EQUAL:
            intervention = replace(intervention, fall_range=(min(falls), max(falls)))
        causes.append(intervention)
    return Interventions(rate, tuple(sorted(causes, key=lambda cause: -round(cause.fall, 12))))

"""The probability of evidence, and its slope in every entry of every table, in two passes (Darwiche 2003).

The slopes give each marginal, the effect of each intervention and each parameter's sensitivity at once. The last axis
of every array is the case.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from algorithms.arrays import Floats
from algorithms.messages import tr
from algorithms.network.graph import Network
from algorithms.network.triangulation import (
    LARGEST_CLIQUE,
    EliminationPlan,
    as_set,
    members,
    plan_elimination,
    too_dense,
)
from algorithms.progress import Progress, silent

ENTRIES_AT_ONCE = 4_000_000
STEPS_BETWEEN_REPORTS = 64


@dataclass(frozen=True, eq=False)
class Slopes:
    """All share one unknown scale, which keeps them from underflowing, so only ratios mean anything."""

    total: Floats
    """(cases,): the probability of the evidence."""
    tables: Mapping[int, Floats]
    """By node: its table, times the likelihood of its own states."""
    slopes: Mapping[int, Floats]
    """Of `total` in each entry of those."""

    def joint(self, node: int) -> Floats:
        """P(parents, node, evidence)."""
        return self.tables[node] * self.slopes[node]

    def marginal(self, node: int) -> Floats:
        """(states, cases): P(state, evidence)."""
        return _by_state(self.joint(node))

    def forced(self, node: int) -> Floats:
        """(states, cases): P(evidence on other nodes | do(state))."""
        return _by_state(self.slopes[node])


def upstream_of(network: Network, nodes: Iterable[int]) -> frozenset[int]:
    """The nodes with their ancestors. No other table bears on them."""
    waiting = list(nodes)
    found = set(waiting)
    while waiting:
        fresh = set(network.parents[waiting.pop()]) - found
        found |= fresh
        waiting += fresh
    return frozenset(found)


def plan_for(network: Network, nodes: Collection[int]) -> EliminationPlan:
    plan = plan_elimination(tuple(as_set((*network.parents[node], node)) for node in sorted(nodes)), network.sizes)
    if max(plan.entries) > LARGEST_CLIQUE // 2:
        raise too_dense(max(*plan.entries, LARGEST_CLIQUE + 1))
    return plan


def batches(network: Network, nodes: Collection[int], cases: int) -> list[slice]:
    """Runs of cases that fit in memory together."""
    step = max(1, ENTRIES_AT_ONCE // sum(plan_for(network, nodes).entries))
    return [slice(start, min(cases, start + step)) for start in range(0, cases, step)]


def differentiate(
    network: Network,
    nodes: Collection[int],
    likelihoods: Mapping[int, Floats],
    *,
    tables: Mapping[int, Floats] | None = None,
    progress: Progress = silent,
) -> Slopes:
    """Over `nodes`, which hold their own ancestors. `tables` stand in for the network's, one for each case."""
    weighted = {node: (tables or {}).get(node, network.tables[node][..., None]) for node in sorted(nodes)}
    weighted |= {node: weighted[node] * likelihood for node, likelihood in likelihoods.items()}
    cases = max(table.shape[-1] for table in weighted.values())
    buckets = Buckets(network, weighted)
    scales = []
    for step, clique in enumerate(buckets.plan.cliques):
        if step % STEPS_BETWEEN_REPORTS == 0:
            progress(step / len(nodes) / 2, tr("Working out probabilities"))
        summed = reduce(np.multiply, buckets.spread(step)).sum(axis=members(clique).index(buckets.plan.order[step]))
        scales.append(float(summed.max()) or 1.0)
        buckets.send(step, summed / scales[-1])

    ends = [buckets.factors[factor][1] for factor in buckets.ends]
    slopes = dict(zip(buckets.ends, _all_but_each(ends, np.ones(cases)), strict=True))
    for step in reversed(range(len(scales))):
        if step % STEPS_BETWEEN_REPORTS == 0:
            progress(1 - step / len(nodes) / 2, tr("Working out probabilities"))
        axes = members(buckets.plan.cliques[step])
        above = np.expand_dims(slopes.pop(len(weighted) + step) / scales[step], axes.index(buckets.plan.order[step]))
        parts = buckets.spread(step)
        for factor, slope in zip(buckets.held[step], _all_but_each(parts, above), strict=True):
            scope, table = buckets.factors[factor]
            others = tuple(at for at, axis in enumerate(axes) if not scope >> axis & 1)
            slopes[factor] = np.broadcast_to(slope.sum(axis=others), (*table.shape[:-1], cases))
    by_node = {
        node: slopes[factor].transpose(np.argsort(buckets.axis_order(node))) for factor, node in enumerate(weighted)
    }
    return Slopes(reduce(np.multiply, ends, np.ones(cases)), weighted, by_node)


class Buckets:
    """Each table waits with the first of its variables to be eliminated (Dechter 1999)."""

    def __init__(self, network: Network, tables: Mapping[int, Floats]) -> None:
        self._network = network
        self.plan = plan_for(network, tables)
        self._step = {variable: step for step, variable in enumerate(self.plan.order)}
        self.factors: list[tuple[int, Floats]] = []
        self.held: list[list[int]] = [[] for _ in self.plan.order]
        self.ends: list[int] = []
        for node, table in tables.items():
            self._file(as_set((*network.parents[node], node)), table.transpose(self.axis_order(node)))

    def axis_order(self, node: int) -> list[int]:
        """A factor's axes go by rising node number."""
        family = [*self._network.parents[node], node]
        return [*sorted(range(len(family)), key=family.__getitem__), len(family)]

    def spread(self, step: int) -> list[Floats]:
        """A bucket's factors, shaped to multiply."""
        axes, sizes = members(self.plan.cliques[step]), self._network.sizes
        return [
            table.reshape([sizes[axis] if scope >> axis & 1 else 1 for axis in axes] + [-1])
            for scope, table in map(self.factors.__getitem__, self.held[step])
        ]

    def send(self, step: int, table: Floats) -> None:
        self._file(self.plan.cliques[step] & ~(1 << self.plan.order[step]), table)

    def _file(self, scope: int, table: Floats) -> None:
        place = self.held[min(map(self._step.__getitem__, members(scope)))] if scope else self.ends
        place.append(len(self.factors))
        self.factors.append((scope, table))


def _all_but_each(factors: list[Floats], start: Floats) -> list[Floats]:
    """For each factor, the product of the others. Dividing would fail on a gate's zeros."""
    products = [start]
    for factor in factors[:-1]:
        products.append(products[-1] * factor)
    after = factors[-1]
    for at in reversed(range(len(factors) - 1)):
        products[at] = products[at] * after
        if at:
            after = after * factors[at]
    return products


def _by_state(table: Floats) -> Floats:
    return np.asarray(table.reshape(-1, *table.shape[-2:]).sum(axis=0))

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
    plan_elimination,
    too_dense,
)
from algorithms.progress import Progress, silent

ENTRIES_AT_ONCE = 4_000_000
STEPS_BETWEEN_REPORTS, ENTRIES_BETWEEN_REPORTS = 64, 100_000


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
        raise too_dense(max(plan.entries), LARGEST_CLIQUE // 2)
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
    for step in range(len(weighted)):
        if step % STEPS_BETWEEN_REPORTS == 0 or buckets.plan.entries[step] > ENTRIES_BETWEEN_REPORTS:
            progress(step / len(nodes) / 2, tr("Working out probabilities"))
        summed = buckets.product(step).sum(axis=0)
        scales.append(float(summed.max()) or 1.0)
        buckets.send(step, summed / scales[-1])

    ends = [buckets.factors[factor][1] for factor in buckets.ends]
    slopes = dict(zip(buckets.ends, _all_but_each(ends, np.ones(cases)), strict=True))
    for step in reversed(range(len(scales))):
        if step % STEPS_BETWEEN_REPORTS == 0 or buckets.plan.entries[step] > ENTRIES_BETWEEN_REPORTS:
            progress(1 - step / len(nodes) / 2, tr("Working out probabilities"))
        above, parts = slopes.pop(len(weighted) + step)[None] / scales[step], buckets.spread(step)
        for factor, part, slope in zip(buckets.held[step], parts, _all_but_each(parts, above), strict=True):
            slopes[factor] = _summed_to(slope, part.shape[:-1]).reshape(*buckets.factors[factor][1].shape[:-1], cases)
    by_node = {node: slopes[factor].transpose(buckets.own_order(node)) for factor, node in enumerate(weighted)}
    return Slopes(reduce(np.multiply, ends, np.ones(cases)), weighted, by_node)


class Buckets:
    """Each table waits with the first of its variables to be eliminated (Dechter 1999).

    A variable goes by the step that eliminates it. Axes are in that order, so a bucket is summed over its first.
    """

    def __init__(self, network: Network, tables: Mapping[int, Floats]) -> None:
        self._network = network
        self.plan = plan_for(network, tables)
        self._step = {variable: step for step, variable in enumerate(self.plan.order)}
        self._sizes = [network.sizes[variable] for variable in self.plan.order]
        self.factors: list[tuple[list[int], Floats]] = []
        self.held: list[list[int]] = [[] for _ in self.plan.order]
        self.ends: list[int] = []
        for node, table in tables.items():
            steps = self._steps_of(node)
            self._file(sorted(steps), table.transpose(*map(steps.index, sorted(steps)), -1))

    def own_order(self, node: int) -> list[int]:
        """From the axes of a node's factor back to those of its table."""
        steps = self._steps_of(node)
        return [*map(sorted(steps).index, steps), -1]

    def axes(self, step: int) -> list[int]:
        return sorted({axis for factor in self.held[step] for axis in self.factors[factor][0]})

    def spread(self, step: int) -> list[Floats]:
        """A bucket's factors, shaped to multiply. The smallest come first, which keeps the early products small."""
        self.held[step].sort(key=lambda factor: len(self.factors[factor][0]))
        axes = self.axes(step)
        return [
            table.reshape([self._sizes[axis] if axis in scope else 1 for axis in axes] + [-1])
            for scope, table in map(self.factors.__getitem__, self.held[step])
        ]

    def product(self, step: int) -> Floats:
        return reduce(np.multiply, self.spread(step))

    def send(self, step: int, table: Floats) -> None:
        self._file(self.axes(step)[1:], table)

    def _steps_of(self, node: int) -> list[int]:
        return [self._step[member] for member in (*self._network.parents[node], node)]

    def _file(self, scope: list[int], table: Floats) -> None:
        (self.held[scope[0]] if scope else self.ends).append(len(self.factors))
        self.factors.append((scope, table))


def _summed_to(table: Floats, shape: tuple[int, ...]) -> Floats:
    """Summed over the axes on which `shape` is 1, and spread over those that `table` lacks."""
    # One axis at a time, from the outermost, is several times as fast as all at once.
    for axis, size in enumerate(shape):
        if table.shape[axis] > size:
            table = table.sum(axis=axis, keepdims=True)
    return table if table.shape[:-1] == shape else np.broadcast_to(table, (*shape, table.shape[-1]))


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

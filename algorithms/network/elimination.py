"""Variable elimination for many cases at once. The last axis of every array is the case."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from algorithms.arrays import Codes, Flags, Floats, Indices
from algorithms.messages import tr
from algorithms.network.expansion import for_inference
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

WORTH_SPLITTING = 150_000
ENTRIES_AT_ONCE = 2_000_000

Factor = tuple[int, Floats]
"""A set of variables, and a table with an axis for each in rising order."""


@dataclass(frozen=True, eq=False)
class Questions:
    given: Codes
    """(nodes, cases): the known states, -1 elsewhere."""
    forced: Flags | None = None
    """(nodes, cases): which of them are interventions."""
    tables: Mapping[int, Floats] = field(default_factory=dict)
    """Stacks of tables that stand in for the network's own, ..."""
    versions: Indices | None = None
    """... and which of a stack each case uses."""

    def with_nodes(self, count: int) -> Questions:
        """Nothing is known of the hidden nodes of gates."""
        if count == len(self.given):
            return self
        below = ((0, count - len(self.given)), (0, 0))
        forced = None if self.forced is None else np.pad(self.forced, below)
        return replace(self, given=np.pad(self.given, below, constant_values=-1), forced=forced)

    def subset(self, cases: Indices) -> Questions:
        return replace(
            self,
            given=self.given.take(cases, axis=1),
            forced=None if self.forced is None else self.forced.take(cases, axis=1),
            versions=None if self.versions is None else self.versions[cases],
        )


def conditional(network: Network, target: int, questions: Questions, progress: Progress = silent) -> Floats:
    """P(target | what is given), as (states, cases); NaN where it is 0/0.

    Tables whose variables are all given cancel and are not read, so this answers even if one of them holds a 0.
    """
    progress(0, tr("Working out probabilities"))
    network = for_inference(network)
    questions = questions.with_nodes(len(network.names))
    given, count = questions.given, questions.given.shape[1]
    seen = given >= 0
    seen[target] = False
    always, ever = np.asarray(seen.all(axis=1)), np.asarray(seen.any(axis=1))
    cut = np.zeros_like(always) if questions.forced is None else always & questions.forced.all(axis=1)
    known = set(np.flatnonzero(always).tolist())
    scopes = {
        node: scope
        for node in _needed(network, [target, *np.flatnonzero(ever & ~cut).tolist()], cut)
        if (scope := as_set(member for member in (*network.parents[node], node) if member not in known))
    }
    plan = plan_elimination(tuple(scopes.values()), network.sizes, target)
    if first := _first_part(network, plan, seen, ever & ~always):
        answer = np.empty((network.sizes[target], count))
        for cases in first:
            answer[:, cases] = conditional(network, target, questions.subset(cases), progress)
        return answer

    factors = [
        (scope, _table(network, node=node, scope=scope, seen=seen, ever=ever, questions=questions))
        for node, scope in scopes.items()
    ]
    for node in members(reduce(int.__or__, scopes.values())):
        if ever[node]:
            states = np.arange(network.sizes[node])[:, None]
            factors.append((1 << node, ((states == given[node]) | ~seen[node]).astype(float)))
    for variable, clique in zip(plan.order, plan.cliques, strict=True):
        meeting = [factor for factor in factors if factor[0] >> variable & 1]
        factors = [factor for factor in factors if not factor[0] >> variable & 1]
        summed = _product(meeting, clique, network).sum(axis=members(clique).index(variable))
        factors.append((clique & ~(1 << variable), _rescaled(summed)))
    joint = np.broadcast_to(_product(factors, 1 << target, network), (network.sizes[target], count))
    total = joint.sum(axis=0)
    return np.asarray(joint / np.where(total > 0, total, np.nan))


def ruled_out(network: Network, given: Codes) -> Flags:
    """The cases that hit a 0 in one of the tables that `conditional` does not read."""
    seen, zero = given >= 0, np.zeros(given.shape[1], dtype=bool)
    for node, table in enumerate(network.tables):
        family = [*network.parents[node], node]
        if table.size and (whole := seen[family].all(axis=0)).any():
            zero |= whole & (table[tuple(given[family])] == 0)
    return zero


def _needed(network: Network, waiting: list[int], cut: Flags) -> list[int]:
    """The nodes whose tables matter: the others lead to nothing that is asked or known, and sum to 1."""
    found = set(waiting)
    while waiting:
        fresh = [parent for parent in network.parents[waiting.pop()] if parent not in found and not cut[parent]]
        found.update(fresh)
        waiting += fresh
    return sorted(found)


def _first_part(network: Network, plan: EliminationPlan, seen: Flags, partly: Flags) -> list[Indices]:
    """Groups of cases to answer apart, if that is cheaper or bounds the memory."""
    count, largest = seen.shape[1], max(plan.entries, default=1)
    if largest > 8 and sum(plan.entries) * count > WORTH_SPLITTING:
        # A variable that all of a group know is looked up, not summed over.
        options = [node for node in members(plan.cliques[plan.entries.index(largest)]) if partly[node]]
        if options:
            node = max(options, key=lambda option: seen[option].mean() * np.log(network.sizes[option]))
            return [np.flatnonzero(seen[node]), np.flatnonzero(~seen[node])]
    if largest > LARGEST_CLIQUE:
        raise too_dense(largest)
    pieces = min(count, -(-max(largest, sum(plan.entries) // 4) * count // ENTRIES_AT_ONCE))
    return np.array_split(np.arange(count), pieces) if pieces > 1 else []


def _table(network: Network, node: int, scope: int, seen: Flags, ever: Flags, questions: Questions) -> Floats:
    family, table = [*network.parents[node], node], network.tables[node]
    strides = {member: math.prod(table.shape[axis + 1 :]) for axis, member in enumerate(family)}
    places = np.zeros((), dtype=np.intp)
    for member in members(scope):
        places = places[..., None] + strides.pop(member) * np.arange(network.sizes[member])
    starts = sum(questions.given[member] * np.intp(stride) for member, stride in strides.items())
    if node in questions.tables and questions.versions is not None:
        table, starts = questions.tables[node], starts + table.size * questions.versions
    values: Floats = table.ravel().take(places[..., None] + starts)
    if ever[node]:
        unread = seen[family].all(axis=0)
        if questions.forced is not None:
            unread |= questions.forced[node] & seen[node]
        if unread.any():
            return np.where(unread, 1.0, values)
    return values


def _product(factors: list[Factor], clique: int, network: Network) -> Floats:
    axes, product = members(clique), None
    for done, (scope, table) in enumerate(sorted(factors, key=lambda factor: factor[1].size), start=1):
        spread = table.reshape([network.sizes[axis] if scope >> axis & 1 else 1 for axis in axes] + [-1])
        product = spread if product is None else product * spread
        if done % 16 == 0:
            product = _rescaled(product)
    assert product is not None
    return product


def _rescaled(table: Floats) -> Floats:
    """Against underflow; a constant per case cancels in the end."""
    largest = table.reshape(-1, table.shape[-1]).max(axis=0)
    return np.asarray(table / np.where(largest > 0, largest, 1))

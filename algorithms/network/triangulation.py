"""The order in which variables are summed out. A set of variables is an integer with a bit for each."""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from algorithms.errors import LimitError

LARGEST_CLIQUE = 2**24


@dataclass(frozen=True)
class EliminationPlan:
    order: tuple[int, ...]
    cliques: tuple[int, ...]
    """The variables that meet when each one is summed out."""
    entries: tuple[int, ...]
    """The size of each clique's table."""


def as_set(variables: Iterable[int]) -> int:
    return sum(1 << variable for variable in variables)


def members(variables: int) -> list[int]:
    found = []
    while variables:
        lowest = variables & -variables
        found.append(lowest.bit_length() - 1)
        variables ^= lowest
    return found


def entries_of(variables: int, sizes: Sequence[int]) -> int:
    return math.prod(sizes[variable] for variable in members(variables))


@lru_cache(maxsize=512)
def plan_elimination(scopes: tuple[int, ...], sizes: tuple[int, ...], kept: int | None = None) -> EliminationPlan:
    """Greedy minimum fill (Kjærulff 1990). The plan stops at the first clique past the limit."""
    graph = _MoralGraph(scopes, sizes)
    costs = {variable: graph.cost(variable) for variable in graph.near if variable != kept}
    waiting, steps = sorted(costs.values()), []
    while costs:
        too_large, _, entries, variable = cost = heapq.heappop(waiting)
        if costs.get(variable) != cost:
            continue
        del costs[variable]
        steps.append((variable, as_set(graph.near[variable]), entries))
        if too_large:
            break
        for other in graph.eliminate(variable) - {kept}:
            costs[other] = graph.cost(other)
            heapq.heappush(waiting, costs[other])
    return EliminationPlan(*zip(*steps, strict=True)) if steps else EliminationPlan((), (), ())


class _MoralGraph:
    """Each variable's clique, with its size and its missing links kept up to date link by link."""

    def __init__(self, scopes: Iterable[int], sizes: Sequence[int]) -> None:
        self._sizes = sizes
        self.near: dict[int, set[int]] = {}
        for scope in map(members, scopes):
            for variable in scope:
                self.near.setdefault(variable, set()).update(scope)
        self._entries = {variable: math.prod(sizes[it] for it in near) for variable, near in self.near.items()}
        self._missing = {
            variable: sum(len(near) - len(near & self.near[other]) for other in near) // 2
            for variable, near in self.near.items()
        }

    def cost(self, variable: int) -> tuple[bool, int, int, int]:
        too_large = self._entries[variable] > LARGEST_CLIQUE
        return too_large, 0 if too_large else self._missing[variable], self._entries[variable], variable

    def eliminate(self, variable: int) -> set[int]:
        """Link its neighbours and remove it. Returns the variables whose cost has changed."""
        clique = self.near.pop(variable)
        neighbours = clique - {variable}
        changed = set(neighbours)
        for one in neighbours:
            for other in clique - self.near[one]:
                changed |= self._link(one, other)
        for one in neighbours:
            self._missing[one] -= len(self.near[one]) - len(clique)
            self._entries[one] //= self._sizes[variable]
            self.near[one].remove(variable)
        return changed - {variable}

    def _link(self, one: int, other: int) -> set[int]:
        shared = self.near[one] & self.near[other]
        for variable in shared:
            self._missing[variable] -= 1
        for end, far in ((one, other), (other, one)):
            self._missing[end] += len(self.near[end]) - 1 - len(shared)
            self._entries[end] *= self._sizes[far]
            self.near[end].add(far)
        return shared


def too_dense(entries: int, limit: int = LARGEST_CLIQUE) -> LimitError:
    return LimitError(
        "The network is too dense for exact inference: it needs a table of {entries:,} numbers, and the limit is "
        "{largest_clique:,}. Remove arcs, lower the parent limit or merge states.",
        entries=entries,
        largest_clique=limit,
    )

"""The order in which variables are summed out. A set of variables is an integer with a bit for each."""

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
    near: dict[int, int] = {}
    for scope in scopes:
        for variable in members(scope):
            near[variable] = near.get(variable, 0) | scope

    def cost(variable: int) -> tuple[bool, int, int, int]:
        clique = near[variable]
        if (entries := entries_of(clique, sizes)) > LARGEST_CLIQUE:
            return True, 0, entries, variable
        return False, sum((clique & ~near[other]).bit_count() for other in members(clique)), entries, variable

    costs = {variable: cost(variable) for variable in near if variable != kept}
    steps = []
    while costs:
        too_large, fill, entries, variable = min(costs.values())
        del costs[variable]
        steps.append((variable, near[variable], entries))
        if too_large:
            break
        affected = rest = near.pop(variable) & ~(1 << variable)
        for other in members(rest):
            near[other] = (near[other] | rest) & ~(1 << variable)
            affected |= near[other] if fill else 0
        costs.update((other, cost(other)) for other in members(affected) if other != kept)
    return EliminationPlan(*zip(*steps, strict=True)) if steps else EliminationPlan((), (), ())


def too_dense(entries: int) -> LimitError:
    return LimitError(
        "The network is too dense for exact inference: it needs a table of {entries:,} numbers, and the limit is "
        "{largest_clique:,}. Remove arcs, lower the parent limit or merge states.",
        entries=entries,
        largest_clique=LARGEST_CLIQUE,
    )

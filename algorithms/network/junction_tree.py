"""All posteriors in two passes (Lauritzen and Spiegelhalter 1988). The tree is built once for a network."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.cache import stage
from algorithms.network.graph import Network
from algorithms.network.triangulation import as_set, entries_of, members, plan_elimination

LARGEST_TREE = 6_000_000
SMALL_CLIQUE = 300
"""Up to here a clique costs no more than the calls that handle it, so neighbours are merged."""


@dataclass(frozen=True, eq=False)
class Clique:
    potential: Floats
    """Flattened, with the tables that it holds multiplied in."""
    parent: int | None
    own_separator: Indices
    parent_separator: Indices
    """The entry of the separator that each entry of this clique, and of its parent, belongs to."""


@dataclass(frozen=True, eq=False)
class JunctionTree:
    cliques: tuple[Clique, ...]
    """Children before their parents."""
    homes: tuple[tuple[int, tuple[int, int, int]], ...]
    """For each node the smallest clique that holds it, and the shape that puts it on the middle axis."""

    def posteriors(self, evidence: Mapping[int, int]) -> list[Floats] | None:
        """None if the evidence is impossible."""
        beliefs = [clique.potential.copy() for clique in self.cliques]
        for node, state in evidence.items():
            home, shape = self.homes[node]
            view = beliefs[home].reshape(shape)
            view[:, :state] = view[:, state + 1 :] = 0
        messages = []
        for clique, belief in zip(self.cliques, beliefs, strict=True):
            message = np.bincount(clique.own_separator, belief)
            if not (total := message.sum()) > 0:
                return None
            if clique.parent is not None:
                # Rescaling by the mean keeps a clique with hundreds of children from underflowing.
                beliefs[clique.parent] *= (message * (len(message) / total)).take(clique.parent_separator)
            messages.append(message)
        for clique, belief, sent in zip(self.cliques[::-1], beliefs[::-1], messages[::-1], strict=True):
            received = 1.0 if clique.parent is None else np.bincount(clique.parent_separator, beliefs[clique.parent])
            belief *= (received / np.where(sent > 0, sent, 1)).take(clique.own_separator)
        return [np.einsum("asb->s", beliefs[home].reshape(shape)) for home, shape in self.homes]


@stage
def junction_tree(network: Network, cut: frozenset[int]) -> JunctionTree | None:
    """With the arcs into `cut` removed; None if the tree would be too large."""
    sizes = network.sizes
    families = [[node] if node in cut else [*parents, node] for node, parents in enumerate(network.parents)]
    plan = plan_elimination(tuple(map(as_set, families)), sizes)
    if sum(plan.entries) > 2 * LARGEST_TREE:
        return None
    step = {variable: at for at, variable in enumerate(plan.order)}
    above = [
        min((step[v] for v in members(clique) if step[v] > at), default=None) for at, clique in enumerate(plan.cliques)
    ]
    scopes, merged_into = list(plan.cliques), {}
    for at, parent in enumerate(above):
        if parent is not None and entries_of(scopes[at] | scopes[parent], sizes) <= max(
            SMALL_CLIQUE, entries_of(scopes[at], sizes)
        ):
            scopes[parent] |= scopes[at]
            merged_into[at] = parent
    number = {at: place for place, at in enumerate(at for at in range(len(scopes)) if at not in merged_into)}
    axes = [members(scopes[at]) for at in number]
    parents = [above[at] for at in number]
    for at in reversed(merged_into):
        number[at] = number[merged_into[at]]
    shapes = [[sizes[variable] for variable in variables] for variables in axes]
    if sum(map(math.prod, shapes)) > LARGEST_TREE:
        return None

    def spread(table: np.ndarray, variables: list[int], clique: int) -> np.ndarray:
        shape = [sizes[variable] if variable in variables else 1 for variable in axes[clique]]
        return np.broadcast_to(table.transpose(np.argsort(variables)).reshape(shape), shapes[clique])

    potentials = [np.ones(shape) for shape in shapes]
    for node, family in enumerate(families):
        if node not in cut:
            home = number[min(step[member] for member in family)]
            potentials[home] *= spread(network.tables[node], family, home)
    cliques = []
    for own, parent_step in enumerate(parents):
        parent = None if parent_step is None else number[parent_step]
        shared = [] if parent is None else [variable for variable in axes[own] if variable in axes[parent]]
        entries = np.arange(entries_of(as_set(shared), sizes)).reshape([sizes[variable] for variable in shared])
        maps = (spread(entries, shared, clique).flatten() for clique in (own, own if parent is None else parent))
        cliques.append(Clique(potentials[own].ravel(), parent, *maps))
    homes = {}
    for clique in sorted(range(len(axes)), key=lambda at: -potentials[at].size):
        for axis, variable in enumerate(axes[clique]):
            homes[variable] = clique, (math.prod(shapes[clique][:axis]), sizes[variable], -1)
    return JunctionTree(tuple(cliques), tuple(homes[node] for node in range(len(sizes))))

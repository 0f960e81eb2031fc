"""Arcs whose direction neither the data nor the user has fixed, and the equally good graphs that turn them."""

import itertools
from collections.abc import Iterator, Sequence

import networkx as nx

from algorithms.arrays import Flags

Parents = tuple[tuple[int, ...], ...]
Link = tuple[int, int]


def undecided_arcs(parents: Parents, reversible: Flags) -> frozenset[Link]:
    """`reversible[parent, child]` says whether the user's constraints would let that arc turn round.

    Colliders fix their arcs, and Meek's (1995) four rules carry that on.
    """
    near = [set(given) for given in parents]
    for child, given in enumerate(parents):
        for parent in given:
            near[parent].add(child)
    open_arcs = {
        (parent, child)
        for child, given in enumerate(parents)
        for parent in given
        if reversible[parent, child] and all(other in near[parent] for other in given if other != parent)
    }

    def fixed_parents(node: int) -> set[int]:
        return {parent for parent in parents[node] if (parent, node) not in open_arcs}

    def is_compelled(tail: int, head: int) -> bool:
        into_head = fixed_parents(head)
        loose = {other for other in near[tail] if {(tail, other), (other, tail)} & open_arcs} - {head}
        return (
            not fixed_parents(tail) <= near[head]
            or any(tail in fixed_parents(middle) for middle in into_head)
            or any(one not in near[other] for one, other in itertools.combinations(into_head & loose, 2))
            or any((fixed_parents(middle) & loose) - near[head] for middle in into_head & near[tail])
        )

    while compelled := {arc for arc in open_arcs if is_compelled(*arc)}:
        open_arcs -= compelled
    return frozenset(open_arcs)


def equivalent_graphs(parents: Parents, undecided: frozenset[Link], among: set[int]) -> Iterator[Parents]:
    """The other graphs, nearest first, for each connected group of undecided arcs that touches `among` in turn.

    Turning covered arcs one at a time reaches every equivalent graph (Chickering 1995).
    """
    groups = [group for group in nx.connected_components(nx.Graph(sorted(undecided))) if group & among]
    walks = [_turned(parents, sorted(arc for arc in undecided if arc[0] in group)) for group in groups]
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*walks)))


def _turned(start: Parents, links: Sequence[Link]) -> Iterator[Parents]:
    queue = [start]
    seen = {frozenset(links)}
    for graph in queue:
        arcs = frozenset((a, b) if a in graph[b] else (b, a) for a, b in links)
        for tail, head in sorted(arcs):
            turned = arcs ^ {(tail, head), (head, tail)}
            if set(graph[head]) == {*graph[tail], tail} and turned not in seen:
                seen.add(turned)
                changed = list(graph)
                changed[tail], changed[head] = (*graph[tail], head), graph[tail]
                queue.append(tuple(changed))
                yield queue[-1]

"""The routes from a factor to the outcome. There may be astronomically many, so they are counted, not listed."""

from collections.abc import Iterator

import networkx as nx

from algorithms.network.graph import Network


def mediators_of(network: Network, factor: int, outcome: int) -> tuple[int, ...]:
    """The inner nodes of all paths, causes first."""
    between = nx.descendants(network.graph, factor) & nx.ancestors(network.graph, outcome)
    return tuple(nx.lexicographical_topological_sort(network.graph.subgraph(between)))


def count_paths(network: Network, factor: int, outcome: int) -> int:
    ways = {factor: 1}
    for node in (*mediators_of(network, factor, outcome), outcome):
        ways[node] = sum(ways.get(parent, 0) for parent in network.parents[node])
    return ways[outcome]


def list_paths(network: Network, factor: int, outcome: int) -> Iterator[tuple[int, ...]]:
    """Shortest first, and each in time proportional to its length."""
    # Bit k says that a path of k arcs leads from the node to the outcome.
    lengths, onward = {outcome: 1}, {}
    for node in reversed((factor, *mediators_of(network, factor, outcome))):
        onward[node], lengths[node] = sorted(filter(lengths.__contains__, network.graph[node]), reverse=True), 0
        for child in onward[node]:
            lengths[node] |= lengths[child] << 1
    for length in range(lengths[factor].bit_length()):
        unfinished: list[tuple[int, ...]] = [(factor,)]
        while unfinished:
            path = unfinished.pop()
            if (left := length - len(path)) >= 0 and path[-1] != outcome:
                unfinished += [(*path, child) for child in onward[path[-1]] if lengths[child] >> left & 1]
            elif path[-1] == outcome:
                yield path

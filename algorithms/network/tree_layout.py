"""Fault trees and bow-ties from left to right, each branch kept together (Reingold and Tilford 1981)."""

from collections.abc import Mapping

import networkx as nx

from algorithms.network.graph import Network

FEWEST_NODES_WITHOUT_GATES = 15
MOST_ARCS_PER_NODE = 1.6
LEAST_SHARE_OF_ROOTS, LEAST_SHARE_WITH_ONE_ARC_OUT = 0.4, 0.85

Outline = dict[int, tuple[float, float]]
"""The top and the foot of a branch in each column."""


def is_tree_like(network: Network) -> bool:
    count = len(network.names)
    if network.gates:
        # A plant's fault tree shares its events among many gates, and is still read from the top down.
        all_gates = all(node in network.gates for node, parents in enumerate(network.parents) if parents)
        return all_gates or len(network.arcs) <= MOST_ARCS_PER_NODE * count
    roots = sum(not parents for parents in network.parents)
    single = sum(degree <= 1 for _, degree in network.graph.out_degree)
    return (
        count >= FEWEST_NODES_WITHOUT_GATES
        and roots >= LEAST_SHARE_OF_ROOTS * count
        and single >= LEAST_SHARE_WITH_ONE_ARC_OUT * count
    )


def columns_of(graph: nx.DiGraph) -> dict[int, int]:
    """Counted back from the last effects."""
    return {node: at for at, column in enumerate(nx.topological_generations(graph.reverse())) for node in column}


def as_tree(graph: nx.DiGraph, heights: Mapping[int, float]) -> dict[int, tuple[int, float]]:
    """Each node's column and the height of its centre. A node with several arcs out hangs on the nearest effect."""
    columns = columns_of(graph)
    branches: dict[int | None, list[int]] = {node: [] for node in (*graph, None)}
    for node in sorted(graph):
        nearest = [child for child in sorted(graph[node]) if columns[child] == columns[node] - 1]
        branches[nearest[len(nearest) // 2] if nearest else None].append(node)
    outlines: dict[int, Outline] = {}
    offsets: dict[int, float] = {}

    def packed(siblings: list[int]) -> Outline:
        whole: Outline = {}
        for node in siblings:
            own = outlines.pop(node)
            offsets[node] = shift = max((whole[at][1] - own[at][0] for at in own if at in whole), default=0)
            whole |= {
                at: (whole[at][0] if at in whole else top + shift, foot + shift) for at, (top, foot) in own.items()
            }
        middle = (offsets[siblings[0]] + offsets[siblings[-1]]) / 2 if siblings else 0
        offsets.update((node, offsets[node] - middle) for node in siblings)
        return {at: (top - middle, foot - middle) for at, (top, foot) in whole.items()}

    for node in sorted(graph, key=columns.__getitem__, reverse=True):
        outlines[node] = packed(branches[node]) | {columns[node]: (-heights[node] / 2, heights[node] / 2)}
    packed(branches[None])
    for node in sorted(graph, key=columns.__getitem__):
        offsets.update((branch, offsets[branch] + offsets[node]) for branch in branches[node])
    return {node: (columns[node], offsets[node]) for node in graph}

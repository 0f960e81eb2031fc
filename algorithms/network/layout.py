"""Where nodes are drawn: in layers from causes to effects (Sugiyama et al. 1981), unless they were put somewhere."""

import itertools
from collections.abc import Mapping, Sequence

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.network.graph import Network, Point, Positions
from algorithms.network.tree_layout import as_tree, is_tree_like

NODE_WIDTH, TITLE_HEIGHT, STATE_HEIGHT = 164, 24, 16
MOST_STATES_DRAWN = 12
ALONG_GAP, ACROSS_GAP, LANE_GAP = 46, 22, 110
CANVAS_SIZE = (740, 460)
LANES = (1, 2, 3)
LANE_PRICE = 1.2
"""Staggering layers over one more lane must let the whole be drawn this much larger."""
SWEEPS = 4
LARGEST_OPEN_TREE, MOST_NODES_OPENED = 40, 18
BRANCH_GAP, COLUMN_GAP, SYMBOL_HEIGHT = 12, 42, 28
WIDEST_SPREAD = 4.0


def node_height(states: int) -> int:
    return TITLE_HEIGHT + STATE_HEIGHT * min(states, MOST_STATES_DRAWN) + 5


def folded_nodes(network: Network, folded: Sequence[str] | None) -> list[str]:
    """Left to Footwall, a large tree with no places of its own is opened from the top while it stays legible."""
    if folded is not None or len(network.names) <= LARGEST_OPEN_TREE or network.positions or not is_tree_like(network):
        return list(folded or ())
    return list(_folded_at_first(network))


@stage
def _folded_at_first(network: Network) -> tuple[str, ...]:
    """The way to the top event is always open. Other top events stay shut."""
    graph = network.graph
    ends = [node for node in graph if not graph[node]]
    way, tops = [], ends
    if network.top_event in network.numbers:
        way = [network.numbers[network.top_event]]
        while graph[way[-1]]:
            way.append(min(graph[way[-1]]))
        tops = way[:1]
    elif len(ends) == 1:
        way = ends
    opened = set(way)
    shown = {*ends, *(parent for node in way for parent in network.parents[node])}
    for node in itertools.chain.from_iterable(nx.bfs_layers(graph.reverse(copy=False), tops)) if way else ():
        if node in shown and len(wider := shown | set(network.parents[node])) <= MOST_NODES_OPENED:
            shown = wider
            opened.add(node)
    return tuple(network.names[node] for node in graph if network.parents[node] and node not in opened)


def unfolded_nodes(network: Network, folded: Sequence[str] | None) -> list[int]:
    """A node is folded away when all of its arcs lead into folded nodes, or into nodes that are folded away."""
    closed, hidden = (
        {network.numbers[name] for name in folded_nodes(network, folded) if name in network.numbers},
        set[int](),
    )
    for node in reversed(list(nx.topological_sort(network.graph))) if closed else ():
        children = network.graph[node]
        if children and all(child in closed or child in hidden for child in children):
            hidden.add(node)
    return [node for node in range(len(network.names)) if node not in hidden]


def place_nodes(network: Network, shown: Sequence[int], chosen: Positions, whole: bool) -> dict[str, Point]:
    """The centres of the nodes shown. Those with no place of their own stand in layers beside the others."""
    names = {network.names[node] for node in shown}
    placed = dict(_spread(network)) if whole else {}
    placed |= {name: (x, y) for name, x, y in chosen if name in names}
    rest = _layered(network, tuple(node for node in shown if network.names[node] not in placed))
    if not placed or not rest:
        return placed | rest
    right = max(x for x, _ in placed.values()) + NODE_WIDTH + ALONG_GAP - min(x for x, _ in rest.values())
    top = min(y for _, y in placed.values()) - min(y for _, y in rest.values())
    return placed | {name: (x + right, y + top) for name, (x, y) in rest.items()}


@stage
def _spread(network: Network) -> Mapping[str, Point]:
    """Other programs draw smaller nodes, so a file's positions are stretched until ours do not overlap."""
    names = [name for name in network.names if name in network.positions]
    if len(names) < 2:
        return {name: network.positions[name] for name in names}
    points = np.array([network.positions[name] for name in names], dtype=float)
    heights = np.array([node_height(network.sizes[network.numbers[name]]) for name in names])
    one, other = np.triu_indices(len(names), 1)
    apart = np.maximum(np.abs(points[one] - points[other]), 1e-9)
    needed = np.minimum(NODE_WIDTH / apart[:, 0], (heights[one] + heights[other]) / 2 / apart[:, 1])
    # A pair that was stacked on purpose does not set the scale.
    scale = needed[needed <= WIDEST_SPREAD].max(initial=0)
    return dict(zip(names, map(tuple, (points * (1.15 * scale if scale > 1 else 1)).tolist()), strict=True))


@stage
def _layered(network: Network, shown: tuple[int, ...]) -> dict[str, Point]:
    if not shown:
        return {}
    graph = nx.DiGraph(network.graph.subgraph(shown))
    heights = {node: node_height(network.sizes[node]) for node in shown}
    if is_tree_like(network):
        above = {node: SYMBOL_HEIGHT if node in network.gates else 0 for node in shown}
        places = as_tree(graph, {node: heights[node] + above[node] + BRANCH_GAP for node in shown})
        return {
            network.names[node]: (-at * (NODE_WIDTH + COLUMN_GAP), y + above[node] / 2)
            for node, (at, y) in places.items()
        }
    widths = dict.fromkeys(shown, NODE_WIDTH)
    layers = _layers(graph)
    ways = [(lanes, _coordinates(graph, layers, widths, heights, lanes)) for lanes in LANES]
    ways += [(lanes, _coordinates(graph, layers, heights, widths, lanes)[:, ::-1]) for lanes in LANES]

    def shrinking(way: tuple[int, Floats]) -> float:
        size = np.add(np.ptp(way[1], axis=0), (NODE_WIDTH, max(heights.values())))
        return float(max(1.0, *size / CANVAS_SIZE) * LANE_PRICE ** (way[0] - 1))

    points = min(ways, key=shrinking)[1]
    return {network.names[node]: (x, y) for node, (x, y) in zip(graph, points.round().tolist(), strict=True)}


def _layers(graph: nx.DiGraph) -> list[list[int]]:
    depth = {node: at for at, layer in enumerate(nx.topological_generations(graph)) for node in layer}
    for node in sorted(depth, key=depth.__getitem__, reverse=True):
        if graph.out_degree(node) > graph.in_degree(node):
            depth[node] = min(depth[child] for child in graph[node]) - 1
    layers: list[list[int]] = [[] for _ in range(max(depth.values()) + 1)]
    for node in sorted(graph):
        layers[depth[node]].append(node)
    # A crowded layer is dealt into several, or it alone would set the scale.
    most = max(5, round(2.6 * len(graph) ** 0.5))
    return [layer[at :: -(-len(layer) // most)] for layer in layers for at in range(-(-len(layer) // most))]


def _coordinates(
    graph: nx.DiGraph, layers: list[list[int]], lengths: Mapping[int, int], breadths: Mapping[int, int], lanes: int
) -> Floats:
    """(along, across) for each node: every sweep moves nodes to the mean of their neighbours, keeping them apart.

    A long thin graph is staggered: its layers take turns in `lanes` lanes, and overlap along the way.
    """
    along: dict[int, float] = {}
    centre, free_from = -np.inf, [0.0] * lanes
    for at, layer in enumerate(layers):
        length = max(lengths[node] for node in layer)
        centre = max(free_from[at % lanes] + length / 2, centre + (length + ALONG_GAP) / lanes)
        along.update(dict.fromkeys(layer, centre))
        free_from[at % lanes] = centre + length / 2 + ALONG_GAP
    across: dict[int, float] = {}
    for sweep in range(SWEEPS + 1):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            wanted = {}
            for node in layer:
                near = [across[other] for other in nx.all_neighbors(graph, node) if other in across]
                wanted[node] = sum(near) / len(near) if near else 0.0
            order = sorted(layer, key=wanted.__getitem__)
            room = np.array([breadths[node] + ACROSS_GAP for node in order])
            packed = np.cumsum(room) - room / 2
            slack = np.array([wanted[node] for node in order]) - packed
            rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
            across.update(zip(order, (packed + rising).tolist(), strict=True))
    edge = 0.0
    for lane in range(lanes if lanes > 1 else 0):
        if nodes := [node for layer in layers[lane::lanes] for node in layer]:
            shift = edge - min(across[node] - breadths[node] / 2 for node in nodes)
            across.update((node, across[node] + shift) for node in nodes)
            edge = max(across[node] + breadths[node] / 2 for node in nodes) + LANE_GAP
    return np.array([(along[node], across[node]) for node in graph])

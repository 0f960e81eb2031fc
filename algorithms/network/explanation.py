"""The most probable state of all nodes together (Pearl 1988), by elimination with a maximum in place of the sum."""

import math
from collections.abc import Callable, Collection, Mapping

import numpy as np

from algorithms.arrays import Floats
from algorithms.network.derivatives import Buckets, upstream_of
from algorithms.network.expansion import expanded, for_inference
from algorithms.network.graph import Network


def most_probable(
    network: Network, nodes: Collection[int], likelihoods: Mapping[int, Floats]
) -> tuple[dict[int, int], float]:
    """The states of `nodes`, which hold their own ancestors, and their probability given the (possible) evidence.

    For a noisy gate too wide for a table, the explanation also settles which inputs acted.
    """
    chained = for_inference(network).gates.keys() ^ network.gates.keys()
    whole = expanded(
        network, {node for node in chained if not network.gates[node].is_noisy or not network.tables[node].size}
    )
    needed = sorted(upstream_of(whole, nodes))
    tables = {node: (whole.tables[node] * likelihoods.get(node, 1.0))[..., None] for node in needed}
    buckets = Buckets(whole, tables)
    share = math.exp(_log_total(buckets, np.max) - _log_total(Buckets(whole, tables), np.sum))
    states: dict[int, int] = {}
    for step in reversed(range(len(tables))):
        factors = map(buckets.factors.__getitem__, buckets.held[step])
        columns = [table[..., 0].T[tuple(states[axis] for axis in scope[:0:-1])] for scope, table in factors]
        states[step] = int(np.prod(columns, axis=0).argmax())
    by_node = {node: states[step] for step, node in enumerate(buckets.plan.order)}
    return {node: by_node[node] for node in sorted(nodes)}, share


def _log_total(buckets: Buckets, collapse: Callable[..., Floats]) -> float:
    total = 0.0
    for step in range(len(buckets.held)):
        table = collapse(buckets.product(step), axis=0)
        total += math.log(table.max())
        buckets.send(step, table / table.max())
    return total

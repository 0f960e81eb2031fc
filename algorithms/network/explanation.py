"""The most probable state of all nodes together (Pearl 1988), by elimination with a maximum in place of the sum."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from algorithms.arrays import Floats
from algorithms.network.derivatives import Buckets
from algorithms.network.expansion import expanded, for_inference
from algorithms.network.graph import Network


def most_probable(network: Network, likelihoods: Mapping[int, Floats]) -> tuple[list[int], float]:
    """Each node's state, and the probability of them all given the evidence, which must be possible.

    For a noisy gate too wide for a table, the explanation also settles which inputs acted.
    """
    chained = for_inference(network).gates.keys() ^ network.gates.keys()
    whole = expanded(
        network, {node for node in chained if not network.gates[node].is_noisy or not network.tables[node].size}
    )
    tables = {node: (table * likelihoods.get(node, 1.0))[..., None] for node, table in enumerate(whole.tables)}
    buckets = Buckets(whole, tables)
    share = math.exp(_log_total(buckets, np.max) - _log_total(Buckets(whole, tables), np.sum))
    states: dict[int, int] = {}
    for step in reversed(range(len(tables))):
        factors = map(buckets.factors.__getitem__, buckets.held[step])
        columns = [table[..., 0].T[tuple(states[axis] for axis in scope[:0:-1])] for scope, table in factors]
        states[step] = int(np.prod(columns, axis=0).argmax())
    by_node = {node: states[step] for step, node in enumerate(buckets.plan.order)}
    return [by_node[node] for node in range(len(network.names))], share


def _log_total(buckets: Buckets, collapse: Callable[..., Floats]) -> float:
    total = 0.0
    for step in range(len(buckets.held)):
        table = collapse(buckets.product(step), axis=0)
        total += math.log(table.max())
        buckets.send(step, table / table.max())
    return total

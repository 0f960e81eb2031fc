"""The most probable state of all nodes together (Pearl 1988), by elimination with a maximum in place of the sum."""

import math
from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from algorithms.arrays import Floats
from algorithms.network.derivatives import Buckets
from algorithms.network.expansion import expanded, for_inference
from algorithms.network.graph import Network
from algorithms.network.triangulation import members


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
        variable, product = buckets.plan.order[step], reduce(np.multiply, buckets.spread(step))
        settled = tuple(states.get(axis, slice(None)) for axis in members(buckets.plan.cliques[step]))
        states[variable] = int(product[settled].argmax())
    return [states[node] for node in range(len(network.names))], share


def _log_total(buckets: Buckets, collapse: Callable[..., Floats]) -> float:
    total = 0.0
    for step, (variable, clique) in enumerate(zip(buckets.plan.order, buckets.plan.cliques, strict=True)):
        table = collapse(reduce(np.multiply, buckets.spread(step)), axis=members(clique).index(variable))
        total += math.log(table.max())
        buckets.send(step, table / table.max())
    return total

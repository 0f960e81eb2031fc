"""Synthetic networks and tables, and answers by brute force over the whole joint distribution."""

import numpy as np
import pandas as pd

from algorithms.causal import Node, Prediction, Study
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.network.graph import Network
from algorithms.tables import TableSource


def random_network(seed, count=6, density=0.55, most_states=3):
    """Node numbers are shuffled, so that nothing can lean on their order. Returns the last node in time too."""
    random = np.random.default_rng(seed)
    order, sizes = random.permutation(count).tolist(), random.integers(2, most_states + 1, count).tolist()
    parents = [()] * count
    for at, node in enumerate(order):
        parents[node] = tuple(other for other in order[:at] if random.random() < density)
    tables = [random.dirichlet([0.6] * sizes[n], [sizes[p] for p in parents[n]]) for n in range(count)]
    states = tuple(tuple("abcdefghijkl"[:size]) for size in sizes)
    return Network(tuple(f"v{node}" for node in range(count)), states, tuple(parents), tuple(tables)), order


def brute_force(network, target, seen, forced=None):
    forced, operands = forced or {}, []
    for node, table in enumerate(network.tables):
        if node not in forced:
            operands += [table, [*network.parents[node], node]]
    for node, state in (*seen.items(), *forced.items()):
        operands += [np.eye(network.sizes[node])[state], [node]]
    joint = np.einsum(*operands, [target])
    return joint / joint.sum()


def sample(network, rows, seed=0):
    random, drawn = np.random.default_rng(seed), {}
    while len(drawn) < len(network.names):
        for node, parents in enumerate(network.parents):
            if node not in drawn and all(parent in drawn for parent in parents):
                below = np.cumsum(network.tables[node], axis=-1)[tuple(drawn[parent] for parent in parents)]
                drawn[node] = (random.random((rows, 1)) > below[..., :-1]).sum(axis=-1)
    return pd.DataFrame({name: np.array(network.states[node])[drawn[node]] for node, name in enumerate(network.names)})


def typed_study(network, **settings):
    nodes = tuple(Definition.in_network(network, node).as_node() for node in range(len(network.names)))
    return Study(nodes=nodes, **settings)


def node(name, probabilities, *parents):
    """With the states yes and no; `probabilities` are those of yes."""
    rows = [value for chance in probabilities for value in (chance, 1 - chance)]
    return Node(name=name, states=("yes", "no"), parents=[(it, ("yes", "no")) for it in parents], probabilities=rows)


def register(rows=4000, seed=0):
    """Rain wets the road and the wet road causes skids; rain also causes some directly. Age matters to nothing."""
    random = np.random.default_rng(seed)
    rain = random.random(rows) < 0.4
    wet = random.random(rows) < np.where(rain, 0.9, 0.15)
    skid = random.random(rows) < 0.03 + 0.45 * wet + 0.2 * rain
    words = {"rain": rain, "wet": wet, "skid": skid}
    frame = pd.DataFrame({name: np.where(values, "yes", "no") for name, values in words.items()})
    return frame.assign(age=random.integers(18, 80, rows))


def study_of(frame, **settings):
    """Quick, and with two states for a measurement."""
    quick = {"resamples": 0, "cut": "mean", "prediction": Prediction(folds=0)}
    return Study(table=TableSource.of_frame(frame), **{**quick, **settings})

"""Gates written out as chains of small hidden nodes, which are numbered after the network's own."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.messages import tr
from algorithms.network.graph import Network

MOST_INPUTS_UNCHAINED = 4


def for_inference(network: Network) -> Network:
    """With no table that grows with a gate's inputs."""
    return expanded(network, _wide(network))


def with_parameters_as_entries(network: Network) -> Network:
    """Also with each strength and leak of a noisy gate as an entry of a table of its own."""
    return expanded(network, _wide(network) | {node for node, gate in network.gates.items() if gate.is_noisy})


def with_every_table(network: Network) -> Network:
    """For a file format that knows no gates."""
    return expanded(network, {node for node in network.gates if not network.tables[node].size})


def expanded(network: Network, nodes: Collection[int]) -> Network:
    chained = frozenset(node for node in nodes if network.parents[node])
    return _expanded(network, chained) if chained else network


def _wide(network: Network) -> set[int]:
    return {
        node
        for node in network.gates
        if len(network.parents[node]) > MOST_INPUTS_UNCHAINED or not network.tables[node].size
    }


@stage
def _expanded(network: Network, nodes: frozenset[int]) -> Network:
    names, states, parents, tables = (
        list(network.names),
        list(network.states),
        list(network.parents),
        list(network.tables),
    )

    def hidden(name: str, given: tuple[int, ...], table: Floats, own: tuple[str, ...] = ()) -> int:
        names.append(name)
        states.append(own or tuple(map(str, range(table.shape[-1]))))
        parents.append(given)
        tables.append(table)
        return len(names) - 1

    for node in sorted(nodes):
        gate, name, inputs = network.gates[node], network.names[node], network.parents[node]
        chain = gate.chain(network.shape(node))
        levels = tuple(network.states[node][state] for state in chain.end.argmax(axis=1))
        before = hidden(tr("Leak of {name}", name=name), (), chain.start, levels) if gate.is_noisy else None
        for at, (parent, contribution) in enumerate(zip(inputs, chain.inputs, strict=True), start=1):
            if gate.is_noisy:
                parent, step = hidden(f"{names[parent]} → {name}", (parent,), contribution, levels), chain.step
            else:
                step = np.einsum("pz,szt->spt", contribution, chain.step)
            given: tuple[int, ...] = (parent,) if before is None else (before, parent)
            table = np.tensordot(chain.start, step, 1) if before is None else step
            if at < len(inputs):
                before = hidden(f"{name} ({at})", given, table)
            else:
                parents[node], tables[node] = given, table @ chain.end
    gates = {node: gate for node, gate in network.gates.items() if node not in nodes}
    return replace(
        network, names=tuple(names), states=tuple(states), parents=tuple(parents), tables=tuple(tables), gates=gates
    )

"""Tables that were typed or read from a file, carried along as the graph and the states change."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.data.scores import probabilities
from algorithms.causal.expert import Node
from algorithms.network.gates import Gate
from algorithms.network.graph import Network, table_size

Family = Sequence[tuple[str, tuple[str, ...]]]
"""Names and states: the parents' and then the node's own."""


@dataclass(frozen=True, eq=False)
class Definition:
    family: Family
    table: Floats
    gate: Gate | None = None

    @classmethod
    def of_gate(cls, family: Family, gate: Gate) -> "Definition":
        shape = [len(states) for _, states in family]
        table_size(family[-1][0], shape)
        return cls(family, gate.table(shape), gate)

    @classmethod
    def of_node(cls, node: Node) -> "Definition":
        if node.gate:
            return cls.of_gate((*node.parents, (node.name, node.states)), node.gate)
        table = probabilities(np.reshape(node.probabilities, node.shape), 0)
        return cls((*node.parents, (node.name, node.states)), table)

    @classmethod
    def in_network(cls, network: Network, node: int) -> "Definition":
        family = [(network.names[at], network.states[at]) for at in (*network.parents[node], node)]
        return cls(family, network.tables[node])

    def as_node(self) -> Node:
        name, states = self.family[-1]
        values = () if self.gate else tuple(self.table.ravel().tolist())
        return Node(name=name, states=states, parents=tuple(self.family[:-1]), probabilities=values, gate=self.gate)

    def conformed(self, family: Family) -> "Definition":
        """For other parents or states. A gate follows its arcs, as long as the states that it acts on stay first."""
        firsts, own = {name: states[0] for name, states in self.family}, self.family[-1][1]
        if (
            self.gate
            and own[-1] == family[-1][1][-1]
            and all(firsts.get(name, states[0]) == states[0] for name, states in family)
        ):
            return Definition.of_gate(family, self.gate)
        return Definition(family, self._conformed_table(family))

    def _conformed_table(self, family: Family) -> Floats:
        """A lost parent is averaged over, a new one has no effect yet, a parent's new state takes the mean of the
        others, and the node's own new state has probability 0.
        """
        if list(family) == list(self.family):
            return self.table
        table, wanted = self.table, dict(family)
        for axis, (name, states) in reversed(list(enumerate(self.family))):
            if name not in wanted:
                table = table.mean(axis=axis)
                continue
            spare = table.mean(axis=axis, keepdims=True) * (axis < len(self.family) - 1)
            places = [states.index(state) if state in states else len(states) for state in wanted[name]]
            table = np.concatenate([table, spare], axis=axis).take(places, axis=axis)
        kept = [name for name, _ in self.family if name in wanted]
        table = table.transpose([kept.index(name) for name in wanted if name in kept])
        table = table.reshape([len(states) if name in kept else 1 for name, states in family])
        return probabilities(np.broadcast_to(table, [len(states) for states in wanted.values()]), 0)

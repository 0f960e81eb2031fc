"""Tables that were typed or read from a file, carried along as the graph and the states change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.data.scores import probabilities
from algorithms.causal.expert import Failure, Node
from algorithms.network.gates import Gate, lists_safe_state_first
from algorithms.network.graph import Network, table_size

Family = Sequence[tuple[str, tuple[str, ...]]]
"""Names and states: the parents' and then the node's own."""


@dataclass(frozen=True, eq=False)
class Definition:
    family: Family
    table: Floats
    """Empty for a gate with many inputs."""
    gate: Gate | None = None
    failure: Failure | None = None
    comment: str = ""

    @classmethod
    def of_node(cls, node: Node) -> Definition:
        blank = cls((*node.parents, (node.name, node.states)), np.empty(0), comment=node.comment)
        if node.gate:
            return blank.with_gate(node.gate)
        if node.failure:
            return blank.with_failure(node.failure)
        return blank.with_table(probabilities(np.reshape(node.probabilities, node.shape), 0))

    @classmethod
    def in_network(cls, network: Network, node: int) -> Definition:
        family = [(network.names[at], network.states[at]) for at in (*network.parents[node], node)]
        return cls(
            family, network.tables[node], network.gates.get(node), comment=network.comments.get(network.names[node], "")
        )

    @property
    def shape(self) -> list[int]:
        return [len(states) for _, states in self.family]

    def with_table(self, table: Floats) -> Definition:
        return replace(self, table=table, gate=None, failure=None)

    def with_gate(self, gate: Gate) -> Definition:
        return replace(self, table=gate.table(self.shape), gate=gate, failure=None)

    def with_failure(self, failure: Failure) -> Definition:
        states, table = self.family[-1][1], np.zeros(self.shape)
        table[..., -1], table[..., 0] = 1 - failure.probability, failure.probability
        return replace(
            self, table=table[..., ::-1] if lists_safe_state_first(states) else table, gate=None, failure=failure
        )

    def as_node(self) -> Node:
        name, states = self.family[-1]
        values = () if self.gate or self.failure else tuple(self.table.ravel().tolist())
        return Node(
            name=name,
            states=states,
            parents=tuple(self.family[:-1]),
            probabilities=values,
            gate=self.gate,
            failure=self.failure,
            comment=self.comment,
        )

    def conformed(self, family: Family) -> Definition:
        """For other parents or states. A gate follows its arcs, as long as the states that it acts on stay put."""
        if list(family) == list(self.family):
            return self
        if self.gate and (self._keeps_meaning(self.gate, family) or not self.table.size):
            known = {name: self.gate.strength(at) for at, (name, _) in enumerate(self.family[:-1])}
            usual = self.gate.strength(len(self.gate.strengths))
            strengths = [known.get(name, usual) for name, _ in family[:-1]] if self.gate.is_noisy else []
            return replace(self, family=family).with_gate(self.gate.edit(strengths=strengths))
        table_size(family[-1][0], [len(states) for _, states in family])
        return replace(self, family=family).with_table(self._conformed_table(family))

    def _keeps_meaning(self, gate: Gate, family: Family) -> bool:
        before, true = dict(self.family), -1 if gate.on_last else 0
        if gate.kind == "noisy-max":
            return all(before.get(name, states) == states for name, states in family)
        same_ends = self.family[-1][1][-1 - true] == family[-1][1][-1 - true]
        return same_ends and all(before.get(name, states)[true] == states[true] for name, states in family)

    def _conformed_table(self, family: Family) -> Floats:
        """A lost parent is averaged over, a new one has no effect yet, a parent's new state takes the mean of the
        others, and the node's own new state has probability 0.
        """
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

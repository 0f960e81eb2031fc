"""Nodes that are defined by a rule and its parameters, from which their table follows for any parents."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from algorithms.arrays import Floats
from algorithms.messages import message
from algorithms.settings import Settings, setting


class Gate(Settings):
    """The node takes its first state when enough of its parents are in theirs, and otherwise its last."""

    kind: Literal["or", "and", "k-of-n"] = setting(
        "or", "Gate", "How many inputs it takes.", labels={"or": "OR", "and": "AND", "k-of-n": message("k of n")}
    )
    k: int = setting(2, "Inputs needed", "For a gate that needs k of its n inputs.", ge=1)

    def table(self, shape: Sequence[int]) -> Floats:
        """`shape` gives the number of states of each parent, and then of the node. With no inputs it never fires."""
        inputs = len(shape) - 1
        needed = {"or": 1, "and": max(inputs, 1), "k-of-n": self.k}[self.kind]
        active = sum((states == 0 for states in np.indices(shape[:-1], sparse=True)), np.zeros(shape[:-1], int))
        return np.asarray(np.eye(shape[-1])[np.where(active >= needed, 0, -1)])


def gate_of(table: Floats) -> Gate | None:
    """The gate whose table this is, exactly. With one input, OR and AND cannot be told apart."""
    inputs = table.ndim - 1
    if inputs < 2 or table.shape[-1] < 2:
        return None
    gates = (Gate(kind="or"), Gate(kind="and"), *(Gate(kind="k-of-n", k=k) for k in range(2, inputs)))
    return next((gate for gate in gates if np.array_equal(gate.table(table.shape), table)), None)

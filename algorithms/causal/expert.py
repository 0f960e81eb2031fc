"""What an expert states: typed nodes, and the terms of a risk model."""

import math
from typing import Self

from pydantic import Field, model_validator

from algorithms.messages import message
from algorithms.network.gates import Gate
from algorithms.settings import Settings, setting


class Node(Settings):
    """A node whose probabilities were typed, not counted.

    Parameters
    ----------
    name, states, parents
        Its place in the network.
    probabilities : tuple[float, ...]
        Its table.
    gate : Gate | None
        The rule that gives the table, kept when the parents change.
    """

    name: str = Field(min_length=1)
    states: tuple[str, ...] = Field(min_length=1)
    parents: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each parent's name and states, as they were when the table was typed."""
    probabilities: tuple[float, ...] = ()
    """The node's own state changes fastest, then the last parent's. A gate has none."""
    gate: Gate | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return (*(len(states) for _, states in self.parents), len(self.states))

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(set(self.states)) < len(self.states) or len(dict(self.parents)) < len(self.parents):
            raise ValueError(
                message("The states and the parents of '{name}' each need a name of their own", name=self.name)
            )
        if self.gate:
            return self
        if not self.probabilities or len(self.probabilities) != math.prod(self.shape) or min(self.probabilities) < 0:
            raise ValueError(
                message(
                    "'{name}' needs {prod:,} probabilities, none of them negative",
                    name=self.name,
                    prod=math.prod(self.shape),
                )
            )
        return self


class Risk(Settings):
    """What an expert's network is asked."""

    folded: tuple[str, ...] = setting((), "Folded", "Nodes whose own causes are not drawn.")
    by_hand: bool = setting(
        False, "Built by hand", "The typed nodes are the whole network, and a table only adds cases."
    )

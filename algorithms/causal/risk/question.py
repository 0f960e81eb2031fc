"""The event, under the evidence that every measure shares."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats
from algorithms.network.derivatives import Slopes, differentiate, upstream_of
from algorithms.network.graph import Network
from algorithms.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Question:
    network: Network
    """With the arcs into forced nodes cut."""
    outcome: int
    event: tuple[int, ...]
    likelihoods: Mapping[int, Floats]
    """The evidence, as a weight for each state. That on the outcome itself is left out: it would make every risk 1."""
    fixed: frozenset[int]
    """The nodes that are observed or forced."""
    seen: int | None = None
    """The outcome's own state, if it is observed."""

    @classmethod
    def of(
        cls,
        network: Network,
        outcome: int,
        event: tuple[int, ...],
        *,
        observed: Mapping[int, int],
        intervened: Mapping[int, int],
    ) -> Question:
        question = cls(
            network=network, outcome=outcome, event=event, likelihoods={}, fixed=frozenset(), seen=observed.get(outcome)
        )
        for node, state in intervened.items():
            question = question.forcing(node, state)
        for node, state in observed.items():
            if node != outcome:
                question = question.observing(node, state)
        return question

    def observing(self, node: int, state: int) -> Question:
        seen = {**self.likelihoods, node: np.eye(self.network.sizes[node])[state]}
        return replace(self, likelihoods=seen, fixed=self.fixed | {node})

    def forcing(self, node: int, state: int) -> Question:
        network = self.network.with_table(node, np.eye(self.network.sizes[node])[state], parents=())
        others = {other: weights for other, weights in self.likelihoods.items() if other != node}
        return replace(self, network=network, likelihoods=others, fixed=self.fixed | {node})

    @cached_property
    def happened(self) -> Floats:
        """1 for each of the outcome's states that counts as the event."""
        return np.isin(np.arange(self.network.sizes[self.outcome]), self.event).astype(float)

    def bearing(self, network: Network, *also: int) -> frozenset[int]:
        """The nodes whose tables matter, in one of the forms of the network."""
        return upstream_of(network, [self.outcome, *self.likelihoods, *also])

    def evidence(self) -> dict[int, Floats]:
        return {node: weights[:, None] for node, weights in self.likelihoods.items()}

    def whole_evidence(self) -> dict[int, Floats]:
        """With that on the outcome."""
        return (self if self.seen is None else self.observing(self.outcome, self.seen)).evidence()

    def slopes(self, network: Network, *also: int, progress: Progress = silent) -> Slopes:
        """For two cases: with the event, and without it."""
        split = np.column_stack([self.happened, 1 - self.happened])
        evidence = self.evidence()
        evidence[self.outcome] = evidence.get(self.outcome, 1.0) * split
        return differentiate(network, self.bearing(network, *also), evidence, progress=progress)


def share_of_event(pairs: Floats) -> Floats:
    """From weights with and without the event along the last axis; NaN where both are 0."""
    total = pairs.sum(axis=-1)
    return np.asarray(pairs[..., 0] / np.where(total > 0, total, np.nan))

"""What the answer hangs on: the parameters, what to inspect next, and the strength of each arc."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from algorithms.arrays import Floats
from algorithms.causal.risk.question import Question, share_of_event
from algorithms.network.derivatives import Slopes
from algorithms.network.graph import Arc, Network

MOST_PARAMETERS = 200
NO_SWING = 1e-12


@dataclass(frozen=True)
class Swing:
    """One probability moved down and up, with the rest of its row in proportion (Kjærulff and van der Gaag 2000)."""

    node: str
    state: str
    given: tuple[tuple[str, str], ...]
    value: float
    low: float
    high: float
    at_low: float
    at_high: float
    """The event's probability."""

    @property
    def name(self) -> str:
        if self.given and self.node.startswith(f"{self.given[0][0]} → "):
            # The strength of one input of a noisy gate.
            return f"{self.given[0][0]} = {self.given[0][1]}{self.node.removeprefix(self.given[0][0])} = {self.state}"
        conditions = ", ".join(f"{parent} = {state}" for parent, state in self.given)
        return " | ".join(filter(None, (f"{self.node} = {self.state}", conditions)))


def tornado(network: Network, slopes: Slopes, factor: float, most: int = MOST_PARAMETERS) -> tuple[Swing, ...]:
    """The widest swings first. `network` is the form that the slopes were taken in. Entries of 0 and 1 are logic."""
    risk, places, found = float(share_of_event(slopes.total)), [], []
    for node in slopes.tables:
        table = network.tables[node]
        free = (table > 0) & (table < 1)
        if table.shape[-1] == 2:
            free &= np.arange(2) == table.argmin(axis=-1)[..., None]
        if not free.any():
            continue
        joint = slopes.joint(node)
        value, own, row = (
            table[free],
            joint[free],
            np.broadcast_to(joint.sum(axis=-2, keepdims=True), joint.shape)[free],
        )
        slope = own / value[:, None] - (row - own) / (1 - value[:, None])
        ends = [value * by / (1 - value + value * by) for by in (1 / factor, factor)]
        risks = [share_of_event(slopes.total + (end - value)[:, None] * slope) for end in ends]
        found.append(np.column_stack([value, *ends, *risks]))
        places.append(np.column_stack([np.full(len(value), node), np.flatnonzero(free)]))
    if not found:
        return ()
    figures, entries = np.concatenate(found), np.concatenate(places)
    widths = np.abs(figures[:, 4] - figures[:, 3])
    order = [at for at in np.argsort(-widths, kind="stable")[:most] if widths[at] > NO_SWING * risk]
    return tuple(_swing(network, entries[at, 0], entries[at, 1], figures[at].tolist()) for at in order)


def _swing(network: Network, node: int, entry: int, figures: list[float]) -> Swing:
    *row, state = np.unravel_index(entry, network.tables[node].shape)
    given = tuple(
        (network.names[it], network.states[it][at]) for it, at in zip(network.parents[node], row, strict=True)
    )
    value, low, high, at_low, at_high = figures
    return Swing(
        node=network.names[node],
        state=network.states[node][state],
        given=given,
        value=value,
        low=low,
        high=high,
        at_low=at_low,
        at_high=at_high,
    )


@dataclass(frozen=True)
class Information:
    name: str
    bits: float
    """The mutual information of the node and the event."""
    share: float
    """Of all the doubt about the event."""


def information_of(question: Question, slopes: Slopes) -> tuple[Information, ...]:
    """The most telling node first."""
    names, event = question.network.names, slopes.total / slopes.total.sum()
    doubt, found = -float(rel_entr(event, 1).sum()), []
    for node in (
        sorted((slopes.tables.keys() & set(range(len(names)))) - question.fixed - {question.outcome}) if doubt else ()
    ):
        joint = slopes.marginal(node) / slopes.total.sum()
        shared = max(0.0, float(rel_entr(joint, np.outer(joint.sum(axis=1), event)).sum()))
        found.append(Information(names[node], shared / np.log(2), shared / doubt))
    return tuple(sorted((each for each in found if each.share > NO_SWING), key=lambda each: -each.bits))


def arc_strengths(network: Network, marginals: dict[int, Floats]) -> dict[Arc, float]:
    """How far a parent can move its child, as total variation, with the other parents drawn independently."""
    strengths = {}
    for node, parents in enumerate(network.parents):
        if parents and marginals.keys() >= set(parents):
            for parent, rows in zip(parents, _by_each_parent(network, node, marginals), strict=True):
                widest = np.abs(rows[:, None] - rows).sum(axis=-1).max() / 2
                strengths[network.names[parent], network.names[node]] = float(widest)
    return strengths


def _by_each_parent(network: Network, node: int, marginals: dict[int, Floats]) -> list[Floats]:
    """For each parent: (its states, the node's)."""
    chances = [marginals[parent] for parent in network.parents[node]]
    if node in network.gates:
        chain = network.gates[node].chain(network.shape(node))
        steps = [np.einsum("pz,szt->pst", contribution, chain.step) for contribution in chain.inputs]
        before, after = [chain.start], [chain.end]
        for at in range(len(steps) - 1):
            before.append(before[-1] @ np.tensordot(chances[at], steps[at], 1))
            after.insert(0, np.tensordot(chances[-1 - at], steps[-1 - at], 1) @ after[0])
        return [start @ step @ end for start, step, end in zip(before, steps, after, strict=True)]
    found, table = [], network.tables[node]
    for at, chance in enumerate(chances):
        rows = table
        for later in reversed(chances[at + 1 :]):
            rows = later @ rows
        found.append(rows)
        table = np.tensordot(chance, table, 1)
    return found

"""What the answer hangs on: the parameters, what to inspect next, and the strength of each arc."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.risk.question import Question, share_of_event
from algorithms.network.derivatives import Slopes
from algorithms.network.graph import Arc, Network

MOST_PARAMETERS = 200
NO_SWING = 1e-12
LONGEST_NAME = 60


class Swing(NamedTuple):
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

    @property
    def short_name(self) -> str:
        """A long row goes by its states alone, since the last of them would be cut off."""
        if len(self.name) <= LONGEST_NAME or len(self.given) < 2:
            return self.name
        return f"{self.node} = {self.state} | {', '.join(state for _, state in self.given)}"


def tornado(network: Network, slopes: Slopes, factor: float, most: int = MOST_PARAMETERS) -> tuple[Swing, ...]:
    """The widest swings first. `network` is the form that the slopes were taken in. Entries of 0 and 1 are logic."""
    nodes = list(slopes.tables)
    tables = [network.tables[node] for node in nodes]
    # All tables end to end, so that the arithmetic is done once.
    value = np.concatenate([table.ravel() for table in tables])
    own = np.concatenate([slopes.joint(node).reshape(-1, 2) for node in nodes])
    widths = np.repeat([table.shape[-1] for table in tables], [table.size // table.shape[-1] for table in tables])
    starts = np.cumsum(widths) - widths
    row = np.repeat(np.add.reduceat(own, starts), widths, axis=0)
    free, pairs = (value > 0) & (value < 1), starts[widths == 2]
    # Of two states, the rarer stands for both.
    free[pairs + (value[pairs] <= value[pairs + 1])] = False
    value, own, row = value[free], own[free], row[free]

    slope = own / value[:, None] - (row - own) / (1 - value[:, None])
    ends = [value * by / (1 - value + value * by) for by in (1 / factor, factor)]
    at_low, at_high = (share_of_event(slopes.total + (end - value)[:, None] * slope) for end in ends)
    swing = np.abs(at_high - at_low)
    order = np.argsort(-swing, kind="stable")[:most]
    order = order[swing[order] > NO_SWING * share_of_event(slopes.total)]

    firsts, entries = np.cumsum([0, *(table.size for table in tables)]), np.flatnonzero(free)[order]
    homes = np.searchsorted(firsts, entries, side="right") - 1
    figures = np.column_stack([value, *ends, at_low, at_high])[order].tolist()
    places = zip(homes.tolist(), (entries - firsts[homes]).tolist(), figures, strict=True)
    return tuple(_swing(network, nodes[home], entry, numbers) for home, entry, numbers in places)


def _swing(network: Network, node: int, entry: int, figures: list[float]) -> Swing:
    names, states, given = network.names, network.states, []
    row, state = divmod(entry, len(states[node]))
    for parent in reversed(network.parents[node]):
        row, at = divmod(row, len(states[parent]))
        given.append((names[parent], states[parent][at]))
    return Swing(names[node], states[node][state], tuple(given[::-1]), *figures)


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
    doubt, found = -_divergence(event, np.ones(2)), []
    for node in (
        sorted((slopes.tables.keys() & set(range(len(names)))) - question.fixed - {question.outcome}) if doubt else ()
    ):
        joint = slopes.marginal(node) / slopes.total.sum()
        shared = max(0.0, _divergence(joint, np.outer(joint.sum(axis=1), event)))
        found.append(Information(names[node], shared / np.log(2), shared / doubt))
    return tuple(sorted((each for each in found if each.share > NO_SWING), key=lambda each: -each.bits))


def _divergence(chances: Floats, others: Floats) -> float:
    """Kullback-Leibler. SciPy has it, but takes longer to import than a tree takes to assess."""
    held = (chances > 0) & (others > 0)
    return float(chances[held] @ np.log(chances[held] / others[held]))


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

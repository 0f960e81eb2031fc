"""The smallest sets of failures that bring the event about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.risk.importance import Importance
from algorithms.causal.risk.question import Question
from algorithms.errors import LimitError
from algorithms.network.decision_diagrams import ALWAYS, NEVER, Diagrams
from algorithms.network.graph import Network

MOST_LISTED = 200
MOST_BASIC_EVENTS = 300
"""The diagrams recurse once for each."""


@dataclass(frozen=True)
class CutSet:
    states: tuple[tuple[str, str], ...]
    probability: float
    """The product of its members'. Cut sets overlap, so theirs do not add up to the event's."""


@dataclass(frozen=True, eq=False)
class CutSets:
    by_size: Mapping[int, int]
    likeliest: tuple[CutSet, ...]

    @property
    def count(self) -> int:
        return sum(self.by_size.values())


def cut_sets_of(question: Question, causes: Sequence[Importance]) -> CutSets | None:
    """A node that chance has a part in counts as a basic event. None if the outcome is such a node itself."""
    network = question.network
    settled = {node: int(network.tables[node].argmax()) for node in question.fixed if not network.parents[node]}
    settled |= {node: int(weights.argmax()) for node, weights in question.likelihoods.items()}
    logic = {node for node in range(len(network.names)) if _is_logic(network, node)} - settled.keys()
    if question.outcome not in logic or not network.parents[question.outcome]:
        return None
    # Depth first from the top keeps events that act together close, and so the diagram small.
    feeding = nx.DiGraph((node, parent) for node in sorted(logic) for parent in network.parents[node])
    basic = [node for node in nx.dfs_preorder_nodes(feeding, question.outcome) if node not in logic | settled.keys()]
    if len(basic) > MOST_BASIC_EVENTS:
        raise LimitError(
            "Cut sets are listed for up to {most} basic events, and there are {count:,}.",
            most=MOST_BASIC_EVENTS,
            count=len(basic),
        )
    by_name, diagrams = {cause.name: cause for cause in causes}, Diagrams()
    events = [by_name[network.names[node]] for node in basic]
    holds = {node: [int(at == state) for at in range(network.sizes[node])] for node, state in settled.items()}
    for level, (node, event) in enumerate(zip(basic, events, strict=True)):
        fails = diagrams.variable(level)
        cases = {event.safest: diagrams.choose(fails, NEVER, ALWAYS), event.riskiest: fails}
        holds[node] = [cases.get(state, NEVER) for state in network.states[node]]
    for node in nx.dfs_postorder_nodes(feeding, question.outcome):
        if node not in holds:
            holds[node] = _states_of(diagrams, network, node, [holds[parent] for parent in network.parents[node]])
    family = diagrams.minimal_solutions(_any(diagrams, [holds[question.outcome][state] for state in question.event]))
    likeliest = islice(diagrams.likeliest(family, [event.prior for event in events]), MOST_LISTED)
    listed = (
        CutSet(tuple((events[at].name, events[at].riskiest) for at in levels), chance) for levels, chance in likeliest
    )
    return CutSets(dict(sorted(diagrams.sizes(family).items())), tuple(listed))


def _is_logic(network: Network, node: int) -> bool:
    if node in network.gates:
        return not network.gates[node].is_noisy
    return bool(np.isin(network.tables[node], (0, 1)).all())


def _states_of(diagrams: Diagrams, network: Network, node: int, parents: list[list[int]]) -> list[int]:
    """For each of the node's states, when it holds, given the same of its parents."""
    if node not in network.gates:
        return [_of_table(diagrams, chances, parents) for chances in np.moveaxis(network.tables[node], -1, 0)]
    chain = network.gates[node].chain(network.shape(node))
    found, following = [], chain.step.argmax(axis=-1)
    for ends in chain.end.T[: 1 if network.sizes[node] == 2 else None]:
        # From the last input back: for each running state, whether the rest of the inputs lead to this state.
        onward = ends.astype(int).tolist()
        for holds, contribution in zip(parents[::-1], chain.inputs[::-1], strict=True):
            true = holds[int(contribution[:, 0].argmax())]
            onward = [diagrams.choose(true, onward[on_true], onward[on_false]) for on_true, on_false in following]
        found.append(onward[int(chain.start.argmax())])
    return found if found[1:] else [*found, diagrams.choose(found[0], NEVER, ALWAYS)]


def _of_table(diagrams: Diagrams, table: Floats, parents: list[list[int]]) -> int:
    if table.all() or not table.any():
        return int(table.all())
    function = NEVER
    for holds, rest in zip(parents[0], table, strict=True):
        function = diagrams.choose(holds, _of_table(diagrams, rest, parents[1:]), function)
    return function


def _any(diagrams: Diagrams, functions: list[int]) -> int:
    either = NEVER
    for function in functions:
        either = diagrams.choose(function, ALWAYS, either)
    return either

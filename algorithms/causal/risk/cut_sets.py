"""The smallest sets of failures that bring the event about."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.risk.importance import Importance
from algorithms.causal.risk.question import Question
from algorithms.errors import LimitError
from algorithms.network.decision_diagrams import ALWAYS, NEVER, Diagrams
from algorithms.network.graph import Network
from algorithms.progress import Progress, silent

MOST_LISTED = 200
MOST_BASIC_EVENTS = 800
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
    without_certain: bool = False
    """Whether basic events with a probability of 0 or 1 had to be taken as settled, to keep within the limits."""

    @property
    def count(self) -> int:
        return sum(self.by_size.values())


def cut_sets_of(question: Question, causes: Sequence[Importance], progress: Progress = silent) -> CutSets | None:
    """A node that chance has a part in counts as a basic event. None if the outcome is such a node itself."""
    network = question.network
    settled = {node: int(network.tables[node].argmax()) for node in question.fixed if not network.parents[node]}
    settled |= {node: int(weights.argmax()) for node, weights in question.likelihoods.items()}
    certain = {
        node: int(table.argmax())
        for node, table in enumerate(network.tables)
        if not network.parents[node] and node not in network.gates and node not in settled and table.max() == 1
    }
    try:
        return _cut_sets(question, settled, causes, progress)
    except LimitError:
        if not certain:
            raise
    found = _cut_sets(question, settled | certain, causes, progress)
    return found and replace(found, without_certain=True)


def _cut_sets(
    question: Question, settled: Mapping[int, int], causes: Sequence[Importance], progress: Progress
) -> CutSets | None:
    network = question.network
    logic = {node for node in range(len(network.names)) if _is_logic(network, node)} - settled.keys()
    if question.outcome not in logic or not network.parents[question.outcome]:
        return None
    order = _depth_first(network, question.outcome, logic)
    basic = [node for node in order if node not in logic and node not in settled]
    if len(basic) > MOST_BASIC_EVENTS:
        raise LimitError(
            "Cut sets are listed for up to {most} basic events, and there are {count:,}.",
            most=MOST_BASIC_EVENTS,
            count=len(basic),
        )
    by_name, states = {cause.name: cause for cause in causes}, _States(network, progress)
    events, diagrams = [by_name[network.names[node]] for node in basic], states.diagrams
    for node, state in settled.items():
        states.settle(node, state)
    for level, (node, event) in enumerate(zip(basic, events, strict=True)):
        states.leave_to_chance(node, level, event)
    for node in order:
        if node in logic:
            states.derive(node)
    family = diagrams.minimal_solutions(states.any_of(question.outcome, question.event))
    likeliest = islice(diagrams.likeliest(family, [event.prior for event in events]), MOST_LISTED)
    listed = (
        CutSet(tuple((events[at].name, events[at].riskiest) for at in levels), chance) for levels, chance in likeliest
    )
    return CutSets(diagrams.sizes(family), tuple(listed))


def _is_logic(network: Network, node: int) -> bool:
    if node in network.gates:
        return not network.gates[node].is_noisy
    # A basic event stays one even if it is given a probability of 0 or 1, as plant models often do.
    return bool(network.parents[node] and np.isin(network.tables[node], (0, 1)).all())


def _depth_first(network: Network, outcome: int, logic: Collection[int]) -> list[int]:
    """Inputs before their gates. Going depth first, into the largest branch first, keeps the diagram small."""
    events = [1] * len(network.names)
    for node in filter(logic.__contains__, nx.topological_sort(network.graph)):
        events[node] = sum(events[parent] for parent in network.parents[node])
    feeding = nx.DiGraph(
        (node, parent) for node in sorted(logic) for parent in sorted(network.parents[node], key=lambda it: -events[it])
    )
    return list(nx.dfs_postorder_nodes(feeding, outcome))


class _States:
    """When each state of each node holds, as a function of the basic events."""

    def __init__(self, network: Network, progress: Progress) -> None:
        self._network, self.diagrams = network, Diagrams(progress)
        self._holds: dict[int, dict[int, int]] = {}

    def settle(self, node: int, state: int) -> None:
        self._holds[node] = {at: int(at == state) for at in range(self._network.sizes[node])}

    def leave_to_chance(self, node: int, level: int, event: Importance) -> None:
        fails = self.diagrams.variable(level)
        cases = {event.safest: self.diagrams.choose(fails, NEVER, ALWAYS), event.riskiest: fails}
        self._holds[node] = {at: cases.get(state, NEVER) for at, state in enumerate(self._network.states[node])}

    def derive(self, node: int) -> None:
        """From its parents, which come first."""
        network = self._network
        if gate := network.gates.get(node):
            wanted = [int(gate.on_last)] if network.sizes[node] == 2 else range(network.sizes[node])
            self._holds[node] = {state: self._of_gate(node, state) for state in wanted}
        else:
            tables = enumerate(np.moveaxis(network.tables[node], -1, 0))
            self._holds[node] = {state: self._of_table(table, network.parents[node]) for state, table in tables}

    def any_of(self, node: int, states: Sequence[int]) -> int:
        either = NEVER
        for state in states:
            either = self.diagrams.choose(self._when(node, state), ALWAYS, either)
        return either

    def _when(self, node: int, state: int) -> int:
        holds = self._holds[node]
        if state not in holds:
            # A gate's false state is seldom asked for, and costs as much as its true one.
            holds[state] = self.diagrams.choose(holds[1 - state], NEVER, ALWAYS)
        return holds[state]

    def _of_gate(self, node: int, state: int) -> int:
        chain = self._network.gates[node].chain(self._network.shape(node))
        following = chain.step.argmax(axis=-1).tolist()
        # From the last input back: for each running state, whether the rest of the inputs lead to this state.
        onward: list[int] = chain.end[:, state].astype(int).tolist()
        for parent, contribution in zip(self._network.parents[node][::-1], chain.inputs[::-1], strict=True):
            true = self._when(parent, int(contribution[:, 0].argmax()))
            onward = [self.diagrams.choose(true, onward[on_true], onward[on_false]) for on_true, on_false in following]
        return onward[int(chain.start.argmax())]

    def _of_table(self, table: Floats, parents: Sequence[int]) -> int:
        if table.all() or not table.any():
            return int(table.all())
        function = NEVER
        for state, rest in enumerate(table):
            function = self.diagrams.choose(self._when(parents[0], state), self._of_table(rest, parents[1:]), function)
        return function

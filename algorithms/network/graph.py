"""A discrete Bayesian network, and the limits on its size."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import networkx as nx

from algorithms.arrays import Floats
from algorithms.errors import InputError, LimitError
from algorithms.names import find_name, find_state
from algorithms.network.gates import Gate
from algorithms.notices import Notice
from algorithms.phrases import suggestion

MOST_NODES = 2_000
MOST_STATES = 1_000
MOST_PARENTS = 20
MOST_GATE_INPUTS = 500
LARGEST_TABLE = 2**21
LARGEST_NETWORK = 2**23
"""Probabilities in one table, and in all tables together."""
USUAL_MISSION_HOURS = 8_760.0

Arc = tuple[str, str]
Point = tuple[float, float]
Positions = tuple[tuple[str, float, float], ...]


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes are numbered as in `names`. A node's table has an axis for each parent, in order, and then its own.

    Attributes
    ----------
    names : tuple[str, ...]
        The nodes.
    states, parents, tables
        For each node.
    """

    names: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    parents: tuple[tuple[int, ...], ...]
    tables: tuple[Floats, ...]
    positions: Mapping[str, Point] = field(default_factory=dict)
    """The centres of the nodes that have a place, in pixels, with y downwards."""
    notices: tuple[Notice, ...] = ()
    gates: Mapping[int, Gate] = field(default_factory=dict)
    """The rules behind some nodes' tables. A gate with many inputs has an empty table."""
    comments: Mapping[str, str] = field(default_factory=dict)
    """By node."""
    top_event: str | None = None
    """The node that a fault tree leads up to."""
    description: str = ""
    """The author's comment on the whole network."""
    mission_time: float | None = None
    """In hours, if a fault tree's probabilities depend on it."""

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.states))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self.names)}

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        return tuple((self.names[p], name) for name, given in zip(self.names, self.parents, strict=True) for p in given)

    @cached_property
    def graph(self) -> nx.DiGraph:
        """On the nodes' numbers."""
        graph = nx.DiGraph()
        graph.add_nodes_from(range(len(self.names)))
        graph.add_edges_from((parent, child) for child, given in enumerate(self.parents) for parent in given)
        return graph

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in self.tables)

    def shape(self, node: int) -> list[int]:
        return [self.sizes[member] for member in (*self.parents[node], node)]

    def with_table(self, node: int, table: Floats, parents: tuple[int, ...] | None = None) -> Network:
        given = self.parents[node] if parents is None else parents
        return replace(
            self,
            parents=(*self.parents[:node], given, *self.parents[node + 1 :]),
            tables=(*self.tables[:node], table, *self.tables[node + 1 :]),
            gates={other: gate for other, gate in self.gates.items() if other != node},
        )

    def node(self, name: str) -> int:
        """The number of the node that the user means."""
        found = name if name in self.numbers else find_name(name, self.names)
        if found is None:
            raise InputError(
                "The network has no node '{name}'. {remedy}", name=name, remedy=suggestion(name, self.names)
            )
        return self.numbers[found]

    def state(self, node: int, name: str) -> int:
        states = self.states[node]
        found = find_state(name, states)
        if found is None:
            raise InputError(
                "'{name}' has no state '{other_name}'. {remedy}",
                name=self.names[node],
                other_name=name,
                remedy=suggestion(name, states),
            )
        return states.index(found)


def table_size(name: str, shape: Sequence[int]) -> int:
    """The number of probabilities in a node's table, if it is within the limits."""
    if len(shape) - 1 > MOST_PARENTS:
        raise LimitError(
            "'{name}' has {count} parents; the limit is {most_parents}. Remove arcs into it.",
            name=name,
            count=len(shape) - 1,
            most_parents=MOST_PARENTS,
        )
    if shape[-1] > MOST_STATES:
        raise LimitError(
            "'{name}' has {shape:,} states; the limit is {most_states:,}. Merge some of them.",
            name=name,
            shape=shape[-1],
            most_states=MOST_STATES,
        )
    if (size := math.prod(shape)) > LARGEST_TABLE:
        raise LimitError(
            "The table of '{name}' would hold {size:,} probabilities; the limit is {largest_table:,}. Remove arcs "
            "into it, or merge states.",
            name=name,
            size=size,
            largest_table=LARGEST_TABLE,
        )
    return size


def check_size(shapes: Mapping[str, Sequence[int]], gates: Collection[str] = ()) -> None:
    """Refuse a network from the shapes of its tables, before any of them is made."""
    if len(shapes) > MOST_NODES:
        raise LimitError(
            "The network has {count:,} nodes; the limit is {most_nodes:,}. Split it into parts.",
            count=len(shapes),
            most_nodes=MOST_NODES,
        )
    if wide := [name for name in gates if len(shapes[name]) > MOST_GATE_INPUTS + 1]:
        raise LimitError(
            "The gate '{name}' has more than {most} inputs. Split it.", name=wide[0], most=MOST_GATE_INPUTS
        )
    if (size := sum(table_size(name, shape) for name, shape in shapes.items() if name not in gates)) > LARGEST_NETWORK:
        raise LimitError(
            "The network would hold {size:,} probabilities; the limit is {largest_network:,}. Remove arcs, or merge "
            "states.",
            size=size,
            largest_network=LARGEST_NETWORK,
        )


class CycleError(InputError):
    def __init__(self, cycle: Sequence[str]) -> None:
        self.cycle = tuple(cycle)
        loop = " → ".join((*cycle, cycle[0]))
        super().__init__("These arcs would form a cycle: {loop}. Reverse or delete one of them.", loop=loop)


def refuse_cycles(arcs: Iterable[Arc]) -> None:
    graph = nx.DiGraph(list(arcs))
    if not nx.is_directed_acyclic_graph(graph):
        raise CycleError([tail for tail, _ in nx.find_cycle(graph)])

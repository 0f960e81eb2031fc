"""Putting states, arcs and tables together as a network."""

from collections.abc import Mapping, Sequence

from algorithms.causal.structure.directions import Parents
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.network.graph import Arc, Network, check_size, refuse_cycles
from algorithms.notices import Notice, warning
from algorithms.phrases import listed


def parents_of(states: Mapping[str, tuple[str, ...]], arcs: Sequence[Arc]) -> tuple[Parents, list[Notice]]:
    number = {name: node for node, name in enumerate(states)}
    parents: dict[str, list[str]] = {name: [] for name in states}
    loose = []
    for tail, head in dict.fromkeys(arcs):
        if tail in number and head in number:
            parents[head].append(tail)
        else:
            loose.append(f"{tail} → {head}")
    refuse_cycles((tail, head) for head, given in parents.items() for tail in given)
    notices = (
        [warning("Arcs left out, because one of their nodes is not in use: {loose}.", loose=listed(loose))]
        if loose
        else []
    )
    return tuple(tuple(number[parent] for parent in given) for given in parents.values()), notices


def network_of(
    states: Mapping[str, tuple[str, ...]],
    parents: Parents,
    definitions: Mapping[str, Definition],
    given: Network | None,
) -> Network:
    items = list(states.items())
    families = {name: [items[at] for at in (*parents[node], node)] for node, name in enumerate(states)}
    shapes = {name: [len(own) for _, own in family] for name, family in families.items()}
    check_size(shapes, [name for name in states if definitions[name].gate])
    nodes = {name: definitions[name].conformed(family) for name, family in families.items()}
    return Network(
        names=tuple(states),
        states=tuple(states.values()),
        parents=parents,
        tables=tuple(node.table for node in nodes.values()),
        positions=given.positions if given else {},
        gates={at: node.gate for at, node in enumerate(nodes.values()) if node.gate},
        comments={name: node.comment for name, node in nodes.items() if node.comment},
        top_event=given.top_event if given else None,
    )

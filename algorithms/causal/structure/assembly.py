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
    check_size({name: [len(states[member]) for member in (*given, name)] for name, given in parents.items()})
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
    tables = (
        definitions[name].conformed([items[at] for at in (*parents[node], node)]).table
        for node, name in enumerate(states)
    )
    return Network(
        names=tuple(states),
        states=tuple(states.values()),
        parents=parents,
        tables=tuple(tables),
        positions=given.positions if given else {},
    )

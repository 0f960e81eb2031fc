"""Nodes as a file declares them: the form between every format and a `Network`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote, unquote

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.network.gates import Gate, gate_of, lists_safe_state_first
from algorithms.network.graph import Network, Point, check_size, refuse_cycles
from algorithms.phrases import commas, figure, listed, quoted

ROUNDING = 0.02
"""A row that misses 1 by more than this holds a slip, not rounding."""
SINGLE_PRECISION = 1e-6
"""Programs that fill in a row's last entry by subtraction leave it this far below 0."""
FARTHEST = 1e6
MARGIN = 100
LONGEST_IDENTIFIER = 250
# Words that some program's grammar reserves.
_RESERVED = (
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "table",
    "default",
    "net",
    "node",
    "data",
    "potential",
    "states",
    "label",
    "position",
    "experience",
    "continuous",
    "decision",
    "utility",
    "function",
    "class",
    "instance",
)

States = Sequence[Sequence[str]]


@dataclass
class Declared:
    identifier: str
    states: list[str]
    parents: list[str] = field(default_factory=list)
    table: Callable[[States], Floats] | None = None
    """From the states of the parents and the node to its table. It is called once the size is known to be safe."""
    label: str = ""
    state_labels: list[str] = field(default_factory=list)
    position: Point | None = None
    gate: Callable[[States], Gate] | None = None
    """In place of `table`."""
    comment: str = ""


def assemble(nodes: Sequence[Declared]) -> Network:
    _check(nodes)
    number = {node.identifier: at for at, node in enumerate(nodes)}
    parents = tuple(tuple(number[parent] for parent in node.parents) for node in nodes)
    families = [[*(nodes[p].states for p in given), node.states] for node, given in zip(nodes, parents, strict=True)]
    shapes = {node.identifier: tuple(map(len, family)) for node, family in zip(nodes, families, strict=True)}
    check_size(shapes, [node.identifier for node in nodes if node.gate])
    refuse_cycles((parent, node.identifier) for node in nodes for parent in node.parents)
    names = _shown([node.identifier for node in nodes], [node.label for node in nodes])
    gates = {at: node.gate(families[at]) for at, node in enumerate(nodes) if node.gate}
    tables = [
        gates[at].table(shapes[node.identifier])
        if at in gates
        else _normalised(names[at], _table(node, families[at], shapes[node.identifier]), families[at])
        for at, node in enumerate(nodes)
    ]
    positions = {
        name: node.position
        for name, node in zip(names, nodes, strict=True)
        if node.position and all(abs(value) < FARTHEST for value in node.position)
    }
    return Network(
        names=names,
        states=tuple(_shown(node.states, node.state_labels) for node in nodes),
        parents=parents,
        tables=tuple(tables),
        positions=positions if len(set(positions.values())) > 1 or len(nodes) == 1 else {},
        gates=gates,
        comments={name: node.comment for name, node in zip(names, nodes, strict=True) if node.comment},
    )


def with_gates_recognised(network: Network) -> Network:
    """A table that is exactly a gate's becomes that gate, so that it follows its arcs."""
    gates, fails_last = dict(network.gates), dict[int, bool]()
    for node in nx.topological_sort(network.graph):
        states, parents, table = network.states[node], network.parents[node], network.tables[node]
        # OR on the failures is AND on the successes. Where names do not tell which is meant, failures are the rarer.
        if lists_safe_state_first(states) != lists_safe_state_first(states[::-1]):
            fails_last[node] = lists_safe_state_first(states)
        elif parents:
            fails_last[node] = 2 * sum(fails_last[parent] for parent in parents) > len(parents)
        else:
            fails_last[node] = bool(table.size and table[0] > table[-1])
        if node not in gates and (gate := gate_of(table, fails_last[node])):
            gates[node] = gate
    return replace(network, gates=dict(sorted(gates.items())))


def declare(network: Network, longest: int = LONGEST_IDENTIFIER) -> list[tuple[Declared, Floats]]:
    """The nodes, parents first, under identifiers that every program accepts, each with its table."""
    identifiers = _identifiers(network.names, "node", longest)
    corner = [min((point[axis] for point in network.positions.values()), default=0) for axis in (0, 1)]
    nodes = []
    for node in nx.lexicographical_topological_sort(network.graph):
        name, states = network.names[node], list(network.states[node])
        declared = Declared(identifiers[node], _identifiers(states, "s", longest), label=name, state_labels=states)
        declared.comment = network.comments.get(name, "")
        declared.parents = [identifiers[parent] for parent in network.parents[node]]
        if point := network.positions.get(name):
            declared.position = (round(point[0] - corner[0]) + MARGIN, round(point[1] - corner[1]) + MARGIN)
        nodes.append((declared, network.tables[node]))
    return nodes


def refuse_kinds(kinds: Mapping[str, str]) -> None:
    """`kinds` maps the nodes that are not discrete chance nodes to what they are."""
    if kinds:
        named = listed((f"'{name}' ({kind})" for name, kind in kinds.items()), 12)
        raise InputError(
            "it holds nodes that a discrete Bayesian network cannot: {named}. Remove them, or turn them into chance "
            "nodes, in the program that made the file.",
            named=named,
        )


def numbers_in(text: str, owner: str) -> Floats:
    try:
        return np.array(text.replace(",", " ").split(), dtype=float)
    except ValueError as error:
        culprit = str(error).rpartition(": ")[2][:40]
        raise InputError(
            "the entry of '{owner}' holds {culprit}, which is not a number. Correct it.", owner=owner, culprit=culprit
        ) from None


def listed_table(text: str, owner: str) -> Callable[[States], Floats]:
    """A table that is written out in full, with the node's own state changing fastest."""
    return lambda _: numbers_in(text, owner)


def spelled(values: Floats, separator: str = " ") -> str:
    return separator.join(map(repr, values.ravel().tolist()))


def escaped(*texts: str) -> str:
    """Labels in a form that can stand between quotes in every format, with | between them."""
    unsafe = r'["\\%|;{}<>&\x00-\x1f\x7f-\x9f\ufffe\uffff]|/(?=[/*])'
    return "|".join(re.sub(unsafe, lambda found: quote(found[0], safe=""), text) for text in texts)


def labels_as_properties(node: Declared, position: str = "({}, {})") -> list[str]:
    """What BIF and XMLBIF keep in a node's properties. `position` is the template of a point."""
    properties = [f'label = "{escaped(node.label)}"'] if node.label != node.identifier else []
    if node.state_labels != node.states:
        properties.append(f'state_labels = "{escaped(*node.state_labels)}"')
    return properties + ([f"position = {position.format(*node.position)}"] if node.position else [])


def take_property(node: Declared, text: str) -> None:
    name, _, value = text.partition("=")
    name, value = name.strip(' \t\r\n"'), value.strip().strip('"')
    if name == "label":
        node.label = unquote(value)
    elif name == "state_labels":
        node.state_labels = list(map(unquote, value.split("|")))
    elif name == "position" and len(found := re.findall(r"-?[0-9]+(?:\.[0-9]*)?", value)) == 2:
        node.position = (float(found[0]), float(found[1]))


def _check(nodes: Sequence[Declared]) -> None:
    if not nodes:
        raise InputError("it holds no nodes. Choose a Bayesian network file.")
    _refuse_repeats((node.identifier for node in nodes), tr("the nodes"))
    known = {node.identifier for node in nodes}
    for node in nodes:
        if not node.states:
            raise InputError("'{identifier}' has no states. Give it some.", identifier=node.identifier)
        _refuse_repeats(node.states, tr("the states of '{identifier}'", identifier=node.identifier))
        _refuse_repeats(node.parents, tr("the parents of '{identifier}'", identifier=node.identifier))
        if unknown := [parent for parent in node.parents if parent not in known]:
            raise InputError(
                "'{identifier}' depends on {unknown}, which is not declared. Declare it.",
                identifier=node.identifier,
                unknown=quoted(unknown),
            )


def _refuse_repeats(names: Iterable[str], among: str) -> None:
    counts = Counter(names)
    if "" in counts:
        raise InputError("one of {among} has no name. Give it one.", among=among)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise InputError(
            "{repeated} stands twice among {among}. Give each a name of its own.",
            repeated=quoted(repeated),
            among=among,
        )


def _table(node: Declared, family: States, shape: tuple[int, ...]) -> Floats:
    if node.table is None:
        raise InputError("'{identifier}' has no table of probabilities. Add one.", identifier=node.identifier)
    values, needed = node.table(family), int(np.prod(shape))
    if values.size != needed:
        raise InputError(
            "'{identifier}' needs {needed:,} probabilities but has {size:,}. Correct it.",
            identifier=node.identifier,
            needed=needed,
            size=values.size,
        )
    if not np.all((values >= -SINGLE_PRECISION) & (values < 1e300)):
        raise InputError(
            "the table of '{identifier}' holds a negative or undefined number. Correct it.", identifier=node.identifier
        )
    return np.maximum(values, 0).reshape(shape)


def _normalised(name: str, table: Floats, family: States) -> Floats:
    sums = table.sum(axis=-1, keepdims=True)
    if np.all(np.abs(sums / 100 - 1) <= ROUNDING):
        # A table written in per cent throughout is no slip.
        return np.asarray(table / sums)
    if len(wrong := np.argwhere(np.abs(sums[..., 0] - 1) > ROUNDING + 1e-9)):
        row = tuple(wrong[0])
        total = figure(float(sums[row][0]))
        if not row:
            raise InputError(
                "the probabilities of '{name}' add up to {total}, not 1. Correct them.", name=name, total=total
            )
        raise InputError(
            "the probabilities of '{name}' add up to {total}, not 1, where its parents are ({states}). Correct them.",
            name=name,
            total=total,
            states=commas(states[at] for states, at in zip(family, row, strict=False)),
        )
    return np.asarray(table / sums)


def _shown(identifiers: Sequence[str], labels: Sequence[str]) -> tuple[str, ...]:
    """The labels, where they tell the items apart; the identifiers elsewhere."""
    if len(labels) != len(identifiers):
        return tuple(identifiers)
    counts = Counter(labels)
    names = [
        label if label.strip() and counts[label] == 1 else own for own, label in zip(identifiers, labels, strict=True)
    ]
    return tuple(names if len(set(names)) == len(names) else identifiers)


def _identifiers(names: Sequence[str], stem: str, longest: int) -> list[str]:
    made: dict[str, str] = {}
    for position, name in enumerate(names, start=1):
        for sign, word in (("≥", "from "), (">=", "from "), ("<=", "to "), ("<", "below "), (">", "above ")):
            name = name.replace(sign, word)
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        plain = re.sub(r"\W+", "_", plain).strip("_") or str(position)
        identifier = plain if plain[0].isalpha() and plain not in _RESERVED else f"{stem}_{plain}"
        stump, tries = identifier[:longest], 0
        identifier = stump
        while identifier.lower() in made:
            ending = f"_{position + tries}"
            identifier, tries = stump[: longest - len(ending)] + ending, tries + 1
        made[identifier.lower()] = identifier
    return list(made.values())

"""Netica's DNET-1 text format."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.io.networks.declarations import Declared, States, assemble, declare, listed_table, refuse_kinds, spelled
from algorithms.io.networks.syntax import parse
from algorithms.messages import tr
from algorithms.network.graph import Network
from algorithms.notices import note, warning
from algorithms.phrases import quoted

LONGEST_NAME = 30
_GRAMMAR = r"""
start: _item*
_item: field | block | ";"
field: WORD "=" _value?  ";"
block: WORD+ list? "{" _item* "}"
_value: WORD | text | list | record
record: WORD? "{" _item* "}"
text: STRING+
list: "(" (WORD | text | list | ",")* ")"
WORD: /[^\s(){},;="]+/
%import common.ESCAPED_STRING -> STRING
%ignore /\s+/
"""


def read(text: str) -> Network:
    # A long string goes on after a backslash at the end of its line.
    tree = parse(_GRAMMAR, re.sub(r"\\(?:\r\n?|\n)[ \t]*(?:\\\|)?", "", text), r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")
    nodes: list[Declared] = []
    refused: dict[str, str] = {}
    description, findings = "", {}
    for _, network in _blocks(tree, "bnet"):
        description = "".join(_fields(network).get("comment", ()))
        refused |= {name: tr("a disconnected link") for name, _ in _blocks(network, "param")}
        for name, block in _blocks(network, "node"):
            fields = _fields(block)
            if fields.get("kind") == ["CONSTANT"]:
                continue
            if reason := _refusal(block, fields):
                refused[name] = reason
            else:
                nodes.append(_node(name, block, fields))
                findings[len(nodes) - 1] = fields.get("evidence") and len(nodes[-1].states) > 1
    refuse_kinds(refused)
    untyped = [at for at, node in enumerate(nodes) if node.table is None]
    for at in untyped:
        nodes[at].table = _even
    read, notices = assemble(nodes), []
    if names := [read.names[at] for at in untyped if read.sizes[at] > 1]:
        notices.append(
            warning(
                "The file has no probabilities for {names}. As in Netica, all states are equally likely until you "
                "type some.",
                names=quoted(names),
            )
        )
    if names := [read.names[at] for at, is_saved in findings.items() if is_saved]:
        notices.append(
            note("The findings saved for {names} are not entered. Click a state to observe it.", names=quoted(names))
        )
    return replace(read, description=description, notices=tuple(notices))


def write(network: Network) -> str:
    lines = ["// ~->[DNET-1]->~", "", "bnet footwall {"]
    if network.description:
        lines.append(f"comment = {_quoted(network.description)};")
    for node, table in declare(network, LONGEST_NAME):
        fields = {"kind": "NATURE", "discrete": "TRUE", "chance": "CHANCE", "states": f"({', '.join(node.states)})"}
        if node.state_labels != node.states:
            fields["statetitles"] = f"({', '.join(map(_quoted, node.state_labels))})"
        fields |= {"parents": f"({', '.join(node.parents)})", "probs": _nested(table), "title": _quoted(node.label)}
        if node.comment:
            fields["comment"] = _quoted(node.comment)
        lines += ["", f"node {node.identifier} {{", *(f"\t{key} = {value};" for key, value in fields.items())]
        if node.position:
            lines.append(f"\tvisual V1 {{ center = ({node.position[0]}, {node.position[1]}); }};")
        lines.append("\t};")
    return "\n".join([*lines, "};", ""])


def _blocks(tree: Any, kind: str) -> Iterator[tuple[str, Any]]:
    for child in tree.children:
        if getattr(child, "data", "") == "block" and child.children[0] == kind and child.children[1:]:
            yield str(child.children[1]), child


def _fields(block: Any) -> dict[str, list[str]]:
    found = (child.children for child in block.children if getattr(child, "data", "") == "field")
    return {str(key): [word for part in value for word in _flat(part)] for key, *value in found}


def _flat(value: Any) -> list[str]:
    if isinstance(value, str):
        return [str(value)]
    if value.data == "text":
        escapes = {"n": "\n", "t": "\t"}
        joined = "".join(piece[1:-1] for piece in value.children)
        return [re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), joined)]
    return [word for child in value.children for word in _flat(child)] if value.data == "list" else []


def _refusal(block: Any, fields: dict[str, list[str]]) -> str:
    if (kind := "".join(fields.get("kind", ["NATURE"]))) != "NATURE":
        return kind.lower()
    if any(getattr(child, "data", "") == "list" for child in block.children):
        return tr("inherits from another node")
    if any(re.fullmatch(r"[0-9.]*[1-9][0-9.]*", delay) for delay in fields.get("delays", ())):
        return tr("changes over time")
    if "probs" not in fields and "functable" not in fields and "equation" in fields:
        return tr("an equation that is not yet a table")
    return ""


def _node(name: str, block: Any, fields: dict[str, list[str]]) -> Declared:
    levels, titles = fields.get("levels", []), fields.get("statetitles", [])
    if fields.get("discrete") == ["FALSE"]:
        levels = [f"{low} - {high}" for low, high in pairwise(levels)]
    count = "".join(fields.get("numstates", ()))
    numbered = [f"#{state}" for state in range(int(count))] if re.fullmatch("[0-9]{1,4}", count) else []
    node = Declared(
        name, fields.get("states") or titles or levels or numbered, fields.get("parents", []), state_labels=titles
    )
    # A title is broken into lines to fit its box.
    node.label = re.sub(r" *\n *", " ", "".join(fields.get("title", ())))
    node.comment = "".join(fields.get("comment", ()))
    if "probs" in fields:
        node.table = partial(_probabilities, name, fields["probs"])
    elif "functable" in fields:
        node.table = partial(_function, name, fields["functable"])
    for _, drawn in _blocks(block, "visual"):
        if len(centre := re.findall(r"-?[0-9]{1,9}", " ".join(_fields(drawn).get("center", ())))) == 2:
            node.position = (float(centre[0]), float(centre[1]))
    return node


def _even(family: States) -> Floats:
    return np.full([len(states) for states in family], 1 / len(family[-1]))


def _probabilities(name: str, words: list[str], family: States) -> Floats:
    """A row that Netica marks as impossible is never read, so any numbers will do."""
    even = repr(1 / len(family[-1]))
    return listed_table(" ".join(even if word == "@imposs" else word for word in words), name)(family)


def _function(name: str, words: list[str], family: States) -> Floats:
    places = {word: at for at, state in enumerate(family[-1]) for word in (f"#{at}", state)} | {"@imposs": 0}
    if strangers := [word for word in words if word not in places]:
        raise InputError(
            "the table of '{name}' gives '{word}', which is none of its states. Convert it to probabilities in Netica.",
            name=name,
            word=strangers[0],
        )
    return np.eye(len(family[-1]))[[places[word] for word in words]]


def _nested(table: Floats) -> str:
    return f"({spelled(table, ', ')})" if table.ndim == 1 else "(" + ",\n\t\t".join(map(_nested, table)) + ")"


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\r", "").replace("\n", "\\n") + '"'

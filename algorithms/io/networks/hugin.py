"""Hugin's NET language."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.io.networks.declarations import (
    MARGIN,
    Declared,
    assemble,
    declare,
    escaped,
    listed_table,
    refuse_kinds,
    spelled,
    take_property,
)
from algorithms.io.networks.syntax import STRING, parse
from algorithms.network.graph import Network

_GRAMMAR = r"""
start: _item* | "class" WORD "{" (_item | attribute)* "}"
_item: net | node | potential | instance
net: "net" _body
node: WORD WORD+ _body
instance: "instance" WORD ":" WORD [FAMILY] _body
potential: "potential" FAMILY _body
_body: "{" attribute* "}"
attribute: WORD "=" VALUE ";"
WORD: /[\w.\-]+/
FAMILY: /\([^(){}]*\)/
VALUE: /(?!\s)("([^"\\]|\\.)*+"|[^;"]++)++/
%ignore /\s+/
"""


def read(text: str) -> Network:
    items = [item for item in parse(_GRAMMAR, text, "%[^\n]*").children if not isinstance(item, str)]
    nodes, kinds = [], {}
    for item in items:
        words = [str(part) for part in item.children if isinstance(part, str)]
        if item.data == "instance":
            kinds[words[0]] = "instance of a class"
        elif item.data == "node" and words[:-1] in (["node"], ["discrete", "node"]):
            nodes.append(_node(words[-1], _attributes(item.children)))
        elif item.data == "node":
            kinds[words[-1]] = " ".join(words[:-1])
    known = {node.identifier: node for node in nodes}
    for family, *body in (item.children for item in items if item.data == "potential"):
        child, _, given = family[1:-1].partition("|")
        name, attributes = child.strip(), _attributes(body)
        if name in kinds:
            continue
        if name not in known:
            raise InputError("line {line} gives probabilities for an undeclared node. Declare it.", line=family.line)
        if known[name].table:
            raise InputError("'{name}' has two tables. Delete one.", name=name)
        known[name].parents = given.split()
        if "data" in attributes:
            known[name].table = listed_table(re.sub("[()]", " ", attributes["data"]), name)
        elif "model_data" in attributes:
            kinds[name] = "equation"
    refuse_kinds(kinds)
    return assemble(nodes)


def write(network: Network) -> str:
    lines, declared = ["net", "{", "    node_size = (120 40);", "}"], declare(network)
    lowest = max((node.position[1] for node, _ in declared if node.position), default=0)
    for node, _ in declared:
        states = " ".join(f'"{state}"' for state in node.states)
        lines += [f"node {node.identifier}", "{", f'    label = "{escaped(node.label)}";']
        if node.position:
            lines.append(f"    position = ({node.position[0]} {lowest - node.position[1] + MARGIN});")
        lines.append(f"    states = ({states});")
        if node.state_labels != node.states:
            lines.append(f'    state_labels = "{escaped(*node.state_labels)}";')
        lines.append("}")
    for node, table in declared:
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        lines += [f"potential ({node.identifier}{given})", "{", f"    data = {_nested(table)};", "}"]
    return "\n".join(lines) + "\n"


def _attributes(parts: Iterable[Any]) -> dict[str, str]:
    return {str(part.children[0]): str(part.children[1]) for part in parts if hasattr(part, "children")}


def _node(name: str, attributes: dict[str, str]) -> Declared:
    written = re.findall(STRING.replace(r"\n", "") + r'?|[^\s()"]+', attributes.get("states", ""))
    node = Declared(name, [_strings(state)[0] if state[0] == '"' else state for state in written])
    values = re.sub("[()]", " ", attributes.get("state_values", "")).split()
    if values and not any(node.states):
        # Numbered and interval nodes leave their labels blank.
        intervals = "interval" in attributes.get("subtype", "")
        node.states = [f"{low} - {high}" for low, high in itertools.pairwise(values)] if intervals else values
    for key in ("label", "state_labels"):
        take_property(node, f'{key} = "{"".join(_strings(attributes.get(key, "")))}"')
    take_property(node, f"position = {attributes.get('position', '')}")
    if node.position:
        # Hugin's y axis points up.
        node.position = (node.position[0], -node.position[1])
    return node


def _strings(value: str) -> list[str]:
    found = re.findall(STRING.replace(r"\n", "") + "?", value)
    return [re.sub(r"\\(.)", r"\1", text[1:-1]) for text in found]


def _nested(table: Floats) -> str:
    return "({})".format(spelled(table) if table.ndim == 1 else "\n        ".join(map(_nested, table)))

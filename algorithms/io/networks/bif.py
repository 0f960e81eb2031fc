"""The Bayesian Interchange Format, version 0.15, in its original spelling and in bnlearn's."""

import itertools
import re
from functools import partial
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.io.networks.declarations import (
    Declared,
    States,
    assemble,
    declare,
    labels_as_properties,
    numbers_in,
    refuse_kinds,
    spelled,
    take_property,
)
from algorithms.io.networks.syntax import parse
from algorithms.network.graph import Network

# Labels in real files hold spaces, brackets and signs, so lists of them are single tokens that are split later.
_GRAMMAR = r"""
start: (network | variable | probability)*
network: "network" [NAME] "{" property* "}"
variable: "variable" NAME "{" (type | property)* "}"
type: "type" KIND ["[" COUNT "]" STATES] ";"
probability: "probability" FAMILY "{" (row | table | default | property)* "}"
row: KEY NUMBERS ";"
table: "table" NUMBERS ";"
default: "default" NUMBERS ";"
property: PROPERTY ";"
PROPERTY: /property("[^"\n]*+"|[^;])*+/
NAME: /[^\s{};][^{};\n]*/
KIND: /[a-z]+/
COUNT: /[0-9]{1,9}/
STATES: /\{[^{}]*\}/
FAMILY: /\([^{};]*\)/
KEY: /\([^{};]*\)/
NUMBERS: /[^\s{};][^{};]*/
%ignore /\s+/
"""
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"


def read(text: str) -> Network:
    blocks = parse(_GRAMMAR, text, _COMMENT).children
    kinds: dict[str, str] = {}
    nodes = [_variable(block.children, kinds) for block in blocks if block.data == "variable"]
    refuse_kinds(kinds)
    known = {node.identifier: node for node in nodes}
    for family, *entries in (block.children for block in blocks if block.data == "probability"):
        child, bar, given = family[1:-1].partition("|")
        names = [_bare(child)] if bar or _bare(child) in known else _words(child)
        names += [_bare(given)] if _bare(given) in known else _split(given)
        if not names or names[0] not in known:
            raise InputError("line {line} gives probabilities for an undeclared node. Declare it.", line=family.line)
        node = known[names[0]]
        if node.table:
            raise InputError("'{identifier}' has two tables. Delete one.", identifier=node.identifier)
        node.parents, node.table = names[1:], partial(_table, node.identifier, entries)
    return assemble(nodes)


def write(network: Network) -> str:
    lines, declared = ["network footwall {", "}"], declare(network)
    states = {node.identifier: node.states for node, _ in declared}
    for node, _ in declared:
        lines += [f"variable {node.identifier} {{"]
        lines += [f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"]
        # pyAgrum reads a property only if its value is quoted.
        lines += [f"  property {text};" for text in labels_as_properties(node, '"({}, {})"')] + ["}"]
    for node, table in declared:
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        lines.append(f"probability ( {node.identifier}{given} ) {{")
        keys = itertools.product(*(states[parent] for parent in node.parents))
        for key, row in zip(keys, table.reshape(-1, len(node.states)), strict=True):
            start = f"({', '.join(key)})" if key else "table"
            lines.append(f"  {start} {spelled(row, ', ')};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _variable(parts: list[Any], kinds: dict[str, str]) -> Declared:
    node = Declared(_bare(parts[0]), [])
    for part in parts[1:]:
        if part.data == "property":
            take_property(node, part.children[0].removeprefix("property"))
            continue
        kind, count, states = part.children
        if kind != "discrete":
            kinds[node.identifier] = str(kind)
        elif states:
            node.states = _split(states[1:-1], int(count))
            if len(node.states) != int(count):
                raise InputError(
                    "'{identifier}' announces {count} states but lists {other_count}.",
                    identifier=node.identifier,
                    count=count,
                    other_count=len(node.states),
                )
    return node


def _table(name: str, entries: list[Any], family: States) -> Floats:
    shape = tuple(map(len, family))
    table, given = np.zeros(shape), np.zeros(shape[:-1], dtype=bool)
    places = [{state: at for at, state in enumerate(states)} for states in family[:-1]]
    for entry in sorted(entries, key=lambda entry: entry.data != "default"):
        if entry.data == "property":
            continue
        values, line = numbers_in(entry.children[-1], name), entry.children[-1].line
        needed = table.size if entry.data == "table" else shape[-1]
        if values.size != needed:
            raise InputError(
                "line {line} needs {needed:,} probabilities of '{name}' but has {size:,}.",
                line=line,
                needed=needed,
                name=name,
                size=values.size,
            )
        if entry.data == "row":
            key = _split(entry.children[0][1:-1], len(places))
            if len(key) != len(places) or any(state not in known for state, known in zip(key, places, strict=True)):
                raise InputError(
                    "line {line} does not name one state for each parent of '{name}'. Correct it.", line=line, name=name
                )
            at = tuple(known[state] for state, known in zip(key, places, strict=True))
            table[at], given[at] = values, True
        elif given.any():
            raise InputError(
                "line {line} gives the probabilities of '{name}' a second time. Delete it.", line=line, name=name
            )
        else:
            # In a BIF `table`, the node's own state changes slowest.
            whole = entry.data == "table"
            table[...], given[...] = np.moveaxis(values.reshape(-1, *shape[:-1]), 0, -1) if whole else values, True
    if not given.all():
        raise InputError(
            "the table of '{name}' lacks {count:,} of its {size:,} rows. Add them.",
            name=name,
            count=np.sum(~given),
            size=given.size,
        )
    return table


def _bare(text: str) -> str:
    return text.strip().strip('"')


def _words(text: str) -> list[str]:
    return list(map(_bare, re.findall(r'"[^"]*"|[^\s,"]+', text)))


def _split(text: str, expected: int = 0) -> list[str]:
    """Commas part the items; without commas, spaces do."""
    if '"' not in text and text.strip() and ("," in text or expected == 1):
        return [item.strip() for item in text.split(",")]
    return _words(text)

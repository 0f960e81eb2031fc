"""GeNIe's XDSL. A gate that GeNIe lacks travels as a table, with its rule in a property of the node."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element, SubElement

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.io.networks.declarations import (
    ROUNDING,
    Declared,
    States,
    assemble,
    declare,
    listed_table,
    numbers_in,
    refuse_kinds,
    spelled,
)
from algorithms.io.networks.syntax import parse_xml, xml_text
from algorithms.messages import tr
from algorithms.network.expansion import expanded
from algorithms.network.gates import Gate
from algorithms.network.graph import Network
from algorithms.notices import note

HALF_WIDTH, HALF_HEIGHT = 60, 20
GATE, INPUTS, PART = "footwall_gate", "footwall_inputs", "footwall_part_of_a_gate"


def read(text: str) -> Network:
    root = parse_xml(text)
    elements = root.findall("nodes/*")
    kinds = {e.get("id", ""): e.tag for e in elements if e.tag not in ("cpt", "deterministic", "noisymax")}
    kinds |= {e.get("id", ""): tr("changes over time") for e in elements if e.get("dynamic")}
    refuse_kinds(kinds)
    drawn = {element.get("id"): element for element in root.iterfind("extensions/genie//node")}
    nodes = [_node(element, drawn.get(element.get("id"))) for element in elements]
    network = _with_our_gates(assemble(nodes), nodes, elements)
    network = replace(network, description=root.findtext("extensions/genie/comment", "").replace("\\n", "\n"))
    genie = root.find("extensions/genie")
    made_by = re.match(r"aGrUM ([0-9]{1,4})\.([0-9]{1,4})\.([0-9]{1,4})", "" if genie is None else genie.get("app", ""))
    if made_by and tuple(map(int, made_by.groups())) <= (3, 3, 1):
        notice = note("pyAgrum wrote this file, so its tables were read in pyAgrum's order, which is not GeNIe's.")
        return replace(first_parent_fastest(network), notices=(*network.notices, notice))
    return network


def first_parent_fastest(network: Network) -> Network:
    """The tables as pyAgrum 3.3.1 takes an XDSL file's numbers. For GeNIe, the last parent changes fastest."""
    tables = []
    for node, table in enumerate(network.tables):
        if node in network.gates:
            tables.append(table)
            continue
        backwards = table.reshape(*table.shape[-2::-1], -1)
        tables.append(np.ascontiguousarray(np.moveaxis(backwards.T, 0, -1)))
    return replace(network, tables=tuple(tables))


def write(network: Network) -> str:
    root = Element("smile", version="1.0", id="footwall", numsamples="10000")
    nodes = SubElement(root, "nodes")
    genie = SubElement(SubElement(root, "extensions"), "genie", version="1.0", app="Footwall", name="footwall")
    if network.description:
        SubElement(genie, "comment").text = network.description.replace("\n", "\\n")
    native = {node for node in network.gates if _is_noisy_max(network, node)}
    whole = expanded(network, {node for node in network.gates.keys() - native if not network.tables[node].size})
    order = list(nx.lexicographical_topological_sort(whole.graph))
    declared = dict(zip(order, declare(whole), strict=True))
    for at, (node, table) in declared.items():
        element = SubElement(nodes, "cpt", id=node.identifier)
        for state, label in zip(node.states, node.state_labels, strict=True):
            SubElement(element, "state", {"id": state} | ({"label": label} if label != state else {}))
        if node.parents:
            SubElement(element, "parents").text = " ".join(node.parents)
        gate = network.gates.get(at)
        if gate and at in native:
            _write_noisy_max(element, gate, network.shape(at))
        elif gate and not gate.is_noisy:
            element.tag = "deterministic"
            SubElement(element, "resultingstates").text = " ".join(np.array(node.states)[table.argmax(axis=-1).ravel()])
        else:
            SubElement(element, "probabilities").text = spelled(table)
        if gate and at not in native:
            SubElement(element, "property", id=GATE).text = gate.model_dump_json(exclude_defaults=True)
            SubElement(element, "property", id=INPUTS).text = " ".join(
                declared[it][0].identifier for it in network.parents[at]
            )
        elif at >= len(network.names):
            SubElement(element, "property", id=PART).text = "yes"
        drawn = SubElement(genie, "node", id=node.identifier)
        SubElement(drawn, "name").text = node.label
        SubElement(drawn, "interior", color="e5f6f7")
        SubElement(drawn, "outline", color="000080")
        SubElement(drawn, "font", color="000000", name="Arial", size="8")
        x, y = node.position or (HALF_WIDTH, HALF_HEIGHT)
        SubElement(drawn, "position").text = f"{x - HALF_WIDTH} {y - HALF_HEIGHT} {x + HALF_WIDTH} {y + HALF_HEIGHT}"
        if node.comment:
            SubElement(drawn, "comment").text = node.comment.replace("\n", "\\n")
    return xml_text(root)


def _is_noisy_max(network: Network, node: int) -> bool:
    """GeNIe's own needs an input's last state to do nothing."""
    gate = network.gates[node]
    if gate.kind not in ("noisy-or", "noisy-max") or gate.on_last or not network.parents[node]:
        return False
    return all(contribution[-1, -1] == 1 for contribution in gate.chain(network.shape(node)).inputs)


def _write_noisy_max(element: Element, gate: Gate, shape: list[int]) -> None:
    chain, element.tag = gate.chain(shape), "noisymax"
    SubElement(element, "strengths").text = " ".join(str(state) for size in shape[:-1] for state in range(size))
    SubElement(element, "parameters").text = spelled(np.vstack([*chain.inputs, chain.start]) @ chain.end)


def _with_our_gates(plain: Network, nodes: list[Declared], elements: list[Element]) -> Network:
    """A rule is believed only while it gives the tables in the file, which may have been edited in GeNIe."""
    properties = [{it.get("id"): it.text or "" for it in element.iterfind("property")} for element in elements]
    gates = {}
    for at, own in enumerate(properties):
        with suppress(KeyError, ValueError):
            gates[at] = Gate.model_validate_json(own[GATE])
    if not gates:
        return plain
    if any(PART in own for own in properties):
        folded = [
            replace(node, parents=own.get(INPUTS, "").split(), gate=partial(_given, gates[at])) if at in gates else node
            for at, (node, own) in enumerate(zip(nodes, properties, strict=True))
            if PART not in own
        ]
        with suppress(InputError):
            whole = assemble(folded)
            chained = {node for node in whole.gates if not whole.tables[node].size and not _is_noisy_max(whole, node)}
            if _contents(expanded(whole, chained)) == _contents(plain):
                return whole
    tables = {
        at: gate.table(plain.shape(at))
        for at, gate in gates.items()
        if properties[at].get(INPUTS, "").split() == nodes[at].parents
    }
    same = {
        at: gates[at]
        for at, table in tables.items()
        if table.shape == plain.tables[at].shape and np.allclose(table, plain.tables[at], atol=1e-12)
    }
    return replace(plain, gates={**plain.gates, **same})


def _given(gate: Gate, _: States) -> Gate:
    return gate


def _contents(network: Network) -> list[tuple[str, bytes]]:
    return sorted((name, table.round(12).tobytes()) for name, table in zip(network.names, network.tables, strict=True))


def _node(element: Element, drawn: Element | None) -> Declared:
    name, states = element.get("id", ""), element.findall("state")
    node = Declared(name, [state.get("id", "") for state in states], element.findtext("parents", "").split())
    node.state_labels = [state.get("label", "") for state in states]
    if element.tag == "cpt":
        node.table = listed_table(element.findtext("probabilities", ""), name)
    elif element.tag == "deterministic":
        node.table = partial(_deterministic, name, element)
    else:
        node.gate = partial(_noisy_max, name, element)
    if drawn is not None:
        node.label, node.comment = drawn.findtext("name", ""), drawn.findtext("comment", "").replace("\\n", "\n")
        if len(box := re.findall(r"-?[0-9]{1,9}", drawn.findtext("position", ""))) == 4:
            left, top, right, bottom = map(int, box)
            node.position = ((left + right) / 2, (top + bottom) / 2)
    return node


def _deterministic(name: str, element: Element, family: States) -> Floats:
    places = {state: at for at, state in enumerate(family[-1])}
    results, needed = element.findtext("resultingstates", "").split(), np.prod(list(map(len, family[:-1])), dtype=int)
    if len(results) != needed or not places.keys() >= set(results):
        raise InputError(
            "'{name}' must name one of its states for each of {needed:,} rows. Correct it in GeNIe.",
            name=name,
            needed=needed,
        )
    return np.eye(len(places))[[places[state] for state in results]]


def _noisy_max(name: str, element: Element, family: States) -> Gate:
    """The node takes the gravest (first) state that any parent or the leak brings about (Díez 1993)."""
    sizes, own = [len(states) for states in family[:-1]], len(family[-1])
    parameters = numbers_in(element.findtext("parameters", ""), name)
    strengths = numbers_in(element.findtext("strengths", ""), name)
    if not strengths.size:
        strengths = np.array([state for size in sizes for state in range(size)])
    damaged = InputError(
        "the noisy-MAX parameters of '{name}' do not fit its parents. Correct them in GeNIe.", name=name
    )
    if parameters.size != (sum(sizes) + 1) * own or strengths.size != sum(sizes):
        raise damaged
    if not np.all((parameters >= 0) & (parameters <= 1 + 1e-6)):
        raise damaged
    rows, inputs, start = np.minimum(parameters.reshape(-1, own), 1), [], 0
    if own < 2 or np.abs(rows.sum(axis=1) - 1).max() > ROUNDING:
        raise damaged
    for size in sizes:
        order = strengths[start : start + size]
        if sorted(order) != list(range(size)):
            raise damaged
        inputs.append(np.trim_zeros(rows[start + np.argsort(order), :-1].ravel(), "b").tolist() or [0.0])
        start += size
    is_or = own == 2 and all(len(chances) == 1 for chances in inputs)
    return Gate(kind="noisy-or" if is_or else "noisy-max", strengths=inputs, leak=rows[-1, :-1].tolist())

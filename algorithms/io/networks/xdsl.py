"""GeNIe's XDSL. Deterministic and noisy-MAX nodes are expanded to ordinary tables."""

import re
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.io.networks.declarations import (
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
from algorithms.network.graph import Network
from algorithms.notices import note

HALF_WIDTH, HALF_HEIGHT = 60, 20


def read(text: str) -> Network:
    root = parse_xml(text)
    elements = root.findall("nodes/*")
    kinds = {e.get("id", ""): e.tag for e in elements if e.tag not in ("cpt", "deterministic", "noisymax")}
    kinds |= {e.get("id", ""): tr("changes over time") for e in elements if e.get("dynamic")}
    refuse_kinds(kinds)
    drawn = {element.get("id"): element for element in root.iterfind("extensions/genie//node")}
    network = assemble([_node(element, drawn.get(element.get("id"))) for element in elements])
    genie = root.find("extensions/genie")
    made_by = re.match(r"aGrUM ([0-9]{1,4})\.([0-9]{1,4})\.([0-9]{1,4})", "" if genie is None else genie.get("app", ""))
    if made_by and tuple(map(int, made_by.groups())) <= (3, 3, 1):
        notice = note("pyAgrum wrote this file, so its tables were read in pyAgrum's order, which is not GeNIe's.")
        return replace(first_parent_fastest(network), notices=(*network.notices, notice))
    return network


def first_parent_fastest(network: Network) -> Network:
    """The tables as pyAgrum 3.3.1 takes an XDSL file's numbers. For GeNIe, the last parent changes fastest."""
    tables = []
    for table in network.tables:
        backwards = table.reshape(*table.shape[-2::-1], -1)
        tables.append(np.ascontiguousarray(np.moveaxis(backwards.T, 0, -1)))
    return replace(network, tables=tuple(tables))


def write(network: Network) -> str:
    root = Element("smile", version="1.0", id="footwall", numsamples="10000")
    nodes = SubElement(root, "nodes")
    genie = SubElement(SubElement(root, "extensions"), "genie", version="1.0", app="Footwall", name="footwall")
    for node, table in declare(network):
        element = SubElement(nodes, "cpt", id=node.identifier)
        for state, label in zip(node.states, node.state_labels, strict=True):
            SubElement(element, "state", {"id": state} | ({"label": label} if label != state else {}))
        if node.parents:
            SubElement(element, "parents").text = " ".join(node.parents)
        SubElement(element, "probabilities").text = spelled(table)
        drawn = SubElement(genie, "node", id=node.identifier)
        SubElement(drawn, "name").text = node.label
        SubElement(drawn, "interior", color="e5f6f7")
        SubElement(drawn, "outline", color="000080")
        SubElement(drawn, "font", color="000000", name="Arial", size="8")
        x, y = node.position or (HALF_WIDTH, HALF_HEIGHT)
        SubElement(drawn, "position").text = f"{x - HALF_WIDTH} {y - HALF_HEIGHT} {x + HALF_WIDTH} {y + HALF_HEIGHT}"
    return xml_text(root)


def _node(element: Element, drawn: Element | None) -> Declared:
    name, states = element.get("id", ""), element.findall("state")
    node = Declared(name, [state.get("id", "") for state in states], element.findtext("parents", "").split())
    node.state_labels = [state.get("label", "") for state in states]
    if element.tag == "cpt":
        node.table = listed_table(element.findtext("probabilities", ""), name)
    else:
        node.table = partial(_deterministic if element.tag == "deterministic" else _noisy_max, name, element)
    if drawn is not None:
        node.label = drawn.findtext("name", "")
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


def _noisy_max(name: str, element: Element, family: States) -> Floats:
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
    no_graver = np.cumsum(parameters.reshape(-1, own)[:, ::-1], axis=1)[:, ::-1]
    product, start = no_graver[-1], 0
    for size in sizes:
        order = strengths[start : start + size]
        if sorted(order) != list(range(size)):
            raise damaged
        product = product[..., None, :] * no_graver[start + np.argsort(order)]
        start += size
    return np.asarray(np.maximum(-np.diff(product, axis=-1, append=0), 0))

"""XMLBIF, version 0.3."""

from xml.etree.ElementTree import Element, SubElement

from algorithms.errors import InputError
from algorithms.io.networks.declarations import (
    Declared,
    assemble,
    declare,
    labels_as_properties,
    listed_table,
    refuse_kinds,
    spelled,
    take_property,
)
from algorithms.io.networks.syntax import parse_xml, xml_text
from algorithms.network.graph import Network


def read(text: str) -> Network:
    root = parse_xml(text)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()
    nodes, kinds = [], {}
    for variable in root.iterfind("NETWORK/VARIABLE"):
        node = Declared("".join(_texts(variable, "NAME")), _texts(variable, "OUTCOME") or _texts(variable, "VALUE"))
        for found in _texts(variable, "PROPERTY"):
            take_property(node, found)
        if (kind := variable.get("TYPE", "nature").lower()) not in ("nature", "chance", "discrete"):
            kinds[node.identifier] = kind
        nodes.append(node)
    refuse_kinds(kinds)
    known = {node.identifier: node for node in nodes}
    for definition in (*root.iterfind("NETWORK/DEFINITION"), *root.iterfind("NETWORK/PROBABILITY")):
        name = "".join(_texts(definition, "FOR"))
        if name not in known:
            raise InputError("it gives probabilities for '{name}', which is not declared. Declare it.", name=name)
        if known[name].table:
            raise InputError("'{name}' has two tables. Delete one.", name=name)
        known[name].parents = _texts(definition, "GIVEN")
        known[name].table = listed_table(" ".join(_texts(definition, "TABLE")), name)
    return assemble(nodes)


def write(network: Network) -> str:
    root, declared = Element("BIF", VERSION="0.3"), declare(network)
    body = SubElement(root, "NETWORK")
    _add(body, "NAME", "footwall")
    for node, _ in declared:
        variable = SubElement(body, "VARIABLE", TYPE="nature")
        _add(variable, "NAME", node.identifier)
        _add(variable, "OUTCOME", *node.states)
        _add(variable, "PROPERTY", *labels_as_properties(node))
    for node, table in declared:
        definition = SubElement(body, "DEFINITION")
        _add(definition, "FOR", node.identifier)
        _add(definition, "GIVEN", *node.parents)
        _add(definition, "TABLE", spelled(table))
    return xml_text(root)


def _texts(element: Element, tag: str) -> list[str]:
    return [(child.text or "").strip() for child in element.iterfind(tag)]


def _add(element: Element, tag: str, *texts: str) -> None:
    for text in texts:
        SubElement(element, tag).text = text

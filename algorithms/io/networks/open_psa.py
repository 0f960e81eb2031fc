"""Fault trees in the Open-PSA Model Exchange Format, read as gates over basic events."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import sub, truediv
from xml.etree.ElementTree import Element

import numpy as np

from algorithms.errors import InputError
from algorithms.io.networks.declarations import Declared, assemble
from algorithms.network.gates import Gate
from algorithms.network.graph import USUAL_MISSION_HOURS, Network
from algorithms.notices import note, warning
from algorithms.phrases import listed, quoted

STATES = ["yes", "no"]
_EVENTS = ("define-gate", "define-basic-event", "define-house-event")
_REFERENCES = ("event", "gate", "basic-event", "house-event")
_OF_EVENT_TREES = ("define-event-tree", "define-initiating-event", "define-rule")
"""They build on the fault trees, and change none unless they set a house event."""
_ABOUT = ("label", "attributes")
_VALUES: dict[str, Callable[..., float]] = {
    "add": lambda *terms: sum(terms),
    "sub": lambda *terms: reduce(sub, terms),
    "mul": lambda *terms: math.prod(terms),
    "div": lambda *terms: reduce(truediv, terms),
    "neg": lambda value: -value,
    "exp": math.exp,
    "pow": math.pow,
    "exponential": lambda rate, time: -math.expm1(-rate * time),
    "Weibull": lambda scale, shape, start, time: -math.expm1(-math.pow(max(0, time - start) / scale, shape)),
    "GLM": lambda on_demand, rate, repair, time: (
        (rate - (rate - on_demand * (rate + repair)) * math.exp(-(rate + repair) * time)) / (rate + repair)
    ),
    "uniform-deviate": lambda low, high: (low + high) / 2,
    "normal-deviate": lambda mean, _: mean,
    "lognormal-deviate": lambda *terms: terms[0] if terms[2:] else math.exp(terms[0] + terms[1] ** 2 / 2),
    "gamma-deviate": lambda shape, scale: shape * scale,
    "beta-deviate": lambda alpha, beta: alpha / (alpha + beta),
}

Scope = tuple[str, ...]


def read(roots: Sequence[Element], mission_time: float) -> Network:
    """The files of one model."""
    model = _Model(mission_time)
    try:
        for root in roots:
            model.collect(root, (), private=False)
        for name, (element, scope) in model.events.items():
            model.define(name, element, scope)
    except RecursionError:
        raise InputError(
            "its formulas are nested too deeply, or a parameter is defined by itself. Correct them."
        ) from None
    used = {parent for node in model.nodes for parent in node.parents}
    nodes = [node for node in model.nodes if node.parents or node.identifier in used]
    # Top events come first, so that they head every list of nodes.
    network = assemble(sorted(nodes, key=lambda node: node.identifier in used))
    tops = [network.names[node] for node in network.gates if not network.graph[node]]
    notices, is_timed = [], "system-mission-time" in model.used
    if len(tops) > 1:
        notices.append(note("The file has {count:,} top events: {names}.", count=len(tops), names=listed(tops, 12)))
    if is_timed and mission_time == USUAL_MISSION_HOURS:
        notices.append(warning("The file gives no mission time, so a year of 8,760 hours was taken (--mission-time)."))
    if "define-event-tree" in model.used:
        notices.append(note("The file's fault trees were read, but not its event trees."))
    if any(tag.endswith("-deviate") for tag in model.used):
        notices.append(note("Each uncertain parameter of the file stands at its mean."))
    return replace(
        network,
        notices=tuple(notices),
        top_event=tops[0] if len(tops) == 1 else None,
        mission_time=mission_time if is_timed else None,
    )


class _Model:
    def __init__(self, mission_time: float) -> None:
        self._mission_time = mission_time
        self.events: dict[str, tuple[Element, Scope]] = {}
        self.parameters: dict[str, tuple[Element, Scope]] = {}
        self.nodes: list[Declared] = []
        self.used: set[str] = set()
        self._names: dict[tuple[bool, str], str] = {}
        self._values: dict[str, float] = {}

    def collect(self, container: Element, scope: Scope, *, private: bool) -> None:
        for element in container:
            name, hidden = element.get("name", ""), element.get("role", "private" if private else "") == "private"
            if element.tag in ("define-fault-tree", "define-component", "model-data"):
                self.collect(element, (*scope, name) if name else scope, private=hidden)
            elif element.tag in (*_EVENTS, "define-parameter"):
                is_event, path = element.tag in _EVENTS, ".".join((*scope, name))
                shown, known = path if hidden else name, self.events if is_event else self.parameters
                if shown in known:
                    raise InputError("'{name}' is defined twice. Keep one.", name=shown)
                known[shown] = element, scope
                self._names |= {(is_event, path): shown, (is_event, shown): shown}
            elif element.tag in _OF_EVENT_TREES and element.find(".//set-house-event") is None:
                self.used.add(element.tag)
            elif element.tag not in _ABOUT:
                raise InputError(
                    "it holds '{name}' ({kind}), which Footwall cannot represent. Leaving it out would change the "
                    "answer.",
                    name=name,
                    kind=element.tag.removeprefix("define-"),
                )

    def define(self, name: str, element: Element, scope: Scope) -> None:
        body = next((child for child in element if child.tag not in _ABOUT), None)
        if body is None and element.tag != "define-house-event":
            raise InputError("'{name}' has no formula or probability. Give it one.", name=name)
        if body is not None and element.tag == "define-gate":
            node = self._gate(name, body, scope)
        elif body is not None and element.tag == "define-basic-event":
            node = self._basic(name, self._value(name, body, scope))
        else:
            node = self._constant(name, body is not None and self._value(name, body, scope) > 0)
        node.comment = " ".join(element.findtext("label", "").split())

    def _basic(self, name: str, chance: float) -> Declared:
        if not 0 <= chance <= 1:
            raise InputError("the probability of '{name}' is {chance:g}. Correct it.", name=name, chance=chance)
        self.nodes.append(node := Declared(name, STATES, table=lambda _: np.array([chance, 1 - chance])))
        return node

    def _constant(self, name: str, holds: bool) -> Declared:
        """A house event is no cause. With no inputs, NOT is true and OR is false."""
        self.nodes.append(node := Declared(name, STATES, gate=lambda _: Gate(kind="not" if holds else "or")))
        return node

    def _gate(self, name: str, formula: Element, scope: Scope) -> Declared:
        if formula.tag == "constant":
            return self._constant(name, self._value(name, formula, scope) > 0)
        formula = _in_basic_gates(formula)
        if formula.tag == "atleast" and formula.get("min", "").isdecimal():
            gate = Gate(kind="k-of-n", k=formula.get("min"))
        elif formula.tag in ("or", "and", "not", "xor"):
            gate = Gate(kind=formula.tag)
        else:
            raise InputError(
                "the gate '{name}' uses '{kind}', which Footwall cannot read.", name=name, kind=formula.tag
            )
        inputs = [
            self._find(term, scope, is_event=True)
            if term.tag in _REFERENCES
            else self._gate(f"{name} ({at})", term, scope).identifier
            for at, term in enumerate(formula, start=1)
        ]
        parents = list(dict.fromkeys(inputs)) if gate.kind in ("or", "and") else inputs
        self.nodes.append(node := Declared(name, STATES, parents, gate=lambda _: gate))
        return node

    def _find(self, reference: Element, scope: Scope, *, is_event: bool) -> str:
        name = reference.get("name", "")
        for path in (".".join((*scope, name)), name):
            if (is_event, path) in self._names:
                return self._names[is_event, path]
        raise InputError(
            "{name} is used but not defined. If it is in a second file, keep the two together, named as in 'tree.xml' "
            "and 'tree-basic-events.xml'.",
            name=quoted([name]),
        )

    def _value(self, owner: str, term: Element, scope: Scope) -> float:
        self.used.add(term.tag)
        if term.tag == "system-mission-time":
            return self._mission_time
        if term.tag == "parameter":
            if (name := self._find(term, scope, is_event=False)) not in self._values:
                element, own = self.parameters[name]
                body = next((child for child in element if child.tag not in _ABOUT), element)
                self._values[name] = self._value(name, body, own)
            return self._values[name]
        if term.tag not in (*_VALUES, "float", "int", "bool", "constant"):
            raise InputError(
                "'{name}' uses '{kind}', which Footwall cannot read. Give its probability as a number.",
                name=owner,
                kind=term.tag,
            )
        try:
            if term.tag in _VALUES:
                return float(_VALUES[term.tag](*map(partial(self._value, owner, scope=scope), term)))
            text = term.get("value", "")
            return float({"true": "1", "false": "0"}.get(text, text))
        except ArithmeticError, IndexError, TypeError, ValueError:
            raise InputError(
                "the '{kind}' of '{name}' cannot be worked out. Correct it.", name=owner, kind=term.tag
            ) from None


def _in_basic_gates(formula: Element) -> Element:
    terms = list(formula)
    if formula.tag in _REFERENCES:
        return _formula("or", [formula])
    if formula.tag in ("nand", "nor"):
        return _formula("not", [_formula(formula.tag[1:], terms)])
    if formula.tag == "iff" and len(terms) == 2:
        return _formula("not", [_formula("xor", terms)])
    if formula.tag == "imply" and len(terms) == 2:
        return _formula("or", [_formula("not", terms[:1]), terms[1]])
    if formula.tag == "cardinality" and formula.get("max", "").isdecimal():
        too_many = _formula("not", [_formula("atleast", terms, min=str(int(formula.get("max", "")) + 1))])
        enough = [] if formula.get("min") == "0" else [_formula("atleast", terms, min=formula.get("min", ""))]
        return _formula("and", [*enough, too_many])
    return formula


def _formula(tag: str, terms: Sequence[Element], **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(terms)
    return element

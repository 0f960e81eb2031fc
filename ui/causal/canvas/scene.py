"""The network's nodes and arcs, and the colours that say what each one is."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QPointF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsScene

from algorithms.arrays import Floats
from algorithms.causal import Result
from algorithms.messages import tr
from algorithms.network.graph import Arc, Point
from algorithms.network.layout import NODE_WIDTH
from algorithms.network.tree_layout import is_tree_like
from ui.causal.canvas.arc_item import HEAD_LENGTH, ArcItem
from ui.causal.canvas.node_item import Look, NodeItem
from ui.causal.figures.effect_bars import interacting_colour
from ui.plots.legend import Entry
from ui.widgets.theme import class_colour, colours, tint

MOST_ARCS_BENT = 130
MOST_ARCS_THICKENED = 300
"""A line wider than a pixel takes ten times as long to paint."""
THINNEST, THICKEST = 0.7, 3.0


@dataclass(frozen=True)
class Marks:
    """What the user has picked out."""

    factor: str = ""
    path: Sequence[str] = ()
    cycle: Sequence[str] = ()
    selected: str | Arc | None = None
    hovered: str = ""
    lit: Sequence[str] = ()
    """A cut set or an explanation."""


class RoleColours(NamedTuple):
    outcome: str
    factor: str
    interacting: str


def role_colours() -> RoleColours:
    return RoleColours(outcome=colours().accent, factor=class_colour(0).name(), interacting=interacting_colour().name())


def legend_entries(result: Result, arcs_drawn: int = 0) -> list[Entry]:
    roles, entries = role_colours(), []
    if result.outcome is not None:
        entries += [Entry(tr("Outcome"), QColor(roles.outcome)), Entry(tr("Direct factor"), tint(roles.factor, 120))]
    if result.ranking:
        entries.append(Entry(tr("Interacts"), tint(roles.interacting, 120)))
    if result.risk and arcs_drawn <= MOST_ARCS_THICKENED:
        entries.append(Entry(tr("Thicker is stronger"), QColor(colours().muted), "line"))
    if result.model.undecided:
        entries.append(Entry(tr("Direction undecided"), QColor(colours().muted), "dashed"))
    if result.study.learning.required:
        entries.append(Entry(tr("Locked"), QColor(colours().text), "line"))
    return entries


class NetworkScene(QGraphicsScene):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.nodes: dict[str, NodeItem] = {}
        self.arcs: dict[Arc, ArcItem] = {}
        self._is_tree = False
        self._positions: Mapping[str, Point] = {}

    def show_graph(self, result: Result, positions: Mapping[str, Point]) -> None:
        """Only what has changed is made again."""
        network = result.network
        self._is_tree = is_tree_like(network)
        states = {name: own for name, own in zip(network.names, network.states, strict=True) if name in positions}
        arcs = [arc for arc in network.arcs if arc[0] in states and arc[1] in states]
        for name in [name for name, item in self.nodes.items() if states.get(name) != item.states]:
            self.removeItem(self.nodes.pop(name))
        for arc in self.arcs.keys() - set(arcs):
            self.removeItem(self.arcs.pop(arc))
        moved = {name for name in states if name not in self.nodes or positions[name] != self._positions.get(name)}
        self._positions = dict(positions)
        for name in (name for name in states if name in moved):
            if name not in self.nodes:
                self.nodes[name] = NodeItem(name, states[name])
                self.addItem(self.nodes[name])
            self.nodes[name].setPos(*positions[name])
        added = dict.fromkeys(arc for arc in arcs if arc not in self.arcs)
        for arc in added:
            self.arcs[arc] = ArcItem(arc)
            self.addItem(self.arcs[arc])
        everything = bool(moved) and len(arcs) <= MOST_ARCS_BENT
        self._route([arc for arc in arcs if everything or arc in added or moved & set(arc)])

    def move_node(self, name: str, point: QPointF) -> None:
        self._positions = {**self._positions, name: (point.x(), point.y())}
        self.nodes[name].setPos(point)
        self._route([arc for arc in self.arcs if name in arc])

    def node_at(self, point: QPointF) -> NodeItem | None:
        return next((item for item in self.items(point) if isinstance(item, NodeItem)), None)

    def arc_at(self, point: QPointF, reach: float) -> Arc | None:
        distances = {arc: item.distance_to(point, reach) for arc, item in self.arcs.items()}
        return min((arc for arc in distances if distances[arc] <= reach), key=distances.__getitem__, default=None)

    def colour(self, result: Result, marks: Marks) -> None:
        network, shades, roles = result.network, colours(), role_colours()
        outcome = "" if result.outcome is None else network.names[result.outcome]
        fills = {tail: roles.factor for tail, head in network.arcs if head == outcome}
        acting = set()
        if result.ranking and marks.factor:
            interacting = result.ranking.factor(marks.factor).interacting
            fills |= dict.fromkeys(interacting, roles.interacting)
            acting = {marks.factor, outcome, *interacting}
        if marks.lit:
            fills = dict.fromkeys(marks.lit, shades.error)
        fills[outcome] = roles.outcome
        outlines = dict.fromkeys(marks.path, shades.highlight) | dict.fromkeys(marks.cycle, shades.error)
        for name, item in self.nodes.items():
            node = network.numbers[name]
            item.show_look(
                Look(
                    chances=tuple(result.beliefs[node].tolist()) if result.beliefs else None,
                    evidence=result.intervened.get(node, result.observed.get(node)),
                    forced=node in result.intervened,
                    fill=fills.get(name, ""),
                    solid=name == outcome,
                    outline=shades.text
                    if name == marks.selected
                    else outlines.get(name, roles.factor if name == marks.factor else ""),
                    handle=name in (marks.hovered, marks.selected),
                    gate=network.gates.get(node),
                    folded=None if marks.lit else self._is_folded(result, node),
                    comment=network.comments.get(name, ""),
                )
            )
        self._colour_arcs(result, marks, acting)

    def _is_folded(self, result: Result, node: int) -> bool | None:
        network = result.network
        if not (result.study.is_experts and network.parents[node]):
            return None
        return any(network.names[parent] not in self.nodes for parent in network.parents[node])

    def _colour_arcs(self, result: Result, marks: Marks, acting: set[str]) -> None:
        shades, names = colours(), result.network.names
        undecided = {(names[tail], names[head]) for tail, head in result.model.undecided}
        marked = dict.fromkeys(itertools.pairwise(marks.path), shades.highlight)
        marked |= dict.fromkeys(itertools.pairwise((*marks.cycle, *marks.cycle[:1])), shades.error)
        locked, crowded = set(result.study.learning.required), len(self.arcs) > MOST_ARCS_BENT
        plain = tint(shades.muted, 150)
        strengths = result.risk.strengths if result.risk and len(self.arcs) <= MOST_ARCS_THICKENED else {}
        for arc, item in self.arcs.items():
            colour, width = plain, 1.0 if crowded else 1.3
            if result.support is not None:
                support = min(1, result.support.get(arc, 0) + result.support.get(arc[::-1], 0))
                colour = tint(shades.muted, 40 + round(190 * support))
            if arc in strengths:
                width = THINNEST + (THICKEST - THINNEST) * strengths[arc]
            if arc in locked:
                colour, width = QColor(shades.text), 2.0
            if acting >= set(arc):
                colour, width = interacting_colour(), 2.0 if arc not in locked else 3.0
            if arc in marked or arc == marks.selected:
                colour, width = QColor(shades.accent if arc == marks.selected else marked[arc]), 3.2
            item.show_style(colour, width, arc in undecided, width > 1.5)

    def _route(self, arcs: Sequence[Arc]) -> None:
        winding = []
        for arc in arcs:
            tail, head = self._box(arc[0]), self._box(arc[1])
            if self._is_tree and head[0] - tail[0] > NODE_WIDTH + 2 * HEAD_LENGTH:
                self.arcs[arc].flow(QPointF(tail[0] + tail[2], tail[1]), QPointF(head[0] - head[2], head[1]))
            elif len(self.arcs) > MOST_ARCS_BENT or len(self.nodes) == 2:
                self.arcs[arc].join(tail, head)
            else:
                winding.append(arc)
        if winding:
            places = {name: at for at, name in enumerate(self.nodes)}
            boxes: Floats = np.array(list(map(self._box, self.nodes)))
            for arc in winding:
                ends = [places[arc[0]], places[arc[1]]]
                self.arcs[arc].route(boxes[ends[0]], boxes[ends[1]], np.delete(boxes, ends, axis=0))

    def _box(self, name: str) -> tuple[float, ...]:
        return (*self._positions[name], NODE_WIDTH / 2, self.nodes[name].box.height() / 2)

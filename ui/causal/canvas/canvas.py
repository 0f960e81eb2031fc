"""The network's canvas: zooming, and what the mouse and the keys do on it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsLineItem, QGraphicsView

from algorithms.causal import Result
from algorithms.messages import tr
from algorithms.network.graph import Arc, Point
from ui.causal.canvas.node_item import BARS_FROM_SCALE, HANDLE_RADIUS, NodeItem
from ui.causal.canvas.scene import Marks, NetworkScene
from ui.widgets.text import markup
from ui.widgets.theme import colours

SMALLEST_SCALE, LARGEST_SCALE, LARGEST_FITTED_SCALE = 0.02, 3.0, 1.1
WORLD = QRectF(-1e5, -1e5, 2e5, 2e5)
ARC_REACH = 7


class Canvas(QGraphicsView):
    picked = Signal(object)
    """A node's name, an arc, or None."""
    opened = Signal(str)
    state_clicked = Signal(str, str, bool)
    """The node, the state, and whether Ctrl or Alt was held."""
    node_moved = Signal(str, object)
    arc_drawn = Signal(object)
    blank_opened = Signal(object)
    fold_clicked = Signal(str)
    movable = True

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Network"))
        self.picture = NetworkScene(self)
        self.setScene(self.picture)
        self.setSceneRect(WORLD)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.result: Result | None = None
        self.marks, self.focused = Marks(), False
        self._follows_size = True
        self._pressed: QPoint | None = None
        self._held: NodeItem | None = None
        self._gesture, self._grip = "", QPointF()
        self._band = QGraphicsLineItem()
        self._band.setZValue(3)
        self._band.hide()
        self.picture.addItem(self._band)

    @property
    def scale_now(self) -> float:
        return self.transform().m11()

    def show_result(
        self, result: Result, focused: bool, factor: str, positions: Mapping[str, Point] | None = None
    ) -> None:
        before, refit = set(self.picture.nodes), focused != self.focused
        self.result, self.focused = result, focused
        self.setBackgroundBrush(QColor(colours().surface))
        self.picture.show_graph(result, positions or (result.focus_positions if focused else result.shown_positions))
        selected = self.marks.selected
        still_there = selected in self.picture.nodes or selected in self.picture.arcs
        self.marks = replace(self.marks, factor=factor, selected=selected if still_there else None, cycle=())
        self.picture.colour(result, self.marks)
        unfolded = len(self.picture.nodes) > len(before) + 1
        if refit or unfolded or self._follows_size or not before & set(self.picture.nodes):
            self.show_all()

    def mark(self, **changes: Any) -> None:
        before, self.marks = self.marks, replace(self.marks, **changes)
        if self.result and self.marks != before:
            self.picture.colour(self.result, self.marks)

    def select(self, item: str | Arc | None) -> None:
        self.mark(selected=item, cycle=())
        self.picked.emit(item)

    def go_to(self, name: str) -> None:
        self.zoom(max(1.0, 0.8 / self.scale_now))
        self.centerOn(self.picture.nodes[name])
        self.select(name)

    def show_all(self) -> None:
        self._follows_size, area = True, QRectF()
        for item in (*self.picture.nodes.values(), *self.picture.arcs.values()):
            area |= item.sceneBoundingRect()
        room = self.viewport().rect().adjusted(8, 8, -8, -8)
        scale = min(room.width() / max(area.width(), 1), room.height() / max(area.height(), 1), LARGEST_FITTED_SCALE)
        if abs((scale := max(scale, SMALLEST_SCALE)) / self.scale_now - 1) > 1e-6:
            self.scale(scale / self.scale_now, scale / self.scale_now)
        self.centerOn(area.center())

    def zoom(self, factor: float, about: QPoint | None = None) -> None:
        about = about or self.viewport().rect().center()
        anchor = self.mapToScene(about)
        factor = min(max(self.scale_now * factor, SMALLEST_SCALE), LARGEST_SCALE) / self.scale_now
        self.scale(factor, factor)
        self._pan(about - self.mapFromScene(anchor))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._follows_size:
            self.show_all()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._follows_size:
            self.show_all()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        self._held = node = self.picture.node_at(point)
        self.select(node.name if node else self.picture.arc_at(point, ARC_REACH / self.scale_now))
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._gesture = event.position().toPoint(), ""
            self._grip = point - node.pos() if node else QPointF()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        point, node = self.mapToScene(place), self._held
        if self._pressed is None:
            self._hover(point)
            return
        if not self._gesture and (place - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if node is None or not self.movable:
                self._gesture = "pan"
            else:
                self._gesture = "arc" if shifted or self._is_handle(node, self._grip) else "move"
        if self._gesture == "pan":
            self._pan(place - self._pressed)
            self._pressed = place
        elif node and self._gesture == "move" and node.scene():
            self._follows_size = False
            self.picture.move_node(node.name, point - self._grip)
        elif node and self._gesture == "arc":
            self._band.setPen(QPen(QColor(colours().accent), 2 / self.scale_now, Qt.PenStyle.DashLine))
            self._band.setLine(QLineF(node.pos() + node.handle, point))
            self._band.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        node, pressed, self._held, self._pressed = self._held, self._pressed, None, None
        self._band.hide()
        if node is None or pressed is None or not node.scene():
            return
        target = self.picture.node_at(self.mapToScene(event.position().toPoint()))
        if self._gesture == "move":
            self.node_moved.emit(node.name, (node.x(), node.y()))
        elif self._gesture == "arc" and target and target is not node:
            self.arc_drawn.emit((node.name, target.name))
        elif not self._gesture and node.is_fold_mark(self._grip):
            self.fold_clicked.emit(node.name)
        elif not self._gesture and (state := self._state_at(node, self._grip)) is not None:
            self._announce_state(node, state, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        if (node := self.picture.node_at(point)) is None:
            self.blank_opened.emit((point.x(), point.y()))
        elif self._state_at(node, point - node.pos()) is None:
            self.opened.emit(node.name)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right step through the nodes, up and down through a node's arcs; a digit picks a state."""
        key, selected = event.key(), self.marks.selected
        node = self.picture.nodes.get(selected) if isinstance(selected, str) else None
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.picture.nodes:
            names = sorted(
                self.picture.nodes, key=lambda name: (self.picture.nodes[name].x(), self.picture.nodes[name].y())
            )
            name = _next(names, selected, key == Qt.Key.Key_Right)
            self.ensureVisible(self.picture.nodes[name], 8, 8)
            self.mark(hovered=name)
            self.select(name)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            centre = node.name if node else self.marks.hovered
            if arcs := [arc for arc in self.picture.arcs if centre in arc]:
                self.mark(hovered=centre)
                self.select(_next(arcs, selected, key == Qt.Key.Key_Down))
        elif node and 0 <= (state := key - int(Qt.Key.Key_1)) < min(9, len(node.states)):
            self._announce_state(node, state, event.modifiers())
        else:
            event.ignore()

    def _announce_state(self, node: NodeItem, state: int, modifiers: Qt.KeyboardModifier) -> None:
        # Ctrl with a digit switches workbench, so the keyboard needs Alt.
        swapping = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        self.state_clicked.emit(node.name, node.states[state], bool(modifiers & swapping))

    def _state_at(self, node: NodeItem, offset: QPointF) -> int | None:
        return node.state_at(offset) if self.scale_now >= BARS_FROM_SCALE else None

    def _is_handle(self, node: NodeItem, offset: QPointF) -> bool:
        return QLineF(offset, node.handle).length() <= HANDLE_RADIUS + 4 / self.scale_now

    def _hover(self, point: QPointF) -> None:
        node, shape, tip = self.picture.node_at(point), Qt.CursorShape.ArrowCursor, ""
        if node and self._is_handle(node, point - node.pos()):
            shape, tip = Qt.CursorShape.CrossCursor, tr("Drag to another node to add an arc")
        elif node and node.is_fold_mark(point - node.pos()):
            shape, tip = Qt.CursorShape.PointingHandCursor, tr("Fold or unfold its causes")
        elif node and (state := self._state_at(node, point - node.pos())) is not None:
            shape, tip = Qt.CursorShape.PointingHandCursor, f"{node.name}: {node.states[state]}"
        elif node:
            shape, tip = Qt.CursorShape.OpenHandCursor, f"{node.name}\n{node.look.comment}".strip()
        self.viewport().setCursor(shape)
        self.setToolTip(markup(tip))
        if node and node.name != self.marks.hovered:
            self.mark(hovered=node.name)

    def _pan(self, by: QPoint) -> None:
        self._follows_size = False
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - by.x())
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() - by.y())


def _next(items: list[Any], current: object, forwards: bool) -> Any:
    at = items.index(current) + (1 if forwards else -1) if current in items else 0
    return items[at % len(items)]

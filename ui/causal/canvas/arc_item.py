"""An arc on the canvas: a curve that bends round the nodes in its way, and an arrowhead."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPolygonItem

from algorithms.arrays import Floats
from algorithms.network.graph import Arc

HEAD_LENGTH = 13
TURN = 50
BENDS = np.array([0, 70, -70, 140, -140, 220, -220, 320, -320, 440, -440])
_ALONG = np.linspace(0, 1, 41)[:, None]


def _curve(start: Floats, control: Floats, end: Floats, along: Floats = _ALONG) -> Floats:
    return np.asarray((1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end)


class ArcItem(QGraphicsPathItem):
    """A box is a row of centre x, centre y, half width and half height."""

    def __init__(self, arc: Arc) -> None:
        super().__init__()
        self.arc, self.points = arc, np.zeros((2, 2))
        self._head = QGraphicsPolygonItem(self)
        self._head.setPen(Qt.PenStyle.NoPen)
        self._style: tuple[object, ...] = ()

    def route(self, tail: Floats, head: Floats, obstacles: Floats) -> None:
        start, end = tail[:2], head[:2]
        span = end - start
        middle, normal = (start + end) / 2, np.array([-span[1], span[0]]) / max(float(np.hypot(*span)), 1e-9)
        control = middle
        if len(obstacles):
            # Of two equal bends the first is taken, so it should lead away from the crowd.
            normal *= 1 if normal @ (middle - obstacles[:, :2].mean(axis=0)) >= 0 else -1
            controls = middle + BENDS[:, None] * normal
            curves = _curve(start, controls[:, None], end)[:, :, None]
            crossings = (np.abs(curves - obstacles[:, :2]) < obstacles[:, 2:] + 7).all(axis=-1).sum(axis=(1, 2))
            control = controls[np.argmin(crossings + np.abs(BENDS) / 250)]
        along = np.linspace(0, 1, int(np.hypot(*span) / 3) + 3)[:, None]
        curve = _curve(start, control, end, along)
        outside = np.flatnonzero(
            (np.abs(curve - start) > tail[2:]).any(axis=1) & (np.abs(curve - end) > head[2:]).any(axis=1)
        )
        self.setVisible(len(outside) > 4)
        if len(outside) <= 4:
            return
        self.points = curve[outside]
        tip, direction = self.points[-1], self.points[-1] - self.points[-4]
        direction /= np.hypot(*direction)
        base, side = tip - HEAD_LENGTH * direction, np.array([-direction[1], direction[0]]) * HEAD_LENGTH * 0.38
        # The control point of the stretch between the two boxes.
        first, last = along[outside[0], 0], along[outside[-1], 0]
        inner = (1 - last) * ((1 - first) * start + first * control) + last * ((1 - first) * control + first * end)
        path = QPainterPath(QPointF(*self.points[0]))
        if np.array_equal(control, middle):
            path.lineTo(QPointF(*base))
        else:
            path.quadTo(QPointF(*inner), QPointF(*base))
        self.setPath(path)
        self._head.setPolygon(QPolygonF([QPointF(*tip), QPointF(*base + side), QPointF(*base - side)]))

    def flow(self, tail: Floats, head: Floats) -> None:
        """In a tree: from the right side of the cause to the left side of its effect, turning just before it."""
        start, tip = np.add(tail[:2], (tail[2], 0)), np.subtract(head[:2], (head[2], 0))
        base = tip - (HEAD_LENGTH, 0)
        turn = np.array([max(start[0], base[0] - TURN), start[1]])
        first, second = np.array([base[0] - TURN / 4, start[1]]), np.array([turn[0] + TURN / 4, base[1]])
        path = QPainterPath(QPointF(*start))
        path.lineTo(QPointF(*turn))
        path.cubicTo(QPointF(*first), QPointF(*second), QPointF(*base))
        self.setPath(path)
        self.points = np.array([path.pointAtPercent(along).toTuple() for along in _ALONG[:, 0]])
        side = np.array([0, HEAD_LENGTH * 0.38])
        self._head.setPolygon(QPolygonF([QPointF(*tip), QPointF(*base + side), QPointF(*base - side)]))
        self.show()

    def distance_to(self, point: QPointF) -> float:
        return float(np.hypot(*(self.points - (point.x(), point.y())).T).min()) if self.isVisible() else np.inf

    def show_style(self, colour: QColor, width: float, dashed: bool, raised: bool) -> None:
        if (style := (colour.rgba(), width, dashed, raised)) == self._style:
            return
        self._style = style
        pen = QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
        pen.setCosmetic(True)
        self.setPen(pen)
        self._head.setBrush(colour)
        self.setZValue(1 if raised else 0)

"""An arc on the canvas: a curve that bends round the nodes in its way, and an arrowhead."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPolygonItem

from algorithms.arrays import Floats
from algorithms.network.graph import Arc

HEAD_LENGTH = 13
TURN = 50
MOST_POINTS = 2_000
BENDS = np.array([0, 70, -70, 140, -140, 220, -220, 320, -320, 440, -440])
_ALONG = np.linspace(0, 1, 41)[:, None]


def _curve(start: Floats, control: Floats, end: Floats, along: Floats = _ALONG) -> Floats:
    return np.asarray((1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end)


class ArcItem(QGraphicsPathItem):
    """A box is a row of centre x, centre y, half width and half height."""

    def __init__(self, arc: Arc) -> None:
        super().__init__()
        self.arc = arc
        self._head = QGraphicsPolygonItem(self)
        self._head.setPen(Qt.PenStyle.NoPen)
        self._style: tuple[object, ...] = ()

    @property
    def points(self) -> Floats:
        """Along the arc, a few pixels apart."""
        path = self.path()
        along = np.linspace(0, 1, min(MOST_POINTS, int(path.length() / 3) + 2))
        return np.array([path.pointAtPercent(at).toTuple() for at in along])

    def route(self, tail: Floats, head: Floats, obstacles: Floats) -> None:
        start, end = tail[:2], head[:2]
        span = end - start
        middle, normal = (start + end) / 2, np.array([-span[1], span[0]]) / max(float(np.hypot(*span)), 1e-9)
        # Of two equal bends the first is taken, so it should lead away from the crowd.
        normal *= 1 if normal @ (middle - obstacles[:, :2].mean(axis=0)) >= 0 else -1
        controls = middle + BENDS[:, None] * normal
        curves = _curve(start, controls[:, None], end)[:, :, None]
        crossings = (np.abs(curves - obstacles[:, :2]) < obstacles[:, 2:] + 7).all(axis=-1).sum(axis=(1, 2))
        if not (bend := np.argmin(crossings + np.abs(BENDS) / 250)):
            self.join(tail.tolist(), head.tolist())
            return
        control, along = controls[bend], np.linspace(0, 1, int(np.hypot(*span) / 3) + 3)[:, None]
        curve = _curve(start, control, end, along)
        outside = np.flatnonzero(
            (np.abs(curve - start) > tail[2:]).any(axis=1) & (np.abs(curve - end) > head[2:]).any(axis=1)
        )
        self.setVisible(len(outside) > 4)
        if len(outside) <= 4:
            return
        # The control point of the stretch between the two boxes.
        first, last = along[outside[0], 0], along[outside[-1], 0]
        inner = (1 - last) * ((1 - first) * start + first * control) + last * ((1 - first) * control + first * end)
        path = QPainterPath(QPointF(*curve[outside[0]]))
        path.quadTo(QPointF(*inner), self._point(QPointF(*curve[outside[-4]]), QPointF(*curve[outside[-1]])))
        self.setPath(path)

    def join(self, tail: Sequence[float], head: Sequence[float]) -> None:
        """In a straight line, from the edge of one box to that of the other."""
        line = QLineF(tail[0], tail[1], head[0], head[1])
        across, down = max(abs(line.dx()), 1e-9), max(abs(line.dy()), 1e-9)
        leaves, enters = min(tail[2] / across, tail[3] / down), 1 - min(head[2] / across, head[3] / down)
        self.setVisible((enters - leaves) * line.length() > HEAD_LENGTH)
        if self.isVisible():
            path = QPainterPath(start := line.pointAt(leaves))
            path.lineTo(self._point(start, line.pointAt(enters)))
            self.setPath(path)

    def _point(self, behind: QPointF, tip: QPointF) -> QPointF:
        """Draw the arrowhead. Returns its base, where the line ends."""
        back = (behind - tip) * (HEAD_LENGTH / QLineF(behind, tip).length())
        base, side = tip + back, QPointF(-back.y(), back.x()) * 0.38
        self._head.setPolygon(QPolygonF([tip, base + side, base - side]))
        return base

    def flow(self, start: QPointF, tip: QPointF) -> None:
        """In a tree: from the right side of the cause to the left side of its effect, turning just before it."""
        (left, level), (right, height) = start.toTuple(), tip.toTuple()
        base = right - HEAD_LENGTH
        turn = max(left, base - TURN)
        path = QPainterPath(start)
        path.lineTo(turn, level)
        path.cubicTo(base - TURN / 4, level, turn + TURN / 4, height, base, height)
        self.setPath(path)
        self._point(QPointF(base, height), tip)
        self.show()

    def distance_to(self, point: QPointF, reach: float) -> float:
        """Infinite unless the arc comes within reach."""
        near = QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)
        if not (self.isVisible() and self.path().intersects(near)):
            return np.inf
        return float(np.hypot(*(self.points - point.toTuple()).T).min())

    def show_style(self, colour: QColor, width: float, dashed: bool, raised: bool) -> None:
        if (style := (colour.rgba(), width, dashed, raised)) == self._style:
            return
        self._style = style
        pen = QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
        pen.setCosmetic(True)
        self.setPen(pen)
        self._head.setBrush(colour)
        self.setZValue(1 if raised else 0)

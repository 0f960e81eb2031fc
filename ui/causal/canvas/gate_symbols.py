"""The symbols of gates, lying on their side as in a tree that runs from left to right."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from algorithms.network.gates import Gate

WIDTH, HEIGHT = 22, 16


def paint_gate(painter: QPainter, corner: QPointF, gate: Gate, ink: QColor) -> None:
    """A noisy gate is dotted, and k or MAX stands inside the OR that it generalises."""
    painter.save()
    painter.translate(corner)
    painter.setPen(QPen(ink, 1.4, Qt.PenStyle.DotLine if gate.is_noisy else Qt.PenStyle.SolidLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(_outline(gate.kind))
    if mark := {"k-of-n": str(gate.k), "noisy-max": "M"}.get(gate.kind):
        font = QFont()
        font.setPixelSize(10)
        painter.setFont(font)
        painter.drawText(QRectF(3, 0, WIDTH - 6, HEIGHT), Qt.AlignmentFlag.AlignCenter, mark)
    painter.restore()


def _outline(kind: str) -> QPainterPath:
    path, middle = QPainterPath(), HEIGHT / 2
    if kind in ("and", "noisy-and"):
        path.moveTo(2, 0)
        path.arcTo(WIDTH - HEIGHT, 0, HEIGHT, HEIGHT, 90, -180)
        path.lineTo(2, HEIGHT)
        path.closeSubpath()
    elif kind == "not":
        path.addPolygon([QPointF(2, 0), QPointF(WIDTH - 5, middle), QPointF(2, HEIGHT), QPointF(2, 0)])
        path.addEllipse(QPointF(WIDTH - 2.5, middle), 2.5, 2.5)
    else:
        path.moveTo(1, 0)
        path.quadTo(WIDTH - 6, 0, WIDTH, middle)
        path.quadTo(WIDTH - 6, HEIGHT, 1, HEIGHT)
        path.quadTo(8, middle, 1, 0)
    if kind == "xor":
        path.moveTo(-3, 0)
        path.quadTo(4, middle, -3, HEIGHT)
    return path

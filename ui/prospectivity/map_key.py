"""A map's legend, scale bar and north arrow, painted in pixels over it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from algorithms.phrases import figure
from algorithms.prospectivity.grid import distance_text
from algorithms.prospectivity.maps import Map
from ui.prospectivity import painting
from ui.text import LEFT, RIGHT
from ui.theme import Colours, tint

WIDTH = 176
FOOT = 96
PAD = 7


@dataclass(frozen=True)
class Symbol:
    text: str
    shape: str
    """dot, line, box or patch."""
    colour: QColor


def is_wide(area: QRectF) -> bool:
    return area.width() > max(2.6 * WIDTH, 1.1 * area.height())


def clear_of_legend(area: QRectF) -> tuple[float, float]:
    """The pixels to keep free at the right and at the foot."""
    return (WIDTH + 10, 0) if is_wide(area) else (0, min(FOOT, area.height() / 3))


def paint_legend(painter: QPainter, area: QRectF, shown: Map, symbols: Sequence[Symbol], shades: Colours) -> None:
    """At the upper right of a wide area, or the lower left of a narrow one."""
    metrics = painter.fontMetrics()
    line = metrics.height() + 2
    room = max(2, int((area.height() - 70) // line) - len(symbols) - 2) if is_wide(area) else 5 - len(symbols)
    entries = [
        Symbol(name, "patch", painting.colour_of_class(shown, at)) for at, name in enumerate(shown.classes[:room])
    ]
    if len(shown.classes) > room:
        entries[-1] = Symbol(f"and {len(shown.classes) - room + 1:,} more", "", QColor())
    entries += symbols
    box = QRectF(
        area.right() - WIDTH - 4, area.top() + 4, WIDTH, line * (len(entries) + (1 if shown.classes else 3)) + 2 * PAD
    )
    if not is_wide(area):
        box.moveBottomLeft(area.bottomLeft() + QPointF(4, -4))
    _card(painter, box, shades)
    left, top, inner = box.left() + PAD, box.top() + PAD, WIDTH - 2 * PAD

    def write(text: str, indent: float, side: Qt.AlignmentFlag = LEFT) -> None:
        painter.setPen(QColor(shades.text))
        shortened = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(inner - indent))
        painter.drawText(QRectF(left + indent, top, inner - indent, line), int(side), shortened)

    write(shown.title, 0)
    top += line
    if not shown.classes:
        gradient = QLinearGradient(left, 0, left + inner, 0)
        for at in np.linspace(0, 255, 18).astype(int).tolist():
            gradient.setColorAt(at / 255, QColor(int(painting.ramp()[at])))
        painter.fillRect(QRectF(left, top + 4, inner, line - 6), gradient)
        top += line
        write(figure(shown.limits[0], 2 if shown.logarithmic else 3), 0)
        write("log scale" * shown.logarithmic, 0, Qt.AlignmentFlag.AlignCenter)
        write(
            figure(shown.limits[1], 2 if shown.logarithmic else 3),
            0,
            RIGHT,
        )
        top += line
    for entry in entries:
        _paint_symbol(painter, entry, QPointF(left + 6, top + line / 2))
        write(entry.text, 19)
        top += line


def paint_scale(painter: QPainter, area: QRectF, metres_per_pixel: float, shades: Colours) -> None:
    """In the lower right corner of `area`."""
    most = min(125, max(area.width() - WIDTH - 62, 40)) * metres_per_pixel
    power = 10.0 ** math.floor(math.log10(most))
    length = max(factor * power for factor in (1, 2, 5) if factor * power <= most * (1 + 1e-9))
    pixels, line = length / metres_per_pixel, painter.fontMetrics().height()
    box = QRectF(area.right() - pixels - 50, area.bottom() - line - 22, pixels + 46, line + 18)
    _card(painter, box, shades)
    left, base, ink = box.left() + 9, box.bottom() - 7, QColor(shades.text)
    painter.setPen(QPen(ink, 1.4))
    painter.drawPolyline([QPointF(left + x, base + y) for x, y in ((0, -5), (0, 0), (pixels, 0), (pixels, -5))])
    centred = int(Qt.AlignmentFlag.AlignCenter)
    painter.drawText(QRectF(left - 8, box.top() + 4, pixels + 16, line), centred, distance_text(length))
    north = box.right() - 14
    painter.drawText(QRectF(north - 10, box.bottom() - line - 1, 20, line), centred, "N")
    painter.setBrush(ink)
    painter.drawPolygon([QPointF(north + x, box.top() + y) for x, y in ((0, 5), (3.5, 15), (0, 12.5), (-3.5, 15))])


def _card(painter: QPainter, box: QRectF, shades: Colours) -> None:
    painter.setPen(QColor(shades.border))
    painter.setBrush(tint(shades.surface, 235))
    painter.drawRoundedRect(box, 4, 4)


def _paint_symbol(painter: QPainter, symbol: Symbol, centre: QPointF) -> None:
    square = QRectF(centre.x() - 5, centre.y() - 5, 11, 10)
    painter.setPen(QPen(symbol.colour, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if symbol.shape == "patch":
        painter.fillRect(square, symbol.colour)
    elif symbol.shape == "box":
        painter.drawRect(square)
    elif symbol.shape == "line":
        painter.drawLine(square.bottomLeft(), square.topRight())
    elif symbol.shape == "dot":
        painter.setPen(QPen(QColor("#101418"), 1))
        painter.setBrush(symbol.colour)
        painter.drawEllipse(centre, 3.5, 3.5)

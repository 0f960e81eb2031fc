"""A map's legend, scale bar and north arrow, painted in pixels over it."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from algorithms.messages import tr
from algorithms.phrases import figure
from algorithms.prospectivity.frontend import Map, distance_text
from ui.plots.legend import MARK_WIDTH, Entry, Legend
from ui.prospectivity.map import painting
from ui.widgets.text import LEFT, RIGHT
from ui.widgets.theme import Colours, tint

WIDTH = 176
FOOT = 96
PAD = 7


def is_wide(area: QRectF) -> bool:
    return area.width() > max(2.6 * WIDTH, 1.1 * area.height())


def clear_of_legend(area: QRectF) -> tuple[float, float]:
    """The pixels to keep free at the right and at the foot."""
    return (WIDTH + 10, 0) if is_wide(area) else (0, min(FOOT, area.height() / 3))


def paint_legend(
    painter: QPainter, area: QRectF, shown: Map, symbols: Sequence[Entry], shades: Colours, colours: str
) -> None:
    """At the upper right of a wide area, or the lower left of a narrow one."""
    metrics = painter.fontMetrics()
    line = metrics.height() + 2
    room = max(2, int((area.height() - 70) // line) - len(symbols) - 2) if is_wide(area) else 5 - len(symbols)
    classes = [Entry(name, painting.colour_of_class(shown, at)) for at, name in enumerate(shown.classes)]
    listed = min(len(classes), room) + len(symbols)
    box = QRectF(area.right() - WIDTH - 4, area.top() + 4, WIDTH, line * (listed + (1 if classes else 3)) + 2 * PAD)
    if not is_wide(area):
        box.moveBottomLeft(area.bottomLeft() + QPointF(4, -4))
    _card(painter, box, shades)
    left, top, inner = box.left() + PAD, box.top() + PAD, WIDTH - 2 * PAD

    def write(text: str, side: Qt.AlignmentFlag = LEFT) -> None:
        painter.setPen(QColor(shades.text))
        shortened = metrics.elidedText(text, Qt.TextElideMode.ElideRight, inner)
        painter.drawText(QRectF(left, top, inner, line), int(side), shortened)

    write(shown.title)
    top += line
    if not shown.classes:
        gradient = QLinearGradient(left, 0, left + inner, 0)
        for at in np.linspace(0, 255, 18).astype(int).tolist():
            gradient.setColorAt(at / 255, QColor(int(painting.ramp(colours)[at])))
        painter.fillRect(QRectF(left, top + 4, inner, line - 6), gradient)
        top += line
        limits = shown.stretch or shown.limits
        if len(limits) > 2:
            write(figure(limits[len(limits) // 2], 3), Qt.AlignmentFlag.AlignCenter)
        write(figure(limits[0], 2 if shown.logarithmic else 3))
        if shown.logarithmic:
            write(tr("log scale"), Qt.AlignmentFlag.AlignCenter)
        write(figure(limits[-1], 2 if shown.logarithmic else 3), RIGHT)
        top += line
    for entries, rows in ((classes, listed - len(symbols)), (symbols, len(symbols))):
        legend = Legend(entries, metrics, upright=True, widest_text=inner - MARK_WIDTH + 4)
        legend.paint(painter, QRectF(left - 4, top, inner, rows * line), shades.text)
        top += rows * line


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

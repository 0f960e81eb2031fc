"""The key to a picture's colours and marks, and the two places that it can stand in."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.messages import tr
from ui.widgets.text import LEFT
from ui.widgets.theme import class_colour, class_symbol, colours

MARK_WIDTH = 22
GAP = 10
DOT_OUTLINE = "#101418"


@dataclass(frozen=True)
class Entry:
    text: str
    colour: QColor
    shape: str = "patch"
    """patch, box, line, dashed, dot, or one of pyqtgraph's symbols; blank for no mark."""


def class_entries(names: Sequence[str], hues: Sequence[int], *, symbols: bool = False) -> list[Entry]:
    return [
        Entry(name, class_colour(hue), class_symbol(hue) if symbols else "patch")
        for name, hue in zip(names, hues, strict=True)
    ]


@dataclass(frozen=True)
class Legend:
    """Entries run in rows, or in one column if `upright`. Those that find no room are counted."""

    entries: Sequence[Entry]
    metrics: QFontMetrics
    upright: bool = False
    widest_text: int = 150

    def size(self, width: float) -> QSize:
        places = self._places(width)
        right = max((place.right() for place in places), default=0)
        return QSize(int(right), int(places[-1].bottom()) if places else 0)

    def paint(self, painter: QPainter, area: QRectF, ink: str) -> None:
        places = [place for place in self._places(area.width()) if place.bottom() <= area.height() + 1]
        entries = list(self.entries[: len(places)])
        if entries and (hidden := len(self.entries) - len(places)):
            entries[-1] = Entry(tr("{count:,} more", count=hidden + 1), QColor(), "")
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(area.topLeft())
        for entry, place in zip(entries, places, strict=True):
            _paint_mark(painter, entry, QPointF(place.left() + MARK_WIDTH / 2 - 1, place.center().y()))
            painter.setPen(QColor(ink))
            painter.drawText(place.adjusted(MARK_WIDTH, 0, self.widest_text, 0), LEFT, self._text(entry))
        painter.restore()

    def _text(self, entry: Entry) -> str:
        return self.metrics.elidedText(entry.text, Qt.TextElideMode.ElideMiddle, self.widest_text)

    def _places(self, width: float) -> list[QRectF]:
        places: list[QRectF] = []
        left, top, line = 0.0, 0.0, self.metrics.height() + 2
        for entry in self.entries:
            length = MARK_WIDTH + self.metrics.horizontalAdvance(self._text(entry))
            if places and (self.upright or left + length > width):
                left, top = 0, top + line
            places.append(QRectF(left, top, length, line))
            left += length + GAP
        return places


class LegendBar(QWidget):
    """A legend among other widgets."""

    def __init__(self) -> None:
        super().__init__()
        self.legend = Legend((), self.fontMetrics())
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if list(entries) != list(self.legend.entries):
            self.legend = Legend(entries, self.fontMetrics())
            self.setAccessibleDescription(", ".join(entry.text for entry in entries))
            self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        return min(self.legend.size(width).height(), 4 * (self.fontMetrics().height() + 2))

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.legend.paint(painter, QRectF(self.rect()), colours().muted)


class PlotLegend(pg.GraphicsWidget):
    """A legend beside a plot or below it, so that it covers no data and is exported with it."""

    MOST_ROWS = 3

    def __init__(self, plot: pg.PlotWidget, *, beside: bool = False) -> None:
        super().__init__()
        self.legend = Legend((), plot.fontMetrics(), upright=beside)
        if beside:
            plot.plotItem.layout.addItem(self, 2, 3)
        else:
            plot.plotItem.layout.addItem(self, 4, 0, 1, 3)
        self.geometryChanged.connect(self._make_room)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.legend = Legend(entries, self.legend.metrics, upright=self.legend.upright, widest_text=120)
        self._make_room()
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        self.legend.paint(painter, self.boundingRect(), colours().text)

    def boundingRect(self) -> QRectF:
        # Beside the plot, it may run on past the axis below.
        beyond = 2 * self.legend.metrics.height() if self.legend.upright else 0
        return QRectF(0, 0, self.width(), self.height() + beyond)

    def _make_room(self) -> None:
        size = self.legend.size(self.width())
        if self.legend.upright:
            self.setFixedWidth(size.width() + 2)
        else:
            self.setFixedHeight(min(size.height(), self.MOST_ROWS * (self.legend.metrics.height() + 2)))


def _paint_mark(painter: QPainter, entry: Entry, centre: QPointF) -> None:
    square = QRectF(centre.x() - 5, centre.y() - 5, 11, 10)
    painter.save()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    match entry.shape:
        case "":
            pass
        case "patch":
            painter.fillRect(square, entry.colour)
        case "box":
            painter.setPen(QPen(entry.colour, 2))
            painter.drawRect(square)
        case "line" | "dashed":
            solid = entry.shape == "line"
            painter.setPen(QPen(entry.colour, 2) if solid else QPen(entry.colour, 1.3, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(centre.x() - 8, centre.y(), centre.x() + 8, centre.y()))
        case "dot":
            painter.setPen(QColor(DOT_OUTLINE))
            painter.setBrush(entry.colour)
            painter.drawEllipse(centre, 3.5, 3.5)
        case symbol:
            painter.translate(centre)
            pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, symbol, 9, pg.mkPen(None), entry.colour)
    painter.restore()

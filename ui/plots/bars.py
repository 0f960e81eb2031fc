"""A list of named bars on one scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from algorithms.messages import Text, tr
from ui.plots.legend import Entry, Legend
from ui.plots.pictures import offer_picture
from ui.widgets.text import LEFT, RIGHT
from ui.widgets.theme import colours, tint

MARGIN = 6


@dataclass(frozen=True)
class Bar:
    name: str
    text: str
    """The figure beside the name."""
    values: Sequence[tuple[float, QColor]]
    span: tuple[float, float] | None = None
    """A whisker on the last value."""
    strong: bool = False
    caution: str = ""


class Bars(QWidget):
    """Each name stands above its bars, so long names stay readable in a narrow panel."""

    chosen = Signal(str)

    def __init__(self, name: str, axis: str, *, selectable: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.axis, self.selectable, self.selected = axis, selectable, ""
        self.bars: Sequence[Bar] = ()
        self._legend = Legend((), self.fontMetrics())
        # Never shown: it chooses round values for the ticks, as on every other plot.
        self._ticks = pg.AxisItem("bottom")
        self._limits, self._threshold, self._empty, self._first = (0.0, 1.0), math.nan, "", 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(150, 90)
        offer_picture(self)

    def sizeHint(self) -> QSize:
        return QSize(280, 220)

    def show_bars(
        self,
        bars: Sequence[Bar],
        legend: Sequence[Entry] = (),
        *,
        reach: Sequence[float] = (),
        threshold: float = math.nan,
        empty: Text = "",
    ) -> None:
        """`reach` holds further values that the scale must cover, so that it stays put as the bars change."""
        self.bars, self._threshold, self._empty = bars, threshold, str(empty)
        self._legend = Legend(legend, self.fontMetrics())
        values = [
            0,
            *reach,
            *(value for bar in bars for value, _ in bar.values),
            *(end for bar in bars for end in bar.span or ()),
        ]
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        self._limits = (low, high if high > low else 1.0)
        self.setAccessibleDescription(
            "; ".join(f"{bar.name} {bar.text} {bar.caution}" for bar in bars[:20]) or self._empty
        )
        self._scroll(0)

    def row_rect(self, at: int) -> QRectF:
        top = self._legend.size(self.width()).height() + 2
        return QRectF(0, top + (at - self._first) * self._row_height(), self.width(), self._row_height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at in self._visible():
            if self.row_rect(at).contains(event.position()) and self.selectable:
                self.chosen.emit(self.bars[at].name)
                return

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll(-int(np.sign(event.angleDelta().y())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {int(Qt.Key.Key_Up): -1, int(Qt.Key.Key_Down): 1}.get(event.key())
        names = [bar.name for bar in self.bars]
        if step is None:
            super().keyPressEvent(event)
        elif self.selected not in names:
            self._scroll(step)
        elif 0 <= (at := names.index(self.selected) + step) < len(names):
            self._scroll(0 if at in self._visible() else step)
            self.chosen.emit(names[at])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(colours().muted))
            if not self.bars:
                painter.drawText(
                    self.rect().adjusted(12, 0, -12, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    self._empty,
                )
                return
            self._legend.paint(painter, QRectF(self.rect()), colours().muted)
            for at in self._visible():
                self._paint_row(painter, self.bars[at], self.row_rect(at))
            self._paint_axis(painter, self.row_rect(self._visible().stop).top() + 2)

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 8 + 8 * max((len(bar.values) for bar in self.bars[:1]), default=1)

    def _visible(self) -> range:
        room = self.height() - self.row_rect(self._first).top() - 2 * self.fontMetrics().height() - 6
        return range(self._first, min(len(self.bars), self._first + max(1, int(room // self._row_height()))))

    def _scroll(self, rows: int) -> None:
        start, self._first = self._first, 0
        self._first = max(0, min(start + rows, len(self.bars) - len(self._visible())))
        self.update()

    def _x(self, value: float) -> float:
        low, high = self._limits
        return MARGIN + (value - low) / (high - low) * (self.width() - 2 * MARGIN - 1)

    def _paint_row(self, painter: QPainter, bar: Bar, area: QRectF) -> None:
        shades, font = colours(), self.font()
        if bar.name == self.selected:
            painter.fillRect(area, tint(shades.selection, 255 if self.hasFocus() else 150))
        font.setBold(bar.strong)
        painter.setFont(font)
        metrics, figure = painter.fontMetrics(), f"⚠ {bar.text}" if bar.caution else bar.text
        words = QRectF(MARGIN, area.top() + 2, area.width() - 2 * MARGIN, metrics.height())
        room = int(words.width()) - metrics.horizontalAdvance(figure) - 10
        painter.setPen(QColor(shades.text))
        painter.drawText(words, LEFT, metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, room))
        painter.setPen(QColor(shades.warning if bar.caution else shades.text))
        painter.drawText(words, RIGHT, figure)
        top, zero = words.bottom() + 1, self._x(0)
        for place, (value, colour) in enumerate(bar.values):
            if not math.isnan(value):
                painter.fillRect(QRectF(zero, top + 8 * place, self._x(value) - zero, 7).normalized(), colour)
        painter.setPen(QColor(shades.text))
        bottom = top + 8 * len(bar.values) - 1
        if bar.span:
            low, high = map(self._x, bar.span)
            painter.drawLines(
                [
                    QLineF(low, bottom - 4, high, bottom - 4),
                    *(QLineF(x, bottom - 6, x, bottom - 2) for x in (low, high)),
                ]
            )
        if not math.isnan(self._threshold):
            painter.setPen(QPen(QColor(shades.text), 2))
            painter.drawLine(QLineF(self._x(self._threshold), top - 1, self._x(self._threshold), bottom + 2))
        painter.setPen(QColor(shades.muted))
        painter.drawLine(QLineF(zero, top - 1, zero, bottom))

    def _paint_axis(self, painter: QPainter, top: float) -> None:
        painter.setFont(self.font())
        painter.setPen(QColor(colours().muted))
        painter.drawLine(QLineF(MARGIN, top, self.width() - MARGIN, top))
        (low, high), metrics = self._limits, self.fontMetrics()
        _, ticks = self._ticks.tickValues(low, high, self.width())[0]
        for tick in (tick for tick in ticks if low <= tick <= high):
            x, text = self._x(tick), f"{tick + 0.0:.6g}"
            width = metrics.horizontalAdvance(text) + 2
            painter.drawLine(QLineF(x, top, x, top + 3))
            painter.drawText(
                QRectF(min(max(x - width / 2, 0), self.width() - width), top + 3, width, metrics.height()), LEFT, text
            )
        hidden = len(self.bars) - len(self._visible())
        title = metrics.elidedText(
            tr("{axis} ({hidden:,} more)", axis=self.axis, hidden=hidden) if hidden else self.axis,
            Qt.TextElideMode.ElideMiddle,
            self.width(),
        )
        painter.drawText(
            QRectF(0, top + 3 + metrics.height(), self.width(), metrics.height()), Qt.AlignmentFlag.AlignCenter, title
        )

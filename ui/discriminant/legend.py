"""A legend that stands beside a plot instead of on its points."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from ui.plot import Plot
from ui.theme import class_colour, class_symbol, colours

WIDEST = 120
SYMBOL = 16


class ClassLegend(pg.GraphicsWidget):
    def __init__(self, plot: Plot, symbols: bool = True) -> None:
        super().__init__()
        self._entries: list[tuple[str, int]] = []
        self._metrics: QFontMetrics = plot.fontMetrics()
        self._symbols = symbols
        plot.plotItem.layout.addItem(self, 2, 3)

    def show_classes(self, names: Sequence[str], hues: Sequence[int]) -> None:
        texts = [self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, WIDEST) for name in names]
        self._entries = list(zip(texts, hues, strict=True))
        self.setFixedWidth(SYMBOL + 10 + max(map(self._metrics.horizontalAdvance, texts)))
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        line = self._metrics.height()
        room = max(1, int((self.height() + 2 * line) // line))
        rest = len(self._entries) - room + 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for position, (text, hue) in enumerate(self._entries[:room]):
            cut = rest > 1 and position == room - 1
            painter.setPen(QColor(colours().text))
            place = QRectF(SYMBOL + 8, position * line, WIDEST + 8, line)
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, f"{rest} more" if cut else text)
            if not cut:
                painter.save()
                painter.translate(SYMBOL - 2, (position + 0.5) * line)
                symbol = class_symbol(hue) if self._symbols else "s"
                pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, symbol, 9, pg.mkPen(None), class_colour(hue))
                painter.restore()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.width(), self.height() + 2 * self._metrics.height())

"""Small drawings inside table cells."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from algorithms.arrays import Floats
from ui.frame_model import Index
from ui.frame_table import FrameTable
from ui.text import RIGHT
from ui.theme import class_colour, colours, tint

_ALIGNMENT, _ELIDE = int(Qt.ItemDataRole.TextAlignmentRole), Qt.TextElideMode.ElideMiddle
NUMBER_WIDTH = 48


@dataclass(frozen=True)
class Bar:
    length: float
    """From 0 to 1, as is `mark`."""
    colour: QColor
    mark: float | None = None


class _Drawing(QStyledItemDelegate):
    def __init__(self, table: FrameTable) -> None:
        super().__init__(table)
        self.model = table.frame_model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selection))
        self.draw(painter, QRectF(option.rect).adjusted(5, 0, -5, 0), int(self.model.order[index.row()]), index)
        painter.restore()

    def draw(self, painter: QPainter, cell: QRectF, position: int, index: Index) -> None:
        raise NotImplementedError


class TextCells(_Drawing):
    """Plain text, for a table that is redrawn at every frame: Qt's own cell asks the model for seven roles."""

    def draw(self, painter: QPainter, cell: QRectF, position: int, index: Index) -> None:
        text = self.model.text_at(index.row(), index.column())
        side = self.model.headerData(index.column(), Qt.Orientation.Horizontal, _ALIGNMENT)
        painter.setPen(QColor(colours().text))
        painter.drawText(cell, side, painter.fontMetrics().elidedText(text, _ELIDE, int(cell.width()) + 2))


class BarCells(_Drawing):
    """The cell's number, then a bar, with a tick for a threshold."""

    def __init__(self, table: FrameTable, bar: Callable[[int, int], Bar]) -> None:
        """`bar` takes the row's position in the frame, and the column."""
        super().__init__(table)
        self.bar = bar

    def draw(self, painter: QPainter, cell: QRectF, position: int, index: Index) -> None:
        bar, text = self.bar(position, index.column()), self.model.text_at(index.row(), index.column())
        painter.setPen(QColor(colours().text))
        painter.drawText(QRectF(cell.left() - 5, cell.top(), NUMBER_WIDTH, cell.height()), RIGHT, text)
        track = cell.adjusted(NUMBER_WIDTH, 6, 0, -6)
        painter.fillRect(QRectF(track.left(), track.top(), track.width() * bar.length, track.height()), bar.colour)
        if bar.mark is not None:
            x = round(track.left() + track.width() * bar.mark)
            painter.fillRect(QRectF(x, cell.top(), 1, cell.height()), QColor(colours().highlight))


class DistributionCells(_Drawing):
    """For each class a thin box from quartile to quartile, whiskers to the 5th and 95th percentiles, and the median."""

    quantiles: Floats

    def draw(self, painter: QPainter, cell: QRectF, position: int, index: Index) -> None:
        quantiles = self.quantiles[position]
        low, span = quantiles.min(), float(quantiles.max() - quantiles.min()) or 1.0
        lane = (cell.height() - 6) / len(quantiles)
        for k, places in enumerate((cell.left() + (quantiles - low) / span * cell.width()).tolist()):
            top = cell.top() + 3 + k * lane
            painter.setPen(QPen(class_colour(k, 170), 1))
            painter.drawLine(QLineF(places[0], top + (lane - 1) // 2, places[4], top + (lane - 1) // 2))
            painter.fillRect(QRectF(places[1], top, max(2, places[3] - places[1]), max(1, lane - 1)), class_colour(k))
            painter.fillRect(QRectF(places[2], top, 1, max(1, lane - 1)), tint(colours().text, 220))

"""Small drawings inside table cells."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from algorithms.arrays import Floats
from ui.discriminant.figures.palette import hues_at
from ui.tables.cell_painting import Cells
from ui.tables.frame_table import FrameTable
from ui.widgets.text import RIGHT
from ui.widgets.theme import class_colour, colours, tint

NUMBER_WIDTH = 48


@dataclass(frozen=True)
class Bar:
    length: float
    """From 0 to 1, as is `mark`."""
    colour: QColor
    mark: float | None = None


class BarCells(Cells):
    """The cell's number, then a bar, with a tick for a threshold."""

    def __init__(self, table: FrameTable, bar: Callable[[int, int], Bar]) -> None:
        """`bar` takes the row's position in the frame, and the column."""
        super().__init__(table, table.frame_model)
        self.bar = bar

    def draw(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        bar, text = self.bar(int(self.model.order[row]), column), self.model.text_at(row, column)
        painter.drawText(QRectF(cell.left() - 5, cell.top(), NUMBER_WIDTH, cell.height()), RIGHT, text)
        track = cell.adjusted(NUMBER_WIDTH, 6, 0, -6)
        painter.fillRect(QRectF(track.left(), track.top(), track.width() * bar.length, track.height()), bar.colour)
        if bar.mark is not None:
            x = round(track.left() + track.width() * bar.mark)
            painter.fillRect(QRectF(x, cell.top(), 1, cell.height()), QColor(colours().highlight))


class DistributionCells(Cells):
    """For each class a thin box from quartile to quartile, whiskers to the 5th and 95th percentiles, and the median."""

    quantiles: Floats

    def draw(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        quantiles = self.quantiles[self.model.order[row]]
        low, span = quantiles.min(), float(quantiles.max() - quantiles.min()) or 1.0
        lane = (cell.height() - 6) / len(quantiles)
        for k, places in enumerate((cell.left() + (quantiles - low) / span * cell.width()).tolist()):
            top = cell.top() + 3 + k * lane
            painter.setPen(QPen(class_colour(hue := hues_at([k])[0], 170), 1))
            painter.drawLine(QLineF(places[0], top + (lane - 1) // 2, places[4], top + (lane - 1) // 2))
            painter.fillRect(QRectF(places[1], top, max(2, places[3] - places[1]), max(1, lane - 1)), class_colour(hue))
            painter.fillRect(QRectF(places[2], top, 1, max(1, lane - 1)), tint(colours().text, 220))

"""Painting a table's cells quickly: Qt's own cell asks the model for seven roles, each a call into Python."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from ui.tables.frame_model import FrameModel, Index
from ui.widgets.theme import colours

PADDING = 6
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected.value, QStyle.StateFlag.State_HasFocus.value
_ONE_LINE = int(Qt.TextFlag.TextSingleLine)


class Cells(QStyledItemDelegate):
    """Draws the text. Cells with a swatch or a check box are left to Qt."""

    def __init__(self, table: QTableView, model: FrameModel) -> None:
        super().__init__(table)
        self._table, self.model = table, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column = index.row(), index.column()
        if self.model.is_decorated(column):
            super().paint(painter, option, index)
            return
        cell, state, shades = QRectF(option.rect), option.state.value, colours()
        if shade := QColor(shades.selection) if state & _SELECTED else self.model.shade_at(row, column):
            painter.fillRect(cell, shade)
        if state & _FOCUSED:
            painter.setPen(shades.accent)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell.adjusted(0, 0, -1, -1))
        painter.setPen(shades.text if self._table.isEnabled() else shades.muted)
        self.draw(painter, cell.adjusted(PADDING, 0, -PADDING, 0), row, column)

    def draw(self, painter: QPainter, cell: QRectF, row: int, column: int) -> None:
        if text := self.model.text_at(row, column):
            shortened = painter.fontMetrics().elidedText(text, self._table.textElideMode(), int(cell.width()) + 1)
            painter.drawText(cell, self.model.alignment(column) | _ONE_LINE, shortened)

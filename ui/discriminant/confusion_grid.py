"""A confusion matrix: a shaded table of true class by answer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from algorithms.discriminant.arrays import Indices
from algorithms.discriminant.frames import confusion_table
from ui.discriminant.columns import STYLES
from ui.frame_model import Column, Index
from ui.frame_table import FrameTable
from ui.theme import colours, tint

TALLEST_ROW = 46
SCORE_WIDTH = 72


class ConfusionGrid(FrameTable):
    cell_chosen = Signal(int, int)
    """The true class and the answer, by mouse or by arrow keys."""

    def __init__(self, name: str, scores: bool = True) -> None:
        """`scores` adds each class's recall and precision."""
        super().__init__(name, row_names=True, cells=True)
        self._scores, self._narrowest = scores, 24
        self.counts: Indices = np.zeros((0, 0), dtype=np.intp)
        self.setAlternatingRowColors(False)
        self.setItemDelegate(_Cells(self))
        self.horizontalHeader().setSortIndicatorShown(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(14)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.selectionModel().selectionChanged.connect(self._announce)

    def sizeHint(self) -> QSize:
        return QSize(300, 160)

    def show_counts(self, counts: Indices, classes: Sequence[str], shares: bool = False) -> None:
        self.counts, frame = counts, confusion_table(counts, classes, shares)
        cell = Column(".0%" if shares else "d", "Rows are the true classes and columns the answers.")
        styles = dict(zip(frame.columns, [*[cell] * len(classes), STYLES["Recall"], STYLES["Precision"]], strict=True))
        self.show_frame(frame if self._scores else frame.iloc[:, :-2], styles)
        self._narrowest = self.fontMetrics().horizontalAdvance("100 %" if shares else str(counts.max())) + 5
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if count := len(self.counts):
            names = max(self.fontMetrics().horizontalAdvance(str(name)) for name in self.frame.index) + 16
            side = min(names, self.width() // 4)
            self.verticalHeader().setFixedWidth(side)
            width = self.width() - side - 2 * SCORE_WIDTH * self._scores - 11
            height = self.height() - self.horizontalHeader().sizeHint().height() - 2
            for column in range(self.frame_model.columnCount()):
                self.setColumnWidth(column, max(self._narrowest, width // count) if column < count else SCORE_WIDTH)
            self.verticalHeader().setDefaultSectionSize(int(np.clip(height // count, 17, TALLEST_ROW)))

    def _announce(self) -> None:
        at: QModelIndex = self.currentIndex()
        if self.selectionModel().isSelected(at) and at.column() < len(self.counts):
            self.cell_chosen.emit(int(self.frame_model.order[at.row()]), at.column())


class _Cells(QStyledItemDelegate):
    def __init__(self, grid: ConfusionGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, shades, cell = self._grid, colours(), option.rect.adjusted(1, 1, -1, -1)
        truth, answer = int(grid.frame_model.order[index.row()]), index.column()
        ink = shades.text
        if answer < len(grid.counts):
            row = grid.counts[truth]
            depth = int(22 + 140 * row[answer] / row.sum()) if row[answer] else 0
            shade = tint(shades.accent if truth == answer else shades.warning, depth)
            painter.fillRect(cell, shade if depth else QColor(shades.stripe))
            ink = ink if depth else shades.muted
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(shades.highlight))
            painter.drawRects([cell.adjusted(-1, -1, 0, 0), cell.adjusted(0, 0, -1, -1)])
        painter.setPen(QColor(ink))
        side = Qt.AlignmentFlag.AlignHCenter if answer < len(grid.counts) else Qt.AlignmentFlag.AlignRight
        text = grid.frame_model.text_at(index.row(), answer)
        painter.drawText(cell.adjusted(0, 0, -5 * (answer >= len(grid.counts)), 0), side | _MIDDLE, text)


_MIDDLE = Qt.AlignmentFlag.AlignVCenter

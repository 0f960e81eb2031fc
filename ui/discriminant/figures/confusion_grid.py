"""A confusion matrix: a shaded table of true class by answer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from algorithms.arrays import Indices
from algorithms.discriminant.frontend import confusion_table
from algorithms.messages import tr
from ui.discriminant.figures.palette import hues_at
from ui.discriminant.figures.styles import STYLES
from ui.tables.frame_model import ColumnStyle, Index
from ui.tables.frame_table import FrameTable
from ui.widgets.theme import class_colour, colours, tint

LOWEST_ROW, TALLEST_ROW = 11, 46
SCORE_WIDTH = 64
NARROWEST_NAMES = 70
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class ConfusionGrid(FrameTable):
    cell_chosen = Signal(int, int)
    """The true class and the answer, by mouse or by arrow keys."""

    def __init__(self, name: str, scores: bool = True) -> None:
        """`scores` adds each class's recall and precision."""
        super().__init__(name, row_names=True, cells=True)
        self._scores, self._longest = scores, ""
        self.counts: Indices = np.zeros((0, 0), dtype=np.intp)
        self.setAlternatingRowColors(False)
        self.setItemDelegate(_Cells(self))
        self.hues: Sequence[int] = ()
        self.names: Sequence[str] = ()
        self.numbered, self.digits = False, self.font()
        self.setHorizontalHeader(_ClassHeader(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_ClassHeader(Qt.Orientation.Vertical, self))
        self.selectionModel().selectionChanged.connect(self._announce)

    def sizeHint(self) -> QSize:
        return QSize(300, 160)

    def show_counts(self, counts: Indices, classes: Sequence[str], hues: Sequence[int], shares: bool = False) -> None:
        self.hues, self.names = hues, classes
        self.counts, frame = counts, confusion_table(counts, classes, shares, self._scores)
        cells = [ColumnStyle(".0%" if shares else "d", tr("Called {name}", name=name)) for name in classes]
        styles = dict(zip(frame.columns, [*cells, STYLES["Recall"], STYLES["Precision"]], strict=False))
        self.frame_model.show_frame(frame, styles)
        self._longest = "100 %" if shares else str(counts.max())
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Many classes get smaller digits, and numbers for names, before they get scroll bars."""
        if not (count := len(self.counts)):
            return
        widest = max(map(self.fontMetrics().horizontalAdvance, self.names))
        side = min(widest + (16 if count < 5 else 34), self.width() // (3 if count < 5 else 4))
        across = self.width() - 2 * SCORE_WIDTH * self._scores - 11
        width = (across - side) // count
        room = self.height() - self.horizontalHeader().sizeHint().height() - 2
        height = int(np.clip(room // count, LOWEST_ROW, TALLEST_ROW))
        self.numbered, self.digits = count >= 5 and width < min(widest, 48), self.font()
        self.digits.setPixelSize(min(self.fontInfo().pixelSize(), height - 2))
        width = max(width, QFontMetrics(self.digits).horizontalAdvance(self._longest) + 4)
        self.verticalHeader().setFixedWidth(min(side, max(NARROWEST_NAMES, across - width * count)))
        self.verticalHeader().setDefaultSectionSize(height)
        for column in range(self.frame_model.columnCount()):
            self.setColumnWidth(column, width if column < count else SCORE_WIDTH)

    def _announce(self) -> None:
        at: QModelIndex = self.currentIndex()
        if self.selectionModel().isSelected(at) and at.column() < len(self.counts):
            self.cell_chosen.emit(int(self.frame_model.order[at.row()]), at.column())


class _ClassHeader(QHeaderView):
    """A strip of each class's colour still tells them apart when their names are cut short."""

    def __init__(self, orientation: Qt.Orientation, grid: ConfusionGrid) -> None:
        super().__init__(orientation, grid)
        self._grid = grid
        self.setMinimumSectionSize(LOWEST_ROW)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, cell: QRect, section: int) -> None:
        across, grid, hues = self.orientation() == Qt.Orientation.Horizontal, self._grid, self._grid.hues
        if section < len(hues):
            strip = (1, cell.height() - 3, -1, 0) if across else (cell.width() - 3, 1, 0, -1)
            painter.fillRect(cell.adjusted(*strip), class_colour(hues_at([hues[section]])[0]))
        room = cell.adjusted(1, 0, -1, -2) if across else cell.adjusted(0, 0, -8, 0)
        if section >= len(hues):
            name = grid.frame_model.headerData(section, self.orientation()) or ""
        elif grid.numbered:
            name = str(section + 1) if across else f"{section + 1} {grid.names[section]}"
        else:
            name = grid.names[section]
        painter.setPen(QColor(colours().muted))
        painter.setFont(grid.digits)
        side = Qt.AlignmentFlag.AlignHCenter if across else Qt.AlignmentFlag.AlignLeft
        # Where there is room for both ends, they tell 'Upper sand 1' from 'Upper sand 2'.
        cut = Qt.TextElideMode.ElideMiddle if room.width() > 100 else Qt.TextElideMode.ElideRight
        text = painter.fontMetrics().elidedText(name, cut, room.width())
        painter.drawText(room, side | _MIDDLE, text)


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
        painter.setFont(grid.digits)
        painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, grid.frame_model.text_at(index.row(), answer))

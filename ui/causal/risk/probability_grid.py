"""A table of probabilities that behaves as a spreadsheet."""

from collections.abc import Mapping

import pandas as pd
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QWidget

from algorithms.messages import tr
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import action

Hint = QAbstractItemDelegate.EndEditHint
Move = QAbstractItemView.CursorAction


class ProbabilityGrid(FrameTable):
    """Tab moves along the editable cells, Enter moves down, and a block can be pasted."""

    entered = Signal(object)
    """Texts by the row's position and the number of the editable column."""

    def __init__(self, name: str) -> None:
        super().__init__(name, cells=True)
        self.setTabKeyNavigation(True)
        self._editable = range(0)
        self._waiting: tuple[pd.DataFrame, Mapping[str, ColumnStyle], range] | None = None
        self.edited.connect(self._enter)
        action(
            self,
            tr("Paste"),
            self._paste,
            picture="paste",
            keys=QKeySequence.StandardKey.Paste,
            local=True,
            key="paste block",
        )

    def show_cells(self, frame: pd.DataFrame, styles: Mapping[str, ColumnStyle], editable: range) -> None:
        """A result that arrives in the middle of typing waits, or it would close the editor."""
        self._waiting = (frame, styles, editable) if self.state() == QAbstractItemView.State.EditingState else None
        if self._waiting is None:
            self._editable = editable
            self.show_frame(frame, styles)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        super().closeEditor(editor, Hint.NoHint)
        moves = {
            Hint.EditNextItem: Move.MoveNext,
            Hint.EditPreviousItem: Move.MovePrevious,
            Hint.SubmitModelCache: Move.MoveDown,
        }
        if hint in moves and (following := self.moveCursor(moves[hint], Qt.KeyboardModifier.NoModifier)).isValid():
            self.setCurrentIndex(following)
        if self._waiting:
            self.show_cells(*self._waiting)

    def moveCursor(self, move: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        at, count = self.currentIndex(), len(self._editable)
        if move not in (Move.MoveNext, Move.MovePrevious) or at.column() not in self._editable:
            return super().moveCursor(move, modifiers)
        cell = at.row() * count + self._editable.index(at.column()) + (1 if move == Move.MoveNext else -1)
        row, column = divmod(cell % (count * len(self.frame)), count)
        return self.frame_model.index(row, self._editable[column])

    def _enter(self, position: int, heading: str, text: str) -> None:
        headings = list(self.frame.columns[self._editable.start : self._editable.stop])
        self.entered.emit({(position, headings.index(heading)): text})

    def _paste(self) -> None:
        at, order = self.currentIndex(), self.frame_model.order
        top, left = max(0, at.row()), max(0, at.column() - self._editable.start)
        lines = [
            line.split("\t") if "\t" in line else line.replace(";", " ").replace(" %", "%").split()
            for line in QGuiApplication.clipboard().text().strip("\r\n").splitlines()
        ]
        # A row past the end gets a position past the end, so that the block is refused whole.
        self.entered.emit(
            {
                (int(order[top + down]) if top + down < len(order) else top + down, left + across): text
                for down, line in enumerate(lines)
                for across, text in enumerate(line)
                if text.strip()
            }
        )

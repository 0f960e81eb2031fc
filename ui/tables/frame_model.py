"""A pandas frame as a Qt table model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from algorithms.arrays import Indices
from algorithms.messages import Text, heading_text, tr
from algorithms.phrases import figure
from ui.widgets.text import LEFT, RIGHT, markup

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
# `data` runs for every role of every visible cell, and looking up Qt's enums is slow.
_DISPLAY, _EDIT, _TIP = int(Role.DisplayRole), int(Role.EditRole), int(Role.ToolTipRole)
_ALIGN, _CHECK = int(Role.TextAlignmentRole), int(Role.CheckStateRole)
_SWATCH, _SHADE = int(Role.DecorationRole), int(Role.BackgroundRole)
_LEFT, _RIGHT = int(LEFT), int(RIGHT)
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(frozen=True)
class ColumnStyle:
    """How to show one column."""

    format: str | Callable[[Any], str] = ""
    """A format such as '.3f' or '.1%', or a function; four significant digits when blank."""
    tip: Text = ""
    swatches: Mapping[Any, QColor] | None = None
    shade: Callable[[int], QColor | None] | None = None
    """The background for a row's position in the frame."""
    editable: bool = False
    """An editable column of booleans shows check boxes."""
    subtitle: str = ""
    verbatim: bool = False
    """The column is the user's own, so its name is never translated."""


PLAIN = ColumnStyle()


def column_title(name: str, style: ColumnStyle = PLAIN) -> str:
    return name if style.verbatim else heading_text(name)


def cell_text(value: Any, style: ColumnStyle = PLAIN) -> str:
    if pd.isna(value) is True:
        return ""
    if callable(style.format):
        return style.format(value)
    if isinstance(value, bool | np.bool_):
        return tr("yes") if value else ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if style.format and not isinstance(value, str):
        return format(value, style.format).replace("%", "\u00a0%")
    return figure(float(value)) if isinstance(value, float | np.floating) else str(value)


def sort_order(values: pd.Series[Any], descending: bool) -> Indices:
    """Row positions in sorted order, blanks last."""
    values = values.reset_index(drop=True)
    if values.dtype == object:
        numbers = pd.to_numeric(values, errors="coerce")
        values = numbers if numbers.count() == values.count() else values.astype("str")
    return values.sort_values(ascending=not descending, kind="stable").index.to_numpy()


class FrameModel(QAbstractTableModel):
    edited = Signal(int, str, object)
    """The row's position in the frame, the column, and the text or tick that the user entered."""

    def __init__(self) -> None:
        super().__init__()
        self.show_frame(pd.DataFrame(), {})

    def show_frame(self, frame: pd.DataFrame, styles: Mapping[str, ColumnStyle]) -> None:
        self.beginResetModel()
        self.frame = frame
        self.order: Indices = np.arange(len(frame))
        self._names = [str(name) for name in frame.columns]
        self._styles = [styles.get(name, PLAIN) for name in self._names]
        self._kinds = [dtype.kind for dtype in frame.dtypes]
        self._arrays: dict[int, Any] = {}
        self.endResetModel()

    def reorder(self, order: Indices) -> None:
        self.beginResetModel()
        self.order = order
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def text_at(self, row: int, column: int) -> str:
        return "" if self._ticks(column) else cell_text(self._value(row, column), self._styles[column])

    def shade_at(self, row: int, column: int) -> QColor | None:
        shade = self._styles[column].shade
        return shade(int(self.order[row])) if shade else None

    def alignment(self, column: int) -> int:
        return _RIGHT if self._kinds[column] in "iuf" else _LEFT

    def is_decorated(self, column: int) -> bool:
        return self._ticks(column) or bool(self._styles[column].swatches)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        column = index.column()
        style = self._styles[column]
        if role == _DISPLAY:
            return self.text_at(index.row(), column)
        if role == _ALIGN:
            return self.alignment(column)
        if role == _CHECK and self._ticks(column):
            return Qt.CheckState.Checked if self._value(index.row(), column) else Qt.CheckState.Unchecked
        if role == _SWATCH and style.swatches:
            return style.swatches.get(self._value(index.row(), column))
        if role == _SHADE:
            return self.shade_at(index.row(), column)
        if role in (_EDIT, _TIP) and not self._ticks(column):
            text = cell_text(self._value(index.row(), column), ColumnStyle(".15g"))
            return text if role == _EDIT else markup(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            shown = role == _DISPLAY and section < len(self.order)
            return str(self.frame.index[self.order[section]]) if shown else None
        if section >= len(self._names):
            return None
        name, style = self._names[section], self._styles[section]
        if role == _DISPLAY:
            return f"{column_title(name, style)}\n{style.subtitle}".strip()
        if role == _TIP:
            return markup(style.tip or column_title(name, style))
        return self.alignment(section) if role == _ALIGN else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or not self._styles[index.column()].editable:
            return _FLAGS
        return _FLAGS | (Qt.ItemFlag.ItemIsUserCheckable if self._ticks(index.column()) else Qt.ItemFlag.ItemIsEditable)

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if role == _CHECK:
            value = Qt.CheckState(value) == Qt.CheckState.Checked
        elif value == self.data(index, _EDIT):
            return False
        self.edited.emit(int(self.order[index.row()]), self._names[index.column()], value)
        return True

    def _value(self, row: int, column: int) -> Any:
        if column not in self._arrays:
            cells = self.frame.iloc[:, column]
            self._arrays[column] = cells.to_numpy() if self._kinds[column] in "fiub" else cells.array
        return self._arrays[column][self.order[row]]

    def _ticks(self, column: int) -> bool:
        return self._kinds[column] == "b" and self._styles[column].editable

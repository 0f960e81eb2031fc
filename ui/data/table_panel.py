"""A table's place in the sidebar."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.phrases import counted
from algorithms.tables import Table, TableSource
from ui.controls import column
from ui.text import Label, Line


class TablePanel(QWidget):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource."""

    def __init__(self) -> None:
        super().__init__()
        self._name, self._size = Line(), Label(role="muted")
        column(self._name, self._size, into=self)

    def show_source(self, source: TableSource) -> None:
        self._name.setText(source.name)

    def show_table(self, table: Table) -> None:
        self._size.setText(f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}")

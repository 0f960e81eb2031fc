"""A study's tables, one at a time."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import Signal

from algorithms.messages import Text, tr
from algorithms.tables import Table, TableSource
from ui.tables.table_view import TableView
from ui.widgets.controls import Choice, column, row
from ui.widgets.text import Label
from ui.widgets.view import View


class StudyTable(NamedTuple):
    title: Text
    source: TableSource
    table: Table


class DataView(View[Any]):
    """`tables_of` finds the tables among a workbench's inputs, by their dotted paths in the study."""

    edited = Signal(str, str, object)
    """What the user did, the table's path, and its new TableSource."""

    def __init__(self, tables_of: Callable[[Any], Mapping[str, StudyTable]]) -> None:
        super().__init__()
        self._tables_of = tables_of

    def build(self) -> None:
        self.choice, self.table = Choice(tr("Table on show"), width=28), TableView()
        self.choice.chosen.connect(self.refresh)
        self.table.edited.connect(lambda text, source: self.edited.emit(text, self.choice.value(), source))
        self._chooser = row(Label(tr("Show"), "muted"), self.choice, None)
        column(self._chooser, (self.table, 1), into=self)

    def draw(self, subject: Any) -> None:
        tables = self._tables_of(subject)
        self.choice.offer({path: each.title for path, each in tables.items()})
        self._chooser.setVisible(len(tables) > 1)
        self.table.setVisible(bool(tables))
        if tables:
            shown = tables[self.choice.value()]
            self.table.present((shown.source, shown.table))

"""The study's tables, one at a time."""

from PySide6.QtCore import Signal

from algorithms.discriminant.overview import TABLES, Overview
from ui.controls import Choice, column, row
from ui.data.table_view import TableView
from ui.view import View


class DataView(View[Overview]):
    edited = Signal(str, str, object)
    """Words for the undo list, the study's field, and its new TableSource."""

    def build(self) -> None:
        self._which, self.table = Choice("Table on show", width=13), TableView()
        self._which.chosen.connect(self.refresh)
        self.table.edited.connect(lambda text, source: self.edited.emit(text, self._which.value(), source))
        self._chooser = row(self._which, None)
        column(self._chooser, (self.table, 1), into=self)

    def draw(self, subject: Overview) -> None:
        self._which.offer({field: TABLES[field] for field in subject.tables})
        self._chooser.setVisible(len(subject.tables) > 1)
        field = self._which.value()
        self.table.present((getattr(subject.study, field), subject.tables[field]))

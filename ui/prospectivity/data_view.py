"""The tables and attributes behind the study."""

from PySide6.QtCore import Signal

from algorithms.prospectivity.inputs import Inputs, origins_of
from algorithms.tables import TableSource
from ui.controls import Choice, column, row
from ui.data.table_view import TableView
from ui.text import Label
from ui.view import View


class DataView(View[Inputs]):
    edited = Signal(str, str, object)
    """What the user did, the features' dotted path, and the new features."""

    def build(self) -> None:
        self.choice, self.table = Choice("Table", width=32), TableView()
        self.choice.chosen.connect(self.refresh)
        self.table.edited.connect(self._edit)
        column(row(Label("Show", "muted"), self.choice, None), (self.table, 1), into=self)

    def draw(self, inputs: Inputs) -> None:
        listed = origins_of(inputs.study)
        self.choice.offer({path: f"{title}: {origin.name}" for path, title, origin in listed if path in inputs.tables})
        path = self.choice.value()
        self.table.setVisible(path is not None)
        if path:
            self.table.present((inputs.study.value_at(path).attributes, inputs.tables[path]))

    def _edit(self, text: str, source: TableSource) -> None:
        if self.subject:
            path = self.choice.value()
            self.edited.emit(text, path, self.subject.study.value_at(path).with_attributes(source))

"""The tables and attributes behind the study."""

from PySide6.QtCore import Signal

from algorithms.prospectivity.inputs import Inputs, origins_of
from ui.controls import Choice, column, row
from ui.data.table_view import TableView, show_table
from ui.frame_table import FrameTable
from ui.panels import Panel
from ui.text import Label
from ui.view import View


class DataView(View[Inputs]):
    edited = Signal(str, str, object)
    """What the user did, the table's dotted path, and its new source."""

    def build(self) -> None:
        self.choice, self.table = Choice("Table", width=32), TableView()
        self.attributes = FrameTable("Attributes", row_names=True)
        self._attributes = Panel("Attributes", self.attributes)
        self.choice.chosen.connect(self.refresh)
        self.table.edited.connect(lambda text, source: self.edited.emit(text, f"{self.choice.value()}.table", source))
        column(row(Label("Show", "muted"), self.choice, None), (self.table, 1), (self._attributes, 1), into=self)

    def draw(self, inputs: Inputs) -> None:
        listed = origins_of(inputs.study)
        self.choice.offer({path: f"{title}: {origin.name}" for path, title, origin in listed if path in inputs.tables})
        path = self.choice.value()
        source = inputs.study.value_at(path).table if path else None
        self.table.setVisible(source is not None)
        self._attributes.setVisible(source is None)
        if source:
            self.table.present((source, inputs.tables[path]))
        elif path:
            show_table(self.attributes, inputs.tables[path])
        else:
            self.attributes.show_frame(self.attributes.frame.iloc[:0, :0])

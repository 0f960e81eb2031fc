"""The prepared table."""

from PySide6.QtCore import Signal

from algorithms.tables import Table, TableSource
from ui.controls import column
from ui.frame_table import FrameTable
from ui.panels import Panel
from ui.view import View


class TableView(View[tuple[TableSource, Table]]):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource."""

    def __init__(self) -> None:
        super().__init__()
        self.grid = FrameTable("Data", row_names=True)
        column(Panel("Data", self.grid), into=self)

    def draw(self, subject: tuple[TableSource, Table]) -> None:
        self.grid.show_frame(subject[1].frame)

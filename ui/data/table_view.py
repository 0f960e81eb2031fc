"""The prepared table, whose cells can be corrected."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from algorithms.notices import Notice, warning
from algorithms.phrases import listed
from algorithms.tables import Table, TableSource
from algorithms.tables.preparing import correction
from ui.controls import button, column
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel
from ui.text import Label
from ui.theme import colours, tint
from ui.view import View


class TableView(View[tuple[TableSource, Table]]):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource."""

    def build(self) -> None:
        self.grid = FrameTable("Data", row_names=True, cells=True)
        self.grid.edited.connect(self._correct)
        self._find = button("Go to a cell that is not a number", self._go_to_stray, role="link")
        hint = Label("Double-click a cell to correct it. Your file stays as it is.", "muted")
        column(Panel("Prepared table", self.grid, self._find, hint), into=self)

    def draw(self, subject: tuple[TableSource, Table]) -> None:
        show_table(self.grid, subject[1], editable=True)
        self._find.setVisible(bool(subject[1].stray_text))

    def _correct(self, position: int, name: str, text: str) -> None:
        if self.subject:
            source, table = self.subject
            step = correction(table, int(table.frame.index[position]), name, text)
            # A second correction may come before the first has been worked through.
            self.subject = source.then(step), table
            self.edited.emit(step.describe(), source.then(step))

    def _go_to_stray(self) -> None:
        if self.subject and (table := self.subject[1]).stray_text:
            name, cells = next(iter(table.stray_text.items()))
            self.grid.go_to(int(table.frame.index.searchsorted(min(cells))), name)


def show_table(grid: FrameTable, table: Table, *, editable: bool = False, kinds: bool = False) -> None:
    """With `kinds`, each header also says what its column was read as."""
    styles = {}
    for name in table.columns:
        kind = "numbers" if table.is_numeric(name) else "dates" if table.is_date(name) else "text"
        about = ", ".join(filter(None, (kind, table.units.get(name))))
        shade = partial(_stray_shade, table, name) if name in table.stray_text else None
        styles[name] = Column(
            ".10g", f"{name}: {about}", shade=shade, editable=editable, subtitle=about if kinds else ""
        )
    grid.show_frame(table.frame, styles)


def stray_notices(table: Table) -> list[Notice]:
    return [
        warning(f"Not numbers in '{name}': {listed((f'{text!r} in row {row}' for row, text in cells.items()), 3)}.")
        for name, cells in table.stray_text.items()
    ]


def _stray_shade(table: Table, name: str, position: int) -> QColor | None:
    return tint(colours().error, 70) if table.frame.index[position] in table.stray_text[name] else None

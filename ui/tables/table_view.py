"""The prepared table, whose cells can be corrected and whose columns can be declared."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from algorithms.messages import plural, tr
from algorithms.notices import Notice, warning
from algorithms.phrases import listed
from algorithms.tables import Declare, Table, TableSource
from algorithms.tables.options import ROLE_NAMES
from algorithms.tables.source import Step
from algorithms.tables.steps.correcting import correction
from algorithms.tables.steps.preparing import undetected_blanks
from ui.tables.column_bar import ColumnBar
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import button, column, row
from ui.widgets.panels import Panel
from ui.widgets.text import Line, no_mnemonic
from ui.widgets.theme import colours, tint
from ui.widgets.view import View


class TableView(View[tuple[TableSource, Table]]):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource."""

    def build(self) -> None:
        self.grid, self.column_bar = FrameTable(tr("Data"), row_names=True, cells=True), ColumnBar()
        self.grid.setObjectName("prepared table")
        self.grid.edited.connect(self._correct)
        self.grid.selectionModel().currentColumnChanged.connect(lambda at: self._choose_column(at.column()))
        self.grid.horizontalHeader().sectionClicked.connect(self._choose_column)
        self.column_bar.declared.connect(self._add)
        self._find = button(tr("Go to a cell that is not a number"), self._go_to_stray, role="link")
        self._undetected: list[str] = []
        self._offer = button("", self._fill_undetected, role="link")
        hint = Line(tr("Click a column to change its role or unit; double-click a cell to correct it."), "muted")
        panel = Panel(tr("Prepared table"), self.grid, self._find, hint)
        column(self.column_bar, row(self._offer, None), (panel, 1), spacing=2, into=self)

    def draw(self, subject: tuple[TableSource, Table]) -> None:
        table = subject[1]
        show_table(self.grid, table, editable=True)
        self.column_bar.show_table(table)
        self._find.setVisible(bool(table.stray_text))
        self._undetected = undetected_blanks(table)
        offer = tr("The blanks of {names} look like 'not detected'. Read them so", names=listed(self._undetected, 3))
        self._offer.setText(no_mnemonic(offer))
        self._offer.setVisible(bool(self._undetected))

    def _choose_column(self, position: int) -> None:
        if position >= 0:
            self.column_bar.show_column(str(self.grid.frame.columns[position]))

    def _correct(self, position: int, name: str, text: str) -> None:
        if self.subject:
            table = self.subject[1]
            self._add(correction(table, int(table.frame.index[position]), name, text))

    def _fill_undetected(self) -> None:
        self._add(*(Declare(column=name, blanks="below-detection") for name in self._undetected))

    def _add(self, *steps: Step) -> None:
        if self.subject:
            source, table = self.subject
            # A second edit may come before the first has been worked through.
            self.subject = source.then(*steps), table
            self.edited.emit(str(steps[0].describe()), source.then(*steps))

    def _go_to_stray(self) -> None:
        if self.subject and (table := self.subject[1]).stray_text:
            name, cells = next(iter(table.stray_text.items()))
            self.grid.go_to(int(table.frame.index.searchsorted(min(cells))), name)


def show_table(grid: FrameTable, table: Table, *, editable: bool = False) -> None:
    """Under each name stand the column's role, and its unit and gaps."""
    styles = {}
    for name in table.columns:
        gaps = table.gaps[name]
        facts = (table.units.get(name), str(plural("{count} gap", "{count:,} gaps", gaps)) if gaps else "")
        about = f"{ROLE_NAMES[table.role(name)]}\n{', '.join(filter(None, facts)) or '–'}"
        shade = partial(_stray_shade, table, name) if name in table.stray_text else None
        styles[name] = ColumnStyle(
            ".10g", f"{name}\n{about}", shade=shade, editable=editable, subtitle=about, verbatim=True
        )
    grid.show_frame(table.frame, styles)


def stray_notices(table: Table) -> list[Notice]:
    return [
        warning("Not numbers in '{name}': {cells}.", name=name, cells=table.stray_cells(name, 3))
        for name in table.stray_text
    ]


def _stray_shade(table: Table, name: str, position: int) -> QColor | None:
    return tint(colours().error, 70) if table.frame.index[position] in table.stray_text[name] else None

"""The sidebar's place for an input of which a study has one: the new samples, the deposits, the study area."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.messages import Text, tr
from algorithms.tables import TableSource
from ui.tables.table_panel import TablePanel
from ui.widgets.controls import button, column, icon_button, row
from ui.widgets.form import LABEL_WIDTH
from ui.widgets.text import Label, Line, markup


class InputSlot(QWidget):
    """An input that is a table shows its steps below. Pasting and details are offered where a function is given."""

    removed = Signal(str)
    """What the user did, in words for the undo list."""

    def __init__(
        self,
        key: str,
        title: Text,
        tip: Text,
        *,
        choose: Callable[[], object],
        paste: Callable[[], object] | None = None,
        details: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        label, self._name, self.panel = Label(title, tip=tip), Line(), TablePanel()
        label.setFixedWidth(LABEL_WIDTH)
        self._choose = button(tr("Choose…"), choose, tip=tip, key=f"choose {key}")
        self._choose.setAccessibleName(tr("Choose: {input}", input=title))
        removing = tr("Remove: {input}", input=title)
        tools = [icon_button("remove", removing, lambda: self.removed.emit(removing), key=f"remove {key}")]
        if details:
            tools.insert(0, icon_button("edit", tr("Details: {input}", input=title), details, key=f"details of {key}"))
        self._given = row((self._name, 1), *tools, spacing=0)
        pasting = [icon_button("paste", tr("Paste: {input}", input=title), paste, key=f"paste {key}")] if paste else []
        column(row(label, (self._choose, 1), (self._given, 1), *pasting, spacing=5), self.panel, spacing=2, into=self)

    def show_input(self, name: str | None, table: TableSource | None = None) -> None:
        self._choose.setVisible(name is None)
        self._given.setVisible(name is not None)
        self._name.setText(tr("from a table") if table else name or "")
        self._name.setToolTip(markup(name or ""))
        self.panel.setVisible(table is not None)
        if table:
            self.panel.show_source(table)

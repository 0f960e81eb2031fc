"""Adding or changing a preparation step."""

from collections.abc import Callable
from contextlib import suppress
from typing import cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from algorithms.errors import InputError
from algorithms.messages import message, tr
from algorithms.tables import DeclareMissing, Derive, Join, Keep, Table, TableSource, load_table
from algorithms.tables.steps.formula import FUNCTIONS
from algorithms.tables.steps.formula_syntax import quote
from algorithms.tables.steps.joining import completed
from ui.tables.preview_dialog import PreviewDialog
from ui.widgets.controls import named
from ui.widgets.form import SettingsForm
from ui.widgets.text import Label
from ui.work.workspace import workspace_of

Editable = Keep | Derive | DeclareMissing | Join

TYPING_PAUSE_MS = 450
TITLES = {
    Keep: message("Keep rows"),
    Derive: message("Derive a column"),
    DeclareMissing: message("Missing codes"),
    Join: message("Join a table"),
}
_HINTS = {"rule": 'Depth > 3000 and Well = "A"', "formula": "C2 / C3", "codes": "?; 9999"}
_HERE, _THERE = ("column", "key", "depth"), ("other_key", "top", "base")


def edit_step(parent: QWidget, before: TableSource, step: Editable, accepted: Callable[[Editable], object]) -> None:
    """`before` is the table as the step finds it."""
    sources = (before, step.table) if isinstance(step, Join) else (before,)
    workspace_of(parent).run(
        tr("Reading…"),
        lambda progress: [load_table(source, progress) for source in sources],
        lambda tables: StepDialog(parent=parent, before=before, step=step, tables=tables, accepted=accepted).open(),
    )


class StepDialog(PreviewDialog):
    def __init__(
        self,
        parent: QWidget,
        before: TableSource,
        step: Editable,
        tables: list[Table],
        accepted: Callable[[Editable], object],
    ) -> None:
        names = [name for name in type(step).model_fields if name not in ("step", "table")]
        form = SettingsForm(type(step), names, choices=(*_HERE, *_THERE))
        self._tables = tables
        if not isinstance(step, Join):
            form.stack_rows()
        self._formula = form.editors.get("formula") or form.editors.get("rule")
        aids = self._formula_aids(tables[0]) if self._formula else ()
        self._before = before

        def finish(source: TableSource) -> None:
            accepted(cast(Editable, source.steps[-1]))

        super().__init__(parent, TITLES[type(step)], tr("Apply"), step, form, before.then, finish, aids)
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(form.commit)
        for name, editor in form.editors.items():
            if name in _HERE + _THERE:
                form.offer(name, tables[name in _THERE].columns)
            elif isinstance(editor, QLineEdit) and name in _HINTS:
                form.hint(name, _HINTS[name])
                editor.textEdited.connect(lambda: self._pause.start())
        form.edited.connect(self._show_join_rows)
        self._show_join_rows()
        form.editors[names[0]].setFocus()
        self.preview(None if isinstance(step, Join) or step != type(step)() else before)

    def preview(self, source: TableSource | None = None) -> None:
        step = self.settings
        unfinished = isinstance(step, Derive) and not (step.name and step.formula) and not self._leaving
        super().preview(source or (self._before if unfinished else None))

    def show_found(self, table: Table) -> None:
        if len(table.columns) > len(self._tables[0].columns):
            self.grid.scrollTo(self.grid.model().index(0, len(table.columns) - 1))

    def remarks_on(self, table: Table) -> list[str]:
        return [notice.text for notice in reversed(table.notices) if notice not in self._tables[0].notices]

    def _formula_aids(self, table: Table) -> list[QWidget]:
        columns = named(QListWidget(), tr("Columns"))
        columns.addItems(table.columns)
        columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        columns.itemActivated.connect(self._insert)
        signs = tr(
            'Signs: + - * / ^ = <> < > and or not, in ("a", "b").\nFunctions: {join}.', join=", ".join(FUNCTIONS)
        )
        return [Label(tr("Double-click a column to insert it"), "muted"), columns, Label(signs, "muted", wrap=True)]

    def _insert(self, item: QListWidgetItem) -> None:
        if isinstance(self._formula, QLineEdit):
            self._formula.insert(quote(item.text()))
            self._formula.setFocus()

    def _show_join_rows(self) -> None:
        if not isinstance(step := self.settings, Join):
            return
        # The preview says what is wrong.
        with suppress(InputError):
            step = completed(self._tables[0], self._tables[1], step)
        for name in self.form.editors:
            if name != "tolerance" and getattr(self.settings, name) is None:
                self.form.show_automatic(name, getattr(step, name) or tr("none"))
        for name in ("depth", "top"):
            self.form.show_row(name, step.by != "key")
        self.form.show_row("base", step.by == "intervals")
        self.form.show_row("tolerance", step.by == "nearest")

"""A table's place in the sidebar: its name and size, and the steps that prepare it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.progress import Progress
from algorithms.tables import DeclareMissing, Derive, Join, Keep, Table, TableSource
from algorithms.tables.loading import with_corrections_tied
from ui.tables.importing import ImportDialog, import_table
from ui.tables.step_dialog import Editable, edit_step
from ui.widgets.controls import Option, action, column, icon_button, menu_button, named, row
from ui.widgets.text import Line, markup
from ui.work.files import TABLE_FILES, ask_to_open
from ui.work.workspace import workspace_of

STEPS_SHOWN = 4


class TablePanel(QWidget):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource."""

    def __init__(self) -> None:
        super().__init__()
        self._source: TableSource | None = None
        self._name, self._size = Line(), Line(role="muted")
        self.steps = named(QListWidget(), tr("Preparation steps"))
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.steps.itemActivated.connect(self._change_step)
        action(self.steps, tr("Change step…"), self._change_step, local=True)
        action(self.steps, tr("Remove step"), self._remove_step, keys="Del", local=True, key="remove step")
        self._step_rows = row(
            (self.steps, 1),
            column(icon_button("remove", tr("Remove step"), self._remove_step, key="remove step"), None),
            spacing=2,
        )
        self._step_rows.hide()
        prepare = menu_button(
            tr("Prepare"),
            [
                Option("keep rows", tr("Keep rows…"), partial(self._add_step, Keep())),
                Option("derive a column", tr("Derive a column…"), partial(self._add_step, Derive())),
                Option("missing codes", tr("Missing codes…"), partial(self._add_step, DeclareMissing())),
                Option(
                    "join a table",
                    tr("Join a table…"),
                    partial(ask_to_open, self, tr("Join a table"), TABLE_FILES, self._join),
                ),
                Option("import options", tr("Import options…"), self._change_options),
                Option(
                    "use another file",
                    tr("Use another file…"),
                    partial(ask_to_open, self, tr("Use another file"), TABLE_FILES, self._swap),
                ),
            ],
            tip=tr("Filter rows, derive columns, join tables, or change how the file is read"),
            key="prepare",
        )
        column(row((column(self._name, self._size, spacing=0), 1), prepare), self._step_rows, into=self)

    @property
    def source(self) -> TableSource:
        assert self._source
        return self._source

    def show_source(self, source: TableSource) -> None:
        self._name.setToolTip(markup("\n".join(str(file.origin or file.name) for file in source.files)))
        unchanged, self._source = source == self._source, source
        if unchanged:
            return
        self._name.setText(source.name)
        self._size.setText("")
        self.steps.clear()
        for number, step in enumerate(source.steps, start=1):
            QListWidgetItem(f"{number}. {step.describe()}", self.steps).setToolTip(markup(str(step.describe())))
        self.steps.setCurrentRow(len(source.steps) - 1)
        self.steps.setFixedHeight(min(STEPS_SHOWN, len(source.steps)) * max(0, self.steps.sizeHintForRow(0)) + 6)
        self._step_rows.setVisible(bool(source.steps))

    def show_table(self, table: Table) -> None:
        self._size.setText(
            tr(
                "{rows}, {columns}",
                rows=plural("{count} row", "{count:,} rows", len(table)),
                columns=plural("{count} column", "{count:,} columns", len(table.columns)),
            )
        )

    def _add_step(self, step: Editable) -> None:
        edit_step(self, self.source, step, lambda made: self.edited.emit(str(made.describe()), self.source.then(made)))

    def _join(self, paths: list[Path]) -> None:
        import_table(self, paths, lambda other: self._add_step(Join(table=other)))

    def _swap(self, paths: list[Path]) -> None:
        def use(new: TableSource) -> None:
            old, text = self.source, tr("Use {name}", name=new.name)

            def steps(progress: Progress) -> TableSource:
                with suppress(InputError):
                    return with_corrections_tied(old, progress)
                return old

            workspace_of(self).run(text, steps, lambda tied: self.edited.emit(text, new.edit(steps=tied.steps)))

        import_table(self, paths, use)

    def _change_options(self) -> None:
        ImportDialog(self, self.source, partial(self.edited.emit, tr("Change import options"))).open()

    def _change_step(self) -> None:
        at, source = self.steps.currentRow(), self.source
        if at >= 0 and isinstance(step := source.steps[at], DeclareMissing | Derive | Join | Keep):
            before = source.edit(steps=source.steps[:at])
            edit_step(
                self,
                before,
                step,
                lambda made: self.edited.emit(str(made.describe()), source.edit_at(f"steps.{at}", made)),
            )

    def _remove_step(self) -> None:
        at, steps = self.steps.currentRow(), self.source.steps
        if at >= 0:
            self.edited.emit(tr("Remove step"), self.source.edit(steps=steps[:at] + steps[at + 1 :]))

"""A table's place in the sidebar: its name and size, and the steps that prepare it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.phrases import counted
from algorithms.progress import Progress
from algorithms.tables import Correct, Declare, DeclareMissing, Derive, Join, Keep, Table, TableSource
from algorithms.tables.loading import with_corrections_tied
from ui.controls import action, column, icon_button, menu_button, named, row
from ui.data.importing import ImportDialog, import_table
from ui.data.step_dialog import Editable, edit_step
from ui.files import TABLE_FILES, ask_to_open
from ui.text import Line, markup
from ui.workspace import workspace_of

STEPS_SHOWN = 4


class TablePanel(QWidget):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource."""

    def __init__(self) -> None:
        super().__init__()
        self._source: TableSource | None = None
        self._name, self._size = Line(), Line(role="muted")
        self.steps = named(QListWidget(), "Preparation steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.steps.itemActivated.connect(self._change_step)
        action(self.steps, "Change step…", self._change_step, local=True)
        action(self.steps, "Remove step", self._remove_step, keys="Del", local=True)
        self._step_rows = row(
            (self.steps, 1), column(icon_button("remove", "Remove step", self._remove_step), None), spacing=2
        )
        self._step_rows.hide()
        prepare = menu_button(
            "Prepare",
            {
                "Keep rows…": partial(self._add_step, Keep()),
                "Derive a column…": partial(self._add_step, Derive()),
                "Missing codes…": partial(self._add_step, DeclareMissing()),
                "Join a table…": partial(ask_to_open, self, "Join a table", TABLE_FILES, self._join),
                "Import options…": self._change_options,
                "Use another file…": partial(ask_to_open, self, "Use another file", TABLE_FILES, self._swap),
            },
            tip="Filter rows, derive columns, join tables, or change how the file is read",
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
        self._size.setText(f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}")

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
        ImportDialog(self, self.source, partial(self.edited.emit, "Change import options")).open()

    def _change_step(self) -> None:
        at, source = self.steps.currentRow(), self.source
        if at >= 0 and not isinstance(step := source.steps[at], Correct | Declare):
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
            self.edited.emit("Remove step", self.source.edit(steps=steps[:at] + steps[at + 1 :]))

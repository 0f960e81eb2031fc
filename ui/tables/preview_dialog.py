"""A form beside the table that its settings would give."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtWidgets import QWidget

from algorithms.errors import FootwallError
from algorithms.messages import Text, plural, tr
from algorithms.progress import Progress
from algorithms.settings import Settings
from algorithms.tables import Table, TableSource, load_table
from ui.tables.frame_table import FrameTable
from ui.tables.table_view import show_table, stray_notices
from ui.widgets.controls import column, row
from ui.widgets.dialog import Dialog
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Panel
from ui.widgets.text import Label, without_flags
from ui.work.workspace import workspace_of

FORM_WIDTH = 330
NOTICES_SHOWN = 6


class PreviewDialog(Dialog):
    """Calls `accepted` only with a source whose table could be made."""

    def __init__(
        self,
        parent: QWidget,
        title: Text,
        verb: str,
        settings: Settings,
        form: SettingsForm,
        build: Callable[[Any], TableSource],
        accepted: Callable[[TableSource], object],
        aids: Iterable[QWidget] = (),
    ) -> None:
        super().__init__(parent, title, verb)
        self.settings, self.form, self._build, self._accepted = settings, form, build, accepted
        self._runner = workspace_of(parent).runner
        self._channel = object()
        self._ready = self._leaving = False
        self.grid = FrameTable(tr("Preview"), row_names=True)
        self.grid.setObjectName("preview")
        self._panel = Panel(tr("Reading…"), self.grid)
        self.remarks = Label(role="muted", wrap=True)
        aids = list(aids)
        side = column(form, *aids, *([] if aids else [None]))
        side.setFixedWidth(FORM_WIDTH)
        self.fill((row(side, (column((self._panel, 1), self.remarks), 1), spacing=14), 1))
        self.resize(min(1120, parent.window().width() - 60), min(600, parent.window().height() - 60))
        form.show_settings(settings)
        form.edited.connect(self._edit)
        self.finished.connect(self._withdraw)

    def show_found(self, table: Table) -> None:
        """A chance to show in the form what Footwall chose."""

    def remarks_on(self, table: Table) -> list[str]:
        return [notice.text for notice in (*stray_notices(table), *table.notices)]

    def preview(self, source: TableSource | None = None) -> None:
        """Show the table of the present settings, or meanwhile that of another source."""
        self._ready = False
        wanted = source or self._build(self.settings)

        def read(progress: Progress) -> Table:
            return load_table(wanted, progress)

        self._runner.submit(
            self._channel, read, lambda table: self._show(table, source is None), self._fail, tr("Reading…")
        )

    def _edit(self, name: str, value: Any) -> None:
        self.settings, self._leaving = self.settings.edit(**{name: value}), False
        self.form.show_settings(self.settings)
        self.preview()

    def _show(self, table: Table, ready: bool) -> None:
        self._ready = ready
        if ready and self._leaving:
            self._leave()
            return
        self.grid.setEnabled(True)
        self._panel.title.setText(
            tr(
                "{name}: {rows}, {columns}",
                name=table.name,
                rows=plural("{count} row", "{count:,} rows", len(table)),
                columns=plural("{count} column", "{count:,} columns", len(table.columns)),
            )
        )
        show_table(self.grid, table)
        self.problem.say("")
        remarks = self.remarks_on(table)
        more = [tr("… and {count} more.", count=len(remarks) - NOTICES_SHOWN)] if len(remarks) > NOTICES_SHOWN else []
        self.remarks.say(without_flags("\n".join([*remarks[:NOTICES_SHOWN], *more])))
        self.show_found(table)

    def _fail(self, error: BaseException) -> None:
        self._leaving = False
        self.grid.setEnabled(False)
        self._panel.title.setText(tr("No table yet"))
        self.remarks.say("")
        self.problem.say(without_flags(str(error)))
        if isinstance(error, Exception) and not isinstance(error, FootwallError):
            raise error

    def confirm(self) -> None:
        self.form.commit()
        if self.form.problem.text():
            return
        if self._ready:
            self._leave()
        else:
            self._leaving = True
            self.preview()

    def _leave(self) -> None:
        self.accept()
        self._accepted(self._build(self.settings))

    def _withdraw(self) -> None:
        self.form.blockSignals(True)
        self._runner.withdraw(self._channel)
        self._runner.withdraw(self.grid)

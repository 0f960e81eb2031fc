"""Bringing a table into the window, through a preview of what was understood."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from algorithms.io import EVERY_SHEET
from algorithms.messages import message, tr
from algorithms.sources import map_sources
from algorithms.tables import ReadOptions, Table, TableSource
from ui.tables.preview_dialog import PreviewDialog
from ui.widgets.form import SettingsForm
from ui.work.workspace import workspace_of

Accepted = Callable[[TableSource], object]

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": message("Chinese (GBK)"),
    "big5": message("Chinese (Big5)"),
    "cp1252": message("Western (Windows-1252)"),
    "cp1250": message("Central European"),
    "cp1251": message("Cyrillic"),
    "cp1253": message("Greek"),
    "cp1254": message("Turkish"),
    "cp1256": message("Arabic"),
    "cp932": message("Japanese"),
    "cp949": message("Korean"),
    "mac-roman": message("Mac Roman"),
}


def import_table(parent: QWidget, paths: Sequence[Path], accepted: Accepted) -> None:
    """Preview files as one table and hand on its source, safely copied."""
    workspace_of(parent).run(
        tr("Reading…"),
        lambda _: map_sources(TableSource.of(*paths), lambda source: source.kept()),
        lambda source: ImportDialog(parent, source, accepted).open(),
    )


def paste_table(parent: QWidget, accepted: Accepted) -> None:
    """The same for the table on the clipboard."""
    text = QGuiApplication.clipboard().text()
    workspace_of(parent).run(
        tr("Reading…"),
        lambda _: TableSource.of_text(text),
        lambda source: ImportDialog(parent, source, accepted).open(),
    )


class ImportDialog(PreviewDialog):
    def __init__(self, parent: QWidget, source: TableSource, accepted: Accepted) -> None:
        form = SettingsForm(ReadOptions, ReadOptions.model_fields, choices=("sheet", "encoding"))
        unprepared = source.edit(steps=())
        super().__init__(
            parent,
            tr("Import {name}", name=source.name),
            tr("Import"),
            source.options,
            form,
            lambda options: unprepared.edit(options=options),
            lambda chosen: accepted(chosen.edit(steps=source.steps)),
        )
        self.setObjectName("import")
        form.offer("sheet", filter(None, [source.options.sheet]))
        form.offer("encoding", ENCODINGS)
        form.show_row("same_units", len(source.files) > 1)
        form.show_row("hidden_rows", source.options.hidden_rows == "skip")
        for name in ("text_columns", "number_columns", "same_units"):
            form.hint(name, tr("Column; another"))
        self.preview()

    def show_found(self, table: Table) -> None:
        every = {EVERY_SHEET: message("All sheets with these columns")} if table.found.get("alike") else {}
        self.form.offer("sheet", {**every, **{name: name for name in table.found.get("sheets", ())}})
        for name in ("sheet", "encoding", "separator", "header_row", "decimal"):
            if name in table.found and getattr(self.settings, name) is None:
                self.form.show_automatic(name, table.found[name])
        # Only what bears on this kind of file stays on show.
        for name in ("sheet", "encoding", "separator", "header_row"):
            self.form.show_row(name, name in table.found)
        for name in ("units_row", "fill_down"):
            self.form.show_row(name, "header_row" in table.found)
        self.form.show_row("hidden_rows", bool(table.found.get("hidden")))

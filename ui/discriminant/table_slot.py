"""The place in the sidebar for an optional table."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.tables import TableSource
from ui.controls import column, icon_button, row
from ui.data.importing import import_table, paste_table
from ui.data.table_panel import TablePanel
from ui.files import TABLE_FILES, ask_to_open
from ui.text import Line


class TableSlot(QWidget):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the new TableSource or None."""

    loaded = Signal(object)
    """A TableSource that has just been imported."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self._words, self.panel = title.lower(), TablePanel()
        self.panel.edited.connect(self.edited)
        self._remove = icon_button("remove", f"Remove {self._words}", lambda: self.edited.emit(f"Remove {title}", None))
        load, paste = (
            icon_button("open", f"Load {self._words}", self.load),
            icon_button("paste", f"Paste {self._words}", self.paste),
        )
        column(row((Line(title, tip=tip), 1), self._remove, load, paste, spacing=2), self.panel, spacing=2, into=self)

    def show_source(self, source: TableSource | None) -> None:
        for part in (self.panel, self._remove):
            part.setVisible(source is not None)
        if source:
            self.panel.show_source(source)

    def load(self) -> None:
        ask_to_open(self, f"Load {self._words}", TABLE_FILES, partial(import_table, self, accepted=self.loaded.emit))

    def paste(self) -> None:
        paste_table(self, self.loaded.emit)

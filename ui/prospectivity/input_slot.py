"""The sidebar's place for an input of which a study has one: the deposits, the study area, the tenements."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.prospectivity.catalogue import Origin
from ui.controls import button, icon_button, named, row
from ui.form import LABEL_WIDTH
from ui.text import Label, Line, markup


class InputSlot(QWidget):
    asked = Signal()
    opened = Signal()
    removed = Signal()

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        label, self._name = Label(title, tip=tip), Line()
        label.setFixedWidth(LABEL_WIDTH)
        self._choose = named(button("Choose…", self.asked.emit, tip=tip), f"Choose {title.lower()}")
        self._open = icon_button("edit", f"Details of {title.lower()}", self.opened.emit)
        self._remove = icon_button("remove", f"Remove {title.lower()}", self.removed.emit)
        self._given = row((self._name, 1), self._open, self._remove, spacing=0)
        row(label, (self._choose, 1), (self._given, 1), spacing=5, into=self)

    def show_origin(self, origin: Origin | None) -> None:
        self._choose.setVisible(origin is None)
        self._given.setVisible(origin is not None)
        self._name.setText(origin.name if origin else "")
        self._name.setToolTip(markup(self._name.text()))

    def describe(self, text: str) -> None:
        self._name.setText(text)

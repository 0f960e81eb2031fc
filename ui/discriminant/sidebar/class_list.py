"""The classes in the sidebar, with their colours and order."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QListWidget, QListWidgetItem, QWidget

from algorithms.messages import tr
from ui.discriminant.figures.palette import hues
from ui.widgets.controls import button, column, icon_button, named, row
from ui.widgets.theme import class_colour

ROWS_SHOWN = 6


class ClassList(QWidget):
    edited = Signal(str, object)
    """Words for the undo list, and a function from the study to the edited study."""

    def __init__(self) -> None:
        super().__init__()
        self._classes: list[str] = []
        self.list = named(QListWidget(), tr("Classes"), key="classes")
        self.list.itemActivated.connect(self._ask_for_colour)
        up = icon_button("up", tr("Move the class up"), lambda: self._move(-1), key="move class up")
        down = icon_button("down", tr("Move the class down"), lambda: self._move(1), key="move class down")
        column(
            self.list, row(button(tr("Colour…"), self._ask_for_colour, key="class colour"), None, up, down), into=self
        )

    def show_classes(self, classes: Sequence[str]) -> None:
        current = self._classes[self.list.currentRow()] if self._classes else None
        self._classes = list(classes)
        self.list.clear()
        for name, hue in zip(classes, hues(classes), strict=True):
            QListWidgetItem(name, self.list).setData(Qt.ItemDataRole.DecorationRole, class_colour(hue))
        self.list.setCurrentRow(self._classes.index(current) if current in self._classes else 0)
        self.list.setFixedHeight(min(ROWS_SHOWN, len(classes)) * max(0, self.list.sizeHintForRow(0)) + 6)

    def _move(self, by: int) -> None:
        at, order = self.list.currentRow(), list(self._classes)
        if order and 0 <= at + by < len(order):
            order.insert(at + by, order.pop(at))
            self.edited.emit(tr("Reorder the classes"), lambda study: study.edit(class_order=order))

    def _ask_for_colour(self) -> None:
        if not self._classes:
            return
        at = self.list.currentRow()
        name, dialog = self._classes[at], QColorDialog(class_colour(hues(self._classes)[at]), self.window())

        def take(colour: QColor) -> None:
            self.edited.emit(tr("Colour {name}", name=name), lambda study: study.coloured(name, colour.name()))

        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(take)
        dialog.open()

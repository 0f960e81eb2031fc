"""The base of every view."""

from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class View[T](QWidget):
    """Takes a subject (mostly a result), draws it when it is on screen, and emits what the user did."""

    def __init__(self) -> None:
        super().__init__()
        self.subject: T | None = None
        self._drawn, self.built = True, False

    def build(self) -> None:
        """Make the children. This waits until the view is first drawn, so that a workbench opens at once."""

    def prepare(self) -> None:
        if not self.built:
            self.built = True
            self.build()
            for child in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
                if not child.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide):
                    child.show()

    def draw(self, subject: T) -> None:
        raise NotImplementedError

    def present(self, subject: T) -> Self:
        self.subject = subject
        self.refresh()
        return self

    def refresh(self) -> None:
        """Draw again now, or when the view is next shown."""
        self._drawn = self.isVisible()
        if self._drawn and self.subject is not None:
            self.prepare()
            self.draw(self.subject)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._drawn:
            self.refresh()

"""The base of every view."""

from typing import Generic, Self, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

T = TypeVar("T")


class View(QWidget, Generic[T]):
    """Takes a subject (mostly a result), draws it when it is on screen, and emits what the user did."""

    def __init__(self) -> None:
        super().__init__()
        self.subject: T | None = None
        self._drawn = True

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
            self.draw(self.subject)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._drawn:
            self.refresh()

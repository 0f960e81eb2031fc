"""A view that is built when it is first wanted, since each plot takes some milliseconds to make."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from PySide6.QtWidgets import QVBoxLayout

from ui.view import View

V = TypeVar("V", bound=View[Any])


class Deferred(View[Any], Generic[V]):
    def __init__(self, build: Callable[[], V]) -> None:
        super().__init__()
        self._build, self._layout = build, QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)

    @cached_property
    def view(self) -> V:
        made = self._build()
        self._layout.addWidget(made)
        made.show()
        return made

    def present(self, subject: Any) -> Self:
        if "view" in self.__dict__:
            # Its own showEvent must not draw what it was given last time.
            self.view.subject = None
        return super().present(subject)

    def draw(self, subject: Any) -> None:
        if self.view.subject is not subject:
            self.view.present(subject)

"""The base of the views from which the study is edited."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from algorithms.causal import Result, Study
from ui.widgets.view import View

Change = Callable[[Study, Result], Study]


class EditingView(View[Result]):
    edited = Signal(str, object)
    """What the user did, in words for the undo list, and the `Change`."""

    def request(self, text: str, change: Change) -> None:
        self.edited.emit(text, change)

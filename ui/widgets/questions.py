"""Asking the user a question without blocking the event loop."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from algorithms.messages import Text
from ui.widgets.controls import Option, named


def ask(parent: QWidget, title: Text, text: Text, answers: Sequence[Option], *, careful: bool = False) -> None:
    """Escape gives the last answer. Enter gives the first or, for a `careful` question, the last too."""
    box = QMessageBox(QMessageBox.Icon.Question, str(title), str(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    roles = [QMessageBox.ButtonRole.ActionRole] * (len(answers) - 1) + [QMessageBox.ButtonRole.RejectRole]
    roles[0] = QMessageBox.ButtonRole.AcceptRole
    buttons = {}
    for answer, role in zip(answers, roles, strict=True):
        buttons[named(box.addButton(str(answer.text), role), key=answer.key)] = answer.chosen
    box.setDefaultButton(list(buttons)[-1 if careful else 0])
    box.setEscapeButton(list(buttons)[-1])
    box.finished.connect(lambda: next((act for made, act in buttons.items() if made is box.clickedButton()), nothing)())
    box.open()


def nothing() -> None:
    """The answer that changes nothing."""

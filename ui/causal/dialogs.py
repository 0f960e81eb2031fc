"""Asking for a node's name and states, and for the two ends of an arc."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from algorithms.errors import InputError
from algorithms.io.networks.network import Arc
from ui.controls import Choice, named
from ui.text import Label


def ask_for_node(
    parent: QWidget,
    title: str,
    name: str,
    states: Sequence[str],
    check: Callable[[str, list[str]], object],
    accepted: Callable[[str, list[str]], object],
) -> None:
    """`check` raises if the answer cannot be used, which keeps the dialog open."""
    name_line, states_line = named(QLineEdit(name), "Name"), named(QLineEdit("; ".join(states)), "States")

    def answer() -> tuple[str, list[str]]:
        if not states_line.isModified():
            return name_line.text().strip(), list(states)
        text = states_line.text().replace("；", ";")
        return name_line.text().strip(), [
            piece.strip() for piece in text.split(";" if ";" in text else ",") if piece.strip()
        ]

    hint = "Part the states with ';'. For a gate, put the failed state first."
    _open(parent, title, (name_line, states_line), hint, lambda: check(*answer()), lambda: accepted(*answer()))


def ask_for_arc(
    parent: QWidget, title: str, names: Sequence[str], tail: str, accepted: Callable[[Arc], object]
) -> None:
    start, end = Choice("From", names, width=24), Choice("To", names, width=24)
    start.show_value(tail if tail in names else names[0])
    end.show_value(next((name for name in names if name != start.value()), names[0]))
    _open(
        parent,
        title,
        (start, end),
        "An arc points from a cause to its effect.",
        lambda: None,
        lambda: accepted((start.value(), end.value())),
    )


def _open(
    parent: QWidget,
    title: str,
    fields: Sequence[QWidget],
    hint: str,
    check: Callable[[], object],
    accepted: Callable[[], object],
) -> None:
    dialog = QDialog(parent.window())
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(420)
    rows, problem = QFormLayout(dialog), Label(role="error", wrap=True)
    for field in fields:
        rows.addRow(field.accessibleName(), field)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    for part in (Label(hint, "muted"), problem, buttons):
        rows.addRow(part)
    problem.hide()

    def finish() -> None:
        try:
            check()
        except InputError as error:
            problem.say(str(error))
            return
        dialog.accept()
        accepted()

    buttons.accepted.connect(finish)
    buttons.rejected.connect(dialog.reject)
    dialog.open()

"""Asking for a node's name and states, and for the two ends of an arc."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.errors import InputError
from algorithms.io.networks.network import Arc
from ui.controls import Choice, named
from ui.dialog import Dialog, labelled
from ui.questions import nothing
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
    _Fields(parent, title, (name_line, states_line), hint, lambda: accepted(*answer()), lambda: check(*answer())).open()


def ask_for_arc(
    parent: QWidget, title: str, names: Sequence[str], tail: str, accepted: Callable[[Arc], object]
) -> None:
    start, end = Choice("From", names, width=24), Choice("To", names, width=24)
    start.show_value(tail if tail in names else names[0])
    end.show_value(next((name for name in names if name != start.value()), names[0]))
    hint = "An arc points from a cause to its effect."
    _Fields(parent, title, (start, end), hint, lambda: accepted((start.value(), end.value()))).open()


class _Fields(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        fields: Sequence[QWidget],
        hint: str,
        accepted: Callable[[], object],
        check: Callable[[], object] = nothing,
    ) -> None:
        super().__init__(parent, title, "OK")
        self._check = check
        self.setMinimumWidth(420)
        self.fill(labelled(*fields), Label(hint, "muted"))
        self.accepted.connect(accepted)

    def confirm(self) -> None:
        try:
            self._check()
        except InputError as error:
            self.problem.say(str(error))
        else:
            self.accept()

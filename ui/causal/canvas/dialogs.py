"""Asking for a node's name and states, and for the two ends of an arc."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.errors import InputError
from algorithms.messages import Text, tr
from algorithms.network.gates import KINDS, Gate
from algorithms.network.graph import Arc
from ui.widgets.controls import Choice, named
from ui.widgets.dialog import Dialog, labelled
from ui.widgets.questions import nothing
from ui.widgets.text import Label


def ask_for_node(
    parent: QWidget,
    title: str,
    name: str,
    states: Sequence[str],
    check: Callable[[str, list[str]], object],
    accepted: Callable[[str, list[str], Gate | None], object],
) -> None:
    """`check` raises if the answer cannot be used, which keeps the dialog open."""
    name_line, states_line = (
        named(QLineEdit(name), tr("Name"), key="name"),
        named(QLineEdit("; ".join(states)), tr("States"), key="states"),
    )

    kinds: dict[str | None, Text] = {None: tr("Table")}
    kinds.update(KINDS.items())
    kind = Choice(tr("Defined by"), kinds, key="defined by")

    def answer() -> tuple[str, list[str]]:
        if not states_line.isModified():
            return name_line.text().strip(), list(states)
        text = states_line.text().replace("；", ";")
        return name_line.text().strip(), [
            piece.strip() for piece in text.split(";" if ";" in text else ",") if piece.strip()
        ]

    hint = tr("Part the states with ';'. For a gate, put the failed state first.")
    _Fields(
        parent=parent,
        title=title,
        fields=(name_line, states_line) if name else (name_line, states_line, kind),
        hint=hint,
        accepted=lambda: accepted(*answer(), Gate(kind=kind.value()) if kind.value() else None),
        check=lambda: check(*answer()),
    ).open()


def ask_for_arc(
    parent: QWidget, title: str, names: Sequence[str], tail: str, accepted: Callable[[Arc], object]
) -> None:
    start, end = Choice(tr("From"), names, width=24, key="from"), Choice(tr("To"), names, width=24, key="to")
    start.show_value(tail if tail in names else names[0])
    end.show_value(next((name for name in names if name != start.value()), names[0]))
    hint = tr("An arc points from a cause to its effect.")
    _Fields(
        parent=parent,
        title=title,
        fields=(start, end),
        hint=hint,
        accepted=lambda: accepted((start.value(), end.value())),
    ).open()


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
        super().__init__(parent, title, tr("OK"))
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

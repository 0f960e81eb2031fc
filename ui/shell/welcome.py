"""An empty workbench: what it is for, and the ways to begin."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from algorithms.messages import tr
from ui.shell.introduction import Example, Introduction
from ui.widgets.controls import button, column, named, row
from ui.widgets.text import Label
from ui.widgets.theme import icon


class Welcome(QWidget):
    open_requested = Signal()
    blank_requested = Signal()
    example_chosen = Signal(str)

    def __init__(self, method: str, introduction: Introduction) -> None:
        super().__init__()
        emblem = QLabel()
        emblem.setPixmap(icon(method).pixmap(44))
        starts: list[QWidget] = [button(tr("Open data…"), self.open_requested.emit, role="primary", key="open data")]
        if introduction.blank_start:
            starts.append(button(introduction.blank_start, self.blank_requested.emit, key="start blank"))
        actions = row(*starts, Label(tr("or drop files on this window"), "muted"), None, spacing=12)
        actions.setContentsMargins(0, 8, 0, 22)
        body = column(
            None,
            emblem,
            Label(introduction.question, "title", wrap=True),
            Label(introduction.purpose, "lead", wrap=True),
            actions,
            Label(tr("Try an example"), "heading"),
            *map(self._card, introduction.examples),
            None,
            spacing=10,
        )
        body.setMaximumWidth(780)
        body.setContentsMargins(0, 0, 0, 30)
        row(None, (body, 8), None, into=self)

    def _card(self, example: Example) -> QPushButton:
        card = named(QPushButton(), example.title, key=f"example {example.key}")
        card.setProperty("role", "example")
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.clicked.connect(partial(self._choose, example.key))
        lines = (
            Label(example.title, "heading"),
            Label(example.description, wrap=True),
            Label(example.credit, "muted", wrap=True),
        )
        for line in lines:
            line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        column(None, *lines, None, spacing=2, into=card)
        card.setContentsMargins(16, 6, 16, 6)
        card.setFixedHeight(self.fontMetrics().height() * 4 + 28)
        return card

    def _choose(self, key: str, _checked: bool = False) -> None:
        self.example_chosen.emit(key)

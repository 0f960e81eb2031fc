"""Buttons, choices and rows of them, made the same way everywhere.

A `key` is a stable id, kept as Qt's object name: it holds whatever the wording or the language.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from algorithms.messages import Text
from ui.widgets.text import markup, no_mnemonic
from ui.widgets.theme import icon

ARROW_WIDTH = 29
"""What a drop-down's arrow and padding take from its text."""


class Option(NamedTuple):
    """An entry of a menu, or an answer to a question."""

    key: str
    text: Text
    chosen: Callable[[], object]


def named[W: QWidget](widget: W, name: Text = "", *, key: str = "") -> W:
    """Give a widget the name that screen readers speak, and the id that the style sheet and tests know it by."""
    widget.setAccessibleName(str(name))
    widget.setObjectName(key)
    return widget


def button(
    text: Text, pressed: Callable[[], object], *, picture: str = "", tip: Text = "", role: str = "", key: str = ""
) -> QPushButton:
    """`role` is primary or link."""
    made = QPushButton(no_mnemonic(text))
    if picture:
        made.setIcon(icon(picture))
    made.setToolTip(markup(tip))
    made.setObjectName(key)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def menu_button(
    text: Text, options: Iterable[Option], *, picture: str = "", tip: Text = "", key: str = ""
) -> QPushButton:
    made = button(text, lambda: None, picture=picture, tip=tip, role="menu", key=key)
    made.setMenu(menu := QMenu(made))
    menu.addActions([action(menu, option.text, option.chosen, key=option.key) for option in options])
    return made


def icon_button(picture: str, name: Text, pressed: Callable[[], object], *, key: str = "") -> QToolButton:
    made = named(QToolButton(), name, key=key)
    made.setIcon(icon(picture))
    made.setToolTip(markup(name))
    made.clicked.connect(lambda: pressed())
    return made


def action(
    owner: QWidget,
    text: Text,
    triggered: Callable[[], object],
    *,
    picture: str = "",
    keys: str | QKeySequence.StandardKey = "",
    local: bool = False,
    key: str = "",
) -> QAction:
    """A `local` action joins its owner's context menu, and its keys work only while the owner has the focus."""
    made = QAction(str(text), owner)
    made.setObjectName(key)
    if picture:
        made.setIcon(icon(picture))
    # The key that a Mac calls Delete is Backspace.
    made.setShortcut(QKeySequence("Backspace" if keys == "Del" and sys.platform == "darwin" else keys))
    made.triggered.connect(lambda: triggered())
    if local:
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        owner.addAction(made)
    return made


class Choice(QComboBox):
    """A drop-down of Python values. `chosen` fires for the user's choices only."""

    chosen = Signal(object)

    def __init__(
        self, name: Text, options: Mapping[Any, Text] | Iterable[str] = (), *, width: int = 8, key: str = ""
    ) -> None:
        super().__init__()
        self._values: list[Any] = []
        self._options: dict[Any, str] = {}
        named(self, name, key=key)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(width)
        self.setMaxVisibleItems(18)
        self.activated.connect(self._announce)
        self.offer(options)

    def offer(self, options: Mapping[Any, Text] | Iterable[str]) -> None:
        """Replace the options, keeping the current value if it is still among them."""
        pairs = options.items() if isinstance(options, Mapping) else ((option, option) for option in options)
        labelled = {value: str(text) for value, text in pairs}
        if list(labelled.items()) == list(self._options.items()):
            return
        current = self.value()
        self._options, self._values = labelled, list(labelled)
        self.clear()
        self.addItems(list(labelled.values()))
        if current in labelled:
            self.show_value(current)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(480, self.view().sizeHintForColumn(0) + 30))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long value off with no sign of it."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.currentText() if self.currentIndex() >= 0 else self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, self.width() - ARROW_WIDTH
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the sidebar must not change a setting on the way.
        event.ignore()

    def _announce(self) -> None:
        self.chosen.emit(self.value())


Item = QWidget | tuple[QWidget, int] | None
"""A widget, a widget with its stretch factor, or None for stretching space."""


def row(*items: Item, spacing: int = 6, into: QWidget | None = None) -> QWidget:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, into)


def column(*items: Item, spacing: int = 6, into: QWidget | None = None) -> QWidget:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, into)


def _box(direction: QBoxLayout.Direction, items: Iterable[Item], spacing: int, into: QWidget | None) -> QWidget:
    holder = into or QWidget()
    layout = QBoxLayout(direction, holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        else:
            widget, stretch = item if isinstance(item, tuple) else (item, 0)
            layout.addWidget(widget, stretch)
    return holder

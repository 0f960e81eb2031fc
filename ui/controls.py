"""Buttons, choices and rows of them, made the same way everywhere."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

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

from ui.text import markup, no_mnemonic
from ui.theme import icon

W = TypeVar("W", bound=QWidget)
ARROW_WIDTH = 29
"""What a drop-down's arrow and padding take from its text."""


def named(widget: W, name: str = "", *, style: str = "") -> W:
    """Give a widget the name that screen readers speak, or the one that the style sheet knows it by."""
    widget.setAccessibleName(name)
    widget.setObjectName(style)
    return widget


def button(
    text: str, pressed: Callable[[], object], *, picture: str = "", tip: str = "", role: str = ""
) -> QPushButton:
    """`role` is primary or link."""
    made = QPushButton(no_mnemonic(text))
    if picture:
        made.setIcon(icon(picture))
    made.setToolTip(markup(tip))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def menu_button(
    text: str, entries: Mapping[str, Callable[[], object]], *, picture: str = "", tip: str = ""
) -> QPushButton:
    made = button(text, lambda: None, picture=picture, tip=tip, role="menu")
    made.setMenu(menu := QMenu(made))
    menu.addActions([action(menu, words, chosen) for words, chosen in entries.items()])
    return made


def icon_button(picture: str, name: str, pressed: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(picture))
    made.setToolTip(markup(name))
    made.setAccessibleName(name)
    made.clicked.connect(lambda: pressed())
    return made


def action(
    owner: QWidget,
    text: str,
    triggered: Callable[[], object],
    *,
    picture: str = "",
    keys: str | QKeySequence.StandardKey = "",
    local: bool = False,
) -> QAction:
    """A `local` action joins its owner's context menu, and its keys work only while the owner has the focus."""
    made = QAction(text, owner)
    if picture:
        made.setIcon(icon(picture))
    made.setShortcut(QKeySequence(keys))
    made.triggered.connect(lambda: triggered())
    if local:
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        owner.addAction(made)
    return made


class Choice(QComboBox):
    """A drop-down of Python values. `chosen` fires for the user's choices only."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Mapping[Any, str] | Iterable[str] = (), *, width: int = 8) -> None:
        super().__init__()
        self._values: list[Any] = []
        self._options: dict[Any, str] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(width)
        self.setMaxVisibleItems(18)
        self.activated.connect(self._announce)
        self.offer(options)

    def offer(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        """Replace the options, keeping the current value if it is still among them."""
        labelled = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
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

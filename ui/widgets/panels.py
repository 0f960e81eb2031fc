"""The frames that hold plots, tables and settings."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QPushButton, QSplitter, QToolButton, QWidget

from algorithms.messages import Text
from ui.widgets.controls import column, row
from ui.widgets.text import Line, no_mnemonic
from ui.widgets.theme import icon


class Panel(QFrame):
    """A titled card. The content's actions that have icons, such as copy and export, become its buttons."""

    def __init__(
        self, title: Text, content: QWidget, *controls: QWidget, tip: Text = "", below: Iterable[QWidget] = ()
    ) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.title = Line(title, "heading", tip=tip)
        self.content = content
        content.setAccessibleName(content.accessibleName() or str(title))
        buttons = []
        for offered in content.actions():
            if not offered.icon().isNull():
                buttons.append(tool := QToolButton())
                tool.setDefaultAction(offered)
                tool.setObjectName(offered.objectName())
                tool.setIconSize(QSize(15, 15))
                tool.setAccessibleName(f"{offered.text()}: {title}")
        column(row((self.title, 1), *controls, row(*buttons, spacing=0)), (content, 1), *below, spacing=2, into=self)
        self.setContentsMargins(9, 5, 6, 6)


class Section(QFrame):
    """A group of settings under a heading that folds it away."""

    def __init__(self, title: Text, *contents: QWidget, folded: bool = False) -> None:
        super().__init__()
        self.setObjectName("section")
        self.heading = QPushButton(no_mnemonic(title))
        self.heading.setObjectName("fold")
        self.heading.setIconSize(QSize(12, 12))
        self.heading.clicked.connect(self._toggle)
        self.body = column(*contents)
        self.body.setContentsMargins(0, 0, 0, 8)
        column(self.heading, self.body, spacing=0, into=self)
        self.setContentsMargins(12, 2, 12, 2)
        self.fold(folded)

    def fold(self, folded: bool) -> None:
        self.body.setHidden(folded)
        self.heading.setIcon(icon("right" if folded else "down"))

    def _toggle(self) -> None:
        self.fold(not self.body.isHidden())


def beside(*shares: tuple[QWidget, int]) -> QSplitter:
    """Widgets side by side, each with its share of the width, which the user can drag."""
    return _split(Qt.Orientation.Horizontal, shares)


def above(*shares: tuple[QWidget, int]) -> QSplitter:
    return _split(Qt.Orientation.Vertical, shares)


def _split(orientation: Qt.Orientation, shares: tuple[tuple[QWidget, int], ...]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    for position, (widget, _) in enumerate(shares):
        splitter.addWidget(widget)
        splitter.setStretchFactor(position, 1)
    splitter.setSizes([2000 * share for _, share in shares])
    return splitter

"""Showing users' text as text. Qt would otherwise read `<b>` as markup and `&` as a shortcut."""

import html
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from algorithms.messages import Text

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
NARROWEST = 20


def markup(text: Text) -> str:
    """For tooltips and pyqtgraph's labels, titles and legends, which take HTML."""
    return f"<span>{html.escape(str(text)).replace(chr(10), '<br>')}</span>" if text else ""


def no_mnemonic(text: Text) -> str:
    """For buttons, check boxes, tabs and menus."""
    return str(text).replace("&", "&&")


def without_flags(message: str) -> str:
    """Messages name a remedy's flag in brackets, which means nothing in the window."""
    return re.sub(r" ?[(（]--[a-z-]+([,，、] ?--[a-z-]+)*[)）]", "", message)


class Label(QLabel):
    """Plain text. `role` is title, lead, answer, heading, muted, warning or error."""

    def __init__(self, text: Text = "", role: str = "", *, wrap: bool = False, tip: Text = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setToolTip(markup(tip))
        self.setText(text)
        if wrap:
            # A long unbroken name must not widen the window.
            self.setMinimumWidth(40)
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def setText(self, text: Text) -> None:
        super().setText(str(text))

    def say(self, text: Text) -> None:
        """Set the text, and take no room when there is none."""
        self.setText(text)
        self.setVisible(bool(text))


class Line(Label):
    """One line that ends in an ellipsis when it has too little room.

    It holds its own text: QLabel lays the whole window out at each change, which would double a slider's frame.
    """

    _text = ""

    def text(self) -> str:
        return self._text

    def setText(self, text: Text) -> None:
        snug = not self.isVisible() or self.width() == self.sizeHint().width()
        self._text = str(text)
        self.setAccessibleDescription(self._text)
        self.update()
        if snug:
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        self.ensurePolished()
        return QSize(max(NARROWEST, self.fontMetrics().horizontalAdvance(self._text) + 2), self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(NARROWEST, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()) | Qt.TextFlag.TextSingleLine, text)

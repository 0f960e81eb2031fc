"""The strip that says why a request was not carried out."""

from PySide6.QtWidgets import QFrame, QLabel

from algorithms.messages import tr
from ui.widgets.controls import icon_button, row
from ui.widgets.text import Label, without_flags
from ui.widgets.theme import icon


class RefusalBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("section")
        mark = QLabel()
        mark.setPixmap(icon("warning").pixmap(16))
        self.message = Label(role="error", wrap=True)
        row(mark, (self.message, 1), icon_button("remove", tr("Dismiss"), self.dismiss), into=self)
        self.setContentsMargins(12, 4, 8, 4)
        self.hide()

    def say(self, text: str) -> None:
        self.message.setText(without_flags(text))
        self.setVisible(bool(text))

    def dismiss(self) -> None:
        self.say("")

"""The base of the dialogs that ask for something."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from algorithms.messages import Text, tr
from ui.widgets.controls import Item, button, column, row
from ui.widgets.text import Label


class Dialog(QDialog):
    """Cancel and the button that goes ahead stand at its foot, below `problem`. It is deleted once closed."""

    def __init__(self, parent: QWidget, title: Text, verb: Text = "") -> None:
        super().__init__(parent.window())
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setContentsMargins(16, 14, 16, 12)
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self.go_ahead = button(verb or tr("Apply"), self.confirm, role="primary", key="go ahead")
        self.go_ahead.setDefault(True)

    def fill(self, *contents: Item, aside: QWidget | None = None) -> None:
        """`aside` is a further button, at the left of the foot."""
        foot = row(*filter(None, [aside]), None, button(tr("Cancel"), self.reject, key="cancel"), self.go_ahead)
        column(*contents, self.problem, foot, spacing=8, into=self)

    def confirm(self) -> None:
        """Override this to stay open while something is wrong."""
        self.accept()


def labelled(*fields: QWidget) -> QWidget:
    """Each field beside its accessible name."""
    holder = QWidget()
    rows = QFormLayout(holder)
    rows.setContentsMargins(0, 0, 0, 0)
    for field in fields:
        rows.addRow(field.accessibleName(), field)
    return holder

"""The key to the canvas's colours and lines."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from algorithms.causal import Result
from ui.causal.network_scene import role_colours
from ui.theme import colours, tint


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._roles: list[str] = []

    def show_result(self, result: Result) -> None:
        present = {
            "Outcome": result.outcome is not None,
            "Direct factor": result.outcome is not None,
            "Interacts": result.ranking is not None,
            "Direction undecided": bool(result.model.undecided),
            "Locked": bool(result.study.learning.required),
        }
        self._roles = [role for role, shown in present.items() if shown]
        self.setVisible(bool(self._roles))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        left, middle, fills, shades = 2, self.height() // 2, role_colours(), colours()
        with QPainter(self) as painter:
            for role in self._roles:
                if role in fills:
                    painter.fillRect(left + 4, middle - 5, 14, 10, tint(fills[role], 255 if role == "Outcome" else 120))
                else:
                    dashed = QPen(QColor(shades.muted), 1.3, Qt.PenStyle.DashLine)
                    painter.setPen(QPen(QColor(shades.text), 2) if role == "Locked" else dashed)
                    painter.drawLine(left, middle, left + 18, middle)
                painter.setPen(QColor(shades.muted))
                painter.drawText(self.rect().adjusted(left + 23, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, role)
                left += 36 + self.fontMetrics().horizontalAdvance(role)

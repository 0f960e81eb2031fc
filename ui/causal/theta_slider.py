"""The theta slider, with a tick wherever something changes."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from algorithms.causal.ranking import Ranking
from ui.text import markup
from ui.theme import colours

STEPS = 100
HALF_HANDLE = 8


class ThetaSlider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Theta slider")
        self.setToolTip(
            markup("At a grey tick a node starts or stops interacting. At a red one the main factor changes.")
        )
        self.setRange(0, STEPS)
        self.setPageStep(5)
        self.setMinimumHeight(30)
        self.ticks: Sequence[float] = ()
        self.main_changes: Sequence[float] = ()

    def show_theta(self, theta: float) -> None:
        self.blockSignals(True)
        self.setValue(round(theta * STEPS))
        self.blockSignals(False)

    def show_ranking(self, ranking: Ranking | None) -> None:
        self.ticks = ranking.findings.ticks.tolist() if ranking else ()
        self.main_changes = ranking.findings.main_changes.tolist() if ranking else ()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the sidebar must not change theta on the way.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for thetas, pen in (
                (self.ticks, QPen(QColor(colours().muted))),
                (self.main_changes, QPen(QColor(colours().highlight), 2)),
            ):
                painter.setPen(pen)
                for theta in thetas:
                    x = HALF_HANDLE + theta * (self.width() - 2 * HALF_HANDLE)
                    painter.drawLine(QLineF(x, self.height() - 8, x, self.height()))
        super().paintEvent(event)

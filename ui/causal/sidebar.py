"""The sidebar's own controls: the event's states, theta, and the change in score."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QLineF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSlider

from algorithms.causal import Learning, Result, Study
from algorithms.causal.frontend import Ranking
from algorithms.messages import tr
from algorithms.settings import explanation_of, labels_of
from ui.widgets.text import markup
from ui.widgets.theme import colours

MOST_ROWS = 7

STEPS = 100
HALF_HANDLE = 8


class EventList(QListWidget):
    chosen = Signal(object)
    """The ticked states."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Event"))
        self.setToolTip(markup(explanation_of(Study.model_fields["event"])))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._states: Sequence[str] = ()
        self.itemChanged.connect(self._announce)

    def show_states(self, states: Sequence[str], ticked: Collection[str]) -> None:
        self.blockSignals(True)
        if states != self._states:
            self._states = states
            self.clear()
            self.addItems(list(states))
            for at, state in enumerate(states):
                self.item(at).setToolTip(markup(state))
        for at, state in enumerate(states):
            self.item(at).setCheckState(Qt.CheckState.Checked if state in ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
        self.setFixedHeight(max(self.sizeHintForRow(0), 0) * min(len(states), MOST_ROWS) + 4)

    def _announce(self, changed: QListWidgetItem) -> None:
        ticked = [state for at, state in enumerate(self._states) if self.item(at).checkState() == Qt.CheckState.Checked]
        if len(self._states) == 2:
            # Of two states exactly one is the event, so a click swaps them.
            at = self.row(changed)
            ticked = [self._states[at if changed.checkState() == Qt.CheckState.Checked else 1 - at]]
        self.chosen.emit(tuple(ticked))


class ThetaSlider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(tr("Theta slider"))
        self.setToolTip(
            markup(tr("At a grey tick a node starts or stops interacting. At a red one the main factor changes."))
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


class ScoreTrail:
    def __init__(self) -> None:
        self._last: Result | None = None
        self._change = ""

    def text(self, result: Result, final: bool) -> str:
        """Scores are compared only between finished graphs on the same records."""
        model, name = result.model, result.study.learning.score
        if not model.scores:
            return ""
        labels = labels_of(Learning.model_fields["score"])
        score = f"{labels[name]} {model.scores[name]:,.1f}"
        if not final:
            return tr("{score}, best so far", score=score)
        last, self._last = self._last, result
        if last is None or last.model.records is not model.records or name not in last.model.scores:
            self._change = ""
        elif set(last.network.arcs) != set(result.network.arcs):
            change = round(model.scores[name] - last.model.scores[name], 1)
            self._change = tr("no change")
            if change > 0:
                self._change = tr("{change:+,.1f}, better", change=change)
            elif change < 0:
                self._change = tr("{change:+,.1f}, worse", change=change)
        return f"{score} ({self._change})" if self._change else score

"""The stepwise trace, to scrub or play."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider

from algorithms.discriminant import Result
from algorithms.discriminant.frontend import FittedStage, about_unselected, closest_sentence, step_sentence, stopped_at
from algorithms.messages import tr
from algorithms.phrases import percent
from ui.discriminant.figures.canonical_plot import CanonicalPlot
from ui.discriminant.figures.confusion_grid import ConfusionGrid
from ui.discriminant.figures.step_curve import StepCurve
from ui.discriminant.figures.step_table import StepTable
from ui.discriminant.views.result_view import ResultView, StageChoice
from ui.widgets.controls import button, column, icon_button, named, row
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label, Line, markup
from ui.widgets.theme import icon

PLAY_MS = 900


class TraceView(ResultView):
    def build(self) -> None:
        self._node: FittedStage | None = None
        self._stage = StageChoice()
        self._stage.chosen.connect(self.refresh)
        self._play = icon_button("play", tr("Play the steps"), self._toggle_play, key="play the steps")
        self._timer = QTimer(self, interval=PLAY_MS)
        self._timer.timeout.connect(self._advance)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), tr("Step"))
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._show_step)
        self._place = Line(role="muted")
        self._place.setFixedWidth(self.fontMetrics().horizontalAdvance("Step 000 of 000"))
        self._use = button(
            tr("Use this step"), self._adopt, tip=tr("Stop the selection here, in every fold too"), key="use this step"
        )
        self.sentence, self.closest = Line(role="heading"), Line(role="muted")
        self.basis = Label(role="muted", wrap=True)
        self.variables, self.scatter, self.curve = StepTable(), CanonicalPlot(), StepCurve()
        self.curve.step_chosen.connect(self.slider.setValue)
        self.confusion = ConfusionGrid(tr("Confusion at this step"), scores=False)
        self._confusion_panel = Panel(
            tr("Validated"), self.confusion, tip=tr("Held-out answers, had every fold stopped here")
        )
        controls = row(self._stage, self._play, (self.slider, 1), self._place, self._use)
        top = column(controls, self.sentence, self.closest, self.basis, spacing=2)
        top.setContentsMargins(6, 0, 0, 0)
        lower = beside(
            (Panel(tr("By step"), self.curve, tip=tr("The ring marks the step in use")), 1), (self._confusion_panel, 1)
        )
        right = above((Panel(tr("Canonical scatter"), self.scatter), 6), (lower, 5))
        column(
            top, (beside((Panel(tr("Variables"), self.variables, self.variables.more), 2), (right, 3)), 1), into=self
        )

    def draw(self, subject: Result) -> None:
        position = self._stage.follow(subject)
        node, self._record = subject.model.nodes[position], subject.records[position]
        step = self.slider.value() if node is self._node else node.adopted
        self._result, self._node = subject, node
        self.basis.say(about_unselected(node) or "")
        self.variables.show_stage(subject, node)
        self.scatter.show_stage(subject, node)
        self.curve.show_stage(node, self._record)
        self.slider.blockSignals(True)
        self.slider.setRange(0, len(node.steps) - 1)
        self.slider.setValue(step)
        self.slider.blockSignals(False)
        self._show_step(step)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.built:
            self._set_playing(False)

    def _show_step(self, step: int) -> None:
        if (node := self._node) is None:
            return
        self._place.setText(tr("Step {step} of {count}", step=step, count=len(node.steps) - 1))
        self._use.setEnabled(step != node.adopted or node.uses_unselected)
        for line, words in ((self.sentence, step_sentence), (self.closest, closest_sentence)):
            line.setText(words(self._result, node, step))
            line.setToolTip(markup(line.text()))
        self.variables.show_step(step)
        self.scatter.show_step(step)
        self.curve.show_step(step)
        counts = self._record.confusions[step]
        self.confusion.show_counts(counts, self._result.branch_names(node), [branch[0] for branch in node.branches])
        accuracy = percent(self._record.accuracies[step])
        title = tr("Validated: {accuracy}", accuracy=accuracy)
        if counts.sum() < node.rule.scatter.counts.sum():
            title = tr("Validated: {accuracy} of {count:,} sampled", accuracy=accuracy, count=counts.sum())
        self._confusion_panel.title.setText(title)

    def _adopt(self) -> None:
        if node := self._node:
            step, classes = self.slider.value(), self._result.sample.classes
            last = None if step == len(node.steps) - 1 and step != node.adopted else step
            self.edited.emit(
                tr("Use step {step}", step=step), lambda study: stopped_at(study, classes, node.path, last)
            )

    def _toggle_play(self) -> None:
        if not self._timer.isActive() and self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._set_playing(not self._timer.isActive())

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self._set_playing(False)

    def _set_playing(self, playing: bool) -> None:
        self._timer.start() if playing else self._timer.stop()
        self._play.setIcon(icon("pause" if playing else "play"))
        self._play.setToolTip(tr("Pause") if playing else tr("Play the steps"))

"""Which samples the model gets right and wrong, and how steady its choice of variables is."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from algorithms.arrays import Indices
from algorithms.discriminant import Result
from algorithms.discriminant.frontend import Outcome, choice_table, outcome_rows, outcomes_of, thinned
from algorithms.messages import heading_text, message, plural, tr
from algorithms.phrases import percent
from ui.discriminant.figures.canonical_plot import MOST_MARKS, CanonicalPlot
from ui.discriminant.figures.cell_graphics import Bar, BarCells
from ui.discriminant.figures.confusion_grid import ConfusionGrid
from ui.discriminant.figures.styles import sample_styles
from ui.discriminant.views.result_view import ResultView, StageChoice
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, column
from ui.widgets.panels import Panel, above, beside
from ui.widgets.theme import colours

CHOSEN = ColumnStyle(".0%", message("The share of the folds whose own selection picked this variable."))


class AccuracyView(ResultView):
    def build(self) -> None:
        self._kind, self._stage = Choice(tr("Answers"), width=11, key="answers"), StageChoice()
        self._shares = Choice(tr("Show as"), {False: tr("Counts"), True: tr("Per cent")}, width=5, key="show as")
        for choice in (self._kind, self._shares, self._stage):
            choice.chosen.connect(self.refresh)
        self.confusion, self.scatter = ConfusionGrid(tr("Confusion matrix")), CanonicalPlot()
        self.confusion.cell_chosen.connect(self._show_cell)
        self.scatter.picked.connect(self._show_picked)
        self.samples, self.chosen = FittedTable(tr("Samples"), row_names=True), FrameTable(tr("Chosen in the folds"))
        self.samples.rows_selected.connect(lambda rows: self._mark(self._listed[rows] if len(rows) else self._listed))
        self._bars = BarCells(self.chosen, self._bar)
        self._listed: Indices = np.zeros(0, dtype=np.intp)
        tip = tr("Rows are the true classes and columns the answers. Click a cell to list its samples.")
        self._matrix = Panel(tr("Confusion"), self.confusion, self._kind, self._shares, tip=tip)
        self._list = Panel(tr("Samples"), self.samples, self.samples.more)
        left = above((self._matrix, 1), (self._list, 1))
        right = above(
            (Panel(tr("Canonical scatter"), self.scatter, self._stage), 3),
            (Panel(tr("Chosen in the folds"), self.chosen), 2),
        )
        column(beside((left, 6), (right, 5)), into=self)

    def draw(self, subject: Result) -> None:
        self._result, outcomes = subject, outcomes_of(subject)
        self._kind.offer({kind: heading_text(kind) for kind in outcomes})
        self._outcome: Outcome = outcomes[self._kind.value()]
        outcome, costs, classes = self._outcome, subject.model.costs, subject.sample.classes
        self.confusion.show_counts(outcome.confusion, classes, range(len(classes)), self._shares.value())
        figures = {
            "right": int(outcome.confusion.trace()),
            "count": len(outcome.truth),
            "share": percent(outcome.accuracy, 1),
        }
        title = tr("{right:,} of {count:,} right ({share})", **figures)
        if subject.uneven:
            title = tr(
                "{share} right, balanced {balanced}",
                share=figures["share"],
                balanced=percent(outcome.balanced_accuracy),
            )
        if costs is not None:
            title = tr("{share} right, mean cost {cost:.3f}", share=figures["share"], cost=outcome.mean_cost(costs))
        self._matrix.title.setText(title)
        node = subject.model.nodes[self._stage.follow(subject)]
        self.scatter.show_stage(subject, node)
        self.scatter.show_step(node.adopted)
        frame = choice_table(subject)
        self.chosen.show_frame(frame, dict.fromkeys(frame.columns[1:-1], CHOSEN))
        self.chosen.setColumnWidth(0, min(130, self.chosen.columnWidth(0)))
        self.chosen.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for position in range(1, frame.shape[1]):
            barred = position < frame.shape[1] - 1
            self.chosen.setItemDelegateForColumn(position, self._bars if barred else self.chosen.itemDelegate())
            self.chosen.setColumnWidth(position, max(110, 230 // len(subject.records)) if barred else 76)
        wrong = np.flatnonzero(outcome.truth != outcome.answers)
        self._show_samples(
            wrong,
            str(
                plural(
                    "{count} wrong answer. Click a cell for its samples",
                    "{count:,} wrong answers. Click a cell for its samples",
                    len(wrong),
                )
            ),
        )

    def _show_cell(self, truth: int, answer: int) -> None:
        positions, classes = self._outcome.in_cell(truth, answer), self._result.sample.classes
        self._show_samples(
            positions,
            str(
                plural(
                    "{count} sample of {class_} called {other_class_}",
                    "{count:,} samples of {class_} called {other_class_}",
                    len(positions),
                    class_=classes[truth],
                    other_class_=classes[answer],
                )
            ),
        )
        self._mark(positions)

    def _show_picked(self, position: int) -> None:
        if self._outcome is not self._result.test:
            self._show_samples(np.array([position]), tr("The sample that you clicked"))
            self._mark(np.array([position]))

    def _show_samples(self, positions: Indices, title: str) -> None:
        result, outcome = self._result, self._outcome
        self._list.title.setText(title)

        def show(frame: pd.DataFrame) -> None:
            self._listed = positions
            self.samples.show_frame(frame, sample_styles(result.sample.classes, list(frame.columns), result.of_shows))

        self.request(self.samples, lambda _: outcome_rows(result, outcome, positions), show)

    def _mark(self, positions: Indices) -> None:
        result, outcome, positions = self._result, self._outcome, thinned(positions, MOST_MARKS)
        tested = result.tested if outcome is result.test else None
        values = tested.values[tested.scored[positions]] if tested else result.sample.values[positions]
        self.scatter.mark(values, outcome.truth[positions], outcome.rows[positions])

    def _bar(self, position: int, column: int) -> Bar:
        return Bar(self.chosen.frame.iloc[:, column].iloc[position], QColor(colours().accent))

"""Which samples the model gets right and wrong, and how steady its choice of variables is."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from algorithms.arrays import Indices
from algorithms.discriminant import Result
from algorithms.discriminant.frames import choice_table, outcome_rows, outcomes_of
from algorithms.discriminant.outcome import Outcome
from algorithms.discriminant.rows import thinned
from algorithms.phrases import counted, percent
from ui.controls import Choice, column
from ui.discriminant.canonical_plot import MOST_MARKS, CanonicalPlot
from ui.discriminant.cell_graphics import Bar, BarCells
from ui.discriminant.columns import sample_styles
from ui.discriminant.confusion_grid import ConfusionGrid
from ui.discriminant.result_view import ResultView, StageChoice
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel, above, beside
from ui.theme import colours

CHOSEN = Column(".0%", "The share of the folds whose own selection picked this variable.")


class AccuracyView(ResultView):
    def build(self) -> None:
        self._kind, self._stage = Choice("Answers", width=11), StageChoice()
        self._shares = Choice("Show as", {False: "Counts", True: "Shares"}, width=5)
        for choice in (self._kind, self._shares, self._stage):
            choice.chosen.connect(self.refresh)
        self.confusion, self.scatter = ConfusionGrid("Confusion matrix"), CanonicalPlot()
        self.confusion.cell_chosen.connect(self._show_cell)
        self.scatter.picked.connect(self._show_picked)
        self.samples, self.chosen = FrameTable("Samples", row_names=True), FrameTable("Chosen in the folds")
        self.samples.rows_selected.connect(lambda rows: self._mark(self._listed[rows] if len(rows) else self._listed))
        self._bars = BarCells(self.chosen, self._bar)
        self._listed: Indices = np.zeros(0, dtype=np.intp)
        tip = "Rows are the true classes and columns the answers. Click a cell to list its samples."
        self._matrix = Panel("Confusion", self.confusion, self._kind, self._shares, tip=tip)
        self._list = Panel("Samples", self.samples)
        left = above((self._matrix, 1), (self._list, 1))
        right = above(
            (Panel("Canonical scatter", self.scatter, self._stage), 3), (Panel("Chosen in the folds", self.chosen), 2)
        )
        column(beside((left, 6), (right, 5)), into=self)

    def draw(self, subject: Result) -> None:
        self._result, outcomes = subject, outcomes_of(subject)
        self._kind.offer(outcomes.keys())
        self._outcome: Outcome = outcomes[self._kind.value()]
        outcome, costs, classes = self._outcome, subject.model.costs, subject.sample.classes
        self.confusion.show_counts(outcome.confusion, classes, range(len(classes)), self._shares.value())
        cost = "" if costs is None else f", mean cost {outcome.mean_cost(costs):.3f}"
        right = f"{int(outcome.confusion.trace()):,} of {len(outcome.truth):,} right"
        self._matrix.title.setText(f"{right} ({percent(outcome.accuracy, 1)}){cost}")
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
        self._show_samples(wrong, f"{counted(len(wrong), 'wrong answer')}. Click a cell for its samples")

    def _show_cell(self, truth: int, answer: int) -> None:
        positions, classes = self._outcome.in_cell(truth, answer), self._result.sample.classes
        self._show_samples(
            positions, f"{counted(len(positions), 'sample')} of {classes[truth]} called {classes[answer]}"
        )
        self._mark(positions)

    def _show_picked(self, position: int) -> None:
        if self._outcome is not self._result.test:
            self._show_samples(np.array([position]), "The sample that you clicked")
            self._mark(np.array([position]))

    def _show_samples(self, positions: Indices, title: str) -> None:
        result, outcome = self._result, self._outcome
        self._list.title.setText(title)

        def show(frame: pd.DataFrame) -> None:
            self._listed = positions
            self.samples.show_frame(frame, sample_styles(result.sample.classes, list(frame.columns)))

        self.request(self.samples, lambda _: outcome_rows(result, outcome, positions), show)

    def _mark(self, positions: Indices) -> None:
        result, outcome, positions = self._result, self._outcome, thinned(positions, MOST_MARKS)
        tested = result.tested if outcome is result.test else None
        values = tested.values[tested.scored[positions]] if tested else result.sample.values[positions]
        self.scatter.mark(values, outcome.truth[positions], outcome.rows[positions])

    def _bar(self, position: int, column: int) -> Bar:
        return Bar(self.chosen.frame.iloc[:, column].iloc[position], QColor(colours().accent))

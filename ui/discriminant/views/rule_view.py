"""The rule itself: classification functions, canonical functions and Box's M."""

from collections.abc import Callable

import pandas as pd
from PySide6.QtGui import QGuiApplication

from algorithms.discriminant import Result, save_model
from algorithms.discriminant.frontend import (
    FittedStage,
    box_sentence,
    canonical_tables,
    distance_table,
    equations,
    function_table,
    refusal_to_save,
    spreadsheet,
    step_table,
    use_sentence,
)
from algorithms.messages import heading, heading_text, tr
from ui.discriminant import MODEL_ENDING
from ui.discriminant.figures.styles import STYLES
from ui.discriminant.views.result_view import ResultView, StageChoice
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.panels import Panel, above
from ui.widgets.text import Label
from ui.work.files import export
from ui.work.workspace import workspace_of

SUMMARY = heading("Canonical functions")
DISTANCES = heading("Squared distances")
STEPS = heading("Steps")
RAW = "Raw coefficients"


class RuleView(ResultView):
    def build(self) -> None:
        self._stage, self._detail = StageChoice(), Choice(tr("Table"), width=20)
        for choice in (self._stage, self._detail):
            choice.chosen.connect(self.refresh)
        self.functions = FrameTable(tr("Classification functions"), row_names=True)
        self.details = FittedTable(tr("Details"), row_names=True)
        self._use, self.box = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        copies = row(
            self._stage,
            button(
                tr("Copy as equations"),
                lambda: self._copy(equations, tr("Copied the equations")),
                picture="copy",
                key="copy as equations",
            ),
            button(
                tr("Copy as spreadsheet formulas"),
                lambda: self._copy(
                    spreadsheet, tr("Copied. Paste at cell A1, then fill row 2 down beside your samples")
                ),
                picture="copy",
                tip=tr(
                    "Two rows to paste at cell A1: headings, and typical values with the formulas that classify them"
                ),
                key="copy as spreadsheet formulas",
            ),
            None,
            button(
                tr("Save model…"),
                self._save,
                picture="save",
                tip=tr("A small file that classifies new samples, and holds no training row"),
                key="save model",
            ),
        )
        functions = Panel(tr("Classification functions"), self.functions, below=[self._use])
        details = Panel(tr("Details"), self.details, self.details.more, self._detail, below=[self.box])
        column(copies, (above((functions, 3), (details, 2)), 1), into=self)

    def draw(self, subject: Result) -> None:
        self._result, self._node = subject, subject.model.nodes[self._stage.follow(subject)]
        node = self._node

        def work(_: object) -> tuple[pd.DataFrame, dict[str, pd.DataFrame], str]:
            others = {DISTANCES: distance_table(subject, node), STEPS: step_table(subject, node).set_index("Step")}
            return function_table(subject, node), canonical_tables(subject, node) | others, box_sentence(node)

        self._use.setText(use_sentence(subject, node))
        self.request(self.functions, work, lambda found: self._show(*found))

    def _show(self, functions: pd.DataFrame, tables: dict[str, pd.DataFrame], box: str) -> None:
        self.functions.show_frame(functions, dict.fromkeys(functions.columns, ColumnStyle(".6g")))
        self._detail.offer({key: heading_text(key) for key in tables})
        title = self._detail.value()
        self.details.show_frame(tables[title], detail_styles(title, tables[title]))
        self.box.setText(box)

    def _save(self) -> None:
        result = self._result
        if refusal := refusal_to_save(result):
            workspace_of(self).refused.emit(refusal)
        else:
            export(self, tr("Model"), {MODEL_ENDING: tr("Footwall model")}, lambda path, _: save_model(result, path))

    def _copy(self, write: Callable[[Result, FittedStage], str], said: str) -> None:
        workspace, result, node = workspace_of(self), self._result, self._node

        def finish(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            workspace.said.emit(said)

        workspace.run(tr("Copying"), lambda _: write(result, node), finish)


def detail_styles(title: str, frame: pd.DataFrame) -> dict[str, ColumnStyle]:
    digits = ColumnStyle(".6g" if title == RAW else ".3f")
    return STYLES if title in (STEPS, SUMMARY) else dict.fromkeys(frame.columns, digits)

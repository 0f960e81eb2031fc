"""New samples with their classes, as a table and down the hole."""

from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from algorithms.arrays import Indices
from algorithms.discriminant import Result, prediction_table
from algorithms.discriminant.analysis import classify_training_table
from algorithms.discriminant.cautions import OFFER, about_prediction
from algorithms.discriminant.prediction import Prediction
from algorithms.discriminant.well_log import WellLog, well_log, wells_of
from algorithms.io.table_writing import write_table
from algorithms.phrases import counted
from algorithms.progress import Progress
from algorithms.tables import Role
from ui.controls import Choice, button, column, row
from ui.discriminant.columns import sample_styles
from ui.discriminant.log_strip import LogStrip
from ui.discriminant.result_view import ResultView
from ui.files import export
from ui.frame_table import TABLE_FORMATS, FrameTable
from ui.panels import Panel, beside
from ui.text import Label
from ui.theme import colours, tint

TRAINING = "Training table"


class SamplesView(ResultView):
    load_requested = Signal()
    paste_requested = Signal()

    def build(self) -> None:
        self._prediction: Prediction | None = None
        self._offered: list[str] = []
        self._batch, self._well = Choice("Samples", width=13), Choice("Well", width=12)
        self._batch.chosen.connect(self.refresh)
        self._well.chosen.connect(self._request_log)
        self.cautions = Label(role="warning", wrap=True)
        self._fill = button(
            "Classify them with the variables they have",
            lambda: self.edited.emit("Classify incomplete samples", lambda study: study.edit(fill_gaps=True)),
            tip="Builds and validates a smaller model for each common set of variables",
        )
        self._gaps = row((self.cautions, 1), self._fill)
        self._gaps.setContentsMargins(4, 0, 0, 0)
        self.table, self.log = FrameTable("Classified samples", row_names=True), LogStrip()
        self.table.rows_selected.connect(self._point_at)
        self._table_panel, self._log_panel = Panel("Samples", self.table), Panel("Log", self.log, self._well)
        self._export = button("Export with classes…", self._write, picture="export", tip="Beside their own columns")
        controls = row(
            self._batch,
            button("Load samples…", self.load_requested.emit, picture="open"),
            button("Paste samples", self.paste_requested.emit, picture="paste"),
            None,
            self._export,
        )
        column(controls, self._gaps, (beside((self._table_panel, 2), (self._log_panel, 3)), 1), into=self)
        for part in (self._gaps, self._log_panel):
            part.hide()

    def draw(self, subject: Result) -> None:
        self._result, batches = subject, {each.title: each for each in subject.predictions}
        self._batch.offer([*batches, TRAINING])
        if arrived := [title for title in batches if title not in self._offered]:
            self._batch.show_value(arrived[0])
        self._offered, chosen = list(batches), batches.get(self._batch.value())
        self._export.setEnabled(False)

        def work(progress: Progress) -> tuple[Prediction, pd.DataFrame, tuple[str, ...], list[str]]:
            prediction = chosen or classify_training_table(subject, progress)
            warnings = [each.text for each in about_prediction(prediction, subject.sample) if each.level == "warning"]
            return prediction, prediction_table(subject, prediction, answers_first=True), wells_of(prediction), warnings

        self.request(self.table, work, lambda found: self._show(*found))

    def _show(self, prediction: Prediction, frame: pd.DataFrame, wells: tuple[str, ...], warnings: list[str]) -> None:
        self._prediction = prediction
        styles = sample_styles(self._result.sample.classes, list(frame.columns))

        def shade(position: int) -> QColor | None:
            odd = prediction.unlike[position] or prediction.outside[position].any()
            return tint(colours().warning, 90 if prediction.unlike[position] else 35) if odd else None

        marked = "Shaded: outside the training range (pale), or unlike every class (strong)."
        styles["Predicted"] = replace(styles["Predicted"], shade=shade, tip=marked)
        self.table.show_frame(frame, styles)
        done = len(frame) - prediction.unclassified
        own = ", on which the model was fitted" if prediction.title == TRAINING else " classified"
        self._table_panel.title.setText(f"{done:,} of {counted(len(frame), 'sample')}{own}")
        self.cautions.setText(
            "\n".join(text.removeprefix(f"{prediction.title}: ").removesuffix(OFFER) for text in warnings[:3])
        )
        self._fill.setVisible(prediction.unclassified > 0 and not self._result.study.fill_gaps)
        self._gaps.setVisible(bool(warnings))
        self._export.setEnabled(True)
        self._well.offer(wells)
        self._well.setVisible(any(wells))
        self._request_log() if wells else self._log_panel.hide()

    def _request_log(self) -> None:
        result, prediction, well = self._result, self._prediction, self._well.value()

        def show(log: WellLog | None) -> None:
            self._log_panel.setVisible(log is not None)
            if log:
                self.log.show_log(log)

        if prediction:
            self.request(self.log, lambda _: well_log(result, prediction, well), show)

    def _point_at(self, positions: Indices) -> None:
        if (prediction := self._prediction) and (depth := prediction.table.fullest(Role.DEPTH)):
            rows = prediction.rows[positions[:1]]
            well = prediction.table.fullest(Role.WELL)
            here = len(rows) and (
                not well or str(prediction.table.frame[well].iloc[rows[0]]).removesuffix(".0") == self._well.value()
            )
            self.log.point_at(prediction.table.numbers(depth)[rows[0]] if here else np.nan)

    def _write(self) -> None:
        if prediction := self._prediction:
            result = self._result
            export(
                self,
                f"{prediction.title} classified",
                TABLE_FORMATS,
                lambda path, progress: write_table(prediction_table(result, prediction), path, progress),
            )

"""New samples with their classes, as a table and down the hole."""

from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from algorithms.arrays import Indices
from algorithms.discriminant import Result, prediction_table
from algorithms.discriminant.frontend import (
    BATCH_TITLES,
    Batch,
    Prediction,
    WellLog,
    classify_training_table,
    prediction_cautions,
    well_log,
    wells_of,
)
from algorithms.io.table_writing import write_table
from algorithms.messages import heading, plural, tr
from algorithms.progress import Progress
from algorithms.tables import Role
from ui.discriminant.figures.styles import sample_styles
from ui.discriminant.figures.well_strip import show_well
from ui.discriminant.views.result_view import ResultView
from ui.plots.log_strip import LogStrip
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_table import TABLE_FORMATS
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label
from ui.widgets.theme import colours, tint
from ui.work.files import export


class SamplesView(ResultView):
    load_requested = Signal()
    paste_requested = Signal()

    def build(self) -> None:
        self._prediction: Prediction | None = None
        self._offered: list[Batch] = []
        self._batch, self._well = Choice(tr("Samples"), width=13), Choice(tr("Well"), width=12)
        self._batch.chosen.connect(self.refresh)
        self._well.chosen.connect(self._request_log)
        self.cautions = Label(role="warning", wrap=True)
        self._fill = button(
            tr("Classify them with the variables they have"),
            lambda: self.edited.emit(tr("Classify incomplete samples"), lambda study: study.edit(fill_gaps=True)),
            tip=tr("Each sample is judged by the variables that it has"),
            key="classify them with the variables they have",
        )
        self._gaps = row((self.cautions, 1), self._fill)
        self._gaps.setContentsMargins(4, 0, 0, 0)
        self.table, self.log = FittedTable(tr("Classified samples"), row_names=True), LogStrip()
        self.table.rows_selected.connect(self._point_at)
        self._table_panel, self._log_panel = (
            Panel(tr("Samples"), self.table, self.table.more),
            Panel(tr("Log"), self.log, self._well),
        )
        self._export = button(
            tr("Export with classes…"),
            self._write,
            picture="export",
            tip=tr("Beside their own columns"),
            key="export with classes",
        )
        controls = row(
            self._batch,
            button(tr("Load samples…"), self.load_requested.emit, picture="open"),
            button(tr("Paste samples"), self.paste_requested.emit, picture="paste"),
            None,
            self._export,
        )
        column(controls, self._gaps, (beside((self._table_panel, 2), (self._log_panel, 3)), 1), into=self)
        for part in (self._gaps, self._log_panel):
            part.hide()

    def draw(self, subject: Result) -> None:
        self._result, batches = subject, {each.batch: each for each in subject.predictions}
        self._batch.offer({batch: BATCH_TITLES[batch] for batch in (*batches, Batch.TRAINING)})
        if arrived := [batch for batch in batches if batch not in self._offered]:
            self._batch.show_value(arrived[0])
        self._offered, chosen = list(batches), batches.get(self._batch.value())
        self._export.setEnabled(False)

        def work(progress: Progress) -> tuple[Prediction, pd.DataFrame, tuple[str, ...], list[str]]:
            prediction = chosen or classify_training_table(subject, progress)
            warnings = [each.text for each in prediction_cautions(prediction) if each.level == "warning"]
            return prediction, prediction_table(subject, prediction, answers_first=True), wells_of(prediction), warnings

        self.request(self.table, work, lambda found: self._show(*found))

    def _show(self, prediction: Prediction, frame: pd.DataFrame, wells: tuple[str, ...], warnings: list[str]) -> None:
        self._prediction = prediction
        styles = sample_styles(self._result.sample.classes, list(frame.columns), prediction.of_shows)

        def shade(position: int) -> QColor | None:
            odd = prediction.unlike[position] or prediction.outside[position].any()
            return tint(colours().warning, 90 if prediction.unlike[position] else 35) if odd else None

        marked = tr("Shaded: outside the training range (pale), or unlike every class (strong).")
        styles[heading("Predicted")] = replace(styles["Predicted"], shade=shade, tip=marked)
        flags = {"Unlike every class": prediction.unlike, "Outside training range": prediction.outside}
        self.table.spare = [name for name, raised in flags.items() if not raised.any()]
        self.table.show_frame(frame, styles)
        done = len(frame) - prediction.unclassified
        if prediction.batch is Batch.TRAINING:
            title = plural(
                "{done:,} of {count} sample, on which the model was fitted",
                "{done:,} of {count:,} samples, on which the model was fitted",
                len(frame),
                done=done,
            )
        else:
            title = plural(
                "{done:,} of {count} sample classified",
                "{done:,} of {count:,} samples classified",
                len(frame),
                done=done,
            )
        self._table_panel.title.setText(title)
        self.cautions.setText("\n".join(warnings[:3]))
        self._fill.setVisible(prediction.unclassified > 0 and not prediction.model.takes_gaps)
        self._gaps.setVisible(bool(warnings))
        self._export.setEnabled(True)
        self._well.offer(wells)
        self._well.setVisible(any(wells))
        if wells:
            self._request_log()
        else:
            self._log_panel.hide()

    def _request_log(self) -> None:
        result, prediction, well = self._result, self._prediction, self._well.value()

        def show(log: WellLog | None) -> None:
            self._log_panel.setVisible(log is not None)
            if log:
                show_well(self.log, log)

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
                tr("{title} classified", title=prediction.title),
                TABLE_FORMATS,
                lambda path, progress: write_table(prediction_table(result, prediction), path, progress),
            )

"""Does it predict? The test on held-out rows, and the scores of new cases."""

from typing import Any

import pandas as pd
from PySide6.QtCore import Signal

from algorithms.causal import Prediction, Result
from algorithms.causal.frontend import chance, register_frames
from algorithms.messages import tr
from algorithms.tables import TableSource
from ui.causal.figures.prediction_plots import CalibrationPlot, RocPlot
from ui.causal.figures.styles import STYLES, prediction_styles
from ui.tables.fitted_table import FittedTable
from ui.tables.importing import import_table
from ui.widgets.controls import button, column, row
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Panel, above, beside
from ui.widgets.view import View
from ui.work.files import TABLE_FILES, ask_to_open


class PredictionView(View[Result]):
    setting_changed = Signal(str, str, object)
    """What the user did, the setting's path in the study, and its value."""

    def build(self) -> None:
        self.roc, self.calibration = RocPlot(), CalibrationPlot()
        self.models, self.confusion = FittedTable(tr("Models")), FittedTable(tr("Confusion"))
        self.cases = FittedTable(tr("New cases"))
        self._forms = [SettingsForm(Prediction, (name,)) for name in ("threshold", "boosting")]
        score = button(tr("Score new cases…"), self._ask_for_cases, key="score cases")
        remove = button(
            tr("Remove"), lambda: self._set(tr("Remove the new cases"), "table", None), role="link", key="remove cases"
        )
        self._models = Panel(
            "",
            self.models,
            self.models.more,
            tip=tr("Cuts, groups, factors and their table are learned anew in each fold."),
        )
        self._confusion = Panel("", self.confusion, self.confusion.more)
        self._cases = Panel(tr("New cases"), self.cases, self.cases.more, remove)
        plots = beside(
            (Panel(tr("ROC curve"), self.roc, tip=tr("The further above the dashed line, the better.")), 4),
            (Panel(tr("Calibration"), self.calibration, tip=tr("On the dashed line, a predicted rate comes true.")), 3),
            (self._cases, 4),
        )
        tables = beside((self._models, 3), (self._confusion, 2))
        column(row(*self._forms, None, score, spacing=16), (above((plots, 3), (tables, 2)), 1), into=self)
        for form in self._forms:
            form.edited.connect(lambda name, value, title: self._set(tr("Change {title}", title=title), name, value))

    def draw(self, subject: Result) -> None:
        validation = subject.validation
        for form in self._forms:
            form.show_settings(subject.study.prediction)
        self.roc.show_validation(validation)
        self.calibration.show_validation(validation)
        self._cases.setVisible(subject.predictions is not None)
        self.cases.show_frame(register_frames.prediction_frame(subject), prediction_styles(subject))
        self._confusion.title.setText(tr("Flagged above {threshold}", threshold=chance(subject.threshold)))
        if validation is None:
            waiting = tr("Choose an outcome to test.") if subject.outcome is None else tr("Not tested")
            self._models.title.setText(waiting)
            for table in (self.models, self.confusion):
                table.show_frame(pd.DataFrame())
            return
        self._models.title.setText(tr("On held-out rows, in {folds} folds", folds=validation.folds))
        self.models.show_frame(register_frames.validation_frame(validation), STYLES)
        self.confusion.show_frame(register_frames.confusion_frame(validation, subject.threshold), STYLES)

    def _set(self, text: str, name: str, value: Any) -> None:
        self.setting_changed.emit(text, f"prediction.{name}", value)

    def _ask_for_cases(self) -> None:
        def score(source: TableSource) -> None:
            self._set(tr("Score new cases"), "table", source)

        ask_to_open(self, tr("Score new cases"), TABLE_FILES, lambda paths: import_table(self, paths, score))

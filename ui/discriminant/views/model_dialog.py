"""Classifying a batch with a saved model, without its training table."""

from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QScrollArea, QWidget

from algorithms.discriminant import Classified, SavedModel, classify, open_model
from algorithms.discriminant.frontend import answer_table, matched_columns
from algorithms.errors import FootwallError
from algorithms.io.table_writing import write_table
from algorithms.messages import lines, tr
from algorithms.progress import Progress
from algorithms.tables import Table, TableSource, load_table
from ui.discriminant.figures.styles import sample_styles
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_table import TABLE_FORMATS
from ui.tables.importing import import_table, paste_table
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.dialog import Dialog, labelled
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label, no_mnemonic
from ui.work.files import TABLE_FILES, ask_to_open, export
from ui.work.workspace import workspace_of

NOTICES_SHOWN = 4


def open_saved_model(parent: QWidget, path: Path) -> None:
    workspace_of(parent).run(
        tr("Reading…"), lambda _: open_model(path), lambda model: ModelDialog(parent, path.name, model).open()
    )


class ModelDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, model: SavedModel) -> None:
        super().__init__(parent, tr("Classify with {name}", name=name), tr("Export with classes…"))
        self._model, self._workspace = model, workspace_of(parent)
        self._source: TableSource | None = None
        self._found: Classified | None = None
        self.answer, self.notices = Label(model.description, wrap=True), Label(role="muted", wrap=True)
        self.table = FittedTable(tr("Classified samples"), row_names=True)
        self.columns: dict[str, Choice] = {}
        for wanted, unit in model.inputs:
            title = f"{wanted} ({unit})" if unit and unit not in wanted else wanted
            self.columns[wanted] = choice = Choice(no_mnemonic(title), width=12, key=f"column for {wanted}")
            choice.chosen.connect(self._classify)
        matches = QScrollArea(widgetResizable=True)
        matches.setFrameShape(QScrollArea.Shape.NoFrame)
        matches.setWidget(fields := column(labelled(*self.columns.values()), None))
        fields.setAutoFillBackground(False)
        matches.viewport().setAutoFillBackground(False)
        loading = row(
            button(tr("Load samples…"), self._ask, picture="open", key="load samples for the model"),
            button(tr("Paste samples"), lambda: paste_table(self, self._take), picture="paste"),
            None,
        )
        panels = beside(
            (Panel(tr("The model's columns"), matches), 1), (Panel(tr("Samples"), self.table, self.table.more), 3)
        )
        self.fill(self.answer, loading, (panels, 1), self.notices)
        self.go_ahead.setEnabled(False)
        self.finished.connect(lambda: self._workspace.runner.withdraw(self))
        self.resize(1040, 600)

    def confirm(self) -> None:
        if found := self._found:
            export(
                self,
                tr("Classified samples"),
                TABLE_FORMATS,
                lambda path, progress: write_table(answer_table(found.prediction), path, progress),
            )

    def _ask(self) -> None:
        ask_to_open(self, tr("New samples"), TABLE_FILES, lambda paths: import_table(self, paths, self._take))

    def _take(self, source: TableSource) -> None:
        def offer(table: Table) -> None:
            self._source = source
            options: dict[str | None, str] = {None: tr("Not measured")}
            options.update(zip(table.columns, table.columns, strict=True))
            for name, found in matched_columns(self._model, table, {}).items():
                self.columns[name].offer(options)
                self.columns[name].show_value(found)
            self._classify()

        self._workspace.runner.submit(self, lambda progress: load_table(source, progress), offer, self._refuse)

    def _classify(self) -> None:
        source, mapping = self._source, {name: choice.value() for name, choice in self.columns.items()}
        assert source

        def work(progress: Progress) -> tuple[Classified, pd.DataFrame]:
            found = classify(self._model, source, mapping, progress)
            return found, answer_table(found.prediction, answers_first=True)

        self.go_ahead.setEnabled(False)
        self._workspace.runner.submit(self, work, lambda found: self._show(*found), self._refuse)

    def _show(self, found: Classified, frame: pd.DataFrame) -> None:
        self._found = found
        self.answer.setText(found.answer)
        ranked = sorted(found.notices, key=lambda notice: notice.level != "warning")
        self.notices.setText(str(lines(*(notice.captioned for notice in ranked[:NOTICES_SHOWN]))))
        self.table.show_frame(frame, sample_styles(self._model.classes, list(frame.columns)))
        self.problem.say("")
        self.go_ahead.setEnabled(True)

    def _refuse(self, error: BaseException) -> None:
        self.table.show_frame(pd.DataFrame())
        self.answer.setText(self._model.description)
        if isinstance(error, FootwallError):
            self.problem.say(str(error))
        else:
            self._workspace.report_failure(error)

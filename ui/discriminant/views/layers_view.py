"""A gas log with its picks and fluids, and the table of layers."""

from pathlib import Path

from algorithms.arrays import Indices
from algorithms.discriminant import Result, layer_table
from algorithms.discriminant.frontend import GasLog, gas_logs, write_las
from algorithms.io.table_writing import write_table
from algorithms.messages import Text, plural, tr
from algorithms.progress import Progress
from ui.discriminant.figures.gas_log import write_pdf
from ui.discriminant.figures.pick_editor import Interval, PickEditor
from ui.discriminant.figures.styles import layer_styles
from ui.discriminant.views.result_view import ResultView
from ui.tables.fitted_table import FittedTable
from ui.widgets.controls import Choice, action, button, column, row
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label
from ui.work.files import export

SCALES = (200, 500, 1000, 2000, 5000)
PAPER_SCALE = 1000
"""For a PDF of a log that is fitted to the window."""


class LayersView(ResultView):
    def build(self) -> None:
        self._logs: dict[tuple[str, str], GasLog] = {}
        scales: dict[int | None, Text] = {None: tr("Whole well")}
        scales.update({scale: f"1:{scale}" for scale in SCALES})
        self._well, self._scale = (
            Choice(tr("Well"), width=16, key="well"),
            Choice(tr("Depth scale"), scales, key="depth scale"),
        )
        for choice in (self._well, self._scale):
            choice.chosen.connect(self._show_well)
        self.log, self.table = PickEditor(), FittedTable(tr("Well layers"))
        self.log.edited.connect(self._repick)
        self.log.picked.connect(lambda layer: self.table.select_rows([layer]))
        self.table.rows_selected.connect(self._choose)
        action(self.log, tr("Delete pick"), self.log.delete_chosen, keys="Del", local=True)
        self._split = button(tr("Split"), self.log.split_chosen, key="split pick")
        self._delete = button(tr("Delete"), self.log.delete_chosen, key="delete pick")
        self._reset = button(
            tr("Pick again"),
            lambda: self._repick(tr("Pick again"), None),
            tip=tr("Drop your edits in this well"),
            key="pick again",
        )
        saving = button(
            tr("Export…"),
            self._write,
            picture="export",
            tip=tr("This log as a scaled PDF or LAS, or every well's layers as a table"),
            key="export layers",
        )
        self._hint = Label(role="muted", wrap=True)
        self._layers = Panel(tr("Well layers"), self.table, self.table.more, below=[self._hint])
        controls = row(self._well, self._scale, self._split, self._delete, self._reset, None, saving)
        self._body = column(controls, (beside((self.log, 3), (self._layers, 2)), 1))
        column((self._body, 1), into=self)

    def draw(self, subject: Result) -> None:
        self._result = subject
        if subject.of_shows:
            self.request(self._body, lambda _: gas_logs(subject), self._offer)

    def _offer(self, logs: list[GasLog]) -> None:
        arrived = [log for log in logs if (log.table, log.well) not in self._logs]
        self._logs = {(log.table, log.well): log for log in logs}
        names = {key: log.well or getattr(self._result.study, log.table).name for key, log in self._logs.items()}
        self._well.offer(
            {key: name if key[0] == "table" else tr("{well} (new)", well=name) for key, name in names.items()}
        )
        if arrived:
            self._well.show_value((arrived[0].table, arrived[0].well))
        self._show_well()

    def _show_well(self) -> None:
        log = self._logs[self._well.value()]
        self.table.show_frame(
            log.layers.drop(columns=["Well", *(["Tested"] if not log.tests else [])]), layer_styles(log.classes)
        )
        self.table.clearSelection()
        self.log.show_log(log, self._scale.value())
        self._layers.title.setText(
            str(plural("{count} layer; the rest is no show", "{count:,} layers; the rest is no show", len(log.layers)))
        )
        self._hint.setText(
            tr("Drag a top or base to move it, drag on empty log to add a pick, and double-click one to split it.")
        )
        self._reset.setEnabled(
            any((each.table, each.picks.well) == (log.table, log.well) for each in self._result.study.shows.by_hand)
        )
        self._choose(self.table.selected_rows())

    def _choose(self, rows: Indices) -> None:
        self.log.choose(int(rows[0]) if len(rows) else None)
        for control in (self._split, self._delete):
            control.setEnabled(len(rows) > 0)

    def _repick(self, text: str, intervals: list[Interval] | None) -> None:
        table, well = self._well.value()
        self.edited.emit(text, lambda study: study.picked(well, intervals, table))

    def _write(self) -> None:
        result, log, scale = self._result, self._logs[self._well.value()], self._scale.value() or PAPER_SCALE

        def write(path: Path, progress: Progress) -> None:
            if path.suffix.lower() == ".pdf":
                write_pdf(log, scale, path)
            elif path.suffix.lower() == ".las":
                write_las(log, path)
            else:
                write_table(layer_table(result), path, progress)

        formats = {
            ".pdf": tr("Log at 1:{scale}", scale=scale),
            ".xlsx": tr("Excel workbook"),
            ".las": "LAS",
            ".csv": "CSV",
        }
        export(self, tr("{well} layers", well=log.well), formats, write)

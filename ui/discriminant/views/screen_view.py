"""Each variable on its own, and how the variables go together."""

from algorithms.discriminant import Result
from algorithms.discriminant.frontend import HIGH_CORRELATION, correlated_pairs, correlation_table, screening_table
from algorithms.io.table_writing import write_table
from algorithms.messages import heading, message, plural, tr
from algorithms.phrases import listed
from ui.discriminant.figures.cell_graphics import DistributionCells
from ui.discriminant.figures.palette import hues
from ui.discriminant.figures.styles import STYLES
from ui.discriminant.views.result_view import ResultView
from ui.plots.heat_map import HeatMap
from ui.plots.legend import LegendBar, class_entries
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import TABLE_FORMATS
from ui.widgets.controls import action, column
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label
from ui.work.files import export

SPREAD_COLUMN = 1
_SPREAD = ColumnStyle(
    tip=message("For each class: the middle half as a box, the median as a tick, and the middle 90 % as a line.")
)


class ScreeningTable(FittedTable):
    """The best single variable first."""

    def __init__(self) -> None:
        super().__init__(tr("Screening"))
        self._spreads = DistributionCells(self, self.frame_model)
        self.setItemDelegateForColumn(SPREAD_COLUMN, self._spreads)

    def show_result(self, result: Result) -> None:
        frame = screening_table(result).sort_values("Lambda", kind="stable")
        frame.insert(SPREAD_COLUMN, heading("By class"), "")
        self._spreads.quantiles = result.sample.quantiles[frame.index]
        self.verticalHeader().setDefaultSectionSize(max(26, 6 + min(48, 5 * len(result.sample.classes))))
        # A cell's tip, and an export, name the transform too.
        plain = {result.sample.encoding.label(at): name for at, name in enumerate(result.sample.names)}
        self.most_shown = frame.shape[1] - len(result.sample.classes)
        styles = {**STYLES, heading("By class"): _SPREAD, "Variable": ColumnStyle(plain.__getitem__)}
        self.show_frame(frame, styles, {SPREAD_COLUMN: 220})


class ScreenView(ResultView):
    def build(self) -> None:
        self.table, self.heat_map = ScreeningTable(), HeatMap()
        action(self.heat_map, tr("Export the numbers…"), self._export, picture="table", local=True)
        self._key, self.pairs = LegendBar(), Label(role="muted", wrap=True)
        alone = Panel(tr("Each variable alone"), self.table, self.table.more, below=[self._key])
        together = Panel(tr("Correlation within the classes"), self.heat_map, below=[self.pairs])
        column(beside((alone, 5), (together, 3)), into=self)

    def draw(self, subject: Result) -> None:
        self.table.show_result(subject)
        show_correlation(self.heat_map, subject)
        self._key.show_entries(class_entries(subject.sample.classes, hues(subject.sample.classes)))
        self.pairs.setText(pairs_sentence(subject))

    def _export(self) -> None:
        if self.subject:
            frame = correlation_table(self.subject).reset_index(allow_duplicates=True)
            export(self, tr("Correlation"), TABLE_FORMATS, lambda path, progress: write_table(frame, path, progress))


def show_correlation(heat_map: HeatMap, result: Result) -> None:
    scatter = result.sample.scatter
    heat_map.show_matrix(result.sample.names, scatter.correlation, correlated_pairs(scatter))


def pairs_sentence(result: Result) -> str:
    sample, pairs = result.sample, correlated_pairs(result.sample.scatter)
    if not len(pairs):
        return tr("No pair correlates above {high_correlation}.", high_correlation=HIGH_CORRELATION)
    named = (
        tr(
            "{name} with {other_name} ({correlation:.2f})",
            name=sample.names[a],
            other_name=sample.names[b],
            correlation=sample.scatter.correlation[a, b],
        )
        for a, b in pairs[:3]
    )
    values = {"least": HIGH_CORRELATION, "pairs": listed(named)}
    if len(pairs) > 3:
        return tr("Dots mark {count:,} pairs above {least}: the first are {pairs}.", count=len(pairs), **values)
    return str(
        plural(
            "Dots mark {count} pair above {least}: {pairs}.",
            "Dots mark {count} pairs above {least}: {pairs}.",
            len(pairs),
            **values,
        )
    )

"""Each variable on its own, and how the variables go together."""

from algorithms.discriminant import Result
from algorithms.discriminant.frames import correlation_table, screening_table
from algorithms.discriminant.screening import HIGH_CORRELATION, correlated_pairs
from algorithms.io.table_writing import write_table
from algorithms.phrases import counted, listed
from ui.controls import action, column
from ui.discriminant.cell_graphics import DistributionCells
from ui.discriminant.columns import STYLES
from ui.discriminant.heat_map import HeatMap
from ui.discriminant.result_view import ResultView
from ui.files import export
from ui.frame_model import Column
from ui.frame_table import TABLE_FORMATS, FrameTable
from ui.panels import Panel, beside
from ui.text import Label, markup
from ui.theme import class_colour

SPREAD_COLUMN = 1
_SPREAD = Column(tip="For each class: the middle half as a box, the median as a tick, and the middle 90 % as a line.")


class ScreeningTable(FrameTable):
    """The best single variable first."""

    def __init__(self) -> None:
        super().__init__("Screening")
        self._spreads = DistributionCells(self, self.frame_model)
        self.setItemDelegateForColumn(SPREAD_COLUMN, self._spreads)

    def show_result(self, result: Result) -> None:
        frame = screening_table(result).sort_values("Lambda", kind="stable")
        frame.insert(SPREAD_COLUMN, "By class", "")
        self._spreads.quantiles = result.sample.quantiles[frame.index]
        self.verticalHeader().setDefaultSectionSize(max(26, 6 + min(48, 5 * len(result.sample.classes))))
        self.show_frame(frame, {**STYLES, "By class": _SPREAD})
        self.setColumnWidth(0, min(200, self.columnWidth(0)))
        self.setColumnWidth(SPREAD_COLUMN, 130)


class ScreenView(ResultView):
    def build(self) -> None:
        self.table, self.heat_map = ScreeningTable(), HeatMap()
        action(self.heat_map, "Export the numbers…", self._export, picture="table", local=True)
        self._key, self.pairs = Label(wrap=True), Label(role="muted", wrap=True)
        self._key.setTextFormat(self._key.textFormat().RichText)
        alone = Panel("Each variable alone", self.table, below=[self._key])
        together = Panel("Correlation within the classes", self.heat_map, below=[self.pairs])
        column(beside((alone, 5), (together, 3)), into=self)

    def draw(self, subject: Result) -> None:
        self.table.show_result(subject)
        self.heat_map.show_sample(subject.sample)
        keys = (
            f'<span style="color:{class_colour(k).name()}">■</span>&nbsp;{markup(name)}'
            for k, name in enumerate(subject.sample.classes[:24])
        )
        self._key.setText(" &nbsp; ".join(keys))
        self.pairs.setText(pairs_sentence(subject))

    def _export(self) -> None:
        if self.subject:
            frame = correlation_table(self.subject).reset_index(allow_duplicates=True)
            export(self, "Correlation", TABLE_FORMATS, lambda path, progress: write_table(frame, path, progress))


def pairs_sentence(result: Result) -> str:
    sample, pairs = result.sample, correlated_pairs(result.sample.scatter)
    if not len(pairs):
        return f"No pair correlates above {HIGH_CORRELATION}."
    named = (f"{sample.names[a]} with {sample.names[b]} ({sample.scatter.correlation[a, b]:.2f})" for a, b in pairs[:3])
    lead = "the first are " if len(pairs) > 3 else ""
    return f"Dots mark {counted(len(pairs), 'pair')} above {HIGH_CORRELATION}: {lead}{listed(named)}."

"""The samples as measured, on charts linked with their table, the canonical scatter and the log."""

import numpy as np

from algorithms.arrays import Indices
from algorithms.discriminant import Result, Study, chart
from algorithms.discriminant.frontend import KINDS, VARIABLES_NEEDED, Chart, bases_of, chart_kinds, new_table_of
from algorithms.messages import plural, tr
from algorithms.tables import Role, load_table
from algorithms.tables.steps.marking import marking
from ui.discriminant.figures.canonical_plot import CanonicalPlot
from ui.discriminant.figures.chart_plot import ChartPlot
from ui.discriminant.figures.palette import hues
from ui.discriminant.figures.styles import sample_styles
from ui.discriminant.views.result_view import ResultView
from ui.plots.log_strip import ClassTrack, LogStrip
from ui.tables.fitted_table import FittedTable
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.panels import Panel, above, beside
from ui.widgets.theme import Hue, colours

NOTHING: Indices = np.zeros(0, dtype=np.intp)


class ExploreView(ResultView):
    def build(self) -> None:
        self.chosen = NOTHING
        """Rows of the training table."""
        self._kind = Choice(tr("Chart"), width=12, key="chart")
        titles = {
            "first variable": tr("First variable"),
            "second variable": tr("Second variable"),
            "third variable": tr("Third variable"),
        }
        self._axes = [Choice(title, width=9, key=key) for key, title in titles.items()]
        self._overlay = button(
            tr("New samples"),
            self._request_chart,
            tip=tr("Overlay the samples that have no class"),
            key="overlay new samples",
        )
        self._overlay.setCheckable(True)
        for choice in (self._kind, *self._axes):
            choice.chosen.connect(self._request_chart)
        self._exclude = button(
            tr("Exclude"),
            lambda: self._mark_as(None),
            tip=tr("Leave the chosen samples out, as a listed step"),
            key="exclude",
        )
        self._relabel = Choice(tr("Relabel as"), width=10, key="relabel as")
        self._relabel.setPlaceholderText(tr("Relabel as"))
        self._relabel.chosen.connect(self._mark_as)
        self.plot, self.scatter, self.log = ChartPlot(), CanonicalPlot(), LogStrip()
        self.table = FittedTable(tr("Samples"), row_names=True)
        self.plot.lassoed.connect(self._lassoed)
        self.table.rows_selected.connect(self._choose)
        self.scatter.picked.connect(lambda at: self._lassoed(self._result.sample.rows[[at]]))
        self._list, self._log = (
            Panel(tr("Samples"), self.table, self.table.more, self._exclude, self._relabel),
            Panel(tr("Log"), self.log),
        )
        right = above((Panel(tr("Canonical scatter"), self.scatter), 4), (self._log, 3))
        body = above((beside((self.plot, 3), (right, 2)), 5), (self._list, 2))
        column(row(self._kind, *self._axes, None, self._overlay), (body, 1), into=self)

    def draw(self, subject: Result) -> None:
        self._result, sample, table = subject, subject.sample, subject.table
        self._kind.offer({kind: KINDS[kind] for kind in chart_kinds(subject)})
        usual = list(dict.fromkeys([*subject.selected, *sample.names]))
        for at, choice in enumerate(self._axes):
            before = choice.value()
            choice.offer(sample.names)
            choice.show_value(before if before in sample.names else usual[at % len(usual)])
        self._relabel.offer({**{name: name for name in sample.classes}, "": tr("No class")})
        self._overlay.setVisible(new_table_of(subject) is not None or len(sample.rows) < len(table))
        self.scatter.show_stage(subject, subject.model.nodes[0])
        self.scatter.show_step(subject.model.nodes[0].adopted)
        self.table.spare = [
            each.name for each in reversed(sample.candidates) if each.used and each.name not in usual[:6]
        ]
        self.table.show_frame(table.frame, sample_styles(sample.classes, table.columns, subject.of_shows))
        self.table.clearSelection()
        self.chosen = NOTHING
        self._request_chart()

    def _request_chart(self) -> None:
        result, kind, with_new = self._result, self._kind.value(), self._overlay.isChecked()
        for at, choice in enumerate(self._axes):
            choice.setVisible(at < VARIABLES_NEEDED[kind])
        names = [choice.value() for choice in self._axes]

        def show(found: Chart) -> None:
            self.plot.show_chart(found, result.sample.classes)
            self._choose(self.chosen)

        self.request(self.plot, lambda _: chart(result, kind, names, with_new), show)

    def _lassoed(self, samples: Indices) -> None:
        rows = samples[samples < len(self._result.table)]
        self.table.select_rows(rows.tolist())
        self._choose(rows)

    def _choose(self, rows: Indices) -> None:
        self.chosen, sample = np.asarray(rows, dtype=np.intp), self._result.sample
        if self.plot.isEnabled():
            self.plot.mark(self.chosen)
        at = np.flatnonzero(np.isin(sample.rows, rows))
        self.scatter.mark(sample.values[at], sample.labels[at], sample.rows[at])
        title = plural("{count} sample chosen", "{count:,} samples chosen", len(rows))
        self._list.title.setText(
            str(title) if len(rows) else tr("Samples: draw round some on the chart to choose them")
        )
        self._relabel.setCurrentIndex(-1)
        for control in (self._exclude, self._relabel):
            # A show is no row of the file: it is deleted in Layers.
            control.setVisible(not self._result.of_shows)
            control.setEnabled(len(rows) > 0)
        self._show_log()

    def _show_log(self) -> None:
        """The labels down the well of the first chosen sample, beside the chosen ones."""
        table, sample = self._result.table, self._result.sample
        depth, well = table.fullest(Role.DEPTH), table.fullest(Role.WELL)
        wells, names = table.labels(well) if well else (np.zeros(len(table), dtype=np.intp), ())
        own = wells[self.chosen[0] if len(self.chosen) else 0]
        rows = np.flatnonzero((wells == own) & np.isfinite(table.numbers(depth))) if depth else NOTHING
        self._log.setVisible(len(rows) > 0)
        if depth and len(rows):
            rows = rows[np.argsort(table.numbers(depth)[rows], kind="stable")]
            labels = np.full(len(table), -1)
            labels[sample.rows] = sample.labels
            marked = np.where(np.isin(rows, self.chosen), len(sample.classes), -1)
            self._log.title.setText(tr("Log of {well}", well=names[own]) if names and own >= 0 else tr("Log"))
            self.log.show_tracks(
                table.numbers(depth)[rows],
                table.titled(depth),
                curves=[],
                classes=[ClassTrack(tr("Label"), labels[rows, None]), ClassTrack(tr("Chosen"), marked[:, None])],
                class_names=[*sample.classes, tr("Chosen")],
                hues=[*hues(sample.classes), Hue(0, colours().highlight)],
                bases=bases_of(table, depth, rows),
            )

    def _mark_as(self, label: str | None) -> None:
        result = self._result
        class_column = None if label is None else result.sample.class_column
        step = marking(load_table(result.study.table), self.chosen, class_column, label or "")

        def add(study: Study) -> Study:
            return study.edit(table=study.table.then(step))

        self.edited.emit(str(step.describe()), add)

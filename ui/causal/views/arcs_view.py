"""The arcs as a list, with their support, and the locks that the next search will keep."""

from collections.abc import Callable
from functools import partial, reduce

import pandas as pd

from algorithms.causal import Result, Study, graph_edits
from algorithms.causal.frontend import arc_frame
from algorithms.messages import heading, plural, tr
from algorithms.network.graph import Arc
from ui.causal.canvas.dialogs import ask_for_arc
from ui.causal.canvas.editing_view import EditingView
from ui.causal.figures.styles import STYLES
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import button, column, row
from ui.widgets.panels import Panel, beside

USUAL_RESAMPLES = 100

ArcEdit = Callable[[Study, Result, Arc], Study]


class ArcsView(EditingView):
    def build(self) -> None:
        self.arcs, self.locks = FittedTable(tr("Arcs")), FittedTable(tr("Locks"))
        self._on_arcs = [
            button(verb, partial(self._edit_selected, self.arcs, verb, change), picture=picture)
            for verb, change, picture in (
                (tr("Reverse"), graph_edits.reverse_arc, "reverse"),
                (tr("Remove"), graph_edits.remove_arc, "remove"),
                (tr("Lock"), graph_edits.add_arc, "lock"),
            )
        ]
        self._add = button(tr("Add…"), partial(self._ask, tr("Add"), graph_edits.add_arc), picture="arc", key="add")
        self._measure = button(
            tr("Measure support"),
            self._measure_support,
            tip=tr("Learn the graph again on {usual_resamples} resampled tables.", usual_resamples=USUAL_RESAMPLES),
            key="measure support",
        )
        self._unlock = button(
            tr("Unlock"), partial(self._edit_selected, self.locks, tr("Unlock"), graph_edits.unlock_arc)
        )
        forbid = button(
            tr("Forbid…"), partial(self._ask, tr("Forbid"), graph_edits.remove_arc), tip=tr("Keep two nodes unlinked.")
        )
        self._arcs = Panel(tr("Arcs"), self.arcs, self.arcs.more)
        left = column(row(self._add, *self._on_arcs, None, self._measure), (self._arcs, 1))
        self._right = column(
            row(forbid, self._unlock, None), (Panel(tr("Kept when relearning"), self.locks, self.locks.more), 1)
        )
        column(beside((left, 3), (self._right, 2)), into=self)
        for table in (self.arcs, self.locks):
            table.rows_selected.connect(self._enable)

    def draw(self, subject: Result) -> None:
        learning, counts = subject.study.learning, subject.model.records is not None
        self.arcs.show_frame(arc_frame(subject), STYLES)
        self._arcs.title.setText(plural("{count} arc", "{count:,} arcs", len(subject.network.arcs)))
        locks = [(*arc, tr("required")) for arc in learning.required] + [
            (*arc, tr("forbidden")) for arc in learning.forbidden
        ]
        self.locks.show_frame(pd.DataFrame(locks, columns=[heading("From"), heading("To"), heading("Arc")]))
        self._right.setVisible(counts)
        self._on_arcs[-1].setVisible(counts)
        self._measure.setVisible(counts and subject.support is None)
        self._add.setEnabled(len(subject.network.names) > 1)
        self._enable()

    def _enable(self) -> None:
        for each in self._on_arcs:
            each.setEnabled(bool(self.arcs.selected_rows().size))
        self._unlock.setEnabled(bool(self.locks.selected_rows().size))

    def _edit_selected(self, table: FrameTable, verb: str, change: ArcEdit) -> None:
        self._edit(verb, change, *table.frame.iloc[table.selected_rows(), :2].itertuples(index=False, name=None))

    def _edit(self, verb: str, change: ArcEdit, *arcs: Arc) -> None:
        which = " → ".join(arcs[0]) if len(arcs) == 1 else plural("{count} arc", "{count:,} arcs", len(arcs))
        text = tr("{command}: {arc}", command=verb, arc=which)
        self.request(text, lambda study, result: reduce(lambda so_far, arc: change(so_far, result, arc), arcs, study))

    def _ask(self, verb: str, change: ArcEdit) -> None:
        if self.subject:
            ask_for_arc(
                self,
                tr("Arc: {command}", command=verb),
                self.subject.network.names,
                "",
                partial(self._edit, verb, change),
            )

    def _measure_support(self) -> None:
        self.request(tr("Measure support"), lambda study, _: study.edit(arc_resamples=USUAL_RESAMPLES))

"""The arcs as a list, with their support, and the locks that the next search will keep."""

from collections.abc import Callable
from functools import partial, reduce

import pandas as pd

from algorithms.causal import Result, Study, graph_edits
from algorithms.causal.frames import arc_frame
from algorithms.io.networks.network import Arc
from algorithms.phrases import counted
from ui.causal.dialogs import ask_for_arc
from ui.causal.editing_view import EditingView
from ui.causal.styles import STYLES
from ui.controls import button, column, row
from ui.frame_table import FrameTable
from ui.panels import Panel, beside

USUAL_RESAMPLES = 100

ArcEdit = Callable[[Study, Result, Arc], Study]


class ArcsView(EditingView):
    def build(self) -> None:
        self.arcs, self.locks = FrameTable("Arcs"), FrameTable("Locks")
        self._on_arcs = [
            button(verb, partial(self._edit_selected, self.arcs, verb, change), picture=picture)
            for verb, change, picture in (
                ("Reverse", graph_edits.reverse_arc, "reverse"),
                ("Remove", graph_edits.remove_arc, "remove"),
                ("Lock", graph_edits.add_arc, "lock"),
            )
        ]
        self._add = button("Add…", partial(self._ask, "Add", graph_edits.add_arc), picture="arc")
        self._measure = button(
            "Measure support",
            self._measure_support,
            tip=f"Learn the graph again on {USUAL_RESAMPLES} resampled tables.",
        )
        self._unlock = button("Unlock", partial(self._edit_selected, self.locks, "Unlock", graph_edits.unlock_arc))
        forbid = button("Forbid…", partial(self._ask, "Forbid", graph_edits.remove_arc), tip="Keep two nodes unlinked.")
        self._arcs = Panel("Arcs", self.arcs)
        left = column(row(self._add, *self._on_arcs, None, self._measure), (self._arcs, 1))
        self._right = column(row(forbid, self._unlock, None), (Panel("Kept when relearning", self.locks), 1))
        column(beside((left, 3), (self._right, 2)), into=self)
        for table in (self.arcs, self.locks):
            table.rows_selected.connect(self._enable)

    def draw(self, subject: Result) -> None:
        learning, counts = subject.study.learning, subject.model.records is not None
        self.arcs.show_frame(arc_frame(subject), STYLES)
        self._arcs.title.setText(counted(len(subject.network.arcs), "arc"))
        locks = [(*arc, "required") for arc in learning.required] + [(*arc, "forbidden") for arc in learning.forbidden]
        self.locks.show_frame(pd.DataFrame(locks, columns=["From", "To", "Arc"]))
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
        text = f"{verb} {' → '.join(arcs[0]) if len(arcs) == 1 else counted(len(arcs), 'arc')}"
        self.request(text, lambda study, result: reduce(lambda so_far, arc: change(so_far, result, arc), arcs, study))

    def _ask(self, verb: str, change: ArcEdit) -> None:
        if self.subject:
            ask_for_arc(self, f"{verb} an arc", self.subject.network.names, "", partial(self._edit, verb, change))

    def _measure_support(self) -> None:
        self.request("Measure support", lambda study, _: study.edit(arc_resamples=USUAL_RESAMPLES))

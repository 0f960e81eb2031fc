"""The columns: which are used, where they stand in time, and their states."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from algorithms.causal import Study, Variable
from algorithms.causal.columns import Column as TableColumn
from algorithms.causal.inputs import Inputs
from algorithms.causal.study import TIERS, tier_name
from algorithms.causal.variable_edits import name_state, set_variables
from algorithms.phrases import counted, listed
from ui.causal.histogram import Histogram
from ui.controls import button, column, row
from ui.form import SettingsForm
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel, above, beside
from ui.text import Label
from ui.theme import class_colour, colours, tint
from ui.view import View

_TIER_TIPS = (
    "It may be a cause or an effect of anything but a fixed trait.",
    "Settled long before, such as age or sex.",
    "The setting, such as weather or shift.",
    "What people did, such as wearing a belt.",
    "How it happened, such as the speed at impact.",
    "Recorded afterwards, such as days lost. Never a cause.",
)


class VariablesView(View[Inputs]):
    edited = Signal(str, object)
    """What the user did, and a function from the study to the next."""

    def build(self) -> None:
        self.table, self.states, self.histogram = FrameTable("Columns"), FrameTable("States"), Histogram()
        self.form = SettingsForm(Variable, ("cut", "parts", "cuts"))
        self._chosen: list[str] = []
        places = [
            button(name, partial(self._set, f"Place as {name.lower()}", tier=tier), tip=tip)
            for (tier, name), tip in zip(TIERS.items(), _TIER_TIPS, strict=True)
        ]
        placing = row(Label("Select columns and place them in time:"), *places[1:], places[0], None)
        self._cuts = Panel(
            "Cuts",
            self.histogram,
            tip="Drag a line to move it, or off the side to remove it. Double-click to add one.",
            below=[self.form],
        )
        self._states = Panel(
            "States", self.states, tip="Double-click a name to change it. States with one name are merged."
        )
        column(
            placing,
            (beside((Panel("Columns", self.table), 3), (above((self._cuts, 3), (self._states, 2)), 2)), 1),
            into=self,
        )
        self.table.rows_selected.connect(self._choose)
        self.table.edited.connect(self._switch)
        self.states.edited.connect(self._rename)
        self.form.edited.connect(
            lambda name, value, title: self._set(
                f"Change {title}", True, **{name: value}, **({"cut": "manual"} if name == "cuts" else {})
            )
        )
        self.histogram.cuts_changed.connect(lambda cuts: self._set("Move a cut", True, cut="manual", cuts=cuts))

    def draw(self, subject: Inputs) -> None:
        columns, outcome = list(subject.columns.values()), subject.study.outcome
        frame = pd.DataFrame({
            "Use": pd.array([it.used for it in columns], dtype=bool),
            "Column": [it.name for it in columns],
            "Time": ["Outcome" if it.name == outcome else tier_name(it.tier) if it.used else "" for it in columns],
            "States": [len(it.coding.states) if it.coding else it.profile.distinct for it in columns],
            "Blank": [it.profile.missing for it in columns],
            "Note": list(map(_note, columns)),
        })  # fmt: skip

        def shade(at: int) -> QColor | None:
            return (
                tint(colours().warning, 45)
                if columns[at].used and (columns[at].gives_away or columns[at].problem)
                else None
            )

        swatches = dict.fromkeys(frame["Time"], tint(colours().surface, 0))
        swatches |= {name: class_colour(at) for at, (tier, name) in enumerate(TIERS.items(), -1) if tier is not None}
        styles = {
            "Use": Column(editable=True),
            "Time": Column(
                tip="A column cannot cause one that comes earlier.",
                swatches={**swatches, "Outcome": QColor(colours().text)},
            ),
            "Blank": Column(",", "The number of missing cells."),
            "Note": Column(shade=shade),
        }
        self.table.show_frame(frame, styles)
        names = list(subject.columns)
        self._chosen = [name for name in self._chosen if name in subject.columns] or names[:1]
        self.table.select_rows(map(names.index, self._chosen))
        self._show_details(subject)

    def _choose(self, positions: list[int]) -> None:
        if self.subject and len(positions):
            self._chosen = [str(self.table.frame["Column"].iloc[at]) for at in positions]
            self._show_details(self.subject)

    def _show_details(self, inputs: Inputs) -> None:
        if not self._chosen:
            return
        name = self._chosen[0]
        coding, variable = inputs.columns[name].coding, inputs.study.variable(name)
        cuts = (coding.cuts if coding else None) or ()
        self._cuts.setVisible(name in inputs.histograms)
        if name in inputs.histograms:
            self._cuts.title.setText(f"Cuts in {name}")
            self.histogram.show_column(name, *inputs.histograms[name], cuts)
            self.form.show_settings(variable.edit(cuts=tuple(float(f"{cut:.6g}") for cut in cuts)))
            self.form.show_row("parts", variable.cut == "quantiles")
        frame = pd.DataFrame()
        if coding:
            names = [coding.states[state] for state in coding.merged]
            frame = pd.DataFrame({"Value": coding.originals, "Rows": coding.original_rows, "Name": names})
        self._states.title.setText(f"States of {name}")
        self.states.show_frame(
            frame,
            {"Rows": Column(","), "Name": Column(editable=True, tip="Double-click to rename. Equal names merge.")},
        )

    def _request(self, text: str, change: Callable[[Study], Study]) -> None:
        self.edited.emit(text, change)

    def _set(self, text: str, first_only: bool = False, **choices: Any) -> None:
        names = self._chosen[:1] if first_only else self._chosen
        self._request(f"{text}: {listed(names, 2)}", lambda study: set_variables(study, names, **choices))

    def _switch(self, position: int, _: str, used: bool) -> None:
        name = str(self.table.frame["Column"].iloc[position])
        names = self._chosen if name in self._chosen else [name]
        text = f"{'Use' if used else 'Leave out'} {name if len(names) == 1 else counted(len(names), 'column')}"
        self._request(text, lambda study: set_variables(study, names, used=used))

    def _rename(self, position: int, _: str, text: str) -> None:
        name = self._chosen[0]
        if self.subject and (coding := self.subject.columns[name].coding):
            self._request(f"Rename a state of {name}", lambda study: name_state(study, name, coding, position, text))


def _note(column: TableColumn) -> str:
    if column.used:
        return column.problem or ("gives the outcome away" if column.gives_away else "")
    return str(column.reason or "")

"""The columns: which are used, and their states."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from algorithms.causal import Study, Variable
from algorithms.causal.frontend import CodedColumn, Inputs, state_text, tier_name
from algorithms.causal.variable_edits import name_state, set_variables
from algorithms.messages import heading, plural, tr
from algorithms.phrases import listed
from ui.plots.histogram import Histogram
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.widgets.controls import column
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Panel, above, beside
from ui.widgets.theme import colours, tint
from ui.widgets.view import View


class VariablesView(View[Inputs]):
    edited = Signal(str, object)
    """What the user did, and a function from the study to the next."""

    def build(self) -> None:
        self.table = FittedTable(tr("Columns"), spare=("Blank", "States"))
        self.states, self.histogram = FittedTable(tr("States"), spare=("Rows",)), Histogram()
        self.form = SettingsForm(Variable, ("cut", "parts", "cuts"))
        self._chosen: list[str] = []
        self._cuts = Panel(
            tr("Cuts"),
            self.histogram,
            tip=tr("Drag a line to move it, or off the side to remove it. Double-click to add one."),
            below=[self.form],
        )
        self._states = Panel(
            tr("States"),
            self.states,
            self.states.more,
            tip=tr("Double-click a name to change it. States with one name are merged."),
        )
        column(
            (
                beside(
                    (Panel(tr("Columns"), self.table, self.table.more), 3),
                    (above((self._cuts, 3), (self._states, 2)), 2),
                ),
                1,
            ),
            into=self,
        )
        self.table.rows_selected.connect(self._choose)
        self.table.edited.connect(self._switch)
        self.states.edited.connect(self._rename)
        self.form.edited.connect(
            lambda name, value, title: self._set(
                tr("Change {title}", title=title),
                True,
                **{name: value},
                **({"cut": "manual"} if name == "cuts" else {}),
            )
        )
        self.histogram.cuts_changed.connect(lambda cuts: self._set(tr("Move a cut"), True, cut="manual", cuts=cuts))

    def draw(self, subject: Inputs) -> None:
        columns, outcome = list(subject.columns.values()), subject.study.outcome
        frame = pd.DataFrame(
            {
                heading("Use"): pd.array([it.used for it in columns], dtype=bool),
                heading("Column"): [it.name for it in columns],
                heading("Time"): [
                    tr("Outcome") if it.name == outcome else tier_name(it.tier) if it.used else "" for it in columns
                ],
                heading("States"): [len(it.coding.states) if it.coding else it.profile.distinct for it in columns],
                heading("Blank"): [it.profile.missing for it in columns],
                heading("Note"): list(map(_note, columns)),
            }
        )

        def shade(at: int) -> QColor | None:
            return (
                tint(colours().warning, 45)
                if columns[at].used and (columns[at].gives_away or columns[at].problem)
                else None
            )

        styles = {
            "Use": ColumnStyle(editable=True),
            "Time": ColumnStyle(tip=tr("A column cannot cause one that comes earlier.")),
            "States": ColumnStyle(","),
            "Blank": ColumnStyle(",", tr("The number of missing cells.")),
            "Note": ColumnStyle(shade=shade),
        }
        self.table.show_frame(frame, styles)
        names = list(subject.columns)
        first = [it.name for it in columns if it.used][:1] or names[:1]
        self._chosen = [name for name in self._chosen if name in subject.columns] or first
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
            self._cuts.title.setText(tr("Cuts in {name}", name=name))
            self.histogram.show_column(name, *inputs.histograms[name], cuts)
            self.form.show_settings(variable.edit(cuts=tuple(float(f"{cut:.6g}") for cut in cuts)))
            self.form.show_row("parts", variable.cut == "quantiles")
        frame = pd.DataFrame()
        if coding:
            names = [coding.states[state] for state in coding.merged]
            frame = pd.DataFrame(
                {heading("Value"): coding.originals, heading("Rows"): coding.original_rows, heading("Name"): names}
            )
        self._states.title.setText(tr("States of {name}", name=name))
        self.states.show_frame(
            frame,
            {
                "Rows": ColumnStyle(","),
                "Value": ColumnStyle(state_text),
                "Name": ColumnStyle(state_text, editable=True, tip=tr("Double-click to rename. Equal names merge.")),
            },
        )

    def _request(self, text: str, change: Callable[[Study], Study]) -> None:
        self.edited.emit(text, change)

    def _set(self, text: str, first_only: bool = False, **choices: Any) -> None:
        names = self._chosen[:1] if first_only else self._chosen
        self._request(f"{text}: {listed(names, 2)}", lambda study: set_variables(study, names, **choices))

    def _switch(self, position: int, _: str, used: bool) -> None:
        name = str(self.table.frame["Column"].iloc[position])
        names = self._chosen if name in self._chosen else [name]
        which = name if len(names) == 1 else plural("{count} column", "{count:,} columns", len(names))
        text = tr("Use {name}", name=which) if used else tr("Leave out {name}", name=which)
        self._request(text, lambda study: set_variables(study, names, used=used))

    def _rename(self, position: int, _: str, text: str) -> None:
        name = self._chosen[0]
        if self.subject and (coding := self.subject.columns[name].coding):
            self._request(
                tr("Rename a state of {name}", name=name), lambda study: name_state(study, name, coding, position, text)
            )


def _note(column: CodedColumn) -> str:
    if column.used:
        if column.problem or column.gives_away:
            return column.problem or tr("gives the outcome away")
        if column.variable.tier is None and column.tier is not None:
            return str(column.proposal.reason)
        return tr("{count:,} labels, grouped", count=column.profile.distinct) if column.labels else ""
    return str(column.reason or "")

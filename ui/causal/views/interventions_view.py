"""Beyond one case: what to change first, and what the changes would do together."""

import pandas as pd

from algorithms.causal import Advice, Result
from algorithms.causal.frontend import advice, cause_frame, chance, omitted_frame, register_frames
from algorithms.causal.variable_edits import mark_changeable
from algorithms.messages import tr
from ui.causal.canvas.editing_view import EditingView
from ui.causal.figures.effect_bars import InterventionBars
from ui.causal.figures.styles import CAUSE_STYLES, STYLES, with_details_last
from ui.tables.fitted_table import FittedTable
from ui.widgets.controls import column, row
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label

DETAILS = (
    "95 % from",
    "95 % to",
    "Direct",
    "Rate if held there",
    "Fall",
    "Lowest fall",
    "Highest fall",
    "Rows",
    "Total effect",
    "Riskiest state",
)


class InterventionsView(EditingView):
    def build(self) -> None:
        self.bars, self.causes = InterventionBars(), FittedTable(tr("Upstream causes"), spare=("Safest state",))
        self.changes, self.omitted = FittedTable(tr("Changes together"), spare=("Alone",)), FittedTable(tr("Left out"))
        self.advice, self._uptake = Label(wrap=True), SettingsForm(Advice, ("uptake",))
        self._uptake.setMaximumWidth(190)
        self._bars = Panel("", self.bars, tip=tr("Each cause held at its safest state, one at a time."))
        self._omitted = Panel(
            tr("Not direct factors"),
            self.omitted,
            self.omitted.more,
            tip=tr("Columns that did not earn an arc into the outcome."),
        )
        causes = Panel(tr("Every upstream cause: tick what can be changed"), self.causes, self.causes.more)
        self._changes = Panel(tr("Changes together"), self.changes, self.changes.more)
        body = beside((above((self._bars, 2), (self._changes, 1)), 2), (above((causes, 6), (self._omitted, 5)), 3))
        column(row((self.advice, 1), self._uptake), (body, 1), into=self)
        self.causes.edited.connect(self._mark)
        self._uptake.edited.connect(
            lambda name, value, title: self.request(
                tr("Change {title}", title=title), lambda study, _: study.edit_at(f"advice.{name}", value)
            )
        )
        self._drawn_for: object = ()

    def draw(self, subject: Result) -> None:
        interventions, plan = subject.interventions, subject.plan
        self._omitted.setVisible(bool(subject.omitted))
        for of_advice in (self._changes, self._uptake):
            of_advice.setVisible(bool(plan and plan.changes))
        self._uptake.show_settings(subject.study.advice)
        self.advice.say(advice(subject))
        if interventions is None or plan is None:
            self._bars.title.setText(tr("What to change first"))
            self.bars.show_bars((), empty=subject.obstacle or tr("Choose an outcome to see what would lower it."))
        else:
            self._bars.title.setText(tr("From a rate of {event_rate}", event_rate=chance(interventions.event_rate)))
            self.bars.show_causes(interventions, plan)
        if plan is not self._drawn_for:
            self._drawn_for = plan
            causes, self.causes.most_shown = with_details_last(cause_frame(subject), DETAILS)
            self.causes.show_frame(causes, CAUSE_STYLES)
            self.changes.show_frame(
                register_frames.plan_frame(plan) if plan else pd.DataFrame(), {**STYLES, "To": STYLES["State"]}
            )
            omitted, self.omitted.most_shown = with_details_last(omitted_frame(subject), ("BIC if added",))
            self.omitted.show_frame(omitted, STYLES)

    def _mark(self, position: int, _: str, changeable: bool) -> None:
        name = str(self.causes.frame["Cause"].iloc[position])
        self.request(
            tr("Mark whether {name} can be changed", name=name),
            lambda study, _: mark_changeable(study, [name], changeable),
        )

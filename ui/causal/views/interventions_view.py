"""Beyond one case: what to change first."""

import pandas as pd

from algorithms.causal import Result
from algorithms.causal.frontend import cause_frame, chance, factor_frame, omitted_frame
from algorithms.messages import tr
from ui.causal.figures.effect_bars import InterventionBars
from ui.causal.figures.styles import INFLUENCE_TIP, STYLES
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import column
from ui.widgets.panels import Panel, above, beside
from ui.widgets.view import View


class InterventionsView(View[Result]):
    def build(self) -> None:
        self.bars, self.causes, self.events = (
            InterventionBars(),
            FrameTable(tr("Upstream causes")),
            FrameTable(tr("All events")),
        )
        self.omitted = FrameTable(tr("Left out"))
        self._bars = Panel("", self.bars, tip=tr("Each cause held at its safest state, one at a time."))
        self._events = Panel(tr("Main factors over all events"), self.events, tip=INFLUENCE_TIP)

        self._omitted = Panel(
            tr("Not direct factors"), self.omitted, tip=tr("Columns that did not earn an arc into the outcome.")
        )
        causes = Panel(tr("Every upstream cause"), self.causes)
        lower = beside((self._events, 5), (self._omitted, 4))
        column(above((beside((self._bars, 2), (causes, 5)), 6), (lower, 5)), into=self)
        self._drawn_for: object = None

    def draw(self, subject: Result) -> None:
        interventions, events = subject.interventions, subject.events
        self._events.setVisible(events is not None)
        self._omitted.setVisible(bool(subject.omitted))
        self.events.show_frame(factor_frame(events) if events else pd.DataFrame(), STYLES)
        if interventions is None:
            self._bars.title.setText(tr("What to change first"))
            self.bars.show_bars((), empty=subject.obstacle or tr("Choose an outcome to see what would lower it."))
        else:
            self._bars.title.setText(
                tr("Lowering the rate from {event_rate}", event_rate=chance(interventions.event_rate))
            )
            self.bars.show_causes(interventions)
        if interventions is not self._drawn_for:
            self._drawn_for = interventions
            self.causes.show_frame(cause_frame(interventions) if interventions else pd.DataFrame(), STYLES)
            self.omitted.show_frame(omitted_frame(subject), STYLES)

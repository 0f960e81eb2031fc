"""Beyond one case: what to change first."""

import pandas as pd

from algorithms.causal import Result
from algorithms.causal.frames import cause_frame, factor_frame, omitted_frame, root_frame
from algorithms.causal.wording import chance
from ui.causal.lever_bars import LeverBars
from ui.causal.styles import INFLUENCE_TIP, STYLES
from ui.controls import column
from ui.frame_table import FrameTable
from ui.panels import Panel, above, beside
from ui.view import View


class LeversView(View[Result]):
    def build(self) -> None:
        self.bars, self.causes, self.events = LeverBars(), FrameTable("Upstream causes"), FrameTable("All events")
        self.roots, self.omitted = FrameTable("Root causes"), FrameTable("Left out")
        self._bars = Panel("", self.bars, tip="Each cause held at its safest state, one at a time.")
        self._events = Panel("Main factors over all events", self.events, tip=INFLUENCE_TIP)
        self._roots = Panel("Root causes", self.roots, tip="Nodes with no parents, likeliest given the event first.")
        self._omitted = Panel(
            "Not direct factors", self.omitted, tip="Columns that did not earn an arc into the outcome."
        )
        causes = Panel("Every upstream cause", self.causes)
        lower = beside((self._events, 5), (self._roots, 5), (self._omitted, 4))
        column(above((beside((self._bars, 2), (causes, 5)), 6), (lower, 5)), into=self)
        self._drawn_for: object = None

    def draw(self, subject: Result) -> None:
        levers, events = subject.levers, subject.events
        self._events.setVisible(events is not None)
        self._roots.setVisible(levers is not None and subject.model.records is None)
        self._omitted.setVisible(bool(subject.omitted))
        self.events.show_frame(factor_frame(events) if events else pd.DataFrame(), STYLES)
        if levers is None:
            self._bars.title.setText("What to change first")
            self.bars.show_bars((), empty=subject.obstacle or "Choose an outcome to see what would lower it.")
        else:
            self._bars.title.setText(f"Lowering the rate from {chance(levers.event_rate)}")
            self.bars.show_causes(levers)
        if levers is not self._drawn_for:
            self._drawn_for = levers
            self.causes.show_frame(cause_frame(levers) if levers else pd.DataFrame(), STYLES)
            self.roots.show_frame(root_frame(levers) if levers else pd.DataFrame(), STYLES)
            self.omitted.show_frame(omitted_frame(subject), STYLES)

"""Upstream causes as bars."""

from PySide6.QtGui import QColor

from algorithms.causal.levers import Levers
from algorithms.causal.wording import chance
from ui.causal.bars import Bar, Bars
from ui.theme import colours, tint

NO_CAUSES = "Nothing leads to the outcome."


class LeverBars(Bars):
    def __init__(self) -> None:
        super().__init__("Causes", "")

    def show_causes(self, levers: Levers) -> None:
        self.axis, solid = "Fall in the event's probability", QColor(colours().accent)
        bars = [
            Bar(
                f"{cause.name}: {cause.safest}",
                f"to {chance(levers.event_rate - cause.fall)}",
                ((cause.fall, solid),),
                cause.fall_range,
            )
            for cause in levers.causes
        ]
        self.show_bars(bars, empty=NO_CAUSES)

    def show_roots(self, levers: Levers) -> None:
        self.axis, pale, solid = "Share", tint(colours().accent, 95), QColor(colours().accent)
        bars = [
            Bar(
                f"{root.name} = {root.riskiest}",
                chance(root.posterior),
                ((root.posterior, solid), (root.fussell_vesely, pale)),
            )
            for root in levers.root_causes
        ]
        self.show_bars(bars, (("Given the event", solid), ("Risk it removes", pale)), empty=NO_CAUSES)

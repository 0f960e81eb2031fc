"""The risk model's bar charts."""

from PySide6.QtGui import QColor

from algorithms.causal.risk.frontend import Assessment
from algorithms.messages import tr
from algorithms.phrases import chance
from ui.plots.bars import Bar, Bars
from ui.widgets.theme import colours

MOST_BARS = 200


class RootBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Root causes"), tr("Share of the risk that it brings"), selectable=True)

    def show_risk(self, risk: Assessment) -> None:
        solid, leading = QColor(colours().accent), risk.leading
        bars = [
            Bar(root.name, chance(root.fussell_vesely), ((root.fussell_vesely, solid),), strong=root.name in leading)
            for root in risk.root_causes[:MOST_BARS]
            if risk.probability
        ]
        self.show_bars(bars, empty=tr("No root cause is left open."))

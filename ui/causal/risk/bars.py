"""The risk model's bar charts."""

from PySide6.QtGui import QColor

from algorithms.causal.risk.frontend import Assessment
from algorithms.messages import tr
from algorithms.phrases import chance
from ui.plots.bars import Bar, Bars
from ui.plots.legend import Entry
from ui.widgets.theme import class_colour, colours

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


class Tornado(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Tornado"), tr("Change in the event's probability (percentage points)"))

    def show_risk(self, risk: Assessment) -> None:
        down, up, now = class_colour(0), class_colour(1), risk.probability
        bars = [
            Bar(
                swing.name,
                tr("{low} to {high}", low=chance(swing.at_low), high=chance(swing.at_high)),
                ((100 * (swing.at_low - now), down), (100 * (swing.at_high - now), up)),
            )
            for swing in risk.swings
        ]
        legend = Entry(tr("Probability lowered"), down), Entry(tr("Probability raised"), up)
        self.show_bars(bars, legend, empty=tr("No probability bears on the event."))


class ScenarioBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Scenarios"), tr("The event's probability (%)"))

    def show_risk(self, risk: Assessment) -> None:
        bars = [Bar(tr("As it stands"), chance(risk.probability), ((100 * risk.probability, QColor(colours().muted)),))]
        for each in risk.outlooks:
            text, length = "" if each.problem else chance(each.probability), 100 * each.probability
            bars.append(
                Bar(each.scenario.name, text, ((length, QColor(colours().accent)),), caution=str(each.problem or ""))
            )
        self.show_bars(bars)

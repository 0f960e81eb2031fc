"""The risk model's bar charts."""

from PySide6.QtGui import QColor

from algorithms.causal.risk.frontend import Assessment, probabilities, share
from algorithms.messages import tr
from ui.plots.bars import Bar, Bars
from ui.plots.legend import Entry
from ui.widgets.theme import class_colour, colours


class RootBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Root causes"), tr("Share of the risk (%)"), selectable=True)

    def show_risk(self, risk: Assessment) -> None:
        solid, leading = QColor(colours().accent), risk.leading
        bars = [
            Bar(
                root.name,
                share(root.fussell_vesely),
                ((100 * root.fussell_vesely, solid),),
                strong=root.name in leading,
            )
            for root in risk.root_causes
            if risk.probability
        ]
        self.show_bars(bars, empty=tr("No root cause is left open."))


class Tornado(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Tornado"), tr("Change in the risk (%)"))

    def show_risk(self, risk: Assessment) -> None:
        down, up, now = class_colour(0), class_colour(1), risk.probability
        bars = [
            Bar(
                swing.short_name,
                _span(swing.at_low, swing.at_high),
                ((100 * (swing.at_low / now - 1), down), (100 * (swing.at_high / now - 1), up)),
            )
            for swing in risk.swings
            if now
        ]
        legend = Entry(tr("Probability lowered"), down), Entry(tr("Probability raised"), up)
        self.show_bars(bars, legend, empty=tr("No probability bears on the event."))


def _span(*ends: float) -> str:
    low, high = probabilities(*ends)
    return tr("{low} to {high}", low=low, high=high)


class ScenarioBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Scenarios"), tr("Times the risk as it stands"))

    def show_risk(self, risk: Assessment) -> None:
        now = risk.probability
        first, *texts = probabilities(now, *(each.probability for each in risk.outlooks))
        bars = [Bar(tr("As it stands"), first, ((float(now > 0), QColor(colours().muted)),))]
        for each, figure in zip(risk.outlooks, texts, strict=True):
            text, length = "" if each.problem else figure, each.probability / (now or 1)
            bars.append(
                Bar(each.scenario.name, text, ((length, QColor(colours().accent)),), caution=str(each.problem or ""))
            )
        self.show_bars(bars)

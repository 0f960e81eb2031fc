"""The direct factors, and one factor's mediators, as bars."""

import math

from PySide6.QtGui import QColor

from algorithms.causal import Result
from algorithms.causal.frontend import Interventions, Ranking, caution, chance, mediator_frame
from algorithms.messages import message, tr
from ui.plots.bars import Bar, Bars
from ui.plots.legend import Entry
from ui.widgets.theme import class_colour, colours, tint

NO_CAUSES = message("Nothing leads to the outcome.")


def interacting_colour() -> QColor:
    return class_colour(1)


def chosen_factor(ranking: Ranking | None, wanted: str) -> str:
    """The factor that the user chose, or else the strongest."""
    names = [factor.name for factor in ranking.factors] if ranking else []
    return wanted if wanted in names else next(iter(names), "")


def why_no_factors(result: Result) -> str:
    if result.outcome is None:
        return tr("Choose an outcome to rank its factors.")
    if result.ranking is None and not result.obstacle:
        return tr("Type a case under Case to rank its direct factors.")
    return tr("The outcome has no direct factors to rank.")


class FactorBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Factors"), tr("Influence on the probability"), selectable=True)

    def show_ranking(self, ranking: Ranking | None, selected: str = "", empty: str = "") -> None:
        pale, solid = tint(colours().accent, 95), QColor(colours().accent)
        self.selected = selected
        bars = [
            Bar(
                name=factor.name,
                text="undefined" if math.isnan(factor.joint) else f"{factor.joint:.4f}",
                values=((factor.independent, pale), (factor.joint, solid)),
                span=factor.direction_range or factor.interval,
                strong=ranking is not None and factor.name in ranking.main_factors,
                caution=caution(factor),
            )
            for factor in (ranking.factors if ranking else ())
        ]
        reach = ranking.findings.curves.ravel().tolist() if ranking else ()
        self.show_bars(bars, (Entry(tr("Independent"), pale), Entry(tr("Joint"), solid)), reach=reach, empty=empty)


class MediatorBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Mediators"), tr("Shift in its probability; | is theta"))

    def show_factor(self, ranking: Ranking | None, name: str) -> None:
        if ranking is None or not name:
            self.show_bars(())
            return
        free, held = interacting_colour(), tint(colours().muted, 110)
        bars = [
            Bar(mediator, "undefined" if math.isnan(shift) else f"{shift:.3f}", ((shift, free if interacts else held),))
            for mediator, shift, interacts in mediator_frame(ranking, name).itertuples(index=False)
        ]
        legend, empty = (
            (Entry(tr("Interacts"), free), Entry(tr("Held"), held)),
            tr("{name} acts only directly, so theta does not affect it.", name=name),
        )
        self.show_bars(bars, legend, reach=(1,), threshold=ranking.theta, empty=empty)


class InterventionBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Causes"), "")

    def show_causes(self, interventions: Interventions) -> None:
        self.axis, solid = tr("Fall in the event's probability"), QColor(colours().accent)
        bars = [
            Bar(
                f"{cause.name}: {cause.safest}",
                tr("to {event_rate}", event_rate=chance(interventions.event_rate - cause.fall)),
                ((cause.fall, solid),),
                cause.fall_range,
            )
            for cause in interventions.causes
        ]
        self.show_bars(bars, empty=NO_CAUSES)

"""The direct factors, and one factor's mediators, as bars."""

import math

from PySide6.QtGui import QColor

from algorithms.causal import Result
from algorithms.causal.frontend import Interventions, Plan, Ranking, Standing, caution, mediator_frame, state_text
from algorithms.messages import message, tr
from algorithms.phrases import percent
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


def _figure(value: float, is_share: bool) -> str:
    if math.isnan(value):
        return tr("undefined")
    return percent(round(value, 2) + 0.0) if is_share else f"{value:z.4f}"


class FactorBars(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Factors"), tr("Influence on the probability"), selectable=True)

    def show_ranking(self, ranking: Ranking | None, selected: str = "", empty: str = "") -> None:
        pale, solid = tint(colours().accent, 95), QColor(colours().accent)
        self.selected = selected
        of_shares = ranking is not None and bool(ranking.findings.shares)
        self.axis = tr("Avoidable share") if of_shares else tr("Influence on the probability")
        bars = [
            Bar(
                name=factor.name,
                text=_figure(factor.joint, of_shares),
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
            Bar(mediator, _figure(shift, is_share=False), ((shift, free if interacts else held),))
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

    def show_causes(self, interventions: Interventions, plan: Plan) -> None:
        self.axis, solid, pale = (
            tr("Avoidable share"),
            QColor(colours().accent),
            tint(colours().muted, 110),
        )
        advised = {name for name, standing in plan.standings.items() if standing is Standing.ADVICE}
        tentative = {name for name, standing in plan.standings.items() if standing is Standing.TENTATIVE}
        bars = [
            Bar(
                name=f"{cause.name}: {state_text(cause.safest)}",
                text=_figure(cause.avoidable, is_share=True),
                values=((cause.avoidable, solid if cause.name in advised else pale),),
                span=cause.interval,
                strong=cause.name in advised,
            )
            for cause in sorted(interventions.causes, key=lambda it: (it.name not in advised, it.name in tentative))
        ]
        self.show_bars(bars, (Entry(tr("Advice"), solid), Entry(tr("Not advice"), pale)), empty=NO_CAUSES)

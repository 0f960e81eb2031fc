"""The main-effect analysis in figures."""

import pandas as pd
from PySide6.QtCore import Signal

from algorithms.causal import Result
from algorithms.causal.frontend import case_name, factor_frame, state_frame, what_happened
from algorithms.messages import tr
from ui.causal.figures.effect_bars import MediatorBars, chosen_factor, why_no_factors
from ui.causal.figures.styles import INFLUENCE_TIP, STYLES, factor_styles, with_details_last
from ui.causal.figures.theta_plot import ThetaPlot
from ui.tables.fitted_table import FittedTable
from ui.widgets.controls import column
from ui.widgets.panels import Panel, above, beside
from ui.widgets.view import View

SHOWN_ELSEWHERE = ("Lowest", "Highest", "Paths", "Acts through")


class FactorsView(View[Result]):
    factor_chosen = Signal(str)
    factor = ""

    def build(self) -> None:
        self.table = FittedTable(tr("Factors"), spare=("Events avoided", "Harmful state"))
        self.states = FittedTable(tr("Other states"))
        self.mediators, self.curves = MediatorBars(), ThetaPlot()
        self._table = Panel(tr("Factors"), self.table, self.table.more, tip=INFLUENCE_TIP)
        self._mediators = Panel(tr("Mediators"), self.mediators, tip=STYLES["Shift"].tip)
        self._states = Panel(
            tr("Other states"),
            self.states,
            self.states.more,
            tip=tr("The influence against each state that it might have had."),
        )
        curves = Panel(
            tr("Influence against theta"), self.curves, tip=tr("The main factor changes at each dashed line.")
        )
        column(
            above((self._table, 5), (beside((above((self._mediators, 3), (self._states, 2)), 4), (curves, 5)), 6)),
            into=self,
        )
        self.table.rows_selected.connect(self._announce)

    def draw(self, subject: Result) -> None:
        ranking = subject.ranking
        factor = chosen_factor(ranking, self.factor)
        of_shares = ranking is not None and bool(ranking.findings.shares)
        frame, self.table.most_shown = with_details_last(
            factor_frame(ranking) if ranking and factor else pd.DataFrame(),
            (*SHOWN_ELSEWHERE, "Total", "Main in") if of_shares else SHOWN_ELSEWHERE,
        )
        self.table.show_frame(frame, factor_styles(ranking))
        self.mediators.show_factor(ranking, factor)
        self.curves.show_ranking(ranking)
        self._mediators.title.setText(
            tr("Between {factor} and the outcome", factor=factor) if factor else tr("Mediators")
        )
        self._states.hide()
        if ranking is None or not factor:
            self._table.title.setText(why_no_factors(subject))
            return
        where = case_name(subject) if subject.case else tr("all events, on average")
        self._table.title.setText(
            tr("Direct factors of {what_happened} in {where}", what_happened=what_happened(ranking), where=where)
        )
        if of_shares:
            self._table.title.setText(tr("The share of the events that could be avoided"))
        self.table.select_rows([[it.name for it in ranking.factors].index(factor)])
        if subject.case and len(states := state_frame(ranking, factor)) > 1:
            self.states.show_frame(states, STYLES)
            self._states.show()

    def _announce(self, rows: list[int]) -> None:
        if len(rows):
            self.factor_chosen.emit(self.table.frame.iat[rows[0], 0])

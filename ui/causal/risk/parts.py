"""What an expert's network adds to the causal workbench."""

from functools import partial
from typing import Any

from algorithms.causal import Result, Risk, Study
from algorithms.messages import tr
from algorithms.tables import TableSource
from ui.causal.canvas.editing_view import Change
from ui.causal.risk.cut_sets_view import CutSetsView
from ui.causal.risk.measure_views import ImportanceView, SensitivityView
from ui.causal.risk.scenarios_view import ScenariosView
from ui.shell.workbench import Workbench
from ui.widgets.controls import Option
from ui.widgets.questions import ask


class RiskParts:
    def __init__(self, bench: Workbench[Study, Any, Result]) -> None:
        self._bench = bench
        self.importance = bench.add_view("importance", tr("Importance"), ImportanceView())
        self.sensitivity = bench.add_view("sensitivity", tr("Sensitivity"), SensitivityView())
        self.cut_sets = bench.add_view("cut sets", tr("Cut sets"), CutSetsView())
        self.scenarios = bench.add_view("scenarios", tr("Scenarios"), ScenariosView())
        self.scenarios.edited.connect(self._apply)

    def add_sections(self) -> None:
        self._form = self._bench.add_form("risk", Risk, ("mission_time", "swing", "budget", "update", "experience"))
        self._section = self._bench.add_section(tr("Risk model"), self._form)

    def add_cases(self, source: TableSource) -> None:
        def add(update: str | None) -> None:
            self._bench.edit(
                tr("Add cases"),
                lambda study: study.edit(table=source, risk=study.risk.edit(by_hand=not study.network, update=update)),
            )

        question = tr(
            "Does this table hold only accidents? Learning from accidents alone would make every cause look common, "
            "so then only what follows the outcome is updated."
        )
        answers = [
            Option("accidents", tr("Only accidents"), partial(add, "accidents")),
            Option("all", tr("Good days and bad"), partial(add, "all")),
            Option("explain", tr("Change no probability"), partial(add, None)),
        ]
        ask(self._bench, tr("Add cases"), question, answers, careful=True)

    def show_study(self, study: Study) -> None:
        tabs = self._bench.tabs
        for view in (self.importance, self.sensitivity, self.cut_sets, self.scenarios):
            tabs.setTabVisible(tabs.indexOf(view.parentWidget() or tabs), study.is_experts)
        self._section.setVisible(study.is_experts)
        self._form.show_row("update", study.table is not None)
        self._form.show_row("experience", study.risk.update is not None)
        self._form.show_row("budget", any(terms.cost is not None for terms in study.risk.terms))

    def show_result(self, result: Result) -> None:
        self._form.show_row("mission_time", result.network.mission_time is not None)

    def _apply(self, text: str, change: Change) -> None:
        if result := self._bench.result:
            self._bench.edit(text, lambda study: change(study, result))

"""What an expert's network adds to the causal workbench."""

from typing import Any

from algorithms.causal import Result, Risk, Study
from algorithms.causal.risk.frontend import root_frame
from algorithms.messages import tr
from algorithms.tables import TableSource
from ui.causal.figures.styles import STYLES
from ui.shell.workbench import Workbench
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import column
from ui.widgets.panels import Panel
from ui.widgets.view import View


class ImportanceView(View[Result]):
    def build(self) -> None:
        self.roots = FrameTable(tr("Root causes"))
        column(Panel(tr("Root causes"), self.roots), into=self)

    def draw(self, subject: Result) -> None:
        if subject.risk:
            self.roots.show_frame(root_frame(subject.risk), STYLES)


class RiskParts:
    def __init__(self, bench: Workbench[Study, Any, Result]) -> None:
        self._bench = bench
        self.importance = bench.add_view("importance", tr("Importance"), ImportanceView())

    def add_sections(self) -> None:
        self._section = self._bench.add_section(tr("Risk model"), self._bench.add_form("risk", Risk, ()))

    def add_cases(self, source: TableSource) -> None:
        self._bench.edit(
            tr("Add cases"), lambda study: study.edit(table=source).edit_at("risk.by_hand", not study.network)
        )

    def show_study(self, study: Study) -> None:
        tabs = self._bench.tabs
        tabs.setTabVisible(tabs.indexOf(self.importance.parentWidget() or tabs), study.is_experts)
        self._section.setVisible(study.is_experts)

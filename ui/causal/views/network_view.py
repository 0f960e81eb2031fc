"""The network beside its ranked factors and their paths."""

from PySide6.QtCore import Signal

from algorithms.causal import Result
from algorithms.causal.frontend import case_name
from algorithms.messages import tr
from ui.causal.canvas.editing_view import EditingView
from ui.causal.canvas.editor import Editor
from ui.causal.figures.effect_bars import FactorBars, chosen_factor, why_no_factors
from ui.causal.figures.styles import INFLUENCE_TIP
from ui.causal.risk.bars import RootBars
from ui.causal.views.paths_panel import PathsPanel
from ui.widgets.controls import column
from ui.widgets.panels import Panel, above, beside


class NetworkView(EditingView):
    factor_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.factor = ""
        self.editor, self.bars, self.roots, self.paths = Editor(), FactorBars(), RootBars(), PathsPanel()
        self._factors = Panel(tr("Factors"), self.bars, tip=INFLUENCE_TIP)
        self._roots = Panel(
            tr("Root causes"),
            self.roots,
            tip=tr("Nodes with no parents, by the share of the risk that goes without each (Fussell-Vesely)."),
        )
        self._side = above((self._factors, 2), (self._roots, 2), (self.paths, 1))
        column(beside((self.editor, 20), (self._side, 6)), into=self)
        self.editor.edited.connect(self.edited)
        self.bars.chosen.connect(self.factor_chosen)
        self.roots.chosen.connect(self.editor.go_to)
        self.paths.chosen.connect(lambda path: self.editor.canvas.mark(path=path))
        self.editor.canvas.picked.connect(self._follow_canvas)

    def draw(self, subject: Result) -> None:
        factor = self.editor.factor = chosen_factor(subject.ranking, self.factor)
        of_roots = subject.risk is not None and subject.ranking is None
        self._side.setVisible(subject.outcome is not None)
        self._factors.setHidden(of_roots)
        self._roots.setVisible(of_roots)
        self.paths.setHidden(of_roots)
        self.editor.present(subject)
        if subject.risk and of_roots:
            self.roots.show_risk(subject.risk)
        self._factors.title.setText(
            tr("Factors in {case_name}", case_name=case_name(subject)) if subject.case else tr("Factors, all events")
        )
        self.bars.show_ranking(subject.ranking, factor, why_no_factors(subject))
        self.paths.show_factor(subject, factor)

    def _follow_canvas(self, item: object) -> None:
        if isinstance(item, str) and item != self.bars.selected and any(bar.name == item for bar in self.bars.bars):
            self.factor_chosen.emit(item)

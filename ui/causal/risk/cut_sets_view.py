"""The ways in which the event can come about, each shown on the graph by a click."""

from collections.abc import Iterable

import networkx as nx

from algorithms.arrays import Indices
from algorithms.causal import Result
from algorithms.causal.risk.frontend import Assessment, frames, probability
from algorithms.messages import Text, plural, tr
from algorithms.network.layout import place_nodes
from ui.causal.canvas.canvas import Canvas
from ui.causal.risk.measure_views import RiskView
from ui.causal.risk.styles import STYLES
from ui.plots.pictures import offer_picture
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import button
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label

MOST_NODES_DRAWN_WHOLE = 20


class CutSetsView(RiskView):
    def build(self) -> None:
        self.sets, self.explanation, self.canvas = (
            FrameTable(tr("Minimal cut sets")),
            FrameTable(tr("Most probable explanation")),
            Canvas(),
        )
        self.canvas.movable = False
        offer_picture(self.canvas)
        self.sets.rows_selected.connect(self._show_cut_set)
        self.explanation.rows_selected.connect(lambda rows: self._show_explanation() if len(rows) else None)
        self._sets, self._graph = Panel("", self.sets), Panel("", self.canvas)
        show = button(tr("Show"), self._show_explanation, role="link", key="show explanation")
        self._why_none, tip = Label(role="muted", wrap=True), tr("The nodes that are not in their usual state.")
        self._explanation = Panel("", self.explanation, show, tip=tip, below=[self._why_none])
        self.fill(beside((above((self._sets, 3), (self._explanation, 2)), 2), (self._graph, 3)))

    def draw_risk(self, result: Result, risk: Assessment) -> None:
        self.sets.show_frame(frames.cut_set_frame(risk), STYLES)
        self._sets.title.setText(cut_sets_title(risk))
        self._sets.setVisible(risk.cut_sets is not None)
        self._why_none.say("" if risk.cut_sets else _why_no_cut_sets(result))
        self.explanation.show_frame(frames.explanation_frame(risk), STYLES)
        self._explanation.title.setText(explanation_title(risk))
        if len(self.sets.frame):
            self.sets.select_rows([0])
            self._show_cut_set(self.sets.selected_rows())
        else:
            self._show_explanation()

    def _show_cut_set(self, rows: Indices) -> None:
        if len(rows) and self.subject and self.subject.risk and self.subject.risk.cut_sets:
            self.explanation.clearSelection()
            self._light(self.subject, [name for name, _ in self.subject.risk.cut_sets.likeliest[rows[0]].states])
            self._graph.title.setText(tr("The chosen cut set"))

    def _show_explanation(self) -> None:
        if self.subject and self.subject.risk:
            found = self.subject.risk.explanation
            self.sets.clearSelection()
            self._light(self.subject, found.unusual if found else ())
            self._graph.title.setText(tr("The most probable explanation"))

    def _light(self, result: Result, names: Iterable[str]) -> None:
        """In a large network, only what lies between them and the outcome is drawn."""
        network, lit, positions = result.network, tuple(names), result.positions
        if len(network.names) > MOST_NODES_DRAWN_WHOLE and result.outcome is not None:
            routes = nx.single_target_shortest_path(network.graph, result.outcome)
            shown = {node for name in lit for node in routes.get(network.numbers[name], [network.numbers[name]])}
            positions = place_nodes(network, sorted({*shown, result.outcome}), (), whole=False)
        self.canvas.show_result(result, focused=False, factor="", positions=positions)
        self.canvas.mark(lit=lit)
        self.canvas.show_all()


def cut_sets_title(risk: Assessment, most: int | None = None) -> Text:
    if risk.cut_sets is None:
        return tr("Minimal cut sets")
    if risk.cut_sets.count > (shown := len(risk.cut_sets.likeliest[:most])):
        return tr("The likeliest {shown} of {count:,} minimal cut sets", shown=shown, count=risk.cut_sets.count)
    return plural("{count} minimal cut set", "{count:,} minimal cut sets", risk.cut_sets.count)


def _why_no_cut_sets(result: Result) -> str:
    gate = result.network.gates.get(result.outcome or 0)
    if gate and not gate.is_noisy:
        return tr("No cut sets are listed. The message above says why.")
    return tr("There are no cut sets, since the outcome is not a logic gate such as OR or AND.")


def explanation_title(risk: Assessment) -> str:
    if risk.explanation is None:
        return tr("Most probable explanation")
    return tr("Most probable explanation ({share})", share=probability(risk.explanation.probability))

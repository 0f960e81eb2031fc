"""Each layer's relevance to the LS-SVM, and its response curve."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from algorithms.prospectivity import Result
from ui.controls import column
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel, above, beside
from ui.plot import Plot
from ui.prospectivity.bars import clear_bars, draw_bars
from ui.theme import class_colour, colours, tint
from ui.view import View

RELEVANCE = "The log evidence lost without the layer. Above 3 it is clearly needed; below 0 the others say as much."
RESPONSE = "The mean score of typical sites, half of them deposits, as this layer alone is varied."
LAYER_STYLES = {
    "Relevance": Column("+.1f", RELEVANCE),
    "Gaps": Column(".1%", "The share of the study area where the layer has no value."),
    "Favourable by weights": Column(tip="Where weights of evidence give the layer a positive weight."),
}
MOST_BARS = 12


class RelevancePlot(Plot):
    def __init__(self) -> None:
        super().__init__("Log evidence lost without the layer")

    def show_result(self, result: Result, marked: int = -1) -> "RelevancePlot":
        relevance = result.explanation.relevance
        order = np.argsort(-relevance)[:MOST_BARS].tolist()
        clear_bars(self)
        brushes = [class_colour(0, 255 if marked in (at, -1) else 110) for at in order]
        draw_bars(self, [result.stack.layers[at].name for at in order], relevance[order], brushes)
        return self


class ResponsePlot(Plot):
    def show_layer(self, result: Result, at: int) -> "ResponsePlot":
        layer, response = result.stack.layers[at], result.explanation.responses[at]
        values = layer.levels.highest[response.levels]
        clear_bars(self)
        if layer.categorical:
            order = np.argsort(-response.score[:MOST_BARS], kind="stable")
            self.label_axes("Mean relative score", "")
            draw_bars(
                self,
                list(map(layer.label, values[order].tolist())),
                response.score[order],
                [class_colour(0)] * len(order),
            )
            return self
        self.label_axes(layer.title, "Mean relative score")
        self.plot(
            values, response.score, pen=pg.mkPen(class_colour(0), width=2), fillLevel=0, brush=class_colour(0, 35)
        )
        deposits = result.deposits.used.values[:1000, at]
        deposits = deposits[~np.isnan(deposits)]
        self.plot(
            np.repeat(deposits, 2), np.tile([0, 0.035], len(deposits)), connect="pairs", pen=tint(colours().text, 120)
        )
        self.setRange(xRange=(values[0], values[-1]), yRange=(0, 1), padding=0.02)
        return self


class LayersView(View[Result]):
    def build(self) -> None:
        self._chosen = ""
        self.table, self.relevance, self.response = FrameTable("Layers"), RelevancePlot(), ResponsePlot()
        self.table.rows_selected.connect(self._choose)
        self._response = Panel("Response", self.response, tip=f"{RESPONSE} Ticks along the foot are the deposits.")
        plots = beside((Panel("Relevance", self.relevance, tip=RELEVANCE), 1), (self._response, 1))
        column(above((plots, 3), (Panel("Layers: click one to see its response", self.table), 2)), into=self)

    def draw(self, result: Result) -> None:
        names = [layer.name for layer in result.stack.layers]
        at = names.index(self._chosen) if self._chosen in names else int(result.explanation.relevance.argmax())
        self.table.show_frame(result.layer_table(), LAYER_STYLES)
        self.table.select_rows([at])
        self._choose([at])

    def _choose(self, rows: Any) -> None:
        if self.subject and len(rows):
            self._chosen = self.subject.stack.layers[rows[0]].name
            self._response.title.setText(f"Response to {self._chosen}")
            self.relevance.show_result(self.subject, rows[0])
            self.response.show_layer(self.subject, rows[0])

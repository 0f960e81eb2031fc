"""Each layer's relevance to the LS-SVM, and its response curve."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from algorithms.messages import message, tr
from algorithms.prospectivity import Result
from ui.plots.bars import Bar, Bars
from ui.prospectivity.views.layer_chart import LayerChart
from ui.prospectivity.views.trained_view import TrainedView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import column
from ui.widgets.panels import Panel, above, beside
from ui.widgets.theme import class_colour, colours, tint

RELEVANCE = message(
    "The log evidence lost without the layer. Above 3 it is clearly needed; below 0 the others say as much."
)
RESPONSE = message(
    "A response curve is the mean score of typical sites, half of them deposits, as this layer alone is varied."
)
LAYER_STYLES = {
    "Relevance": ColumnStyle("+.1f", RELEVANCE),
    "Gaps": ColumnStyle(".1%", message("The share of the study area where the layer has no value.")),
    "Favourable by weights": ColumnStyle(tip=message("Where weights of evidence give the layer a positive weight.")),
}


class RelevancePlot(Bars):
    def __init__(self) -> None:
        super().__init__(tr("Relevance"), tr("Log evidence lost without the layer"), selectable=True)

    def show_result(self, result: Result, marked: str = "", most: int | None = None) -> RelevancePlot:
        relevance, layers = result.explanation.relevance, result.stack.layers
        self.selected = marked
        order = np.argsort(-relevance)[:most].tolist()
        self.show_bars(
            [Bar(layers[at].name, f"{relevance[at]:+.1f}", [(relevance[at], class_colour(0))]) for at in order]
        )
        return self


class ResponsePlot(LayerChart):
    def __init__(self) -> None:
        super().__init__(tr("Response"), tr("Mean relative score"))

    def show_layer(self, result: Result, at: int) -> ResponsePlot:
        layer, response = result.stack.layers[at], result.explanation.responses[at]
        values, scores = layer.levels.highest[response.levels], response.score
        self.setCurrentWidget(self.bars if layer.categorical else self.curve)
        self.bars.axis = tr("Mean relative score")
        if layer.categorical and len(scores) < len(layer.levels):
            self.bars.axis = tr(
                "Mean relative score of the {shown} commonest of {count:,} classes",
                shown=len(scores),
                count=len(layer.levels),
            )
        if layer.categorical:
            order = np.argsort(-scores, kind="stable").tolist()
            self.bars.show_bars(
                [Bar(layer.label(values[k].item()), f"{scores[k]:.2f}", [(scores[k], class_colour(0))]) for k in order]
            )
            return self
        plot = self.curve
        plot.plotItem.clear()
        plot.label_axes(layer.title, self.bars.axis)
        plot.plot(values, scores, pen=pg.mkPen(class_colour(0), width=2), fillLevel=0, brush=class_colour(0, 35))
        deposits = result.deposits.used.values[:1000, at]
        deposits = deposits[~np.isnan(deposits)]
        plot.plot(
            np.repeat(deposits, 2), np.tile([0, 0.035], len(deposits)), connect="pairs", pen=tint(colours().text, 120)
        )
        plot.setRange(xRange=(values[0], values[-1]), yRange=(0, 1), padding=0.02)
        return self


class LayersView(TrainedView):
    def build(self) -> None:
        self._chosen = ""
        self.table, self.relevance, self.response = FrameTable(tr("Layers")), RelevancePlot(), ResponsePlot()
        self.table.rows_selected.connect(self._choose)
        self.relevance.chosen.connect(self._choose_named)
        self._response = Panel(
            tr("Response"),
            self.response,
            tip=tr("{response} Ticks along the foot are the deposits.", response=RESPONSE),
        )
        plots = beside((Panel(tr("Relevance"), self.relevance, tip=RELEVANCE), 1), (self._response, 1))
        column(above((plots, 3), (Panel(tr("Layers: click one to see its response"), self.table), 2)), into=self)

    def draw(self, result: Result) -> None:
        names = [layer.name for layer in result.stack.layers]
        at = names.index(self._chosen) if self._chosen in names else int(result.explanation.relevance.argmax())
        self.table.show_frame(result.layer_table(), LAYER_STYLES)
        self.table.select_rows([at])
        self._choose([at])

    def _choose_named(self, name: str) -> None:
        self._chosen = name
        self.refresh()

    def _choose(self, rows: Any) -> None:
        if self.subject and len(rows):
            self._chosen = self.subject.stack.layers[rows[0]].name
            self._response.title.setText(tr("Response to {chosen}", chosen=self._chosen))
            self.relevance.show_result(self.subject, self._chosen)
            self.response.show_layer(self.subject, rows[0])

"""The ROC, success-rate and prediction-area plots, each with the shared threshold as a line to drag."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt

from algorithms.messages import message, tr
from algorithms.prospectivity import Result
from algorithms.prospectivity.frontend import SHARES
from ui.plots.legend import Entry, PlotLegend
from ui.plots.plot import Plot, guide_pen
from ui.prospectivity.map.threshold import Threshold
from ui.widgets.theme import class_colour, colours

AREA = 100 * SHARES
SHORT = {
    "lssvm": "LS-SVM",
    "wofe": message("Weights"),
    "svm": "SVM",
    "random_forest": message("Forest"),
    "logistic": message("Logistic"),
}


def model_pen(key: str, dashed: bool = False) -> Any:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(
        class_colour(list(SHORT).index(key)), width=2 if key == "lssvm" and not dashed else 1.3, style=style
    )


class CurvePlot(Plot):
    def __init__(self, x: str, y: str, threshold: Threshold | None) -> None:
        super().__init__(x, y)
        self._results: list[Result] = []
        self._entries: list[Entry] = []
        self._legend = PlotLegend(self)
        self.line, self._dot = pg.InfiniteLine(movable=True, bounds=(0.1, 100)), pg.ScatterPlotItem(size=9, pen=None)
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setRange(xRange=(-3, 106), yRange=(-4, 104), padding=0)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setTicks([[(value, str(value)) for value in range(0, 101, 20)]])
        if threshold:
            self.line.sigDragged.connect(lambda: threshold.drag(self.line.value()))
            self.line.sigPositionChangeFinished.connect(lambda: threshold.settle(self.line.value()))
            threshold.moved.connect(self.show_threshold)

    def show_result(self, result: Result) -> CurvePlot:
        self._results = [result]
        self.plotItem.clear()
        self._entries = []
        self.draw_curves(result)
        self._legend.show_entries(self._entries)
        self.line.setPen(pg.mkPen(colours().highlight, width=2))
        self.line.setHoverPen(pg.mkPen(colours().highlight, width=4))
        self._dot.setBrush(colours().highlight)
        self.addItem(self.line)
        self.addItem(self._dot)
        self.show_threshold(result.study.targets.top)
        return self

    def draw_curves(self, result: Result) -> None:
        raise NotImplementedError

    def curve(self, y: Any, pen: Any, name: str | None = None) -> None:
        self.addItem(pg.PlotCurveItem(AREA, y, pen=pen, antialias=True))
        if name:
            self._entries.append(Entry(name, pen.color(), "line" if pen.style() == Qt.PenStyle.SolidLine else "dashed"))

    def show_threshold(self, top: float) -> None:
        if not self.line.moving:
            self.line.setValue(top)
        for result in self._results:
            self._dot.setData([top], [100 * result.performance["lssvm"].validated.success_rate.within(top / 100)])


class RocPlot(CurvePlot):
    def __init__(self, threshold: Threshold | None = None) -> None:
        super().__init__(tr("Ground flagged (%)"), tr("Unseen deposits found (%)"), threshold)

    def draw_curves(self, result: Result) -> None:
        self.curve(AREA, guide_pen())
        for key, each in result.performance.items():
            success_rate = each.validated.success_rate
            self.curve(100 * success_rate.curve, model_pen(key), f"{SHORT[key]} {success_rate.auc:.3f}")


class SuccessPlot(CurvePlot):
    def __init__(self, threshold: Threshold | None = None) -> None:
        super().__init__(tr("Area, best first (%)"), tr("Deposits held (%)"), threshold)

    def draw_curves(self, result: Result) -> None:
        for key in ("lssvm", "wofe"):
            each = result.performance[key]
            self.curve(100 * each.validated.success_rate.curve, model_pen(key), tr("{model}, unseen", model=SHORT[key]))
            self.curve(
                100 * each.training.curve, model_pen(key, dashed=True), tr("{model}, training", model=SHORT[key])
            )


class PredictionAreaPlot(CurvePlot):
    def __init__(self, threshold: Threshold | None = None) -> None:
        super().__init__(tr("Threshold: top of the area (%)"), tr("Share (%)"), threshold)

    def draw_curves(self, result: Result) -> None:
        success_rate = result.performance["lssvm"].validated.success_rate
        self.curve(100 * success_rate.curve, model_pen("lssvm"), tr("Deposits"))
        self.curve(100 - AREA, pg.mkPen(colours().muted, width=1.3), tr("Area left"))
        crossing = 100 * success_rate.crossing
        self.addItem(
            pg.ScatterPlotItem([100 - crossing], [crossing], size=8, pen=colours().text, brush=colours().surface)
        )
        note = pg.TextItem(
            tr("{crossing:.0f} % in {other_crossing:.0f} %", crossing=crossing, other_crossing=100 - crossing),
            color=colours().text,
            anchor=(-0.15, 0.4),
        )
        note.setPos(100 - crossing, crossing)
        self.addItem(note)

"""The ROC, success-rate and prediction-area plots, each with the shared threshold as a line to drag."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt

from algorithms.prospectivity import Result
from algorithms.prospectivity.curves import SHARES
from algorithms.prospectivity.validation import TITLES
from ui.plot import Plot, guide_pen
from ui.prospectivity.threshold import Threshold
from ui.theme import class_colour, colours

AREA = 100 * SHARES
SHORT = {"lssvm": "LS-SVM", "wofe": "Weights", "svm": "SVM", "random_forest": "Forest", "logistic": "Logistic"}


def model_pen(key: str, dashed: bool = False) -> Any:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(
        class_colour(list(TITLES).index(key)), width=2 if key == "lssvm" and not dashed else 1.3, style=style
    )


class CurvePlot(Plot):
    def __init__(self, x: str, y: str, threshold: Threshold | None) -> None:
        super().__init__(x, y)
        self._results: list[Result] = []
        self.line, self._dot = pg.InfiniteLine(movable=True, bounds=(0.1, 100)), pg.ScatterPlotItem(size=9, pen=None)
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setRange(xRange=(-3, 106), yRange=(-4, 104), padding=0)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setTicks([[(value, str(value)) for value in range(0, 101, 20)]])
        if threshold:
            self.line.sigDragged.connect(lambda: threshold.drag(self.line.value()))
            self.line.sigPositionChangeFinished.connect(lambda: threshold.settle(self.line.value()))
            threshold.moved.connect(self.show_threshold)

    def show_result(self, result: Result) -> "CurvePlot":
        self._results = [result]
        self.plotItem.clear()
        self.legend((-6, -6))
        self.draw_curves(result)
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
        self.addItem(pg.PlotCurveItem(AREA, y, pen=pen, name=name, antialias=True))

    def show_threshold(self, top: float) -> None:
        if not self.line.moving:
            self.line.setValue(top)
        for result in self._results:
            self._dot.setData([top], [100 * result.performance["lssvm"].validated.capture.within(top / 100)])


class RocPlot(CurvePlot):
    def __init__(self, threshold: Threshold | None = None) -> None:
        super().__init__("Ground flagged (%)", "Unseen deposits found (%)", threshold)

    def draw_curves(self, result: Result) -> None:
        self.curve(AREA, guide_pen())
        for key, each in result.performance.items():
            capture = each.validated.capture
            self.curve(100 * capture.curve, model_pen(key), f"{SHORT[key]} {capture.auc:.3f}")


class SuccessPlot(CurvePlot):
    def __init__(self, threshold: Threshold | None = None) -> None:
        super().__init__("Area, best first (%)", "Deposits held (%)", threshold)

    def draw_curves(self, result: Result) -> None:
        for key in ("lssvm", "wofe"):
            each = result.performance[key]
            self.curve(100 * each.validated.capture.curve, model_pen(key), f"{SHORT[key]}, unseen")
            self.curve(100 * each.training.curve, model_pen(key, dashed=True), f"{SHORT[key]}, training")


class PredictionAreaPlot(CurvePlot):
    def __init__(self, threshold: Threshold | None = None) -> None:
        super().__init__("Threshold: top of the area (%)", "Share (%)", threshold)

    def draw_curves(self, result: Result) -> None:
        capture = result.performance["lssvm"].validated.capture
        self.legend().anchor((1, 0.5), (1, 0.42), (0, 0))
        self.curve(100 * capture.curve, model_pen("lssvm"), "Deposits")
        self.curve(100 - AREA, pg.mkPen(colours().muted, width=1.3), "Area left")
        crossing = 100 * capture.crossing
        self.addItem(
            pg.ScatterPlotItem([100 - crossing], [crossing], size=8, pen=colours().text, brush=colours().surface)
        )
        note = pg.TextItem(f"{crossing:.0f} % in {100 - crossing:.0f} %", color=colours().text, anchor=(-0.15, 0.4))
        note.setPos(100 - crossing, crossing)
        self.addItem(note)

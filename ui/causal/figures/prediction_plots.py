"""The held-out predictions as an ROC curve and a calibration plot."""

import pyqtgraph as pg

from algorithms.causal.frontend import Validation, tested_models
from algorithms.messages import tr
from ui.plots.legend import Entry, PlotLegend
from ui.plots.plot import Plot, guide_pen
from ui.widgets.theme import class_colour


class RocPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Share of other rows flagged"), tr("Share of events flagged"))
        self.setAccessibleName(tr("ROC curve"))
        self._legend = PlotLegend(self)

    def show_validation(self, validation: Validation | None) -> None:
        self.plotItem.clear()
        entries = []
        for at, (name, tested) in enumerate(tested_models(validation).items() if validation else ()):
            is_baseline = validation is not None and tested is validation.plain_rate
            pen = guide_pen() if is_baseline else pg.mkPen(class_colour(at), width=2)
            self.plotItem.plot(*tested.roc, pen=pen)
            entries.append(Entry(name, pen.color(), "line"))
        self._legend.show_entries(entries)
        self.plotItem.setRange(xRange=(0, 1), yRange=(0, 1))


class CalibrationPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Predicted probability"), tr("Observed event rate"))
        self.setAccessibleName(tr("Calibration"))

    def show_validation(self, validation: Validation | None) -> None:
        self.plotItem.clear()
        if validation is None:
            return
        predicted, seen, _ = validation.network.calibration
        top, colour = 1.05 * max(predicted.max(), seen.max()), class_colour(0)
        self.plotItem.plot([0, top], [0, top], pen=guide_pen())
        self.plotItem.plot(
            predicted, seen, pen=pg.mkPen(colour, width=2), symbol="o", symbolSize=7, symbolBrush=colour, symbolPen=None
        )
        self.plotItem.setRange(xRange=(0, top), yRange=(0, top))

"""The LS-SVM's inferred parameters, and the evidence surface with the optimum on it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from scipy.ndimage import zoom

from algorithms.messages import sentences, tr
from algorithms.prospectivity import Result
from ui.plots.plot import Plot, colour_map
from ui.prospectivity.map.painting import TARGET
from ui.prospectivity.views.trained_view import TrainedView
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import column
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label
from ui.widgets.theme import colours

DROPS = (1, 3, 10, 30)
"""Contours, in log evidence below the summit."""


def surface_text(result: Result) -> str:
    what = tr("The log evidence of each C and width; brighter is likelier.")
    if result.study.model.hyperprior:
        what = tr("The log evidence of each C and width, with the weak prior; brighter is likelier.")
    return str(
        sentences(what, tr("The dot is the model in use, and the contours lie 1, 3, 10 and 30 below the summit."))
    )


class EvidencePlot(Plot):
    def __init__(self) -> None:
        super().__init__(
            tr("C (larger follows the sites more closely)"), tr("Kernel width σ² (larger is smoother)"), grid=False
        )

    def show_result(self, result: Result) -> EvidencePlot:
        surface, classifier = result.explanation.surface, result.posterior.fitted.classifier
        x, y = np.log10(surface.c), np.log10(surface.widths)
        below = zoom(np.log1p(surface.merit.max() - surface.merit), (5, 1), order=1)
        self.plotItem.clear()
        image = pg.ImageItem(-zoom(below, 4, order=1), levels=(-np.log1p(100), 0), colorMap=colour_map())
        image.setRect(QRectF(x[0], y[0], x[-1] - x[0], y[-1] - y[0]))
        self.addItem(image)
        for drop in DROPS:
            for line in pg.isocurve(below, np.log1p(drop), connected=True):
                rows, columns = (np.array(line) - 0.5).T / (np.array(below.shape)[:, None] - 1)
                self.plot(x[0] + columns * np.ptp(x), y[0] + rows * np.ptp(y), pen=pg.mkPen(255, 255, 255, 130))
        chosen = np.log10([[classifier.c, classifier.width]])
        self.addItem(pg.ScatterPlotItem(pos=chosen, size=12, brush=TARGET, pen=pg.mkPen(colours().surface, width=2)))
        for side, span, factors in (("bottom", x, (1,)), ("left", y, (1, 3))):
            values = [
                factor * 10.0**power for power in range(int(span[0]) - 1, int(span[-1]) + 1) for factor in factors
            ]
            self.plotItem.getAxis(side).setTicks([[(np.log10(value), f"{value:g}") for value in values]])
        self.setRange(xRange=(x[0], x[-1]), yRange=(y[0], y[-1]), padding=0.015)
        return self


class ModelView(TrainedView):
    def build(self) -> None:
        self.evidence, self.table, self.note = EvidencePlot(), FrameTable(tr("Model")), Label(role="muted", wrap=True)
        plot = column((Panel(tr("Evidence surface"), self.evidence), 1), self.note)
        column(beside((plot, 6), (Panel(tr("Model"), self.table), 5)), into=self)

    def draw(self, result: Result) -> None:
        self.evidence.show_result(result)
        self.table.show_frame(result.model_table())
        self.note.setText(surface_text(result))

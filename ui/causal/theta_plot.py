"""Each factor's joint influence against theta."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from algorithms.causal.ranking import Findings, Ranking
from ui.plot import Plot, guide_pen
from ui.text import markup
from ui.theme import class_colour, colours

NAME_PIXELS = 96


class ThetaPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Theta", "Joint influence")
        self.setAccessibleName("Influence against theta")
        self._drawn: tuple[Findings, bool] | None = None
        self._now = pg.InfiniteLine()

    def show_ranking(self, ranking: Ranking | None) -> None:
        if ranking is None:
            self._drawn = None
            self.plotItem.clear()
            return
        if self._drawn != (ranking.findings, colours().dark):
            self._drawn = (ranking.findings, colours().dark)
            self._draw(ranking.findings)
        self._now.setValue(ranking.theta)

    def _draw(self, findings: Findings) -> None:
        self.plotItem.clear()
        self.legend((-4, 2)).setColumnCount(3)
        for at, (factor, curve) in enumerate(zip(findings.explanation.factors, findings.curves, strict=True)):
            name = findings.network.names[factor.influence.factor]
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, NAME_PIXELS)
            x, y = np.repeat(findings.thetas, 2)[:-1], np.repeat(curve, 2)[1:]
            self.plotItem.plot(
                x, y, pen=pg.mkPen(class_colour(at), width=2), name=markup(name), connect="finite", antialias=False
            )
        for theta in findings.main_changes:
            self.plotItem.addItem(pg.InfiniteLine(theta, pen=guide_pen()))
        self._now = pg.InfiniteLine(pen=pg.mkPen(colours().text, width=1))
        self.plotItem.addItem(self._now)
        low, high = np.nanmin(findings.curves, initial=0), np.nanmax(findings.curves, initial=1e-6)
        # Room for the legend above the curves.
        self.plotItem.setRange(xRange=(0, 1), yRange=(low, high + 0.45 * (high - low)))

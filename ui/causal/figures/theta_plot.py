"""Each factor's joint influence against theta."""

import numpy as np
import pyqtgraph as pg

from algorithms.causal.frontend import Findings, Ranking
from algorithms.messages import tr
from ui.plots.legend import Entry, PlotLegend
from ui.plots.plot import Plot, guide_pen
from ui.widgets.theme import class_colour, colours


class ThetaPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Theta"), tr("Joint influence"))
        self.setAccessibleName(tr("Influence against theta"))
        self._legend = PlotLegend(self)
        self._drawn: tuple[Findings, bool] | None = None
        self._now = pg.InfiniteLine()

    def show_ranking(self, ranking: Ranking | None) -> None:
        if ranking is None:
            self._drawn = None
            self.plotItem.clear()
            self._legend.show_entries(())
            return
        if self._drawn != (ranking.findings, colours().dark):
            self._drawn = (ranking.findings, colours().dark)
            self._draw(ranking.findings)
        self._now.setValue(ranking.theta)

    def _draw(self, findings: Findings) -> None:
        self.plotItem.clear()
        self.label_axes(tr("Theta"), tr("Joint avoidable share") if findings.shares else tr("Joint influence"))
        entries = []
        for at, (factor, curve) in enumerate(zip(findings.explanation.factors, findings.curves, strict=True)):
            name = findings.network.names[factor.influence.factor]
            entries.append(Entry(name, class_colour(at), "line"))
            x, y = np.repeat(findings.thetas, 2)[:-1], np.repeat(curve, 2)[1:]
            self.plotItem.plot(x, y, pen=pg.mkPen(class_colour(at), width=2), connect="finite", antialias=False)
        self._legend.show_entries(entries)
        for theta in findings.main_changes:
            self.plotItem.addItem(pg.InfiniteLine(theta, pen=guide_pen()))
        self._now = pg.InfiniteLine(pen=pg.mkPen(colours().text, width=1))
        self.plotItem.addItem(self._now)
        low, high = np.nanmin(findings.curves, initial=0), np.nanmax(findings.curves, initial=1e-6)
        self.plotItem.setRange(xRange=(0, 1), yRange=(low, high))

"""A layer's histogram, with its fuzzy membership as a curve to drag."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from algorithms.messages import tr
from algorithms.prospectivity.frontend import Preview, curve, ends
from ui.plots.plot import Plot
from ui.widgets.theme import class_colour, colours


class MembershipPlot(Plot):
    moved = Signal(float, float)
    """The poor and the good value."""

    def __init__(self) -> None:
        super().__init__(grid=False)
        self.setAccessibleName(tr("Membership"))
        self._curve, self._values = pg.PlotCurveItem(), np.zeros(2)
        self.lines = [pg.InfiniteLine(movable=True) for _ in range(2)]
        for line in self.lines:
            line.setCursor(Qt.CursorShape.SizeHorCursor)
            line.sigDragged.connect(self._bend)
            line.sigPositionChangeFinished.connect(
                lambda: self.moved.emit(*(float(f"{each.value():.6g}") for each in self.lines))
            )

    def show_layer(self, shown: Preview) -> None:
        poor, good = ends(shown.evidence, shown.layer)
        low, high = min(shown.map.limits[0], poor, good), max(shown.map.limits[1], poor, good)
        counts, edges = np.histogram(shown.values, 40, (low, high))
        self.plotItem.clear()
        self.label_axes(shown.map.title, tr("Membership"))
        self.addItem(
            pg.BarGraphItem(
                x0=edges[:-1],
                x1=edges[1:],
                height=counts / counts.max(initial=1),
                brush=class_colour(0, 90),
                pen=pg.mkPen(None),
            )
        )
        self._values = np.linspace(low, high, 200)
        self._curve.setPen(pg.mkPen(colours().text, width=2))
        self.addItem(self._curve)
        for line, value, colour in zip(self.lines, (poor, good), (colours().muted, colours().highlight), strict=True):
            line.setValue(value)
            line.setPen(pg.mkPen(colour, width=2))
            line.setHoverPen(pg.mkPen(colour, width=4))
            self.addItem(line)
        self._bend()
        self.setRange(xRange=(low, high), yRange=(0, 1), padding=0.06)

    def _bend(self) -> None:
        poor, good = (line.value() for line in self.lines)
        if poor != good:
            self._curve.setData(self._values, curve(self._values, poor, good))

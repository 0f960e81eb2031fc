"""A column's histogram, with its cuts to drag."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from algorithms.arrays import Floats
from algorithms.messages import tr
from ui.plots.plot import Plot
from ui.widgets.theme import class_colour, colours


class Histogram(Plot):
    """A double-click adds a cut, and dragging one off the side removes it."""

    cuts_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__("", tr("Rows"), grid=False)
        self.setAccessibleName(tr("Histogram"))
        self.lines: list[pg.InfiniteLine] = []
        self._edges = np.arange(2.0)

    def show_column(self, name: str, counts: Floats, edges: Floats, cuts: Sequence[float]) -> None:
        self.plotItem.clear()
        self.label_axes(name, tr("Rows"))
        self._edges = edges
        states = np.searchsorted(cuts, (edges[:-1] + edges[1:]) / 2, side="right")
        brushes = [class_colour(state, 190) for state in states]
        self.plotItem.addItem(
            pg.BarGraphItem(
                x0=edges[:-1], x1=edges[1:], height=counts, brushes=brushes, pen=pg.mkPen(colours().surface)
            )
        )
        pens = {"pen": pg.mkPen(colours().text, width=2), "hoverPen": pg.mkPen(colours().highlight, width=4)}
        self.lines = [pg.InfiniteLine(cut, movable=True, **pens) for cut in cuts]
        for line in self.lines:
            line.sigPositionChangeFinished.connect(lambda moved: self._announce(moved.value(), moved))
            self.plotItem.addItem(line)
        self.plotItem.setRange(xRange=(edges[0], edges[-1]), yRange=(0, counts.max()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._announce(self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x(), None)

    def _announce(self, value: float, moved: object) -> None:
        low, high = self._edges[[0, -1]]
        cuts = {line.value() for line in self.lines if line is not moved}
        if low < value < high:
            cuts.add(round(value, 2 - math.floor(math.log10(2 * (high - low)) + 0.5)))
        self.cuts_changed.emit(tuple(sorted(cuts)))

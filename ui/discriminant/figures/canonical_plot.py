"""The samples on the first two canonical functions, with an ellipse for each class."""

from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from algorithms.arrays import Floats, Indices
from algorithms.discriminant import Result
from algorithms.discriminant.frontend import FittedStage, Plane, Projection, thinned
from algorithms.messages import sentences, tr
from algorithms.phrases import percent
from ui.discriminant.figures.palette import hues_at
from ui.plots.legend import PlotLegend, class_entries
from ui.plots.plot import Plot
from ui.plots.scatter import PointCloud

MOST_MARKS = 600


class CanonicalPlot(Plot):
    picked = Signal(int)
    """The position among the training samples of a point that was clicked."""

    def __init__(self) -> None:
        super().__init__(zoomable=True, grid=False)
        self._legend, self.cloud = PlotLegend(self, beside=True), PointCloud()
        self.addItem(self.cloud, ignoreBounds=True)
        self.plotItem.getAxis("left").setWidth(44)
        self.plotItem.getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 6)
        self.scene().sigMouseClicked.connect(self._pick)
        self._projection: Projection | None = None
        self._plane: Plane | None = None
        self._titles = "", ""

    def show_stage(self, result: Result, node: FittedStage) -> None:
        self._projection = projection = Projection(result.sample, node)
        hues = hues_at(branch[0] for branch in node.branches)
        self.cloud.show_classes(projection.branches, hues)
        self._legend.show_entries(class_entries(result.branch_names(node), hues, symbols=True))
        shown = tr("{count:,} samples are drawn.", count=len(projection.rows)) if projection.hidden else ""
        self.setToolTip(str(sentences(tr("Each ellipse would hold 95 % of a normal class."), shown)))

    def show_step(self, step: int) -> None:
        assert self._projection
        projection = self._projection
        self._plane = plane = projection.plane(step)
        self.cloud.move(plane.place(projection.values, projection.branches, projection.rows), plane.ellipses())
        titles = [
            tr("Function {value} ({share})", value=n, share=percent(share))
            for n, share in enumerate(plane.functions.shares[:2], start=1)
        ]
        x, y = [*titles, *[tr("No function yet"), tr("A lane for each class")][len(titles) :]]
        if (x, y) != self._titles:
            self._titles = x, y
            self.label_axes(x, y)
        for side, numbered in (("bottom", plane.dimensions > 0), ("left", plane.dimensions > 1)):
            self.plotItem.getAxis(side).setTicks(None if numbered else [[]])
        self._frame(outliers=2)

    def mark(self, values: Floats, classes: Indices, rows: Indices) -> None:
        """Ring these samples, whether or not they are among those drawn."""
        if self._plane and self._projection:
            branches = self._projection.node.branch_of[classes]
            kept = thinned(np.flatnonzero(branches >= 0), MOST_MARKS)
            places = self._plane.place(values[kept], branches[kept], rows[kept])
            self.cloud.mark(places[np.isfinite(places).all(axis=1)])

    def show_all(self) -> None:
        if self._plane:
            self._frame(outliers=0)

    def _frame(self, outliers: float) -> None:
        """The farthest few per cent must not squash the rest."""
        places = np.sort(np.vstack([self.cloud.places, self.cloud.marks, *self.cloud.outlines]), axis=0)
        cut = int(len(places) * outliers / 100)
        reach = (places[-1 - cut] - places[cut]) * 0.6
        low, high = np.maximum(places[0], places[cut] - reach), np.minimum(places[-1], places[-1 - cut] + reach)
        self.plotItem.vb.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.04)
        # Left until painting, this would ask for a second paint.
        self.scene().prepareForPaint()

    def _pick(self, click: Any) -> None:
        if self._projection and (at := self.cloud.nearest(click.scenePos())) is not None:
            self.picked.emit(int(self._projection.positions[at]))

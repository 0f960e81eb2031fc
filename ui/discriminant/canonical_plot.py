"""The samples on the first two canonical functions, with an ellipse for each class."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from algorithms.discriminant import Result
from algorithms.discriminant.arrays import Floats, Indices, thinned
from algorithms.discriminant.model import Node
from algorithms.discriminant.projection import Plane, Projection
from algorithms.phrases import percent
from ui.discriminant.legend import ClassLegend
from ui.plot import Plot
from ui.theme import class_colour, class_symbol, colours

MOST_MARKS = 600


class CanonicalPlot(Plot):
    picked = Signal(int)
    """The position among the training samples of a point that was clicked."""

    def __init__(self) -> None:
        super().__init__(zoomable=True, grid=False)
        self._legend = ClassLegend(self)
        self._points: list[pg.ScatterPlotItem] = []
        self._outlines: list[pg.PlotCurveItem] = []
        self._marks = pg.ScatterPlotItem(size=11, brush=None)
        self._marks.setZValue(2)
        self.addItem(self._marks)
        self.plotItem.getAxis("left").setWidth(44)
        self._projection: Projection | None = None
        self._plane: Plane | None = None
        self._titles = "", ""

    def show_stage(self, result: Result, node: Node) -> None:
        self._projection = projection = Projection(result.sample, node)
        for item in (*self._points, *self._outlines):
            self.removeItem(item)
        hues, size = [branch[0] for branch in node.branches], 8 if len(projection.rows) < 200 else 6
        self._points = [
            pg.ScatterPlotItem(size=size, pen=None, brush=class_colour(hue, 175), symbol=class_symbol(hue))
            for hue in hues
        ]
        self._outlines = [pg.PlotCurveItem(pen=pg.mkPen(class_colour(hue), width=1)) for hue in hues]
        for item in (*self._points, *self._outlines):
            self.addItem(item)
        for points in self._points:
            points.sigClicked.connect(self._pick)
        self._legend.show_classes(result.branch_names(node), hues)
        self._marks.setPen(pg.mkPen(colours().highlight, width=1.5))
        shown = f" {len(projection.rows):,} samples are drawn." if projection.hidden else ""
        self.setToolTip(f"Each ellipse would hold 95 % of a normal class.{shown}")

    def show_step(self, step: int) -> None:
        assert self._projection
        projection = self._projection
        self._plane = plane = projection.plane(step)
        places, outlines = plane.place(projection.values, projection.branches, projection.rows), plane.ellipses()
        for branch, (points, outline) in enumerate(zip(self._points, self._outlines, strict=True)):
            points.setData(*places[projection.branches == branch].T)
            outline.setData(*outlines[branch].T)
        self._marks.clear()
        titles = [f"Function {n} ({percent(share)})" for n, share in enumerate(plane.functions.shares[:2], start=1)]
        x, y = [*titles, *["No function yet", "A lane for each class"][len(titles) :]]
        if (x, y) != self._titles:
            self._titles = x, y
            self.label_axes(x, y)
        for side, numbered in (("bottom", plane.dimensions > 0), ("left", plane.dimensions > 1)):
            self.plotItem.getAxis(side).setTicks(None if numbered else [[]])
        self._frame(np.vstack([places, *outlines]))

    def mark(self, values: Floats, classes: Indices, rows: Indices) -> None:
        """Ring these samples, whether or not they are among those drawn."""
        if self._plane and self._projection:
            branches = self._projection.node.branch_of[classes]
            kept = thinned(np.flatnonzero(branches >= 0), MOST_MARKS)
            places = self._plane.place(values[kept], branches[kept], rows[kept])
            self._marks.setData(*places[np.isfinite(places).all(axis=1)].T)

    def _frame(self, places: Floats) -> None:
        """A few far outliers must not squash the rest; Show all brings them in."""
        low, high = np.percentile(places, [2, 98], axis=0)
        reach = (high - low) * 0.6
        low, high = np.maximum(places.min(axis=0), low - reach), np.minimum(places.max(axis=0), high + reach)
        self.plotItem.vb.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.04)

    def _pick(self, item: pg.ScatterPlotItem, spots: list[pg.SpotItem]) -> None:
        if self._projection:
            own = self._projection.positions[self._projection.branches == self._points.index(item)]
            self.picked.emit(int(own[spots[0].index()]))

"""A chart of the samples as measured, with a lasso."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.frontend import NEW, Chart, thinned
from algorithms.messages import tr
from ui.discriminant.figures.palette import hues
from ui.plots.legend import PlotLegend, class_entries
from ui.plots.plot import Plot
from ui.plots.scatter import PointCloud
from ui.widgets.theme import Hue, class_colour, colours, tint

MOST_POINTS = 4_000
MOST_LINES = 300
MOST_MARKS = 600


class ChartPlot(Plot):
    lassoed = Signal(object)
    """The samples inside, drawn or not."""

    def __init__(self) -> None:
        super().__init__(zoomable=True, grid=False)
        self.setAccessibleName(tr("Chart"))
        self._legend, self.cloud = PlotLegend(self, beside=True), PointCloud()
        self._lasso = pg.PlotCurveItem()
        self._outline: list[tuple[float, float]] = []
        self.chart: Chart | None = None

    def show_chart(self, chart: Chart, classes: Sequence[str]) -> None:
        self.chart, shades = chart, colours()
        self.plotItem.clear()
        names, inks = list(classes), hues(classes)
        placed = np.flatnonzero(np.isfinite(chart.places.sum(axis=2)).any(axis=1))
        if np.any(chart.classes[placed] == NEW):
            names, inks = [*names, tr("New samples")], [*inks, Hue(len(inks), shades.text)]
        codes = np.where(chart.classes == NEW, len(classes), chart.classes)
        if chart.guides:
            # One broken line, since every item costs milliseconds to add.
            broken = np.vstack([part for guide in chart.guides for part in (guide, [[np.nan, np.nan]])])
            pen = pg.mkPen(shades.muted if chart.framed else tint(shades.muted, 90))
            self.addItem(pg.PlotCurveItem(*broken.T, connect="finite", pen=pen))
        for x, y, text in chart.labels:
            label = pg.TextItem(text, shades.text, anchor=(0.5, 0.5))
            label.setPos(x, y)
            self.addItem(label, ignoreBounds=True)
        drawn = thinned(placed, MOST_LINES if chart.joined else MOST_POINTS)
        for k, hue in enumerate(inks):
            if chart.edges is not None:
                counts = np.histogram(chart.places[placed[codes[placed] == k], 0, 0], chart.edges)[0]
                self.plot(
                    chart.edges,
                    counts,
                    stepMode="center",
                    fillLevel=0,
                    pen=class_colour(hue),
                    brush=class_colour(hue, 60),
                )
            elif chart.joined and len(own := chart.places[drawn[codes[drawn] == k]]):
                lines = np.concatenate([own, np.full((len(own), 1, 2), np.nan)], axis=1).reshape(-1, 2)
                self.plot(lines, connect="finite", pen=class_colour(hue, 130))
        drawn = drawn if chart.edges is None else drawn[:0]
        points, owners = chart.places[drawn].reshape(-1, 2), codes[drawn].repeat(chart.places.shape[1])
        known = np.isfinite(points).all(axis=1)
        self.cloud.show_classes(owners[known], list(inks))
        self.cloud.move(points[known], np.zeros((len(inks), 0, 2)))
        self._lasso.setPen(QColor(shades.highlight))
        for item in (self.cloud, self._lasso):
            self.addItem(item, ignoreBounds=True)
        self._legend.show_entries(class_entries(names, inks, symbols=chart.edges is None))
        self.label_axes(*chart.titles)
        for side, ticks in zip(("bottom", "left"), chart.ticks, strict=True):
            self.plotItem.getAxis(side).setTicks([ticks] if ticks else None)
            self.plotItem.showAxis(side, chart.framed)
        self.plotItem.vb.setAspectLocked(not chart.framed)
        self.show_all()

    def show_all(self) -> None:
        if not self.chart:
            return
        places = np.vstack([self.cloud.places, *self.chart.guides])
        if len(places):
            (left, low), (right, high) = places.min(axis=0), places.max(axis=0)
            self.plotItem.vb.setRange(
                xRange=(left, right),
                yRange=(low, high),
                padding=0.04 if self.chart.framed and not self.chart.joined else 0.08,
            )
        else:
            super().show_all()

    def mark(self, samples: Indices) -> None:
        if self.chart:
            places: Floats = self.chart.places[thinned(samples, MOST_MARKS)].reshape(-1, 2)
            self.cloud.mark(places[np.isfinite(places).all(axis=1)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._outline = [self._place(event)]
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._outline:
            self._outline.append(self._place(event))
            self._lasso.setData(*np.array([*self._outline, self._outline[0]]).T)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        outline, self._outline = np.array(self._outline), []
        self._lasso.setData([], [])
        if not len(outline) or not self.chart:
            super().mouseReleaseEvent(event)
        else:
            self.lassoed.emit(self.chart.inside(outline) if len(outline) > 2 else np.zeros(0, dtype=np.intp))

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        point = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return point.x(), point.y()

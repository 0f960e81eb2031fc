"""A matrix of correlations, with dots on chosen pairs."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QResizeEvent

from algorithms.arrays import Floats, Indices
from algorithms.messages import tr
from ui.plots.names import short_names
from ui.plots.plot import Plot, colour_map
from ui.widgets.text import markup
from ui.widgets.theme import colours

MOST_MARKS = 2_000
NAME_PIXELS = 90


class _UprightAxis(pg.AxisItem):
    """Names that read upwards, so that many fit side by side."""

    def drawPicture(self, painter, axis, ticks, texts) -> None:  # type: ignore[no-untyped-def]
        super().drawPicture(painter, axis, ticks, [])
        painter.setPen(self.textPen())
        metrics = painter.fontMetrics()
        for place, name in (self._tickLevels or [[]])[0]:
            x = self.mapFromItem(self.linkedView().childGroup, QPointF(place, 0)).x()
            if 0 <= x <= self.width():
                painter.save()
                painter.translate(x + metrics.ascent() / 2 - 1, 5 + metrics.horizontalAdvance(name))
                painter.rotate(-90)
                painter.drawText(0, 0, name)
                painter.restore()


class HeatMap(Plot):
    def __init__(self) -> None:
        self._names: tuple[str, ...] = ()
        super().__init__(zoomable=True, grid=False, axisItems={"bottom": _UprightAxis("bottom")})
        self._image = pg.ImageItem()
        self._marks = pg.ScatterPlotItem(symbol="o", size=0.45, pxMode=False, pen=None, brush="#ffffff")
        self.addItem(self._image)
        self.addItem(self._marks)
        self.plotItem.invertY()
        self._scale = pg.ColorBarItem((-1, 1), width=10, colorMap=colour_map(diverging=True), interactive=False)
        self._scale.setImageItem(self._image, insert_in=self.plotItem)
        self._scale.axis.setWidth(30)
        self._scale.axis.setTicks([[(value, f"{value:g}") for value in (-1, -0.5, 0, 0.5, 1)]])
        self.plotItem.vb.sigRangeChanged.connect(self._name_axes)
        self.scene().sigMouseMoved.connect(self._explain)

    def show_matrix(self, names: Sequence[str], correlation: Floats, marked: Indices) -> None:
        self._names, self._correlation = tuple(names), correlation
        elide = self.fontMetrics().elidedText
        self._short = [elide(name, Qt.TextElideMode.ElideMiddle, NAME_PIXELS) for name in short_names(names)]
        self._image.setImage(self._correlation, levels=(-1, 1))
        pairs = marked[:MOST_MARKS]
        self._marks.setData(*(np.vstack([pairs, pairs[:, ::-1]]) + 0.5).T)
        self._scale.axis.setTextPen(colours().muted)
        widest = max(self.fontMetrics().horizontalAdvance(name) for name in self._short)
        self.plotItem.getAxis("bottom").setHeight(widest + 10)
        self.plotItem.getAxis("left").setWidth(widest + 10)
        self.show_all()
        self._name_axes()

    def show_all(self) -> None:
        self.plotItem.vb.setRange(xRange=(0, len(self._names)), yRange=(0, len(self._names)), padding=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._name_axes()

    def _name_axes(self) -> None:
        """As many names as fit; zooming in shows the rest."""
        if not self._names:
            return
        box = self.plotItem.vb
        for side, (low, high), room in zip(
            ("bottom", "left"), box.viewRange(), (box.width(), box.height()), strict=True
        ):
            every = int((high - low) * self.fontMetrics().height() / max(room, 1)) + 1
            shown = range(max(0, int(low)) // every * every, min(len(self._names), int(high) + 1), every)
            self.plotItem.getAxis(side).setTicks([[(at + 0.5, self._short[at]) for at in shown]])

    def _explain(self, place: QPointF) -> None:
        point = self.plotItem.vb.mapSceneToView(place)
        across, down = int(np.floor(point.x())), int(np.floor(point.y()))
        if min(across, down) >= 0 and max(across, down) < len(self._names):
            pair = tr("{name} and {other_name}", name=self._names[down], other_name=self._names[across])
            self.setToolTip(markup(f"{pair}: r = {self._correlation[down, across]:.3f}"))

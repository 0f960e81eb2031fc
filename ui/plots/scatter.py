"""Points and outlines by class, as one item that can be redrawn within a frame."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPixmap, QTransform

from algorithms.arrays import Floats, Indices
from ui.widgets.theme import class_colour, class_symbol, colours

MARK_SIZE = 11
FARTHEST_PIXEL = 20_000


class PointCloud(pg.GraphicsObject):
    """pyqtgraph's own scatter takes three times as long to move, one item being needed for each class."""

    def __init__(self) -> None:
        super().__init__()
        self.places, self.marks = np.zeros((0, 2)), np.zeros((0, 2))
        self.outlines: Floats = np.zeros((0, 0, 2))
        self._branches: Indices = np.zeros(0, dtype=np.intp)
        self._hues: list[int] = []
        self._stamps: dict[tuple[int | None, float], QPixmap] = {}

    def show_classes(self, branches: Indices, hues: list[int]) -> None:
        self._branches, self._hues, self._stamps = branches, hues, {}
        self.move(np.zeros((len(branches), 2)), np.zeros((len(hues), 0, 2)))

    def move(self, places: Floats, outlines: Floats) -> None:
        self.places, self.outlines = places, outlines
        self.mark(np.zeros((0, 2)))

    def mark(self, places: Floats) -> None:
        self.marks = places
        self.update()

    def nearest(self, scene_point: QPointF) -> int | None:
        gaps = np.hypot(*(_mapped(self.places, self.sceneTransform()) - (scene_point.x(), scene_point.y())).T)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= MARK_SIZE / 2 else None

    def boundingRect(self) -> QRectF:
        view = self.getViewBox()
        return QRectF(view.viewRect()) if isinstance(view, pg.ViewBox) else QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_screen = painter.worldTransform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for branch, hue in enumerate(self._hues):
            self._stamp(painter, hue, _mapped(self.places[self._branches == branch], to_screen))
        for hue, outline in zip(self._hues, self.outlines, strict=True):
            painter.setPen(class_colour(hue))
            painter.drawPolyline([QPointF(x, y) for x, y in _mapped(outline, to_screen).tolist()])
        self._stamp(painter, None, _mapped(self.marks, to_screen))

    def _stamp(self, painter: QPainter, hue: int | None, points: Floats) -> None:
        """A class's symbol at each point, or for no hue a ring."""
        key = hue, painter.device().devicePixelRatioF()
        if key not in self._stamps:
            if hue is None:
                look = "o", MARK_SIZE, pg.mkPen(colours().highlight, width=1.5), pg.mkBrush(None)
            else:
                size = 8 if len(self.places) < 200 else 6
                look = class_symbol(hue), size, pg.mkPen(None), pg.mkBrush(class_colour(hue, 175))
            self._stamps[key] = QPixmap(pg.graphicsItems.ScatterPlotItem.renderSymbol(*look, dpr=key[1]))
        stamp = self._stamps[key]
        for x, y in np.rint(points - stamp.deviceIndependentSize().width() / 2).astype(int).tolist():
            painter.drawPixmap(x, y, stamp)


def _mapped(points: Floats, transform: QTransform) -> Floats:
    pixels = points * (transform.m11(), transform.m22()) + (transform.dx(), transform.dy())
    clipped: Floats = pixels.clip(-FARTHEST_PIXEL, FARTHEST_PIXEL)
    return clipped

"""The cells of a map. Only the window in view is read, at the screen's resolution, so any size pans alike."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from algorithms.prospectivity.frontend import Grid, Map, Reader
from ui.prospectivity.map import painting

MOST_PIXELS = 1_500_000


class MapImage(pg.GraphicsObject):
    def __init__(self, sharpness: int) -> None:
        """`sharpness` is the image's pixels for each of the screen's."""
        super().__init__()
        self._sharpness, self._hillshade = sharpness, False
        self._grid: Grid | None = None
        self._shown: Map | None = None
        self._chosen: Reader | None = None
        self._window: tuple[slice, slice, int] | None = None
        self._plain = self._palette = np.zeros((0, 0), np.uint32)
        self._marked: painting.Pixels | None = None

    def show_map(self, grid: Grid, shown: Map | None, colours: str = "", hillshade: bool = False) -> None:
        self.prepareGeometryChange()
        self._grid, self._shown, self._window, self._hillshade = grid, shown, None, hillshade
        if shown:
            self._palette = painting.palette(shown, colours)
        self.update()

    def outline(self, chosen: Callable[[slice, slice], Any] | None) -> None:
        self._chosen, self._marked = chosen, None
        self.update()

    def boundingRect(self) -> QRectF:
        west, south, east, north = self._grid.bounds if self._grid else (0, 0, 0, 0)
        return QRectF(west, south, east - west, north - south)

    def paint(self, painter: QPainter, *_: Any) -> None:
        grid, view, to_device = self._grid, self.viewRect(), painter.worldTransform()
        if grid is None or self._shown is None or view is None:
            return
        cell_pixels = abs(to_device.m11()) * grid.step * self._sharpness
        (left, top), (right, bottom) = grid.to_cells(
            np.array([[view.left(), view.bottom()], [view.right(), view.top()]])
        )
        step = 2 ** max(0, math.ceil(math.log2(0.8 / max(cell_pixels, 1e-6))))
        rows, columns = (
            slice(max(0, math.floor(start / step) * step), min(size, math.ceil(stop / step) * step), step)
            for start, stop, size in ((top, bottom, grid.height), (left, right, grid.width))
        )
        if rows.start >= rows.stop or columns.start >= columns.stop:
            return
        values = (rows.stop - rows.start) * (columns.stop - columns.start) / step**2
        factor = max(1, int(min(cell_pixels * step + 0.5, self._sharpness * math.sqrt(MOST_PIXELS / values))))
        if (rows, columns, factor) != self._window:
            cells = self._shown.read(rows, columns)
            colours = painting.coloured(cells, self._shown, self._palette)
            if self._hillshade and not self._shown.classes:
                colours = painting.shaded(colours, cells)
            self._window, self._plain, self._marked = (rows, columns, factor), painting.enlarged(colours, factor), None
        if self._marked is None:
            chosen = self._chosen and painting.enlarged(self._chosen(rows, columns), factor)
            self._marked = (
                self._plain
                if chosen is None
                else painting.outlined(self._plain, chosen, self._sharpness + (factor > 3))
            )
        height, width = self._marked.shape
        pixels = np.ascontiguousarray(self._marked)
        image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
        corners = np.array([[0, 0], [width, height]]) * step / factor + (columns.start, rows.start)
        start, end = (to_device.map(QPointF(*corner)) for corner in grid.to_map(corners))
        painter.save()
        painter.setWorldMatrixEnabled(False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        # A PDF or an SVG keeps the image after this call, when the array may be gone.
        painter.drawImage(QRectF(start, end), image.copy())
        painter.restore()

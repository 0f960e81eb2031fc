"""A log strip: curves and classes down one hole."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from algorithms.arrays import Floats, Indices
from algorithms.messages import tr
from algorithms.phrases import figure
from ui.plots.legend import Entry, PlotLegend, class_entries
from ui.plots.plot import Plot
from ui.widgets.theme import class_colour, colours

FEW_SAMPLES = 80
BANDS = 4_000
MARGIN = 0.07
_SIDES = (Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)


@dataclass(frozen=True, eq=False)
class CurveTrack:
    name: str
    values: Floats
    ink: str


@dataclass(frozen=True, eq=False)
class ClassTrack:
    name: str
    codes: Indices
    """A row of classes across the track for each depth; -1 leaves it blank."""
    width: float = 0.85
    scale: tuple[str, str] = ("", "")


class _Headings(pg.AxisItem):
    """Each track's name and the two ends of its scale, cut to the track's width."""

    tracks: tuple[tuple[float, float, str, str, str], ...] = ()

    def drawPicture(self, painter: QPainter, *_: object) -> None:
        metrics, canvas = painter.fontMetrics(), self.linkedView().childGroup
        for start, width, *lines in self.tracks:
            left, right = (self.mapFromItem(canvas, QPointF(x, 0)).x() for x in (start, start + width))
            for number, (text, side) in enumerate(zip(lines, _SIDES, strict=True)):
                painter.setPen(QColor(colours().muted if number else colours().text))
                place = QRectF(left + 2, number * metrics.height(), right - left - 4, metrics.height())
                painter.drawText(place, side, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(right - left)))


class LogStrip(Plot):
    """The tracks lie side by side on one plot, so they share the depth axis and export as one picture."""

    def __init__(self) -> None:
        self._headings = _Headings("top")
        super().__init__(zoomable=True, grid=False, axisItems={"top": self._headings})
        self.plotItem.setMouseEnabled(False, True)
        self.plotItem.invertY()
        self.plotItem.hideAxis("bottom")
        self.plotItem.showAxis("top")
        self._headings.setHeight(3 * self.fontMetrics().height() + 2)
        self._legend, self._cursor = PlotLegend(self, beside=True), pg.InfiniteLine(angle=0)
        self._extent = 1.0, (0.0, 1.0)

    def show_tracks(
        self,
        depths: Floats,
        depth_label: str,
        *,
        curves: Sequence[CurveTrack],
        classes: Sequence[ClassTrack],
        class_names: Sequence[str],
        other: str = "",
        bases: Floats | None = None,
        hues: Sequence[int] | None = None,
    ) -> None:
        """`other` names the code after the last class, which is drawn in grey. With `bases`, the depths are tops."""
        hues = range(len(class_names)) if hues is None else hues
        self.clear()
        self._headings.tracks, shades, left = (), colours(), 0.0
        for curve in curves:
            left = self._track(
                left, 1, curve.name, *self._draw_curve(curve, left, depths if bases is None else (depths + bases) / 2)
            )
        top, bottom, nearest = _bands(depths) if bases is None else _interval_bands(depths, bases)
        palette = np.array(
            [
                *(class_colour(k).getRgb() for k in hues),
                QColor(shades.border).getRgb(),
                (0, 0, 0, 0),
            ],
            np.uint8,
        )
        for track in classes:
            pixels: NDArray[np.uint8] = palette[np.where(nearest[:, None] < 0, -1, track.codes[nearest])]
            rect = QRectF(left + MARGIN / 2, top, track.width - MARGIN, bottom - top)
            self.addItem(pg.ImageItem(pixels, levels=(0, 255), rect=rect))
            left = self._track(left, track.width, track.name, *track.scale)
        self._legend.show_entries(
            class_entries(class_names, hues) + ([Entry(other, QColor(shades.border))] if other else [])
        )
        self.label_axes("", depth_label)
        self.plotItem.hideAxis("bottom")
        self._cursor.setPen(shades.highlight)
        self._cursor.hide()
        self.addItem(self._cursor)
        self._extent = left, (top, bottom)
        self.show_all()

    def show_all(self) -> None:
        self.plotItem.vb.setRange(xRange=(0, self._extent[0]), yRange=self._extent[1], padding=0.004)

    def point_at(self, depth: float) -> None:
        self._cursor.setVisible(bool(np.isfinite(depth)))
        self._cursor.setValue(np.nan_to_num(depth))

    def _track(self, left: float, width: float, name: str, low: str, high: str) -> float:
        self._headings.tracks += ((left, width, name, low, high),)
        self._headings.picture = None
        self.addItem(pg.InfiniteLine(left + width, pen=colours().border))
        return left + width

    def _draw_curve(self, curve: CurveTrack, left: float, depths: Floats) -> tuple[str, str]:
        """Gives the ends of the scale. A curve that spans decades is drawn on a logarithmic one."""
        values, ink = curve.values, curve.ink
        low, high = np.nanpercentile(values, [0, 100] if len(values) < FEW_SAMPLES else [0.5, 99.5])
        values, ends, logged = np.clip(values, low, high), np.array([low, high]), low > 0 and high > 50 * low
        if logged:
            values, ends = np.log(values), np.log(ends)
        across = left + MARGIN + (1 - 2 * MARGIN) * (values - ends[0]) / (ends[1] - ends[0] or 1)
        few = len(values) < FEW_SAMPLES
        dots = {"symbol": "o", "symbolSize": 5, "symbolPen": None, "symbolBrush": ink} if few else {}
        steps = np.diff(depths, append=depths[-1])
        joined = np.isfinite(values + np.roll(values, -1)) & (few | (steps <= 10 * np.median(steps)))
        known = np.isfinite(values)
        pen = colours().border if few else ink
        self.plot(across[known], depths[known], pen=pen, connect=joined[known], antialias=few, **dots)
        return tr("{start} log", start=figure(low, 2)) if logged else figure(low, 2), figure(high, 2)


def _bands(depths: Floats) -> tuple[float, float, Indices]:
    """The top and base of the strip, and for each thin band the sample that fills it, or -1."""
    steps = np.diff(np.unique(depths))
    reach = (float(np.median(steps)) if len(steps) else 1.0) * (0.25 if len(depths) < FEW_SAMPLES else 0.75)
    top, bottom = depths[0] - reach, depths[-1] + reach
    reach = max(reach, (bottom - top) / BANDS)
    middles = top + (np.arange(BANDS) + 0.5) * (bottom - top) / BANDS
    nearest = np.searchsorted((depths[1:] + depths[:-1]) / 2, middles)
    return top, bottom, np.where(np.abs(depths[nearest] - middles) <= reach, nearest, -1)


def _interval_bands(tops: Floats, bases: Floats) -> tuple[float, float, Indices]:
    top, bottom = float(tops[0]), float(max(bases.max(), tops[0] + 1))
    height = (bottom - top) / BANDS
    middles = top + (np.arange(BANDS) + 0.5) * height
    last = np.searchsorted(tops, middles + height / 2, side="right") - 1
    return top, bottom, np.where(middles - height / 2 < bases[last], last, -1)

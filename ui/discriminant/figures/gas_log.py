"""A gas log drawn to scale: depths, curves, tests and layers, on screen and on paper."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QPen

from algorithms.arrays import Floats
from algorithms.discriminant.frontend import GasLog, Track
from algorithms.io.atomic import replacing
from algorithms.messages import tr
from algorithms.phrases import figure
from ui.discriminant.figures.palette import hues
from ui.widgets.theme import LIGHT, Colours, class_colour, tint

DPI = 96
HEADER = 62
DEPTH_WIDTH = 48
TEST_WIDTH = 46
LAYER_WIDTH = 104
MOST_DECADES = 5
LABELS_APART = 44
_CENTRE, _LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side
    for side in (Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


def pixels_per_unit(log: GasLog, scale: int) -> float:
    """For a scale of 1 to `scale`."""
    return DPI / 0.0254 / scale / log.metre


@dataclass(frozen=True)
class Sheet:
    """A stretch of a log in a rectangle."""

    log: GasLog
    width: float
    height: float
    top: float
    stretch: float
    """Pixels for each unit of depth."""
    shades: Colours
    chosen: int | None = None

    def y_of(self, depth: float) -> float:
        return HEADER + (depth - self.top) * self.stretch

    def depth_at(self, y: float) -> float:
        return self.top + (y - HEADER) / self.stretch

    def paint(self, painter: QPainter) -> None:
        log, font = self.log, QFont(painter.font())
        font.setPixelSize(11)
        painter.setFont(font)
        painter.fillRect(QRectF(0, 0, self.width, self.height), QColor(self.shades.surface))
        tests = self.width - TEST_WIDTH - LAYER_WIDTH
        edges = np.linspace(DEPTH_WIDTH, tests, len(log.tracks) + 1).tolist()
        self._text(painter, QRectF(0, 0, DEPTH_WIDTH, 16), tr("Depth"))
        self._text(painter, QRectF(0, 16, DEPTH_WIDTH, 14), log.unit, self.shades.muted)
        self._text(painter, QRectF(tests, 0, TEST_WIDTH, 16), tr("Tests"))
        self._text(painter, QRectF(tests + TEST_WIDTH, 0, LAYER_WIDTH, 16), tr("Well layers"))
        self._text(painter, QRectF(tests + TEST_WIDTH, 16, LAYER_WIDTH, 14), tr("blank: no show"), self.shades.muted)
        body = QRectF(0, HEADER, self.width, self.height - HEADER)
        painter.setClipRect(body)
        self._depths(painter, tests)
        self._intervals(painter, tests)
        painter.setClipping(False)
        for track, left, right in zip(log.tracks, edges, edges[1:], strict=False):
            self._track(painter, track, QRectF(left, HEADER, right - left, body.height()))
        painter.setPen(QColor(self.shades.muted))
        painter.drawLines([QLineF(x, 0, x, self.height) for x in (*edges, tests + TEST_WIDTH)])
        painter.drawLine(QLineF(0, HEADER, self.width, HEADER))

    def _text(
        self, painter: QPainter, place: QRectF, text: str, ink: str | QColor = "", side: Qt.AlignmentFlag = _CENTRE
    ) -> None:
        painter.setPen(QColor(ink or self.shades.text))
        painter.drawText(
            place, side, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(place.width()))
        )

    def _depths(self, painter: QPainter, right: float) -> None:
        least = LABELS_APART / self.stretch
        apart = next(size for each in (1, 2, 5, 10) if (size := each * 10.0 ** math.floor(math.log10(least))) >= least)
        for depth in np.arange(math.ceil(self.top / apart), self.depth_at(self.height) / apart) * apart:
            y = self.y_of(depth)
            painter.setPen(QColor(self.shades.border))
            painter.drawLine(QLineF(DEPTH_WIDTH, y, right, y))
            self._text(painter, QRectF(0, max(HEADER, y - 7), DEPTH_WIDTH - 4, 14), f"{depth:.10g}", side=_RIGHT)

    def _intervals(self, painter: QPainter, left: float) -> None:
        log = self.log
        inks = dict(zip(log.classes, map(class_colour, hues(log.classes)), strict=True))
        for top, base, name in log.tests:
            place = QRectF(left + 4, self.y_of(top), TEST_WIDTH - 8, max(1.0, (base - top) * self.stretch))
            painter.fillRect(place, inks.get(name, QColor(self.shades.muted)))
        layers = zip(log.intervals, log.layers["Fluid"], log.layers["Posterior"], strict=True)
        for at, ((top, base), name, chance) in enumerate(layers):
            ink = inks.get(name, QColor(self.shades.muted))
            band = QRectF(DEPTH_WIDTH, self.y_of(top), self.width - DEPTH_WIDTH, max(1.0, (base - top) * self.stretch))
            painter.fillRect(band, tint(ink, 34))
            painter.fillRect(QRectF(left + TEST_WIDTH, band.top(), 18, band.height()), ink)
            words = f"{name} {chance:.2f}" if name in inks else tr("No class")
            self._text(
                painter, QRectF(left + TEST_WIDTH + 22, band.center().y() - 7, LAYER_WIDTH - 22, 14), words, side=_LEFT
            )
            if at == self.chosen:
                painter.setPen(QPen(QColor(self.shades.highlight), 1.5))
                painter.drawRect(band.adjusted(0, 0, -1, 0))

    def _track(self, painter: QPainter, track: Track, place: QRectF) -> None:
        low, high = _ends(track)
        left, width = place.left() + 3, place.width() - 6
        self._text(painter, QRectF(left, 0, width, 16), track.title)
        for value, side in ((low, _LEFT), (high, _RIGHT)):
            self._text(
                painter,
                QRectF(left, HEADER - 15, width, 14),
                figure(10**value if track.logarithmic else value, 3),
                self.shades.muted,
                side,
            )
        painter.setPen(tint(self.shades.border, 150))
        grid = np.arange(low + 1, high) if track.logarithmic else np.linspace(low, high, 5)[1:-1]
        for x in left + width * (grid - low) / (high - low):
            painter.drawLine(QLineF(x, HEADER, x, self.height))
        first, last = np.searchsorted(self.log.depths, [self.top, self.depth_at(self.height)])
        shown = slice(max(0, first - 1), last + 1)
        depths, across = self.log.depths[shown], min(4, len(track.curves))
        for at, (name, values) in enumerate(track.curves.items()):
            ink = QColor(self.shades.text) if at == 0 else class_colour(at - 1)
            if len(track.curves) > 1:
                key = QRectF(left + at % across * width / across, 17 + at // across * 14, width / across, 14)
                self._text(painter, key, name, ink)
            x = left + width * ((_scaled(values[shown], track) - low) / (high - low)).clip(0, 1)
            # A stretch without readings is left open.
            joined = np.isfinite(x + np.roll(x, -1)) & (np.diff(depths, append=np.inf) <= 10 * self.log.step)
            if joined.any():
                painter.setClipRect(place)
                painter.setPen(QPen(ink, 1))
                y = HEADER + (depths - self.top) * self.stretch
                painter.drawPath(arrayToQPath(np.nan_to_num(x), y, connect=joined))
                painter.setClipping(False)


def _scaled(values: Floats, track: Track) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan)) if track.logarithmic else values


def _ends(track: Track) -> tuple[float, float]:
    """Whole decades, or from zero to a round number."""
    values = _scaled(np.concatenate(list(track.curves.values())), track)
    values = values[np.isfinite(values)]
    if not len(values):
        return 0, 1
    if track.logarithmic:
        decade = math.ceil(values.max())
        return min(decade - 1, max(decade - MOST_DECADES, math.floor(values.min()))), decade
    high = float(np.percentile(values, 99.9))
    size = 10.0 ** math.floor(math.log10(high)) if high > 0 else 1.0
    return 0, max(1, math.ceil(high / size)) * size


def write_pdf(log: GasLog, scale: int, path: Path) -> None:
    """A4 pages, true to scale when printed at full size."""
    stretch, foot = pixels_per_unit(log, scale), 20
    with replacing(path) as scratch:
        pdf = QPdfWriter(str(scratch))
        pdf.setResolution(DPI)
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        pdf.setPageMargins(QMarginsF(10, 10, 10, 10), QPageLayout.Unit.Millimeter)
        width, height = pdf.width(), pdf.height() - foot
        tops = np.arange(log.depths[0], log.depths[-1], (height - HEADER) / stretch).tolist()
        with QPainter(pdf) as painter:
            for page, top in enumerate(tops, start=1):
                if page > 1:
                    pdf.newPage()
                Sheet(log=log, width=width, height=height, top=top, stretch=stretch, shades=LIGHT).paint(painter)
                words = tr(
                    "{well}   Scale 1:{scale}   Page {page} of {pages}",
                    well=log.well,
                    scale=scale,
                    page=page,
                    pages=len(tops),
                )
                painter.drawText(QRectF(0, height, width, foot), _LEFT, words)
        del pdf

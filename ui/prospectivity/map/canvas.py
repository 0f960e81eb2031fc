"""One map: its cells, what is drawn over them, and the ways to move around it."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from algorithms.io.gis.crs import metres_per_unit
from algorithms.messages import message, tr
from algorithms.prospectivity import Result
from algorithms.prospectivity.frontend import Appearance, Grid, Map, ScoredMap, Status, peaks, share_text
from ui.plots.legend import Entry
from ui.plots.plot import Plot
from ui.prospectivity.map import key as map_key
from ui.prospectivity.map.appearance import stretched
from ui.prospectivity.map.image import MapImage
from ui.prospectivity.map.painting import TARGET
from ui.widgets.theme import LIGHT, Colours, colours

# The slash keeps these apart from the other overlays, which go by the names of the user's files.
DEPOSITS, TARGETS, RANKS, NAMES, HELD_OUT = "/deposits", "/targets", "/ranks", "/names", "/held out"
OVERLAYS = {
    DEPOSITS: message("Known deposits"),
    TARGETS: message("Targets"),
    RANKS: message("Target numbers"),
    NAMES: message("Deposit names"),
    HELD_OUT: message("Held-out percentiles"),
}
MOST_NAMES = 400
_HELD_OUT = (
    (message("Held out: top 10 %"), "#ffffff", 90, 101),
    (message("Held out: upper half"), "#ffab40", 50, 90),
    (message("Held out: lower half"), "#e53935", 0, 50),
)
NUMBERED = 10
PAPER_SHARPNESS = 3
MOST_DOTS = 3_000
_DOTS = (
    (message("Known deposit"), "#ffffff", (Status.USED,)),
    (message("Deposit sharing a cell"), "#7fd4ff", (Status.SHARING, Status.THINNED)),
    (message("Deposit lacking evidence"), "#ffab40", (Status.INCOMPLETE, Status.NO_EVIDENCE)),
    (message("Deposit outside the area"), "#e53935", (Status.OUTSIDE,)),
)
_LINES = ("#ff9d4d", "#9ad9ff", "#d8a7ff", "#b0b8c0", "#ff6b5e")
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_ZOOMS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class _Coordinates(pg.AxisItem):
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:.12g}" for value in values]

    def tickValues(self, low: float, high: float, size: float) -> Any:
        """One level of ticks, far enough apart for seven digits."""
        wanted = max(abs(high - low), 1e-9) * 85 / max(size, 1)
        power = 10.0 ** np.floor(np.log10(wanted))
        spacing = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= wanted)
        steps = np.arange(np.ceil(min(low, high) / spacing), max(low, high) / spacing)
        return [(spacing, (steps * spacing + 0.0).tolist())]


class MapCanvas(Plot):
    """A drag or the arrows pan; the wheel or + and - zoom; a click, or Enter at the centre, picks a cell."""

    picked = Signal(float, float)
    hovered = Signal(float, float)
    moved = Signal()

    def __init__(self, name: str, paper: bool = False) -> None:
        # PlotWidget hands unknown attributes to its plot, so these exist before it does.
        self._paper, self._fitted, self._shown = paper, True, list[tuple[Grid, Map]]()
        self._results: list[ScoredMap] = []
        self.appearance, self._settled = Appearance(), True
        super().__init__(zoomable=True, grid=False, axisItems={side: _Coordinates(side) for side in ("left", "bottom")})
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.box = self.plotItem.vb
        self.box.setAspectLocked(True)
        self.box.disableAutoRange()
        self.plotItem.getAxis("left").setWidth(62)
        self._image, self._mark = MapImage(PAPER_SHARPNESS if paper else 1), QGraphicsRectItem()
        self._mark.setZValue(9)
        self._mark.setPen(pg.mkPen("#00e5ff", width=2))
        self._drawn: list[Any] = []
        self._numbers: list[Any] = []
        self._symbols: list[Entry] = []
        self._target_symbol: list[Entry] = []
        self._overlays: Collection[str] = ()
        self._beneath, self._sketch = (
            MapImage(PAPER_SHARPNESS if paper else 1),
            pg.PlotCurveItem(pen=pg.mkPen("#00e5ff", width=2)),
        )
        self._beneath.setZValue(-1)
        self._sketch.setZValue(9)
        self._names: list[QGraphicsSimpleTextItem] = []
        self.box.sigRangeChanged.connect(self._thin_names)
        for item in (self._beneath, self._image, self._mark, self._sketch):
            self.box.addItem(item, ignoreBounds=True)
        self.box.sigRangeChangedManually.connect(self._note_move)
        self.box.sigResized.connect(self._keep_fitted)
        self.box.sigResized.connect(self._thin_names)
        self.scene().sigMouseClicked.connect(self._click)
        self.scene().sigMouseMoved.connect(self._hover)

    @property
    def shades(self) -> Colours:
        return LIGHT if self._paper else colours()

    def restyle(self) -> None:
        self.setBackground(self.shades.surface)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setPen(self.shades.muted)
            self.plotItem.getAxis(side).setTextPen(self.shades.muted)

    @property
    def is_zoomed(self) -> bool:
        return not self._fitted

    @property
    def _colours(self) -> str:
        return self.appearance.colours or ("CET-D1" if self._shown[0][1].diverging else "")

    def show_cells(self, grid: Grid, shown: Map) -> None:
        """A map with nothing drawn over it."""
        elsewhere = not self._shown or self._shown[0][0].bounds != grid.bounds
        self._shown = [(grid, stretched(shown, grid, self.appearance.stretch))]
        self._image.show_map(*self._shown[0], self._colours, self.appearance.hillshade)
        for item in (*self._drawn, *self._numbers, *self._names):
            self.box.removeItem(item)
        self._drawn, self._numbers, self._symbols, self._names = [], [], [], []
        if elsewhere:
            self.mark(None)
            self.show_all()

    def show_beneath(self, beneath: Map | None) -> None:
        """Another map in grey relief, seen through the one on show."""
        grid = self._shown[0][0]
        self._beneath.show_map(grid, beneath and stretched(beneath, grid, "equal"), "CET-L1", hillshade=True)

    def fade(self, opacity: float) -> None:
        self._image.setOpacity(opacity)

    def sketch(self, corners: Sequence[tuple[float, float]]) -> None:
        self._sketch.setData(*np.array([*corners, *corners[:1]]).reshape(-1, 2).T)

    def show_map(self, result: ScoredMap, shown: Map, overlays: Collection[str] = (DEPOSITS, TARGETS)) -> None:
        self._results, self._overlays, self.appearance = [result], overlays, result.study.appearance
        self.show_cells(result.grid, shown)
        self._draw_features(result)
        if HELD_OUT in overlays and result.deposits and result.test:
            points, percentiles = result.grid.to_map(result.deposits.points), result.test.percentiles
            for words, colour, low, high in _HELD_OUT:
                self._draw_dots(str(words), colour, points[(percentiles >= low) & (percentiles < high)], 8)
        elif DEPOSITS in overlays:
            self._draw_sites(result)
        if RANKS in overlays and not shown.ranked:
            self._draw_numbers(result)
        for height, item in enumerate((*self._drawn, *self._numbers), start=1):
            item.setZValue(height / 100)
            self.box.addItem(item, ignoreBounds=True)
        self.show_threshold(result.study.targets.top)
        if NAMES in overlays:
            self._draw_names(result)

    def show_threshold(self, top: float) -> None:
        """Outline the targets or, while `top` is not yet the study's, all the ground above it."""
        if not self._results or TARGETS not in self._overlays:
            self._target_symbol = []
            self._image.outline(None)
            return
        result, shown = self._results[0], self._shown[0][1]
        ranked = shown.ranked or result.scores
        cut, share = ranked.cut(top / 100)
        settled = top == result.study.targets.top and not shown.ranked
        pyramid, least = (result.targets.pyramid, np.float64(1)) if settled else (ranked.pyramid, np.float64(cut))
        self._image.outline(lambda rows, columns: peaks(pyramid, rows, columns) >= least)
        words = (
            tr("Targets (top {share_text})", share_text=share_text(share))
            if settled
            else tr("Top {share_text} of the area", share_text=share_text(share))
        )
        self._target_symbol = [Entry(words, QColor(TARGET), "box")]
        self._settled = settled
        for number in self._numbers:
            number.setVisible(settled)
        if settled:
            self._thin_names()

    def mark(self, box: Sequence[float] | None) -> None:
        west, south, east, north = (0, 0, 0, 0) if box is None else box
        self._mark.setRect(west, south, east - west, north - south)
        self._mark.setVisible(box is not None)

    def show_all(self) -> None:
        self._fitted = True
        self._keep_fitted()
        self.moved.emit()

    def zoom_to(self, box: Sequence[float]) -> None:
        if self._shown and np.isfinite(box).all():
            margin = max(0.4 * max(box[2] - box[0], box[3] - box[1]), 12 * self._shown[0][0].step)
            self.box.setRange(xRange=(box[0] - margin, box[2] + margin), yRange=(box[1] - margin, box[3] + margin))
            self._note_move()

    def show_at(self, centre: tuple[float, float], per_pixel: float) -> None:
        self._fitted = False
        self.box.setLimits(minXRange=None, minYRange=None, maxXRange=None, maxYRange=None)
        width, height = self.box.width() * per_pixel, self.box.height() * per_pixel
        self.box.setRange(QRectF(centre[0] - width / 2, centre[1] - height / 2, width, height), padding=0)

    def follow(self, other: MapCanvas) -> None:
        self._fitted = other._fitted
        self._keep_fitted() if self._fitted else self.box.setRange(other.box.viewRect(), padding=0)

    def drawForeground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        area = self.box.sceneBoundingRect()
        if not self._shown or area.width() < map_key.WIDTH + 20:
            return
        grid, shown = self._shown[0]
        font = self.font()
        font.setPixelSize(11)
        painter.save()
        painter.setFont(font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        symbols = (
            [*self._target_symbol, *self._symbols]
            if self._paper or map_key.is_wide(area) or HELD_OUT in self._overlays
            else self._target_symbol
        )
        map_key.paint_legend(painter, area, shown, symbols, self.shades, self._colours)
        units = self.box.viewRect().width() / area.width()
        map_key.paint_scale(painter, area, units * metres_per_unit(grid.crs), self.shades)
        painter.restore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, view = Qt.Key(event.key()), self.box.viewRect()
        if key in _ARROWS:
            self.box.translateBy(x=_ARROWS[key][0] * view.width() / 10, y=_ARROWS[key][1] * view.height() / 10)
        elif key in _ZOOMS:
            self.box.scaleBy((_ZOOMS[key], _ZOOMS[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit(view.center().x(), view.center().y())
            return
        else:
            event.ignore()
            return
        self._note_move()

    def _keep_fitted(self) -> None:
        """The whole grid, clear of the legend."""
        if self._shown:
            grid, width, height = self._shown[0][0], max(self.box.width(), 1), max(self.box.height(), 1)
            west, south, east, north = grid.bounds
            reach = 10 * max(east - west, north - south)
            self.box.setLimits(
                minXRange=4 * grid.step,
                minYRange=4 * grid.step,
                maxXRange=reach * max(1, width / height),
                maxYRange=reach * max(1, height / width),
            )
            if self._fitted:
                kept, foot = map_key.clear_of_legend(self.box.sceneBoundingRect())
                scale = 1.03 * max((east - west) / (width - kept), (north - south) / (height - foot))
                left, bottom = (west + east - (width - kept) * scale) / 2, (south + north - (height + foot) * scale) / 2
                self.box.setRange(QRectF(left, bottom, width * scale, height * scale), padding=0)

    def _note_move(self) -> None:
        self._fitted = False
        self.moved.emit()

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.box.sceneBoundingRect().contains(event.scenePos()):
            place = self.box.mapSceneToView(event.scenePos())
            self.picked.emit(place.x(), place.y())

    def _hover(self, position: Any) -> None:
        place = self.box.mapSceneToView(position)
        self.hovered.emit(place.x(), place.y())

    def _draw_features(self, result: ScoredMap) -> None:
        for at, overlay in enumerate(result.overlays):
            if overlay.name in self._overlays:
                colour, points = _LINES[at % len(_LINES)], overlay.segments.reshape(-1, 2)
                if overlay.dimension:
                    lines = QGraphicsPathItem(pg.arrayToQPath(*points.T, connect="pairs"))
                    lines.setPen(pg.mkPen(colour, width=1))
                    self._drawn.append(lines)
                    self._symbols.append(Entry(overlay.name, QColor(colour), "line"))
                else:
                    self._draw_dots(overlay.name, colour, points[::2], 4)

    def _draw_sites(self, result: ScoredMap) -> None:
        if result.deposits is None:
            return
        table, grid = result.deposits.table, result.grid
        if isinstance(result, Result) and result.study.model.training == "sites":
            self._draw_dots(
                tr("Non-deposit site"), "#78838e", grid.to_map(grid.centres(result.posterior.fitted.barren.cells)), 5
            )
        for words, colour, states in _DOTS:
            self._draw_dots(
                str(words),
                colour,
                table.loc[table["Status"].isin(states), ["X", "Y"]].to_numpy(),
                7 if len(table) < 100 else 5,
            )

    def _draw_dots(self, words: str, colour: str, points: Any, size: int) -> None:
        points = points[np.isfinite(points).all(axis=1)][:: len(points) // MOST_DOTS + 1]
        if len(points):
            self._drawn.append(
                pg.ScatterPlotItem(
                    pos=points, size=size, brush=colour, pen=pg.mkPen("#101418", width=0.8), useCache=not self._paper
                )
            )
            self._symbols.append(Entry(words, QColor(colour), "dot"))

    def _draw_names(self, result: ScoredMap) -> None:
        if sites := result.deposits:
            for name, (x, y) in zip(sites.names[:MOST_NAMES], sites.table[["X", "Y"]].to_numpy(), strict=False):
                self._names.append(label := QGraphicsSimpleTextItem(f" {name} "))
                label.setFlag(label.GraphicsItemFlag.ItemIgnoresTransformations)
                label.setFont(self.font())
                label.setBrush(QColor("#ffffff"))
                backing = QGraphicsRectItem(label.boundingRect(), label)
                backing.setFlag(label.GraphicsItemFlag.ItemStacksBehindParent)
                backing.setPen(pg.mkPen(None))
                backing.setBrush(QColor(16, 20, 24, 130))
                label.setPos(x, y)
                self.box.addItem(label, ignoreBounds=True)
                label.setZValue(8)
            self._thin_names()

    def _thin_names(self, *_: object) -> None:
        """A name or number that would cover an earlier one waits for a closer zoom."""
        for labels in (self._numbers if self._settled else [], self._names):
            taken: list[QRectF] = []
            for label in labels:
                box = label.boundingRect().translated(self.box.mapViewToScene(label.pos()))
                label.setVisible(not any(map(box.intersects, taken)))
                if label.isVisible():
                    taken.append(box)

    def _draw_numbers(self, result: ScoredMap) -> None:
        for rank, x, y in result.targets.table[["Rank", "X", "Y"]].head(NUMBERED).itertuples(index=False):
            number = pg.TextItem(str(rank), color="#ffffff", anchor=(-0.25, 1.1), fill=pg.mkBrush("#c2185b"))
            font = self.font()
            font.setPixelSize(10)
            font.setBold(True)
            number.setFont(font)
            number.textItem.document().setDocumentMargin(2)
            number.setPos(x, y)
            self._numbers.append(number)

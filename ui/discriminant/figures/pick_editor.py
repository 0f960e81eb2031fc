"""A gas log on screen, whose picks can be dragged."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from algorithms.discriminant.frontend import GasLog
from algorithms.messages import tr
from ui.discriminant.figures.gas_log import HEADER, Sheet, pixels_per_unit
from ui.plots.pictures import offer_picture
from ui.widgets.theme import colours

GRIP = 4
Interval = tuple[float, float]


class PickEditor(QAbstractScrollArea):
    """Drag a top or base to move it, drag on empty log to add a pick, and double-click one to split it."""

    edited = Signal(str, object)
    """Words for the undo list, and the well's intervals."""
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.log: GasLog | None = None
        self.chosen: int | None = None
        self._scale: int | None = None
        self._anchor: float | None = None
        """The end of the dragged interval that stays put."""
        self._moved: int | None = None
        self._draft: Interval | None = None
        self.setAccessibleName(tr("Gas log"))
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(24)
        offer_picture(self)

    def show_log(self, log: GasLog, scale: int | None) -> None:
        """With no scale the whole well is fitted in."""
        same = self.log is not None and (self.log.table, self.log.well) == (log.table, log.well)
        top = self.sheet.top if same else log.depths[0]
        self.log, self._scale, self.chosen, self._draft = log, scale, None, None
        self._fit()
        self.verticalScrollBar().setValue(round((top - log.depths[0]) * self.sheet.stretch))
        self.viewport().update()

    def choose(self, layer: int | None) -> None:
        self.chosen = layer
        if self.log and layer is not None:
            y, bar = self.sheet.y_of(sum(self.log.intervals[layer]) / 2), self.verticalScrollBar()
            if not HEADER < y < self.viewport().height():
                bar.setValue(bar.value() + round(y - self.viewport().height() / 2))
        self.viewport().update()

    @property
    def sheet(self) -> Sheet:
        assert self.log
        log, size = self.log, self.viewport().size()
        whole = max(1, size.height() - HEADER) / (log.depths[-1] + log.step - log.depths[0])
        stretch = pixels_per_unit(log, self._scale) if self._scale else whole
        top = log.depths[0] + self.verticalScrollBar().value() / stretch
        return Sheet(
            log=log,
            width=size.width(),
            height=size.height(),
            top=top,
            stretch=stretch,
            shades=colours(),
            chosen=self.chosen,
        )

    def delete_chosen(self) -> None:
        if self.log and self.chosen is not None:
            self.edited.emit(tr("Delete a pick"), self._others(self.chosen))

    def split_chosen(self, depth: float | None = None) -> None:
        if self.log and self.chosen is not None:
            top, base = self.log.intervals[self.chosen]
            cut = self._snapped((top + base) / 2 if depth is None else depth)
            if top < cut < base:
                self.edited.emit(tr("Split a pick"), [*self._others(self.chosen), (top, cut), (cut, base)])

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.log:
            return
        sheet = self.sheet
        with QPainter(self.viewport()) as painter:
            (replace(sheet, chosen=None) if self._draft else sheet).paint(painter)
            if self._draft:
                top, base = (round(sheet.y_of(depth)) for depth in self._draft)
                painter.setPen(colours().highlight)
                painter.drawRect(0, top, self.viewport().width() - 1, base - top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y()
        if not self.log or y < HEADER or event.button() != Qt.MouseButton.LeftButton:
            return
        depth = self.sheet.depth_at(y)
        inside = next((at for at, (top, base) in enumerate(self.log.intervals) if top <= depth <= base), None)
        self._moved, self._anchor = self._edge_at(y) or (None, self._snapped(depth) if inside is None else None)
        self.choose(inside if self._moved is None else self._moved)
        if self.chosen is not None:
            self.picked.emit(self.chosen)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        y = event.position().y()
        if self.log and self._anchor is not None:
            # A pick stops at its neighbours.
            others, anchor = self._others(self._moved), self._anchor
            least = max([self.log.depths[0], *(base for top, base in others if top < anchor)])
            most = min([self.log.depths[-1] + self.log.step, *(top for top, _ in others if top >= anchor)])
            depth = float(min(most, max(least, self._snapped(self.sheet.depth_at(y)))))
            self._draft = min(anchor, depth), max(anchor, depth)
            self.viewport().update()
        elif self.log:
            self.viewport().setCursor(Qt.CursorShape.SizeVerCursor if self._edge_at(y) else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        draft, self._anchor, self._draft = self._draft, None, None
        if self.log and draft and draft[0] < draft[1] and draft not in self.log.intervals:
            self.edited.emit(
                tr("Add a pick") if self._moved is None else tr("Move a pick"), [*self._others(self._moved), draft]
            )
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.log:
            self.split_chosen(self.sheet.depth_at(event.position().y()))

    def _edge_at(self, y: float) -> tuple[int, float] | None:
        """The pick with an end at this height, and its other end."""
        sheet = self.sheet
        ends = [
            (abs(sheet.y_of(end) - y), at, other)
            for at, interval in enumerate(sheet.log.intervals)
            for end, other in (interval, interval[::-1])
        ]
        return min(ends)[1:] if ends and min(ends)[0] <= GRIP else None

    def _others(self, layer: int | None) -> list[Interval]:
        assert self.log
        return [interval for at, interval in enumerate(self.log.intervals) if at != layer]

    def _snapped(self, depth: float) -> float:
        assert self.log
        return float(self.log.depths[abs(self.log.depths - depth).argmin()])

    def _fit(self) -> None:
        if self.log:
            height, bar = self.viewport().height() - HEADER, self.verticalScrollBar()
            length = (self.log.depths[-1] + self.log.step - self.log.depths[0]) * self.sheet.stretch
            bar.setRange(0, max(0, round(length - height)) if self._scale else 0)
            bar.setPageStep(height)

"""The map, with its list of layers, a second map beside it, and the evidence of a picked cell."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from algorithms.phrases import figure
from algorithms.prospectivity import Result, maps_of
from algorithms.prospectivity.maps import Map
from ui.controls import Choice, column, named, row
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel, above, beside
from ui.prospectivity.map_canvas import DEPOSITS, RANKS, TARGETS, MapCanvas
from ui.prospectivity.threshold import Threshold, ThresholdBar
from ui.text import Label, Line, markup
from ui.view import View

KEY = Qt.ItemDataRole.UserRole
HINT = "Click the map to see a cell's evidence."
CELL_STYLES = {
    "Adds": Column("+.2f", "How much higher the logit of the score is than with ordinary values of this layer."),
    "Weight": Column("+.2f", "The layer's weight of evidence here."),
}


class MapView(View[Result]):
    def __init__(self, threshold: Threshold) -> None:
        super().__init__()
        self._maps: dict[str, Map] = {}
        self._picked: tuple[float, float] | None = None
        self._ticked = {DEPOSITS: True, TARGETS: True}
        self.canvas, self.second = MapCanvas("Map"), MapCanvas("Second map")
        self.layers, self.overlays = named(QListWidget(), "Map layers"), named(QListWidget(), "Overlays")
        for entries in (self.layers, self.overlays):
            entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            entries.setMinimumHeight(40)
        self.layers.currentRowChanged.connect(self._draw_maps)
        self.overlays.itemChanged.connect(self._tick)
        self.other = Choice("Second map", width=12)
        self.other.chosen.connect(self._draw_maps)
        self.meaning, self.position = Line(role="muted"), Label(role="muted")
        self.cell, self.scores = FrameTable("Cell"), Label(HINT, wrap=True)
        self.bar = ThresholdBar(threshold)
        self._first, self._second = Panel("Map", self.canvas), Panel("Second map", self.second)
        self._second.hide()
        self.cell.hide()
        for canvas, twin in ((self.canvas, self.second), (self.second, self.canvas)):
            canvas.picked.connect(self.pick)
            canvas.hovered.connect(self._hover)
            canvas.moved.connect(lambda canvas=canvas, twin=twin: twin.follow(canvas))
            threshold.moved.connect(canvas.show_threshold)
        lists = column(
            (self.layers, 9), row(Label("Beside it", "muted"), (self.other, 1)), (self.overlays, 5), spacing=4
        )
        self._side = above((Panel("Show", lists), 9), (Panel("Cell", column(self.scores, (self.cell, 9), None)), 2))
        self._side.setMinimumWidth(190)
        notes = row((self.meaning, 1), self.position)
        notes.setContentsMargins(8, 0, 4, 0)
        maps = column((row((self._first, 1), (self._second, 1)), 1), notes, spacing=3)
        column((beside((maps, 5), (self._side, 2)), 1), self.bar, spacing=3, into=self)

    @property
    def shown_key(self) -> str:
        return str(item.data(KEY)) if (item := self.layers.currentItem()) else "posterior"

    @property
    def shown_overlays(self) -> list[str]:
        return [name for name, ticked in self._ticked.items() if ticked]

    def key_in(self, result: Result) -> str:
        """The map on show, or the posterior if the result has no such map."""
        return self.shown_key if self.shown_key in maps_of(result) else "posterior"

    def draw(self, result: Result) -> None:
        wanted, self._maps = self.shown_key, maps_of(result)
        titles = {key: each.title for key, each in self._maps.items()}
        self.other.offer({"": "Nothing", **titles})
        for entries in (self.layers, self.overlays):
            entries.blockSignals(True)
            entries.clear()
        for key, each in self._maps.items():
            item = QListWidgetItem(each.title, self.layers)
            item.setData(KEY, key)
            item.setToolTip(markup(each.meaning or each.title))
        self.layers.setCurrentRow(list(titles).index(wanted) if wanted in titles else 0)
        for name in dict.fromkeys((DEPOSITS, TARGETS, RANKS, *(overlay.name for overlay in result.overlays))):
            item = QListWidgetItem(name, self.overlays)
            item.setSizeHint(QSize(0, 19))
            item.setCheckState(Qt.CheckState.Checked if self._ticked.get(name) else Qt.CheckState.Unchecked)
        for entries in (self.layers, self.overlays):
            entries.blockSignals(False)
        self.bar.show_result(result)
        self._draw_maps()
        if self._picked:
            self.pick(*self._picked)

    def pick(self, x: float, y: float) -> None:
        if (result := self.subject) is None:
            return
        cell = result.cell_at(x, y)
        if cell is not None and self.cell.isHidden():
            self._side.setSizes([1300, 1000])
        self._picked = None if cell is None else (x, y)
        self.cell.setVisible(cell is not None)
        self.cell.show_frame(pd.DataFrame() if cell is None else result.cell_table(cell), CELL_STYLES)
        self.cell.setColumnWidth(0, max(70, self.cell.viewport().width() - sum(map(self.cell.columnWidth, (1, 2, 3)))))
        box = None
        if cell is None:
            self.scores.setText(HINT)
        else:
            score, percentile, spread = (self._value(key, cell) for key in ("posterior", "percentile", "uncertainty"))
            self.scores.setText(f"Score {score:.3f}, percentile {percentile:.1f}, uncertainty {spread:.2f}")
            centre = result.grid.to_map(result.grid.centres(np.array([cell])))[0]
            box = [*(centre - result.grid.step / 2), *(centre + result.grid.step / 2)]
        for canvas in (self.canvas, self.second):
            canvas.mark(box)

    def _value(self, key: str, cell: int) -> float:
        assert self.subject
        row, column = divmod(cell, self.subject.grid.width)
        return float(self._maps[key].read(slice(row, row + 1), slice(column, column + 1))[0, 0])

    def _hover(self, x: float, y: float) -> None:
        text = f"X {x:.0f}   Y {y:.0f}"
        if self.subject and self._maps and (cell := self.subject.cell_at(x, y)) is not None:
            value, classes = self._value(self.shown_key, cell), self._maps[self.shown_key].classes
            text += f"   {classes[int(value)][:40] if classes and not np.isnan(value) else figure(value, 3)}"
        self.position.setText(text)

    def _tick(self, item: QListWidgetItem) -> None:
        self._ticked[item.text()] = item.checkState() == Qt.CheckState.Checked
        self._draw_maps()

    def _draw_maps(self) -> None:
        if (result := self.subject) is None or not self._maps:
            return
        first, second = self._maps[self.shown_key], self._maps.get(self.other.value())
        self._first.title.setText(first.title)
        self.meaning.setText(first.meaning)
        self.canvas.show_map(result, first, self.shown_overlays)
        self._second.setVisible(second is not None)
        if second:
            self._second.title.setText(second.title)
            self.second.blockSignals(True)
            self.second.show_map(result, second, self.shown_overlays)
            self.second.blockSignals(False)
            self.second.follow(self.canvas)

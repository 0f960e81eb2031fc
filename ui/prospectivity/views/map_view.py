"""The map, with its list of layers, a second map beside it, and the evidence of a picked cell."""

from functools import partial
from typing import cast

import numpy as np
import pandas as pd
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QHeaderView, QListWidget, QListWidgetItem, QSlider

from algorithms.messages import message, tr
from algorithms.phrases import figure
from algorithms.prospectivity import Outline, maps_of
from algorithms.prospectivity.frontend import Map, ScoredMap
from ui.prospectivity.map.appearance import AppearanceBar
from ui.prospectivity.map.canvas import DEPOSITS, HELD_OUT, NAMES, OVERLAYS, TARGETS, MapCanvas
from ui.prospectivity.map.threshold import ThresholdBar, ThresholdView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, Option, button, column, menu_button, named, row
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Label, Line, markup

KEY = Qt.ItemDataRole.UserRole
HINT = message("Click the map to see a cell's evidence.")
CELL_STYLES = {
    "Adds": ColumnStyle(
        "+.2f", message("How much higher the logit of the score is than with ordinary values of this layer.")
    ),
    "Weight": ColumnStyle("+.2f", message("The layer's weight of evidence here.")),
}


class MapView(ThresholdView):
    outlined = Signal(object)
    """A new Outline, or None to clear them all."""
    restyled = Signal(object)

    def build(self) -> None:
        self._maps: dict[str, Map] = {}
        self._picked: tuple[float, float] | None = None
        self._ticked = {DEPOSITS: True, TARGETS: True}
        self._panels: list[Panel] = []
        self.canvases: list[MapCanvas] = []
        self._row = row()
        self._corners: list[tuple[float, float]] | None = None
        self._excluding = False
        self.beneath = Choice(tr("Map beneath"), width=12, key="map beneath")
        self.opacity = named(QSlider(Qt.Orientation.Horizontal), tr("Opacity"), key="opacity")
        self.opacity.setRange(0, 100)
        self.opacity.setValue(60)
        self.opacity.setFixedWidth(70)
        drawing = [
            Option("study area", tr("Draw a study area"), partial(self._start_drawing, False)),
            Option("exclusion", tr("Draw an exclusion"), partial(self._start_drawing, True)),
            Option("clear", tr("Clear the drawings"), lambda: self.outlined.emit(None)),
        ]
        self._finish = button(tr("Finish"), self._finish_drawing, role="primary", key="finish drawing")
        self._finish.hide()
        self.look = AppearanceBar(
            self.beneath, self.opacity, menu_button(tr("Draw"), drawing, key="draw"), self._finish
        )
        self.look.changed.connect(self.restyled)
        self.beneath.chosen.connect(self._draw_maps)
        self.opacity.valueChanged.connect(self._fade)
        self._add_canvas(tr("Map"))
        self.layers, self.overlays = named(QListWidget(), tr("Map layers")), named(QListWidget(), tr("Overlays"))
        for entries in (self.layers, self.overlays):
            entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            entries.setMinimumHeight(40)
        self.layers.currentRowChanged.connect(self._draw_maps)
        self.overlays.itemChanged.connect(self._tick)
        self.other = Choice(tr("Second map"), width=12, key="second map")
        self.other.chosen.connect(self._draw_maps)
        self.meaning, self.position = Line(role="muted"), Label(role="muted")
        self.cell, self.scores = FrameTable(tr("Cell")), Label(HINT, wrap=True)
        self.bar = ThresholdBar(self.threshold)
        self.cell.hide()
        lists = column(
            (self.layers, 9), row(Label(tr("Beside it"), "muted"), (self.other, 1)), (self.overlays, 5), spacing=4
        )
        self._side = above(
            (Panel(tr("Show"), lists), 9), (Panel(tr("Cell"), column(self.scores, (self.cell, 9), None)), 2)
        )
        self._side.setMinimumWidth(190)
        notes = row((self.meaning, 1), self.position)
        notes.setContentsMargins(8, 0, 4, 0)
        maps = column(self.look, (self._row, 1), notes, spacing=3)
        column((beside((maps, 5), (self._side, 2)), 1), self.bar, spacing=3, into=self)

    @property
    def shown_key(self) -> str:
        return str(item.data(KEY)) if (item := self.layers.currentItem()) else "posterior"

    @property
    def shown_overlays(self) -> list[str]:
        return [name for name, ticked in self._ticked.items() if ticked]

    def key_in(self, result: ScoredMap) -> str:
        """The map on show, or the posterior if the result has no such map."""
        return self.shown_key if self.shown_key in maps_of(result) else "posterior"

    def draw(self, result: ScoredMap) -> None:
        wanted, self._maps = self.shown_key, maps_of(result)
        titles = {key: each.title for key, each in self._maps.items()}
        self.other.offer({"": tr("Nothing"), **titles})
        self.beneath.offer(
            {"": tr("Nothing beneath"), **{key: tr("Over {title}", title=title) for key, title in titles.items()}}
        )
        for entries in (self.layers, self.overlays):
            entries.blockSignals(True)
            entries.clear()
        for key, each in self._maps.items():
            item = QListWidgetItem(each.title, self.layers)
            item.setData(KEY, key)
            item.setToolTip(markup(each.meaning or each.title))
        self.layers.setCurrentRow(list(titles).index(wanted) if wanted in titles else 0)
        lacking = [*([] if result.deposits else [DEPOSITS, NAMES]), *([] if result.test else [HELD_OUT])]
        own = [name for name in OVERLAYS if name not in lacking]
        for name in dict.fromkeys((*own, *(overlay.name for overlay in result.overlays))):
            item = QListWidgetItem(str(OVERLAYS.get(name, name)), self.overlays)
            item.setData(KEY, name)
            item.setSizeHint(QSize(0, 19))
            item.setCheckState(Qt.CheckState.Checked if self._ticked.get(name) else Qt.CheckState.Unchecked)
        for entries in (self.layers, self.overlays):
            entries.blockSignals(False)
        self.bar.show_result(result)
        self.look.show_appearance(result.study.appearance)
        self._draw_maps()

    def _start_drawing(self, excluding: bool) -> None:
        self._corners, self._excluding = [], excluding
        self.meaning.setText(tr("Click each corner, then Finish."))
        self._finish.show()

    def _finish_drawing(self) -> None:
        corners, self._corners = self._corners or [], None
        self._finish.hide()
        self.canvases[0].sketch([])
        self._draw_maps()
        if self.subject and len(corners) >= 3:
            self.outlined.emit(Outline(corners=corners, crs=self.subject.grid.crs, excluded=self._excluding))

    def _click(self, x: float, y: float) -> None:
        if self._corners is None:
            self.pick(x, y)
        else:
            self._corners.append((x, y))
            self.canvases[0].sketch(self._corners)

    def pick(self, x: float, y: float) -> None:
        if (result := self.subject) is None:
            return
        cell = result.cell_at(x, y)
        if cell is not None and self.cell.isHidden():
            self._side.setSizes([1300, 1000])
        self._picked = None if cell is None else (x, y)
        self.cell.setVisible(cell is not None)
        table = pd.DataFrame() if cell is None else result.cell_table(cell)
        # There is room for what the layers add to one model: that of the map on show.
        unwanted = "Adds" if self.shown_key.startswith("wofe") else "Weight"
        self.cell.show_frame(table.drop(columns=unwanted, errors="ignore"), CELL_STYLES)
        if cell is not None:
            self.cell.setColumnWidth(1, min(self.cell.columnWidth(1), 84))
            self.cell.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        box = None
        if cell is None:
            self.scores.setText(HINT)
        else:
            score, percentile = (self._value(key, cell) for key in ("posterior", "percentile"))
            said = tr("Score {score:.3f}, percentile {percentile:.1f}", score=score, percentile=percentile)
            if "uncertainty" in self._maps:
                said = tr("{scores}, uncertainty {spread:.2f}", scores=said, spread=self._value("uncertainty", cell))
            self.scores.setText(said)
            centre = result.grid.to_map(result.grid.centres(np.array([cell])))[0]
            box = [*(centre - result.grid.step / 2), *(centre + result.grid.step / 2)]
        for canvas in self.canvases:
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
        self._ticked[item.data(KEY)] = item.checkState() == Qt.CheckState.Checked
        self._draw_maps()

    def _draw_maps(self) -> None:
        if (result := self.subject) is None or not self._maps:
            return
        shown = [self._maps[key] for key in (self.shown_key, self.other.value()) if key]
        if len(shown) > len(self.canvases):
            self._add_canvas(tr("Second map"))
        self.opacity.setVisible(bool(self.beneath.value()))
        self.meaning.setText(shown[0].meaning)
        self._panels[-1].setVisible(len(shown) == len(self._panels))
        for panel, canvas, each in zip(self._panels, self.canvases, shown, strict=False):
            panel.title.setText(each.title)
            canvas.blockSignals(True)
            canvas.show_map(result, each, self.shown_overlays)
            canvas.show_beneath(self._maps.get(self.beneath.value()))
            canvas.blockSignals(False)
        self._fade()
        self._link(self.canvases[0])
        if self._picked:
            self.pick(*self._picked)

    def _fade(self) -> None:
        for canvas in self.canvases:
            canvas.fade(self.opacity.value() / 100 if self.beneath.value() else 1)

    def _add_canvas(self, name: str) -> None:
        self.canvases.append(canvas := MapCanvas(name))
        self._panels.append(Panel(name, canvas))
        cast(QBoxLayout, self._row.layout()).addWidget(self._panels[-1], 1)
        canvas.picked.connect(self._click)
        canvas.hovered.connect(self._hover)
        canvas.moved.connect(partial(self._link, canvas))
        self.threshold.moved.connect(canvas.show_threshold)

    def _link(self, leader: MapCanvas) -> None:
        for canvas in self.canvases:
            if canvas is not leader:
                canvas.follow(leader)

"""Weights of evidence, a layer at a time: its table, and its contrast with a threshold to drag."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from algorithms.prospectivity import Pattern, Result
from ui.controls import Choice, button, column, row
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel, above
from ui.plot import Plot, guide_pen
from ui.prospectivity.bars import clear_bars, draw_bars
from ui.text import Label, Line
from ui.theme import class_colour, colours, tint
from ui.view import View

WEIGHT_STYLES = {
    "Up to": Column(".7g"),
    "From": Column(".7g"),
    "W+": Column(".3f", "The weight inside the pattern: the log of how much denser deposits are there."),
    "s(W+)": Column(".3f", "The standard deviation of W+."),
    "W−": Column(".3f", "The weight outside the pattern."),
    "s(W−)": Column(".3f", "The standard deviation of W−."),
    "C": Column(".3f", "The contrast, W+ less W−."),
    "s(C)": Column(".3f", "The standard deviation of the contrast."),
    "C/s(C)": Column(".2f", "The studentised contrast; above 2 it is unlikely to be luck."),
    "Weight used": Column(".3f", "What this value or class adds to the logit."),
}
DIRECTIONS = {None: "Automatic", "ascending": "Low is favourable", "descending": "High is favourable"}
MOST_BARS = 9


class ContrastPlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.line = pg.InfiniteLine(movable=True)
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)

    def show_layer(self, result: Result, at: int) -> "ContrastPlot":
        layer, weights = result.stack.layers[at], result.weights.layers[at]
        table, least = weights.table, result.study.weights.confidence
        clear_bars(self)
        self.legend((-4, 1)).setColumnCount(2)
        self.legend().setVisible(not layer.categorical)
        if layer.categorical:
            order = np.argsort(-np.abs(table.studentised), kind="stable")[:MOST_BARS]
            order = order[np.argsort(-table.contrast[order], kind="stable")]
            self.label_axes("Contrast C of the clearest classes (pale ones are pooled)", "")
            brushes = [
                class_colour(int(table.contrast[k] < 0), 255 if abs(table.studentised[k]) >= least else 90)
                for k in order
            ]
            draw_bars(
                self, list(map(layer.label, layer.levels.highest[order].tolist())), table.contrast[order], brushes
            )
            return self
        values = weights.thresholds(layer.levels)
        # Once every deposit is inside the pattern, the contrast says no more.
        widest = table.area[table.deposits == table.deposits.max()].min()
        telling = (table.deposits > 0) & (table.area <= widest) & (table.area < table.area.max())
        telling |= np.arange(len(values)) == weights.chosen
        telling = telling if telling.sum() > 1 else np.ones(len(values), bool)
        self.label_axes(layer.title, "Contrast")
        dots = {"symbol": "o", "symbolSize": 5, "symbolPen": None} if telling.sum() < 40 else {}
        for index, (name, curve) in enumerate(
            (("Contrast C", table.contrast), ("Studentised C/s(C)", table.studentised))
        ):
            brush = {"symbolBrush": class_colour(index)} if dots else {}
            self.plot(
                values[telling],
                curve[telling],
                pen=pg.mkPen(class_colour(index), width=1.6),
                name=name,
                **dots,
                **brush,
            )
        self.addItem(pg.InfiniteLine(least, angle=0, pen=guide_pen()), ignoreBounds=True)
        self.line.setPen(pg.mkPen(colours().highlight, width=2))
        self.line.setHoverPen(pg.mkPen(colours().highlight, width=4))
        self.line.setBounds((values[0], values[-1]))
        self.line.setValue(values[weights.chosen or 0])
        self.addItem(self.line)
        heights = np.r_[0, table.contrast[telling], table.studentised[telling]]
        # Room for the legend above the curves.
        self.setYRange(heights.min(), heights.max() + 0.2 * np.ptp(heights) + 1e-9)
        self.plotItem.enableAutoRange(axis="x")
        return self


class WeightsView(View[Result]):
    pattern_chosen = Signal(str, object)
    """A layer's name and its new Pattern."""

    def build(self) -> None:
        self.layer, self.direction = Choice("Layer", width=18), Choice("Favourable side", DIRECTIONS, width=14)
        self.layer.chosen.connect(self.refresh)
        self.direction.chosen.connect(
            lambda side: self.pattern_chosen.emit(self.layer.value(), Pattern(direction=side))
        )
        self.contrast, self.table = ContrastPlot(), FrameTable("Weights")
        self.contrast.line.sigDragged.connect(lambda: self._preview(self._level()))
        self.contrast.line.sigPositionChangeFinished.connect(lambda: self._split(self._level()))
        self.split, self.verdict = Line(), Label(role="muted", wrap=True)
        self._adopt = button("Split at this row", self._split_at_row, tip="Make the selected row the threshold")
        self._reset = button(
            "Automatic threshold", lambda: self.direction.chosen.emit(self.direction.value()), role="link"
        )
        heading = row(self.layer, self.direction, (self.split, 1), self._reset, spacing=8)
        self._plot = Panel("Contrast", self.contrast)
        column(
            heading,
            (above((self._plot, 6), (Panel("Weights", self.table, self._adopt), 5)), 1),
            self.verdict,
            into=self,
        )

    def draw(self, result: Result) -> None:
        self.layer.offer([layer.name for layer in result.stack.layers])
        at = self.layer.currentIndex()
        weights, continuous = result.weights.layers[at], not result.stack.layers[at].categorical
        pattern = next(layer.pattern for layer in result.study.layers if layer.name == self.layer.value())
        self.direction.show_value(pattern.direction)
        for control in (self.direction, self._adopt):
            control.setVisible(continuous)
        self._reset.setVisible(continuous and pattern.threshold is not None)
        self._plot.title.setText("Contrast: drag the line to move the threshold" if continuous else "Contrast")
        self.contrast.show_layer(result, at)
        frame = result.weights_table(at)
        marked = Column(
            ".7g", shade=lambda row: tint(colours().highlight, 60) if frame.index[row] == weights.chosen else None
        )
        self.table.show_frame(frame, {**WEIGHT_STYLES, str(frame.columns[0]): marked})
        if weights.chosen is not None:
            self.table.select_rows([int(np.flatnonzero(frame.index == weights.chosen)[0])])
        self.split.setText(f"Favourable: {result.favourable(at)}")
        self.verdict.setText(result.weights.independence.verdict)

    def _thresholds(self) -> Any:
        assert self.subject
        at = self.layer.currentIndex()
        return self.subject.weights.layers[at].thresholds(self.subject.stack.layers[at].levels)

    def _level(self) -> int:
        return int(np.abs(self._thresholds() - self.contrast.line.value()).argmin())

    def _preview(self, level: int) -> None:
        assert self.subject
        table = self.subject.weights.layers[self.layer.currentIndex()].table
        share, held = table.area[level] / table.area.max(), table.deposits[level]
        self.split.setText(
            f"At {self._thresholds()[level]:.7g}: {held:.0f} deposits in {100 * share:.1f} % of the area, "
            f"C/s(C) {table.studentised[level]:.2f}"
        )

    def _split_at_row(self) -> None:
        for position in self.table.selected_rows()[:1]:
            self._split(int(self.table.frame.index[position]))

    def _split(self, level: int) -> None:
        if self.subject:
            direction = self.subject.weights.layers[self.layer.currentIndex()].direction
            self.pattern_chosen.emit(
                self.layer.value(), Pattern(direction=direction, threshold=self._thresholds()[level])
            )

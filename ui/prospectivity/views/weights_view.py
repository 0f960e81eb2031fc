"""Weights of evidence, a layer at a time: its table, and its contrast with a threshold to drag."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from algorithms.messages import message, tr
from algorithms.prospectivity import Pattern, Result
from ui.plots.bars import Bar
from ui.plots.legend import Entry, PlotLegend
from ui.plots.plot import guide_pen
from ui.prospectivity.views.layer_chart import LayerChart
from ui.prospectivity.views.trained_view import TrainedView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.panels import Panel, above
from ui.widgets.text import Label, Line, markup
from ui.widgets.theme import class_colour, colours, tint

WEIGHT_STYLES = {
    "Up to": ColumnStyle(".7g"),
    "From": ColumnStyle(".7g"),
    "W+": ColumnStyle(".3f", message("The weight inside the pattern: the log of how much denser deposits are there.")),
    "s(W+)": ColumnStyle(".3f", message("The standard deviation of W+.")),
    "W−": ColumnStyle(".3f", message("The weight outside the pattern.")),
    "s(W−)": ColumnStyle(".3f", message("The standard deviation of W−.")),
    "C": ColumnStyle(".3f", message("The contrast, W+ less W−.")),
    "s(C)": ColumnStyle(".3f", message("The standard deviation of the contrast.")),
    "C/s(C)": ColumnStyle(".2f", message("The studentised contrast; above 2 it is unlikely to be luck.")),
    "Weight used": ColumnStyle(".3f", message("What this value or class adds to the logit.")),
}
DIRECTIONS = {
    None: message("Automatic"),
    "ascending": message("Low is favourable"),
    "descending": message("High is favourable"),
}
MOST_DOTS = 40


class ContrastPlot(LayerChart):
    def __init__(self) -> None:
        super().__init__(tr("Contrast"), tr("Contrast C, clearest first; pale classes are pooled"))
        self.line, self._legend = pg.InfiniteLine(movable=True), PlotLegend(self.curve)
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)

    def show_layer(self, result: Result, at: int) -> ContrastPlot:
        categorical = result.stack.layers[at].categorical
        self.setCurrentWidget(self.bars if categorical else self.curve)
        if categorical:
            self._show_classes(result, at)
        else:
            self._show_curves(result, at)
        return self

    def _show_classes(self, result: Result, at: int) -> None:
        layer, table = result.stack.layers[at], result.weights.layers[at].table
        bars = []
        for k in np.argsort(-np.abs(table.studentised), kind="stable"):
            clear = abs(table.studentised[k]) >= result.study.weights.confidence
            colour = class_colour(int(table.contrast[k] < 0), 255 if clear else 90)
            bars.append(
                Bar(
                    layer.label(layer.levels.highest[k].item()),
                    f"{table.contrast[k]:.2f}",
                    [(table.contrast[k], colour)],
                )
            )
        self.bars.show_bars(bars)

    def _show_curves(self, result: Result, at: int) -> None:
        layer, weights, plot = result.stack.layers[at], result.weights.layers[at], self.curve
        table, least = weights.table, result.study.weights.confidence
        plot.plotItem.clear()
        values = weights.thresholds(layer.levels)
        # Once every deposit is inside the pattern, the contrast says no more.
        widest = table.area[table.deposits == table.deposits.max()].min()
        telling = (table.deposits > 0) & (table.area <= widest) & (table.area < table.area.max())
        telling |= np.arange(len(values)) == weights.chosen
        telling = telling if telling.sum() > 1 else np.ones(len(values), bool)
        plot.label_axes(layer.title, tr("Contrast"))
        for hue, curve in enumerate((table.contrast, table.studentised)):
            dots = {"symbol": "o", "symbolSize": 5, "symbolPen": None, "symbolBrush": class_colour(hue)}
            pen = pg.mkPen(class_colour(hue), width=1.6)
            plot.plot(values[telling], curve[telling], pen=pen, **(dots if telling.sum() < MOST_DOTS else {}))
        self._legend.show_entries(
            [Entry(tr("Contrast C"), class_colour(0), "line"), Entry(tr("Studentised C/s(C)"), class_colour(1), "line")]
        )
        plot.addItem(pg.InfiniteLine(least, angle=0, pen=guide_pen()), ignoreBounds=True)
        self.line.setPen(pg.mkPen(colours().highlight, width=2))
        self.line.setHoverPen(pg.mkPen(colours().highlight, width=4))
        self.line.setBounds((values[0], values[-1]))
        self.line.setValue(values[weights.chosen or 0])
        plot.addItem(self.line)
        heights = np.r_[0, table.contrast[telling], table.studentised[telling]]
        plot.setYRange(heights.min(), heights.max() + 1e-9)
        plot.plotItem.enableAutoRange(axis="x")


class WeightsView(TrainedView):
    pattern_chosen = Signal(str, object)
    """A layer's name and its new Pattern."""

    def build(self) -> None:
        self.layer, self.direction = Choice(tr("Layer"), width=18), Choice(tr("Favourable side"), DIRECTIONS, width=14)
        self.layer.chosen.connect(self.refresh)
        self.direction.chosen.connect(
            lambda side: self.pattern_chosen.emit(self.layer.value(), Pattern(direction=side))
        )
        self.contrast, self.table = ContrastPlot(), FrameTable(tr("Weights"))
        self.contrast.line.sigDragged.connect(lambda: self._preview(self._level()))
        self.contrast.line.sigPositionChangeFinished.connect(lambda: self._split(self._level()))
        self.split, self.verdict = Line(), Label(role="muted", wrap=True)
        self._adopt = button(tr("Split at this row"), self._split_at_row, tip=tr("Make the selected row the threshold"))
        self._reset = button(
            tr("Automatic threshold"),
            lambda: self.direction.chosen.emit(self.direction.value()),
            role="link",
            key="automatic threshold",
        )
        heading = row(self.layer, self.direction, (self.split, 1), self._reset, spacing=8)
        self._plot = Panel(tr("Contrast"), self.contrast)
        column(
            heading,
            (above((self._plot, 6), (Panel(tr("Weights"), self.table, self._adopt), 5)), 1),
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
        self._plot.title.setText(tr("Contrast: drag the line to move the threshold") if continuous else tr("Contrast"))
        self.contrast.show_layer(result, at)
        frame = result.weights_table(at)
        marked = ColumnStyle(
            ".7g", shade=lambda row: tint(colours().highlight, 60) if frame.index[row] == weights.chosen else None
        )
        self.table.show_frame(frame, {**WEIGHT_STYLES, str(frame.columns[0]): marked})
        if weights.chosen is None:
            self.table.scrollToTop()
        else:
            self.table.select_rows([int(np.flatnonzero(frame.index == weights.chosen)[0])])
        self.split.setText(tr("Favourable: {favourable}", favourable=result.favourable(at)))
        self.split.setToolTip(markup(self.split.text()))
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
            tr(
                "At {threshold:.7g}: {held:.0f} deposits in {share:.1f} % of the area, C/s(C) {studentised:.2f}",
                threshold=self._thresholds()[level],
                held=held,
                share=100 * share,
                studentised=table.studentised[level],
            )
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

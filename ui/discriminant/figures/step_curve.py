"""Wilks' lambda and the validated accuracy, step by step."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsLineItem

from algorithms.discriminant.frontend import FittedStage, StageRecord
from algorithms.messages import tr
from ui.plots.plot import Plot, guide_pen
from ui.widgets.text import markup
from ui.widgets.theme import colours


class StepCurve(Plot):
    step_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(tr("Step"))
        self._cursor = QGraphicsLineItem(0, -1, 0, 2)
        self.plotItem.getAxis("left").setTicks([[(value, f"{value:g}") for value in (0, 0.5, 1)]])
        self.setToolTip(markup(tr("The dashed line is the accuracy of always guessing the largest class.")))

    def show_stage(self, node: FittedStage, record: StageRecord) -> None:
        self.clear()
        shades, steps = colours(), np.arange(len(node.steps))
        wilks, counts = [step.separation.wilks for step in node.steps], node.rule.scatter.counts
        self.addItem(pg.InfiniteLine(counts.max() / counts.sum(), angle=0, pen=guide_pen()))
        for values, colour, name, side in (
            (record.accuracies, shades.accent, tr("Accuracy"), 1),
            (wilks, shades.warning, tr("Lambda"), 0),
        ):
            dots = {"symbol": "o", "symbolSize": 5, "symbolPen": None, "symbolBrush": colour}
            self.plot(steps, values, pen=pg.mkPen(colour, width=1.5), **(dots if len(steps) <= 30 else {}))
            label = pg.TextItem(name, colour, anchor=(side, 1))
            label.setPos(max(1, steps[-1]) * side, 1)
            self.addItem(label)
        ring = {"symbol": "o", "symbolSize": 12, "symbolBrush": None, "symbolPen": pg.mkPen(shades.accent, width=1.5)}
        self.plot([node.adopted], [record.accuracies[node.adopted]], **ring)
        self._cursor.setPen(pg.mkPen(shades.highlight))
        self.addItem(self._cursor, ignoreBounds=True)
        spacing = next(each for each in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if len(steps) <= 10 * each)
        self.plotItem.getAxis("bottom").setTicks([[(step, str(step)) for step in steps[::spacing].tolist()]])
        self.plotItem.vb.setRange(xRange=(0, max(1, steps[-1])), yRange=(0, 1.15), padding=0.05)

    def show_step(self, step: int) -> None:
        self._cursor.setX(step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.step_chosen.emit(round(self.plotItem.vb.mapSceneToView(event.position()).x()))

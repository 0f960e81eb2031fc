"""Every candidate at one step, with its F and tolerance drawn against the thresholds."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from algorithms.discriminant import Result
from algorithms.discriminant.frontend import FittedStage, variables_at
from algorithms.messages import message, tr
from ui.discriminant.figures.cell_graphics import Bar, BarCells
from ui.discriminant.figures.styles import STYLES
from ui.plots.names import short_names
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle
from ui.widgets.theme import colours, tint

F_COLUMN, TOLERANCE_COLUMN = 2, 3
_STYLES = {
    **STYLES,
    "F": ColumnStyle(
        lambda f: f"{f:.2f}" if f < 100 else f"{f:.0f}" if f < 1e5 else f"{f:.0e}",
        message("F to remove for a variable in the model, and F to enter for the others. The tick is the threshold."),
    ),
    "Tolerance": replace(
        STYLES["Tolerance"], tip=message("{tip} The tick is the least allowed.", tip=STYLES["Tolerance"].tip)
    ),
}


class StepTable(FittedTable):
    """Rows keep their places from step to step: in order of entry, then by their last F."""

    def __init__(self) -> None:
        super().__init__(tr("Variables at this step"))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for column in (F_COLUMN, TOLERANCE_COLUMN):
            self.setItemDelegateForColumn(column, BarCells(self, self._bar))

    def show_stage(self, result: Result, node: FittedStage) -> None:
        self._result, self._node, self._fitted = result, node, False
        self._short = dict(zip(result.sample.names, short_names(result.sample.names), strict=True))
        self._styles = {**_STYLES, "Variable": ColumnStyle(self._short.__getitem__)}
        entered = [step.variable for step in node.steps[1:]]
        self._variables = list(dict.fromkeys([*entered, *np.argsort(-node.steps[-1].f, kind="stable").tolist()]))
        self._largest = max(2 * node.steps[0].f_enter, *(np.nan_to_num(step.f).max() for step in node.steps))

    def show_step(self, position: int) -> None:
        self._step = self._node.steps[position]
        frame = variables_at(self._result, self._node, position, self._variables)
        if self._fitted and self.horizontalHeader().sortIndicatorSection() < 0:
            # Measuring the columns again would take a third of the frame.
            self.frame_model.show_frame(frame, self._styles)
        else:
            longest = max(map(self.fontMetrics().horizontalAdvance, self._short.values()))
            name = min(110, max(70, longest + 14))
            self.show_frame(frame, self._styles, dict(enumerate((name, 76, 212 - name, 96))))
        self._fitted = True
        self.select_rows([self._variables.index(self._step.variable)] if position else [])

    def _bar(self, position: int, column: int) -> Bar:
        step, variable, shades = self._step, self._variables[position], colours()
        inside = step.signs[variable] < 0
        colour = QColor(shades.accent) if inside else tint(shades.muted, 120)
        if column == TOLERANCE_COLUMN:
            return Bar(step.tolerance[variable], colour, self._node.selection.tolerance)
        # F spans decades, and what matters is near the threshold.
        f, threshold = (
            math.log1p(value) / math.log1p(self._largest) if value > 0 else 0.0
            for value in (step.f[variable], step.f_remove if inside else step.f_enter)
        )
        return Bar(f, colour, min(1.0, threshold))

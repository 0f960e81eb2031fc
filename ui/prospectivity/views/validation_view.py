"""The test: curves on unseen deposits, every model's figures, and the folds."""

from typing import Any

import pandas as pd
from PySide6.QtWidgets import QHeaderView, QWidget

from algorithms.messages import message, plural, tr
from algorithms.prospectivity import Result, maps_of
from algorithms.prospectivity.frontend import distance_text
from ui.prospectivity.map.canvas import DEPOSITS, HELD_OUT, MapCanvas
from ui.prospectivity.map.threshold import Threshold, ThresholdBar
from ui.prospectivity.views.curve_plots import PredictionAreaPlot, RocPlot, SuccessPlot
from ui.prospectivity.views.trained_view import TrainedView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, column, row
from ui.widgets.panels import Panel, above, beside
from ui.widgets.text import Line

TEST_STYLES = {
    "Validated AUC": ColumnStyle(
        ".3f", message("The chance that an unseen deposit outscores a cell held out with it; 0.5 is luck.")
    ),
    **dict.fromkeys(
        ("95 % low", "95 % high"), ColumnStyle(".3f", message("The validated AUC's interval, allowing for clusters."))
    ),
    "Matched AUC": ColumnStyle(
        ".3f",
        message("The same against nearby ground just as far from the training deposits, which location cannot win."),
    ),
    **dict.fromkeys(
        ("Matched low", "Matched high"),
        ColumnStyle(".3f", message("The matched AUC's 95 % interval; above 0.5 the evidence counts.")),
    ),
    "Training AUC": ColumnStyle(".3f", message("The same for the deposits that the model was fitted to. It flatters.")),
    "AUC on the sites": ColumnStyle(
        ".3f", message("Training deposits against the training non-deposit sites, as the paper has it.")
    ),
    "Unseen deposits in the top": ColumnStyle(".0%", message("The share of unseen deposits above the threshold.")),
    "Crossing": ColumnStyle(
        ".0%", message("Where the prediction-area curves cross: this share of deposits, in the rest of the area.")
    ),
}


DEPOSIT_STYLES = {
    "Held-out percentile": ColumnStyle(
        ".1f", message("The share of unseen ground that the deposit outscores when it is unseen too.")
    ),
    "Percentile on the map": ColumnStyle(".1f", message("On the final map, which has seen the deposit. It flatters.")),
    **dict.fromkeys("XY", ColumnStyle(".0f")),
}


INTERVALS = {"Validated AUC": ["95 % low", "95 % high"], "Matched AUC": ["Matched low", "Matched high"]}
JOINED_STYLES = {name: ColumnStyle(tip=TEST_STYLES[name].tip) for name in INTERVALS}


def with_intervals_joined(table: pd.DataFrame) -> pd.DataFrame:
    for name, bounds in INTERVALS.items():
        if name in table:
            joined = [
                tr("{auc:.3f} ({low:.2f} to {high:.2f})", auc=auc, low=low, high=high) if pd.notna(auc) else ""
                for auc, low, high in table[[name, *bounds]].itertuples(index=False)
            ]
            table = table.assign(**{name: joined})
        table = table.drop(columns=bounds)
    return table


def design_text(result: Result) -> str:
    folds = plural("{count} fold", "{count:,} folds", int(result.folds.repeats[0].fold.max()) + 1)
    laid = (
        plural("{count} time", "{count:,} times", len(result.folds.repeats))
        if len(result.folds.repeats) > 1
        else tr("once")
    )
    return tr(
        "Blocks of {block} in {folds}, laid {laid}; everything is refitted in each fold.",
        block=distance_text(result.folds.block),
        folds=folds,
        laid=laid,
    )


class ValidationView(TrainedView):
    def __init__(self, threshold: Threshold) -> None:
        super().__init__()
        self.threshold = threshold

    def build(self) -> None:
        self.roc, self.success, self.crossing = (
            RocPlot(self.threshold),
            SuccessPlot(self.threshold),
            PredictionAreaPlot(self.threshold),
        )
        self.table, self.bar = FrameTable(tr("Test")), ThresholdBar(self.threshold)
        self.design, self.showing = (
            Line(role="muted"),
            Choice(
                tr("Test shows"),
                {"curves": tr("Curves"), "folds": tr("Folds on the map"), "deposits": tr("Each deposit")},
                width=14,
                key="test shows",
            ),
        )
        self.showing.chosen.connect(self.refresh)
        self.threshold.settled.connect(self._tabulate)
        self._curves = row(
            (Panel("ROC", self.roc, tip=tr("Unseen deposits against the ground that was held out with them.")), 1),
            (
                Panel(
                    tr("Success rate"),
                    self.success,
                    tip=tr("The gap between the dashed and the solid line is overfitting."),
                ),
                1,
            ),
            (
                Panel(tr("Prediction-area"), self.crossing, tip=tr("The higher the curves cross, the better the map.")),
                1,
            ),
        )
        self._folds = QWidget()
        self._folds.hide()
        self._models = Panel(tr("Models"), self.table)
        split = above((column((self._curves, 1), (self._folds, 1)), 14), (self._models, 10))
        heading = row((self.design, 1), self.showing)
        heading.setContentsMargins(8, 0, 0, 0)
        column(heading, (split, 1), self.bar, spacing=4, into=self)

    def _build_map(self) -> None:
        """Only when it is asked for, so that the curves open without a stall."""
        self.folds, self.deposits = MapCanvas(tr("Folds")), FrameTable(tr("Deposits"))
        self.deposits.rows_selected.connect(self._zoom)
        self._deposits, self._map = Panel(tr("Deposits"), self.deposits), Panel(tr("Folds"), self.folds)
        column((beside((self._deposits, 1), (self._map, 1)), 1), into=self._folds)

    def draw(self, result: Result) -> None:
        curves = self.showing.value() == "curves"
        if not (curves or self._folds.layout()):
            self._build_map()
        self._curves.setVisible(curves)
        self._models.setVisible(curves)
        self._folds.setVisible(not curves)
        if curves:
            for plot in (self.roc, self.success, self.crossing):
                plot.show_result(result)
        elif self.showing.value() == "folds":
            self._deposits.hide()
            self._map.title.setText(tr("Folds"))
            self.folds.show_map(result, maps_of(result)["folds"], (DEPOSITS,))
        else:
            self._deposits.show()
            self._map.title.setText(tr("Click a row to zoom"))
            self.deposits.show_frame(result.deposit_table().drop(columns=["Row", "X", "Y"]), DEPOSIT_STYLES)
            self.deposits.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            self.folds.show_map(result, maps_of(result)["posterior"], (HELD_OUT,))
        self.design.setText(design_text(result))
        self.bar.show_result(result)
        self._tabulate(result.study.targets.top)

    def _zoom(self, rows: Any) -> None:
        if self.subject and len(rows):
            self.folds.zoom_to(2 * self.subject.grid.to_map(self.subject.deposits.points[rows[0]]).tolist())

    def _tabulate(self, top: float) -> None:
        if self.subject and self.isVisible():
            self.table.show_frame(with_intervals_joined(self.subject.test_table(top)), TEST_STYLES | JOINED_STYLES)

"""The ranked targets, or the user's ranked polygons, beside a map that zooms to the chosen one."""

from typing import Any

from algorithms.phrases import counted
from algorithms.prospectivity import Result, maps_of
from algorithms.prospectivity.parcels import Parcels
from algorithms.prospectivity.targets import Targets
from ui.controls import Choice, column
from ui.frame_model import Column
from ui.frame_table import FrameTable
from ui.panels import Panel, beside
from ui.prospectivity.map_canvas import DEPOSITS, RANKS, TARGETS, MapCanvas
from ui.prospectivity.threshold import ThresholdBar, ThresholdView

TARGET_STYLES = {
    "Best score": Column(".4f", "The relative score of the best cell."),
    "Mean score": Column(".3f", "The mean relative score of the cells."),
    "Deposits": Column(tip="Known deposits within the target."),
    "Nearest (km)": Column(".2f", "From the target's nearest cell to a known deposit."),
    "Uncertainty": Column(".2f", "The mean standard deviation of the model's output."),
    "Above threshold": Column(".0%", "The share of the polygon's cells above the threshold."),
    "X": Column(".0f", "Of the best cell."),
    "Y": Column(".0f", "Of the best cell."),
}


class TargetsView(ThresholdView):
    def build(self) -> None:
        self.table, self.canvas, self.bar = FrameTable("Targets"), MapCanvas("Target map"), ThresholdBar(self.threshold)
        self.listing = Choice("List", ("Targets", "Polygons"))
        self.listing.chosen.connect(self.refresh)
        self.table.rows_selected.connect(self._zoom)
        self.canvas.picked.connect(self._select)
        self.threshold.moved.connect(self.canvas.show_threshold)
        self._panel = Panel("Targets", self.table, self.listing)
        column(
            (beside((self._panel, 6), (Panel("Click a row to zoom", self.canvas), 5)), 1),
            self.bar,
            spacing=3,
            into=self,
        )

    def draw(self, result: Result) -> None:
        ranked, limits = self._ranked(result), result.study.targets
        self.listing.setVisible(result.parcels is not None)
        self._panel.title.setText(counted(len(ranked.table), "target" if ranked is result.targets else "polygon"))
        self.table.show_frame(ranked.table, TARGET_STYLES)
        polygons = [features.title for features in (limits.tenements, limits.parcels) if features]
        self.canvas.show_map(result, maps_of(result)["posterior"], (DEPOSITS, TARGETS, RANKS, *polygons))
        self.canvas.mark(None)
        self.bar.show_result(result)

    def _ranked(self, result: Result) -> Targets | Parcels:
        return result.parcels if result.parcels and self.listing.value() == "Polygons" else result.targets

    def _zoom(self, rows: Any) -> None:
        if self.subject and len(rows):
            box = self._ranked(self.subject).boxes[rows[0]]
            self.canvas.mark(box)
            self.canvas.zoom_to(box)

    def _select(self, x: float, y: float) -> None:
        result = self.subject
        if result and self._ranked(result) is result.targets and (cell := result.cell_at(x, y)) is not None:
            rank = int(result.targets.pyramid[0][divmod(cell, result.grid.width)])
            self.table.select_rows([rank - 1] if rank else [])
            self.canvas.mark(result.targets.boxes[rank - 1] if rank else None)

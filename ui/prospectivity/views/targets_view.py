"""The ranked targets, or the user's ranked polygons, beside a map that zooms to the chosen one."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal

from algorithms.messages import message, plural, sentences, tr
from algorithms.prospectivity import maps_of
from algorithms.prospectivity.frontend import NOTE_COLUMNS, Parcels, ScoredMap, Targets
from ui.prospectivity.map.canvas import DEPOSITS, RANKS, TARGETS, MapCanvas
from ui.prospectivity.map.threshold import ThresholdBar, ThresholdView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, column
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label

TARGET_STYLES = {
    "Best score": ColumnStyle(".4f", message("The relative score of the best cell.")),
    "Mean score": ColumnStyle(".3f", message("The mean relative score of the cells.")),
    "Deposits": ColumnStyle(tip=message("Known deposits within the target.")),
    "Nearest (km)": ColumnStyle(".2f", message("From the target's nearest cell to a known deposit.")),
    "Uncertainty": ColumnStyle(".2f", message("The mean standard deviation of the model's output.")),
    "Above threshold": ColumnStyle(".0%", message("The share of the polygon's cells above the threshold.")),
    "Belt": ColumnStyle(tip=message("Targets of one belt lie in the same stretch of good ground.")),
    "Why": ColumnStyle(tip=message("The layers that add most at the best cell, with their values there.")),
    **dict.fromkeys(("Longitude", "Latitude"), ColumnStyle(".5f", message("Of the best cell, on WGS 84."))),
    **dict.fromkeys(
        NOTE_COLUMNS, ColumnStyle(tip=message("Double-click to write. It stays with the place."), editable=True)
    ),
    "X": ColumnStyle(".7g", message("Of the best cell, in the export system.")),
    "Y": ColumnStyle(".7g", message("Of the best cell, in the export system.")),
}


SHOWN = ("Rank", "Name", "Status", "Best score", "Area (km²)", "Nearest (km)", "Note")
"""The other columns are told of the chosen target, and exported."""


ROOM_TO_TYPE = {"Name": 96, "Status": 70}


def description(target: pd.Series[Any]) -> str:
    place = f"X {target['X']:.7g}, Y {target['Y']:.7g}"
    if pd.notna(target["Longitude"]) and abs(target["X"]) > 360:
        place += f" ({target['Longitude']:.5f}°, {target['Latitude']:.5f}°)"
    said = [tr("Target {rank} lies in belt {belt}, at {place}.", rank=target["Rank"], belt=target["Belt"], place=place)]
    if "Nearest deposit" in target:
        said.append(tr("Nearest deposit: {name}.", name=target["Nearest deposit"]))
    if target["Why"]:
        said.append(tr("Why: {reasons}.", reasons=target["Why"]))
    return str(sentences(*said))


class TargetsView(ThresholdView):
    noted = Signal(int, str, str)
    """A target's index, one of NOTE_COLUMNS, and what was typed."""

    def build(self) -> None:
        self.table, self.canvas, self.bar = (
            FrameTable(tr("Targets")),
            MapCanvas(tr("Target map")),
            ThresholdBar(self.threshold),
        )
        self.listing = Choice(tr("List"), {"targets": tr("Targets"), "polygons": tr("Polygons")}, key="list")
        self.why = Label(wrap=True)
        self._listed: Targets | Parcels | None = None
        self._chosen = -1
        self.table.edited.connect(
            lambda row, name, text: self.noted.emit(int(self.table.frame.index[row]), name, str(text or ""))
        )
        self.listing.chosen.connect(self.refresh)
        self.table.rows_selected.connect(self._zoom)
        self.canvas.picked.connect(self._select)
        self.threshold.moved.connect(self.canvas.show_threshold)
        self._panel = Panel(tr("Targets"), self.table, self.listing, below=[self.why])
        column(
            (beside((self._panel, 8), (Panel(tr("Click a row to zoom"), self.canvas), 5)), 1),
            self.bar,
            spacing=3,
            into=self,
        )

    def draw(self, result: ScoredMap) -> None:
        ranked, limits = self._ranked(result), result.study.targets
        self.listing.setVisible(result.parcels is not None)
        if ranked is result.targets:
            listed = result.target_list.table
            title = str(plural("{count} target", "{count:,} targets", len(listed)))
            if len(listed) < len(ranked.table):
                title = tr("The best {listed:,} of {count:,} targets", listed=len(listed), count=len(ranked.table))
            self._panel.title.setText(title)
            self.table.show_frame(listed.filter(SHOWN), TARGET_STYLES)
            for name, width in ROOM_TO_TYPE.items():
                self.table.setColumnWidth(SHOWN.index(name), width)
        else:
            self._panel.title.setText(plural("{count} polygon", "{count:,} polygons", len(ranked.table)))
            self.table.show_frame(
                ranked.table, {name: style for name, style in TARGET_STYLES.items() if not style.editable}
            )
        polygons = [features.title for features in (limits.tenements, limits.parcels) if features]
        self.canvas.show_map(result, maps_of(result)["posterior"], (DEPOSITS, TARGETS, RANKS, *polygons))
        self._keep_choice(ranked)
        self.bar.show_result(result)

    def _keep_choice(self, ranked: Targets | Parcels) -> None:
        """A note or a new look leaves the ranks as they were; after anything else the chosen rank is another place."""
        if ranked is not self._listed and self._chosen >= 0:
            self._chosen = -1
            self.canvas.show_all()
        self._listed = ranked
        self._choose(self._chosen)

    def _choose(self, index: int) -> None:
        self._chosen = index
        self.table.select_rows(np.flatnonzero(self.table.frame.index == index).tolist())
        self.canvas.mark(self._listed.boxes[index] if self._listed and index >= 0 else None)
        self._explain(max(index, 0))

    def _ranked(self, result: ScoredMap) -> Targets | Parcels:
        return result.parcels if result.parcels and self.listing.value() == "polygons" else result.targets

    def _zoom(self, rows: Any) -> None:
        if self.subject and len(rows):
            self._chosen = index = int(self.table.frame.index[rows[0]])
            box = self._ranked(self.subject).boxes[index]
            self.canvas.mark(box)
            self.canvas.zoom_to(box)
            self._explain(index)

    def _explain(self, index: int) -> None:
        result, said = self.subject, ""
        if result and self._ranked(result) is result.targets and 0 <= index < len(result.targets.table):
            listed = result.target_list.table
            said = tr("Target {rank} is beyond those listed.", rank=index + 1)
            if index in listed.index:
                said = description(listed.iloc[listed.index.get_indexer(pd.Index([index]))[0]])
        self.why.say(said)

    def _select(self, x: float, y: float) -> None:
        result = self.subject
        if result and self._ranked(result) is result.targets and (cell := result.cell_at(x, y)) is not None:
            self._choose(int(result.targets.pyramid[0][divmod(cell, result.grid.width)]) - 1)

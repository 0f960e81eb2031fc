"""The prospectivity workbench: inputs and settings on the left, maps and tests in the middle."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from algorithms.progress import Progress
from algorithms.prospectivity import Ground, Model, Pattern, Result, Study, Targeting, Validation, Weighting
from algorithms.prospectivity.export import write_map, write_targets
from algorithms.prospectivity.inputs import Inputs, origins_of, read_inputs
from algorithms.prospectivity.roles import PLACES, Use, put_to_use
from ui.controls import menu_button
from ui.data.table_panel import TablePanel
from ui.files import ask_for_folder, ask_to_open, export
from ui.prospectivity import GIS_FILES
from ui.prospectivity.adding import add_files
from ui.prospectivity.data_view import DataView
from ui.prospectivity.evidence_list import EvidenceList
from ui.prospectivity.input_dialog import InputDialog
from ui.prospectivity.input_slot import InputSlot
from ui.prospectivity.layers_view import LayersView
from ui.prospectivity.map_sheet import SHEET_FORMATS, MapSheet
from ui.prospectivity.map_view import MapView
from ui.prospectivity.model_view import ModelView
from ui.prospectivity.targets_view import TargetsView
from ui.prospectivity.threshold import Threshold
from ui.prospectivity.validation_view import ValidationView
from ui.prospectivity.weights_view import WeightsView
from ui.text import Label
from ui.workbench import Workbench
from ui.workspace import Workspace

SLOTS = {
    "deposits": ("Known deposits", "Points, or a table with coordinate columns."),
    "area": ("Study area", "Polygons or a raster. Without one, it is the ground that the first raster spans."),
    "non_deposits": ("Barren sites", "Places known to hold no deposit. Without them, sites are drawn at random."),
    "tenements": ("Tenements", "Targets are kept within these polygons, which are also ranked."),
    "parcels": ("Polygons to rank", "Any polygons, such as ground open for application, to rank by their scores."),
}
GUIDE = (
    "A map needs two things. Add them on the left, or drop files or a whole folder on this window.\n\n"
    "1. Known deposits: points, or a table with coordinate columns.\n\n"
    "2. Evidence: rasters, geology polygons, faults or samples, in any coordinate system."
)
TARGET_FORMATS = {".gpkg": "GeoPackage", ".csv": "CSV", ".xlsx": "Excel workbook"}


class ProspectivityWorkbench(Workbench[Study, Inputs, Result]):
    METHOD = "prospectivity"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._build_sidebar()
        self.threshold = Threshold(self)
        self.threshold.settled.connect(lambda top: self.set("Move the threshold", "targets.top", top, "threshold"))
        self.map_view = self.add_view("Map", MapView(self.threshold))
        self.test_view = self.add_view("Test", ValidationView(self.threshold))
        self.targets_view = self.add_view("Targets", TargetsView(self.threshold))
        self.add_view("Layers", LayersView())
        self.weights_view = self.add_view("Weights of evidence", WeightsView())
        self.add_view("Model", ModelView())
        self.data_view = self.add_view("Data", DataView(), of_inputs=True)
        self.weights_view.pattern_chosen.connect(self._set_pattern)
        self.data_view.edited.connect(self.set)
        self._guide = Label(GUIDE, "lead", wrap=True)
        self._guide.setContentsMargins(60, 0, 60, 60)
        cast(QGridLayout, cast(QWidget, self.tabs.widget(0)).layout()).addWidget(self._guide, 0, 0)
        exports = {
            "Map on show as GeoTIFF…": self._export_map,
            "Targets…": self._export_targets,
            "Print-ready map…": self._export_sheet,
        }
        self._export = menu_button("Export", exports, picture="export")
        self.tabs.setCornerWidget(self._export)

    def open_files(self, paths: Sequence[Path], role: str = "") -> None:
        study = self.workspace.studies.get(self.METHOD)
        add_files(self, paths, self._add, role, taken=isinstance(study, Study) and study.deposits is not None)

    def inspect(self, study: Study, progress: Progress) -> Inputs:
        return read_inputs(study, progress)

    def show_study(self, study: Study) -> None:
        for role, slot in self._slots.items():
            slot.show_origin(study.value_at(PLACES[role]))
        table = study.deposits.table if study.deposits else None
        self.table_panel.setVisible(table is not None)
        if table:
            self.table_panel.show_source(table)
            self._slots["deposits"].describe("from a table")
        self.evidence.show_layers(study.layers)
        self._slots["non_deposits"].setVisible(study.model.training == "sites")
        self._kernel.show_row("degree", study.model.kernel == "polynomial")
        self._kernel.show_row("width", study.model.kernel != "linear")
        self._export.setEnabled(self.is_current)
        self._guide.setVisible(self.result is None and not (study.deposits and study.layers))

    def show_inputs(self, inputs: Inputs) -> None:
        # The map is built while the analysis runs, so that the answer has only to be drawn.
        QTimer.singleShot(0, self, self.map_view.prepare)
        if "deposits" in inputs.tables:
            self.table_panel.show_table(inputs.tables["deposits"])

    def show_result(self, result: Result) -> None:
        classifier = result.posterior.fitted.classifier
        for form, name, value in (
            (self._ground, "cell", result.proposed_cell),
            (self._model, "buffer", result.plan.buffer),
            (self._test, "block", result.folds.block),
            (self._kernel, "c", float(f"{classifier.c:.3g}")),
            (self._kernel, "width", float(f"{classifier.width:.3g}")),
            (self._weights, "unit_area", result.weights.unit_area),
        ):
            form.show_automatic(name, f"{value:.7g}")
        self._export.setEnabled(True)
        self._guide.hide()

    def _build_sidebar(self) -> None:
        self._slots = {role: InputSlot(*words) for role, words in SLOTS.items()}
        for role, slot in self._slots.items():
            title = SLOTS[role][0].lower()
            slot.asked.connect(
                partial(ask_to_open, self, f"Choose {title}", GIS_FILES, partial(self.open_files, role=role))
            )
            slot.opened.connect(partial(self._open_input, PLACES[role]))
            slot.removed.connect(partial(self.set, f"Remove {title}", PLACES[role], None))
        self.table_panel = TablePanel()
        self.table_panel.edited.connect(lambda text, source: self.set(text, "deposits.table", source))
        self.evidence = EvidenceList(
            lambda: ask_to_open(self, "Add evidence", GIS_FILES, self.open_files),
            lambda: ask_for_folder(self, "Add a folder", lambda folder: self.open_files([folder])),
        )
        self.evidence.edited.connect(lambda text, layers: self.set(text, "layers", layers))
        self.evidence.opened.connect(lambda at: self._open_input(f"layers.{at}."))
        self._ground = self.add_form("ground", Ground, ["cell"])
        self._model = self.add_form("model", Model, ["training", "buffer"])
        self._test = self.add_form("validation", Validation, ["block", "compare"])
        self._kernel = self.add_form("model", Model, ["kernel", "degree", "c", "width", "binary", "hyperprior", "seed"])
        self._weights = self.add_form("weights", Weighting, Weighting.model_fields)
        targets = self.add_form("targets", Targeting, ["top", "away", "smallest"])
        self.add_section("Deposits", self._slots["deposits"], self.table_panel)
        self.add_section("Evidence", self.evidence, self._slots["area"], self._ground)
        self.add_section("Model and test", self._model, self._slots["non_deposits"], self._test)
        self.add_section("Targets", targets, self._slots["tenements"], self._slots["parcels"])
        self.add_section("Kernel and parameters", self._kernel, folded=True)
        self.add_section("Weights of evidence", self._weights, folded=True)
        folds = self.add_form("validation", Validation, ["folds", "repeats", "seed"])
        self.add_section("Folds and thinning", folds, self.add_form("ground", Ground, ["one_per_cell"]), folded=True)

    def _add(self, uses: tuple[Use, ...]) -> None:
        if self.METHOD in self.workspace.studies:
            self.edit("Add data", lambda study: put_to_use(study, uses))
        else:
            self.load("Open data", lambda _: put_to_use(Study(), uses))

    def _open_input(self, start: str) -> None:
        study = self.study
        path = next(path for path, _, _ in origins_of(study) if path.startswith(start))
        table = self.inputs.tables.get(path) if self.inputs else None
        InputDialog(self, study, path, table, partial(self.set, "Change details")).open()

    def _set_pattern(self, name: str, pattern: Pattern) -> None:
        for at, layer in enumerate(self.study.layers):
            if layer.name == name:
                self.set(f"Split {name}", f"layers.{at}.pattern", pattern)

    def _export_map(self) -> None:
        if result := self.result:
            key = self.map_view.key_in(result)
            export(self, key.removeprefix("layer:"), {".tif": "GeoTIFF"}, partial(write_map, result, key))

    def _export_targets(self) -> None:
        if result := self.result:
            export(self, "targets", TARGET_FORMATS, partial(write_targets, result))

    def _export_sheet(self) -> None:
        if result := self.result:
            sheet = MapSheet(result, self.map_view.key_in(result), self.map_view.shown_overlays)
            export(self, "Prospectivity map", SHEET_FORMATS, sheet.write)

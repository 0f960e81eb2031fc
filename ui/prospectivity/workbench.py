"""The prospectivity workbench: inputs and settings on the left, maps and tests in the middle."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from algorithms.io.gis.crs import crs_name
from algorithms.messages import Text, message, tr
from algorithms.progress import Progress
from algorithms.prospectivity import (
    Fuzzy,
    Ground,
    Model,
    Outline,
    Pattern,
    Result,
    Study,
    Targeting,
    Validation,
    Weighting,
    saved_model,
    write_map,
    write_model,
    write_targets,
)
from algorithms.prospectivity.frontend import (
    PLACES,
    Features,
    Inputs,
    Page,
    ScoredMap,
    Use,
    origins_of,
    put_to_use,
    read_inputs,
)
from algorithms.tables import TableSource
from ui.prospectivity import GIS_FILES
from ui.prospectivity.map.page_dialog import PageDialog
from ui.prospectivity.map.sheet import SHEET_FORMATS, MapSheet
from ui.prospectivity.map.threshold import Threshold
from ui.prospectivity.sidebar.adding import add_files
from ui.prospectivity.sidebar.evidence_list import EvidenceList
from ui.prospectivity.sidebar.input_dialog import InputDialog
from ui.prospectivity.views.evidence_view import EvidenceView
from ui.prospectivity.views.layers_view import LayersView
from ui.prospectivity.views.map_view import MapView
from ui.prospectivity.views.model_view import ModelView
from ui.prospectivity.views.targets_view import TargetsView
from ui.prospectivity.views.trained_view import TrainedView
from ui.prospectivity.views.validation_view import ValidationView
from ui.prospectivity.views.weights_view import WeightsView
from ui.shell.workbench import Workbench
from ui.tables.data_view import DataView, StudyTable
from ui.tables.input_slot import InputSlot
from ui.widgets.controls import Option, button, menu_button, row
from ui.widgets.text import Label
from ui.work.files import ask_for_folder, ask_to_open, export
from ui.work.workspace import Workspace

SLOTS = {
    "deposits": (message("Known deposits"), message("Points, or a table with coordinate columns.")),
    "area": (
        message("Study area"),
        message("Polygons or a raster. Without one, it is the ground that the first raster spans."),
    ),
    "non_deposits": (
        message("Barren sites"),
        message("Places known to hold no deposit. Without them, sites are drawn at random."),
    ),
    "test_deposits": (
        message("Test deposits"),
        message("A separate set, such as later finds. They only test the map."),
    ),
    "tenements": (message("Tenements"), message("Targets are kept within these polygons, which are also ranked.")),
    "parcels": (
        message("Polygons to rank"),
        message("Any polygons, such as ground open for application, to rank by their scores."),
    ),
}
GUIDE = message(
    "Add files on the left, or drop them or a whole folder on this window.\n\n1. Evidence: rasters, geology polygons, "
    "faults or samples, in any coordinate system.\n\n2. Known deposits, if there are any: points, or a table with "
    "coordinate columns."
)
MODEL_FILES = message("Saved models (*.json)")
TARGET_FORMATS: dict[str, Text] = {
    ".gpkg": "GeoPackage",
    ".csv": "CSV",
    ".xlsx": message("Excel workbook"),
    ".kml": "KML",
    ".gpx": "GPX",
}


class ProspectivityWorkbench(Workbench[Study, Inputs, ScoredMap]):
    METHOD = "prospectivity"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._build_sidebar()
        self.threshold = Threshold(self)
        self.threshold.settled.connect(lambda top: self.set(tr("Move the threshold"), "targets.top", top, "threshold"))
        self.map_view = self.add_view("map", tr("Map"), MapView(self.threshold))
        self.evidence_view = self.add_view("evidence", tr("Evidence"), EvidenceView(), of_inputs=True)
        self.evidence_view.edited.connect(self.edit)
        self.map_view.outlined.connect(self._outline)
        self.map_view.restyled.connect(partial(self.set, tr("Change the map's look"), "appearance"))
        self.test_view = self.add_view("test", tr("Test"), ValidationView(self.threshold))
        self.targets_view = self.add_view("targets", tr("Targets"), TargetsView(self.threshold))
        self.add_view("layers", tr("Layers"), LayersView())
        self.weights_view = self.add_view("weights of evidence", tr("Weights of evidence"), WeightsView())
        self.add_view("model", tr("Model"), ModelView())
        self.data_view = self.add_view("data", tr("Data"), DataView(tables_of), of_inputs=True)
        self.weights_view.pattern_chosen.connect(self._set_pattern)
        self.targets_view.noted.connect(self._note_target)
        self.data_view.edited.connect(self._set_attributes)
        self._guide = Label(GUIDE, "lead", wrap=True)
        self._guide.setContentsMargins(60, 0, 60, 60)
        cast(QGridLayout, cast(QWidget, self.tabs.widget(0)).layout()).addWidget(self._guide, 0, 0)
        exports = [
            Option("map on show as geotiff", tr("Map on show as GeoTIFF…"), self._export_map),
            Option("targets", tr("Targets…"), self._export_targets),
            Option(
                "print ready map",
                tr("Print-ready map…"),
                lambda: PageDialog(self, self.study.page, self._export_sheet).open(),
            ),
            Option("trained model", tr("Trained model…"), self._export_model),
        ]
        self._export = menu_button(tr("Export"), exports, picture="export", key="export")
        self._pin = button(
            tr("Pin"),
            self._toggle_pin,
            picture="pin",
            tip=tr("Keep this run, to see what later edits change"),
            key="pin",
        )
        self.tabs.setCornerWidget(row(self._pin, self._export))

    def open_files(self, paths: Sequence[Path], role: str = "") -> None:
        study = self.workspace.studies.get(self.METHOD)
        add_files(self, paths, self._add, role, taken=isinstance(study, Study) and study.deposits is not None)

    def inspect(self, study: Study, progress: Progress) -> Inputs:
        return read_inputs(study, progress)

    def adjust(self, result: ScoredMap, study: Study) -> ScoredMap | None:
        restyled = result.study.edit(appearance=study.appearance, page=study.page)
        if study == result.study or study != restyled or not self.inputs:
            return None
        self.inputs = replace(self.inputs, study=study)
        self.evidence_view.present(self.inputs)
        return replace(result, study=study)

    def show_study(self, study: Study) -> None:
        for role, slot in self._slots.items():
            origin = study.value_at(PLACES[role])
            slot.show_input(origin.name if origin else None, origin.table if role == "deposits" and origin else None)
        self.evidence.show_layers(study.layers)
        self._slots["non_deposits"].setVisible(study.model.training == "sites")
        if study.deposits is None:
            self._offer_trained_views(False)
        for section in self._of_training:
            section.setVisible(study.deposits is not None)
        self._kernel.show_row("degree", study.model.kernel == "polynomial")
        self._kernel.show_row("width", study.model.kernel != "linear")
        self._export.setEnabled(self.is_current)
        self._guide.setVisible(self.result is None and not study.layers)
        self._pin.setText(tr("Unpin") if study.pinned else tr("Pin"))
        self._saved.setText(tr("Stop applying the saved model") if study.saved_model else tr("Apply a saved model…"))

    def show_inputs(self, inputs: Inputs) -> None:
        # The map is built while the analysis runs, so that the answer has only to be drawn.
        QTimer.singleShot(0, self, self.map_view.prepare)
        if "deposits" in inputs.tables:
            self.table_panel.show_table(inputs.tables["deposits"])
        table = inputs.tables.get("deposits")
        self._kernel.offer(
            "size", [name for name in table.columns if table.is_numeric(name)] if table is not None else []
        )

    def show_result(self, result: ScoredMap) -> None:
        self._offer_trained_views(isinstance(result, Result))
        self._ground.show_automatic("cell", f"{result.proposed_cell:.7g}")
        self._targets.hint("crs", crs_name(result.target_list.crs) if result.target_list.crs else tr("the data's own"))
        self._export.setEnabled(True)
        self._guide.hide()
        if not isinstance(result, Result):
            return
        classifier = result.posterior.fitted.classifier
        for form, name, value in (
            (self._model, "buffer", result.plan.buffer),
            (self._test, "block", result.folds.block),
            (self._kernel, "c", float(f"{classifier.c:.3g}")),
            (self._kernel, "width", float(f"{classifier.width:.3g}")),
            (self._weights, "unit_area", result.weights.unit_area),
        ):
            form.show_automatic(name, f"{value:.7g}")

    def _offer_trained_views(self, trained: bool) -> None:
        for at in range(self.tabs.count()):
            if cast(QWidget, self.tabs.widget(at)).findChild(TrainedView):
                self.tabs.setTabVisible(at, trained)

    def _build_sidebar(self) -> None:
        self._slots = {role: self._slot(role) for role in SLOTS}
        self.table_panel = self._slots["deposits"].panel
        self.table_panel.edited.connect(lambda text, source: self.set(text, "deposits.table", source))
        self.evidence = EvidenceList(
            lambda: ask_to_open(self, tr("Add evidence"), GIS_FILES, self.open_files),
            lambda: ask_for_folder(self, tr("Add a folder"), lambda folder: self.open_files([folder])),
        )
        self.evidence.edited.connect(lambda text, layers: self.set(text, "layers", layers))
        self.evidence.opened.connect(lambda at: self._open_input(f"layers.{at}."))
        self._ground = self.add_form("ground", Ground, ["cell"])
        self._model = self.add_form("model", Model, ["training", "buffer"])
        self._test = self.add_form("validation", Validation, ["compare", "mapped", "block", "folds", "repeats", "seed"])
        self._kernel = self.add_form(
            "model",
            Model,
            ["kernel", "degree", "c", "width", "size", "textures", "binary", "hyperprior", "seed"],
            ["size"],
        )
        self._weights = self.add_form("weights", Weighting, Weighting.model_fields)
        self._targets = self.add_form("targets", Targeting, ["most", "away", "crs"])
        self._saved = button(tr("Apply a saved model…"), self._toggle_saved_model, role="link", key="saved model")
        limits = self.add_form("targets", Targeting, ["top", "smallest", "spaced"])
        thinning = self.add_form("ground", Ground, ["one_per_cell", "coarse"])
        fuzzy = self.add_form("fuzzy", Fuzzy, Fuzzy.model_fields)
        self.add_section(tr("Deposits"), self._slots["deposits"])
        self.add_section(tr("Evidence"), self.evidence, self._slots["area"], self._ground)
        self.add_section(tr("Targets"), self._targets, self._slots["tenements"])
        self.add_section(tr("More on targets"), limits, self._slots["parcels"], folded=True)
        self.add_section(tr("Test"), self._test, self._slots["test_deposits"], folded=True)
        self._of_training = (
            self.add_section(
                tr("Model"), self._model, self._slots["non_deposits"], self._kernel, thinning, folded=True
            ),
            self.add_section(tr("Weights of evidence"), self._weights, folded=True),
        )
        self.add_section(tr("Without training"), fuzzy, self._saved, folded=True)

    def _slot(self, role: str) -> InputSlot:
        title, tip = SLOTS[role]
        choose = partial(ask_to_open, self, title, GIS_FILES, partial(self.open_files, role=role))
        slot = InputSlot(role, title, tip, choose=choose, details=partial(self._open_input, PLACES[role]))
        slot.removed.connect(lambda text: self.set(text, PLACES[role], None))
        return slot

    def _set_attributes(self, text: str, path: str, source: TableSource) -> None:
        # The Data view may still show an input that an undo has just removed.
        if origin := next(
            (each for place, _, each in origins_of(self.study) if place == path and isinstance(each, Features)), None
        ):
            self.set(text, path, origin.with_attributes(source))

    def _add(self, uses: tuple[Use, ...]) -> None:
        if self.METHOD in self.workspace.studies:
            self.edit(tr("Add data"), lambda study: put_to_use(study, uses))
        else:
            self.load(tr("Open data"), lambda _: put_to_use(Study(), uses))

    def _open_input(self, start: str) -> None:
        study = self.study
        path = next((path for path, _, _ in origins_of(study) if path.startswith(start)), None)
        if path is None:
            self.reveal(self.evidence_view)
            self.evidence_view.choose(study.value_at(f"{start}name"))
            return
        table = self.inputs.tables.get(path) if self.inputs else None
        InputDialog(
            parent=self, study=study, path=path, table=table, accepted=partial(self.set, tr("Change details"))
        ).open()

    def _set_pattern(self, name: str, pattern: Pattern) -> None:
        for at, layer in enumerate(self.study.layers):
            if layer.name == name:
                self.set(tr("Split {name}", name=name), f"layers.{at}.pattern", pattern)

    def _note_target(self, row: int, column: str, text: str) -> None:
        if result := self.result:
            self.edit(tr("Annotate a target"), lambda study: result.noting(study, row, column, text.strip()))

    def _export_map(self) -> None:
        if result := self.result:
            key = self.map_view.key_in(result)
            export(self, key.removeprefix("layer:"), {".tif": "GeoTIFF"}, partial(write_map, result, key))

    def _export_targets(self) -> None:
        if result := self.result:
            export(self, "targets", TARGET_FORMATS, partial(write_targets, result))

    def _export_sheet(self, page: Page) -> None:
        view = self.map_view
        self.set(tr("Set up the page"), "page", page)
        if result := self.result:
            view.prepare()
            centre = view.canvases[0].box.viewRect().center()
            sheet = MapSheet(
                result,
                view.key_in(result),
                view.shown_overlays,
                page=page,
                centre=(centre.x(), centre.y()) if view.canvases[0].is_zoomed else None,
            )
            export(self, tr("Prospectivity map"), SHEET_FORMATS, sheet.write)

    def _export_model(self) -> None:
        if result := self.result:
            export(self, "model", {".json": message("Saved model")}, partial(write_model, result))

    def _toggle_saved_model(self) -> None:
        text = tr("Change the saved model")
        if self.study.saved_model:
            self.set(text, "saved_model", None)
            return

        def apply(paths: list[Path]) -> None:
            self.load(
                text,
                lambda _: Study(saved_model=saved_model(paths[0])),
                lambda study, made: study.edit(saved_model=made.saved_model),
            )

        ask_to_open(self, tr("Apply a saved model"), MODEL_FILES, apply)

    def _toggle_pin(self) -> None:
        if self.study.pinned:
            self.set(tr("Unpin"), "pinned", None)
        elif self.is_current:
            self.edit(tr("Pin"), Study.pinning)

    def _outline(self, outline: Outline | None) -> None:
        self.set(tr("Draw on the map"), "ground.outlines", (*self.study.ground.outlines, outline) if outline else ())


def tables_of(inputs: Inputs) -> dict[str, StudyTable]:
    return {
        path: StudyTable(f"{title}: {origin.name}", inputs.study.value_at(path).attributes, inputs.tables[path])
        for path, title, origin in origins_of(inputs.study)
        if path in inputs.tables
    }

"""The discriminant workbench: its settings in the order of the work, and its views."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from algorithms.discriminant import Classification, Result, Selection, Shows, Staging, Study, Validation, Variables
from algorithms.discriminant.frontend import (
    TABLES,
    Overview,
    likeliest_class,
    overview_of,
    prepared_like,
    with_classes_by_sheet,
)
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.settings import explanation_of
from algorithms.sources import Source
from algorithms.tables import TableSource
from ui.discriminant import MODEL_ENDING
from ui.discriminant.figures.palette import use_classes
from ui.discriminant.sidebar.class_list import ClassList
from ui.discriminant.sidebar.derived_list import DerivedList
from ui.discriminant.sidebar.priors_and_costs import PriorsAndCosts
from ui.discriminant.sidebar.variable_list import VariableList
from ui.discriminant.views.accuracy_view import AccuracyView
from ui.discriminant.views.compare_view import CompareView
from ui.discriminant.views.explore_view import ExploreView
from ui.discriminant.views.layers_view import LayersView
from ui.discriminant.views.model_dialog import open_saved_model
from ui.discriminant.views.rule_view import RuleView
from ui.discriminant.views.samples_view import SamplesView
from ui.discriminant.views.screen_view import ScreenView
from ui.discriminant.views.stages_view import StagesView
from ui.discriminant.views.trace_view import TraceView
from ui.shell.workbench import Workbench
from ui.tables.data_view import DataView, StudyTable
from ui.tables.importing import import_table, paste_table
from ui.tables.input_slot import InputSlot
from ui.tables.table_panel import TablePanel
from ui.work.files import TABLE_FILES, ask_to_open
from ui.work.workspace import Workspace


class DiscriminantWorkbench(Workbench[Study, Overview, Result]):
    METHOD = "discriminant"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._awaiting_labels = self._of_shows = False
        self._files: tuple[Source, ...] = ()
        self._build_sidebar()
        self.trace = self.add_view("trace", tr("Trace"), TraceView())
        self.explore = self.add_view("explore", tr("Explore"), ExploreView())
        self.screening = self.add_view("screen", tr("Screen"), ScreenView())
        self.accuracy = self.add_view("accuracy", tr("Accuracy"), AccuracyView())
        self.rule = self.add_view("rule", tr("Rule"), RuleView())
        self.stages = self.add_view("stages", tr("Stages"), StagesView())
        self.compare = self.add_view("compare", tr("Compare"), CompareView())
        self.samples = self.add_view("new samples", tr("New samples"), SamplesView())
        self.layers = self.add_view("layers", tr("Well layers"), LayersView())
        self.data = self.add_view("data", tr("Data"), DataView(tables_of), of_inputs=True)
        self._offer_layers(False)
        for editor in (
            self.trace,
            self.stages,
            self.compare,
            self.samples,
            self.layers,
            self.explore,
            self.derived,
            self.priors_and_costs,
            self.classes,
        ):
            editor.edited.connect(self.edit)
        # A refused edit redraws the list, which must wait until the tick has been handled.
        self.candidates.edited.connect(self.edit, Qt.ConnectionType.QueuedConnection)
        # The first view is built while the first analysis runs.
        QTimer.singleShot(20, self.trace, self.trace.prepare)
        self.data.edited.connect(self.set)
        self.samples.load_requested.connect(partial(self._ask_for_table, "new_table"))
        self.samples.paste_requested.connect(partial(self._paste_table, "new_table"))

    def open_files(self, paths: Sequence[Path]) -> None:
        if paths[0].suffix.lower() == MODEL_ENDING:
            open_saved_model(self, paths[0])
        else:
            import_table(self, paths, self.open_table)

    def open_table(self, source: TableSource) -> None:
        self.load(tr("Open {name}", name=source.name), lambda progress: first_study(source, progress))

    def inspect(self, study: Study, progress: Progress) -> Overview:
        return overview_of(study, progress)

    def show_study(self, study: Study) -> None:
        selection, derived = study.selection, study.variables.derived
        self.table.show_source(study.table)
        self.derived.show_study(study)
        for field, slot in self.slots.items():
            source = getattr(study, field)
            slot.show_input(source.name if source else None, source)
        stepwise = selection.criterion != "none" and not selection.subset_size
        transforms = {study.variables.transform, *(transform for _, transform in study.variables.transforms)}
        self._transform.show_row("factor", "scale" in transforms)
        self._gas.show_row("gas_floor", any(each.gas for each in derived))
        self._gas.show_row("background_rows", any(each.background for each in derived))
        self._gas.setVisible(any(each.gas or each.background for each in derived))
        for name in ("f_enter", "f_remove", "p_enter", "p_remove"):
            self._selection.show_row(name, stepwise and name[0] == selection.thresholds)
        self._selection.show_row("minimum_gain", stepwise and selection.criterion == "rao")
        self._selection.show_row("last_step", selection.last_step is not None and not study.staging.tree)
        self._selection.show_row("subset_size", selection.subset_size is not None)
        self._selection.hint("f_remove", f"{selection.removal_f:.4g}")
        self._gaps.setVisible(study.classical)
        self._routing.setVisible(study.staging.tree is not None)
        self._validation.show_row("column", study.validation.by != "random")

    def show_inputs(self, inputs: Overview) -> None:
        self.table.show_table(inputs.tables["table"])
        for field, slot in self.slots.items():
            if field in inputs.tables:
                slot.panel.show_table(inputs.tables[field])
        choices = dict.fromkeys(filter(None, (*inputs.class_choices, inputs.class_column)))
        self._class.offer("class_column", choices.keys())
        self._class.show_automatic("class_column", inputs.class_column or tr("none"))
        self._validation.offer(
            "column", (name for name in inputs.tables["table"].columns if name != inputs.class_column)
        )
        self.candidates.show_overview(inputs)
        self.derived.show_overview(inputs)
        use_classes(inputs.classes, inputs.study.class_colours)
        self._shows.setVisible(inputs.has_gas_log or inputs.study.shows != Shows())
        self._shows.show_row(
            "contrast",
            bool(inputs.derived.found.get("shows"))
            or inputs.study.shows.use == "shows"
            or inputs.study.shows.contrast != Shows().contrast,
        )
        self.classes.show_classes(inputs.classes)
        self.priors_and_costs.show_classes(inputs.study, inputs.classes)
        if self.result is None and len(inputs.classes) < 2:
            self._awaiting_labels = True
            self.reveal(self.data)

    def show_result(self, result: Result) -> None:
        use_classes(result.sample.classes, result.study.class_colours)
        if self._awaiting_labels:
            self._awaiting_labels = False
            self.reveal(self.trace)
        self._offer_layers(result.of_shows)
        if result.of_shows and (not self._of_shows or result.study.table.files != self._files):
            self.reveal(self.layers)
        self._of_shows, self._files = result.of_shows, result.study.table.files
        self.candidates.show_result(result)
        self._validation.hint("folds", str(result.folds.count))
        if result.study.validation.column is None:
            self._validation.show_automatic("column", result.folds.column or tr("none"))

    def restyle(self) -> None:
        super().restyle()
        if self.inputs:
            self.candidates.show_overview(self.inputs)

    def _offer_layers(self, offered: bool) -> None:
        self.tabs.setTabVisible(self.tabs.indexOf(cast(QWidget, self.layers.parentWidget())), offered)

    def _build_sidebar(self) -> None:
        self.table, self.candidates, self.derived = TablePanel(), VariableList(), DerivedList()
        self.table.edited.connect(partial(self._set_table, "table"))
        self.priors_and_costs, self.classes = PriorsAndCosts(), ClassList()
        self._shows = self.add_form("shows", Shows, ["use", "contrast"])
        self.slots = {field: self._slot(field) for field in ("new_table", "test_table")}
        self._class = self.add_form("", Study, ["class_column", "classical"], choices=["class_column"])
        self._transform = self.add_form("variables", Variables, ["transform", "factor"])
        self._gas = self.add_form("variables", Variables, ["gas_floor", "background_rows"])
        usual = ["criterion", "f_enter", "f_remove", "p_enter", "p_remove", "minimum_gain", "last_step", "subset_size"]
        self._selection = self.add_form("selection", Selection, usual)
        self._routing = self.add_form("staging", Staging, ["routing"])
        self._validation = self.add_form("validation", Validation, Validation.model_fields, choices=["column"])
        self._gaps = self.add_form("", Study, ["fill_gaps"])
        rule = self.add_form("classification", Classification, ["rule", "priors"])
        self.add_section(tr("Data"), self.table, self._class, self._shows)
        self.add_section(tr("Variables"), self.candidates, self._transform, self.derived, self._gas)
        self.add_section(tr("Selection"), self._selection)
        rare = self.add_form("selection", Selection, ["thresholds", "tolerance", "screen"])
        self.add_section(tr("More on selection"), rare, folded=True)
        self.add_section(tr("Classification"), rule, self.priors_and_costs, self._routing)
        self.add_section(tr("Class colours and order"), self.classes, folded=True)
        self.add_section(tr("Validation"), self._validation, folded=True)
        self.add_section(tr("Other samples"), *self.slots.values(), self._gaps)

    def _slot(self, field: str) -> InputSlot:
        tip = explanation_of(Study.model_fields[field])
        choose, paste = partial(self._ask_for_table, field), partial(self._paste_table, field)
        slot = InputSlot(field, TABLES[field], tip, choose=choose, paste=paste)
        slot.panel.edited.connect(partial(self._set_table, field))
        slot.removed.connect(lambda text: self.set(text, field, None))
        return slot

    def _ask_for_table(self, field: str) -> None:
        take = partial(import_table, self, accepted=partial(self._take_table, field))
        ask_to_open(self, TABLES[field], TABLE_FILES, take)

    def _paste_table(self, field: str) -> None:
        paste_table(self, partial(self._take_table, field))

    def _set_table(self, field: str, text: str, source: TableSource | None) -> None:
        self.set(text, field, source)

    def _take_table(self, field: str, source: TableSource) -> None:
        training = self.study.table
        self.reveal(self.layers if self._of_shows else self.samples)
        self.load(
            tr("Load {name}", name=source.name),
            lambda progress: prepared_like(training, source, progress),
            lambda study, prepared: study.edit_at(field, prepared).edit_at(
                "shows.by_hand", [each for each in study.shows.by_hand if each.table != field]
            ),
        )


def first_study(source: TableSource, progress: Progress) -> Study:
    """The class is written down only if the column is a clear choice; otherwise a joined label can still take over."""
    source = with_classes_by_sheet(source, progress)
    return Study(table=source, class_column=likeliest_class(source, progress, named_only=True))


def tables_of(overview: Overview) -> dict[str, StudyTable]:
    return {
        field: StudyTable(TABLES[field], getattr(overview.study, field), table)
        for field, table in overview.tables.items()
    }

"""The causal workbench: its sidebar, its views, and the edits that they make."""

from collections.abc import Callable, Sequence
from pathlib import Path

from algorithms.causal import (
    Case,
    Learning,
    Prediction,
    Result,
    Risk,
    Study,
    export_network,
    graph_edits,
    variable_edits,
)
from algorithms.causal.frontend import Inputs, NoAnswerError, drafts_of, inputs_of, prepare_search, presentation_of
from algorithms.io.networks import NETWORK_FORMATS, is_network_file, read_network
from algorithms.messages import Text, tr
from algorithms.network.graph import CycleError
from algorithms.progress import Progress
from algorithms.sources import Source
from algorithms.tables import TableSource
from ui.causal import NETWORK_FILES
from ui.causal.canvas.editing_view import Change
from ui.causal.risk.parts import RiskParts
from ui.causal.sidebar import STEPS, EventList, ScoreTrail, ThetaSlider
from ui.causal.views.arcs_view import ArcsView
from ui.causal.views.case_view import CaseView
from ui.causal.views.factors_view import FactorsView
from ui.causal.views.interventions_view import InterventionsView
from ui.causal.views.network_view import NetworkView
from ui.causal.views.prediction_view import PredictionView
from ui.causal.views.tables_view import TablesView
from ui.causal.views.time_view import TimeView
from ui.causal.views.variables_view import VariablesView
from ui.shell.workbench import Workbench
from ui.tables.importing import import_table
from ui.tables.table_panel import TablePanel
from ui.tables.table_view import TableView
from ui.widgets.controls import button, column, row
from ui.widgets.form import SettingsForm
from ui.widgets.text import Label, Line
from ui.work.files import TABLE_FILES, ask_to_open, export
from ui.work.workspace import Workspace


class CausalWorkbench(Workbench[Study, Inputs, Result]):
    METHOD = "causal"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._trail = ScoreTrail()
        self._newly_opened: TableSource | None = None
        self._add_views()
        self._add_data_section()
        self._add_question_sections()
        self.risk.add_sections()
        self._add_learning_sections()

    def open_files(self, paths: Sequence[Path]) -> None:
        networks = [path for path in paths if is_network_file(path)]
        if tables := [path for path in paths if path not in networks]:
            import_table(self, tables, lambda source: self.open_table(source, *networks[:1]))
        else:
            self.load(tr("Open network"), lambda _: Study(network=_readable(networks[0])))

    def open_table(self, source: TableSource, network: Path | None = None) -> None:
        def make(_: Progress) -> Study:
            prepare_search()
            return Study(table=source, network=_readable(network) if network else None)

        self.load(tr("Open data"), make)
        self._newly_opened = source

    def inspect(self, study: Study, progress: Progress) -> Inputs:
        return inputs_of(study, progress)

    def adjust(self, result: Result, study: Study) -> Result | None:
        return (
            result.adjusted(study)
            if self.inputs and self.inputs.study.edit(**presentation_of(study)) == study
            else None
        )

    def drafts(self, study: Study) -> Sequence[Study]:
        return drafts_of(study, self.result.study if self.result else None)

    def holds_handwork(self, study: Study) -> bool:
        return bool(
            study.nodes
            or study.risk != Risk()
            or study.learning.required
            or study.learning.forbidden
            or (study.arcs and study.network)
        )

    def edit(self, text: Text, change: Callable[[Study], Study], gesture: str = "") -> bool:
        return super().edit(text, lambda study: graph_edits.following(study, change(study)), gesture)

    def show_study(self, study: Study) -> None:
        self.table_panel.setVisible(study.table is not None)
        if study.table:
            self.table_panel.show_source(study.table)
        self._network_name.say(study.network.name if study.network else "" if study.table else tr("Built by hand"))
        self._add_table.setVisible(study.table is None and bool(study.network or study.nodes))
        self._use_network.setVisible(study.table is not None)
        for view in (self.variables_view, self.table_view):
            self.tabs.setTabVisible(self.tabs.indexOf(view.parentWidget() or view), study.table is not None)
        for of_records in (self.interventions_view, self.prediction_view, self.time_view):
            self.tabs.setTabVisible(self.tabs.indexOf(of_records.parentWidget() or self), not study.is_experts)
        has_cases = study.table is not None or bool(study.case.states)
        self.tabs.setTabVisible(self.tabs.indexOf(self.factors_view.parentWidget() or self), has_cases)
        self._explain.setVisible(has_cases)
        self._weight.setVisible(not study.is_experts)
        self._weight.show_row("weight_kind", study.weight is not None)
        self.risk.show_study(study)
        for section in self._learning_sections:
            section.setVisible(not study.is_experts)
        self._outcome.show_settings(study)
        self._row.show_settings(study.case)
        self._row.setVisible(study.table is not None)
        self._row.hint("row", tr("Typed case") if study.case.states else tr("All events"))
        self.slider.show_theta(study.theta)
        self._relearn.setEnabled(not graph_edits.needs_search(study))
        self._held.say("" if graph_edits.needs_search(study) else tr("The graph is held as it stands."))
        self._show_event()

    def show_inputs(self, inputs: Inputs) -> None:
        self._outcome.offer("outcome", inputs.outcomes.keys())
        if inputs.table and inputs.study.table:
            self._weight.offer("weight", [name for name in inputs.table.columns if inputs.table.is_numeric(name)])
            self.table_panel.show_table(inputs.table)
            self.table_view.present((inputs.study.table, inputs.table))
            if inputs.study.table == self._newly_opened:
                # The work on a new table begins with the order of its columns in time.
                self._newly_opened = None
                self.reveal(self.variables_view if inputs.study.is_experts else self.time_view)
        self._show_event()

    def show_result(self, result: Result) -> None:
        self.slider.show_ranking(result.ranking)
        self.risk.show_result(result)
        self._export.setEnabled(bool(result.network.names))
        self.network_view.editor.score.say(self._trail.text(result, result.study.learning == self.study.learning))
        self._show_event()

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, NoAnswerError):
            self._present(error.result)
        else:
            super()._fail(error)

    def _add_views(self) -> None:
        self.network_view = self.add_view("network", tr("Network"), NetworkView())
        self.factors_view = self.add_view("factors", tr("Factors"), FactorsView())
        self.interventions_view = self.add_view("what to change", tr("What to change"), InterventionsView())
        self.prediction_view = self.add_view("test", tr("Test"), PredictionView())
        self.risk = RiskParts(self)
        self.case_view = self.add_view("case", tr("Case"), CaseView())
        self.tables_view = self.add_view("probabilities", tr("Probabilities"), TablesView())
        self.arcs_view = self.add_view("arcs", tr("Arcs"), ArcsView())
        self.time_view = self.add_view("time", tr("Time"), TimeView(), of_inputs=True)
        self.variables_view = self.add_view("variables", tr("Variables"), VariablesView(), of_inputs=True)
        self.table_view = TableView()
        page = column(self.table_view)
        page.setContentsMargins(0, 6, 0, 0)
        page.setObjectName("data")
        self.tabs.addTab(page, tr("Data"))
        for view in (self.network_view, self.case_view, self.interventions_view, self.tables_view, self.arcs_view):
            view.edited.connect(self._apply)
        self.variables_view.edited.connect(self.edit)
        self.time_view.edited.connect(self.edit)
        self.prediction_view.setting_changed.connect(self.set)
        self.table_view.edited.connect(self._set_table)
        self.network_view.factor_chosen.connect(self._choose_factor)
        self.factors_view.factor_chosen.connect(self._choose_factor)
        self.network_view.editor.table_requested.connect(self._show_table)

    def _add_data_section(self) -> None:
        self.table_panel, self._network_name = TablePanel(), Line()
        self.table_panel.edited.connect(self._set_table)
        self._add_table = button(
            tr("Add cases…"), self._ask_for_cases, tip=tr("A table whose rows the network is to explain.")
        )
        self._use_network = button(
            tr("Use network…"), self._ask_for_network, tip=tr("Take the graph from a file instead of learning it.")
        )
        self._export = button(
            tr("Export network…"),
            self._export_network,
            tip=tr("For GeNIe, Hugin and other programs."),
            key="export network",
        )
        self.add_section(
            tr("Data"),
            self.table_panel,
            self._network_name,
            row(self._add_table, self._use_network, self._export, None),
        )

    def _add_question_sections(self) -> None:
        self._outcome, self._row = SettingsForm(Study, ("outcome",), choices=("outcome",)), SettingsForm(Case, ("row",))
        self._outcome.edited.connect(
            lambda _, name: self.edit(tr("Change Outcome"), lambda study: variable_edits.set_outcome(study, name))
        )
        self._row.edited.connect(lambda _, number: self.set(tr("Change Row"), "case", Case(row=number)))
        self.event_list, self.slider = EventList(), ThetaSlider()
        self.event_list.chosen.connect(lambda states: self.set(tr("Change Event"), "event", states))
        self.slider.valueChanged.connect(lambda step: self.set(tr("Move theta"), "theta", step / STEPS, "theta"))
        self._event = column(Label(tr("The event is"), "muted"), self.event_list, spacing=3)
        self._weight = self.add_form("", Study, ("weight", "weight_kind"), choices=("weight",))
        self.add_section(tr("Outcome"), self._outcome, self._event, self._weight)
        self._explain = self.add_section(
            tr("Explain"), self._row, self.add_form("", Study, ("reading", "theta")), self.slider
        )

    def _add_learning_sections(self) -> None:
        self._held = Label(role="muted", wrap=True)
        self._relearn = button(
            tr("Relearn"),
            lambda: self.edit(tr("Relearn"), graph_edits.relearn),
            picture="reload",
            tip=tr("Search again. Locked arcs are kept."),
            key="relearn",
        )
        search = self.add_form(
            "learning", Learning, ("score", "search", "most_parents", "outcome_table", "outcome_is_last")
        )
        more = (
            self.add_form("learning", Learning, ("restarts",)),
            self.add_form("", Study, ("cut", "as_register", "missing", "resamples", "arc_resamples", "seed")),
            self.add_form("prediction", Prediction, ("folds",)),
        )
        self._learning_sections = [
            self.add_section(tr("Learning"), row((self._held, 1), self._relearn)),
            self.add_section(tr("More settings"), search, *more, folded=True),
        ]

    def _show_event(self) -> None:
        study, result = self.study, self.result
        outcome = study.outcome
        if outcome is None and result and result.study.outcome is None and result.outcome is not None:
            # A fault tree's file names its own top event.
            outcome = result.network.names[result.outcome]
            self._outcome.show_settings(study.edit(outcome=outcome))
        states, event = self.inputs.outcomes.get(outcome or "", ()) if self.inputs else (), study.event
        if (
            result
            and result.outcome is not None
            and (result.study.outcome, result.study.event) == (study.outcome, event)
        ):
            event = result.event_states
        self.event_list.show_states(states, event)
        self._event.setVisible(bool(states))

    def _apply(self, text: str, change: Change) -> None:
        def attempt(study: Study) -> Study:
            try:
                return change(study, self.result) if self.result else study
            except CycleError as error:
                self.reveal(self.network_view)
                self.network_view.editor.reveal(*error.cycle)
                self.network_view.editor.canvas.mark(cycle=error.cycle, selected=None)
                raise

        self.edit(text, attempt)

    def _set_table(self, text: str, source: TableSource) -> None:
        self.set(text, "table", source)

    def _choose_factor(self, name: str) -> None:
        for view in (self.network_view, self.factors_view):
            view.factor = name
            view.refresh()

    def _show_table(self, name: str) -> None:
        self.tables_view.show_node(name)
        self.reveal(self.tables_view)

    def _ask_for_cases(self) -> None:
        ask_to_open(
            self,
            tr("Add cases"),
            TABLE_FILES,
            lambda paths: import_table(self, paths, self.risk.add_cases),
        )

    def _ask_for_network(self) -> None:
        def use(study: Study, source: Source) -> Study:
            return graph_edits.relearn(study).edit(network=source, nodes=(), observed=(), intervened=())

        ask_to_open(
            self,
            tr("Use a network"),
            NETWORK_FILES,
            lambda paths: self.load(tr("Use a network"), lambda _: _readable(paths[0]), use),
        )

    def _export_network(self) -> None:
        if result := self.result:
            export(self, "network", NETWORK_FORMATS, lambda path, _: export_network(result, path))


def _readable(path: Path) -> Source:
    """A file that cannot be opened is refused before it replaces the study."""
    if is_network_file(path):
        read_network(path)
    return Source.of(path)

"""What the three workbenches share: settings on the left, views in the middle, results that follow edits."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, cast

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSplitter, QTabWidget, QVBoxLayout, QWidget

from algorithms.errors import Cancelled, FootwallError, UnfinishedError
from algorithms.messages import Text, message, tr
from algorithms.progress import Progress
from algorithms.settings import Settings
from algorithms.sources import map_sources
from algorithms.study import Result, method
from algorithms.tables import Table
from ui.plots.plot import Plot
from ui.shell.banner import Banner
from ui.shell.first_rows import FirstRows, first_rows
from ui.widgets.controls import Option, column, named, row
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Section
from ui.widgets.questions import ask, nothing
from ui.widgets.theme import colours, tint
from ui.widgets.view import View
from ui.work.files import preferences
from ui.work.workspace import Workspace

SIDEBAR_WIDTH = 300
DIM_AFTER_MS = 200
WORKING = message("Working…")

PAUSE_MS = 150


class Workbench[S: Settings, In, R: Result](QWidget):
    """Generic in its study, its inputs and its result.

    After each edit come `show_study`, then `inspect` in the background and `show_inputs`, then the method's
    `analyse` in the background and `show_result`. The inputs (columns, layers) are what the user needs in
    order to mend a study that cannot be analysed yet. Until the first result comes, the data stand in its place.
    """

    METHOD: ClassVar[str]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.inputs: In | None = None
        self.result: R | None = None
        self.banner = Banner()
        self.banner.show_next_step(WORKING)
        self.banner.resumed.connect(self.refresh)
        self.tabs = named(QTabWidget(), tr("Views"))
        self._forms: list[tuple[str, SettingsForm]] = []
        self._input_views: list[View[Any]] = []
        self._result_views: dict[View[Any], _Veil] = {}
        self.first_rows = FirstRows()
        self._stand_in: View[Any] | None = None
        """The view of the inputs that was turned to for want of a result."""
        self._dim_timer = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._dim_timer.timeout.connect(self._show_waiting)

        settings = named(QWidget(), key="sidebarBody")
        self._sections = QVBoxLayout(settings)
        self._sections.setContentsMargins(0, 2, 0, 0)
        self._sections.setSpacing(0)
        self._sections.addStretch(1)
        self.sidebar = named(QScrollArea(widgetResizable=True), key="sidebar")
        self.sidebar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sidebar.setWidget(settings)
        middle = column(self.banner, (self.tabs, 1), spacing=2)
        middle.setContentsMargins(6, 8, 10, 8)
        self.splitter = QSplitter(handleWidth=4)
        self.splitter.addWidget(self.sidebar)
        self.splitter.addWidget(middle)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setCollapsible(1, False)
        self.splitter.setSizes([SIDEBAR_WIDTH, 1000])
        row(self.splitter, into=self)
        remember_dividers(self)
        self.tabs.currentChanged.connect(self._remember_view)

    # For each workbench to supply.

    def open_files(self, paths: Sequence[Path]) -> None:
        """Take files from Open data or a drop; usually ends in `load`."""
        raise NotImplementedError

    def inspect(self, study: S, progress: Progress) -> In:
        """Read the study's inputs. Runs in the background."""
        raise NotImplementedError

    def show_study(self, study: S) -> None:
        """Update the controls that `add_form` did not make."""

    def show_inputs(self, inputs: In) -> None:
        """Update the controls whose options come from the data."""

    def show_result(self, result: R) -> None:
        """Update whatever shows the result outside the views."""

    def adjust(self, result: R, study: S) -> R | None:
        """The result for `study` if it follows from `result` within a frame, as when a slider moves."""
        return None

    def drafts(self, study: S) -> Sequence[S]:
        """Cheaper studies whose results are shown, in turn, while the real one is awaited."""
        return ()

    def holds_handwork(self, study: S) -> bool:
        """Whether the study holds work that no file could bring back."""
        return False

    # For each workbench to use.

    @property
    def study(self) -> S:
        return cast(S, self.workspace.studies[self.METHOD])

    @property
    def is_current(self) -> bool:
        """Whether the result on show belongs to the study as it now stands."""
        return self.result is not None and self.result.study == self.workspace.studies.get(self.METHOD)

    def shows_outdated(self, widget: QWidget) -> bool:
        """Whether the widget draws on a result that belongs to an earlier study, or to a draft of this one."""
        of_results = any(view is widget or view.isAncestorOf(widget) for view in self._result_views)
        return not self.is_current and (widget is self or of_results)

    def add_section(self, title: Text, *contents: QWidget, folded: bool = False) -> Section:
        section = Section(title, *contents, folded=folded)
        self._sections.insertWidget(self._sections.count() - 1, section)
        return section

    def add_form(
        self, path: str, model: type[Settings], names: Iterable[str], choices: Iterable[str] = ()
    ) -> SettingsForm:
        """A form, still to be put in a section, that edits the settings at a dotted path ('' for the study)."""
        form = SettingsForm(model, names, choices)
        form.edited.connect(
            lambda name, value, title: self.set(tr("Change {title}", title=title), f"{path}.{name}".lstrip("."), value)
        )
        self._forms.append((path, form))
        return form

    def add_view[V: View[Any]](self, key: str, title: str, view: V, *, of_inputs: bool = False) -> V:
        """Add a tab that is given each result, or with `of_inputs` each set of inputs."""
        page = named(QWidget(), key=key)
        stack = QGridLayout(page)
        stack.setContentsMargins(0, 6, 0, 0)
        stack.addWidget(view, 0, 0)
        if of_inputs:
            self._input_views.append(view)
        else:
            self._result_views[view] = veil = _Veil()
            stack.addWidget(veil, 0, 0)
            view.hide()
        if not self.tabs.count():
            stack.addWidget(self.first_rows, 0, 0)
            self.first_rows.hide()
        self.tabs.addTab(page, title)
        return view

    def reveal(self, view: QWidget) -> None:
        self.tabs.setCurrentWidget(cast(QWidget, view.parentWidget()))

    def edit(self, text: Text, change: Callable[[S], S], gesture: str = "") -> bool:
        """Make an undoable edit. If `change` raises an `InputError`, that is shown and nothing changes."""
        try:
            study = change(self.study)
        except FootwallError as error:
            self.workspace.refused.emit(str(error))
            self._show_settings(self.study)
            return False
        self.workspace.edit(self.METHOD, str(text), study, gesture)
        return True

    def set(self, text: Text, path: str, value: Any, gesture: str = "") -> bool:
        return self.edit(text, lambda study: study.edit_at(path, value), gesture)

    def load(self, text: Text, make: Callable[[Progress], Any], into: Callable[[S, Any], S] | None = None) -> None:
        """An edit that reads files. `make` runs in the background and returns a study, or a part of one (settings,
        or a tuple of them) that `into` then puts in the study as it stands by then. Its sources are copied for safety.
        """

        def task(progress: Progress) -> Any:
            return map_sources(make(progress), lambda source: source.kept())

        def replace(made: Any) -> None:
            self._forget()
            self.workspace.edit(self.METHOD, str(text), made)
            self.refresh()

        def done(made: Any) -> None:
            if into is None and self.METHOD in self.workspace.studies and self.holds_handwork(self.study):
                question = tr("This would replace the network that you have built or edited. Undo can bring it back.")
                ask(
                    self,
                    text,
                    question,
                    [
                        Option("replace it", tr("Replace it"), lambda: replace(made)),
                        Option("cancel", tr("Cancel"), nothing),
                    ],
                    careful=True,
                )
            elif into is None:
                replace(made)
            elif self.METHOD in self.workspace.studies:
                self.edit(text, lambda study: into(study, made))

        channel = (self.METHOD, "load") if into is None else object()
        self.workspace.runner.submit(channel, task, done, self.workspace.report_failure, str(text))

    # For the window.

    def refresh(self) -> None:
        """Bring everything in line with the current study."""
        self.workspace.runner.withdraw(self.METHOD)
        if self.METHOD not in self.workspace.studies:
            self._dim_timer.stop()
            self._forget()
            return
        study = self.study
        self._show_settings(study)
        if self.result is not None and (adjusted := self.adjust(self.result, study)) is not None:
            self._present(adjusted)
            return
        self._dim_timer.start()

        def inspected(inputs: In) -> None:
            self.inputs = inputs
            self.show_inputs(inputs)
            for view in self._input_views:
                view.present(inputs)
            self._show_data_meanwhile()
            self._analyse([*self.drafts(study), study])

        def inspect(top: Table | None = None) -> None:
            if top is not None:
                self.first_rows.present(top)
                self._show_data_meanwhile()
            self._submit(lambda progress: self.inspect(study, progress), inspected, tr("Reading the data"))

        if self.inputs is None and (table := getattr(study, "table", None)):
            self._submit(lambda progress: first_rows(table, progress), inspect, tr("Reading the data"))
        else:
            inspect()

    def restyle(self) -> None:
        for plot in self.findChildren(Plot):
            plot.restyle()
        for view in self.findChildren(View):
            view.refresh()

    def _remember_view(self) -> None:
        if (page := self.tabs.currentWidget()) and (view := page.findChild(View)):
            remember_dividers(view)

    def _analyse(self, studies: Sequence[S]) -> None:
        def done(result: Result) -> None:
            # Drawing goes first: beside a busy worker it would take much longer.
            self._present(cast(R, result))
            if studies[1:]:
                self._analyse(studies[1:])

        self._submit(lambda progress: method(self.METHOD).analyse(studies[0], progress), done, tr("Analysing"))

    def _submit(self, task: Callable[[Progress], Any], done: Callable[[Any], None], phrase: str) -> None:
        self.workspace.runner.submit(self.METHOD, task, done, self._fail, phrase)

    def _show_settings(self, study: S) -> None:
        for path, form in self._forms:
            if (settings := study.value_at(path) if path else study) is not None:
                form.show_settings(settings)
        self.show_study(study)

    def _present(self, result: R) -> None:
        self.result = result
        self._dim_timer.stop()
        self._drop_first_rows()
        # The user stays where they have begun to work.
        if (view := self._stand_in) and view.isVisibleTo(self) and not view.isAncestorOf(self.focusWidget() or self):
            self.tabs.setCurrentIndex(0)
        self._stand_in = None
        self.banner.show_answer(result.answer, result.notices)
        self.show_result(result)
        for view, veil in self._result_views.items():
            view.present(result).show()
            veil.hide()
        self._remember_view()

    def _fail(self, error: BaseException) -> None:
        self._dim_timer.stop()
        self._drop_first_rows()
        self._dim()
        if isinstance(error, Cancelled):
            self.banner.show_problem(tr("Stopped before the results were brought up to date."), resumable=True)
        elif isinstance(error, UnfinishedError):
            self.banner.show_next_step(str(error))
        elif isinstance(error, FootwallError):
            self.banner.show_problem(str(error))
        elif isinstance(error, MemoryError):
            self.banner.show_problem(tr("There is not enough memory. Close other programs or use less data."), True)
        else:
            self.banner.show_problem(tr("An unexpected error stopped the analysis. Undo the last edit to go on."), True)
            raise error

    def _show_waiting(self) -> None:
        if not self.banner.shows_result:
            self.banner.show_next_step(WORKING)
        self._dim()
        self._show_data_meanwhile()

    def _show_data_meanwhile(self) -> None:
        if self.result is not None:
            return
        if self.first_rows.subject is not None:
            # Only once the wait is long enough to notice, or the rows would flash past.
            self.first_rows.setVisible(not self._dim_timer.isActive())
            return
        just_opened = self.workspace.undo_stack.count() == 0 and self.tabs.currentIndex() == 0 and not self._stand_in
        if just_opened and self.inputs is not None and (view := next(filter(self._has_tab, self._input_views), None)):
            self._stand_in = view
            self.reveal(view)

    def _has_tab(self, view: QWidget) -> bool:
        return self.tabs.isTabVisible(self.tabs.indexOf(cast(QWidget, view.parentWidget())))

    def _drop_first_rows(self) -> None:
        self.first_rows.subject = None
        self.first_rows.hide()

    def _dim(self) -> None:
        self.banner.answer.setEnabled(False)
        for veil in self._result_views.values():
            veil.show()

    def _forget(self) -> None:
        """Other data are coming, so nothing of the old may stay on show."""
        self.inputs = self.result = self._stand_in = None
        self._drop_first_rows()
        self.banner.show_next_step(WORKING)
        self.tabs.setCurrentIndex(0)
        for view in self._result_views:
            view.subject = None
            view.hide()


class _Veil(QWidget):
    """Dims an outdated view."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), tint(colours().window, 150))


def remember_dividers(owner: QWidget) -> None:
    """Restore the dividers that belong to `owner` and have not been seen yet, and store them whenever they move."""
    for number, splitter in enumerate(owner.findChildren(QSplitter)):
        if not splitter.property("remembered"):
            _remember(splitter, f"dividers/{type(owner).__name__}-{number}")


def _remember(splitter: QSplitter, key: str) -> None:
    splitter.setProperty("remembered", True)
    splitter.restoreState(cast(QByteArray, preferences().value(key, QByteArray())))
    # Stored once the drag has paused, since each write goes to the disk.
    pause = QTimer(splitter, singleShot=True, interval=PAUSE_MS)
    pause.timeout.connect(lambda: preferences().setValue(key, splitter.saveState()))
    splitter.splitterMoved.connect(lambda: pause.start())

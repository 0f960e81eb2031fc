"""The window's project: opening, saving, recovering, and asking before anything is lost."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand
from PySide6.QtWidgets import QWidget

from algorithms.messages import lines, tr
from algorithms.progress import Progress
from algorithms.study import METHODS
from desktop_app.shell.autosave import Autosave, Leftover
from ui.shell.page import importing
from ui.widgets.controls import Option
from ui.widgets.questions import ask, nothing
from ui.work.files import ask_to_open, ask_to_save, preferences
from ui.work.workspace import Workspace

if TYPE_CHECKING:
    from desktop_app.project import Studies
    from desktop_app.report_options import ReportOptions, Reports
    from desktop_app.snapshots import Snapshot

ENDING = ".footwall"
MOST_RECENT = 8


class Document(QObject):
    renamed = Signal()
    opened = Signal(str)
    """The first method that has a study."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.path: Path | None = None
        self._stamp = ""
        """Of the file as this window last read or wrote it."""
        self.reports: Reports = {}
        """Replaced whole by an edit, never changed in place."""
        self.autosave = Autosave(workspace, lambda: (self.reports, self.path, self._stamp))

    @property
    def name(self) -> str:
        return self.path.stem if self.path else tr("Untitled")

    @property
    def is_modified(self) -> bool:
        return not self._workspace.undo_stack.isClean()

    def report_options(self, method: str) -> ReportOptions:
        """A workbench's first report takes the project and the author from another's."""
        from desktop_app.report_options import ReportOptions

        other = next(iter(self.reports.values()), ReportOptions())
        return self.reports.get(method) or ReportOptions(project=other.project, author=other.author)

    def edit_report(self, method: str, options: ReportOptions) -> None:
        if options != self.reports.get(method, type(options)()):
            self._workspace.undo_stack.push(_ReportEdit(self, {**self.reports, method: options}))

    def recent(self) -> list[Path]:
        return [Path(path) for path in cast(list[str], preferences().value("recent", [], list))]

    def confirm(self, go_on: Callable[[], object]) -> None:
        """Go on once the work is saved or the user gives it up."""
        if not self.is_modified:
            go_on()
            return
        answers = [
            Option("save", tr("Save"), lambda: self.save(lambda: self.confirm(go_on))),
            Option("dont save", tr("Don't save"), go_on),
            Option("cancel", tr("Cancel"), nothing),
        ]
        ask(self._window, tr("Unsaved changes"), tr("Save the changes to {name}?", name=self.name), answers)

    def new(self) -> None:
        self.confirm(lambda: self._show({}, {}, None, ""))

    def ask_to_open(self) -> None:
        ask_to_open(
            self._window,
            tr("Open project"),
            tr("Footwall projects (*{ending})", ending=ENDING),
            lambda paths: self.open(paths[0]),
        )

    def open(self, path: Path) -> None:
        def read(progress: Progress) -> Snapshot:
            with importing:
                from desktop_app.project import open_project, reports_of, stamp_of
                from desktop_app.snapshots import Snapshot

                stamp = stamp_of(path)
                return Snapshot(open_project(path, progress), reports_of(path), path, stamp)

        def show(found: Snapshot) -> None:
            # If the answer was to save over this very file, what was read is out of date.
            self._show(*found) if _stamp_of(path) == found.stamp else self.open(path)

        def done(found: Snapshot) -> None:
            # Asked only now, so that an edit made while the file was being read is not lost.
            self.confirm(lambda: show(found))

        path = path.absolute()
        self._workspace.runner.submit(
            "open", read, done, self._workspace.report_failure, tr("Opening {name}", name=path.name)
        )

    def save(self, then: Callable[[], object] = nothing) -> None:
        if (path := self.path) is None:
            self.save_as(then)
        elif _stamp_of(path) in (self._stamp, "") or self._workspace.runner.is_busy(("save", path)):
            self._write(path, then)
        else:
            text = tr(
                "'{name}' was changed by another window or program since you opened it. "
                "Saving over it would discard those changes.",
                name=path.name,
            )
            answers = [
                Option("save as", tr("Save as…"), lambda: self.save_as(then)),
                Option("save over it", tr("Save over it"), lambda: self._write(path, then)),
                Option("cancel", tr("Cancel"), nothing),
            ]
            ask(self._window, tr("The project has changed"), text, answers)

    def save_as(self, then: Callable[[], object] = nothing) -> None:
        ask_to_save(
            self._window,
            tr("Save project"),
            self.name,
            {ENDING: tr("Footwall project")},
            lambda to: self._write(to, then),
        )

    def offer_recovery(self) -> None:
        leftovers = self.autosave.leftovers()
        if leftovers:
            self._offer(leftovers)
        else:
            runner, failed = self._workspace.runner, self._workspace.report_failure
            runner.submit("tidy", lambda _: self.autosave.clear_old_copies(), lambda _: None, failed, "")

    def _offer(self, leftovers: list[Leftover]) -> None:
        leftover, *others = leftovers

        def read(_: Progress) -> Snapshot:
            with importing:
                from desktop_app.snapshots import read_snapshot

                return read_snapshot(leftover.snapshot)

        def show(found: Snapshot) -> None:
            self._show(*found)
            self._workspace.undo_stack.resetClean()
            self.autosave.inherit(leftover)

        def recover() -> None:
            self._workspace.run(tr("Recovering"), read, lambda found: self.confirm(lambda: show(found)))

        def discard() -> None:
            leftover.discard()
            if others:
                self._offer(others)

        when = datetime.fromtimestamp(leftover.snapshot.stat().st_mtime)
        text = tr("Footwall stopped before your work of {when:%d %B, %H:%M} was saved. Bring it back?", when=when)
        if others:
            text = str(lines(text, tr("More is waiting, and will be offered in the next window.")))
        ask(
            self._window,
            tr("Recover work"),
            text,
            [
                Option("recover", tr("Recover"), recover),
                Option("discard", tr("Discard"), discard),
                Option("later", tr("Later"), nothing),
            ],
        )

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        workspace = self._workspace
        studies, reports, generation = dict(workspace.studies), self.reports, workspace.generation

        def write(progress: Progress) -> str:
            from desktop_app.project import save_project

            save_project(studies, path, progress, reports=reports)
            return _stamp_of(path)

        def done(stamp: str) -> None:
            workspace.said.emit(tr("Saved {path}", path=path))
            if workspace.generation == generation:
                unchanged = (workspace.studies, self.reports) == (studies, reports)
                workspace.undo_stack.setClean() if unchanged else workspace.undo_stack.resetClean()
                self._rename(path, stamp)
                then()

        workspace.runner.submit(
            ("save", path), write, done, workspace.report_failure, tr("Saving {name}", name=path.name), False
        )

    def _show(self, studies: Studies, reports: Reports, path: Path | None, stamp: str) -> None:
        self.reports = reports
        self._workspace.reset(studies)
        self._rename(path, stamp)
        if studies:
            self.opened.emit(min(studies, key=METHODS.index))

    def _rename(self, path: Path | None, stamp: str) -> None:
        self.path, self._stamp = path, stamp
        if path:
            preferences().setValue("recent", list(map(str, dict.fromkeys([path, *self.recent()])))[:MOST_RECENT])
        self.renamed.emit()


class _ReportEdit(QUndoCommand):
    def __init__(self, document: Document, after: Reports) -> None:
        super().__init__(tr("Change the report"))
        self._document, self._before, self._after = document, document.reports, after

    def redo(self) -> None:
        self._document.reports = self._after

    def undo(self) -> None:
        self._document.reports = self._before


def _stamp_of(path: Path) -> str:
    from desktop_app.project import stamp_of

    return stamp_of(path)

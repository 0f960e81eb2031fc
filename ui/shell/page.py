"""A workbench's place in the window: the welcome until there is a study, then the workbench itself."""

import importlib
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QStackedWidget

from algorithms.messages import tr
from algorithms.progress import Progress
from ui.shell.introduction import Introduction
from ui.shell.welcome import Welcome
from ui.widgets.view import View
from ui.work.files import ask_to_open
from ui.work.workspace import Workspace

if TYPE_CHECKING:
    from ui.shell.workbench import Workbench

# Large packages with circular imports can fail when two threads import them at once.
importing = threading.Lock()


def introduction_of(method: str) -> Introduction:
    introduction: Introduction = importlib.import_module(f"ui.{method}").INTRODUCTION
    return introduction


def import_workbench(method: str) -> type[Workbench[Any, Any, Any]]:
    """Takes about a second the first time, so call it in the background."""
    with importing:
        module = importlib.import_module(f"ui.{method}.workbench")
    found: type[Workbench[Any, Any, Any]] = getattr(module, f"{method.capitalize()}Workbench")
    return found


class Page(QStackedWidget):
    def __init__(self, method: str, workspace: Workspace) -> None:
        super().__init__()
        self.method, self.workspace = method, workspace
        self.introduction = introduction_of(method)
        self.workbench: Workbench[Any, Any, Any] | None = None
        self.welcome = Welcome(method, self.introduction)
        self.welcome.open_requested.connect(self.ask_for_data)
        self.welcome.example_chosen.connect(self.open_example)
        self.welcome.blank_requested.connect(self._start_blank)
        self.addWidget(self.welcome)
        workspace.changed.connect(self._follow)

    def ask_for_data(self) -> None:
        ask_to_open(self, tr("Open data"), self.introduction.file_filter, self.open_files)

    def open_files(self, paths: Sequence[Path]) -> None:
        self.with_workbench(lambda workbench: workbench.open_files(paths))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()

        def keep(_: Progress) -> Path:
            import_workbench(self.method)
            from algorithms.tables import TableSource

            return TableSource.of_text(text).files[0].path

        self.workspace.run(tr("Reading…"), keep, lambda path: self.open_files([path]))

    def turn_view(self, by: int) -> None:
        if self.workbench:
            tabs = self.workbench.tabs
            shown = [at for at in range(tabs.count()) if tabs.isTabVisible(at)]
            tabs.setCurrentIndex(shown[(shown.index(tabs.currentIndex()) + by) % len(shown)])

    def open_example(self, key: str) -> None:
        self._load(tr("Open example"), lambda package: package.EXAMPLES[key]())

    def with_workbench(self, use: Callable[[Workbench[Any, Any, Any]], object]) -> None:
        """Call `use` with the workbench, building it first if need be."""

        def build(kind: type[Workbench[Any, Any, Any]]) -> None:
            use(self._built(kind))

        if self.workbench is None:
            runner, failed = self.workspace.runner, self.workspace.report_failure
            runner.submit(
                object(),
                lambda _: import_workbench(self.method),
                build,
                failed,
                tr("Starting"),
                cancellable=False,
            )
        else:
            use(self.workbench)

    def build_ahead(self) -> Iterator[object]:
        """Make the workbench and its views, a piece at each turn. Call it once the workbench has been imported."""
        yield (workbench := self._built(import_workbench(self.method)))
        while waiting := [view for view in workbench.findChildren(View) if not view.built]:
            waiting[0].prepare()
            waiting[0].ensurePolished()
            yield waiting[0]

    def _built(self, kind: type[Workbench[Any, Any, Any]]) -> Workbench[Any, Any, Any]:
        if self.workbench is None:
            self.workbench = kind(self.workspace)
            self.addWidget(self.workbench)
        return self.workbench

    def _start_blank(self) -> None:
        self._load(tr("Start afresh"), lambda package: package.Study())

    def _load(self, text: str, make: Callable[[Any], Any]) -> None:
        from algorithms.study import method

        self.with_workbench(lambda workbench: workbench.load(text, lambda _: make(method(self.method))))

    def _follow(self, method: str) -> None:
        def show(workbench: Workbench[Any, Any, Any]) -> None:
            workbench.refresh()
            self.setCurrentWidget(workbench if method in self.workspace.studies else self.welcome)

        if method == self.method and (self.workbench or method in self.workspace.studies):
            self.with_workbench(show)

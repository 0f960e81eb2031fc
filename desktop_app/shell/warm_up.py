"""Getting the workbenches ready while the welcome is being read, so that no click waits for them."""

import gc
from collections.abc import Iterator, Sequence
from itertools import chain

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from algorithms.progress import Progress
from ui.shell.page import Page, import_workbench
from ui.work.workspace import Workspace

PAUSE_MS = 15


class WarmUp(QTimer):
    """Imports in the background; then widgets, a piece at a time and only while nothing else goes on."""

    def __init__(self, workspace: Workspace, pages: Sequence[Page]) -> None:
        super().__init__(workspace, interval=PAUSE_MS)
        self._runner = workspace.runner
        self._pieces: Iterator[object] = chain.from_iterable(page.build_ahead() for page in pages)
        self.timeout.connect(self._build_one)

        def load(_: Progress) -> None:
            for page in pages:
                import_workbench(page.method)

        self._runner.submit(self, load, self._begin, workspace.report_failure, "", cancellable=False)

    def _begin(self, _: None) -> None:
        # The libraries' objects live for ever; frozen, they cost nothing at each collection.
        gc.freeze()
        self.start()

    def _build_one(self) -> None:
        if not self._runner.jobs() and not QGuiApplication.mouseButtons() and next(self._pieces, None) is None:
            self.stop()

"""The status bar: what is running, how far it has come, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from algorithms.messages import tr
from ui.widgets.controls import button, named, row
from ui.widgets.text import Line
from ui.work.workspace import Workspace

POLL_MS = 100
MESSAGE_MS = 8000


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._runner = workspace.runner
        self._phrase = Line(role="muted")
        self._bar = named(QProgressBar(textVisible=False, maximum=1000), tr("Progress"))
        self._bar.setFixedWidth(160)
        self._cancel = button(
            tr("Cancel"), self._runner.cancel, role="link", tip=tr("Stop the running work (Esc)"), key="cancel"
        )
        self._activity = row(self._phrase, self._bar, self._cancel, spacing=10)
        self._activity.setContentsMargins(0, 0, 8, 0)
        self.addPermanentWidget(self._activity)
        self._activity.hide()
        self.setFixedHeight(self.fontMetrics().height() + 10)
        # Polling keeps a busy worker from flooding the event loop, and quick jobs from flickering.
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_activity)
        self._runner.activity_changed.connect(self._wake)
        workspace.said.connect(self._say)

    def _say(self, text: str) -> None:
        self.showMessage(text, MESSAGE_MS)

    def _wake(self) -> None:
        if not self._runner.jobs():
            self._show_activity()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_activity(self) -> None:
        jobs = [job for job in self._runner.jobs() if job.phrase]
        self._activity.setVisible(bool(jobs))
        if jobs:
            self._phrase.setText(f"{jobs[-1].phrase}…")
            self._bar.setValue(round(1000 * jobs[-1].fraction))
            self._cancel.setEnabled(any(job.cancellable for job in jobs))
        elif not self._runner.jobs():
            self._poll.stop()

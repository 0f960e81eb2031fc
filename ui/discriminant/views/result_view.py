"""The base of this workbench's views."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from algorithms.discriminant import Result
from algorithms.errors import Cancelled, FootwallError
from algorithms.messages import tr
from algorithms.progress import Progress
from ui.widgets.controls import Choice
from ui.widgets.view import View
from ui.work.workspace import workspace_of


class ResultView(View[Result]):
    edited = Signal(str, object)
    """Words for the undo list, and a function from the study to the edited study."""

    def request[T](
        self,
        target: QWidget,
        task: Callable[[Progress], T],
        done: Callable[[T], object],
        refused: Callable[[str], object] | None = None,
    ) -> None:
        """Fill `target` from work that is too slow for a frame, and is done only while the view is on show."""
        workspace, subject = workspace_of(self), self.subject
        target.setEnabled(False)

        def finish(value: T) -> None:
            if self.subject is subject:
                target.setEnabled(True)
                done(value)

        def fail(error: BaseException) -> None:
            self._drawn &= not isinstance(error, Cancelled)
            if refused and isinstance(error, FootwallError | Cancelled):
                refused(str(error) or tr("Stopped. Open this tab again to go on."))
            else:
                workspace.report_failure(error)

        workspace.runner.submit((self, target), task, finish, fail)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.subject is not None and self.window().isVisible():
            runner = workspace_of(self).runner
            for job in runner.jobs():
                if isinstance(job.channel, tuple) and job.channel[0] is self:
                    runner.withdraw(job.channel)
                    self._drawn = False


class StageChoice(Choice):
    """Takes no room when the model has one stage."""

    def __init__(self) -> None:
        super().__init__(tr("Stage"), width=22)
        self.hide()

    def follow(self, result: Result) -> int:
        """Offer the result's stages, and give the position of the chosen one."""
        self.offer(dict(enumerate(map(result.stage_title, result.model.nodes))))
        self.setVisible(len(result.model.nodes) > 1)
        return int(self.value() or 0)

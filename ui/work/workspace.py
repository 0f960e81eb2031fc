"""What is open in a window: the studies, their one undo stack, and the job runner."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from algorithms.errors import Cancelled, FootwallError
from algorithms.progress import Progress
from ui.work.jobs import JobRunner

if TYPE_CHECKING:
    from algorithms.settings import Settings


UNDO_DEPTH = 500
GESTURE_SECONDS = 1.0


class Workspace(QObject):
    changed = Signal(str)
    """The name of the method whose study has changed."""
    stepped = Signal(str)
    """The same, when the change was an undo or a redo."""
    said = Signal(str)
    """A passing message for the status bar."""
    refused = Signal(str)
    """Why something that the user asked for could not be done."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.studies: dict[str, Settings] = {}
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(UNDO_DEPTH)
        self.runner = JobRunner(self)
        self.generation = 0
        """Counts the projects that the window has held."""

    def edit(self, method: str, text: str, study: Settings | None, gesture: str = "") -> None:
        """Record an edit. Quick successive edits with the same `gesture`, such as a drag, are undone as one."""
        before = self.studies.get(method)
        if study != before or _originals(study) != _originals(before):
            self.undo_stack.push(
                _Edit(workspace=self, method=method, text=text, before=before, after=study, gesture=gesture)
            )

    def reset(self, studies: Mapping[str, Settings]) -> None:
        self.runner.cancel()
        self.generation += 1
        self.undo_stack.clear()
        for method in {*self.studies, *studies}:
            self.put(method, None)
            self.put(method, studies.get(method))

    def put(self, method: str, study: Settings | None) -> None:
        if study is None:
            self.studies.pop(method, None)
        else:
            self.studies[method] = study
        self.changed.emit(method)

    def run[T](self, phrase: str, task: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """A one-off job whose failure is shown in the window."""
        self.runner.submit(object(), task, done, self.report_failure, phrase)

    def report_failure(self, error: BaseException) -> None:
        if isinstance(error, FootwallError):
            self.refused.emit(str(error))
        elif not isinstance(error, Cancelled):
            raise error


def workspace_of(widget: QWidget) -> Workspace:
    """The workspace of the window that holds a widget."""
    holder: QObject | None = widget
    while holder is not None:
        if isinstance(found := getattr(holder, "workspace", None), Workspace):
            return found
        holder = holder.parent()
    raise LookupError("This widget is not inside a Footwall window.")


def _originals(study: Settings | None) -> list[Path]:
    """Equal studies may rest on identical files in different places, which Reload tells apart."""
    from algorithms.sources import sources_of

    return [source.origin or source.path for source in sources_of(study)] if study else []


class _Edit(QUndoCommand):
    def __init__(
        self,
        workspace: Workspace,
        method: str,
        text: str,
        before: Settings | None,
        after: Settings | None,
        gesture: str,
    ) -> None:
        super().__init__(text.replace("&", "&&").replace("\n", " ")[:70])
        self.workspace, self.method, self.gesture = workspace, method, gesture
        self.before, self.after, self.when = before, after, time.monotonic()
        self.undone = False

    def id(self) -> int:
        return 1 if self.gesture else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or (other.method, other.gesture) != (self.method, self.gesture):
            return False
        if other.when - self.when > GESTURE_SECONDS:
            return False
        self.after, self.when = other.after, other.when
        # PySide never frees a merged command, so it must hold on to nothing.
        del other.workspace, other.before, other.after
        return True

    def redo(self) -> None:
        self.workspace.put(self.method, self.after)
        if self.undone:
            self.workspace.stepped.emit(self.method)

    def undo(self) -> None:
        self.undone = True
        self.workspace.put(self.method, self.before)
        self.workspace.stepped.emit(self.method)

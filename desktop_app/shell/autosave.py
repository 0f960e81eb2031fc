"""Keeping unsaved work on disk, and finding what a crashed window left."""

import shutil
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from algorithms.folders import own_folder
from algorithms.messages import tr
from algorithms.progress import Progress
from ui.work.workspace import Workspace

if TYPE_CHECKING:
    from desktop_app.report_options import Reports

DELAY_MS = 700
UNUSED_COPY_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Leftover:
    """A crashed window's snapshot. Holding its lock keeps a second window from offering it too."""

    snapshot: Path
    lock: QLockFile

    def discard(self) -> None:
        self.snapshot.unlink(missing_ok=True)
        self.lock.unlock()


class Autosave(QObject):
    """Each window has its own snapshot and holds a lock on it; the lock of a dead process is free to take."""

    def __init__(self, workspace: Workspace, project: Callable[[], tuple[Reports, Path | None, str]]) -> None:
        super().__init__(workspace)
        self._workspace, self._project = workspace, project
        self.snapshot = own_folder("recovery") / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self.snapshot)
        self._lock.tryLock(0)
        self._inherited: list[Leftover] = []
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._write)
        workspace.changed.connect(self._schedule)
        workspace.undo_stack.indexChanged.connect(self._schedule)
        workspace.undo_stack.cleanChanged.connect(self._schedule)

    def leftovers(self) -> list[Leftover]:
        """Newest first."""
        found = [
            Leftover(path, _lock_of(path)) for path in self.snapshot.parent.glob("*.json") if path != self.snapshot
        ]
        free = [leftover for leftover in found if leftover.lock.tryLock(0) and leftover.snapshot.exists()]
        return sorted(free, key=lambda leftover: -leftover.snapshot.stat().st_mtime)

    def inherit(self, leftover: Leftover) -> None:
        """A recovered snapshot is deleted only once this window has written its own."""
        self._inherited.append(leftover)
        self._schedule()

    def close(self) -> None:
        """Call after the job runner has stopped."""
        self._timer.stop()
        self._drop_inherited()
        Leftover(self.snapshot, self._lock).discard()

    def clear_old_copies(self) -> None:
        """Delete copies of data that have lain unused for a week, unless a window or a snapshot may need them."""
        for path in self.snapshot.parent.glob("*.lock"):
            if path.stem != self.snapshot.stem and (lock := _lock_of(path)).tryLock(0):
                lock.unlock()
        if any(path.stem != self.snapshot.stem for path in self.snapshot.parent.glob("[0-9a-f]*")):
            return
        for folder in own_folder("sources").iterdir():
            if time.time() - folder.stat().st_mtime > UNUSED_COPY_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        workspace, (reports, project, stamp) = self._workspace, self._project()
        studies = {} if workspace.undo_stack.isClean() else dict(workspace.studies)

        def write(_: Progress) -> None:
            if studies:
                from desktop_app.snapshots import Snapshot, write_snapshot

                write_snapshot(self.snapshot, Snapshot(studies, reports, project, stamp))
            else:
                self.snapshot.unlink(missing_ok=True)

        def failed(error: BaseException) -> None:
            workspace.said.emit(tr("Autosave failed. {error}", error=error))

        workspace.runner.submit(self, write, lambda _: self._drop_inherited(), failed, "", cancellable=False)

    def _drop_inherited(self) -> None:
        while self._inherited:
            self._inherited.pop().discard()


def _lock_of(snapshot: Path) -> QLockFile:
    lock = QLockFile(str(snapshot.with_suffix(".lock")))
    # Only its owner's death makes a lock stale, never its age.
    lock.setStaleLockTime(0)
    return lock

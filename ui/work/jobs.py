"""The one job runner: background threads, the newest request wins, and stale results are dropped."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from algorithms.errors import Cancelled
from algorithms.messages import tr
from algorithms.progress import Progress


@dataclass(eq=False)
class Job:
    channel: Hashable
    task: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[BaseException], object]
    phrase: str
    cancellable: bool
    fraction: float = 0.0
    stopped: threading.Event = field(default_factory=threading.Event)

    def report(self, fraction: float, phrase: str) -> None:
        if self.stopped.is_set():
            raise Cancelled
        self.fraction, self.phrase = fraction, phrase


class JobRunner(QObject):
    """Each channel runs one job at a time. Callbacks run in the GUI thread; tasks must not touch widgets."""

    activity_changed = Signal()
    _ended = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(max_workers=8, thread_name_prefix="job")
        self._wanted: dict[Hashable, Job] = {}
        self._running: dict[Hashable, Job] = {}
        self._outcomes: list[tuple[Job, Any, BaseException | None]] = []
        self._closed = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit[T](
        self,
        channel: Hashable,
        task: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[BaseException], object],
        phrase: str = "",
        cancellable: bool = True,
    ) -> None:
        """Replace the channel's job. `failed` gets the task's error, or `Cancelled` when the user stops it."""
        if self._closed:
            return
        if channel in self._running:
            self._running[channel].stopped.set()
        self._wanted[channel] = Job(
            channel=channel,
            task=task,
            done=done,
            failed=failed,
            phrase=phrase or tr("Working"),
            cancellable=cancellable,
        )
        self._start(channel)
        self.activity_changed.emit()

    def withdraw(self, channel: Hashable) -> None:
        """Stop a channel's job without calling back."""
        if job := self._wanted.pop(channel, None):
            job.stopped.set()
            self.activity_changed.emit()

    def cancel(self) -> None:
        for job in self.jobs():
            if job.cancellable:
                self.withdraw(job.channel)
                job.failed(Cancelled())

    def is_busy(self, channel: Hashable) -> bool:
        return channel in self._running

    def jobs(self) -> list[Job]:
        return list(self._wanted.values())

    def shut_down(self) -> None:
        """Stop what can be stopped and wait for the threads; Qt aborts if they outlive it."""
        self._closed = True
        for job in self._running.values():
            if job.cancellable:
                job.stopped.set()
        self._wanted.clear()
        self._pool.shutdown(wait=True)
        # Their callbacks would keep the closed window's workbenches alive.
        self._running.clear()
        self._outcomes.clear()

    def _start(self, channel: Hashable) -> None:
        if channel in self._wanted and channel not in self._running:
            self._running[channel] = job = self._wanted[channel]
            self._pool.submit(self._work, job)

    def _work(self, job: Job) -> None:
        try:
            self._outcomes.append((job, job.task(job.report), None))
        except (Exception, Cancelled) as error:
            self._outcomes.append((job, None, error))
        except BaseException as error:
            # Such as a library's panic or exit, which must neither hang the channel nor close the window.
            failure = RuntimeError(repr(error))
            failure.__cause__ = error
            self._outcomes.append((job, None, failure))
        self._ended.emit()

    def _deliver(self) -> None:
        if self._closed:
            return
        job, value, error = self._outcomes.pop(0)
        del self._running[job.channel]
        if self._wanted.get(job.channel) is not job:
            self._start(job.channel)
            return
        del self._wanted[job.channel]
        try:
            job.failed(error) if error else job.done(value)
        finally:
            self.activity_changed.emit()

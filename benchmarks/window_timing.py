"""Timing the real window."""

import time
from collections.abc import Callable, Iterable
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer

from benchmarks.harness import Timing
from desktop_app.application import application
from tests.driving import User

FRAME_SECONDS = 0.033
GAP_SECONDS = 0.1


def new_user() -> User:
    """A window that has warmed up, as it does in its first seconds."""
    application()
    user = User()
    user.window.begin([])
    user.settle()
    user.wait_until(lambda: not user.window.warm_up.isActive())
    return user


def frame_time(moves: Iterable[Callable[[], object]]) -> Timing:
    """The 90th percentile of the time from a move to the end of the painting that it causes."""
    seconds = []
    for move in moves:
        start = time.perf_counter()
        move()
        # The first pass lays out and the second paints.
        application().processEvents()
        application().processEvents()
        seconds.append(time.perf_counter() - start)
    return Timing(sorted(seconds)[int(0.9 * (len(seconds) - 1))])


def time_and_gap(user: User, act: Callable[[], object]) -> tuple[Timing, Timing]:
    """How long `act` and its jobs take, and the longest that the event loop stands still meanwhile."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    act()
    user.settle()
    timer.stop()
    ticks.append(time.perf_counter())
    return Timing(ticks[-1] - ticks[0]), Timing(max(after - before for before, after in pairwise(ticks)))

import threading

import pytest

from algorithms.errors import Cancelled, InputError
from ui.work.jobs import JobRunner


@pytest.fixture
def runner(qapp):
    runner = JobRunner()
    yield runner
    runner.shut_down()


def endless(started):
    def task(progress):
        started.set()
        while True:
            progress(0.5, "Working")
            started.wait()

    return task


def test_the_newest_request_wins_even_over_a_task_that_ignores_cancelling(runner, qtbot):
    release, heard = threading.Event(), []
    runner.submit("a", lambda _: release.wait() and "stale", heard.append, heard.append)
    runner.submit("a", lambda _: "skipped", heard.append, heard.append)
    runner.submit("a", lambda _: "newest", heard.append, heard.append)
    release.set()
    qtbot.waitUntil(lambda: not runner.jobs())
    assert heard == ["newest"]


def test_work_runs_off_the_gui_thread_and_reports_on_it(runner, qtbot):
    heard = []
    runner.submit(
        "a", lambda _: threading.current_thread(), lambda t: heard.extend([t, threading.current_thread()]), print
    )
    qtbot.waitUntil(lambda: bool(heard))
    assert heard[0] is not heard[1] is threading.main_thread()


def test_cancel_and_errors_reach_the_caller(runner, qtbot):
    started, heard = threading.Event(), []
    runner.submit("a", endless(started), heard.append, heard.append)
    started.wait()
    runner.cancel()

    def refuse(_):
        raise InputError("no")

    runner.submit("a", refuse, heard.append, heard.append)
    qtbot.waitUntil(lambda: not runner.jobs())
    assert list(map(type, heard)) == [Cancelled, InputError]


def test_shutting_down_stops_work_but_lets_a_save_finish(runner):
    started, finished = threading.Event(), []

    def save(progress):
        threading.Event().wait(0.05)
        progress(0.5, "Saving")
        finished.append(True)

    runner.submit("a", endless(started), print, print)
    runner.submit("save", save, print, print, cancellable=False)
    runner.shut_down()
    assert finished

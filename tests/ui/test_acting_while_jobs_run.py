"""The other tests wait for the jobs after each action; a person does not."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from algorithms import discriminant
from algorithms.discriminant import analyse


@pytest.fixture
def held(user, monkeypatch):
    """An open example whose further analyses each wait until the returned event is set."""
    user.open_example("discriminant", "llobregat")
    go_on, started = threading.Event(), threading.Event()

    def slow(study, progress):
        started.set()
        while not go_on.wait(0.005):
            progress(0, "")
        return analyse(study, progress)

    monkeypatch.setattr(discriminant, "analyse", slow)
    enter_f(user, 30)
    user.wait_until(started.is_set)
    yield go_on
    go_on.set()


def enter_f(user, value):
    line = user.find("f_enter", QLineEdit)
    user.focus(line)
    line.selectAll()
    user.keys(line, str(value))
    QTest.keyClick(line, Qt.Key.Key_Return)


def test_the_last_of_several_quick_edits_is_the_one_shown(user, held):
    for value in (60, 2, 90):
        enter_f(user, value)
    assert not user.bench.is_current
    held.set()
    user.settle()
    assert user.bench.is_current and user.bench.result.study.selection.f_enter == 90
    assert user.bench.banner.answer.text() == analyse(user.bench.study).answer


def test_undo_overtakes_a_running_analysis(user, held):
    before = user.bench.result.study
    user.focus(user.window)
    QTest.keySequence(user.window, QKeySequence("Ctrl+Z"))
    held.set()
    user.settle()
    assert user.bench.is_current and user.bench.result.study == before


def test_stopping_leaves_the_edit_and_says_that_the_result_is_behind(user, held):
    user.press("Ctrl+.")
    assert user.bench.study.selection.f_enter == 30 and not user.bench.is_current
    assert "Stopped" in user.bench.banner.problem.text()

import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import resources
from algorithms import sources
from algorithms.study import METHODS, method
from algorithms.tables import TableSource
from desktop_app.project import open_project, save_project
from desktop_app.shell.last_resort import install_last_resort
from tests.driving import LEFT, User
from ui.shell.page import introduction_of
from ui.widgets.theme import colours
from ui.work.files import preferences

EXAMPLES = [(name, example.key) for name in METHODS for example in introduction_of(name).examples]


@pytest.fixture
def second_user(user):
    others = []
    yield lambda: others.append(User()) or others[-1]
    for other in others:
        other.leave()


@pytest.mark.parametrize(("name", "key"), EXAMPLES)
def test_one_click_on_an_example_gives_the_librarys_answer(user, name, key):
    bench = user.open_example(name, key)
    assert bench.banner.answer.text() == method(name).analyse(method(name).EXAMPLES[key]()).answer
    assert user.window.minimumSizeHint().width() <= 1366 and user.window.minimumSizeHint().height() <= 700


def test_unsaved_work_is_asked_about_saved_and_reopened_from_the_recent_list(user, second_user, tmp_path):
    user.open_example("discriminant", "llobregat")
    user.type("f_enter", 9)
    study = user.bench.study
    user.press("Ctrl+Q")
    user.click("cancel")
    assert user.window.isVisible() and user.window.isWindowModified()
    user.press("Ctrl+Q")
    user.click("save")
    user.give_files(tmp_path / "河流")
    assert not user.window.isVisible()

    again = second_user()
    again.pick("file", "open recent", str(tmp_path / "河流.footwall"))
    assert again.bench.study == study and again.bench.is_current and not again.window.isWindowModified()
    again.press("Ctrl+N")
    assert not again.window.workspace.studies


def test_a_failed_save_keeps_the_window_and_the_work(user, tmp_path):
    user.open_example("discriminant", "llobregat")
    user.window.document.path = tmp_path / "gone" / "a.footwall"
    user.press("Ctrl+Q")
    user.click("save")
    assert "Cannot write" in user.refusal and user.window.isVisible() and user.window.isWindowModified()


def test_a_damaged_project_is_refused_and_the_open_work_stays(user, tmp_path):
    (tmp_path / "bad.footwall").write_text("no")
    user.open_example("discriminant", "llobregat")
    user.press("Ctrl+O")
    user.give_files(tmp_path / "bad.footwall")
    assert "damaged" in user.refusal and user.bench.is_current


CRASH = """
import os, signal, sys
from desktop_app.application import application
from tests.driving import User
from PySide6.QtCore import QUrl
application()
user = User()
user.open_example("discriminant", "llobregat")
user.type("f_enter", 9)
snapshot = user.window.document.autosave.snapshot
user.wait_until(lambda: snapshot.exists() and '"f_enter": 9' in snapshot.read_text())
os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
"""


def test_after_a_kill_the_edits_come_back_in_one_window_only(user, second_user):
    user.open_example("discriminant", "llobregat")
    user.wait_until(user.window.document.autosave.snapshot.exists)
    assert subprocess.run([sys.executable, "-c", CRASH], cwd=resources.FOLDER.parent).returncode in (-9, signal.SIGTERM)

    first, second = second_user(), second_user()
    first.window.begin([])
    second.window.begin([])
    assert second.dialog is first.dialog, "neither a live window's work nor work on offer is offered again"
    first.click("recover")
    assert first.find("f_enter").text() == "9" and first.window.isWindowModified()
    snapshots = {each.window.document.autosave.snapshot for each in (user, first)}
    first.wait_until(lambda: set(next(iter(snapshots)).parent.glob("*.json")) == snapshots)


def test_a_missing_linked_file_is_asked_for(user, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_KEPT_BYTES", 5)
    (tmp_path / "big.bin").write_text("fluid,c1\noil,1\ngas,2\noil,17\n")
    study = method("discriminant").Study(table=TableSource.of(tmp_path / "big.bin"))
    save_project({"discriminant": study}, tmp_path / "a.footwall")
    (tmp_path / "moved").mkdir()
    moved = (tmp_path / "big.bin").rename(tmp_path / "moved" / "big.bin")
    user.press("Ctrl+O")
    user.give_files(tmp_path / "a.footwall")
    assert "big.bin' is missing" in user.dialog.text()
    user.click("find it")
    user.give_files(moved)
    user.press("Ctrl+S")
    assert open_project(tmp_path / "a.footwall")["discriminant"].table.files[0].path == moved


def test_dropping_a_table_opens_it_and_no_export_may_replace_it(user, tmp_path):
    (tmp_path / "a.csv").write_text("fluid,c1\noil,1\ngas,2\noil,3\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(tmp_path / "a.csv"))])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), *how))
    user.settle()
    user.accept_import()
    user.view("data")
    user.click("export table")
    user.give_files(tmp_path / "a.csv")
    assert "input files" in user.refusal and (tmp_path / "a.csv").read_text().startswith("fluid,c1")


def test_the_window_has_a_child_process_write_the_report(user, tmp_path):
    user.open_example("discriminant", "llobregat")
    user.press("Ctrl+R")
    user.click("go ahead")
    user.give_files(tmp_path / "river.pdf")
    assert not user.refusal
    assert (tmp_path / "river.pdf").read_bytes().startswith(b"%PDF") and b"/Image" in (
        tmp_path / "river.pdf"
    ).read_bytes()


def test_an_unexpected_error_is_logged_and_shown_and_the_window_lives(user, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    install_last_resort(user.window)
    user.window.workspace.run("Failing", lambda _: 1 / 0, print)
    user.settle()
    assert "ZeroDivisionError" in user.dialog.text()
    assert "ZeroDivisionError" in (tmp_path / "home" / "logs" / "footwall.log").read_text()
    user.press("Return")
    assert user.open_example("discriminant", "llobregat").is_current


def test_theme_and_layout_are_remembered(user, second_user):
    user.open_example("discriminant", "llobregat")
    user.bench.splitter.moveSplitter(380, 1)
    user.wait_until(lambda: "dividers" in preferences().childGroups())
    user.press("Ctrl+3")
    user.pick("view", "dark")
    user.window.workspace.undo_stack.setClean()
    user.press("Ctrl+Q")
    again = second_user()
    assert again.window.page.method == "causal" and colours().dark
    assert again.open_example("discriminant", "llobregat").splitter.sizes()[0] == 380
    again.pick("view", "light")
    assert not colours().dark


def test_f1_opens_the_manual_at_the_workbenchs_page(user):
    user.open_example("discriminant", "llobregat")
    user.press("F1")
    assert user.window.manual.browser.toPlainText().startswith("Discriminant\nWhich class")
    picture = user.window.manual.browser.document().resource(2, QUrl("images/discriminant-trace.png"))
    assert picture.width() > 700


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_says_what_to_run_instead():
    bare = {key: value for key, value in os.environ.items() if not key.endswith(("DISPLAY", "QPA_PLATFORM"))}
    ran = subprocess.run(
        [sys.executable, "-m", "desktop_app"], env=bare, cwd=resources.FOLDER.parent, capture_output=True
    )
    assert ran.returncode == 2 and b"python run.py demo --out reports" in ran.stderr

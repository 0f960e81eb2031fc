"""The analysis is held back, so that what is on screen meanwhile can be looked at."""

import gzip
import threading

import pytest
from PySide6.QtWidgets import QTableView

from algorithms.progress import silent
from algorithms.study import method
from algorithms.tables import ReadOptions, TableSource
from desktop_app.project import save_project
from ui.shell.first_rows import first_rows


@pytest.fixture
def open_held(user, tmp_path, monkeypatch):
    gate = threading.Event()

    def open_project(name, key):
        save_project({name: method(name).EXAMPLES[key]()}, tmp_path / "a.footwall")
        analyse = method(name).analyse
        monkeypatch.setattr(method(name), "analyse", lambda *given: gate.wait(120) and analyse(*given))
        user.window.open_paths([tmp_path / "a.footwall"])
        user.wait_until(lambda: user.window.page.method == name and user.bench and user.bench.inputs)
        return gate

    yield open_project
    gate.set()


@pytest.mark.parametrize(
    ("name", "key", "column"), [("discriminant", "llobregat", "River"), ("causal", "crashes", "seatbelt")]
)
def test_the_table_shows_until_the_first_result_takes_its_place(user, open_held, name, key, column):
    gate = open_held(name, key)
    user.wait_until(user.bench.first_rows.isVisible, 30)
    assert column in user.find("first rows", QTableView).frame and user.bench.result is None
    gate.set()
    user.settle()
    assert user.bench.is_current and not user.bench.first_rows.isVisible()


@pytest.mark.parametrize("turned_to", [None, "data"])
def test_a_layer_shows_until_the_map_comes_unless_the_user_turns_away(user, open_held, turned_to):
    gate = open_held("prospectivity", "murchison")
    evidence, tabs = user.bench.evidence_view, user.bench.tabs
    user.wait_until(lambda: evidence.isVisible() and evidence.shown, 60)
    assert user.bench.result is None
    if turned_to:
        user.window.page.turn_view(-2)
    gate.set()
    user.settle()
    assert user.bench.is_current and tabs.currentWidget().objectName() == (turned_to or "map")


@pytest.mark.parametrize("name", ["long.csv", "long.csv.gz"])
def test_only_the_top_of_a_large_file_is_read(tmp_path, monkeypatch, name):
    monkeypatch.setattr("ui.shell.first_rows.LARGE_BYTES", 1000)
    text = "岩性;Cu\n" + "".join(f"砂岩;{row},5\n" for row in range(30_000))
    (tmp_path / name).write_bytes((gzip.compress if name.endswith("gz") else bytes)(text.encode("gb18030")))
    options = ReadOptions(encoding="gb18030", separator=";")
    frame = first_rows(TableSource.of(tmp_path / name).edit(options=options), silent).frame
    assert 100 < len(frame) < 30_000 and list(frame) == ["岩性", "Cu"]
    assert frame["Cu"].tolist() == [row + 0.5 for row in range(len(frame))]

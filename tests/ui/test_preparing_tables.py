import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView
from python_calamine import CalamineWorkbook

from algorithms.tables import load_table

ROWS = [(100 + row, round(1 + row * 7 % 10 / 10 + row // 10, 1), row * 3 % 7) for row in range(20)]


@pytest.fixture
def log(tmp_path):
    lines = [
        f"{depth};{str(gas).replace('.', ',')};{rate};{'oil' if depth < 110 else '<b>gas'}" for depth, gas, rate in ROWS
    ]
    (tmp_path / "log.csv").write_text("\n".join(["Mud log", "depth;c1;rop;fluid", *lines]), encoding="utf-8")
    return tmp_path / "log.csv"


def prepared(user):
    return load_table(user.bench.study.table).frame


def test_the_preview_shows_what_was_understood_and_takes_another_choice(user, tmp_path):
    (tmp_path / "a.csv").write_text("x;kind\n1.234;a\n12.345;b\n2.222;a\n")
    user.click("open data")
    user.give_files(tmp_path / "a.csv")
    assert "'1.234' could have a decimal mark or a thousands separator" in user.dialog.problem.text()
    user.click("go ahead")
    assert user.dialog and not user.window.workspace.studies
    user.choose("decimal", "Comma")
    assert user.find("separator").currentText() == "Automatic: Semicolon"
    assert user.find("preview", QTableView).model().index(1, 0).data() == "12345"
    user.click("go ahead")
    assert prepared(user)["x"].tolist() == [1234, 12345, 2222]


def test_pasting_a_table(user):
    QGuiApplication.clipboard().setText("岩性\tx\n砂岩\t1\n页岩\t2\n砂岩\t3\n")
    user.pick("file", "paste table")
    user.accept_import()
    assert prepared(user)["岩性"].tolist() == ["砂岩", "页岩", "砂岩"]


def test_steps_are_added_undone_and_repeated_on_an_updated_file(user, log, tmp_path):
    (tmp_path / "tops.csv").write_text("unit,top\nupper,0\nlower,115\n")
    user.open_data("discriminant", log)
    user.drop_down("prepare", "join a table")
    user.give_files(tmp_path / "tops.csv")
    user.accept_import()
    assert user.find("by").currentText() == "Automatic: Tops"
    user.click("go ahead")
    user.drop_down("prepare", "derive a column")
    user.type("name", "twice")
    user.type("formula", "c1 * two")
    assert "no column 'two'" in user.dialog.problem.text()
    user.type("formula", "c1 * 2", finish=Qt.Key.Key_Return)
    user.drop_down("prepare", "missing codes")
    user.choose("column", "rop")
    user.type("codes", "0; 6", finish=Qt.Key.Key_Return)
    user.drop_down("prepare", "keep rows")
    user.type("rule", 'unit = "upper"', finish=Qt.Key.Key_Return)
    assert prepared(user)["twice"].tolist() == [2 * gas for _, gas, _ in ROWS[:15]]
    assert prepared(user)["rop"].isna().tolist() == [rate in (0, 6) for *_, rate in ROWS[:15]]

    user.press("Ctrl+Z")
    assert len(prepared(user)) == 20
    user.press("Ctrl+Y")
    log.write_text(log.read_text() + "\n99;4,5;1;oil")
    user.press("F5")
    assert prepared(user)["twice"].tolist()[-1] == 9 and len(prepared(user)) == 16
    user.click("remove step")
    assert len(prepared(user)) == 21


def test_a_cell_is_corrected_in_a_sorted_table_which_then_copies_and_exports(user, log, tmp_path):
    user.open_data("discriminant", log)
    user.view("data")
    grid = user.find("prepared table", QTableView)
    header = grid.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 8))
    user.click_cell(grid, 0, 1, double=True)
    user.type(QApplication.focusWidget(), "7,25", finish=Qt.Key.Key_Return)
    assert prepared(user)["c1"].tolist()[-1] == 7.25

    user.click("copy table")
    assert QGuiApplication.clipboard().text().splitlines()[1] == f"20\t119\t7.25\t{ROWS[-1][2]}\t<b>gas"
    user.click("export table")
    user.give_files(tmp_path / "out")
    assert CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[
        1
    ][1:3] == [119, 7.25]

"""Editing picks and lassoing samples, with the mouse."""

import pandas as pd
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn.datasets import load_iris

from ui.discriminant.figures.palette import hues_at

LEFT = Qt.MouseButton.LeftButton


def drag(user, widget, *points):
    QTest.mousePress(widget, LEFT, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(widget, point)
    QTest.mouseRelease(widget, LEFT, pos=points[-1])
    user.settle()


def test_picks_are_dragged_added_split_deleted_undone_and_saved(user, tmp_path):
    bench = user.open_example("discriminant", "synthetic-gas")
    log = bench.layers.log
    user.choose("depth scale", "1:1000")
    picked = log.log.intervals
    assert len(picked) == 9 and [hue.colour for hue in hues_at(range(3))] == ["#d93025", "#2e9e44", "#2a86c2"]

    def at(depth):
        return QPoint(200, round(log.sheet.y_of(depth)))

    top, base = picked[0]
    drag(user, log.viewport(), at(top), at(top - 4))
    assert log.log.intervals == [(top - 4, base), *picked[1:]]
    drag(user, log.viewport(), at(2005), at(2015))
    assert log.log.intervals[0] == (2005, 2015)
    user.click_cell(bench.layers.table, 0, 0)
    user.click("split pick")
    user.click_cell(bench.layers.table, 0, 0)
    user.click("delete pick")
    assert log.log.intervals[:2] == [(2010, 2015), (top - 4, base)]
    for name in ("log.pdf", "layers.xlsx"):
        user.click("export layers")
        user.give_files(tmp_path / name)
    # 700 m at 1:1000 is 700 mm, and an A4 page holds about 255.
    assert b"/Count 3" in (tmp_path / "log.pdf").read_bytes()
    assert list(pd.read_excel(tmp_path / "layers.xlsx", engine="calamine")["Top"][:2]) == [2010, top - 4]
    user.press("Ctrl+Z")
    assert len(log.log.intervals) == 11
    assert user.save_and_reopen(tmp_path / "gas.footwall") == user.findings()


def test_a_lasso_relabels_and_excludes_as_listed_steps(user, tmp_path):
    iris = load_iris(as_frame=True).frame.set_axis(["SL", "SW", "PL", "PW", "Species"], axis=1)
    iris.assign(Species=iris.Species.map(dict(enumerate("ABC")))).to_csv(tmp_path / "iris.csv", index=False)
    bench = user.open_data("discriminant", tmp_path / "iris.csv")
    user.view("explore")
    view = bench.explore
    for kind in ("Ternary", "Histogram", "Probability", "X-Y"):
        user.choose("chart", kind)
    user.choose("first variable", "PL")
    user.choose("second variable", "SW")

    def lasso():
        corners = (QPointF(x, y) for x, y in ((6.2, 2.4), (7.0, 2.4), (7.0, 4.0), (6.2, 4.0)))
        drag(user, view.plot.viewport(), *(view.plot.plotItem.vb.mapViewToScene(each).toPoint() for each in corners))

    lasso()
    longest = list(iris.query("PL > 6.2").index)
    assert list(view.chosen) == sorted(view.table.selected_rows()) == longest and len(view.scatter.cloud.marks) == 6
    user.choose("relabel as", "B")
    assert list(bench.result.sample.scatter.counts) == [50, 56, 44]
    lasso()
    user.click("exclude")
    assert list(bench.result.sample.scatter.counts) == [50, 50, 44] and bench.table.steps.count() == 2
    bench.classes.parentWidget().show()
    user.click("move class down")
    assert bench.result.sample.classes == ("B", "A", "C") and hues_at(range(3)) == [1, 0, 2]


def test_tables_fold_what_does_not_fit_and_copy_it_all(user):
    table = user.open_example("discriminant", "synthetic-shows").trace.variables
    assert table.horizontalScrollBar().maximum() == 0 and table.isColumnHidden(5)
    user.press("Ctrl+C", table)
    assert "Least tolerance" in QGuiApplication.clipboard().text()
    user.click("more columns")
    assert table.horizontalScrollBar().maximum() > 0 and not table.isColumnHidden(5)
    user.click("more columns")
    assert table.horizontalScrollBar().maximum() == 0


def test_many_scattered_rows_are_selected_together_at_the_top(user):
    user.open_example("discriminant", "llobregat")
    user.view("explore")
    table = user.bench.explore.table
    table.select_rows(range(1, 485, 2))
    assert table.selected_rows().tolist() == list(range(1, 485, 2)) and table.selectionModel().selection().count() == 1

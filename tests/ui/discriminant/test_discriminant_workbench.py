"""The discriminant workbench, worked by clicks and keys."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QSlider
from sklearn.datasets import load_iris

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
TABS = ("trace", "explore", "screen", "accuracy", "rule", "stages", "compare", "new samples", "data")


@pytest.fixture
def iris():
    frame = load_iris(as_frame=True).frame.set_axis(["SL", "SW", "PL", "PW", "Species"], axis=1)
    return frame.assign(Species=frame["Species"].map(dict(enumerate(["setosa", "versicolor", "virginica"]))))


@pytest.fixture
def bench(user, iris, tmp_path):
    iris.to_csv(tmp_path / "iris.csv", index=False)
    opened = user.open_data("discriminant", tmp_path / "iris.csv")
    user.click("classical")
    return opened


def click_item(user, tree, text, tick=False, keys=PLAIN):
    item = tree.findItems(text, Qt.MatchFlag.MatchRecursive)[0]
    tree.scrollToItem(item)
    cell = tree.visualItemRect(item)
    QTest.mouseClick(tree.viewport(), LEFT, keys, QPoint(cell.left() + (10 if tick else 60), cell.center().y()))
    user.settle()


def type_in_cell(user, table, row, column, text):
    user.click_cell(table, row, column, double=True)
    user.type(table.findChild(QLineEdit), text, Qt.Key.Key_Return)


def test_scrubbing_playing_and_adopting_a_step(user, bench):
    trace = bench.trace
    assert "linear rule on 4 of 4 variables" in bench.banner.answer.text()
    user.press("Home", trace.slider)
    user.press("Right", trace.slider)
    assert trace.sentence.text().startswith("PL enters with an F of 1180")
    assert trace.closest.text().startswith("Closest pair: versicolor and virginica")
    assert trace.variables.frame.set_index("Variable")["F"]["SW"] == pytest.approx(43.04, abs=0.006)
    user.click("play the steps", wait=False)
    user.wait_until(lambda: trace.slider.value() == 2, 5)
    user.click("play the steps", wait=False)
    at_two = trace.curve.plotItem.vb.mapViewToScene(QPointF(2, 0.5)).toPoint()
    user.press("End", trace.slider)
    QTest.mouseClick(trace.curve.viewport(), LEFT, pos=at_two)
    promised = trace.confusion.counts
    user.click("use this step")
    assert bench.result.selected == ["PL", "SW"] and (bench.result.validated.confusion == promised).all()
    user.press("Ctrl+Z")
    assert len(bench.result.selected) == 4


def test_switching_forcing_transforming_and_deriving(user, bench, iris):
    click_item(user, bench.candidates.list, "PL", tick=True)
    assert "PL" not in bench.result.sample.names
    click_item(user, bench.candidates.list, "SL")
    user.click("force in")
    user.choose("transform the selected variables", "Logarithm")
    assert bench.result.selected[0] == "SL"
    assert bench.result.sample.values[:, 0] == pytest.approx(np.log10(iris["SL"]))
    user.click("formula")
    user.type("formula", "PL / PX")
    assert not user.find("go ahead").isEnabled()
    user.type("formula", "PL / PW")
    user.type("name", "形状")
    user.click("go ahead")
    assert bench.result.sample.values[:, -1] == pytest.approx(iris["PL"] / iris["PW"])
    user.click("remove derived variable")
    user.click("none")
    assert "No numeric variable is switched on" in bench.banner.problem.text()
    user.click("all")
    assert bench.result.sample.names == ("SL", "SW", "PL", "PW") and bench.is_current


def test_a_confusion_cell_lists_and_marks_its_samples(user, bench):
    user.view("accuracy")
    user.choose("answers", "Training")
    view = bench.accuracy
    user.click_cell(view.confusion, 1, 2)
    # Fisher's rule misplaces these two versicolor flowers.
    assert list(view.samples.frame.index) == [71, 84] and len(view.scatter.cloud.marks) == 2
    user.choose("show as", "Per cent")
    assert list(view.confusion.frame.loc["versicolor"]) == pytest.approx([0, 0.96, 0.04, 0.96, 48 / 49])
    place = view.scatter.plotItem.vb.mapViewToScene(QPointF(*view.scatter.cloud.places[41])).toPoint()
    QTest.mouseClick(view.scatter.viewport(), LEFT, pos=place)
    user.settle()
    assert list(view.samples.frame.index) == [42]


def test_priors_costs_and_copying_the_rule(user, bench):
    user.choose("priors", "Typed")
    type_in_cell(user, bench.priors_and_costs.priors, 0, 1, "0,5")
    assert list(bench.result.model.nodes[0].rule.priors) == [0.2, 0.4, 0.4]
    user.drop_down("costs", "edit")
    type_in_cell(user, user.dialog.grid, 2, 1, "50")
    user.click("go ahead")
    assert bench.result.model.costs[2, 1] == 50 and bench.result.training.confusion[2, 1] == 0
    user.view("rule")
    assert "Box's M = 146.663" in bench.rule.box.text()
    user.click("copy as equations")
    assert "23.544166" in QGuiApplication.clipboard().text().splitlines()[0]
    user.click("copy as spreadsheet formulas")
    assert "=INDEX(E$1:G$1,MATCH(MAX(E2:G2),E2:G2,0))" in QGuiApplication.clipboard().text()


def test_proposing_and_rearranging_stages(user, bench):
    user.view("stages")
    user.click("propose stages")
    assert bench.study.staging.tree.groups[0].members == ("versicolor", "virginica")
    click_item(user, bench.stages.tree, "Stage 2a")
    user.choose("this stages criterion", "Rao's V")
    user.click_cell(bench.stages.variables, 3, 0)
    second = bench.result.model.nodes[1]
    assert second.selection.criterion == "rao" and 3 not in second.rule.variables
    click_item(user, bench.stages.tree, "virginica")
    user.choose("move to", "Stage 1")
    assert bench.study.staging.tree is None
    click_item(user, bench.stages.tree, "setosa")
    click_item(user, bench.stages.tree, "virginica", keys=Qt.KeyboardModifier.ControlModifier)
    user.click("merge")
    assert "in 2 stages" in bench.banner.answer.text()
    click_item(user, bench.stages.tree, "Stage 2a")
    user.click("unmerge")
    assert len(bench.result.model.nodes) == 1


def test_pinning_restoring_and_adopting_from_the_comparison(user, bench):
    user.view("compare")
    user.click("pin this run")
    user.click_cell(bench.compare.subsets, 1, 0)
    user.click("use this size")
    assert set(bench.result.selected) == {"PL", "SW"}
    user.click_cell(bench.compare.criteria, 1, 1)
    user.click("use this criterion")
    assert bench.study.selection.criterion == "mahalanobis"
    last = len(bench.compare.runs.frame) - 1
    type_in_cell(user, bench.compare.runs, last, 0, "First try")
    user.click_cell(bench.compare.runs, last, 1)
    user.click("restore")
    assert (bench.study.selection.criterion, bench.study.pins[0].name) == ("wilks", "First try")


def test_pasted_samples_are_classified_and_exported(user, bench, tmp_path):
    QGuiApplication.clipboard().setText("Tag\tsl\tsw\tpl\tpw\n001\t5,1\t3,5\t1,4\t0,2\n002\t6,3\t3,3\t\t2,5\n")
    user.click("paste new_table")
    user.accept_import()
    assert "1 of 2 samples could not be classified for lack of PL" in bench.samples.cautions.text()
    user.click("classify them with the variables they have")
    user.click("export with classes")
    user.give_files(tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert (list(written["Tag"]), list(written["Predicted"])) == (["001", "002"], ["setosa", "virginica"])


@pytest.mark.parametrize("case", ["example", "empty model", "many classes"])
def test_every_view_draws_and_names_its_controls(user, case, tmp_path):
    if case == "example":
        bench = user.open_example("discriminant", "synthetic-shows")
    else:
        random, labels = np.random.default_rng(0), np.arange(120) % 12
        values = random.standard_normal((120, 35)) + (case == "many classes") * random.standard_normal((12, 35))[labels]
        frame = pd.DataFrame(values[:, : 35 if case == "many classes" else 1]).add_prefix("<b>很长的 & name ")
        frame.assign(Class=[f"<i>砂岩 {k}" for k in labels]).to_csv(tmp_path / "odd.csv", index=False)
        bench = user.open_data("discriminant", tmp_path / "odd.csv")
    assert bool(bench.result.selected) == (case != "empty model")
    for tab in TABS:
        user.view(tab)
        QApplication.processEvents()
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView):
            for control in bench.findChildren(kind):
                inner = isinstance(control.parent(), QAbstractItemView) or not control.isVisible()
                assert inner or control.accessibleName() or control.text(), (tab, control)
        assert user.window.width() == 1366 and not bench.sidebar.horizontalScrollBar().maximum()
    assert len(bench.samples.table.frame) == (36 if case == "example" else 120)


def test_saving_a_model_and_classifying_with_it(user, bench, iris, tmp_path):
    user.view("rule")
    user.click("save model")
    user.give_files(tmp_path / "iris.footwall-model")
    iris.drop(columns="Species").rename(columns={"PL": "Petal"}).to_csv(tmp_path / "new.csv", index=False)
    bench.open_files([tmp_path / "iris.footwall-model"])
    user.settle()
    user.click("load samples for the model")
    user.give_files(tmp_path / "new.csv")
    user.accept_import()
    assert "for lack of PL" in user.dialog.notices.text()
    user.choose("column for PL", "Petal")
    user.click("go ahead")
    user.give_files(tmp_path / "out.csv")
    assert (pd.read_csv(tmp_path / "out.csv")["Predicted"] == iris["Species"]).sum() == 147
    user.click("cancel")

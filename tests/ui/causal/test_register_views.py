import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from algorithms.causal import AFTER_EVENT
from tests.algorithms.causal.test_registers import hazards
from tests.ui.causal import pointing
from tests.ui.causal.pointing import LEFT, place_of, row_of


@pytest.fixture
def plant(user, tmp_path):
    frame = hazards(2000)
    stories = [
        f"The fitter reached into machine {at} while it was running, and was taken to the nurse" for at in range(2000)
    ]
    frame.assign(q7=frame.index % 3, narrative=stories).to_csv(tmp_path / "plant.csv", index=False)
    bench = user.open_data("causal", tmp_path / "plant.csv")
    user.choose("outcome", "serious")
    return bench


def test_columns_are_dragged_between_bands_and_the_order_confirmed(user, plant):
    bands = plant.time_view.bands
    assert (bands[None].names, bands[1].names) == (["q7"], ["guard", "floor"])
    assert "Did guard come before the event?" in plant.banner.answer.text()
    pointing.drag_columns(user, bands[None], ["q7"], bands[AFTER_EVENT])
    QTest.mouseClick(bands[1].viewport(), LEFT, pos=place_of(bands[1], "floor"))
    QTest.keyClick(bands[1], "1")
    user.settle()
    user.click("confirm order")
    assert [plant.study.variable(name).tier for name in ("q7", "floor", "guard")] == [AFTER_EVENT, 0, 1]
    assert "leading cause of serious = yes is guard" in plant.banner.answer.text()


def test_no_table_of_figures_scrolls_sideways_under_long_names(user, tmp_path):
    long = {"guard": "state of the guard as the foreman found it at the start of the shift"}
    frame = (
        hazards(2000).replace("fitted", "fitted, locked and checked by the maker's own engineer").rename(columns=long)
    )
    frame.to_csv(tmp_path / "long.csv", index=False)
    bench = user.open_data("causal", tmp_path / "long.csv")
    user.choose("outcome", "serious")
    user.click("confirm order")
    for view in ("network", "factors", "what to change", "test", "arcs", "variables"):
        user.view(view)
        tables = [table for table in bench.findChildren(QTableView) if table.isVisible()]
        assert tables and not any(table.horizontalScrollBar().maximum() for table in tables), view


def test_advice_follows_the_ticks_and_the_uptake(user, plant):
    user.click("confirm order")
    user.view("what to change")
    view = plant.interventions_view
    whole = view.changes.frame.Alone[0]
    user.type("uptake", "0.5")
    assert view.changes.frame.Alone[0] == pytest.approx(whole / 2) and "guard = fitted" in view.advice.text()
    user.click_cell(view.causes, row_of(view.causes, "Cause", "guard"), 0)
    assert "guard" not in view.advice.text() and plant.study.advice.unchangeable == ("guard",)


def test_the_test_view_compares_and_scores_and_the_case_shows_its_narrative(user, plant, tmp_path):
    user.view("test")
    view = plant.prediction_view
    user.click("boosting")
    models = view.models.frame.set_index("Model").AUC
    assert models["Network"] == pytest.approx(models["Boosting"], abs=0.06) and models["Event rate alone"] == 0.5
    (tmp_path / "new.csv").write_text("guard,floor\nremoved,yes\nfitted,no\n")
    user.click("score cases")
    user.give_files(tmp_path / "new.csv")
    user.accept_import()
    assert view.cases.frame["Event probability"].tolist() == pytest.approx([0.62, 0.05], abs=0.1)
    user.view("case")
    user.click_cell(plant.case_view.rows, 0, 0)
    story = f"narrative: The fitter reached into machine {plant.study.case.row - 1} "
    assert plant.case_view.recorded.toPlainText().startswith(story)
    assert user.save_and_reopen(tmp_path / "plant.footwall") == user.findings()

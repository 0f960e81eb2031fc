import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from algorithms.causal import analyse
from tests.algorithms.causal.made_up import register
from tests.ui.causal import pointing
from tests.ui.causal.pointing import LEFT, canvas_of, row_of, type_in_cell
from ui.causal.canvas.scene import role_colours
from ui.widgets.theme import colours


@pytest.fixture
def road(user, tmp_path):
    register(2000).to_csv(tmp_path / "road.csv", index=False)
    bench = user.open_data("causal", tmp_path / "road.csv")
    user.choose("outcome", "skid")
    return bench


def test_theta_recolours_reranks_and_is_one_undo_step(user):
    bench = user.open_example("causal", "breast-cancer")
    canvas, bars = canvas_of(user), bench.network_view.bars
    assert len(canvas.picture.nodes) == 6
    assert (bars.bars[0].name, canvas.picture.nodes["worst radius"].look.fill) == (
        "worst area",
        role_colours().interacting,
    )
    for key in [Qt.Key.Key_PageUp] * 13:
        QTest.keyClick(bench.slider, key)
    assert not user.window.workspace.runner.jobs()
    assert (bench.study.theta, bars.bars[0].name) == (0.95, "worst radius")
    assert all(node.look.fill != role_colours().interacting for node in canvas.picture.nodes.values())
    user.press("Ctrl+Z")
    assert bench.study.theta == 0.3
    user.choose("reading", "As published")
    assert "0.9935" in bench.banner.answer.text() and bars.bars[0].caution


def test_a_chosen_path_is_highlighted_and_find_leaves_the_focus(user):
    view = user.open_example("causal", "breast-cancer").network_view
    QTest.mouseClick(view.bars, LEFT, pos=view.bars.row_rect(1).center().toPoint())
    assert view.paths.panel.title.text() == "5 paths from perimeter error"
    user.click_cell(view.paths.table, 1, 0)
    path = view.paths.table.frame.Path[1].split(" → ")
    assert canvas_of(user).picture.arcs[path[0], path[1]].pen().color().name() == colours().highlight
    user.type("find a node", "MEAN TEXT", Qt.Key.Key_Return)
    assert (len(canvas_of(user).picture.nodes), canvas_of(user).marks.selected) == (31, "mean texture")


def test_arcs_are_drawn_reversed_deleted_and_kept_by_relearning(user, road):
    user.view("network")
    before = road.result.model.scores["bic"]
    pointing.draw_arc(user, "age", "skid")
    assert f"({road.result.model.scores['bic'] - before:+.1f}, worse)" in road.network_view.editor.score.text()
    assert "age" in [bar.name for bar in road.network_view.bars.bars]
    open_arc = next(arc for arc in road.result.network.arcs if "skid" not in arc)
    pointing.click_arc(user, open_arc)
    user.press("R", canvas_of(user))
    pointing.click_arc(user, ("rain", "skid"))
    user.press("Del", canvas_of(user))
    user.click("relearn")
    assert set(road.result.network.arcs) == {("age", "skid"), open_arc[::-1], ("wet", "skid")}
    for _ in range(4):
        user.press("Ctrl+Z")
    assert road.result.model.scores["bic"] == before


def test_a_cycle_is_refused_and_shown(user, road):
    user.view("network")
    study = road.study
    pointing.draw_arc(user, "skid", "wet")
    assert "cycle" in user.refusal and road.study == study
    assert canvas_of(user).picture.arcs["wet", "skid"].pen().color().name() == colours().error


def test_a_click_observes_and_with_ctrl_intervenes(user, road):
    user.view("network")
    rain, frame = canvas_of(user).picture.nodes["rain"], register(2000)
    pointing.click_state(user, "skid", "yes")
    assert rain.look.chances[1] == pytest.approx((frame.rain[frame.skid == "yes"] == "yes").mean(), abs=0.01)
    pointing.click_state(user, "skid", "yes", Qt.KeyboardModifier.ControlModifier)
    assert rain.look.chances[1] == pytest.approx((frame.rain == "yes").mean(), abs=0.001)
    user.click("clear evidence")
    assert road.study.intervened == ()


def test_a_digit_observes_and_with_alt_intervenes(user, road):
    user.view("network")
    user.press("Right", canvas_of(user))
    user.press("2", canvas_of(user))
    assert len(road.study.observed) == 1 and not road.study.intervened
    user.press("Alt+2", canvas_of(user))
    assert len(road.study.intervened) == 1 and not road.study.observed


def test_a_dragged_node_stays_and_goes_back_on_undo(user, road):
    user.view("network")
    canvas = canvas_of(user)
    start, before = pointing.title_of(canvas, "age"), canvas.picture.nodes["age"].pos()
    pointing.drag(user, canvas.viewport(), start, start + QPoint(44, 0))
    assert road.result.positions["age"] == pytest.approx((before.x() + 44 / canvas.scale_now, before.y()), abs=1)
    user.press("Ctrl+Z")
    assert canvas.picture.nodes["age"].pos() == before


def test_columns_are_placed_cut_merged_and_switched_off(user, road):
    bands = road.time_view.bands
    user.view("time")
    pointing.drag_columns(user, bands[None], ["wet"], bands[0])
    user.view("variables")
    view = road.variables_view
    assert ("wet", "rain") in road.result.network.arcs
    user.click_cell(view.table, row_of(view.table, "Column", "age"), 1)

    def at(age):
        return view.histogram.mapFromScene(view.histogram.plotItem.vb.mapViewToScene(QPointF(age, 10)))

    pointing.drag(user, view.histogram.viewport(), at(view.histogram.lines[0].value()), at(30))
    assert road.study.variable("age").cuts == pytest.approx((30, 49, 65), abs=2)
    user.type("cuts", "25; 65")
    type_in_cell(user, view.states, 0, 2, "risky")
    type_in_cell(user, view.states, 2, 2, "risky")
    assert road.result.network.states[3] == ("risky", "25 to < 65")
    user.click_cell(view.table, row_of(view.table, "Column", "age"), 0)
    assert "age" not in road.result.network.names


def test_a_case_is_picked_and_then_changed(user, road):
    user.view("case")
    view = road.case_view
    user.click_cell(view.rows, 0, 0)
    assert f"row {register(2000).skid.tolist().index('yes') + 1}," in road.banner.answer.text()
    user.click_cell(view.states, row_of(view.states, "Node", "wet"), 1)
    user.choose("state", "unknown")
    assert road.study.case.row is None and "wet" not in dict(road.study.case.states)
    assert any("not scored: 'wet'" in notice.text for notice in road.result.notices)


def test_support_is_measured_and_the_event_swapped(user, road):
    user.view("arcs")
    user.click("measure support")
    assert road.arcs_view.arcs.frame.set_index(["From", "To"]).Support["wet", "skid"] == 1
    user.click_cell(road.event_list, 0, 0)
    assert road.result.event_name == "skid = no"


@pytest.mark.parametrize("key", ["crashes", "breast-cancer"])
def test_every_view_shows_the_examples_result(user, key):
    bench = user.open_example("causal", key)
    user.window.show_theme(key == "crashes")
    for at in range(bench.tabs.count()):
        user.view(bench.tabs.widget(at).objectName())
        user.window.grab()
    user.window.show_theme(False)
    expected = analyse(bench.study)
    assert bench.factors_view.table.frame.Joint.tolist() == [factor.joint for factor in expected.ranking.factors]
    assert len(bench.interventions_view.causes.frame) == len(expected.interventions.causes)
    assert bench.splitter.widget(0).horizontalScrollBar().maximum() == 0 and user.window.width() == 1366


def test_a_file_that_cannot_be_opened_leaves_the_study_alone(user, road, tmp_path):
    (tmp_path / "choice.xdsl").write_text('<smile><nodes><decision id="drill"/></nodes></smile>')
    study = road.study
    user.press("Ctrl+D")
    user.give_files(tmp_path / "choice.xdsl")
    assert "'drill' (decision)" in user.refusal and road.study == study

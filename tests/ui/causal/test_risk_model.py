import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from algorithms.causal import Study, analyse
from algorithms.io.networks import write_network
from tests.algorithms.causal.made_up import node
from tests.ui.causal import pointing
from tests.ui.causal.pointing import canvas_of, type_in_cell


def test_a_fault_tree_is_built_by_keyboard(user):
    user.switch_to("causal")
    user.click("start blank")
    bench, canvas = user.bench, canvas_of(user)
    for name in ("泵 <b>", "valve", "leak"):
        user.press("N", canvas)
        user.type("name", name, Qt.Key.Key_Return)
    for name in ("泵 <b>", "valve"):
        user.press("A", canvas)
        user.choose("from", name)
        user.choose("to", "leak")
        user.click("go ahead")
    user.view("probabilities")
    for name, chance in (("泵 <b>", "10 %"), ("valve", "0,2")):
        user.choose("node", name)
        type_in_cell(user, bench.tables_view.table, 0, 0, chance)
    type_in_cell(user, bench.tables_view.table, 0, 0, "7")
    assert "between 0 and 1" in user.refusal
    user.choose("node", "leak")
    user.choose("defined by", "OR")
    user.choose("outcome", "leak")
    assert "28.0\u00a0%" in bench.banner.answer.text() and "contributor is 'valve'" in bench.banner.answer.text()
    user.view("network")
    for keys in ("Right", "1"):
        user.press(keys, canvas)
    assert len(bench.result.observed) == 1


def add_node(user, name, kind=None, states=None):
    user.press("N", canvas_of(user))
    if kind:
        user.choose("defined by", kind)
    if states:
        user.type("states", states)
    user.type("name", name, Qt.Key.Key_Return)


def add_arc(user, tail, head):
    user.press("A", canvas_of(user))
    user.choose("from", tail)
    user.choose("to", head)
    user.click("go ahead")


def key_in(user, table, text, finish=Qt.Key.Key_Tab):
    """Over the current cell, as in a spreadsheet."""
    QTest.keyClicks(table, text[0])
    editor = table.indexWidget(table.currentIndex())
    QTest.keyClicks(editor, text[1:])
    QTest.keyClick(editor, finish)
    user.settle()


def blank(user):
    user.switch_to("causal")
    user.click("start blank")
    return user.bench


def test_a_bow_tie_goes_from_an_empty_canvas_to_a_report(user, tmp_path):
    bench = blank(user)
    chances = {
        "fan": 0.1,
        "duct": 0.05,
        "trip": 0.2,
        "cable": 0.03,
        "cutter": 0.3,
        "shot": 0.1,
        "dust": 0.25,
        "exit": 0.4,
    }
    gates = {
        "gas": ("OR", "fan", "duct"),
        "unseen": ("AND", "gas", "trip"),
        "spark": ("k of n", "cable", "cutter", "shot"),
        "blast": ("AND", "unseen", "spark"),
        "spread": ("AND", "blast", "dust"),
        "trapped": ("AND", "blast", "exit"),
        "deaths": ("OR", "spread", "trapped"),
    }
    for name in chances:
        add_node(user, name)
    for name, (kind, *inputs) in gates.items():
        add_node(user, name, kind)
        for tail in inputs:
            add_arc(user, tail, name)
    user.view("probabilities")
    for name, chance in chances.items():
        user.choose("node", name)
        type_in_cell(user, bench.tables_view.table, 0, 0, chance)
    user.choose("node", "trip")
    user.type("cost", 50)
    user.choose("node", "deaths")
    type_in_cell(user, bench.tables_view.terms.losses, 0, 1, "1,000,000")
    user.choose("outcome", "blast")
    blast = (1 - 0.9 * 0.95) * 0.2 * (0.03 * 0.3 + 0.03 * 0.1 + 0.3 * 0.1 - 2 * 0.03 * 0.3 * 0.1)
    risk = bench.result.risk
    assert (risk.probability, risk.loss) == pytest.approx((blast, 1e6 * blast * (1 - 0.75 * 0.6)))
    assert risk.plan.chosen == ["trip"] and len(bench.result.network.names) == 15

    user.view("scenarios")
    for name, kind, value in (
        ("gas", "is observed", ""),
        ("trip", "is forced", ""),
        ("trip", "gets the probability", "1/100"),
    ):
        user.click("add scenario")
        user.choose("node", name)
        user.choose("kind", kind)
        if value:
            user.type("value", value)
        user.click("go ahead")
    assert bench.risk.scenarios.table.frame["Times"].tolist() == pytest.approx([1, 1 / 0.145, 5, 0.05])
    user.view("cut sets")
    user.click_cell(bench.risk.cut_sets.sets, 1, 2)
    assert set(bench.risk.cut_sets.canvas.marks.lit) == {"duct", "trip", "cutter", "shot"}
    user.press("Ctrl+R")
    user.click("go ahead")
    user.give_files(tmp_path / "blast.html")
    report = (tmp_path / "blast.html").read_text(encoding="utf-8")
    assert "odds ÷ 2 and × 2" in report and "Scenario 3" in report
    assert user.save_and_reopen(tmp_path / "blast.footwall") == user.findings()


def test_a_table_is_typed_in_any_order_pasted_and_completed(user):
    bench = blank(user)
    add_node(user, "rain")
    add_node(user, "road", states="ice; wet; dry")
    add_arc(user, "rain", "road")
    user.view("probabilities")
    user.choose("node", "road")
    grid = bench.tables_view.table

    def rows():
        return bench.result.network.tables[1]

    user.click_cell(grid, 0, 3)
    key_in(user, grid, "0.1")
    assert (grid.currentIndex().row(), grid.currentIndex().column()) == (1, 1) and grid.hasFocus()
    assert rows()[0] == pytest.approx([1 / 3] * 3)
    user.click_cell(grid, 0, 1)
    key_in(user, grid, "20 %")
    key_in(user, grid, "0,7")
    assert rows()[0] == pytest.approx([0.2, 0.7, 0.1])
    user.click_cell(grid, 1, 3)
    key_in(user, grid, "0.9")
    user.click("complete")
    assert rows()[1] == pytest.approx([0.05, 0.05, 0.9])
    QGuiApplication.clipboard().setText("0.1\t0.8\t0.1\r\n0.1\t0.1\t0.3\r\n")
    user.click_cell(grid, 0, 1)
    user.press("Ctrl+V", grid)
    user.click("normalise")
    assert rows().ravel() == pytest.approx([0.1, 0.8, 0.1, 0.2, 0.2, 0.6])

    user.view("network")
    for answer, expected in (("cancel", [0.1, 0.8, 0.1, 0.2, 0.2, 0.6]), ("keep no", [0.2, 0.2, 0.6])):
        canvas_of(user).select(("rain", "road"))
        user.press("Del", canvas_of(user))
        user.click(answer)
        assert rows().ravel() == pytest.approx(expected)


def test_the_headline_follows_the_evidence_on_the_canvas_and_a_branch_folds(user, cases):
    bench = user.open_data("causal", cases / "networks/irrelevant_root.bif")
    network = bench.result.network
    top = next(name for at, name in enumerate(network.names) if not network.graph[at])
    user.choose("outcome", top)
    assert "contributor is 'Corrosion'" in bench.banner.answer.text()
    pointing.click_state(user, "Corrosion", network.states[network.node("Corrosion")][1])
    result = bench.result
    assert bench.banner.answer.text().startswith("Given Corrosion") and "Corrosion" not in result.risk.leading
    assert result.risk.probability == pytest.approx(result.beliefs[result.outcome][list(result.event)].sum())
    pointing.click(user, pointing.title_of(canvas_of(user), top))
    user.press("F", canvas_of(user))
    assert list(canvas_of(user).picture.nodes) == [top]
    user.press("U", canvas_of(user))
    assert len(canvas_of(user).picture.nodes) == len(network.names)


def test_the_command_line_takes_scenarios_losses_and_barriers(footwall, tmp_path):
    network = analyse(Study(nodes=[node("rain", [0.2]), node("flood", [0.5, 0.1], "rain")])).network
    write_network(network, tmp_path / "flood.dne")
    flags = [
        "--scenario",
        "Dry: rain:=no",
        "--scenario",
        "Wet: rain=yes@0.5",
        "--loss",
        "flood=yes@1000",
        "--barrier",
        "rain=30@0.1",
    ]
    code, output, error = footwall("causal", tmp_path / "flood.dne", "--outcome", "flood", *flags, "--json")
    assert code == 0, error
    found = json.loads(output)
    assert [each["event_rate"] for each in found["scenarios"]] == pytest.approx([0.1, 0.3])
    assert (found["expected_loss"], found["barriers"]["expected_loss"]) == pytest.approx((180, 140))

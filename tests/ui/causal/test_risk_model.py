from PySide6.QtCore import Qt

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
    user.click("or gate")
    user.choose("outcome", "leak")
    assert "28.0\u00a0%" in bench.banner.answer.text() and "owes most to valve" in bench.banner.answer.text()
    user.view("network")
    for keys in ("Right", "1"):
        user.press(keys, canvas)
    assert len(bench.result.observed) == 1

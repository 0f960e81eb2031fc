from hypothesis import given
from hypothesis import strategies as st

from algorithms.settings import Settings
from ui.work.workspace import Workspace


class Tiny(Settings):
    value: int


edits = st.tuples(st.sampled_from(["discriminant", "causal"]), st.none() | st.integers(0, 3))


@given(st.lists(edits | st.sampled_from(["undo", "redo"]), max_size=30))
def test_undo_and_redo_walk_one_history_of_all_workbenches(qapp, moves):
    workspace, history, at = Workspace(), [{}], 0
    for move in moves:
        if move == "undo":
            workspace.undo_stack.undo()
            at = max(0, at - 1)
        elif move == "redo":
            workspace.undo_stack.redo()
            at = min(len(history) - 1, at + 1)
        else:
            method, value = move
            workspace.edit(method, "Edit", None if value is None else Tiny(value=value))
            state = {name: held for name, held in {**history[at], method: value}.items() if held is not None}
            if state != history[at]:
                history[at + 1 :], at = [state], at + 1
        assert {name: study.value for name, study in workspace.studies.items()} == history[at]


def test_a_drag_is_undone_as_one(qapp):
    workspace = Workspace()
    workspace.edit("causal", "Open", Tiny(value=0))
    for value in (1, 2, 3):
        workspace.edit("causal", "Drag", Tiny(value=value), gesture="theta")
    workspace.undo_stack.undo()
    assert workspace.studies["causal"].value == 0

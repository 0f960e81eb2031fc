"""Random use kept to one view, where the whole window's monkey would seldom stay long enough to edit anything."""

import pytest

from tests.monkey import Monkey


class ViewMonkey(Monkey):
    def __init__(self, user, folder, seed, view):
        super().__init__(user, folder, seed)
        self.view = view
        self._weights = {self.draw_round: 6, self.point: 3, self.click: 4, self.choose: 4, self.undo: 1}

    def _any(self, kind, but=()):
        top = self.user.dialog or self.view
        found = [w for w in top.findChildren(kind) if w.isVisible() and w.isEnabled() and not isinstance(w, but)]
        return self.dice.choice(found) if found else None

    def undo(self):
        if self.user.window.workspace.undo_stack.index() > 1:
            super().undo()


@pytest.mark.parametrize(
    ("example", "view", "edited"),
    [
        ("synthetic-gas", "layers", lambda study: study.shows.by_hand),
        ("synthetic-shows", "explore", lambda study: study.table.steps),
    ],
)
def test_random_edits_leave_no_stale_view_and_can_be_undone(user, tmp_path, example, view, edited):
    bench = user.open_example("discriminant", example)
    user.view(view)
    before, monkey, changed = user.findings(), ViewMonkey(user, tmp_path, 3, getattr(bench, view)), False
    for _ in range(14):
        monkey.run(2)
        changed |= bool(edited(bench.study))
    while user.dialog:
        monkey.dismiss()
    while user.window.workspace.undo_stack.index() > 1:
        monkey.undo()
    user.settle()
    assert changed and user.findings() == before

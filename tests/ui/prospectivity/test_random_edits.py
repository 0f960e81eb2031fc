"""Random use kept to one view, where the whole window's monkey would seldom stay long enough to edit anything."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from tests.monkey import TEXTS, Monkey
from tests.ui.prospectivity.pointing import LEFT


class Prospector(Monkey):
    def __init__(self, user, folder, seed, view, *own):
        super().__init__(user, folder, seed)
        self.view = view
        self._weights = {self.draw_round: 3, self.point: 4, self.click: 5, self.choose: 4, self.type: 3, self.slide: 1}
        self._weights |= {self.undo: 1, self.toggle_deposits: 1, **{getattr(self, name): 4 for name in own}}

    def _any(self, kind, but=()):
        top = self.user.dialog or self.view
        found = [w for w in top.findChildren(kind) if w.isVisible() and w.isEnabled() and not isinstance(w, but)]
        return self.dice.choice(found) if found else None

    def undo(self):
        if self.user.window.workspace.undo_stack.index() > 1:
            super().undo()

    def toggle_deposits(self):
        bench = self.user.bench
        bench.set("Overlay", "fuzzy.always", not bench.study.fuzzy.always)

    def outline(self):
        self._menu_timer.stop()
        self.user.drop_down("draw", self.dice.choice(["study area", "exclusion"]))
        self._menu_timer.start()
        surface = self.view.canvases[0].viewport()
        for _ in range(4):
            QTest.mouseClick(surface, LEFT, pos=(self._place(surface) + surface.rect().center()) / 2)
        self.user.click("finish drawing")

    def annotate(self):
        table = self.view.table
        if len(table.frame):
            self.user.click_cell(table, self.dice.randrange(len(table.frame)), self.dice.choice([1, 2]), double=True)
        if editor := next((line for line in table.findChildren(QLineEdit) if line.isVisible()), None):
            self.user.type(editor, self.dice.choice(TEXTS), Qt.Key.Key_Return)


@pytest.mark.parametrize(
    ("view", "own", "edited"),
    [
        ("map", ["outline"], lambda study: study.ground.outlines),
        ("evidence", [], lambda study: len(study.layers) > 2 or study.layers[0].recipe.steps),
        ("targets", ["annotate"], lambda study: study.targets.notes),
    ],
)
def test_random_edits_leave_no_stale_view_and_can_be_undone(user, bench, tmp_path, view, own, edited):
    user.view(view)
    before, monkey = user.findings(), Prospector(user, tmp_path, 3, getattr(bench, f"{view}_view"), *own)
    changed = False
    # Where a random click lands depends on the fonts, so the edit may come later on another system.
    for rounds in range(1, 60):
        monkey.run(4)
        changed |= bool(edited(bench.study))
        if changed and rounds >= 12:
            break
    while user.dialog:
        monkey.dismiss()
    while user.window.workspace.undo_stack.index() > 1:
        monkey.undo()
    user.settle()
    assert changed and user.findings() == before

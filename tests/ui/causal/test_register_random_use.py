"""Random use that stays within a register: its order in time, its states, its advice and its test."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.algorithms.causal.test_registers import hazards, tasks
from tests.monkey import TEXTS, Monkey
from tests.ui.causal.pointing import LEFT, drag_columns, place_of

VIEWS = ("time", "variables", "what to change", "test", "factors", "case")


class Analyst(Monkey):
    def __init__(self, user, folder, seed):
        super().__init__(user, folder, seed)
        self._opened = user.window.workspace.undo_stack.index()
        self._weights = {
            self.click: 6,
            self.choose: 5,
            self.type: 6,
            self.point: 8,
            self.undo: 5,
            self.redo: 2,
            self.wait_and_check: 8,
            self.turn_view: 8,
            self.place: 6,
            self.rename: 5,
            self.tick: 6,
        }

    def undo(self):
        if self.user.window.workspace.undo_stack.index() > self._opened:
            super().undo()

    def turn_view(self):
        self.user.view(self.dice.choice(VIEWS))

    def place(self):
        self.user.view("time")
        bands = list(self.user.bench.time_view.bands.values())
        band = self.dice.choice(bands)
        if names := self.dice.sample(band.names, min(2, band.count())):
            if self.dice.random() < 0.6:
                drag_columns(self.user, band, names, self.dice.choice(bands))
            else:
                QTest.mouseClick(band.viewport(), LEFT, pos=place_of(band, names[0]))
                QTest.keyClick(band, self.dice.choice("0123459"))

    def rename(self):
        self.user.view("variables")
        view = self.user.bench.variables_view
        self._click_in(view.table, 1)
        self._click_in(view.states, 2, double=True)
        if editor := view.states.indexWidget(view.states.currentIndex()):
            self.user.type(editor, self.dice.choice((*TEXTS, "other", "usual rate")), Qt.Key.Key_Return)

    def tick(self):
        bench = self.user.bench
        key, view, table = self.dice.choice(
            [("variables", bench.variables_view, "table"), ("what to change", bench.interventions_view, "causes")]
        )
        self.user.view(key)
        if view.built:
            self._click_in(getattr(view, table), 0)

    def _click_in(self, table, column, double=False):
        if len(table.frame) and table.isEnabled():
            self.user.click_cell(table, self.dice.randrange(len(table.frame)), column, double)


def test_random_edits_of_a_register_raise_nothing_and_can_all_be_undone(user, tmp_path):
    random, frame = np.random.default_rng(0), hazards(600)
    frame.assign(
        task=tasks(600).task.mask(frame.index % 9 == 0, "Unknown"),
        age=np.where(frame.index % 20, random.integers(18, 65, 600), -1),
        alone=np.where(random.random(600) < 0.2, "x", ""),
        days_lost=(frame.serious == "yes") * random.integers(30, size=600),
    ).to_csv(tmp_path / "plant.csv", index=False)
    bench = user.open_data("causal", tmp_path / "plant.csv")
    user.choose("outcome", "serious")
    first, stack = bench.result.answer, user.window.workspace.undo_stack
    opened, analyst = stack.index(), Analyst(user, tmp_path, seed=0)
    analyst.run(100)
    assert {"place", "rename", "tick"} <= {entry.split()[0] for entry in analyst.log}
    while user.dialog:
        analyst.dismiss()
    stack.setIndex(opened)
    user.settle()
    assert user.bench.banner.answer.text() == first

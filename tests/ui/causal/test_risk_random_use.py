"""Random use that stays within an expert's model: its canvas, its tables and its scenarios."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from tests.monkey import TEXTS, Monkey
from tests.ui.causal.pointing import LEFT, NO_KEY, canvas_of, draw_arc, title_of

VIEWS = ("importance", "sensitivity", "cut sets", "scenarios", "probabilities", "case", "arcs")
CANVAS_KEYS = ("N", "A", "R", "Del", "O", "Return", "F", "T", "U", "Home", "+", "-", "Right", "Down", "1")


class Analyst(Monkey):
    def __init__(self, user, folder, seed):
        super().__init__(user, folder, seed)
        self._weights = {
            self.click: 8,
            self.choose: 8,
            self.type: 8,
            self.point: 8,
            self.undo: 4,
            self.redo: 2,
            self.wait_and_check: 10,
            self.turn_view: 10,
            self.command_canvas: 10,
            self.observe: 4,
            self.link: 4,
            self.type_probability: 6,
        }

    def step(self):
        super().step()
        # Undo may have gone past the opening of the example.
        if not (stack := self.user.window.workspace.undo_stack).index():
            stack.redo()
            self.user.settle()

    def _canvas_and_nodes(self, count):
        self.user.view("network")
        canvas = canvas_of(self.user)
        names = list(canvas.picture.nodes)
        return canvas, self.dice.choices(names, k=count) if names else []

    def turn_view(self):
        self.user.view(self.dice.choice(VIEWS))

    def command_canvas(self):
        canvas, names = self._canvas_and_nodes(1)
        if names and self.dice.random() < 0.7:
            QTest.mouseClick(canvas.viewport(), LEFT, pos=title_of(canvas, names[0]))
        self.log[-1] += f" {(keys := self.dice.choice(CANVAS_KEYS))}"
        self.user.focus(canvas)
        QTest.keySequence(canvas, QKeySequence(keys))

    def observe(self):
        canvas, names = self._canvas_and_nodes(1)
        for node in map(canvas.picture.nodes.get, names):
            place = node.pos() + QPointF(node.state_rect(self.dice.randrange(len(node.states))).center())
            modifier = self.dice.choice([NO_KEY, Qt.KeyboardModifier.ControlModifier])
            QTest.mouseClick(canvas.viewport(), LEFT, modifier, canvas.mapFromScene(place))

    def link(self):
        if names := self._canvas_and_nodes(2)[1]:
            draw_arc(self.user, *names)

    def type_probability(self):
        self.user.view("probabilities")
        view = self.user.bench.tables_view
        if not (view.isEnabled() and view.node.count()):
            return
        self.user.choose(view.node, view.node.itemText(self.dice.randrange(view.node.count())))
        if view.table.frame.size:
            self.user.click_cell(view.table, *map(self.dice.randrange, view.table.frame.shape), double=True)
            if editor := view.table.indexWidget(view.table.currentIndex()):
                self.user.type(editor, self.dice.choice((*TEXTS, "0.2", "1e-6", "5 %")), Qt.Key.Key_Return)


def test_random_edits_of_a_risk_model_raise_nothing_and_can_all_be_undone(user, tmp_path):
    first = user.open_example("causal", "gas-explosion").result.answer
    analyst = Analyst(user, tmp_path, seed=8)
    analyst.run(150)
    assert {"command_canvas", "observe", "link", "type_probability"} <= {entry.split()[0] for entry in analyst.log}
    while user.dialog:
        analyst.dismiss()
    user.window.workspace.undo_stack.setIndex(1)
    user.settle()
    assert user.bench.banner.answer.text() == first

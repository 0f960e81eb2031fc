"""The network editor: the canvas with its commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit

from algorithms.causal import Result, Study, graph_edits, node_edits, variable_edits
from algorithms.io.networks.network import Arc, Point
from algorithms.names import folded
from ui.causal.canvas import Canvas
from ui.causal.dialogs import ask_for_arc, ask_for_node
from ui.causal.editing_view import EditingView
from ui.causal.legend import Legend
from ui.controls import Choice, action, button, column, named, row
from ui.panels import Panel
from ui.pictures import offer_picture
from ui.text import Line, markup

MOST_NODES_UNFOCUSED = 15


class Editor(EditingView):
    table_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.factor = ""
        self.canvas = canvas = Canvas()
        self._focus_wish: bool | None = None
        self._names = QStringListModel(self)
        self._find = self._finder()
        self.focus = QCheckBox("Causes only")
        self.focus.setToolTip(markup("Show only the outcome and what leads to it."))
        self.focus.clicked.connect(self._set_focus)
        self._clicking = Choice("A click on a state", {False: "Click observes", True: "Click intervenes"}, width=12)
        self._clicking.setToolTip(
            markup("Observing asks what goes with a state. Intervening forces it. Ctrl swaps the two.")
        )
        self._clear = button("Clear evidence", self._clear_evidence, role="link")
        self._legend, self._hint = Legend(), Line(role="muted")
        self.score = named(Line(role="muted", tip="The graph's score; higher is better."), "Score")
        self._add_actions()
        offer_picture(canvas)
        notes = row((self._legend, 1), self._clear), row((self._hint, 1), self.score, spacing=14)
        column(Panel("Network", canvas, self._find, self.focus, self._clicking, below=notes), into=self)
        canvas.picked.connect(self._show_selection)
        canvas.opened.connect(self.table_requested)
        canvas.blank_opened.connect(self._ask_for_node)
        canvas.arc_drawn.connect(partial(self._edit_arc, "Add", graph_edits.add_arc))
        canvas.state_clicked.connect(self._set_evidence)
        canvas.node_moved.connect(self._move)

    def draw(self, subject: Result) -> None:
        names = list(subject.network.names)
        wished = len(names) > MOST_NODES_UNFOCUSED if self._focus_wish is None else self._focus_wish
        focused = wished and subject.outcome is not None and bool(subject.network.parents[subject.outcome])
        self.focus.setEnabled(subject.outcome is not None)
        self.focus.setChecked(focused)
        if names != self._names.stringList():
            self._names.setStringList(names)
        self.canvas.show_result(subject, focused, self.factor)
        self._legend.show_result(subject)
        self._clear.setVisible(bool(subject.study.observed or subject.study.intervened))
        self._show_selection(self.canvas.marks.selected)

    def reveal(self, *names: str) -> None:
        """Leave the focus if it hides one of these nodes."""
        if self.canvas.focused and any(name not in self.canvas.picture.nodes for name in names):
            self._set_focus(False)

    def _finder(self) -> QLineEdit:
        line = named(QLineEdit(placeholderText="Find a node"), "Find a node")
        line.setFixedWidth(110)
        completer = QCompleter(self._names, line)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.activated.connect(self._go_to)
        line.setCompleter(completer)
        line.returnPressed.connect(lambda: self._go_to(line.text()))
        return line

    def _add_actions(self) -> None:
        canvas, add = self.canvas, partial(action, self.canvas, local=True)
        add("Add node…", self._ask_for_node, picture="add", keys="N")
        self._add_arc = add("Add arc…", self._ask_for_arc, picture="arc", keys="A")
        self._reverse = add(
            "Reverse arc", lambda: self._edit_arc("Reverse", graph_edits.reverse_arc), picture="reverse", keys="R"
        )
        self._lock = add("Lock or unlock arc", self._toggle_lock, picture="lock", keys="L")
        self._delete = add("Delete", self._delete_selection, picture="remove", keys="Del")
        self._of_node = [
            add("Make this the outcome", self._make_outcome, keys="O"),
            add("Edit probabilities", lambda: self.table_requested.emit(canvas.marks.selected), keys="Return"),
        ]
        add("Arrange in layers", self._tidy, picture="layers", keys="T")
        add("Show all", canvas.show_all, picture="fit", keys="Home")
        add("Zoom in", lambda: canvas.zoom(1.25), keys="+")
        add("Zoom out", lambda: canvas.zoom(0.8), keys="-")
        add("Find a node", self._find.setFocus, keys="Ctrl+F")

    def _show_selection(self, selected: str | Arc | None) -> None:
        if (result := self.subject) is None:
            return
        is_arc = isinstance(selected, tuple)
        self._add_arc.setEnabled(len(result.network.names) > 1)
        self._reverse.setEnabled(is_arc)
        self._lock.setEnabled(is_arc and result.model.records is not None)
        self._delete.setEnabled(selected is not None)
        for command in self._of_node:
            command.setEnabled(isinstance(selected, str))
        if isinstance(selected, tuple):
            hint = f"{' → '.join(selected)}: R reverses, Delete removes{', L locks' if result.model.records else ''}."
        elif selected:
            hint = "Drag the dot to add an arc. Double-click the name for its table."
        else:
            hint = "Click a state, a node or an arc. Double-click to add a node."
        self._hint.setText(hint)

    def _set_focus(self, focused: bool) -> None:
        self._focus_wish = focused
        self.refresh()

    def _go_to(self, text: str) -> None:
        matches = [name for name in self._names.stringList() if text and folded(text) in folded(name)]
        if matches:
            self.reveal(name := min(matches, key=len))
            self.canvas.go_to(name)
            self.canvas.setFocus()
        else:
            self._hint.setText(f"No node's name holds '{text}'.")

    def _edit_arc(self, verb: str, change: Callable[[Study, Result, Arc], Study], arc: Arc | None = None) -> None:
        if isinstance(chosen := arc or self.canvas.marks.selected, tuple):
            self.request(f"{verb} {' → '.join(chosen)}", lambda study, result: change(study, result, chosen))

    def _toggle_lock(self) -> None:
        locked = self.subject and self.canvas.marks.selected in self.subject.study.learning.required
        self._edit_arc(*(("Unlock", graph_edits.unlock_arc) if locked else ("Lock", graph_edits.add_arc)))

    def _delete_selection(self) -> None:
        if isinstance(name := self.canvas.marks.selected, str):
            self.request(f"Remove {name}", lambda study, result: node_edits.remove_node(study, result, name))
        else:
            self._edit_arc("Remove", graph_edits.remove_arc)

    def _make_outcome(self) -> None:
        if isinstance(name := self.canvas.marks.selected, str):
            self.request("Change Outcome", lambda study, _: variable_edits.set_outcome(study, name))

    def _tidy(self) -> None:
        self.canvas.show_all()
        self.request("Arrange in layers", graph_edits.tidy)

    def _ask_for_arc(self) -> None:
        names, selected = self._names.stringList(), self.canvas.marks.selected
        ask_for_arc(self, "Add an arc", names, str(selected), partial(self._edit_arc, "Add", graph_edits.add_arc))

    def _ask_for_node(self, point: Point | None = None) -> None:
        if (shown := self.subject) is None:
            return
        place = None if self.canvas.focused else point

        def add(name: str, states: list[str]) -> None:
            self._focus_wish = False
            self.request(f"Add {name}", lambda study, result: node_edits.add_node(study, result, name, states, place))

        ask_for_node(self, "Add a node", "", ("yes", "no"), partial(node_edits.add_node, shown.study, shown), add)

    def _move(self, name: str, point: Point) -> None:
        focused = self.canvas.focused
        self.request(f"Move {name}", lambda study, result: graph_edits.move_node(study, result, name, point, focused))

    def _set_evidence(self, name: str, state: str, swapped: bool) -> None:
        forced = self._clicking.value() != swapped
        text = f"{'Force' if forced else 'Observe'} {name} = {state}"
        self.request(text, lambda study, _: variable_edits.set_evidence(study, name, state, forced))

    def _clear_evidence(self) -> None:
        self.request("Clear evidence", lambda study, _: study.edit(observed=(), intervened=()))

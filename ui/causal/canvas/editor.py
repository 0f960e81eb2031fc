"""The network editor: the canvas with its commands."""

from collections.abc import Callable
from functools import partial

import networkx as nx
from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit

from algorithms.causal import Result, Study, graph_edits, node_edits, variable_edits
from algorithms.messages import tr
from algorithms.names import folded
from algorithms.network.gates import Gate
from algorithms.network.graph import Arc, Point
from algorithms.network.tree_layout import is_tree_like
from ui.causal.canvas.canvas import Canvas
from ui.causal.canvas.dialogs import ask_for_arc, ask_for_node
from ui.causal.canvas.editing_view import EditingView
from ui.causal.canvas.scene import legend_entries
from ui.plots.legend import LegendBar
from ui.plots.pictures import offer_picture
from ui.widgets.controls import Choice, action, button, column, named, row
from ui.widgets.panels import Panel
from ui.widgets.text import Line, markup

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
        self.focus = named(QCheckBox(tr("Causes only")), key="causes only")
        self.focus.setToolTip(markup(tr("Show only the outcome and what leads to it.")))
        self.focus.clicked.connect(self._set_focus)
        self._clicking = Choice(
            tr("A click on a state"), {False: tr("Click observes"), True: tr("Click intervenes")}, width=12
        )
        self._clicking.setToolTip(
            markup(tr("Observing asks what goes with a state. Intervening forces it. Ctrl swaps the two."))
        )
        self._clear = button(tr("Clear evidence"), self._clear_evidence, role="link", key="clear evidence")
        self._legend, self._hint = LegendBar(), Line(role="muted")
        self.score = named(Line(role="muted", tip=tr("The graph's score; higher is better.")), tr("Score"))
        self._add_actions()
        offer_picture(canvas)
        notes = row((self._legend, 1), self._clear), row((self._hint, 1), self.score, spacing=14)
        column(Panel(tr("Network"), canvas, self._find, self.focus, self._clicking, below=notes), into=self)
        canvas.picked.connect(self._show_selection)
        canvas.opened.connect(self.table_requested)
        canvas.blank_opened.connect(self._ask_for_node)
        canvas.arc_drawn.connect(partial(self._edit_arc, tr("Add"), graph_edits.add_arc))
        canvas.state_clicked.connect(self._set_evidence)
        canvas.fold_clicked.connect(self._fold)
        canvas.node_moved.connect(self._move)

    def draw(self, subject: Result) -> None:
        names = list(subject.network.names)
        crowded = len(names) > MOST_NODES_UNFOCUSED and not is_tree_like(subject.network)
        wished = crowded if self._focus_wish is None else self._focus_wish
        focused = wished and subject.outcome is not None and bool(subject.network.parents[subject.outcome])
        self.focus.setEnabled(subject.outcome is not None)
        self.focus.setChecked(focused)
        if names != self._names.stringList():
            self._names.setStringList(names)
        self.canvas.show_result(subject, focused, self.factor)
        self._legend.show_entries(legend_entries(subject, len(self.canvas.picture.arcs)))
        self._clear.setVisible(bool(subject.study.observed or subject.study.intervened))
        self._show_selection(self.canvas.marks.selected)

    def reveal(self, *names: str) -> None:
        """Leave the focus if it hides one of these nodes."""
        if self.canvas.focused and any(name not in self.canvas.picture.nodes for name in names):
            self._set_focus(False)

    def _finder(self) -> QLineEdit:
        line = named(QLineEdit(placeholderText=tr("Find a node")), tr("Find a node"), key="find a node")
        line.setFixedWidth(110)
        completer = QCompleter(self._names, line)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.activated.connect(self.go_to)
        line.setCompleter(completer)
        line.returnPressed.connect(lambda: self.go_to(line.text()))
        return line

    def _add_actions(self) -> None:
        canvas, add = self.canvas, partial(action, self.canvas, local=True)
        add(tr("Add node…"), self._ask_for_node, picture="add", keys="N")
        self._add_arc = add(tr("Add arc…"), self._ask_for_arc, picture="arc", keys="A")
        self._reverse = add(
            tr("Reverse arc"),
            lambda: self._edit_arc(tr("Reverse"), graph_edits.reverse_arc),
            picture="reverse",
            keys="R",
        )
        self._lock = add(tr("Lock or unlock arc"), self._toggle_lock, picture="lock", keys="L")
        self._delete = add(tr("Delete"), self._delete_selection, picture="remove", keys="Del")
        self._of_node = [
            add(tr("Make this the outcome"), self._make_outcome, keys="O"),
            add(tr("Edit probabilities"), lambda: self.table_requested.emit(canvas.marks.selected), keys="Return"),
            add(tr("Fold or unfold its causes"), lambda: self._fold(str(canvas.marks.selected)), keys="F"),
        ]
        add(tr("Arrange in layers"), self._tidy, picture="layers", keys="T")
        add(tr("Unfold all"), self._unfold_all, keys="U")
        add(tr("Show all"), canvas.show_all, picture="fit", keys="Home")
        add(tr("Zoom in"), lambda: canvas.zoom(1.25), keys="+")
        add(tr("Zoom out"), lambda: canvas.zoom(0.8), keys="-")
        add(tr("Find a node"), self._find.setFocus, keys="Ctrl+F", key="find a node")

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
            hint = tr("{arc}: R reverses, Delete removes.", arc=" → ".join(selected))
            if result.model.records:
                hint = tr("{arc}: R reverses, Delete removes, L locks.", arc=" → ".join(selected))
        elif selected:
            hint = tr("Drag the dot to add an arc. Double-click the name for its table. F folds its causes.")
        else:
            hint = tr("Click a state, a node or an arc. Double-click to add a node.")
        self._hint.setText(hint)

    def _set_focus(self, focused: bool) -> None:
        self._focus_wish = focused
        self.refresh()

    def go_to(self, text: str) -> None:
        matches = [name for name in self._names.stringList() if text and folded(text) in folded(name)]
        if matches:
            self.reveal(name := min(matches, key=len))
            self.canvas.go_to(self._nearest_shown(name))
            self.canvas.setFocus()
        else:
            self._hint.setText(tr("No node's name holds '{text}'.", text=text))

    def _nearest_shown(self, name: str) -> str:
        """For a node that is folded away, the one that hides it."""
        assert self.subject
        network = self.subject.network
        onward = (network.names[node] for node in nx.bfs_tree(network.graph, network.numbers[name]))
        return next(str(each) for each in onward if each in self.canvas.picture.nodes)

    def _edit_arc(self, verb: str, change: Callable[[Study, Result, Arc], Study], arc: Arc | None = None) -> None:
        if isinstance(chosen := arc or self.canvas.marks.selected, tuple):
            self.request(
                tr("{command}: {arc}", command=verb, arc=" → ".join(chosen)),
                lambda study, result: change(study, result, chosen),
            )

    def _toggle_lock(self) -> None:
        locked = self.subject and self.canvas.marks.selected in self.subject.study.learning.required
        self._edit_arc(*((tr("Unlock"), graph_edits.unlock_arc) if locked else (tr("Lock"), graph_edits.add_arc)))

    def _delete_selection(self) -> None:
        if isinstance(name := self.canvas.marks.selected, str):
            self.request(
                tr("Remove {name}", name=name), lambda study, result: node_edits.remove_node(study, result, name)
            )
        else:
            self._edit_arc(tr("Remove"), graph_edits.remove_arc)

    def _make_outcome(self) -> None:
        if isinstance(name := self.canvas.marks.selected, str):
            self.request(tr("Change Outcome"), lambda study, _: variable_edits.set_outcome(study, name))

    def _fold(self, name: str) -> None:
        self._focus_wish = False
        self.request(
            tr("Fold or unfold {name}", name=name), lambda study, result: graph_edits.fold(study, result, name)
        )

    def _unfold_all(self) -> None:
        self.request(tr("Unfold all"), graph_edits.unfold_all)

    def _tidy(self) -> None:
        self.canvas.show_all()
        self.request(tr("Arrange in layers"), graph_edits.tidy)

    def _ask_for_arc(self) -> None:
        names, selected = self._names.stringList(), self.canvas.marks.selected
        ask_for_arc(
            self, tr("Add an arc"), names, str(selected), partial(self._edit_arc, tr("Add"), graph_edits.add_arc)
        )

    def _ask_for_node(self, point: Point | None = None) -> None:
        if (shown := self.subject) is None:
            return
        place = None if self.canvas.focused else point

        def add(name: str, states: list[str], gate: Gate | None) -> None:
            self._focus_wish = False
            self.request(
                tr("Add {name}", name=name),
                lambda study, result: node_edits.add_node(study, result, name, states, place, gate),
            )

        ask_for_node(
            self,
            title=tr("Add a node"),
            name="",
            states=(str(tr("yes")), str(tr("no"))),
            check=partial(node_edits.add_node, shown.study, shown),
            accepted=add,
        )

    def _move(self, name: str, point: Point) -> None:
        focused = self.canvas.focused
        self.request(
            tr("Move {name}", name=name),
            lambda study, result: graph_edits.move_node(study, result, name, point, focused),
        )

    def _set_evidence(self, name: str, state: str, swapped: bool) -> None:
        forced = self._clicking.value() != swapped
        text = tr("Observe {name} = {state}", name=name, state=state)
        if forced:
            text = tr("Force {name} = {state}", name=name, state=state)
        self.request(text, lambda study, _: variable_edits.set_evidence(study, name, state, forced))

    def _clear_evidence(self) -> None:
        self.request(tr("Clear evidence"), lambda study, _: study.edit(observed=(), intervened=()))

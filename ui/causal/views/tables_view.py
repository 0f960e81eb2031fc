"""One node's table of probabilities, to read and to edit."""

from functools import partial

import pandas as pd
from PySide6.QtGui import QColor

from algorithms.causal import Result, Study, node_edits
from algorithms.causal.frontend import FEW_ROWS, FittedNetwork
from algorithms.causal.risk.frontend import table_frame
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.network.gates import Gate
from ui.causal.canvas.dialogs import ask_for_node
from ui.causal.canvas.editing_view import EditingView
from ui.tables.frame_model import ColumnStyle
from ui.tables.frame_table import FrameTable
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.panels import Panel
from ui.widgets.text import Line
from ui.widgets.theme import colours, tint


class TablesView(EditingView):
    name = ""

    def build(self) -> None:
        self.node, self.table = Choice(tr("Node"), width=26, key="node"), FrameTable(tr("Probabilities"), cells=True)
        self.node.chosen.connect(self.show_node)
        self.table.edited.connect(self._set)
        self._redefine = button(tr("Name and states…"), self._ask_for_states, picture="edit")
        self._gates = [
            button(
                tr("OR gate"),
                partial(self._make_gate, Gate(kind="or")),
                tip=tr("The node takes its first state when any of its parents is in its own."),
                key="or gate",
            ),
            button(
                tr("AND gate"),
                partial(self._make_gate, Gate(kind="and")),
                tip=tr("The node takes its first state when all of its parents are in theirs."),
            ),
        ]
        self._restore = button(tr("Restore the table"), self._restore_table, picture="undo")
        self._origin = Line(role="muted")
        self._panel = Panel(tr("Probabilities"), self.table)
        column(
            row(self.node, self._redefine, *self._gates, self._restore, None), (self._panel, 1), self._origin, into=self
        )
        self._drawn_for: tuple[FittedNetwork, str, bool] | None = None

    def show_node(self, name: str) -> None:
        self.name = name
        self.refresh()

    def draw(self, subject: Result) -> None:
        network, model, study = subject.network, subject.model, subject.study
        if self.name not in network.numbers:
            self.name = network.names[subject.outcome or 0] if network.names else ""
        if self._drawn_for == (model, self.name, colours().dark):
            return
        self._drawn_for = (model, self.name, colours().dark)
        self.node.offer(network.names)
        self.node.show_value(self.name)
        is_column, is_typed = node_edits.is_column(subject, self.name), any(it.name == self.name for it in study.nodes)
        self._redefine.setVisible(bool(self.name) and not is_column)
        self._restore.setVisible(is_typed and is_column)
        for gate in self._gates:
            gate.setVisible(bool(self.name) and not is_column and bool(network.parents[network.numbers[self.name]]))
        if not self.name:
            self.table.show_frame(pd.DataFrame())
            self._origin.setText(tr("Add a node under Network first."))
            return
        node = network.numbers[self.name]
        frame, first, count = table_frame(model, node), len(network.parents[node]), network.sizes[node]
        rows = frame.iloc[:, first + count :].sum(axis=1).to_numpy()
        counted, additive = model.is_counted(node), model.is_counted(node) and model.fits[node].additive

        def shade(position: int) -> QColor | None:
            return tint(colours().warning, 40) if counted and not additive and rows[position] < FEW_ROWS else None

        chances = ColumnStyle(
            ".4g",
            tr("Double-click to type a probability. The rest of the row makes up the 1."),
            shade=shade,
            editable=True,
        )
        counts = ColumnStyle(",", tr("The rows of the table with these states."), shade=shade)
        styles = dict.fromkeys(frame.columns[first : first + count], chances) | dict.fromkeys(
            frame.columns[first + count :], counts
        )
        self.table.show_frame(frame, styles)
        self._panel.title.setText(tr("Probabilities of {name}", name=self.name))
        if additive:
            origin = tr("An additive table: each entry draws on all the rows, not only on those counted beside it.")
        else:
            origin = (
                tr("Counted from the table. Shaded rows rest on fewer than {few_rows}.", few_rows=FEW_ROWS)
                if counted
                else ""
            )
        self._origin.setText(tr("{origin} Double-click a probability to change it.", origin=origin).strip())

    def _set(self, position: int, heading: str, text: str) -> None:
        if self.subject is None:
            return
        network, name = self.subject.network, self.name
        state = [f"P({state})" for state in network.states[network.numbers[name]]].index(heading)

        def change(study: Study, result: Result) -> Study:
            try:
                value = float(text.replace(",", ".").replace("%", "").strip()) / (100 if "%" in text else 1)
            except ValueError:
                raise InputError(
                    "'{text}' is not a probability. Type a number such as 0.25, or 25 %.", text=text
                ) from None
            return node_edits.set_probability(study, result, name, position, state, value)

        self.request(tr("Change a probability of {name}", name=name), change)

    def _make_gate(self, gate: Gate) -> None:
        name = self.name
        self.request(
            tr("Make {name} a gate", name=name), lambda study, result: node_edits.make_gate(study, result, name, gate)
        )

    def _restore_table(self) -> None:
        name = self.name
        self.request(
            tr("Restore the table of {name}", name=name), lambda study, _: node_edits.restore_table(study, name)
        )

    def _ask_for_states(self) -> None:
        if (shown := self.subject) is None:
            return
        old = self.name

        def redefine(name: str, states: list[str]) -> None:
            self.request(
                tr("Change {old}", old=old),
                lambda study, result: node_edits.redefine_node(study, result, old, name, states),
            )
            self.name = name

        states = shown.network.states[shown.network.numbers[old]]
        ask_for_node(
            self,
            title=tr("Name and states"),
            name=old,
            states=states,
            check=partial(node_edits.redefine_node, shown.study, shown, old),
            accepted=redefine,
        )

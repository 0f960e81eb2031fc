"""One node's definition: a table of probabilities, a gate with its parameters, or a failure rate."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtGui import QColor

from algorithms.causal import Result, Study, node_edits
from algorithms.causal.frontend import FEW_ROWS, state_text
from algorithms.causal.risk.frontend import (
    DraftRow,
    Failure,
    parameter_frame,
    probability_in,
    table_frame,
    with_parameters,
)
from algorithms.errors import InputError
from algorithms.messages import Text, plural, tr
from algorithms.network.gates import KINDS, Gate
from ui.causal.canvas.dialogs import ask_for_node
from ui.causal.canvas.editing_view import Change, EditingView
from ui.causal.risk.node_terms import NodeTerms
from ui.causal.risk.probability_grid import ProbabilityGrid
from ui.tables.frame_model import ColumnStyle
from ui.widgets.controls import Choice, button, column, row
from ui.widgets.form import SettingsForm
from ui.widgets.panels import Panel, beside
from ui.widgets.text import Label
from ui.widgets.theme import colours, tint
from ui.work.workspace import workspace_of

TABLE, RATE = "table", "rate"


class TablesView(EditingView):
    name = ""

    def build(self) -> None:
        self._drafts: dict[tuple[Any, ...], dict[int, DraftRow]] = {}
        self.node, self.kind = (
            Choice(tr("Node"), width=22, key="node"),
            Choice(tr("Defined by"), width=12, key="defined by"),
        )
        self.table, self.terms = ProbabilityGrid(tr("Probabilities")), NodeTerms()
        self.node.chosen.connect(self.show_node)
        self.kind.chosen.connect(self._define_by)
        self.table.entered.connect(self._enter)
        self.terms.edited.connect(self.edited)
        self._needed, self._failure = SettingsForm(Gate, ("k",)), SettingsForm(Failure, ("rate", "time"))
        self._needed.edited.connect(lambda _, k: self._set_gate(self._gate.edit(k=k) if self._gate else Gate(k=k)))
        self._failure.edited.connect(
            lambda setting, value: self._set_failure((self._rate or Failure()).edit(**{setting: value}))
        )
        self._redefine = button(tr("Name and states…"), self._ask_for_states, picture="edit", key="name and states")
        self._restore = button(tr("Restore the table"), self._restore_table, picture="undo")
        self._origin, self._unfinished = Label(role="muted", wrap=True), Label(role="warning", wrap=True)
        self._finishing = row(
            (self._unfinished, 1),
            button(
                tr("Complete"),
                partial(self._finish, DraftRow.completed),
                tip=tr("What you did not type makes up the rest."),
                key="complete",
            ),
            button(
                tr("Normalise"),
                partial(self._finish, DraftRow.normalised),
                tip=tr("Scale each row to 1."),
                key="normalise",
            ),
        )
        self._panel = Panel(tr("Probabilities"), self.table, below=[self._finishing, self._origin])
        self._terms = Panel(tr("In the risk model"), self.terms)
        column(
            row(self.node, self.kind, self._redefine, self._restore, None),
            row(self._needed, self._failure, None),
            (beside((self._panel, 5), (self._terms, 2)), 1),
            into=self,
        )

    def show_node(self, name: str) -> None:
        self.name = name
        self.refresh()

    @property
    def _gate(self) -> Gate | None:
        return self.subject.network.gates.get(self.subject.network.numbers.get(self.name, -1)) if self.subject else None

    @property
    def _rate(self) -> Failure | None:
        if (
            self.subject is None
            or not self.name
            or self.subject.network.shape(self.subject.network.numbers[self.name]) != [2]
        ):
            return None
        return next((node.failure for node in self.subject.study.nodes if node.name == self.name), None)

    @property
    def _draft(self) -> dict[int, DraftRow]:
        """The unfinished rows. They wait while another node is on show, for as long as the table keeps its shape."""
        assert self.subject
        network = self.subject.network
        node = network.numbers[self.name]
        return self._drafts.setdefault((self.name, network.parents[node], *network.shape(node)), {})

    def draw(self, subject: Result) -> None:
        network = subject.network
        if self.name not in network.numbers:
            self.name = network.names[subject.outcome or 0] if network.names else ""
        self.node.offer(network.names)
        self.node.show_value(self.name)
        is_column, gate, rate = node_edits.is_column(subject, self.name), self._gate, self._rate
        for control in (self._redefine, self.kind):
            control.setVisible(bool(self.name) and not is_column)
        self._restore.setVisible(is_column and any(node.name == self.name for node in subject.study.nodes))
        self._terms.setVisible(bool(self.name) and subject.study.is_experts)
        self._needed.setVisible(gate is not None and gate.kind == "k-of-n")
        self._failure.setVisible(rate is not None)
        self._finishing.hide()
        if not self.name:
            self.table.show_cells(pd.DataFrame(), {}, range(0))
            self._origin.setText(tr("Add a node under Network first."))
            return
        node = network.numbers[self.name]
        kinds: dict[str, Text] = {TABLE: tr("Table")}
        if network.shape(node) == [2]:
            kinds[RATE] = tr("Failure rate")
        self.kind.offer(kinds | KINDS)
        self.kind.show_value(gate.kind if gate else RATE if rate else TABLE)
        self._needed.show_settings(gate or Gate())
        self._failure.show_settings(rate or Failure())
        self.terms.name = self.name
        self.terms.present(subject)
        if gate:
            self._draw_gate(subject, node, gate)
        else:
            self._draw_table(subject, node)

    def _draw_gate(self, result: Result, node: int, gate: Gate) -> None:
        network = result.network
        frame = parameter_frame(network, node)
        if gate.is_noisy:
            styles = dict.fromkeys(frame.columns[1:], ColumnStyle(".6g", editable=True))
            self.table.show_cells(frame, styles, range(1, frame.shape[1]))
        else:
            self.table.show_cells(frame.iloc[:-1, :1], {}, range(0))
        self._panel.title.setText(tr("Inputs of {name}", name=self.name))
        if gate.kind == "noisy-and":
            self._origin.setText(
                tr("A strength is the chance that the input's absence alone prevents it. The leak prevents it anyway.")
            )
        elif gate.is_noisy:
            self._origin.setText(
                tr(
                    "A strength is the chance that the input alone brings it about. The leak stands for causes that "
                    "are not drawn."
                )
            )
        else:
            true = network.states[node][-gate.on_last]
            self._origin.setText(
                tr(
                    "These inputs decide whether the gate is '{state}'. Add or remove arcs to change them.",
                    state=true,
                )
            )

    def _draw_table(self, result: Result, node: int) -> None:
        model, draft = result.model, self._draft
        frame, first, count = table_frame(model, node), len(result.network.parents[node]), result.network.sizes[node]
        for position, unfinished in draft.items():
            frame.iloc[position, first : first + count] = unfinished.chances
        rows, counted = frame.iloc[:, first + count :].sum(axis=1).to_numpy(), model.is_counted(node)
        additive = counted and bool(model.fits[node].additive)

        def shade(position: int) -> QColor | None:
            if position in draft:
                return tint(colours().error, 45)
            return tint(colours().warning, 40) if counted and not additive and rows[position] < FEW_ROWS else None

        styles = dict.fromkeys(frame.columns[:first], ColumnStyle(state_text, verbatim=True))
        styles |= dict.fromkeys(
            frame.columns[first : first + count], ColumnStyle(".4f" if counted else ".4g", shade=shade, editable=True)
        )
        styles |= dict.fromkeys(
            frame.columns[first + count :],
            ColumnStyle(",", tr("The rows of the table with these states."), shade=shade),
        )
        self.table.show_cells(frame, styles, range(first, first + count))
        self._panel.title.setText(tr("Probabilities of {name}", name=self.name))
        self._finishing.setVisible(bool(draft))
        self._unfinished.setText(
            plural(
                "{count} row does not add up to 1, and is not in use yet.",
                "{count:,} rows do not add up to 1, and are not in use yet.",
                len(draft),
            )
        )
        if additive:
            self._origin.setText(
                tr("An additive table: each entry draws on all the rows, not only on those counted beside it.")
            )
        elif counted:
            self._origin.setText(
                tr(
                    "Counted from the table. Shaded rows rest on fewer than {few}. Type over a probability to change "
                    "it.",
                    few=FEW_ROWS,
                )
            )
        else:
            self._origin.setText(tr("Type in any order, or paste a block. With two states, the other makes up the 1."))

    def _enter(self, texts: Mapping[tuple[int, int], str]) -> None:
        if (result := self.subject) is None or not self.name or not texts:
            return
        network, node, frame = result.network, result.network.numbers[self.name], self.table.frame
        first, count = (1, frame.shape[1] - 1) if self._gate else (len(network.parents[node]), network.sizes[node])
        try:
            if any(position >= len(frame) or state >= count for position, state in texts):
                raise InputError("The block does not fit from that cell. Paste the probabilities alone, without names.")
            values = {place: probability_in(text) for place, text in texts.items()}
            if self._gate:
                edited = frame.copy()
                for (position, state), value in values.items():
                    edited.iloc[position, first + state] = value
                self._set_gate(with_parameters(network, node, edited))
                return
        except InputError as error:
            workspace_of(self).refused.emit(str(error))
            return
        for (position, state), value in values.items():
            unfinished = self._draft.setdefault(
                position, DraftRow(frame.iloc[position, first : first + count].tolist())
            )
            unfinished.chances[state] = value
            unfinished.typed.add(state)
            if count == 2 and (position, 1 - state) not in values:
                unfinished.chances[1 - state] = 1 - value
        self._use({position: each.chances for position, each in self._draft.items() if each.is_whole})

    def _finish(self, how: Callable[[DraftRow], list[float]]) -> None:
        try:
            self._use({position: how(each) for position, each in self._draft.items()})
        except InputError as error:
            workspace_of(self).refused.emit(str(error))

    def _use(self, rows: Mapping[int, list[float]]) -> None:
        self.refresh()
        for position in rows:
            del self._draft[position]
        if rows:
            self._change(
                tr("Change the probabilities of {name}", name=self.name), partial(node_edits.set_rows, rows=rows)
            )
        self._finishing.setVisible(bool(self._draft))

    def _define_by(self, kind: str) -> None:
        if kind == TABLE:
            self._change(tr("Make {name} a table", name=self.name), partial(node_edits.set_rows, rows={}))
        elif kind == RATE:
            self._set_failure(self._rate or Failure())
        elif self._gate and "noisy-max" not in (kind, self._gate.kind):
            self._set_gate(self._gate.edit(kind=kind))
        else:
            self._set_gate(Gate(kind=kind))

    def _set_gate(self, gate: Gate) -> None:
        self._change(tr("Change the gate {name}", name=self.name), partial(node_edits.make_gate, gate=gate))

    def _set_failure(self, failure: Failure) -> None:
        self._change(
            tr("Change the failure rate of {name}", name=self.name), partial(node_edits.set_failure, failure=failure)
        )

    def _change(self, text: str, edit: Callable[..., Study]) -> None:
        change: Change = partial(edit, name=self.name)
        self.request(text, change)

    def _restore_table(self) -> None:
        name = self.name
        self.request(
            tr("Restore the table of {name}", name=name), lambda study, _: node_edits.restore_table(study, name)
        )

    def _ask_for_states(self) -> None:
        if (shown := self.subject) is None:
            return
        old = self.name

        def redefine(name: str, states: list[str], _: Gate | None) -> None:
            self.request(
                tr("Change {name}", name=old),
                lambda study, result: node_edits.redefine_node(study, result, old, name, states),
            )
            self.name = name

        ask_for_node(
            self,
            title=tr("Name and states"),
            name=old,
            states=shown.network.states[shown.network.numbers[old]],
            check=partial(node_edits.redefine_node, shown.study, shown, old),
            accepted=redefine,
        )

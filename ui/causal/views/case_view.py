"""Choosing the case to explain: a row, or states that are typed."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractItemModel
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from algorithms.causal import Case, Result
from algorithms.causal.frontend import FittedNetwork, case_name, state_text
from algorithms.causal.variable_edits import type_case
from algorithms.messages import heading, message, tr
from ui.causal.canvas.editing_view import EditingView
from ui.tables.fitted_table import FittedTable
from ui.tables.frame_model import ColumnStyle, Index
from ui.widgets.controls import Choice, button, column, named
from ui.widgets.panels import Panel, above, beside

UNKNOWN = message("unknown")
MOST_COLUMNS = 5
NARRATIVE_LENGTH = 60


class CaseView(EditingView):
    def build(self) -> None:
        self.rows, self.states = FittedTable(tr("Rows"), row_names=True), FittedTable(tr("States of the case"))
        self._events_only = QCheckBox(tr("Events only"))
        self._events_only.setChecked(True)
        self._events_only.clicked.connect(self.refresh)
        self._rows = Panel(tr("Pick a row"), self.rows, self.rows.more, self._events_only)
        self._back = button(
            tr("No case"),
            lambda: self.request(tr("Clear the case"), lambda study, _: study.edit(case=Case())),
            role="link",
        )
        self._states = Panel(
            tr("Type a case"), self.states, self.states.more, self._back, tip=tr("Click a state to change it.")
        )
        self.recorded = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), tr("As recorded"), key="recorded")
        self._recorded = Panel(tr("As recorded"), self.recorded)
        column(beside((self._rows, 3), (above((self._recorded, 1), (self._states, 1)), 2)), into=self)
        self.states.setItemDelegateForColumn(1, _StateChooser(self))
        self.states.setEditTriggers(
            QAbstractItemView.EditTrigger.EditKeyPressed | QAbstractItemView.EditTrigger.AnyKeyPressed
        )
        self.states.clicked.connect(lambda at: self.states.edit(at.siblingAtColumn(1)))
        self.states.edited.connect(self._type)
        self.rows.rows_selected.connect(self._pick)
        self._listed: tuple[FittedNetwork, int | None, tuple[int, ...], bool] | None = None
        self._case: dict[str, str | None] = {}

    def draw(self, subject: Result) -> None:
        network, cases, case = subject.network, subject.model.cases, subject.study.case
        self._rows.setVisible(bool(len(cases.rows)))
        if (wanted := (subject.model, subject.outcome, subject.event, self._events_only.isChecked())) != self._listed:
            self._listed = wanted
            self._list_rows(subject)
        self.rows.select_rows(np.flatnonzero(self.rows.frame.index == case.row))
        self._recorded.setVisible(bool(subject.recorded))
        # The narrative is what an analyst reads first.
        cells = sorted(subject.recorded.items(), key=lambda cell: len(cell[1]) < NARRATIVE_LENGTH)
        self.recorded.setPlainText("\n".join(f"{name}: {text}" for name, text in cells))
        codes = cases.chosen(network, case)
        self._case = {
            name: None if codes is None or codes[node] < 0 else network.states[node][codes[node]]
            for node, name in enumerate(network.names)
        }
        names = [network.names[node] for node in _by_relevance(subject)]
        frame = pd.DataFrame(
            {heading("Node"): names, heading("State"): [self._case[name] or str(UNKNOWN) for name in names]}
        )
        self.states.show_frame(
            frame, {"State": ColumnStyle(state_text, editable=True, tip=tr("Click a state to change it."))}
        )
        self._states.title.setText(
            tr("Type a case: click a state")
            if codes is None
            else tr("States in {case_name}", case_name=case_name(subject))
        )
        self._back.setVisible(codes is not None)

    def _list_rows(self, result: Result) -> None:
        network, cases = result.network, result.model.cases
        rows = np.arange(len(cases.rows))
        if result.outcome is not None and result.event and self._events_only.isChecked():
            rows = np.flatnonzero(np.isin(cases.codes[result.outcome], result.event))
        # A row that counts several cases stands once.
        rows = rows[np.unique(cases.rows[rows], return_index=True)[1]]
        records, columns = result.model.records, {}
        for node in _by_relevance(result)[:MOST_COLUMNS]:
            if records and node < len(records.names):
                columns[network.names[node]] = records.register.table.frame[network.names[node]].array.take(rows)
            else:
                states = pd.Index(network.states[node])
                columns[network.names[node]] = pd.Categorical.from_codes(cases.codes[node, rows], states)
        styles = dict.fromkeys(columns, ColumnStyle(verbatim=True))
        self.rows.show_frame(pd.DataFrame(columns, index=cases.rows[rows]), styles)

    def _pick(self, positions: list[int]) -> None:
        if len(positions):
            case = Case(row=int(self.rows.frame.index[positions[0]]))
            self.request(tr("Explain row {row}", row=case.row), lambda study, _: study.edit(case=case))

    def _type(self, position: int, _: str, chosen: tuple[str | None]) -> None:
        name = str(self.states.frame.iat[position, 0])
        if self._case.get(name) != chosen[0]:
            states = self._case = {**self._case, name: chosen[0]}
            self.request(tr("Change {name} in the case", name=name), lambda study, _: type_case(study, states))


def _by_relevance(result: Result) -> list[int]:
    """The outcome, its direct factors, and then the rest."""
    ranked = [factor.node for factor in result.events.factors] if result.events else []
    first = [] if result.outcome is None else [result.outcome, *ranked, *result.network.parents[result.outcome]]
    return list(dict.fromkeys([*first, *range(len(result.network.names))]))


class _StateChooser(QStyledItemDelegate):
    def __init__(self, view: CaseView) -> None:
        super().__init__(view)
        self._view = view

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        result = self._view.subject
        assert result is not None
        states = result.network.states[result.network.numbers[index.sibling(index.row(), 0).data()]]
        choice = Choice(
            tr("State"), {state: state_text(state) if state else UNKNOWN for state in (None, *states)}, key="state"
        )
        choice.setParent(parent)
        choice.show_value(next((state for state in states if state_text(state) == index.data()), None))
        choice.chosen.connect(lambda: self._finish(choice))
        return choice

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It was set when it was made."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, Choice)
        model.setData(index, (editor.value(),))

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)

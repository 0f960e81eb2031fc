"""The table's rows as states of the network's nodes, and the one case that is to be explained."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Codes, Indices
from algorithms.causal.data.columns import CodedColumn
from algorithms.causal.data.records import Records
from algorithms.causal.data.states import BLANK, Coding
from algorithms.causal.study import Assignments, Case
from algorithms.errors import InputError
from algorithms.names import find_state, number_label
from algorithms.network.graph import Network
from algorithms.notices import Notice, note
from algorithms.phrases import quoted, suggestion
from algorithms.tables import Table


@dataclass(frozen=True, eq=False)
class Cases:
    rows: Indices
    """Each row's number in the file."""
    codes: Codes
    """(nodes, rows), with -1 where a state is unknown."""
    codings: Mapping[int, Coding]
    notices: tuple[Notice, ...] = ()

    def state(self, network: Network, node: int, text: str) -> int:
        """The state that the user means; for a column that was cut, a number will do."""
        if node not in self.codings:
            return network.state(node, text)
        if (state := self.codings[node].find(text)) is None:
            raise InputError(
                "'{name}' was never '{text}' in the records, so nothing is known of that state. {remedy} Or leave it "
                "unknown.",
                name=network.names[node],
                text=text,
                remedy=suggestion(text, network.states[node]),
            )
        return state

    def typed(self, network: Network, assignments: Assignments) -> Codes:
        codes = np.full(len(network.names), -1, dtype=np.int16)
        for name, text in assignments:
            node = network.node(name)
            state = self.state(network, node, text)
            if codes[node] not in (-1, state):
                raise InputError("'{name}' is given two states. Keep one.", name=network.names[node])
            codes[node] = state
        return codes

    def chosen(self, network: Network, case: Case) -> Codes | None:
        if case.row is None:
            return self.typed(network, case.states) if case.states else None
        if case.states:
            raise InputError("A case is either a row or typed states. Give one of the two.")
        if not len(self.rows):
            raise InputError("A case can be a row only when there is a table. Type its states instead.")
        if not (found := np.flatnonzero(self.rows == case.row)).size:
            raise InputError(
                "Row {row:,} is not among the rows in use, which run from {min:,} to {max:,}. Choose another.",
                row=case.row,
                min=self.rows.min(),
                max=self.rows.max(),
            )
        return self.codes[:, found[0]].copy()


def as_recorded(table: Table, row: int) -> dict[str, str]:
    def text(cell: Any) -> str:
        if pd.isna(cell):
            return ""
        return number_label(cell) if isinstance(cell, float) else str(cell).removesuffix(" 00:00:00")

    return {name: text(table.frame[name].loc[row]) for name in table.columns}


def no_cases(network: Network) -> Cases:
    return Cases(np.zeros(0, dtype=np.intp), np.zeros((len(network.names), 0), dtype=np.int16), {})


def cases_of_records(network: Network, records: Records) -> Cases:
    codes, added = records.codes, len(network.names) - len(records.names)
    if added:
        codes = np.pad(codes, ((0, added), (0, 0)), constant_values=-1)
    return Cases(records.rows, codes, dict(enumerate(records.codings)))


def cases_by_name(network: Network, table: Table, columns: Mapping[str, CodedColumn]) -> Cases:
    """For a network that was made elsewhere: columns are matched to nodes, and values to states by meaning."""
    codes = np.full((len(network.names), len(table)), -1, dtype=np.int16)
    absent = []
    for node, (name, states) in enumerate(zip(network.names, network.states, strict=True)):
        column = columns[found] if (found := table.find(name)) else None
        if column is None or column.coding is None or not (column.used or column.reason):
            absent.append(name)
        else:
            codes[node] = np.array([*_places(column.name, column.coding, states), -1])[column.coding.codes]
    if len(absent) == len(network.names):
        raise InputError(
            "No column of '{table}' is named after a node of the network. Rename the columns.", table=table.name
        )
    lacking = note("The table has no column for {names}; cases leave them unknown.", names=quoted(absent))
    return Cases(table.frame.index.to_numpy(), codes, {}, (lacking,) if absent else ())


def _places(column: str, coding: Coding, states: tuple[str, ...]) -> list[int]:
    """The node's state for each of the column's. Their order says nothing, so what has no match is asked about."""
    matches = {label: find_state(label, states) for label in coding.states if label != BLANK}
    if strangers := [label for label, match in matches.items() if match is None]:
        raise InputError(
            "Which state is meant by {values} in the column '{column}'? The network has {states}. Give each value its "
            "state's name under Variables (--rename), declare it a missing code, or leave the column out.",
            values=quoted(strangers),
            column=column,
            states=quoted(states, 12),
        )
    return [states.index(match) if (match := matches.get(label)) else -1 for label in coding.states]

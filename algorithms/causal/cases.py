"""The table's rows as states of the network's nodes, and the one case that is to be explained."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Indices
from algorithms.causal.columns import Column
from algorithms.causal.counting import Codes
from algorithms.causal.records import Records
from algorithms.causal.states import Coding
from algorithms.causal.study import Assignments, Case
from algorithms.errors import InputError
from algorithms.io.networks import Network
from algorithms.notices import Notice, warning
from algorithms.phrases import listed, quoted, suggestion
from algorithms.tables import Table
from algorithms.tables.table import find_name, number_label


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
                f"'{network.names[node]}' was never '{text}' in the records, so nothing is known of that state. "
                f"{suggestion(text, network.states[node])} Or leave it unknown."
            )
        return state

    def typed(self, network: Network, assignments: Assignments) -> Codes:
        codes = np.full(len(network.names), -1, dtype=np.int16)
        for name, text in assignments:
            node = network.node(name)
            state = self.state(network, node, text)
            if codes[node] not in (-1, state):
                raise InputError(f"'{network.names[node]}' is given two states. Keep one.")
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
                f"Row {case.row:,} is not among the rows in use, which run from {self.rows.min():,} to "
                f"{self.rows.max():,}. Choose another."
            )
        return self.codes[:, found[0]].copy()


def no_cases(network: Network) -> Cases:
    return Cases(np.zeros(0, dtype=np.intp), np.zeros((len(network.names), 0), dtype=np.int16), {})


def cases_of_records(network: Network, records: Records) -> Cases:
    codes, added = records.codes, len(network.names) - len(records.names)
    if added:
        codes = np.pad(codes, ((0, added), (0, 0)), constant_values=-1)
    return Cases(records.rows, codes, dict(enumerate(records.codings)))


def cases_by_name(network: Network, table: Table, columns: Mapping[str, Column]) -> Cases:
    """For a network that was made elsewhere: columns are matched to nodes, and values to states."""
    codes = np.full((len(network.names), len(table)), -1, dtype=np.int16)
    absent, by_place, strangers = [], [], []
    for node, (name, states) in enumerate(zip(network.names, network.states, strict=True)):
        coding = columns[found].coding if (found := table.find(name)) else None
        if coding is None:
            absent.append(name)
            continue
        matches = [find_name(label, states) for label in coding.states]
        places = [-1 if match is None else states.index(match) for match in matches]
        counting = [number_label(place) for place in range(len(states))]
        if not any(matches) and coding.cuts is not None and len(coding.states) == len(states):
            places = list(range(len(states)))
            by_place.append(name)
        elif not any(matches) and set(coding.states) <= set(counting):
            places = list(map(counting.index, coding.states))
            by_place.append(name)
        strangers += [f"{name} = {label}" for label, place in zip(coding.states, places, strict=True) if place < 0]
        codes[node] = np.array([*places, -1])[coding.codes]
    if len(absent) == len(network.names):
        raise InputError(f"No column of '{table.name}' is named after a node of the network. Rename the columns.")
    notices = [
        absent and Notice(f"The table has no column for {quoted(absent)}; cases leave them unknown."),
        by_place
        and warning(f"The numbers in {quoted(by_place)} were matched to the network's states in rising order."),
        strangers and warning(f"Not states of the network, and so taken as unknown: {listed(strangers)}."),
    ]
    return Cases(table.frame.index.to_numpy(), codes, {}, tuple(notice for notice in notices if notice))

"""The table as states: what learning and fitting read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Indices
from algorithms.cache import stage
from algorithms.causal.columns import Column, columns_of
from algorithms.causal.counting import Codes, tally
from algorithms.causal.filling import fill_blanks
from algorithms.causal.scores import family_score
from algorithms.causal.states import Coding
from algorithms.causal.study import AFTER_EVENT, Study
from algorithms.errors import InputError, LimitError
from algorithms.notices import Notice, note, warning
from algorithms.phrases import counted, listed, quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Table, TableSource, load_table

MOST_COLUMNS = 1_000
MOST_CELLS = 200_000_000


@dataclass(frozen=True, eq=False)
class Records:
    names: tuple[str, ...]
    codings: tuple[Coding, ...]
    tiers: tuple[int | None, ...]
    outcome: int | None
    rows: Indices
    """Each row's number in the file."""
    codes: Codes
    """(variables, rows), with -1 for a blank."""
    training: Codes
    """The rows whose outcome is known, with their blanks filled in."""
    notices: tuple[Notice, ...]

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(coding.states) for coding in self.codings)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}


def records_of(study: Study, needed: frozenset[str] = frozenset(), progress: Progress = silent) -> Records:
    """`needed` are columns that a given graph names; they are used unless the user has left them out."""
    assert study.table is not None
    columns, table = columns_of(study, part(progress, 0, 0.7)), load_table(study.table)
    refused = {table.find(variable.name) for variable in study.variables if variable.used is False}
    used = tuple(column for name, column in columns.items() if column.used or name in needed - refused)
    unused = tuple(column for name, column in columns.items() if column not in used and name not in refused)
    outcome = table.find(study.outcome) if study.outcome else None
    return _records(study.table, used, unused, outcome, study.seed, part(progress, 0.7, 1))


@stage
def _records(
    source: TableSource,
    used: tuple[Column, ...],
    unused: tuple[Column, ...],
    outcome_name: str | None,
    seed: int,
    progress: Progress,
) -> Records:
    table = load_table(source)
    _check(table, used)
    names = tuple(column.name for column in used)
    codings = tuple(column.coding for column in used if column.coding)
    sizes, codes = [len(coding.states) for coding in codings], np.stack([coding.codes for coding in codings])
    outcome = names.index(outcome_name) if outcome_name else None
    notices, known = list(table.notices), codes
    if unused:
        notices.append(note(f"Left out: {listed((f'{column.name} ({column.reason})' for column in unused), 10)}."))
    if outcome is not None:
        if (unknown := codes[outcome] < 0).any():
            known = np.ascontiguousarray(codes[:, ~unknown])
            notices.append(note(f"Not used for learning: {counted(int(unknown.sum()), 'row')} with no outcome."))
        if known[outcome].min() == known[outcome].max():
            raise InputError(
                f"The outcome '{outcome_name}' is the same in every row. Choose another, or keep more rows."
            )
        notices += map(_giveaway_notice, (column for column in used if column.gives_away and not _is_after(column)))
        if moved := [column.name for column in used if column.gives_away and _is_after(column)]:
            notices.append(
                warning(f"Placed after the event, since each gives the outcome away: {quoted(moved)}. "
                        "If one really comes first, give it an earlier tier.")
            )  # fmt: skip
    notices += _blank_notices(names, known, sizes, outcome)
    training, tiers = fill_blanks(known, sizes, seed, progress), tuple(column.tier for column in used)
    return Records(names, codings, tiers, outcome, table.frame.index.to_numpy(), codes, training, tuple(notices))


def _check(table: Table, used: tuple[Column, ...]) -> None:
    if not used:
        raise InputError(f"No column of '{table.name}' is in use. Switch some on under Variables.")
    if len(used) > MOST_COLUMNS or len(used) * len(table) > MOST_CELLS:
        raise LimitError(f"A network can use {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Leave some out.")
    for column in used:
        if column.coding is None:
            raise InputError(column.problem)


def _is_after(column: Column) -> bool:
    return column.tier == AFTER_EVENT


def _giveaway_notice(column: Column) -> Notice:
    return warning(f"'{column.name}' gives the outcome away. If it is recorded afterwards, place it after the event.")


def _blank_notices(names: tuple[str, ...], codes: Codes, sizes: list[int], outcome: int | None) -> list[Notice]:
    blanks = {at: count for at, column in enumerate(codes) if (count := int(np.sum(column < 0)))}
    if not blanks:
        return []
    gaps = listed(f"{names[at]} ({count:,})" for at, count in blanks.items())
    notices = [
        note(f"Missing cells were filled in from similar rows for learning, and stay unknown in a case: {gaps}.")
    ]
    if outcome is not None:
        telling = []
        for at in blanks:
            counts = tally(np.stack([codes[at] < 0, codes[outcome]]), (0, 1), (2, sizes[outcome]))
            if family_score(counts, "bic") > family_score(counts.sum(axis=0), "bic"):
                telling.append(names[at])
        if telling:
            text = f"Whether a cell is blank goes with the outcome in {quoted(telling)}. Their effects may be biased."
            notices.append(warning(text))
    return notices

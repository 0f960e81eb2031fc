"""The table as states: what learning and fitting read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Codes, Indices
from algorithms.cache import stage
from algorithms.causal.data.columns import CodedColumn, columns_of
from algorithms.causal.data.counting import tally
from algorithms.causal.data.filling import fill_blanks
from algorithms.causal.data.scores import family_score
from algorithms.causal.data.states import Coding
from algorithms.causal.study import AFTER_EVENT, Study
from algorithms.errors import InputError, LimitError
from algorithms.messages import plural, tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import listed, quoted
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
    return _records(
        study.table, used=used, unused=unused, outcome_name=outcome, seed=study.seed, progress=part(progress, 0.7, 1)
    )


@stage
def _records(
    source: TableSource,
    used: tuple[CodedColumn, ...],
    unused: tuple[CodedColumn, ...],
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
        notices.append(
            note("Left out: {names}.", names=listed((f"{column.name} ({column.reason})" for column in unused), 10))
        )
    if outcome is not None:
        if (unknown := codes[outcome] < 0).any():
            known = np.ascontiguousarray(codes[:, ~unknown])
            notices.append(
                note(
                    plural(
                        "Not used for learning: {count} row with no outcome.",
                        "Not used for learning: {count:,} rows with no outcome.",
                        int(unknown.sum()),
                    )
                )
            )
        if known[outcome].min() == known[outcome].max():
            raise InputError(
                "The outcome '{outcome_name}' is the same in every row. Choose another, or keep more rows.",
                outcome_name=outcome_name,
            )
        notices += map(_giveaway_notice, (column for column in used if column.gives_away and not _is_after(column)))
        if moved := [column.name for column in used if column.gives_away and _is_after(column)]:
            notices.append(
                warning(
                    "Placed after the event, since each gives the outcome away: {moved}. If one really comes first, "
                    "give it an earlier tier.",
                    moved=quoted(moved),
                )
            )
    notices += _blank_notices(names, known, sizes, outcome)
    training, tiers = fill_blanks(known, sizes, seed, progress), tuple(column.tier for column in used)
    return Records(
        names=names,
        codings=codings,
        tiers=tiers,
        outcome=outcome,
        rows=table.frame.index.to_numpy(),
        codes=codes,
        training=training,
        notices=tuple(notices),
    )


def _check(table: Table, used: tuple[CodedColumn, ...]) -> None:
    if not used:
        raise InputError("No column of '{name}' is in use. Switch some on under Variables.", name=table.name)
    if len(used) > MOST_COLUMNS or len(used) * len(table) > MOST_CELLS:
        raise LimitError(
            "A network can use {most_columns:,} columns and {most_cells:,} cells. Leave some out.",
            most_columns=MOST_COLUMNS,
            most_cells=MOST_CELLS,
        )
    for column in used:
        if column.coding is None:
            raise InputError(column.problem)


def _is_after(column: CodedColumn) -> bool:
    return column.tier == AFTER_EVENT


def _giveaway_notice(column: CodedColumn) -> Notice:
    return warning(
        "'{name}' gives the outcome away. If it is recorded afterwards, place it after the event.", name=column.name
    )


def _blank_notices(names: tuple[str, ...], codes: Codes, sizes: list[int], outcome: int | None) -> list[Notice]:
    blanks = {at: count for at, column in enumerate(codes) if (count := int(np.sum(column < 0)))}
    if not blanks:
        return []
    gaps = listed(f"{names[at]} ({count:,})" for at, count in blanks.items())
    notices = [
        note(
            "Missing cells were filled in from similar rows for learning, and stay unknown in a case: {gaps}.",
            gaps=gaps,
        )
    ]
    if outcome is not None:
        telling = []
        for at in blanks:
            counts = tally(np.stack([codes[at] < 0, codes[outcome]]), (0, 1), (2, sizes[outcome]))
            if family_score(counts, "bic") > family_score(counts.sum(axis=0), "bic"):
                telling.append(names[at])
        if telling:
            text = tr(
                "Whether a cell is blank goes with the outcome in {telling}. Their effects may be biased.",
                telling=quoted(telling),
            )
            notices.append(warning(text))
    return notices

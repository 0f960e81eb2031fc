"""The table as states: what learning and fitting read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Codes, Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.causal.data.accidents import Accidents
from algorithms.causal.data.columns import CodedColumn, columns_of, event_states
from algorithms.causal.data.counting import tally
from algorithms.causal.data.filling import fill_blanks
from algorithms.causal.data.grouping import event_against_rest
from algorithms.causal.data.register import Register, effective, register_of
from algorithms.causal.data.scores import family_score
from algorithms.causal.data.states import Coding
from algorithms.causal.study import AFTER_EVENT, Study
from algorithms.errors import InputError, LimitError
from algorithms.messages import message, plural, tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import listed, quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Table

MOST_COLUMNS = 1_000
MOST_CELLS = 200_000_000
MOST_BLANK = 0.95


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
    learned: Flags
    """The rows whose outcome is known, and of an accident that has one outcome, one row."""
    training: Codes
    """Those rows, with their blanks filled in."""
    notices: tuple[Notice, ...]
    register: Register
    columns: tuple[CodedColumn, ...]
    weights: Floats | None = None
    """Of the training rows: survey weights, scaled to add up to the number of equal rows that they are worth."""
    for_event: bool = False
    """The outcome is the event against the rest, and its factors are chosen at the lighter penalty."""

    def counts(self, members: Sequence[int]) -> Floats:
        key = tuple(sorted(members))
        if key not in self._counted:
            self._counted[key] = tally(self.training, key, self.sizes, self.weights)
        return self._counted[key].transpose([key.index(member) for member in members]).copy()

    def variance_inflation(self, node: int) -> float:
        """How much more a column's effect varies than its training rows suggest.

        Blanks hold no evidence, and filling them in once adds noise. Groups that each fold takes from the others use
        every pair of rows twice, which at most doubles the variance.
        """
        blank = min(float(np.mean(self.codes[node, self.learned] < 0)), MOST_BLANK)
        filling, grouping = 1 / (1 - blank) + blank / (1 - blank**2), 2 if self.codings[node].is_grouped else 1
        return filling * grouping * (self.accidents.design_effect if self.accidents else 1)

    @property
    def accidents(self) -> Accidents | None:
        return None if self.outcome is None else self.columns[self.outcome].accidents

    @cached_property
    def _counted(self) -> dict[tuple[int, ...], Floats]:
        return {}

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(coding.states) for coding in self.codings)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}


def records_of(study: Study, needed: frozenset[str] = frozenset(), progress: Progress = silent) -> Records:
    """`needed` are columns that a given graph names; they are used unless the user has left them out."""
    assert study.table is not None
    columns, table = columns_of(study, part(progress, 0, 0.7)), register_of(study).table
    refused = {table.find(variable.name) for variable in study.variables if variable.used is False}
    used = tuple(column for name, column in columns.items() if column.used or name in needed - refused)
    unused = tuple(column for name, column in columns.items() if column not in used and name not in refused)
    outcome = table.find(study.outcome) if study.outcome else None
    target = columns[outcome].coding if outcome else None
    return _records(
        register_of(study),
        used=used,
        unused=unused,
        outcome_name=outcome,
        event=event_states(study, target) if target else (),
        seed=study.seed,
        progress=part(progress, 0.7, 1),
    )


@stage
def _records(
    register: Register,
    used: tuple[CodedColumn, ...],
    unused: tuple[CodedColumn, ...],
    outcome_name: str | None,
    event: tuple[int, ...],
    seed: int,
    progress: Progress,
) -> Records:
    table, weights = register.table, register.survey_weights
    _check(table, used)
    names = tuple(column.name for column in used)
    codings = [column.coding for column in used if column.coding]
    outcome = names.index(outcome_name) if outcome_name else None
    if outcome is not None and event and len(codings[outcome].states) > 2:
        codings[outcome] = event_against_rest(codings[outcome], event)
    sizes, codes = [len(coding.states) for coding in codings], np.stack([coding.codes for coding in codings])
    notices, known = [*table.notices, *_register_notices(register, used)], codes
    if any(coding.is_grouped for coding in codings):
        known = np.stack([coding.learning_codes for coding in codings])
    if unused:
        notices.append(
            note("Left out: {names}.", names=listed((f"{column.name} ({column.reason})" for column in unused), 10))
        )
    learned = np.ones(len(table), dtype=bool)
    if outcome is not None:
        unknown, accidents = codes[outcome] < 0, used[outcome].accidents
        learned = ~unknown & (accidents.counted if accidents else True)
        if not learned.all():
            known = np.ascontiguousarray(known[:, learned])
            weights = None if weights is None else weights[learned]
        if accidents:
            notices.insert(0, _accident_notice(accidents))
        if unknown.any():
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
        notices += _time_notices(used)
    notices += _blank_notices(names, known, sizes, outcome)
    weights = None if weights is None else effective(weights)
    training, tiers = fill_blanks(known, sizes, weights, seed, progress), tuple(column.tier for column in used)
    return Records(
        names=names,
        codings=tuple(codings),
        tiers=tiers,
        outcome=outcome,
        rows=table.frame.index.to_numpy(),
        codes=codes,
        learned=learned,
        training=training,
        notices=tuple(notices),
        register=register,
        columns=used,
        weights=weights,
        for_event=bool(event),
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


def _register_notices(register: Register, used: tuple[CodedColumn, ...]) -> list[Notice]:
    notices = []
    if grouped := [column.name for column in used if column.labels]:
        notices.append(note("Labels are grouped by their event rate in {names}.", names=quoted(grouped, 10)))
    if register.survey_weights is not None:
        notices.append(
            note(
                "Rows are weighted by '{name}', which leaves them worth {rows:,.0f} equal rows.",
                name=register.weight,
                rows=register.survey_weights.sum(),
            )
        )
    elif register.weight:
        notices.append(
            note("By the counts in '{name}' there are {rows:,} cases.", name=register.weight, rows=len(register.table))
        )
    return notices


def _accident_notice(accidents: Accidents) -> Notice:
    values = {
        "rows": len(accidents.of_row),
        "accidents": int(accidents.of_row.max()) + 1,
        "keys": quoted(accidents.keys, 3),
    }
    if accidents.counted.all():
        return note(
            "By {keys}, the {rows:,} rows belong to about {accidents:,} accidents. The test holds each out whole, "
            "and the factors' intervals are widened.",
            **values,
        )
    return warning(
        "By {keys}, the {rows:,} rows belong to about {accidents:,} accidents, each with one outcome. So each "
        "accident counts once, through one of its rows drawn by lot.",
        **values,
    )


def _time_notices(used: tuple[CodedColumn, ...]) -> list[Notice]:
    notices = [
        warning(
            "'{name}' gives the outcome away. If it is recorded afterwards, place it after the event.", name=it.name
        )
        for it in used
        if it.gives_away and it.tier != AFTER_EVENT
    ]
    moved = [it for it in used if it.tier == AFTER_EVENT and it.variable.tier is None]
    if moved:
        notices.append(
            note(
                "Placed after the event: {moved}. If one really comes first, give it an earlier tier.",
                moved=listed(
                    (message("'{name}' ({reason})", name=it.name, reason=it.proposal.reason) for it in moved), 20
                ),
            )
        )
    if suspects := [it.name for it in used if it.suspect and it.tier is None]:
        notices.append(
            warning(
                "In {names}, one state or a blank all but settles the event. If that is recorded afterwards, place it "
                "after the event.",
                names=quoted(suspects),
            )
        )
    return notices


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

"""Which columns become nodes, and where each stands in time."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Codes
from algorithms.cache import stage
from algorithms.causal.data.accidents import Accidents, accidents_of
from algorithms.causal.data.grouping import grouped, has_common_labels, rare_labels_pooled
from algorithms.causal.data.register import Register, register_of
from algorithms.causal.data.states import MOST_VALUES, Coding, code_column, in_shifts, is_cut
from algorithms.causal.data.timing import (
    Proposal,
    best_split,
    counts_the_harm,
    gives_away,
    has_pure_state,
    propose_by_name,
)
from algorithms.causal.study import AFTER_EVENT, DefaultCut, Missing, Study, Variable
from algorithms.errors import InputError
from algorithms.messages import Message, message, plural, tr
from algorithms.progress import Progress, part, silent
from algorithms.tables import Role, Table
from algorithms.tables.profiles import Profile
from algorithms.tables.roles import FEW_VALUES

MANY_STATES = 50
REPEATS_TO_MISS = 20
ROWS_FOR_PAIRING = 5_000
CODE_AGREEMENT = 0.98
"""Where a code repeats, its label repeats at least this often."""
_UNSUITED = (Role.IDENTIFIER, Role.TEXT, Role.DATE, Role.COORDINATE, Role.WEIGHT)


@dataclass(frozen=True, eq=False)
class CodedColumn:
    name: str
    profile: Profile
    variable: Variable
    """The user's choices, with the automatic cut settled."""
    used: bool
    tier: int | None
    reason: Message | None
    """Why it starts switched off, if it does."""
    coding: Coding | None
    problem: str = ""
    """Why a column that is in use has no coding."""
    labels: Coding | None = None
    """Of a column that is grouped by event rate: its labels one by one."""
    proposal: Proposal = field(default_factory=Proposal)
    gives_away: bool = False
    suspect: bool = False
    """One of its states, or its blanks, all but settles the event."""
    accidents: Accidents | None = None
    """Of the outcome, if several rows belong to one accident."""


def columns_of(study: Study, progress: Progress = silent) -> dict[str, CodedColumn]:
    """Never fails for the sake of one column, so that the user can still see and mend it."""
    if study.table is None:
        return {}
    register = register_of(study, part(progress, 0, 0.6))
    outcome = register.table.find(study.outcome) if study.outcome else None
    columns = _columns(
        register,
        variables=study.variables,
        outcome=outcome,
        missing=study.missing,
        cut=study.default_cut,
        as_register=study.reads_register,
        progress=part(progress, 0.6, 0.8),
    )
    if outcome is None or (target := columns[outcome].coding) is None:
        return columns
    return _against_outcome(
        register,
        columns=tuple(columns.values()),
        outcome=columns[outcome],
        event=event_states(study, target),
        missing=study.missing,
        seed=study.seed,
        progress=part(progress, 0.8, 1),
    )


def event_states(study: Study, outcome: Coding) -> tuple[int, ...]:
    """The states for which a register is prepared; none if they are not settled, or it is not read as one."""
    if not study.reads_register:
        return ()
    if study.event:
        found = [outcome.find(state) for state in study.event]
        event = tuple(sorted({state for state in found if state is not None}))
        return () if None in found or len(event) == len(outcome.states) else event
    if len(outcome.states) == 2:
        first, second = np.bincount(outcome.codes + 1, minlength=3)[1:]
        return (int(second <= first),)
    own = outcome.codes[register_of(study).table.frame.index == study.case.row][:1]
    return tuple(own[own >= 0].tolist())


@stage
def _columns(
    register: Register,
    variables: tuple[Variable, ...],
    outcome: str | None,
    missing: Missing,
    cut: DefaultCut,
    as_register: bool,
    progress: Progress,
) -> dict[str, CodedColumn]:
    table, profiles = register.table, register.profiles
    if as_register and outcome and profiles[outcome].missing:
        profiles = _among_rows_with(outcome, table, profiles)
    chosen = {table.find(variable.name): variable for variable in variables}
    left_out = {name for name, variable in chosen.items() if variable.used is False}
    twins = _twins(table, {name: profile for name, profile in profiles.items() if name not in left_out}, outcome)
    if as_register:
        twins = _codes_of_labels(register, left_out | set(twins), outcome) | twins
    columns = {}
    for done, (name, profile) in enumerate(profiles.items()):
        progress(done / len(profiles), tr("Turning columns into states"))
        variable = chosen.get(name) or Variable(name=name)
        if variable.cut == "auto" and name in register.clocks:
            variable = in_shifts(variable, register.clocks[name])
        elif variable.cut == "auto" and cut == "quartiles" and name != outcome and is_cut(variable, profile):
            variable = variable.edit(cut="quantiles", parts=4)
        reason = _reason(variable, profile) or twins.get(name)
        if as_register and not reason and name not in register.clocks and _numbers_rows(table, profile):
            reason = message("an identifier")
        if name == register.weight:
            reason = message("the rows' weight")
        used = name == outcome or (not reason if variable.used is None else variable.used)
        try:
            coding, problem = code_column(table, variable, profile, missing, weights=register.survey_weights), ""
        except InputError as error:
            coding, problem = None, str(error)
        measured = profile.numeric and not profile.whole
        proposal = propose_by_name(name, outcome, measured=measured) if as_register and name != outcome else Proposal()
        column = CodedColumn(
            name=name,
            profile=profile,
            variable=variable,
            used=used,
            tier=None if name == outcome else variable.tier,
            reason=twins.get(name) or reason,
            coding=coding,
            problem=problem,
        )
        columns[name] = _proposed(column, proposal, applies=outcome is not None)
    return columns


def _among_rows_with(outcome: str, table: Table, profiles: Mapping[str, Profile]) -> dict[str, Profile]:
    """Rows with no outcome, such as the unused lines of a form, do not make a column mostly empty."""
    blanks = table.frame[table.frame[outcome].notna()].isna().sum()
    rows = len(table) - profiles[outcome].missing
    return {
        name: replace(profile, rows=rows, missing=int(blanks[name])) if profile.mostly_empty and rows else profile
        for name, profile in profiles.items()
    }


def _numbers_rows(table: Table, profile: Profile) -> bool:
    """Whole numbers that repeat far less often than measurements over so short a range would by chance."""
    count = profile.rows - profile.missing
    if not profile.whole or profile.distinct < 0.9 * count:
        return False
    low, high = np.nanquantile(table.numbers(profile.name), (0.25, 0.75))
    by_chance = count + (span := max(2 * (high - low), 1)) * np.expm1(-count / span)
    return bool(by_chance >= REPEATS_TO_MISS and count - profile.distinct < by_chance / 4)


def _proposed(column: CodedColumn, proposal: Proposal, applies: bool = True) -> CodedColumn:
    if not column.variable.propose:
        return column
    follows = applies and column.tier is None and proposal.tier == AFTER_EVENT
    return replace(column, proposal=proposal, tier=AFTER_EVENT if follows else column.tier)


@stage
def _against_outcome(
    register: Register,
    columns: tuple[CodedColumn, ...],
    outcome: CodedColumn,
    event: tuple[int, ...],
    missing: Missing,
    seed: int,
    progress: Progress,
) -> dict[str, CodedColumn]:
    assert outcome.coding is not None
    states, found = outcome.coding.codes, {}
    happened = np.where(states < 0, -1, np.isin(states, event)).astype(np.int16) if event else None
    accidents = None
    if happened is not None:
        accidents = accidents_of(register, happened, seed)
        happened = np.where(accidents.counted, happened, np.int16(-1)) if accidents else happened
    for done, column in enumerate(columns):
        progress(done / len(columns), tr("Looking for columns that give the outcome away"))
        if column is not outcome and happened is not None:
            column = _in_groups(register, column, happened, missing, accidents=accidents, seed=seed)
        if column is not outcome and column.used:
            column = _timed_by_values(register.table, column, states, happened)
        found[column.name] = column
    for key in accidents.numbers if accidents else ():
        if found[key].variable.used is None and found[key].profile.role is Role.MEASUREMENT:
            found[key] = replace(found[key], used=False, reason=message("an identifier"))
    return found | {outcome.name: replace(outcome, accidents=accidents)}


def _in_groups(
    register: Register,
    column: CodedColumn,
    happened: Codes,
    missing: Missing,
    *,
    accidents: Accidents | None,
    seed: int,
) -> CodedColumn:
    table, variable, profile = register.table, column.variable, column.profile
    ordered = getattr(table.frame[column.name].dtype, "ordered", False)
    if (
        variable.cut != "auto"
        or is_cut(variable, profile)
        or ordered
        or not FEW_VALUES < profile.distinct <= MOST_VALUES
    ):
        return column
    if not (column.used or column.reason == _many_states(profile)) or column.name in table.stray_text:
        return column
    labels = code_column(table, variable.edit(renamed=()), profile, missing, most_states=MOST_VALUES + 1)
    if not column.used and not has_common_labels(labels):
        return column
    column = replace(column, used=variable.used is not False, reason=None, problem="")
    if pooled := rare_labels_pooled(labels):
        coding = code_column(table, variable.edit(renamed=(*pooled, *variable.renamed)), profile, missing)
        return replace(column, coding=coding)
    coding = grouped(
        labels, happened, variable.renamed, weights=register.survey_weights, accidents=accidents, seed=seed
    )
    return replace(column, coding=coding, labels=labels)


def _timed_by_values(table: Table, column: CodedColumn, outcome: Codes, happened: Codes | None) -> CodedColumn:
    if column.coding is None:
        return column
    name, codes = column.name, (column.labels or column.coding).codes
    measured = is_cut(Variable(name=name), column.profile) and name not in table.stray_text
    for target in (outcome,) if happened is None or outcome.max() < 2 else (outcome, happened):
        if gives_away(best_split(table.numbers(name), target) if measured else codes, target):
            proposal = Proposal(AFTER_EVENT, message("it gives the outcome away"), beyond_control=True)
            return replace(_proposed(column, proposal), gives_away=True)
    if happened is None or column.tier == AFTER_EVENT:
        return column
    is_count = column.profile.role is Role.MEASUREMENT and column.profile.whole and column.profile.distinct >= 3
    if is_count and counts_the_harm(name, table.numbers(name), happened):
        reason = message("it is a count whose zeros part the event from the rest")
        return _proposed(column, Proposal(AFTER_EVENT, reason, beyond_control=True))
    return replace(column, suspect=has_pure_state(column.coding.codes, happened))


def _is_suited(profile: Profile) -> bool:
    names_rows = profile.role is Role.WELL and profile.names_each_row
    return profile.informative and profile.role not in _UNSUITED and not names_rows


def _reason(variable: Variable, profile: Profile) -> Message | None:
    if not _is_suited(profile):
        return profile.description
    if profile.distinct > MANY_STATES and not is_cut(variable, profile) and not variable.renamed:
        return _many_states(profile)
    return None


def _many_states(profile: Profile) -> Message:
    return plural("{count} state", "{count:,} states", profile.distinct)


def _twins(table: Table, profiles: dict[str, Profile], outcome: str | None) -> dict[str, Message]:
    """Columns that are another's code. Two columns of numbers are never a code and its label."""

    def pattern_of(name: str, rows: int | None = None) -> bytes:
        # A blank code may have a label such as "No value found".
        return bytes(pd.factorize(table.frame[name].iloc[:rows], use_na_sentinel=False)[0].tobytes())

    alike: dict[bytes, list[Profile]] = defaultdict(list)
    for name, profile in profiles.items():
        if _is_suited(profile) and (profile.whole or not profile.numeric):
            alike[pattern_of(name, 500)].append(profile)

    def preference(profile: Profile) -> tuple[bool, bool, int]:
        return profile.name == outcome, not profile.numeric, sum(map(len, table.labels(profile.name)[1]))

    twins = {}
    for group in (group for group in alike.values() if len(group) > 1):
        kept = max(group, key=preference)
        pattern = pattern_of(kept.name)
        for other in group:
            is_pair = other is not kept and not (other.numeric and kept.numeric)
            if is_pair and pattern_of(other.name) == pattern:
                twins[other.name] = message("the same as {name}", name=kept.name)
    return twins


def _codes_of_labels(register: Register, left_out: set[str | None], outcome: str | None) -> dict[str, Message]:
    """Codes that settle a column of text. Several may share a label, and a blank code has one too."""
    profiles = [profile for name, profile in register.profiles.items() if name not in left_out]
    labels = [it for it in profiles if not it.numeric and it.role is Role.CATEGORY and it.informative]
    frame, found = register.table.frame.iloc[:ROWS_FOR_PAIRING], {}
    for code in profiles:
        numbered = code.role is Role.MEASUREMENT and code.whole and code.distinct > FEW_VALUES
        if code.name == outcome or not (code.role is Role.CODE or numbered):
            continue
        for label in (it for it in labels if code.distinct <= 2 * it.distinct <= 2 * code.distinct + 2):
            pairs = frame.groupby([code.name, label.name], observed=True).size()
            commonest = pairs.groupby(level=0, observed=True).max()
            repeats, agreeing = pairs.sum() - len(commonest), commonest.sum() - len(commonest)
            # Any column seems to settle a label that fills nearly all rows.
            by_chance = pairs.groupby(level=1, observed=True).sum().max() / max(pairs.sum(), 1)
            slips = (1 - CODE_AGREEMENT) * min(1, 4 * (1 - by_chance)) * repeats
            if by_chance < 1 and repeats >= len(commonest) and repeats - agreeing <= slips:
                found[code.name] = message("the code of {name}", name=label.name)
    return found

"""Which columns become nodes, and where each stands in time."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Codes
from algorithms.cache import stage
from algorithms.causal.data.counting import tally
from algorithms.causal.data.scores import family_score, log_likelihood
from algorithms.causal.data.states import Coding, code_column, is_cut
from algorithms.causal.study import AFTER_EVENT, Missing, Study, Variable
from algorithms.errors import InputError
from algorithms.messages import Message, message, plural, tr
from algorithms.progress import Progress, part, silent
from algorithms.tables import Role, Table, TableSource, load_table
from algorithms.tables.profiles import Profile, profile_columns

MANY_STATES = 50
GIVEAWAY = 0.85
"""A column that holds this share of the outcome's information is taken for a record of it."""
_UNSUITED = (Role.IDENTIFIER, Role.TEXT, Role.DATE, Role.COORDINATE, Role.WEIGHT)


@dataclass(frozen=True, eq=False)
class CodedColumn:
    name: str
    profile: Profile
    used: bool
    tier: int | None
    reason: Message | None
    """Why it starts switched off, if it does."""
    coding: Coding | None
    problem: str = ""
    """Why a column that is in use has no coding."""
    gives_away: bool = False


def columns_of(study: Study, progress: Progress = silent) -> dict[str, CodedColumn]:
    """Never fails for the sake of one column, so that the user can still see and mend it."""
    if study.table is None:
        return {}
    return _columns(study.table, study.variables, study.outcome, study.missing, progress)


@stage
def _columns(
    source: TableSource, variables: tuple[Variable, ...], outcome: str | None, missing: Missing, progress: Progress
) -> dict[str, CodedColumn]:
    table, profiles = load_table(source, part(progress, 0, 0.5)), profile_columns(source, part(progress, 0.5, 0.7))
    chosen = {table.find(variable.name): variable for variable in variables}
    outcome = table.find(outcome) if outcome else None
    left_out = {name for name, variable in chosen.items() if variable.used is False}
    twins = _twins(table, {name: profile for name, profile in profiles.items() if name not in left_out}, outcome)
    columns = {}
    for done, (name, profile) in enumerate(profiles.items()):
        progress(0.7 + 0.2 * done / len(profiles), tr("Turning columns into states"))
        variable = chosen.get(name) or Variable(name=name)
        reason = _reason(variable, profile) or twins.get(name)
        used = name == outcome or (not reason if variable.used is None else variable.used)
        try:
            coding, problem = code_column(table, variable, profile, missing), ""
        except InputError as error:
            coding, problem = None, str(error)
        columns[name] = CodedColumn(
            name=name,
            profile=profile,
            used=used,
            tier=None if name == outcome else variable.tier,
            reason=reason,
            coding=coding,
            problem=problem,
        )
    if outcome and (target := columns[outcome].coding):
        for name, column in columns.items():
            progress(0.95, tr("Looking for columns that give the outcome away"))
            if name != outcome and column.used and _gives_away(table, column, target):
                columns[name] = replace(
                    column, gives_away=True, tier=AFTER_EVENT if column.tier is None else column.tier
                )
    return columns


def _is_suited(profile: Profile) -> bool:
    names_rows = profile.role is Role.WELL and profile.names_each_row
    return profile.informative and profile.role not in _UNSUITED and not names_rows


def _reason(variable: Variable, profile: Profile) -> Message | None:
    if not _is_suited(profile):
        return profile.description
    if profile.distinct > MANY_STATES and not is_cut(variable, profile) and not variable.renamed:
        return plural("{count} state", "{count:,} states", profile.distinct)
    return None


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


def _gives_away(table: Table, column: CodedColumn, outcome: Coding) -> bool:
    if column.coding is None:
        return False
    codes: Codes = column.coding.codes
    if is_cut(Variable(name=column.name), column.profile):
        codes = _best_split(table.numbers(column.name), outcome)
    # Blank is a state here: a date of death is filled in for the dead alone.
    pair = np.stack([codes + 1, outcome.codes])
    counts = tally(pair, (0, 1), (int(codes.max()) + 2, len(outcome.states)))
    counts = counts[counts.any(axis=1)]
    alone = counts.sum(axis=0)
    gain = log_likelihood(counts) - log_likelihood(alone)
    return family_score(counts, "bic") > family_score(alone, "bic") and gain >= -GIVEAWAY * log_likelihood(alone)


def _best_split(values: np.ndarray, outcome: Coding) -> Codes:
    """Bins with edges where each state of the outcome begins and ends, so that any clean threshold shows."""
    present = ~np.isnan(values)
    groups = (values[present & (outcome.codes == state)][:20_000] for state in range(min(len(outcome.states), 6)))
    edges = [np.quantile(group, (0.01, 0.99), method="nearest") for group in groups if len(group)]
    cuts = np.unique([(low, np.nextafter(high, np.inf)) for low, high in edges])
    return np.where(present, np.searchsorted(cuts, values, side="right"), -1).astype(np.int16)

"""Which column holds the class, and which columns are candidates for telling it."""

import os
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.cache import stage
from algorithms.discriminant.arrays import Indices
from algorithms.discriminant.deriving import derived_table
from algorithms.discriminant.study import Study, Transform, Variables
from algorithms.errors import InputError
from algorithms.progress import Progress, silent
from algorithms.tables import Table, TableSource, load_table
from algorithms.tables.kinds import FEW_VALUES, Kind, Profile, profile_column, profile_columns
from algorithms.tables.table import find_name, folded

MOST_CLASSES = 100
DESCRIBES_CLASS = "describes the class"
_CLASS_NAMES = (
    "class|label|类别|類別|分类|结论|結論",
    "facies|lithology|lith|fluid|岩性|岩相",
    "type|group|category|species|affinity|grade|zone|formation|unit|类型|類型|层位",
)


@dataclass(frozen=True)
class Candidate:
    name: str
    reason: str
    """Why it starts switched off; blank if it does not."""
    numeric: bool
    used: bool
    transform: Transform
    profile: Profile


def class_choices(source: TableSource, progress: Progress = silent, named_only: bool = False) -> list[str]:
    """The columns that could hold a class, the likeliest first; with `named_only`, those that are named like one."""

    def likelihood(profile: Profile) -> tuple[bool, int, bool, bool, int]:
        words = _words(profile.name)
        named = (rank for rank, names in enumerate(_CLASS_NAMES) if re.search(rf"(?<![a-z])({names})(?![a-z])", words))
        plain = profile.kind in (Kind.CATEGORY, Kind.MEASUREMENT, Kind.MOSTLY_EMPTY) and profile.distinct > 1
        unfit = not plain or (profile.numeric and not profile.whole) or "confidence" in words
        return unfit, next(named, len(_CLASS_NAMES)), profile.numeric, profile.distinct > FEW_VALUES, profile.distinct

    profiles = [p for p in profile_columns(source, progress).values() if 0 < p.distinct <= MOST_CLASSES]
    ranked = sorted(reversed(profiles), key=likelihood)
    return [each.name for each in ranked if not named_only or likelihood(each)[:2] < (False, len(_CLASS_NAMES))]


def class_column_of(study: Study, progress: Progress = silent) -> str:
    if study.class_column is not None:
        return load_table(study.table, progress).column(study.class_column)
    if choices := class_choices(study.table, progress):
        return choices[0]
    raise InputError(
        f"No column of '{study.table.name}' looks like a class. Join a table of labels or tops to it, or derive one."
    )


def candidates_of(study: Study, progress: Progress = silent) -> tuple[Candidate, ...]:
    """Every column but the class, with whether it is in use."""
    variables, table = study.variables, derived_table(study.table, study.variables, progress)
    bearing = variables.edit(on=(), off=(), transform="none", transforms=(), factor=1)
    judged = _judged(study.table, class_column_of(study, progress), bearing, progress)
    # Names that the table no longer has are kept in the study, in case they come back.
    on, off = ({table.find(name) for name in names} for names in (variables.on + study.selection.forced, variables.off))
    transforms = {table.find(name): transform for name, transform in variables.transforms}
    folds_column = study.validation.column and find_name(study.validation.column, table.columns)
    found = []
    for profile, reason in judged:
        name = profile.name
        reason = reason or ("sets the folds" if name == folds_column else "")
        used = profile.numeric and name not in off and (name in on or not reason)
        found.append(Candidate(name, reason, profile.numeric, used, transforms.get(name, variables.transform), profile))
    return tuple(found)


@stage
def _judged(
    source: TableSource, class_column: str, variables: Variables, progress: Progress
) -> list[tuple[Profile, str]]:
    """Judged on the labelled rows, since a curve may be logged only where there are labels."""
    table = derived_table(source, variables, progress)
    labels, classes = table.labels(class_column)
    labelled = np.flatnonzero(labels >= 0)
    known = profile_columns(source, progress) if len(labelled) == len(table) else {}
    derived = {each.name for each in variables.derived}
    judged = []
    for done, name in enumerate(name for name in table.columns if name != class_column):
        progress(done / len(table.columns), "Looking at the columns")
        # Whether Y is a coordinate depends on there being an X.
        beside = list(dict.fromkeys([name, table.find("x") or name])) if name not in known else []
        profile = known.get(name) or profile_column(replace(table, frame=table.frame[beside].iloc[labelled]), name)
        if profile.kind is Kind.MEASUREMENT or (name in derived and profile.kind not in _USELESS):
            echoes = profile.distinct <= max(FEW_VALUES, len(classes)) and name not in table.stray_text
            reason = DESCRIBES_CLASS if echoes and _describes(table, name, class_column, labels, profile) else ""
        else:
            reason = "text" if profile.kind is Kind.CATEGORY else profile.kind.value
        judged.append((profile, reason))
    return judged


_USELESS = (Kind.CONSTANT, Kind.MOSTLY_EMPTY)


def _describes(table: Table, name: str, class_column: str, labels: Indices, profile: Profile) -> bool:
    """A column of few values that is fixed by the class, or is named after it."""
    labelled = labels >= 0
    values = pd.Series(table.numbers(name)[labelled]).groupby(labels[labelled])
    if values.count().max() > 1 and not (values.max() > values.min()).any():
        return True
    own, label = _words(name), _words(class_column)
    shared = os.path.commonprefix([own.split(), label.split()])
    return profile.whole and (len(shared) >= 2 or f" {label} " in f" {own} " or "confidence" in own)


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", " ", folded(name)).strip()

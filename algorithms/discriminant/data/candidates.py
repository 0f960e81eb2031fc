"""Which column holds the class, and which columns are candidates for telling it."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Indices
from algorithms.cache import stage
from algorithms.discriminant.data.deriving import derived_table, inputs_of
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.data.rows import thinned
from algorithms.discriminant.study import Study, Transform, Variables
from algorithms.errors import UnfinishedError
from algorithms.messages import Message, message, tr
from algorithms.names import find_name, words_of
from algorithms.progress import Progress, silent
from algorithms.tables import Join, Role, Table, TableSource, load_table
from algorithms.tables.profiles import Profile, profile_column
from algorithms.tables.roles import FEW_VALUES

MOST_CLASSES = 100
DESCRIBES_CLASS = message("describes the class")
_CLASS_NAMES = (
    "class|label|类别|類別|分类|结论|結論",
    "facies|lithology|lith|fluid|岩性|岩相",
    "type|group|category|species|affinity|grade|zone|formation|unit|类型|類型|层位",
)

ROWS_GLANCED_AT = 2_000
MANY_VALUES = 200


@dataclass(frozen=True)
class Candidate:
    name: str
    reason: Message | None
    """Why it starts switched off, if it does."""
    numeric: bool
    used: bool
    transform: Transform
    profile: Profile


def class_choices(source: TableSource, progress: Progress = silent) -> list[str]:
    """The columns that could hold a class."""
    return [each.name for each in _whole_profiles(source, progress) if 1 < each.distinct <= MOST_CLASSES]


def likeliest_class(source: TableSource, progress: Progress = silent, named_only: bool = False) -> str | None:
    """With `named_only`, a column counts only if it is named like a class."""
    ranked = []
    for position, profile in enumerate(_whole_profiles(source, progress)):
        words = words_of(profile.name)
        named = (rank for rank, names in enumerate(_CLASS_NAMES) if re.search(rf"(?<![a-z])({names})(?![a-z])", words))
        rank = next(named, None)
        plain = profile.role in (Role.CATEGORY, Role.MEASUREMENT, Role.CODE) and "confidence" not in words
        coded = profile.whole and (rank is not None or profile.distinct <= FEW_VALUES)
        if plain and 1 < profile.distinct <= MOST_CLASSES and (coded or not profile.numeric):
            # Among equals the later column wins, since tables tend to end with their class.
            order = (
                len(_CLASS_NAMES) if rank is None else rank,
                profile.numeric,
                profile.distinct > FEW_VALUES,
                -position,
            )
            ranked += [] if named_only and rank is None else [(order, profile.name)]
    return min(ranked)[1] if ranked else None


@stage
def _whole_profiles(source: TableSource, progress: Progress) -> list[Profile]:
    table = load_table(source, progress)
    return profiles_of(table, np.arange(len(table)), progress)


def class_column_of(study: Study, progress: Progress = silent) -> str:
    if study.class_column is not None:
        return load_table(study.table, progress).column(study.class_column)
    if likeliest := likeliest_class(study.table, progress):
        return likeliest
    raise UnfinishedError(
        "No column of '{name}' looks like a class. Choose one, or add labels or tops with Prepare > Join a table.",
        name=study.table.name,
    )


def candidates_of(study: Study, progress: Progress = silent) -> tuple[Candidate, ...]:
    """Every column but the class, with whether it is in use."""
    variables, table = study.variables, derived_table(study.table, study.variables, progress)
    bearing = variables.edit(on=(), off=(), transform="none", transforms=(), factor=1)
    judged = _judged(study.table, class_column_of(study, progress), bearing, progress)
    # Names that the table lacks are kept in the study, in case they come back.
    on, off = ({table.find(name) for name in names} for names in (variables.on + study.selection.forced, variables.off))
    transforms = {table.find(name): transform for name, transform in variables.transforms}
    folds_column = study.validation.column and find_name(study.validation.column, table.columns)
    found = []
    for profile, reason in judged:
        name = profile.name
        transform = transforms.get(name, variables.transform)
        reason = reason or (message("sets the folds") if name == folds_column else None)
        used = profile.numeric and name not in off and (name in on or not reason)
        found.append(
            Candidate(
                name=name,
                reason=reason,
                numeric=profile.numeric,
                used=used,
                transform="none" if study.classical and transform == "auto" else transform,
                profile=profile,
            )
        )
    return tuple(found)


@stage
def _judged(
    source: TableSource, class_column: str, variables: Variables, progress: Progress
) -> list[tuple[Profile, Message | None]]:
    """Judged on the labelled rows, since a curve may be logged only where there are labels."""
    table = derived_table(source, variables, progress)
    labels, classes = class_labels(table, class_column)
    labelled = np.flatnonzero(labels >= 0)
    derived = {each.name for each in variables.derived}
    arrivals = _came_with(source, class_column)
    tainted = {class_column, *arrivals}
    for each in variables.derived:
        if tainted & set(inputs_of(each, table)):
            tainted.add(each.name)
    same = len(labelled) == len(table) and not derived
    judged: list[tuple[Profile, Message | None]] = []
    for profile in _whole_profiles(source, progress) if same else profiles_of(table, labelled, progress):
        if (name := profile.name) == class_column:
            continue
        reason: Message | None = None
        if name in arrivals:
            reason = message("came with the class")
        elif name in tainted:
            reason = DESCRIBES_CLASS
        elif not profile.informative or profile.role is not Role.MEASUREMENT:
            is_text = profile.informative and profile.role is Role.CATEGORY and not profile.numeric
            reason = message("text") if is_text else profile.description
        elif profile.distinct <= max(FEW_VALUES, len(classes)) and name not in table.stray_text:
            reason = DESCRIBES_CLASS if _describes(table, name, class_column, labels, profile) else None
        judged.append((profile, reason))
    return judged


def _came_with(source: TableSource, class_column: str) -> set[str]:
    """The columns joined together with the class, such as a test's flow rates. A new sample will not have them."""
    for at, step in enumerate(source.steps):
        if isinstance(step, Join):
            before, after = (load_table(source.edit(steps=source.steps[:end])) for end in (at, at + 1))
            added = set(after.columns) - set(before.columns)
            # With no measurement elsewhere, the joined table is the data itself.
            if class_column in added and set(load_table(source).with_role(Role.MEASUREMENT)) - added:
                return added
    return set()


def _describes(table: Table, name: str, class_column: str, labels: Indices, profile: Profile) -> bool:
    """A column of few values that is fixed by the class, or is named after it."""
    labelled = labels >= 0
    values = pd.Series(table.numbers(name)[labelled]).groupby(labels[labelled])
    if values.count().max() > 1 and not (values.max() > values.min()).any():
        return True
    own, label = words_of(name), words_of(class_column)
    same_start = own.split()[:2] == label.split()[:2]
    return profile.whole and (same_start or f" {label} " in f" {own} " or "confidence" in own)


def profiles_of(table: Table, rows: Indices, progress: Progress) -> list[Profile]:
    """Of these rows. For a plainly continuous measurement, `distinct` is a lower bound."""
    few = replace(table, frame=table.frame.iloc[thinned(rows, ROWS_GLANCED_AT)])
    every, names, profiles = len(rows) == len(table), table.columns, []
    for done, name in enumerate(names):
        progress(done / len(names), tr("Looking at the columns"))
        profile = profile_column(few, name)
        if len(rows) > len(few):
            continuous = profile.role is Role.MEASUREMENT and not profile.whole and profile.distinct > MANY_VALUES
            if continuous and profile.missing < len(few) / 3:
                missing = table.frame[name].isna().to_numpy()
                profile = replace(
                    profile, rows=len(rows), missing=int(np.count_nonzero(missing if every else missing[rows]))
                )
            else:
                frame = table.frame[[name]]
                profile = profile_column(replace(table, frame=frame if every else frame.iloc[rows]), name)
        profiles.append(profile)
    return profiles

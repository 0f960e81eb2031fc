"""Which column holds the class, and which columns are candidates for telling it."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Indices
from algorithms.cache import stage
from algorithms.discriminant.data.deriving import derived_table, inputs_of
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.data.origins import FEWEST_ORIGINS
from algorithms.discriminant.data.rows import thinned
from algorithms.discriminant.study import Study, Transform, Variables
from algorithms.errors import UnfinishedError
from algorithms.io import EVERY_SHEET
from algorithms.messages import Message, message, tr
from algorithms.names import find_name, words_of
from algorithms.progress import Progress, silent
from algorithms.tables import Join, Role, Table, TableSource, load_table
from algorithms.tables.analytes import names_an_analyte
from algorithms.tables.profiles import Profile, profile_column
from algorithms.tables.roles import FEW_VALUES, plain_name

MOST_CLASSES = 200
MOST_CODES = 30
DESCRIBES_CLASS = message("describes the class")
_CLASS_NAMES = (
    "class(es)?|labels?|类别|類別|分类|结论|結論",
    "(litho)?facies|lithology|litho?|fluid|岩性|岩相|流体",
    "type|group|category|species|affinity|grade|zone|formation|unit|类型|類型|层位|等级|水源",
    "style|setting|provenance|origin|source|rock|alteration|environment|aquifer|target|volcano|result|interpretation"
    "|岩石|成因|含水层|解释|结果",
)
_REMARK = re.compile("remark|comment|note|edit|flag|ref|citation|author|investigator|analyst|method|备注|文献")
_PREDICTED = re.compile(
    r"\bpred(ict\w*)?\b|\bresults?\b|cluster|confidence|posterior|probabilit|\bproba?\b|预测|判别|识别|概率"
)
_UNCERTAINTY = re.compile(
    r"(?P<stem>.+?)( pp[mb])? (int|prop)?[12]? ?(se|r?sd|std|stdev|sigma|σ|err|error|unc|uncertainty|lod|mdl)( .*)?"
)
_NUMBERING = re.compile(r".* (num|number|no|nr)")
_OF_THE_ANALYSIS = re.compile(
    r"((analysis|acquisition|ablation|count(ing)?|live|real|dwell|elapsed|start|end|selection) )?(time|duration)( ?s)?"
    r"|(spot|beam) (size|diameter|current)|(total|number of) points|fluence|rep(etition)? rate"
    r"|(pub(lication|lished)? )?year"
)
_OTHER_LABEL = re.compile(
    r"(\w+ )?((litho|electro)?facies|litho(logy)?|formation|zone|environment|cluster|label|species)"
    "|rock type|岩性|岩相|层位"
)
MANY_ANALYTES = 5
AGREEING = 0.9
"""A column of codes that agrees this often with the class is another opinion on it."""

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
    ranked, profiles = [], _whole_profiles(source, progress)
    of_logs = any(profile.role is Role.DEPTH for profile in profiles)
    for position, profile in enumerate(profiles):
        if of_logs and profile.name in ("File", "Sheet"):
            # Stacked logs are a file or a sheet for each well.
            continue
        words = words_of(profile.name)
        named = (rank for rank, names in enumerate(_CLASS_NAMES) if re.search(rf"(?<![a-z])({names})(?![a-z])", words))
        rank = next(named, None)
        plain = profile.role in (Role.CATEGORY, Role.MEASUREMENT, Role.CODE) and "confidence" not in words
        coded = profile.whole and (rank is not None or profile.distinct <= FEW_VALUES)
        remark = rank is None and (any(map(_REMARK.match, words.split())) or _NUMBERING.fullmatch(words))
        if plain and not remark and 1 < profile.distinct <= MOST_CLASSES and (coded or not profile.numeric):
            # Among equals the later column wins, since tables tend to end with their class.
            order = (
                len(_CLASS_NAMES) if rank is None else rank,
                bool(_PREDICTED.search(words)),
                profile.mostly_empty,
                profile.numeric,
                profile.distinct > FEW_VALUES,
                -position,
            )
            clear = rank is not None and rank < len(_CLASS_NAMES) - 1
            ranked += [(order, profile.name)] if clear or not named_only else []
    return min(ranked)[1] if ranked else None


def with_classes_by_sheet(source: TableSource, progress: Progress = silent) -> TableSource:
    """A workbook with no class column and several sheets of one layout has a sheet for each class, or for each well."""
    table = load_table(source, progress)
    if source.options.sheet or not table.found.get("alike") or table.with_role(Role.DEPTH):
        return source
    return source if likeliest_class(source, progress) else source.edit_at("options.sheet", EVERY_SHEET)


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
    stems = {plain_name(name) for name in table.columns}
    same = len(labelled) == len(table) and not derived
    profiles = _whole_profiles(source, progress) if same else profiles_of(table, labelled, progress)
    profiles = _allowing_for_sparseness(profiles, class_column)
    of_analyses = sum(map(names_an_analyte, table.columns)) >= MANY_ANALYTES
    judged: list[tuple[Profile, Message | None]] = []
    for profile in profiles:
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
        elif _is_an_uncertainty(name, stems):
            reason = message("an analytical error")
        elif of_analyses and _OF_THE_ANALYSIS.fullmatch(plain_name(name)):
            reason = message("about the analysis")
        elif _numbers_the_names(table, profile, profiles):
            reason = message("an identifier")
        elif _PREDICTED.search(words_of(name)) and _is_an_answer(table, name, profile):
            reason = message("another model's answer")
        elif profile.distinct <= max(FEW_VALUES, len(classes)) and name not in table.stray_text:
            reason = DESCRIBES_CLASS if _describes(table, name, class_column, labels, profile) else None
        if not reason and profile.whole and profile.distinct <= MOST_CODES and _OTHER_LABEL.fullmatch(plain_name(name)):
            reason = message("a code")
        judged.append((profile, reason))
    return judged


def _allowing_for_sparseness(profiles: list[Profile], class_column: str) -> list[Profile]:
    """Papers compiled together measured different things. If no analyte fills half the rows, the fullest is whole."""
    measured = [each for each in profiles if each.role is Role.MEASUREMENT and each.name != class_column]
    judged = [each for each in measured if names_an_analyte(each.name)] or measured
    if not judged or not all(each.mostly_empty for each in judged):
        return profiles
    fewest = min(each.missing for each in judged)
    return [
        replace(each, rows=each.rows - fewest, missing=each.missing - fewest)
        if each in measured and each.missing >= fewest
        else each
        for each in profiles
    ]


def _numbers_the_names(table: Table, profile: Profile, profiles: list[Profile]) -> bool:
    """One whole number for each well or, with few skipped, for each name in a column, as references are numbered."""
    if not profile.whole or not FEWEST_ORIGINS <= profile.distinct <= len(table) / 3 or profile.name in table.units:
        return False
    values = table.numbers(profile.name)
    counting = profile.distinct > FEW_VALUES and np.nanmax(values) - np.nanmin(values) <= 2 * profile.distinct
    for other in profiles:
        named = other.role is Role.WELL or (counting and not other.numeric)
        if named and AGREEING * profile.distinct <= other.distinct <= profile.distinct / AGREEING:
            pairs = table.frame[[profile.name, other.name]].dropna().drop_duplicates()
            if len(pairs) <= profile.distinct / AGREEING:
                return True
    return False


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
    if _is_second_opinion(table.numbers(name)[labelled], labels[labelled]):
        return True
    own, label = words_of(name), words_of(class_column)
    same_start = own.split()[:2] == label.split()[:2]
    return profile.whole and (same_start or f" {label} " in f" {own} " or "confidence" in own)


def _is_an_uncertainty(name: str, stems: set[str]) -> bool:
    """Such as Zr_2SE beside Zr. Errors and limits tell the laboratory or the session, not the rock."""
    found = _UNCERTAINTY.fullmatch(words_of(name))
    return found is not None and (found["stem"] in stems or names_an_analyte(found["stem"]))


def _is_an_answer(table: Table, name: str, profile: Profile) -> bool:
    """Class codes or probabilities. An assay may be called a result too."""
    if name in table.stray_text or name in table.units:
        return False
    values = table.numbers(name)
    is_share = "result" not in words_of(name) and np.nanmin(values) >= 0 and np.nanmax(values) <= 1
    return bool(is_share or (profile.whole and profile.distinct <= FEW_VALUES))


def _is_second_opinion(values: Floats, labels: Indices) -> bool:
    """Each of three or more classes has a code of its own, nearly always. Of two, a true indicator may do that."""
    counts = pd.crosstab(labels, values).to_numpy()
    if len(counts) < 3 or counts.sum() < 5 * len(counts) or len(set(counts.argmax(axis=1))) < len(counts):
        return False
    return bool(counts.max(axis=1).sum() >= AGREEING * counts.sum())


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

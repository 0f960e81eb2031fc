"""The training sample: the labelled, complete rows as one matrix."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.discriminant.candidates import MOST_CLASSES, Candidate, candidates_of, class_column_of
from algorithms.discriminant.deriving import derived_table
from algorithms.discriminant.scatter import Scatter, scatter_of
from algorithms.discriminant.screening import class_quantiles
from algorithms.discriminant.study import Study, Variables
from algorithms.discriminant.transforms import Encoding, learn_encoding
from algorithms.errors import InputError, LimitError
from algorithms.notices import Notice, note, warning
from algorithms.phrases import counted, listed, quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Role, TableSource

MOST_VARIABLES = 2_000
MOST_SCATTER_CELLS = 50_000_000
"""Classes times variables squared."""
LARGEST_VALUE = 1e100
HEAVY_LOSS = 0.2


@dataclass(frozen=True, eq=False)
class Sample:
    class_column: str
    classes: tuple[str, ...]
    encoding: Encoding
    rows: Indices
    """Where each sample stands in the table, from 0."""
    values: Floats
    """(n, p), transformed."""
    labels: Indices
    scatter: Scatter
    ranges: Floats
    """(p, 2): the least and greatest value of each variable, as measured."""
    quantiles: Floats
    candidates: tuple[Candidate, ...]
    group_column: str | None
    depth_column: str | None
    notices: tuple[Notice, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.encoding.names


def sample_of(study: Study, progress: Progress = silent) -> Sample:
    candidates = candidates_of(study, part(progress, 0, 0.5))
    return _sample(study.table, class_column_of(study), study.variables, candidates, part(progress, 0.5, 1))


@stage
def _sample(
    source: TableSource, class_column: str, variables: Variables, candidates: tuple[Candidate, ...], progress: Progress
) -> Sample:
    table = derived_table(source, variables, progress)
    codes, labels = table.labels(class_column)
    used = {candidate.name: candidate.transform for candidate in candidates if candidate.used}
    _check_size(class_column, labels, len(used))
    columns = [table.numbers(name) for name in used]
    complete, notices = _complete_rows(dict(zip(used, columns, strict=True)), codes, labels, progress)
    rows, ranges = np.flatnonzero(complete), []
    for name, column in zip(used, columns, strict=True):
        progress(0, "Checking the variables")
        kept = column if len(rows) == len(column) else column[rows]
        ranges.append((kept.min(), kept.max()))
        if max(map(abs, ranges[-1])) > LARGEST_VALUE:
            row = table.frame.index[rows[np.abs(kept).argmax()]]
            raise InputError(f"'{name}' is too large to work with in row {row}. Correct it, or declare it missing.")
    encoding, cautions = learn_encoding(used, variables.factor, columns, complete)
    values = encoding.encode(columns, rows, progress)
    present = np.bincount(codes[rows], minlength=len(labels)) > 0
    classes, own = tuple(np.array(labels, dtype=object)[present]), (present.cumsum() - 1)[codes[rows]]
    if len(rows) == len(classes):
        raise InputError(f"Each class of '{class_column}' has only one sample. Add samples, or choose another column.")
    placing = [each.profile for each in candidates if each.profile.informative]
    group = next((each.name for each in placing if each.role is Role.WELL and not each.names_each_row), None)
    depth = next((each.name for each in placing if each.role is Role.DEPTH), None)
    return Sample(
        class_column, classes, encoding, rows, values, own, scatter_of(values, own, len(classes), progress),
        np.array(ranges), class_quantiles(values, own, len(classes)), candidates, group, depth, (*notices, *cautions),
    )  # fmt: skip


def _check_size(class_column: str, classes: tuple[str, ...], variables: int) -> None:
    if len(classes) < 2:
        holds = f"only one class, '{classes[0]}'" if classes else "no labels"
        raise InputError(f"'{class_column}' holds {holds}. Add samples of another class, or choose another column.")
    if len(classes) > MOST_CLASSES:
        raise LimitError(
            f"'{class_column}' has {len(classes):,} different values, and there may be {MOST_CLASSES} classes. "
            "Choose the column that holds the class."
        )
    if not variables:
        raise InputError("No numeric variable is switched on. Switch some on, or derive one by formula.")
    most = min(MOST_VARIABLES, int((MOST_SCATTER_CELLS / len(classes)) ** 0.5))
    if variables > most:
        raise LimitError(
            f"With {len(classes)} classes there may be {most:,} candidates, and {variables:,} are switched on. "
            "Switch some off."
        )


def _complete_rows(
    columns: dict[str, Floats], codes: Indices, classes: tuple[str, ...], progress: Progress
) -> tuple[Flags, list[Notice]]:
    labelled = codes >= 0
    complete, gaps = labelled.copy(), {}
    for name, column in columns.items():
        progress(0, "Checking the variables")
        missing = labelled & ~np.isfinite(column)
        if count := int(np.count_nonzero(missing)):
            gaps[name] = count
            complete &= ~missing
    if not gaps:
        return complete, []
    worst = listed((f"{name} ({gaps[name]:,})" for name in sorted(gaps, key=lambda name: -gaps[name])), 4)
    counts, lost = np.bincount(codes[complete], minlength=len(classes)), int(labelled.sum() - complete.sum())
    if np.count_nonzero(counts) < 2:
        raise InputError(
            f"Fewer than two classes have a row with every variable. Switch off those with most gaps: {worst}."
        )
    text = f"{counted(lost, 'labelled row')} left out for a missing value in {worst}."
    if gone := [name for name, count in zip(classes, counts, strict=True) if not count]:
        text += f" That leaves no sample of {quoted(gone)}."
    if gone or lost > HEAVY_LOSS * labelled.sum():
        return complete, [warning(f"{text} Switch such variables off to keep the rows.")]
    return complete, [note(text)]

"""The training sample: the labelled rows as one matrix."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.discriminant.data.candidates import MOST_CLASSES, Candidate, candidates_of, class_column_of
from algorithms.discriminant.data.deriving import derived_table
from algorithms.discriminant.data.gaps import Completion, complete
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.data.origins import lone_origin_column, origin_column, runs_down_a_hole
from algorithms.discriminant.data.rows import thinned
from algorithms.discriminant.data.scatter import Scatter
from algorithms.discriminant.data.screening import class_quantiles
from algorithms.discriminant.data.shows import planned
from algorithms.discriminant.data.transforms import ROWS_JUDGED, Transforms, bent, choose_bends, learn_transforms
from algorithms.discriminant.study import Study, Variables
from algorithms.errors import InputError, LimitError
from algorithms.messages import message, plural, sentences, tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import listed, quoted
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
    encoding: Transforms
    rows: Indices
    """Where each sample stands in the table, from 0."""
    values: Floats
    """(n, p), transformed; NaN for a gap."""
    unbent: Floats
    """The same before the automatic transforms, which each fold chooses for itself."""
    labels: Indices
    completion: Completion
    ranges: Floats
    """(p, 2): the least and greatest value of each variable, as measured."""
    medians: Floats
    """(p,) as measured, to two digits."""
    quantiles: Floats
    candidates: tuple[Candidate, ...]
    group_column: str | None
    """The well, hole or site."""
    origin_column: str | None
    """What is held out whole: that, or a deposit, paper or specimen."""
    lone_origin: str | None
    """One that should be, but of which many classes have only one."""
    depth_column: str | None
    classical: bool
    notices: tuple[Notice, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.encoding.names

    @property
    def scatter(self) -> Scatter:
        return self.completion.scatter


def sample_of(study: Study, progress: Progress = silent) -> Sample:
    study = planned(study, part(progress, 0, 0))
    candidates = candidates_of(study, part(progress, 0, 0.5))
    return _sample(
        study.table,
        class_column_of(study),
        study.variables,
        candidates,
        classical=study.classical,
        order=study.class_order,
        progress=part(progress, 0.5, 1),
    )


@stage
def _sample(
    source: TableSource,
    class_column: str,
    variables: Variables,
    candidates: tuple[Candidate, ...],
    *,
    classical: bool,
    order: tuple[str, ...],
    progress: Progress,
) -> Sample:
    table = derived_table(source, variables, progress)
    codes, labels = class_labels(table, class_column, order)
    used = {candidate.name: candidate.transform for candidate in candidates if candidate.used}
    _check_size(class_column, labels, len(used))
    columns = [table.numbers(name) for name in used]
    usable, notices = (_complete_rows if classical else _measured_rows)(
        dict(zip(used, columns, strict=True)), codes, labels, progress
    )
    if strangers := [name for name in table.labels(class_column)[1] if name not in labels]:
        notices.append(note("Rows labelled {labels} are new samples, not a class.", labels=quoted(strangers)))
    rows, ranges = np.flatnonzero(usable), []
    for name, column in zip(used, columns, strict=True):
        progress(0, tr("Checking the variables"))
        kept = column if len(rows) == len(column) else column[rows]
        ranges.append((np.fmin.reduce(kept), np.fmax.reduce(kept)))
        if max(map(abs, ranges[-1])) > LARGEST_VALUE:
            row = table.frame.index[rows[np.nanargmax(np.abs(kept))]]
            raise InputError(
                "'{name}' is too large to work with in row {row}. Correct it, or declare it missing.",
                name=name,
                row=row,
            )
    encoding, cautions = learn_transforms(used, variables.factor, columns, usable)
    unbent = encoding.encode(columns, rows, progress)
    encoding = replace(encoding, bends=choose_bends(unbent, np.arange(len(rows)), encoding.having("auto")))
    values = bent(unbent, encoding.bends)
    present = np.bincount(codes[rows], minlength=len(labels)) > 0
    classes, own = tuple(np.array(labels, dtype=object)[present]), (present.cumsum() - 1)[codes[rows]]
    if len(rows) == len(classes):
        raise InputError(
            "Each class of '{class_column}' has only one sample. Add samples, or choose another column.",
            class_column=class_column,
        )
    placing = [each.profile for each in candidates if each.profile.informative]
    group = next((each.name for each in placing if each.role is Role.WELL and not each.names_each_row), None)
    depth = next((each.name for each in placing if each.role is Role.DEPTH), None)
    origin, lone = group, None
    if not classical:
        down_a_hole = depth is not None and runs_down_a_hole(table.numbers(depth)[rows], own)
        others = [each.profile for each in candidates if not each.used]
        origin = origin_column(table, rows, own, others, down_a_hole) or group
        lone = None if origin else lone_origin_column(table, rows, own, others)
    return Sample(
        class_column=class_column,
        classes=classes,
        encoding=encoding,
        rows=rows,
        values=values,
        labels=own,
        unbent=unbent,
        completion=complete(values, own, len(classes), progress),
        ranges=np.array(ranges),
        medians=np.array([_rough_median(column[thinned(rows, ROWS_JUDGED)]) for column in columns]),
        quantiles=class_quantiles(values, own, len(classes)),
        candidates=candidates,
        group_column=group,
        origin_column=origin,
        lone_origin=lone,
        classical=classical,
        depth_column=depth,
        notices=(*notices, *cautions),
    )


def _rough_median(values: Floats) -> float:
    known = np.sort(values[np.isfinite(values)])
    return float(f"{known[len(known) // 2]:.2g}") if len(known) else 0.0


def _check_size(class_column: str, classes: tuple[str, ...], variables: int) -> None:
    if len(classes) < 2:
        fault = message("'{column}' holds no labels.", column=class_column)
        if classes:
            fault = message("'{column}' holds only one class, '{name}'.", column=class_column, name=classes[0])
        raise InputError(sentences(fault, message("Add samples of another class, or choose another column.")))
    if len(classes) > MOST_CLASSES:
        raise LimitError(
            "'{class_column}' has {count:,} different values, and there may be {most_classes} classes. Choose the "
            "column that holds the class.",
            class_column=class_column,
            count=len(classes),
            most_classes=MOST_CLASSES,
        )
    if not variables:
        raise InputError("No numeric variable is switched on. Switch some on, or derive one by formula.")
    most = min(MOST_VARIABLES, int((MOST_SCATTER_CELLS / len(classes)) ** 0.5))
    if variables > most:
        raise LimitError(
            "With {count} classes there may be {most:,} candidates, and {variables:,} are switched on. Switch some "
            "off.",
            count=len(classes),
            most=most,
            variables=variables,
        )


def _measured_rows(
    columns: dict[str, Floats], codes: Indices, classes: tuple[str, ...], progress: Progress
) -> tuple[Flags, list[Notice]]:
    """The labelled rows that have any value at all."""
    labelled, counts, gaps = codes >= 0, np.zeros(len(codes), dtype=np.int16), {}
    for name, column in columns.items():
        progress(0, tr("Checking the variables"))
        known = np.isfinite(column)
        counts += known
        gaps[name] = int(np.count_nonzero(labelled & ~known))
    usable, notices = labelled & (counts > 0), []
    if np.count_nonzero(np.bincount(codes[usable], minlength=len(classes))) < 2:
        raise InputError("Fewer than two classes have a row with any value. Switch other variables on.")
    if blank := int(labelled.sum() - usable.sum()):
        notices.append(
            note(
                plural(
                    "{count} labelled row has no value at all, and is left out.",
                    "{count:,} labelled rows have no value at all, and are left out.",
                    blank,
                )
            )
        )
    if partial := int(np.count_nonzero(usable & (counts < len(columns)))):
        ranked = sorted(gaps, key=lambda name: -gaps[name])
        worst = listed((f"{name} ({gaps[name] - blank:,})" for name in ranked if gaps[name] > blank), 4)
        notices.append(
            note(
                plural(
                    "{count} row with gaps is used for the values that it has. Missing: {worst}.",
                    "{count:,} rows with gaps are used for the values that they have. Missing: {worst}.",
                    partial,
                    worst=worst,
                )
            )
        )
    return usable, notices


def _complete_rows(
    columns: dict[str, Floats], codes: Indices, classes: tuple[str, ...], progress: Progress
) -> tuple[Flags, list[Notice]]:
    labelled = codes >= 0
    whole, gaps = labelled.copy(), {}
    for name, column in columns.items():
        progress(0, tr("Checking the variables"))
        missing = labelled & ~np.isfinite(column)
        if count := int(np.count_nonzero(missing)):
            gaps[name] = count
            whole &= ~missing
    if not gaps:
        return whole, []
    worst = listed((f"{name} ({gaps[name]:,})" for name in sorted(gaps, key=lambda name: -gaps[name])), 4)
    counts, lost = np.bincount(codes[whole], minlength=len(classes)), int(labelled.sum() - whole.sum())
    if np.count_nonzero(counts) < 2:
        raise InputError(
            "Fewer than two classes have a row with every variable. Switch off those with most gaps: {worst}.",
            worst=worst,
        )
    text = plural(
        "{count} labelled row left out for a missing value in {worst}.",
        "{count:,} labelled rows left out for a missing value in {worst}.",
        lost,
        worst=worst,
    )
    if gone := [name for name, count in zip(classes, counts, strict=True) if not count]:
        text = sentences(text, message("That leaves no sample of {classes}.", classes=quoted(gone)))
    if gone or lost > HEAVY_LOSS * labelled.sum():
        return whole, [warning(sentences(text, message("Switch such variables off to keep the rows.")))]
    return whole, [note(text)]

"""Cutting the rows into folds that keep related samples together and every class in every training set."""

import re
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.origins import runs_down_a_hole
from algorithms.discriminant.data.rows import rows_by_code
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.study import Validation
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.errors import InputError
from algorithms.messages import Message, message
from algorithms.notices import Notice, warning
from algorithms.phrases import percent, quoted
from algorithms.tables import Role, Table
from algorithms.tables.roles import FEW_VALUES, plain_name

MOST_SINGLE_GROUP_FOLDS = 30
USUAL_FOLDS = 10
DEPTH_BLOCKS = 5
RUN_GAP = 3
"""A gap of more than this many depth steps ends a run."""

FEW_IN_BLOCKS = 0.05
FINE_VARIABLES = 3
"""Rows that agree in this many continuous variables are copies of one analysis."""

_PLACES = {
    "well|uwi|井(号|名)?$": message("wells"),
    "hole|钻孔|孔号": message("holes"),
    "site|站点|采样点|地点": message("sites"),
    "station": message("stations"),
    "^(ore )?deposits?( name)?$|^矿床(名称)?$": message("deposits"),
    "^(localit|location|产地)": message("localities"),
    "^volcano": message("volcanoes"),
    "^eruption": message("eruptions"),
    "^file$": message("files"),
    "^sheet$": message("sheets"),
    "^(ref|citation|stud|publication|paper)|文献": message("studies"),
    "^(samp|specimen)[a-z]*( id| no| name| number)?$|^样品?(编号|号)?$": message("specimens"),
}


@dataclass(frozen=True, eq=False)
class Folds:
    of_row: Indices
    count: int
    clusters: Indices | None
    """The well, site or run of each row; None when rows are independent."""
    by: str
    column: str | None
    samples: Message
    """What the accuracy is of, as in 'samples from sites the model has not seen'."""
    notices: tuple[Notice, ...] = ()
    order: Indices | None = None
    """The rows down each hole, where there are depths."""
    once: tuple[int, ...] = ()
    """Classes that occur in a single run, which had to be cut."""

    def interval(self, outcome: Outcome) -> tuple[float, float]:
        if self.by == "depth" and self.clusters is not None:
            return outcome.interval_by_runs(self.clusters)
        return outcome.interval(self.clusters)


def cut_folds(table: Table, sample: Sample, validation: Validation) -> Folds:
    by, column = validation.by, validation.column and table.column(validation.column)
    if by == "auto" and column:
        by = "depth" if table.role(column) is Role.DEPTH and table.is_numeric(column) else "group"
    group = column if by == "group" and column else sample.origin_column
    if by == "depth":
        group = sample.group_column or group
    depth = column if by == "depth" and column else sample.depth_column
    depths = table.numbers(depth)[sample.rows] if depth else None
    # Rows without a well count as one more well.
    groups = np.unique(table.labels(group)[0][sample.rows], return_inverse=True)[1] if group else None
    if by == "auto":
        by = "group" if groups is not None and groups.any() else "random"
        if by == "random" and depths is not None and runs_down_a_hole(depths, sample.labels):
            by = "depth"
    if by == "random":
        return _at_random(sample, validation)
    if by == "depth":
        if depths is None:
            raise InputError("No depth column was found. Name one under Validation, or hold out random rows.")
        return by_runs(sample.labels, depths, groups, validation.folds or DEPTH_BLOCKS, column=depth)
    if group is None or groups is None:
        raise InputError("No well, hole or site column was found. Name one under Validation, or hold out random rows.")
    if not groups.any():
        raise InputError(
            "The folds cannot follow '{name}', which has a single value. Choose another column under Validation.",
            name=group,
        )
    if group == sample.class_column:
        raise InputError(
            "The folds cannot follow '{name}', which is the class. Choose another column under Validation.", name=group
        )
    other = message("places") if table.role(group) is Role.COORDINATE else message("values of '{column}'", column=group)
    places = next((words for named, words in _PLACES.items() if re.search(named, plain_name(group))), other)
    return _by_group(sample, group, places, groups, depths, validation.folds)


def by_runs(labels: Indices, depths: Floats, groups: Indices | None, wanted: int, column: str | None = None) -> Folds:
    """Each class's runs go whole into consecutive blocks. Only a class with a single run is cut."""
    wells = np.zeros_like(labels) if groups is None else groups
    order = np.lexsort((depths, wells))
    steps, same = np.diff(depths[order]), (np.diff(labels[order]) == 0) & (np.diff(wells[order]) == 0)
    usual = np.median(steps[same & (steps > 0)]) if np.any(same & (steps > 0)) else np.inf
    runs = np.empty_like(order)
    runs[order] = np.append(0, np.cumsum(~same | (steps > RUN_GAP * usual)))
    blocks, once = _blocks(order, labels, wanted), []
    for k, rows in enumerate(rows_by_code(labels, int(labels.max()) + 1)):
        own, rank = np.unique(runs[rows], return_inverse=True)
        if len(own) > 1:
            count = min(wanted, len(own))
            blocks[rows] = rank * count // len(own)
        elif len(rows) > 1:
            once.append(k)
    used, of_row = np.unique(blocks, return_inverse=True)
    samples = message("samples in depth intervals the model has not seen")
    return Folds(
        of_row=of_row,
        count=len(used),
        clusters=runs,
        by="depth",
        column=column,
        samples=message("samples in depth blocks the model has not seen") if once else samples,
        order=order,
        once=tuple(once),
    )


def _at_random(sample: Sample, validation: Validation) -> Folds:
    count = min(validation.folds or USUAL_FOLDS, len(sample.labels))
    shuffled = np.random.default_rng(validation.seed).permutation(len(sample.labels))
    dealt = shuffled[np.concatenate(rows_by_code(sample.labels[shuffled], len(sample.classes)))]
    of_row = np.empty_like(dealt)
    of_row[dealt] = np.arange(len(dealt)) % count
    copies = None if sample.classical else _first_copies(sample.unbent)
    if copies is not None and np.array_equal(copies, np.arange(len(copies))):
        copies = None
    return Folds(
        of_row=of_row if copies is None else of_row[copies],
        count=count,
        clusters=copies,
        by="random",
        column=None,
        samples=message("samples held out at random in {count} folds", count=count),
    )


def _first_copies(values: Floats) -> Indices:
    """For each row, the first that has the same values. Among a few coarse grades, equal rows are no copies."""
    keys = np.einsum("ij,j->i", np.nan_to_num(values), np.random.default_rng(0).normal(size=values.shape[1]))
    _, first, copy_of = np.unique(keys, return_index=True, return_inverse=True)
    if len(first) == len(values):
        return np.arange(len(values))
    fine = sum(len(np.unique(column)) > FEW_VALUES for column in values[:2_000].T)
    return np.asarray(first[copy_of]) if fine >= FINE_VARIABLES else np.arange(len(values))


def _blocks(order: Indices, labels: Indices, count: int) -> Indices:
    """Each class's rows, in the given order, cut into `count` runs of equal length."""
    blocks = np.empty_like(order)
    for positions in rows_by_code(labels[order], int(labels.max()) + 1):
        blocks[order[positions]] = np.arange(len(positions)) * count // max(1, len(positions))
    return blocks


def _by_group(
    sample: Sample, column: str, places: Message, groups: Indices, depths: Floats | None, wanted: int | None
) -> Folds:
    labels, classes, total = sample.labels, len(sample.classes), int(groups.max()) + 1
    count = min(wanted or (total if total <= MOST_SINGLE_GROUP_FOLDS else USUAL_FOLDS), total)
    holdings = np.bincount(groups * classes + labels, minlength=total * classes).reshape(total, classes)
    # Dealing the groups out by their rarest class spreads each class over the folds.
    rarest = np.where(holdings > 0, (holdings > 0).sum(axis=0) * classes + np.arange(classes), np.inf).min(axis=1)
    fold_of_group = np.empty(total, dtype=np.intp)
    fold_of_group[np.lexsort((-holdings.sum(axis=1), rarest))] = np.arange(total) % count
    of_row, notices = fold_of_group[groups], []
    samples = message("samples from {places} the model has not seen", places=places)
    spread = np.bincount(of_row * classes + labels, minlength=count * classes).reshape(count, classes)
    confined = np.flatnonzero(((spread > 0).sum(axis=0) == 1) & (spread.sum(axis=0) > 1))
    runs = by_runs(labels, depths, groups, count) if len(confined) and depths is not None else None
    if len(confined):
        blocks = runs.of_row if runs else _blocks(np.argsort(groups, kind="stable"), labels, count)
        of_row = np.where(np.isin(labels, confined), blocks, of_row)
        in_blocks = np.isin(labels, confined).mean()
        if in_blocks > 1 - FEW_IN_BLOCKS:
            samples = message("samples in held-out blocks of the same {places}", places=places)
        elif in_blocks > FEW_IN_BLOCKS:
            samples = message(
                "held-out samples, {share} of them from {places} the model has not seen",
                share=percent(1 - in_blocks),
                places=places,
            )
        notices.append(
            warning(
                "Holding out {places} would take every sample of {names} out of training, so those samples were held "
                "out in blocks. Expect less on them somewhere new.",
                places=places,
                names=quoted(sample.classes[k] for k in confined),
            )
        )
    return Folds(
        of_row=of_row,
        count=count,
        clusters=groups,
        by="group",
        column=column,
        samples=samples,
        notices=tuple(notices),
        order=runs.order if runs else None,
        once=runs.once if runs else (),
    )

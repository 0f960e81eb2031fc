"""States that follow from the event: the outcome as event and rest, and many labels in three groups."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from algorithms.arrays import Codes, Floats, Indices
from algorithms.causal.data.accidents import Accidents, folds_by_lot
from algorithms.causal.data.placeholders import says_nothing
from algorithms.causal.data.states import USUAL, Coding
from algorithms.causal.study import Assignments

GROUPS = ("lower rate", USUAL, "higher rate")
OTHER = "other"
ROWS_TO_STAND_OUT = 10
COMMON_SHARE = 0.2
MOST_KEPT = 8
FOLDS = 5


def event_against_rest(coding: Coding, event: Collection[int]) -> Coding:
    """The outcome in two states, the event last. Its former states can still be found by name."""
    side = np.isin(np.arange(len(coding.states)), list(event)).astype(np.int16)
    rest, ticked = ([state for state, on in zip(coding.states, side, strict=True) if on == it] for it in (0, 1))
    other = rest[0] if len(rest) == 1 else OTHER if OTHER not in ticked else " / ".join(rest)
    return replace(
        coding,
        states=(other, " / ".join(ticked)),
        codes=np.append(side, np.int16(-1))[coding.codes],
        merged=tuple(side[list(coding.merged)].tolist()),
        former=dict(zip(coding.states, side.tolist(), strict=True)),
    )


def has_common_labels(labels: Coding) -> bool:
    """Whether enough rows have a label that is common enough to be judged. Reference numbers do not."""
    rows = np.array(labels.original_rows)[[not says_nothing(label) for label in labels.originals]]
    return bool(rows[rows >= ROWS_TO_STAND_OUT].sum() > COMMON_SHARE * rows.sum() and 2 * len(rows) < rows.sum())


def rare_labels_pooled(labels: Coding) -> Assignments:
    """If a few labels fill nearly all rows they need no grouping, and the rest get one name. Otherwise nothing."""
    rows = np.array(labels.original_rows)
    is_rare = rows < ROWS_TO_STAND_OUT
    if np.sum(~is_rare) > MOST_KEPT or rows[is_rare].sum() > COMMON_SHARE * rows.sum():
        return ()
    other = next((label for label in labels.originals if label.casefold() == OTHER), OTHER)
    return tuple((label, other) for label, rare in zip(labels.originals, is_rare, strict=True) if rare)


def grouped(
    labels: Coding,
    happened: Codes,
    renamed: Assignments,
    *,
    weights: Floats | None,
    accidents: Accidents | None,
    seed: int,
) -> Coding:
    """Labels by their event rate. `happened` is 1, 0, or -1 for a row that may not be learned from.

    A row's own outcome would make any column of many labels look like a cause, so for learning each row takes its
    group from the other folds. Labels that the user has named keep that name.
    """
    count, chosen = len(labels.originals), {label: name.strip() for label, name in renamed if name.strip()}
    names = list(dict.fromkeys([*GROUPS, *chosen.values()]))
    fixed = np.array([names.index(chosen[label]) if label in chosen else -1 for label in labels.originals])
    codes = labels.codes.astype(np.intp)
    known = np.flatnonzero((codes >= 0) & (happened >= 0))
    fold = folds_by_lot(accidents.of_row[known] if accidents else known, FOLDS, seed)
    cells = (fold * count + codes[known]) * 2 + happened[known]
    tally = np.bincount(cells, None if weights is None else weights[known], FOLDS * count * 2)
    counts = tally.reshape(FOLDS, count, 2).astype(float)
    whole = np.where(fixed >= 0, fixed, _groups(counts.sum(axis=0)))
    by_fold = np.stack([np.where(fixed >= 0, fixed, _groups(counts.sum(axis=0) - own)) for own in counts])
    present = np.union1d(whole, by_fold)
    place = np.searchsorted(present, np.arange(len(names)))
    merged = place[whole]
    states = np.append(merged, -1).astype(np.int16)[codes]
    out_of_fold = states.copy()
    out_of_fold[known] = place[by_fold[fold, codes[known]]]
    # The usual group is known by its commonest label.
    fit = np.where(whole == GROUPS.index(USUAL), counts.sum(axis=(0, 2)), np.abs(_excess(counts.sum(axis=0))))
    by_fit = np.argsort(np.where(list(map(says_nothing, labels.originals)), -1, fit), kind="stable")
    return replace(
        labels,
        examples={names[whole[at]]: labels.originals[at] for at in by_fit},
        states=tuple(names[at] for at in present),
        codes=states,
        merged=tuple(merged.tolist()),
        out_of_fold=out_of_fold,
    )


def _groups(counts: Floats) -> Indices:
    """From (labels, 2) counts. A label leaves the usual group when it lies a standard error from the whole."""
    excess = _excess(counts)
    stands_out = (counts.sum(axis=1) >= ROWS_TO_STAND_OUT) & (np.abs(excess) > 1)
    return np.asarray(1 + np.sign(excess) * stands_out, dtype=np.intp)


def _excess(counts: Floats) -> Floats:
    """Each label's events beyond the overall rate, in standard errors."""
    rows, rate = counts.sum(axis=1), counts[:, 1].sum() / max(counts.sum(), 1)
    return np.asarray((counts[:, 1] - rows * rate) / np.sqrt(np.maximum(rows * rate * (1 - rate), 1e-12)))

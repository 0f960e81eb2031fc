"""What the user knows about directions: tiers in time, and required and forbidden arcs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags
from algorithms.causal.data.records import Records
from algorithms.causal.study import AFTER_EVENT, Learning
from algorithms.errors import InputError
from algorithms.network.graph import Arc, refuse_cycles, table_size


@dataclass(frozen=True, eq=False)
class Constraints:
    """Both are indexed [child, parent]. A required arc is also allowed."""

    allowed: Flags
    required: Flags

    def reordered(self, order: np.ndarray) -> Constraints:
        return Constraints(self.allowed[np.ix_(order, order)], self.required[np.ix_(order, order)])


def constraints_of(records: Records, learning: Learning) -> Constraints:
    tiers = np.array([np.nan if tier is None else tier for tier in records.tiers])
    unplaced, after = np.isnan(tiers), tiers == AFTER_EVENT
    forbidden = (tiers[:, None] < tiers) | (unplaced[:, None] & after) | ((tiers == 0)[:, None] & unplaced)
    if records.outcome is not None:
        forbidden[~after if learning.outcome_is_last else ~after & ~unplaced, records.outcome] = True
    np.fill_diagonal(forbidden, True)
    required = _marked(records, learning.required)
    if (clash := np.argwhere(required & _marked(records, learning.forbidden))).size:
        child, parent = (records.names[at] for at in clash[0])
        raise InputError(
            "The arc {parent} → {child} is both required and forbidden. Drop one of the two.",
            parent=parent,
            child=child,
        )
    if (clash := np.argwhere(required & ~after[:, None] & after)).size:
        child, parent = (records.names[at] for at in clash[0])
        raise InputError(
            "'{parent}' comes after the event, so it cannot cause '{child}'. Unlock that arc.",
            parent=parent,
            child=child,
        )
    refuse_cycles((records.names[parent], records.names[child]) for child, parent in np.argwhere(required))
    for child in np.flatnonzero(required.any(axis=1)):
        table_size(records.names[child], [records.sizes[at] for at in (*np.flatnonzero(required[child]), child)])
    return Constraints(~(forbidden | _marked(records, learning.forbidden)) | required, required)


def _marked(records: Records, arcs: Iterable[Arc]) -> Flags:
    """Arcs of columns that are switched off wait until those are used again."""
    marks = np.zeros((len(records.names),) * 2, dtype=bool)
    for parent, child in arcs:
        if parent in records.numbers and child in records.numbers:
            marks[records.numbers[child], records.numbers[parent]] = True
    return marks

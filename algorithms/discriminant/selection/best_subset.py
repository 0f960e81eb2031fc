"""The subset of each size with the smallest Wilks' lambda, by branch and bound (Furnival and Wilson 1974)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.scatter import Scatter
from algorithms.errors import InputError, LimitError
from algorithms.messages import tr
from algorithms.progress import Progress, silent

MOST_CANDIDATES = 30
RIDGE = 1e-8
"""Lets the search start from a full set that is collinear. The lambdas reported are worked out without it."""
CELLS_IN_A_BATCH = 200_000


@dataclass(frozen=True)
class Subset:
    variables: tuple[int, ...]
    wilks: float
    tolerance: float
    """The lowest among its variables."""


def best_subsets(
    scatter: Scatter,
    candidates: Indices,
    forced: Sequence[int] = (),
    largest: int = MOST_CANDIDATES,
    progress: Progress = silent,
) -> list[Subset]:
    """A subset for each size, up to `largest` or the size at which the best one is collinear."""
    if len(candidates) > MOST_CANDIDATES:
        raise LimitError(
            "The exact search takes up to {most_candidates} candidates, and there are {count}. Switch some off, or "
            "tick Screen first.",
            most_candidates=MOST_CANDIDATES,
            count=len(candidates),
        )
    used = np.array([*forced, *candidates], dtype=np.intp)
    if len(used) > scatter.freedom:
        raise InputError(
            "The exact search needs more samples: these carry {freedom} candidates at most, and there are {count}. "
            "Switch some off.",
            freedom=scatter.freedom,
            count=len(used),
        )
    means = scatter.offsets[:, used] / scatter.spread[used]
    within = scatter.correlation[np.ix_(used, used)]
    matrices = np.stack([within, within + means.T * scatter.counts @ means])
    try:
        search = _Search(matrices + RIDGE * np.eye(len(used)), len(forced))
        search.run(largest - len(forced), progress)
    except np.linalg.LinAlgError:
        raise InputError("Some variables all but copy the class, which defeats the search. Switch them off.") from None
    subsets = []
    for size in range(1, min(len(candidates), largest - len(forced)) + 1):
        chosen = search.members(size)
        part = matrices[np.ix_([0, 1], chosen, chosen)]
        if np.linalg.eigvalsh(part[0])[0] < RIDGE:
            break
        tolerance = 1 / float(np.linalg.inv(part[0]).diagonal().max())
        subsets.append(Subset(tuple(used[chosen].tolist()), float(np.exp(_log_wilks(part))), tolerance))
    return subsets


def _log_wilks(matrices: Floats) -> Floats:
    """`matrices` is (..., 2, q, q): W, then T."""
    logs = np.linalg.slogdet(matrices).logabsdet
    difference: Floats = logs[..., 0] - logs[..., 1]
    return difference


class _Search:
    """Decides on one variable at a time, strongest first, for a whole batch of branches at once.

    A branch stands for the variables that it has kept plus all the undecided ones. Dropping variables never lowers
    lambda, so a branch is cut when it is no better than the best subset as small as those that it could reach.
    """

    def __init__(self, matrices: Floats, forced: int) -> None:
        self.matrices, self.forced = matrices, list(range(forced))
        self.count = matrices.shape[1] - forced
        self.order: list[int] = []
        self.best = np.full(self.count + 1, -np.inf)
        self.masks = (1 << np.arange(self.count + 1)) - 1
        rest = list(range(forced, matrices.shape[1]))
        while rest:
            sets = np.array([[*self.forced, *self.order, variable] for variable in rest])
            logs = _log_wilks(matrices[:, sets[:, :, None], sets[:, None, :]].swapaxes(0, 1))
            self.order.append(rest.pop(int(logs.argmin())))
            self.best[len(self.order)] = logs.min()

    def members(self, size: int) -> list[int]:
        return [*self.forced, *(v for bit, v in enumerate(self.order) if self.masks[size] >> bit & 1)]

    def run(self, largest: int, progress: Progress) -> None:
        # Inverted directly, a collinear matrix would come out too far from symmetric for variables to be dropped.
        roots = np.linalg.inv(np.linalg.cholesky(self.matrices))
        # Branches lie along the last axis, which keeps NumPy's inner loops long.
        inverses = (roots.mT @ roots)[np.ix_([0, 1], self.order, self.order)][..., None]
        batches = [(inverses, self.best[-1:].copy(), self.masks[-1:].copy(), np.zeros(1, dtype=np.intp))]
        while batches and self.count:
            inverses, logs, masks, kept = batches.pop()
            progress(1 / (2 + len(batches)), tr("Searching the subsets"))
            undecided = inverses.shape[1] - 1
            pivots, edge, rest = inverses[:, 0, 0], inverses[:, 1:, 0], inverses[:, 1:, 1:]
            dropped_logs = logs + np.log(np.abs(pivots[0] / pivots[1]))
            dropped_masks = masks & ~(1 << (self.count - 1 - undecided))
            self._record(kept + undecided, dropped_logs, dropped_masks)
            if not undecided:
                continue
            keep = np.flatnonzero((logs < self.best[kept + 1]) & (kept < largest))
            drop = np.flatnonzero(dropped_logs < self.best[np.maximum(kept, 1)])
            edge = edge.take(drop, axis=-1)
            reduced = rest.take(drop, axis=-1) - edge[:, :, None] * (edge / pivots[:, None, drop])[:, None]
            grown = (
                np.concatenate([reduced, rest.take(keep, axis=-1)], axis=-1),
                np.concatenate([dropped_logs[drop], logs[keep]]),
                np.concatenate([dropped_masks[drop], masks[keep]]),
                np.concatenate([kept[drop], kept[keep] + 1]),
            )
            size = CELLS_IN_A_BATCH // undecided**2
            for piece in (slice(start, start + size) for start in range(0, len(keep) + len(drop), size)):
                batches.append((grown[0][..., piece], grown[1][piece], grown[2][piece], grown[3][piece]))

    def _record(self, sizes: Indices, logs: Floats, masks: Indices) -> None:
        for at in np.flatnonzero(logs < self.best[sizes]):
            if logs[at] < self.best[sizes[at]]:
                self.best[sizes[at]], self.masks[sizes[at]] = logs[at], masks[at]

"""Class sizes, means and scatter matrices: all that selection and fitting need to know of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import pieces, rows_by_code
from algorithms.messages import tr
from algorithms.progress import Progress, silent

ROUNDING = 1e-26
"""A sum of squares below this share of the values' own squares is rounding error."""
CANCELLATION = 1e-7


@dataclass(frozen=True, eq=False)
class Scatter:
    counts: Floats
    """(g,)"""
    means: Floats
    """(g, p)"""
    by_class: Floats
    """(g, p, p): the sums of squares and products about each class's mean."""
    measured: Floats | None = None
    """(g, p): how many values each class really has. None when there are no gaps."""

    @cached_property
    def within(self) -> Floats:
        within: Floats = self.by_class.sum(axis=0)
        return within

    @cached_property
    def centre(self) -> Floats:
        centre: Floats = self.counts @ self.means / self.counts.sum()
        return centre

    @cached_property
    def offsets(self) -> Floats:
        """(g, p): the class means less the grand mean."""
        return self.means - self.centre

    @cached_property
    def freedom(self) -> int:
        """n - g"""
        return int(self.counts.sum()) - len(self.counts)

    @cached_property
    def varies(self) -> Flags:
        """Which variables have any spread inside the classes, judged on their own scale."""
        return self.within.diagonal() > ROUNDING * (self.counts @ self.means**2)

    @cached_property
    def spread(self) -> Floats:
        """The root of each within-class sum of squares, or 1 where there is none."""
        return np.sqrt(np.where(self.varies, self.within.diagonal(), 1.0))

    @cached_property
    def correlation(self) -> Floats:
        """The pooled within-class correlation; 0 for a variable that does not vary."""
        scale = self.varies / self.spread
        correlation: Floats = self.within * scale * scale[:, None]
        return correlation

    def merged(self, branches: Sequence[Sequence[int]]) -> Scatter:
        """The scatter of groups that each hold some of the classes."""
        if [list(branch) for branch in branches] == [[k] for k in range(len(self.counts))]:
            return self
        counts, means, matrices = [], [], []
        for branch in map(list, branches):
            group = Scatter(self.counts[branch], self.means[branch], self.by_class[branch])
            counts.append(group.counts.sum())
            means.append(group.centre)
            matrices.append(group.within + group.offsets.T * group.counts @ group.offsets)
        measured = self.measured
        if measured is not None:
            measured = np.array([measured[list(branch)].sum(axis=0) for branch in branches])
        return Scatter(np.array(counts), np.array(means), np.array(matrices), measured)

    def without(self, values: Floats, labels: Indices, held_out: Indices, progress: Progress = silent) -> Scatter:
        """The scatter of the other rows, by subtracting that of the held-out ones."""
        counts, means, matrices = self.counts.copy(), self.means.copy(), self.by_class.copy()
        for k, positions in enumerate(rows_by_code(labels[held_out], len(counts))):
            rows = held_out[positions]
            if not len(rows):
                continue
            counts[k] -= len(rows)
            mean, matrix = _moments(values, rows, progress)
            gap, share = self.means[k] - mean, len(rows) / max(1.0, counts[k])
            means[k] += share * gap
            matrices[k] -= matrix + share * self.counts[k] * np.outer(gap, gap)
            # Where the held-out rows carried nearly all of a spread, the difference has no digits left.
            if counts[k] < 2 or np.any(matrices[k].diagonal() < CANCELLATION * self.by_class[k].diagonal()):
                kept = labels == k
                kept[rows] = False
                means[k], matrices[k] = _moments(values, np.flatnonzero(kept), progress)
        return Scatter(counts, means, matrices)


def scatter_of(values: Floats, labels: Indices, classes: int, progress: Progress = silent) -> Scatter:
    """`values` is (n, p) with nothing missing, and `labels` (n,) holds codes from 0 to classes - 1."""
    members = rows_by_code(labels, classes)
    means, matrices = zip(*(_moments(values, rows, progress) for rows in members), strict=True)
    return Scatter(np.array([len(rows) for rows in members], dtype=float), np.array(means), np.array(matrices))


def _moments(values: Floats, rows: Indices, progress: Progress) -> tuple[Floats, Floats]:
    width = values.shape[1]
    total, products = np.zeros(width), np.zeros((width, width))
    if not len(rows):
        return total, products
    # Measured from a typical value, one pass loses no digits and a constant column gives exactly zero.
    few = np.sort(values[rows[:: len(rows) // 15 + 1]], axis=0)
    origin = few[len(few) // 2]
    for piece in pieces(len(rows), width):
        progress(piece.start / len(rows), tr("Summing the classes"))
        block = values[rows[piece]]
        block -= origin
        total += np.ones(len(block)) @ block
        products += block.T @ block
    return origin + total / len(rows), products - np.outer(total, total / len(rows))

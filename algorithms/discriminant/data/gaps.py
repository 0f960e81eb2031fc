"""Normal classes with missing values (Dempster, Laird and Rubin 1977; Little and Rubin 2019, chapter 11)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import pieces, rows_by_code, thinned
from algorithms.discriminant.data.scatter import Scatter, scatter_of
from algorithms.messages import tr
from algorithms.progress import Progress, silent

MOST_ROUNDS = 50
SETTLED = 0.001
"""EM stops when no mean or covariance moves by more than this, in standard deviations."""
FEWEST_ROUNDS = 6
MOST_WORK = 2e9
"""Operations for all the rounds. Stopping early leaves the correlations too weak, which is on the safe side."""
ROWS_ITERATED = 10_000
LARGE_GAP = 40
MOST_GAP_CELLS = 10_000_000


def inverse(matrices: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrices), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class _Group:
    """Rows that lack the same number of values."""

    rows: Indices
    patterns: Indices
    """(patterns, size): the missing variables."""
    pattern_of: Indices
    cells: Indices
    """(rows, size): where each row's gaps lie in the flattened block."""

    def times(self, matrices: Floats, vectors: Floats) -> Floats:
        """Each row's vector times its pattern's matrix."""
        if len(matrices) == 1:
            return np.asarray(vectors @ matrices[0])
        products: Floats = np.einsum("ijk,ik->ij", matrices[self.pattern_of], vectors)
        return products


class Gaps:
    """Where an (n, q) block lacks values, arranged so that each pattern is inverted once."""

    def __init__(self, missing: Flags) -> None:
        counts = missing.sum(axis=1)
        self.missing, self.measured = missing, missing.shape[1] - counts
        self._groups: list[_Group] = []
        for size in np.unique(counts[counts > 0]).tolist():
            rows = np.flatnonzero(counts == size)
            packed = np.ascontiguousarray(np.packbits(missing[rows], axis=1))
            keys = packed.view(f"V{packed.shape[1]}").ravel()
            _, first, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
            patterns = np.nonzero(missing[rows[first]])[1].reshape(-1, size)
            if len(patterns) == 1 or size > LARGE_GAP:
                # A large matrix is not copied for each of its rows.
                for pattern, own in zip(patterns, rows_by_code(pattern_of, len(patterns)), strict=True):
                    self._add(rows[own], pattern[None], np.zeros_like(own))
            else:
                self._add(rows, patterns, pattern_of)

    def _add(self, rows: Indices, patterns: Indices, pattern_of: Indices) -> None:
        cells = rows[:, None] * self.missing.shape[1] + patterns[pattern_of]
        self._groups.append(_Group(rows, patterns, pattern_of, cells))

    def under(self, precision: Floats) -> Conditional:
        spreads = [inverse(precision[each.patterns[:, :, None], each.patterns[:, None, :]]) for each in self._groups]
        return Conditional(self.missing, precision, tuple(zip(self._groups, spreads, strict=True)))

    @property
    def work(self) -> float:
        """Roughly the operations that `under` takes."""
        return float(sum(len(group.patterns) * group.patterns.shape[1] ** 3 for group in self._groups))


@dataclass(frozen=True, eq=False)
class Conditional:
    """The gaps of a block, given the inverse of a covariance matrix."""

    missing: Flags
    precision: Floats
    spreads: tuple[tuple[_Group, Floats], ...]
    """For each pattern, the covariance of its missing values given the others."""

    def completed(self, deviations: Floats) -> Floats:
        """Deviations from a mean, with each gap at its conditional mean."""
        if not self.spreads:
            return deviations
        filled = np.where(self.missing, 0.0, deviations)
        pulls = filled @ self.precision
        for group, spreads in self.spreads:
            filled.put(group.cells, -group.times(spreads, pulls.take(group.cells)))
        return filled

    def distances(self, deviations: Floats) -> Floats:
        """(n,) squared Mahalanobis distances over each row's measured values."""
        known = np.where(self.missing, 0.0, deviations) if self.spreads else deviations
        pulls = known @ self.precision
        distances: Floats = np.einsum("ij,ij->i", pulls, known)
        for group, spreads in self.spreads:
            own = pulls.take(group.cells)
            distances[group.rows] -= np.einsum("ij,ij->i", group.times(spreads, own), own)
        return distances

    @cached_property
    def logs(self) -> Floats:
        """(n,) what each row's gaps add to the log determinant of the covariance matrix."""
        logs = np.zeros(len(self.missing))
        for group, spreads in self.spreads:
            logs[group.rows] = -np.linalg.slogdet(spreads)[1][group.pattern_of]
        return logs

    def uncertainty(self, labels: Indices, classes: int) -> Floats:
        """(g, q, q): the conditional covariances of the missing values, summed in each class."""
        width = len(self.precision)
        total = np.zeros(classes * width * width)
        for group, spreads in self.spreads:
            counts = np.bincount(group.pattern_of * classes + labels[group.rows])
            pairs = np.flatnonzero(counts)
            patterns, own = group.patterns[pairs // classes], pairs % classes
            cells = (own[:, None, None] * width + patterns[:, :, None]) * width + patterns[:, None, :]
            np.add.at(total, cells.ravel(), (spreads[pairs // classes] * counts[pairs, None, None]).ravel())
        return total.reshape(classes, width, width)


@dataclass(frozen=True, eq=False)
class Completion:
    """What EM expects of the training rows. Nothing is ever classified from `filled`, which knows the class."""

    filled: Floats
    uncertainty: Floats | None
    """(g, p, p): what the gaps add to a class's scatter, for each of its rows. None without gaps."""
    scatter: Scatter


def complete(values: Floats, labels: Indices, classes: int, progress: Progress = silent) -> Completion:
    """The expected scatter of classes that share a covariance matrix. `values` is (n, p), with NaN for a gap."""
    missing = np.isnan(values)
    if not missing.any():
        return Completion(values, None, scatter_of(values, labels, classes, progress))
    known = np.maximum((~missing).sum(axis=0), 1)
    # Measured from one of its own values, a constant column is exactly zero.
    origin = np.nan_to_num(values[missing.argmin(axis=0), np.arange(values.shape[1])])
    centre = origin + np.nansum(values - origin, axis=0) / known
    scale = np.sqrt(np.nansum((values - centre) ** 2, axis=0) / known)
    standard = (values - centre) / np.where(scale > 0, scale, 1.0)
    # Wide tables with scattered gaps need a matrix for nearly every row, so fewer of their rows are iterated.
    cells_each = float(np.mean(np.count_nonzero(missing[:: len(missing) // 500 + 1], axis=1) ** 2))
    few = thinned(np.arange(len(values)), int(np.clip(MOST_GAP_CELLS / max(cells_each, 1), 2_000, ROWS_ITERATED)))
    means, covariance = _estimated(standard[few], labels[few], classes, progress)

    precision, filled = inverse(covariance), values.copy()
    uncertainty = np.zeros((classes, *covariance.shape))
    for piece in pieces(len(values), values.shape[1] * min(values.shape[1], LARGE_GAP) // 16):
        progress(0, tr("Allowing for missing values"))
        gaps, own = Gaps(missing[piece]).under(precision), labels[piece]
        expected = gaps.completed(standard[piece] - means[own]) + means[own]
        np.copyto(filled[piece], centre + scale * expected, where=missing[piece])
        uncertainty += gaps.uncertainty(own, classes)
    uncertainty *= np.outer(scale, scale) / np.maximum(np.bincount(labels, minlength=classes), 1)[:, None, None]
    return Completion(filled, uncertainty, expected_scatter(filled, missing, labels, uncertainty, progress))


def expected_scatter(
    filled: Floats, missing: Flags, labels: Indices, uncertainty: Floats, progress: Progress = silent
) -> Scatter:
    plain = scatter_of(filled, labels, len(uncertainty), progress)
    measured = np.eye(len(uncertainty))[labels].T @ ~missing
    return Scatter(plain.counts, plain.means, plain.by_class + uncertainty * plain.counts[:, None, None], measured)


def _estimated(standard: Floats, labels: Indices, classes: int, progress: Progress) -> tuple[Floats, Floats]:
    """Class means and their covariance. One pseudo-sample without correlations keeps that invertible."""
    gaps, members = Gaps(np.isnan(standard)), np.eye(classes)[labels].T
    counts, unit, pooled = members.sum(axis=1), np.eye(standard.shape[1]), np.zeros_like(labels)
    means = members @ np.nan_to_num(standard) / np.maximum(members @ ~gaps.missing, 1)
    covariance = unit
    rounds = MOST_WORK / (gaps.work + len(unit) ** 3)
    for _ in range(int(np.clip(rounds, FEWEST_ROUNDS, MOST_ROUNDS))):
        progress(0, tr("Allowing for missing values"))
        conditional = gaps.under(inverse(covariance))
        deviations = conditional.completed(standard - means[labels])
        shift = members @ deviations / np.maximum(counts, 1)[:, None]
        products = deviations.T @ deviations - shift.T * counts @ shift + conditional.uncertainty(pooled, 1)[0]
        before, covariance = covariance, (products + unit) / (len(standard) + 1)
        means = means + shift
        if max(np.abs(shift).max(), np.abs(covariance - before).max()) < SETTLED:
            break
    return means, covariance

"""Normal classes with missing values (Dempster, Laird and Rubin 1977; Little and Rubin 2019, chapter 11)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.rows import pieces, thinned
from algorithms.discriminant.data.scatter import Scatter, scatter_of
from algorithms.messages import tr
from algorithms.progress import Progress, silent

MOST_ROUNDS = 50
SETTLED = 0.001
"""EM stops when no mean or covariance moves by more than this, in standard deviations."""
ROWS_ITERATED = 10_000


def inverse(matrices: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrices), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class _Group:
    """Rows that lack the same number of values."""

    rows: Indices
    patterns: Indices
    """(patterns, size): the missing variables."""
    pattern_of: Indices


class Gaps:
    """Where an (n, q) block lacks values, arranged so that each pattern is inverted once."""

    def __init__(self, missing: Flags) -> None:
        counts = missing.sum(axis=1)
        self.missing, self.measured = missing, missing.shape[1] - counts
        self._groups: list[_Group] = []
        for size in np.unique(counts[counts > 0]).tolist():
            every = np.flatnonzero(counts == size)
            for piece in pieces(len(every), size * size):
                block = missing[every[piece]]
                packed = np.ascontiguousarray(np.packbits(block, axis=1))
                keys = packed.view(f"V{packed.shape[1]}").ravel()
                _, first, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
                self._groups.append(_Group(every[piece], np.nonzero(block[first])[1].reshape(-1, size), pattern_of))

    def completed(self, precision: Floats, deviations: Floats) -> tuple[Floats, Floats]:
        """Deviations from a mean with each gap at its conditional mean, and the log determinant that the gaps add.

        The Mahalanobis distance of a completed row is that of its measured values alone.
        """
        logs = np.zeros(len(deviations))
        if not self._groups:
            return deviations, logs
        filled = np.where(self.missing, 0.0, deviations)
        pulls = filled @ precision
        for group, spreads in self._spreads(precision):
            places = group.rows[:, None], group.patterns[group.pattern_of]
            filled[places] = -np.einsum("ijk,ik->ij", spreads[group.pattern_of], pulls[places])
            logs[group.rows] = -np.linalg.slogdet(spreads)[1][group.pattern_of]
        return filled, logs

    def uncertainty(self, precision: Floats, labels: Indices, classes: int) -> Floats:
        """(g, q, q): the conditional covariances of the missing values, summed in each class."""
        width = len(precision)
        total = np.zeros(classes * width * width)
        for group, spreads in self._spreads(precision):
            pairs, counts = np.unique(group.pattern_of * classes + labels[group.rows], return_counts=True)
            patterns, own = group.patterns[pairs // classes], pairs % classes
            cells = (own[:, None, None] * width + patterns[:, :, None]) * width + patterns[:, None, :]
            total += np.bincount(cells.ravel(), (spreads[pairs // classes] * counts[:, None, None]).ravel(), len(total))
        return total.reshape(classes, width, width)

    def _spreads(self, precision: Floats) -> Iterator[tuple[_Group, Floats]]:
        for group in self._groups:
            yield group, inverse(precision[group.patterns[:, :, None], group.patterns[:, None, :]])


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
    few = thinned(np.arange(len(values)), ROWS_ITERATED)
    means, covariance = _estimated(standard[few], labels[few], classes, progress)

    gaps, precision = Gaps(missing), inverse(covariance)
    expected = gaps.completed(precision, standard - means[labels])[0] + means[labels]
    filled = np.where(missing, centre + scale * expected, values)
    counts = np.maximum(np.bincount(labels, minlength=classes), 1)
    uncertainty = gaps.uncertainty(precision, labels, classes) * np.outer(scale, scale) / counts[:, None, None]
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
    for _ in range(MOST_ROUNDS):
        progress(0, tr("Allowing for missing values"))
        precision = inverse(covariance)
        deviations = gaps.completed(precision, standard - means[labels])[0]
        shift = members @ deviations / np.maximum(counts, 1)[:, None]
        products = deviations.T @ deviations - shift.T * counts @ shift + gaps.uncertainty(precision, pooled, 1)[0]
        before, covariance = covariance, (products + unit) / (len(standard) + 1)
        means = means + shift
        if max(np.abs(shift).max(), np.abs(covariance - before).max()) < SETTLED:
            break
    return means, covariance

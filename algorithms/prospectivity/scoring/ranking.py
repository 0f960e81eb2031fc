"""A map of logits with its percentiles of area, from one histogram of all its cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from algorithms.arrays import Array, Indices
from algorithms.cache import stage
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Places, Stack
from algorithms.prospectivity.grid.fields import Field, overviews, strips
from algorithms.prospectivity.models.training_set import Learner, whole_training_set
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.threads import in_parallel

BINS = 2**18
SOFTNESS = 6.0
PLACES_AT_ONCE = 60_000


def probability(logit: Array) -> Array:
    return np.asarray(expit(logit))


@dataclass(frozen=True, eq=False)
class RankedMap:
    pyramid: tuple[Field, ...]
    """The logits, NaN outside the study area, and their overviews."""
    percentiles: Array
    """For each bin the percentage of the area in it and below; then NaN."""
    occupied: Indices

    @property
    def logit(self) -> Field:
        return self.pyramid[0]

    def percentile(self, logit: Array) -> Array:
        """100 is the best ground."""
        return np.asarray(self.percentiles[_bins(logit)])

    def cut(self, share: float) -> tuple[float, float]:
        """The logit from which about the best `share` of the area starts, and the share that it really takes."""
        taken = 1 - np.append(0, self.percentiles[self.occupied[:-1]]) / 100
        nearest = int(np.abs(taken - share).argmin())
        squashed = 2 * self.occupied[nearest] / BINS - 1
        return float(SOFTNESS * squashed / max(1 - abs(squashed), 1e-12)), float(taken[nearest])

    def success_rate(self, cells: NDArray[np.int64]) -> SuccessRateCurve:
        bins = _bins(self.logit.at(cells))
        not_higher, lower = self.percentiles[bins] / 100, np.where(bins > 0, self.percentiles[bins - 1], 0) / 100
        return SuccessRateCurve(1 - not_higher, not_higher - lower)


def rank(logit: Field, progress: Progress) -> RankedMap:
    def tally(rows: slice) -> Array:
        return np.bincount(_bins(logit[rows]).ravel(), minlength=BINS + 1)[:BINS]

    counts = sum(
        in_parallel(tally, strips(logit.shape), part(progress, 0, 0.6), tr("Ranking the cells")), np.zeros(BINS, int)
    )
    percentiles = np.append(100 * np.cumsum(counts) / counts.sum(), np.nan)
    return RankedMap(overviews(logit, part(progress, 0.6, 1)), percentiles, np.flatnonzero(counts))


def cell_by_cell(stack: Stack, score: Callable[[Places], Array], count: int, progress: Progress) -> tuple[Field, ...]:
    """A map of each of the `count` rows that `score` gives."""
    shape = stack.grid.shape
    fields = tuple(Field(shape, np.float32) for _ in range(count))

    def fill(rows: slice) -> None:
        inside = stack.inside[rows].ravel()
        strip = np.full((count, len(inside)), np.nan, np.float32)
        if inside.any():
            strip[:, inside] = score(stack.places(np.flatnonzero(inside) + rows.start * shape[1]))
        for field, values in zip(fields, strip, strict=True):
            field[rows] = values

    list(in_parallel(fill, strips(shape, max(1, PLACES_AT_ONCE // shape[1])), progress, tr("Scoring the cells")))
    return fields


@stage
def map_learner(stack: Stack, deposits: Sites | None, learner: Learner, progress: Progress = silent) -> RankedMap:
    score = learner.fit(
        whole_training_set(stack, deposits), lambda: progress(0, tr("Fitting {model}", model=learner.title))
    )
    return rank(cell_by_cell(stack, score, 1, part(progress, 0, 0.9))[0], part(progress, 0.9, 1))


def _bins(logit: Array) -> Indices:
    """Finest around zero, but with room for any logit. NaN gets the bin after the last."""
    logit = logit.astype(float)
    return np.asarray(np.fmin((logit / (SOFTNESS + np.abs(logit)) + 1) * (BINS / 2), BINS), dtype=np.intp)

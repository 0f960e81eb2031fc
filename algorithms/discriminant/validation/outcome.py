"""Answers set against the truth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.evaluation import Z_95, wilson_interval


def confusion_of(truth: Indices, answers: Indices, classes: int) -> Indices:
    """(g, g) counts, true class by answer."""
    return np.bincount(truth * classes + answers, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True, eq=False)
class Outcome:
    truth: Indices
    answers: Indices
    posteriors: Floats
    rows: Indices
    """Where each sample stands in its table, from 0."""

    @cached_property
    def confusion(self) -> Indices:
        return confusion_of(self.truth, self.answers, self.posteriors.shape[1])

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / len(self.truth))

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the largest class."""
        return float(self.confusion.sum(axis=1).max() / len(self.truth))

    @property
    def balanced_accuracy(self) -> float:
        """The mean over the classes of the share of each that is found."""
        sizes = self.confusion.sum(axis=1)
        return float(np.mean(self.confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))

    @property
    def log_loss(self) -> float:
        """The mean of -ln P(true class), with probabilities floored at 0.001."""
        return float(-np.log(np.maximum(self.posteriors[np.arange(len(self.truth)), self.truth], 0.001)).mean())

    def interval_by_runs(self, runs: Indices) -> tuple[float, float]:
        """95 %. A run down a hole counts as one sample, and uneven runs for fewer (Kish 1965)."""
        lengths = np.bincount(runs).astype(float)
        samples = float(lengths.sum() ** 2 / (lengths @ lengths))
        return wilson_interval(self.accuracy * samples, samples)

    def mean_cost(self, costs: Floats) -> float:
        return float((self.confusion * costs).sum() / len(self.truth))

    def in_cell(self, truth: int, answer: int) -> Indices:
        return np.flatnonzero((self.truth == truth) & (self.answers == answer))

    def interval(self, clusters: Indices | None = None) -> tuple[float, float]:
        """95 %. Samples of one cluster err together, so they count for fewer (Korn and Graubard 1998)."""
        samples, share = float(len(self.truth)), self.accuracy
        if clusters is not None and (count := np.count_nonzero(np.bincount(clusters))) > 1:
            from scipy.special import stdtrit

            surplus = np.bincount(clusters, (self.truth == self.answers) - share)
            variance = float(count / (count - 1) * (surplus @ surplus)) / samples**2
            # With every answer right, or every one wrong, nothing shows how independent the samples are.
            effective = share * (1 - share) / max(variance, 1e-300)
            samples = min(
                samples, effective * (Z_95 / stdtrit(count - 1, 0.975)) ** 2 if 0 < share < 1 else float(count)
            )
        return wilson_interval(share * samples, samples)

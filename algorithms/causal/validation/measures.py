"""How well held-out probabilities tell the event from the rest."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Flags, Floats
from algorithms.evaluation import Z_95

BINS = 10


@dataclass(frozen=True, eq=False)
class Tested:
    """One model's probability for each row, from the folds that did not hold that row."""

    chances: Floats
    happened: Flags
    weights: Floats

    @cached_property
    def roc(self) -> tuple[Floats, Floats]:
        """The shares of the other rows and of the events that are flagged, as the threshold falls."""
        which = np.unique(-self.chances.round(12), return_inverse=True)[1]
        others, events = (np.append(0, np.bincount(which, self.weights * it).cumsum()) for it in self._classes)
        return others / others[-1], events / events[-1]

    @cached_property
    def auc(self) -> float:
        return float(np.trapezoid(self.roc[1], self.roc[0]))

    @cached_property
    def interval(self) -> tuple[float, float]:
        """95 %, by Hanley and McNeil (1982), on the effective numbers of rows."""
        others, events = (self.weights[it].sum() ** 2 / np.sum(self.weights[it] ** 2) for it in self._classes)
        auc = self.auc
        spread = (events - 1) * (auc / (2 - auc) - auc**2) + (others - 1) * (2 * auc**2 / (1 + auc) - auc**2)
        half = Z_95 * math.sqrt(max(auc * (1 - auc) + spread, 0) / (events * others))
        return max(auc - half, 0.0), min(auc + half, 1.0)

    @cached_property
    def log_loss(self) -> float:
        of_outcome = np.where(self.happened, self.chances, 1 - self.chances)
        return float(-np.average(np.log(np.maximum(of_outcome, 1e-12)), weights=self.weights))

    @cached_property
    def brier(self) -> float:
        return float(np.average((self.chances - self.happened) ** 2, weights=self.weights))

    @cached_property
    def calibration(self) -> tuple[Floats, Floats, Floats]:
        """For each tenth of the rows by probability: the mean probability, the event rate and the rows."""
        which = np.searchsorted(np.quantile(self.chances, np.arange(1, BINS) / BINS), self.chances)
        rows = np.bincount(which, self.weights).astype(float)
        predicted, seen = (np.bincount(which, self.weights * it)[rows > 0] for it in (self.chances, self.happened))
        return predicted / rows[rows > 0], seen / rows[rows > 0], rows[rows > 0]

    def confusion(self, threshold: float) -> Floats:
        """[[events flagged, events missed], [others flagged, others passed]]"""
        cells = 2 * ~self.happened + (self.chances <= threshold)
        return np.bincount(cells, self.weights, 4).reshape(2, 2).astype(float)

    @property
    def _classes(self) -> tuple[Flags, Flags]:
        return ~self.happened, self.happened

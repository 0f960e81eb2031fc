"""Bayes' rule for normal classes, with one covariance matrix or one each (McLachlan 1992, chapters 3 and 10).

Methods take (n, p) values of all the candidates, and read only the rule's own columns.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.scatter import ROUNDING, Scatter

SINGULAR = 1e-10


@dataclass(frozen=True, eq=False)
class Metric:
    """A covariance matrix C, as the (q, q) map that turns its Mahalanobis distances into ordinary ones."""

    whitener: Floats
    log_determinant: float
    freedom: float


def metric_of(products: Floats, freedom: float) -> Metric | None:
    """From sums of squares and products; None if they are singular."""
    if freedom < len(products) or np.any(products.diagonal() <= 0):
        return None
    spread = np.sqrt(products.diagonal())
    try:
        root = np.linalg.cholesky(products / spread / spread[:, None])
    except np.linalg.LinAlgError:
        return None
    if np.any(root.diagonal() ** 2 < SINGULAR / 10):
        return None
    deviation = spread / np.sqrt(freedom)
    log_determinant = 2 * float(np.log(root.diagonal() * deviation).sum())
    return Metric(np.linalg.inv(root).T / deviation[:, None], log_determinant, freedom)


def class_metrics(scatter: Scatter, variables: Indices) -> list[Metric | None]:
    metrics = []
    for count, mean, matrix in zip(scatter.counts, scatter.means[:, variables], scatter.by_class, strict=True):
        products = matrix[variables][:, variables]
        varies = np.all(products.diagonal() > ROUNDING * count * mean**2)
        metrics.append(metric_of(products, count - 1) if varies else None)
    return metrics


@dataclass(frozen=True, eq=False)
class Rule:
    scatter: Scatter
    variables: Indices
    priors: Floats

    def scores(self, values: Floats) -> Floats:
        """(n, g) log posteriors, but for a constant in each row."""
        raise NotImplementedError

    def distances(self, values: Floats) -> Floats:
        """(n, g) squared Mahalanobis distances to the class means."""
        raise NotImplementedError

    def left_out_scores(self, values: Floats, own: Indices) -> Floats:
        """The scores that each training row, of class `own`, would get from the rule fitted without it."""
        raise NotImplementedError

    def freedoms(self) -> Floats:
        """(g,) degrees of freedom of the covariance matrix that each class is measured with."""
        raise NotImplementedError

    def typicality(self, values: Floats) -> Floats:
        """(n, g): the share of a class's new samples that would lie farther from its mean, by Hotelling's T²."""
        from scipy.special import fdtrc

        q, freedom, counts = len(self.variables), self.freedoms(), self.scatter.counts
        if not q:
            return np.ones((len(values), len(counts)))
        f = self.distances(values) * counts / (counts + 1) * (freedom - q + 1) / (q * freedom)
        tails: Floats = fdtrc(q, freedom - q + 1, f)
        return tails

    @cached_property
    def pooled(self) -> Metric:
        metric = metric_of(self.scatter.within[self.variables][:, self.variables], self.scatter.freedom)
        if metric is None:
            raise np.linalg.LinAlgError("the variables are collinear; choose them with `select`")
        return metric


class LinearRule(Rule):
    @cached_property
    def weights(self) -> Floats:
        """(q, g): C⁻¹ times the centred class means."""
        scatter, variables = self.scatter, self.variables
        spread = scatter.spread[variables, None]
        correlation = scatter.correlation[variables].take(variables, axis=1)
        return np.linalg.solve(correlation, scatter.offsets.T[variables] / spread) * (scatter.freedom / spread)

    def scores(self, values: Floats) -> Floats:
        midpoints = (self.scatter.means + self.scatter.centre)[:, self.variables] / 2
        constants = np.log(self.priors) - np.einsum("kj,jk->k", midpoints, self.weights)
        scores: Floats = values.take(self.variables, axis=1) @ self.weights + constants
        return scores

    def distances(self, values: Floats) -> Floats:
        points = (values.take(self.variables, axis=1) - self.scatter.centre[self.variables]) @ self.pooled.whitener
        means = self.scatter.offsets[:, self.variables] @ self.pooled.whitener
        squares = np.einsum("ij,ij->i", points, points)[:, None] + (means**2).sum(axis=1)
        distances: Floats = np.maximum(squares - 2 * points @ means.T, 0.0)
        return distances

    def left_out_scores(self, values: Floats, own: Indices) -> Floats:
        """Lachenbruch and Mickey's (1968) update, in units of W⁻¹."""
        freedom, rows, counts = max(1, self.scatter.freedom), np.arange(len(own)), self.scatter.counts[own]
        distances = self.distances(values) / freedom
        between = self.distances(self.scatter.means) / freedom
        leverage, factor = distances[rows, own], counts / np.maximum(counts - 1, 1)
        # A row that alone gives some variable its spread leaves nothing to divide by.
        remaining = np.maximum(1 - factor * leverage, SINGULAR)
        overlap = (distances + leverage[:, None] - between[own]) / 2
        distances += overlap**2 * (factor / remaining)[:, None]
        distances[rows, own] = factor**2 * leverage / remaining
        scores: Floats = np.log(self.priors) - distances * (freedom - (counts > 1))[:, None] / 2
        scores[rows[counts == 1], own[counts == 1]] = -np.inf
        return scores

    def freedoms(self) -> Floats:
        return np.full(len(self.priors), float(self.scatter.freedom))


class QuadraticRule(Rule):
    """A class whose own covariance matrix is singular borrows the pooled one, and is listed in `too_small`."""

    @cached_property
    def _own_metrics(self) -> list[Metric | None]:
        return class_metrics(self.scatter, self.variables)

    @property
    def too_small(self) -> list[int]:
        return [k for k, metric in enumerate(self._own_metrics) if metric is None]

    @cached_property
    def metrics(self) -> list[Metric]:
        return [metric or self.pooled for metric in self._own_metrics]

    @cached_property
    def constants(self) -> Floats:
        constants: Floats = np.log(self.priors) - np.array([metric.log_determinant for metric in self.metrics]) / 2
        return constants

    def scores(self, values: Floats) -> Floats:
        scores: Floats = self.constants - self.distances(values) / 2
        return scores

    def distances(self, values: Floats) -> Floats:
        chosen, means = values.take(self.variables, axis=1), self.scatter.means[:, self.variables]
        points = ((chosen - mean) @ metric.whitener for mean, metric in zip(means, self.metrics, strict=True))
        return np.array([np.einsum("ij,ij->i", point, point) for point in points]).T

    def left_out_scores(self, values: Floats, own: Indices) -> Floats:
        rows, distances, counts = np.arange(len(own)), self.distances(values), self.scatter.counts[own]
        scores = self.constants - distances / 2
        freedom, fewer = np.maximum(counts - 1, 1), np.maximum(counts - 2, 1)
        leverage, factor = distances[rows, own] / freedom, counts / freedom
        remaining = np.maximum(1 - factor * leverage, SINGULAR)
        shrinkage = len(self.variables) * np.log(freedom / fewer) + np.log(remaining)
        left_out = self.constants[own] - (shrinkage + fewer * factor**2 * leverage / remaining) / 2
        scores[rows, own] = np.where(counts > 1, left_out, -np.inf)
        return scores

    def freedoms(self) -> Floats:
        return np.array([metric.freedom for metric in self.metrics], dtype=float)


RULES: dict[str, type[Rule]] = {"linear": LinearRule, "quadratic": QuadraticRule}

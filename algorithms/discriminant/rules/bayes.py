"""Bayes' rule for normal classes, with one covariance matrix or one each (McLachlan 1992, chapters 3 and 10).

Methods take (n, p) values of all the candidates, and read only the rule's own columns. A sample with gaps is judged
by the marginal density of the values that it has.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.gaps import Gaps, inverse
from algorithms.discriminant.data.scatter import ROUNDING, Scatter

SINGULAR = 1e-10
STUDENT_FREEDOM = 5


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

    temperature: float = 1.0
    """Divides the scores, which calibrates the posteriors and changes no answer."""
    own_share: float = 0.0
    """How far the Student-t rule trusts each class's own spread."""
    shrinkage: float = 0.0
    """How far it draws each covariance matrix towards the pooled variances alone."""

    def on(self, variables: Indices) -> Rule:
        """The same kind of rule on other variables."""
        return replace(self, variables=variables)

    def scores(self, values: Floats) -> Floats:
        """(n, g) log posteriors, but for a constant in each row."""
        distances, log_determinants, measured = self._marginals(values)
        return self._scores(distances, log_determinants, measured[:, None])

    def left_out_scores(self, values: Floats, own: Indices) -> Floats:
        """The scores that each training row, of class `own`, would get from the rule fitted without it."""
        scatter, scores = self.scatter, np.empty((len(values), len(self.priors)))
        chosen, means, shares = self._standard(values), self._standard(scatter.means), self.own_weights
        for k in np.unique(own):
            rows, count = own == k, scatter.counts[k]
            gaps, factor = Gaps(np.isnan(chosen[rows])), count / max(count - 1, 1)
            is_own = np.arange(len(means)) == k
            own_parts = shares / np.maximum(scatter.counts - 1 - is_own, 1)
            pooled_parts = (1 - shares) / max(scatter.freedom - (count > 1), 1)
            covariances = self._mixed(own_parts, pooled_parts)
            # Without the row, each matrix loses a multiple of its residual's outer product.
            for other, loss in enumerate(factor * (1 - self.shrinkage) * (pooled_parts + own_parts * is_own)):
                precision = inverse(covariances[other])
                conditional = gaps.under(precision)
                residuals = conditional.completed(chosen[rows] - means[k])
                offsets = factor * residuals if other == k else conditional.completed(chosen[rows] - means[other])
                pulls = offsets @ precision
                remaining = np.maximum(1 - loss * _dots(residuals @ precision, residuals), SINGULAR)
                distances = _dots(pulls, offsets) + loss * _dots(pulls, residuals) ** 2 / remaining
                logs = conditional.logs + np.linalg.slogdet(covariances[other])[1] + np.log(remaining)
                scores[rows, other] = np.log(self.priors[other]) - logs / 2 - self._falloff(distances, gaps.measured)
            if count == 1:
                scores[rows, k] = -np.inf
        return scores / self.temperature

    def typicality(self, values: Floats) -> Floats:
        """(n, g): the share of a class's new samples that would lie farther from its mean."""
        if not len(self.variables):
            return np.ones((len(values), len(self.priors)))
        distances, _, measured = self._marginals(values)
        counts = self.scatter.counts
        return self._tails(distances * counts / (counts + 1), np.maximum(measured, 1)[:, None])

    @property
    def own_weights(self) -> Floats:
        """(g,) the share of each class's own covariance in the one that it is measured with."""
        return np.zeros(len(self.priors))

    @cached_property
    def covariances(self) -> Floats:
        """(g, q, q), in units of `deviations`."""
        shares, scatter = self.own_weights, self.scatter
        return self._mixed(shares / np.maximum(scatter.counts - 1, 1), (1 - shares) / max(scatter.freedom, 1))

    @cached_property
    def deviations(self) -> Floats:
        """(q,) the pooled standard deviations."""
        return self.scatter.spread[self.variables] / float(np.sqrt(max(self.scatter.freedom, 1)))

    def _mixed(self, own_parts: Floats, pooled_parts: Floats) -> Floats:
        products = self.scatter.by_class[:, self.variables[:, None], self.variables] / np.outer(
            self.deviations, self.deviations
        )
        mixed: Floats = own_parts[:, None, None] * products + pooled_parts[:, None, None] * products.sum(axis=0)
        return mixed * (1 - self.shrinkage) + self.shrinkage * np.eye(len(self.variables))

    def _standard(self, values: Floats) -> Floats:
        return (values.take(self.variables, axis=1) - self.scatter.centre[self.variables]) / self.deviations

    @cached_property
    def _inverses(self) -> tuple[Floats, Floats]:
        return inverse(self.covariances), np.linalg.slogdet(self.covariances)[1]

    def _marginals(self, values: Floats) -> tuple[Floats, Floats, Indices]:
        """(n, g) squared distances and log determinants over each row's measured values, and (n,) their number."""
        chosen, (precisions, log_determinants) = self._standard(values), self._inverses
        gaps, (distances, logs) = Gaps(np.isnan(chosen)), np.empty((2, len(precisions), len(chosen)))
        shared = None if self.own_weights.any() else gaps.under(precisions[0])
        for k, mean in enumerate(self._standard(self.scatter.means)):
            conditional = shared or gaps.under(precisions[k])
            distances[k], logs[k] = conditional.distances(chosen - mean), conditional.logs
        return np.maximum(distances.T, 0), logs.T + log_determinants, gaps.measured

    def _scores(self, distances: Floats, log_determinants: Floats, measured: Indices) -> Floats:
        scores: Floats = np.log(self.priors) - log_determinants / 2 - self._falloff(distances, measured)
        return scores / self.temperature

    def _falloff(self, distances: Floats, measured: Indices) -> Floats:
        """How far the log density falls at a squared distance."""
        return distances / 2

    def _tails(self, distances: Floats, measured: Indices) -> Floats:
        """By Hotelling's T²."""
        from scipy.special import fdtrc

        freedom = np.where(self.own_weights == 1, self.scatter.counts - 1, self.scatter.freedom)
        tails: Floats = fdtrc(
            measured, freedom - measured + 1, distances * (freedom - measured + 1) / (measured * freedom)
        )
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
        if self._has_gaps(values):
            return super().scores(values)
        midpoints = (self.scatter.means + self.scatter.centre)[:, self.variables] / 2
        constants = np.log(self.priors) - np.einsum("kj,jk->k", midpoints, self.weights)
        scores: Floats = values.take(self.variables, axis=1) @ self.weights + constants
        return scores / self.temperature

    def _has_gaps(self, values: Floats) -> bool:
        """Only with every value is the rule one straight line for each class."""
        return bool(np.isnan(values.take(self.variables, axis=1)).any())

    def distances(self, values: Floats) -> Floats:
        points = (values.take(self.variables, axis=1) - self.scatter.centre[self.variables]) @ self.pooled.whitener
        means = self.scatter.offsets[:, self.variables] @ self.pooled.whitener
        squares = np.einsum("ij,ij->i", points, points)[:, None] + (means**2).sum(axis=1)
        distances: Floats = np.maximum(squares - 2 * points @ means.T, 0.0)
        return distances

    def left_out_scores(self, values: Floats, own: Indices) -> Floats:
        """Lachenbruch and Mickey's (1968) update, in units of W⁻¹."""
        if self._has_gaps(values):
            return super().left_out_scores(values, own)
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
        return scores / self.temperature


class QuadraticRule(Rule):
    """A class whose own covariance matrix is singular borrows the pooled one, and is listed in `too_small`."""

    @cached_property
    def _own_metrics(self) -> list[Metric | None]:
        return class_metrics(self.scatter, self.variables)

    @property
    def too_small(self) -> list[int]:
        return [k for k, metric in enumerate(self._own_metrics) if metric is None]

    @property
    def own_weights(self) -> Floats:
        return np.array([metric is not None for metric in self._own_metrics], dtype=float)


class StudentRule(Rule):
    """Heavy-tailed classes, each with a covariance between its own and the pooled one (after Friedman 1989)."""

    @property
    def own_weights(self) -> Floats:
        return self.own_share * self.scatter.counts / (self.scatter.counts + len(self.variables))

    def _falloff(self, distances: Floats, measured: Indices) -> Floats:
        falloff: Floats = (STUDENT_FREEDOM + measured) / 2 * np.log1p(distances / (STUDENT_FREEDOM - 2))
        return falloff

    def _tails(self, distances: Floats, measured: Indices) -> Floats:
        from scipy.special import fdtrc

        tails: Floats = fdtrc(measured, STUDENT_FREEDOM, distances / measured * STUDENT_FREEDOM / (STUDENT_FREEDOM - 2))
        # With few samples, not knowing the spread matters more than the tails do.
        return np.maximum(tails, super()._tails(distances, measured))


def _dots(first: Floats, second: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->i", first, second)
    return dots

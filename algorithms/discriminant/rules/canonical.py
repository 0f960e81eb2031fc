"""Canonical discriminant functions: the few directions in which the classes lie farthest apart."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.scatter import Scatter
from algorithms.discriminant.rules.bayes import LinearRule
from algorithms.discriminant.selection.separation import Separation

NO_SEPARATION = 1e-13


@dataclass(frozen=True, eq=False)
class Canonical:
    """r = min(q, g - 1) functions, each with unit spread inside the classes."""

    scatter: Scatter
    variables: Indices
    eigenvalues: Floats
    coefficients: Floats
    """(q, r)"""

    @property
    def constants(self) -> Floats:
        constants: Floats = -(self.scatter.centre[self.variables] @ self.coefficients)
        return constants

    @property
    def standardised(self) -> Floats:
        return (
            self.coefficients * self.scatter.spread[self.variables, None] / float(np.sqrt(max(1, self.scatter.freedom)))
        )

    @property
    def structure(self) -> Floats:
        """(p, r): the pooled correlation of every candidate with each function."""
        return self.scatter.correlation[:, self.variables] @ self.standardised

    @property
    def centroids(self) -> Floats:
        return self.scatter.offsets[:, self.variables] @ self.coefficients

    @property
    def covariances(self) -> Floats:
        """(g, r, r): the spread of each class's scores."""
        weights = np.zeros((self.scatter.means.shape[1], len(self.eigenvalues)))
        weights[self.variables] = self.coefficients
        return weights.T @ self.scatter.by_class @ weights / np.maximum(self.scatter.counts - 1, 1)[:, None, None]

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def correlations(self) -> Floats:
        return np.sqrt(self.eigenvalues / (1 + self.eigenvalues))

    def tests(self) -> tuple[Floats, Floats, Indices, Floats]:
        """Bartlett's test of each function together with the later ones: lambda, chi-square, df and p."""
        from scipy.special import chdtrc

        q, g, earlier = len(self.variables), len(self.scatter.counts), np.arange(len(self.eigenvalues))
        logs = np.log1p(self.eigenvalues)[::-1].cumsum()[::-1]
        chi_square, freedom = (self.scatter.counts.sum() - 1 - (q + g) / 2) * logs, (q - earlier) * (g - 1 - earlier)
        return np.exp(-logs), chi_square, freedom, chdtrc(freedom, chi_square)

    def scores(self, values: Floats) -> Floats:
        return values.take(self.variables, axis=1) @ self.coefficients + self.constants


def canonical_functions(scatter: Scatter, variables: Indices, like: Canonical | None = None) -> Canonical:
    """Each function's largest standardised coefficient is positive, unless it is turned to face as in `like`."""
    freedom, means = max(1, scatter.freedom), scatter.offsets[:, variables]
    solved = LinearRule(scatter, variables, scatter.counts).weights / freedom
    values, vectors = Separation(means @ solved, scatter.counts, len(variables)).roots
    count = min(len(variables), len(values) - 1, int((values > NO_SEPARATION * max(1.0, values[-1])).sum()))
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    coefficients = solved @ vectors * np.sqrt(freedom / values)
    for axis, column in enumerate(coefficients.T):
        facing = column[np.abs(column * scatter.spread[variables]).argmax()]
        if like and axis < len(like.eigenvalues):
            facing = means @ column @ (like.centroids[:, axis] * scatter.counts)
        column *= -1 if facing < 0 else 1
    return Canonical(scatter, variables, values, coefficients)

"""How far apart a set of variables sets the classes, by each of the five criteria."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.study import Criterion

SMALLER_IS_BETTER = ("wilks", "unexplained", "none")


@cache
def class_pairs(classes: int) -> tuple[Indices, Indices]:
    first, second = np.triu_indices(classes, 1)
    return first, second


@dataclass(frozen=True)
class FTest:
    f: float
    df1: float
    df2: float

    @property
    def p(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.df1, self.df2, self.f))


@dataclass(frozen=True, eq=False)
class Separation:
    """Every criterion follows from K = M W⁻¹ M', where M (g, q) holds the centred class means.

    A variable's entry adds a term v v' to K and its removal takes one away, so the methods that take `changes`
    (g, m) and `signs` (m,) judge m such moves at once.
    """

    products: Floats
    """K, (g, g)."""
    counts: Floats
    size: int
    """q, the number of variables."""

    @cached_property
    def freedom(self) -> float:
        return float(self.counts.sum()) - len(self.counts)

    @cached_property
    def roots(self) -> tuple[Floats, Floats]:
        """The eigenvalues of W⁻¹B, rising, and for each a (g,) column of weights on the class means."""
        weights = np.sqrt(self.counts)[:, None]
        values, vectors = np.linalg.eigh(self.products * weights * weights.T)
        return np.maximum(values, 0.0), vectors * weights

    @cached_property
    def wilks(self) -> float:
        return float(np.exp(-np.log1p(self.roots[0]).sum()))

    @property
    def rao_v(self) -> float:
        return self.freedom * float(self.counts @ self.products.diagonal())

    @property
    def distances(self) -> Floats:
        """(g, g) squared Mahalanobis distances between the class means."""
        own = self.products.diagonal()
        return self.freedom * np.maximum(own + own[:, None] - 2 * self.products, 0.0)

    def rao_f(self) -> FTest:
        """The test of Wilks' lambda (Rao 1951); exact for up to two variables or three classes."""
        q, h = self.size, len(self.counts) - 1
        if not q:
            return FTest(np.nan, np.nan, np.nan)
        s = 1.0 if q * q + h * h == 5 else np.sqrt((q * q * h * h - 4) / (q * q + h * h - 5))
        df2 = float((self.counts.sum() - 1 - (q + h + 1) / 2) * s - q * h / 2 + 1)
        return FTest(float(np.expm1(np.log1p(self.roots[0]).sum() / s)) * df2 / (q * h), q * h, df2)

    def closest(self) -> tuple[int, int, float, FTest]:
        """The two closest classes, their squared distance and its test."""
        first, second = class_pairs(len(self.counts))
        distances = self.distances[first, second]
        at = int(distances.argmin())
        f = distances[at] * self._f_per_distance(np.array([self.size]))[at, 0]
        test = FTest(float(f), self.size, self.freedom - self.size + 1)
        return int(first[at]), int(second[at]), float(distances[at]), test

    def wilks_ratios(self, changes: Floats, signs: Floats) -> Floats:
        """Lambda now over lambda after each move, less one."""
        values, vectors = self.roots
        return np.maximum(signs * (1 / (1 + values) @ (vectors.T @ changes) ** 2), 1e-16 - 1)

    def rao_gains(self, changes: Floats) -> Floats:
        return self.freedom * (self.counts @ changes**2)

    def pair_distances(self, changes: Floats, signs: Floats) -> Floats:
        """(pairs, m) squared distances after each move."""
        first, second = class_pairs(len(self.counts))
        gained = self.freedom * signs * (changes[first] - changes[second]) ** 2
        return np.maximum(self.distances[first, second][:, None] + gained, 0.0)

    def after(self, criterion: Criterion, changes: Floats, signs: Floats) -> Floats:
        """The criterion's value after each move."""
        if criterion in ("wilks", "none"):
            return self.wilks / (1 + self.wilks_ratios(changes, signs))
        if criterion == "rao":
            return self.rao_v + signs * self.rao_gains(changes)
        distances = self.pair_distances(changes, signs)
        if criterion == "smallest-f":
            distances *= self._f_per_distance(self.size + signs)
        value: Floats = (4 / (4 + distances)).sum(axis=0) if criterion == "unexplained" else distances.min(axis=0)
        return value

    def _f_per_distance(self, sizes: Floats) -> Floats:
        a, b = (self.counts[side] for side in class_pairs(len(self.counts)))
        return np.outer(a * b / (a + b), (self.freedom - sizes + 1) / np.maximum(sizes * self.freedom, 1))

"""How well scores single out deposits: the success-rate curve, its area, and where it crosses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Array, Floats

MOST_DRAWN = 4_000
SHARES = np.concatenate([np.linspace(0, 0.1, 100, endpoint=False), np.linspace(0.1, 1, 181)])
"""The shares of the area at which curves are drawn."""


@dataclass(frozen=True, eq=False)
class SuccessRateCurve:
    """For each deposit, the share of the ground that scores higher, and the share that ties with it."""

    above: Floats
    tied: Floats

    @classmethod
    def among(cls, deposits: Array, ground: Array) -> SuccessRateCurve:
        ground = np.sort(ground)
        lower, not_higher = (np.searchsorted(ground, deposits, side) / len(ground) for side in ("left", "right"))
        return cls(1 - not_higher, not_higher - lower)

    @property
    def beaten(self) -> Floats:
        return 1 - self.above - self.tied / 2

    @property
    def auc(self) -> float:
        """Mann and Whitney's statistic. A library's AUC cannot place each deposit among its own fold's ground."""
        return float(self.beaten.mean())

    def within(self, share: float) -> float:
        """The share of deposits in the best `share` of the ground. Ties enter together, along a straight line."""
        return float(self.caught(share).mean())

    def caught(self, share: float) -> Floats:
        if share >= 1:
            return np.ones(self.above.shape)
        return np.asarray(np.clip((share - self.above) / np.maximum(self.tied, 1e-12), 0, 1))

    @cached_property
    def curve(self) -> Floats:
        """`within` at each of SHARES; from an even sample if there are more deposits than a plot can show."""
        step = len(self.above) // MOST_DRAWN + 1
        drawn = np.argsort(self.above)[step // 2 :: step]
        sample = SuccessRateCurve(self.above[drawn], self.tied[drawn])
        return np.array([sample.within(share) for share in SHARES])

    @property
    def crossing(self) -> float:
        """The share of deposits at which it and the share of the area add up to one (Yousefi and Carranza 2015)."""
        return float(1 - np.interp(1, SHARES + self.curve, SHARES))

"""Setting each held-out deposit against nearby ground that is just as far from the training deposits."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from algorithms.arrays import Array, Floats, Indices
from algorithms.io.gis.crs import Points

SAME_DISTANCE = 0.1
FEWEST_PEERS = 3
MOST_MATCHED = 600
"""Deposits in a fold; more would hardly narrow the interval."""


@dataclass(frozen=True, eq=False)
class Peers:
    apart: Floats
    """From each held-out deposit to the nearest training deposit, in cells."""
    deposit: Indices
    cell: Indices
    """The pairs."""

    def beaten(self, deposits: Array, ground: Array) -> Floats:
        """The share of its peers that each deposit outscores, ties counting half; NaN if it has too few."""
        wins = (np.sign(deposits[self.deposit] - ground[self.cell]) + 1) / 2
        counts, won = (np.bincount(self.deposit, each, len(deposits)) for each in (None, wins))
        return np.where(counts >= FEWEST_PEERS, won / np.maximum(counts, 1), np.nan)


def find_peers(held: Points, ground: Points, training: Points) -> Peers:
    """A peer is within d of the deposit, with its own d within a tenth of the deposit's. All are cells' centres."""
    tree, step = KDTree(training), len(held) // MOST_MATCHED + 1
    apart, ground_apart = tree.query(held)[0], tree.query(ground)[0]
    between, reach = cdist(held[::step], ground), apart[::step, None]
    deposit, cell = np.nonzero(
        (between > 0) & (between <= reach) & (np.abs(ground_apart - reach) <= SAME_DISTANCE * reach)
    )
    return Peers(apart, deposit * step, cell)

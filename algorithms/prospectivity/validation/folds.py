"""Square blocks of ground, dealt into folds for spatial cross-validation."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Indices
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.gis.crs import Points
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.cells import distance_text, round_length

BLOCKS_ACROSS = 7
FEW_DEPOSITS = 50
REPEATS, REPEATS_WITH_FEW = 3, 10
MOST_BLOCKS = 4_000_000


@dataclass(frozen=True, eq=False)
class Blocks:
    side: float
    """In cells."""
    shift: Points
    fold: NDArray[np.int8]
    """The fold of each block, as a map."""

    def block_at(self, places: Points) -> Indices:
        column, row = ((places + self.shift) // self.side).astype(np.intp).T
        return np.asarray(row * self.fold.shape[1] + column)

    def fold_at(self, places: Points) -> NDArray[np.int8]:
        return self.fold.ravel()[self.block_at(places)]


@dataclass(frozen=True, eq=False)
class Folds:
    block: float
    """The side in metres."""
    repeats: tuple[Blocks, ...]


def proposed_block(stack: Stack, deposits: Sites, folds: int) -> float:
    """A seventh of the study area's side, or less if the deposits would fall in too few blocks."""
    side, places = math.sqrt(stack.cells) / BLOCKS_ACROSS, stack.grid.centres(np.unique(deposits.used.cells))
    while side > 2 and len(np.unique(places // side, axis=0)) < min(folds, len(places)):
        side /= 1.5
    return round_length(max(side, 1, math.sqrt(2 * stack.grid.size / MOST_BLOCKS)) * stack.grid.cell)


@stage
def deal_folds(stack: Stack, deposits: Sites, block: float, folds: int, repeats: int | None, seed: int) -> Folds:
    """Blocks go, most deposits first, to the fold that has fewest; barren blocks are dealt out evenly."""
    grid, random, laid = stack.grid, np.random.default_rng(seed), list[Blocks]()
    # With few deposits, the luck of the blocks could decide the verdict.
    repeats = repeats or (REPEATS_WITH_FEW if len(np.unique(deposits.used.cells)) < FEW_DEPOSITS else REPEATS)
    side = max(block / grid.cell, 1, math.sqrt(grid.size / MOST_BLOCKS))
    shape = (int(grid.height / side) + 2, int(grid.width / side) + 2)
    for _ in range(20 * repeats):
        blocks = Blocks(side, random.random(2) * side, np.zeros(shape, np.int8))
        held = np.bincount(blocks.block_at(grid.centres(deposits.used.cells)), minlength=blocks.fold.size)
        count = min(folds, int(np.count_nonzero(held)))
        if held.sum() - held.max() < 2 - (held.sum() <= 3) or count < 2:
            continue
        order, totals, fold = random.permutation(len(held)), np.zeros(count), blocks.fold.ravel()
        order = order[np.argsort(-held[order], kind="stable")]
        for each in order[held[order] > 0]:
            fold[each] = totals.argmin()
            totals[fold[each]] += held[each]
        barren = order[held[order] == 0]
        mapped = np.isin(barren, blocks.block_at(grid.centres(stack.sample.cells)))
        fold[np.concatenate([barren[mapped], barren[~mapped]])] = np.arange(len(barren)) % count
        laid.append(blocks)
        if len(laid) == repeats:
            return Folds(side * grid.cell, tuple(laid))
    raise InputError(
        "Nearly all the deposits fall in one block of {side}, so none can be held out for a test. Choose smaller "
        "blocks or cells, or add deposits from other places.",
        side=distance_text(side * grid.cell),
    )

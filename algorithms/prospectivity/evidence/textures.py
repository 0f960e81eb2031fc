"""How much a layer varies around each cell: deposits favour contacts, gradients and disturbed ground."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from algorithms.arrays import Array, Floats
from algorithms.prospectivity.evidence.levels import Levels
from algorithms.prospectivity.grid.fields import Field

MOST_NODES, NODES_PER_RADIUS = 1_100_000, 8
"""A texture is smooth, so on a larger grid or with a longer reach it is worked out at every few cells."""
LEVELS = 200
RADII_ACROSS_VALUES, RADII_ACROSS_CLASSES = 60, 300


@dataclass(frozen=True, eq=False)
class Texture:
    layer: int
    radius: int
    """In cells."""
    step: int
    """The cells from one node to the next."""
    levels: Levels
    """Of the nodes."""

    def at(self, cells: NDArray[np.int64], width: int) -> Array:
        return self.levels.codes[cells // width // self.step, cells % width // self.step]

    def rows(self, rows: slice, width: int) -> Array:
        nodes = self.levels.codes[np.arange(rows.start, rows.stop) // self.step]
        return nodes if self.step == 1 else np.repeat(nodes, self.step, axis=1)[:, :width]


def proposed_radius(cells: int, categorical: bool) -> int:
    side = math.sqrt(cells)
    return max(1, round(side / RADII_ACROSS_CLASSES)) if categorical else max(3, round(side / RADII_ACROSS_VALUES))


def texture_of(layer: int, levels: Levels, ranks: Floats | None, radius: int) -> Texture:
    """The local variance of the levels' `ranks` or, for classes, which have none, the local density of contacts."""
    step = math.ceil(math.sqrt(math.prod(levels.codes.shape) / MOST_NODES))
    if ranks is not None:
        step = max(step, radius // NODES_PER_RADIUS)
    codes = np.array([levels.codes[row, ::step] for row in range(0, levels.codes.shape[0], step)])
    covered, side = codes < len(levels), 2 * max(1, round(radius / step)) + 1

    def blurred(values: Array) -> Array:
        once = ndimage.uniform_filter(values, side, mode="constant")
        return np.asarray(ndimage.uniform_filter(once, side, mode="constant"))

    coverage = np.maximum(blurred(covered.astype(np.float32)), 1e-6)
    if ranks is None:
        values = blurred(differing_neighbours(codes, covered)) / coverage
    else:
        centred = np.append(ranks - 0.5, 0).astype(np.float32)[codes]
        values = blurred(centred**2) / coverage - (blurred(centred) / coverage) ** 2
    # The filter's rounding noise would otherwise rank level ground.
    values = np.maximum(values, 0).round(6)
    seen = values[covered][:: int(covered.sum()) // 50_000 + 1] if covered.any() else np.zeros(1, np.float32)
    highest = np.unique(np.quantile(seen, np.arange(1, LEVELS + 1) / LEVELS, method="lower"))
    found = np.searchsorted(highest[:-1], values).astype(np.uint16)
    field = Field(codes.shape, np.uint16)
    field[0 : len(codes)] = found
    cells = np.bincount(found[covered] if covered.any() else found.ravel(), minlength=len(highest) + 1)
    return Texture(layer, radius, step, Levels(highest.astype(float), highest.astype(float), cells, field))


def differing_neighbours(codes: Array, covered: Array) -> Array:
    count = np.zeros(codes.shape, np.float32)
    for own, known, total in ((codes, covered, count), (codes.T, covered.T, count.T)):
        differs = (own[1:] != own[:-1]) & known[1:] & known[:-1]
        total[1:] += differs
        total[:-1] += differs
    return count

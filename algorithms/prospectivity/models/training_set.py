"""What a model may learn from: the whole study area, or the training blocks of one fold."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.spatial import KDTree

from algorithms.arrays import Array, Floats
from algorithms.errors import InputError
from algorithms.io.gis.crs import Points
from algorithms.messages import Message
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Places, Stack
from algorithms.prospectivity.grid.cells import distance_text, round_length
from algorithms.prospectivity.models.weights import LayerWeights, weigh_classes, weigh_values
from algorithms.prospectivity.recipes import Pattern
from algorithms.prospectivity.study import Weighting


@dataclass(frozen=True)
class Splitting:
    """How weights of evidence treat each layer."""

    patterns: tuple[Pattern, ...]
    weighting: Weighting
    unit_area: float
    """km²."""


@dataclass(frozen=True, eq=False)
class TrainingSet:
    stack: Stack
    deposits: Places
    points: Points
    """Of the deposits, as columns and rows."""
    ground: Places
    """Cells drawn evenly from the training ground."""
    non_deposits: Places | None = None
    importance: Floats | None = None
    """Of each deposit."""

    @cached_property
    def tallies(self) -> list[tuple[Floats, Floats]]:
        """For each column, the cells and the deposits at each level. A fold's cells are scaled up from the sample."""
        stack, tallies = self.stack, []
        for at, levels in enumerate(stack.columns):
            drawn, deposits = (
                np.bincount(places.codes[:, at], minlength=len(levels) + 1)[:-1].astype(float)
                for places in (self.ground, self.deposits)
            )
            whole = self.ground is stack.sample
            cells = (
                levels.cells[:-1].astype(float)
                if whole and at < len(stack.layers)
                else drawn * stack.cells / len(stack.sample)
            )
            tallies.append((cells, deposits))
        return tallies

    def weights(self, splitting: Splitting) -> list[LayerWeights]:
        units, weighting = self.stack.grid.cell_km2 / splitting.unit_area, splitting.weighting
        return [
            weigh_classes(cells * units, deposits, weighting)
            if layer.categorical
            else weigh_values(cells * units, deposits, layer.levels, pattern, weighting)
            for layer, pattern, (cells, deposits) in zip(
                self.stack.layers, splitting.patterns, self.tallies, strict=False
            )
        ]

    def background(self, buffer: float, count: int, seed: int) -> Places:
        """Up to `count` cells, drawn evenly from those with no deposit and none within `buffer` metres."""
        grid, tree = self.stack.grid, KDTree(self.points)
        order, found = np.random.default_rng(seed).permutation(len(self.ground)), np.empty(0, np.intp)
        for batch in np.split(order, [2 * count]):
            if len(found) < count:
                cells = self.ground.cells[batch]
                apart = tree.query(grid.centres(cells), distance_upper_bound=buffer / grid.cell + 1)[0] * grid.cell
                found = np.append(found, batch[(apart > buffer) & ~np.isin(cells, self.deposits.cells)])
        if len(found) < 2:
            raise InputError(
                "A buffer of {buffer} around the deposits leaves no ground to compare them with. Choose a smaller "
                "buffer or smaller cells.",
                buffer=distance_text(buffer),
            )
        return self.ground[found[:count]]


Scorer = Callable[[Places], Array]
"""Higher is more prospective."""
Pause = Callable[[], object]
"""Called now and then during a fit; it may raise to cancel."""


class Learner(Protocol):
    """A model with its settings decided. It is a frozen value, by which its test is cached."""

    @property
    def key(self) -> str:
        """Its name in the JSON."""

    @property
    def title(self) -> Message: ...

    @property
    def needs_deposits(self) -> bool: ...

    @property
    def thread_safe(self) -> bool: ...

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer: ...


def whole_training_set(stack: Stack, deposits: Sites | None, non_deposits: Sites | None = None) -> TrainingSet:
    """Without deposits it serves only a learner that needs none."""
    if deposits is None:
        return TrainingSet(stack, stack.sample[:0], np.empty((0, 2)), stack.sample)
    return TrainingSet(
        stack=stack,
        deposits=deposits.used,
        points=deposits.points,
        ground=stack.sample,
        non_deposits=non_deposits.used if non_deposits else None,
        importance=deposits.importance,
    )


def proposed_buffer(km2: float, deposits: int) -> float:
    """2 km in a district of 60,000 km², and never so wide that the buffers could take a tenth of the ground."""
    return round_length(1000 * min(math.sqrt(km2) / 120, math.sqrt(km2 / 10 / math.pi / deposits)))


def proposed_unit_area(km2: float, deposits: int) -> float:
    """The customary 1 km², or a tenth as often as needed for deposits to be rare among unit cells."""
    return float(10.0 ** min(0, math.floor(math.log10(km2 / deposits / 50))))

"""The posterior by weights of evidence, its standard deviation, and the test of conditional independence."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.fields import Field, strips
from algorithms.prospectivity.models.training_set import Splitting, whole_training_set
from algorithms.prospectivity.models.weights import LayerWeights
from algorithms.prospectivity.scoring.ranking import RankedMap, probability, rank
from algorithms.threads import in_parallel

ONE_SIDED_95 = 1.645
LEAST_RATIO = 0.85
"""Of known to predicted deposits (Bonham-Carter 1994)."""


@dataclass(frozen=True)
class Independence:
    """Agterberg and Cheng 2002, Natural Resources Research 11, 249-255."""

    deposits: int
    predicted: float
    deviation: float

    @property
    def z(self) -> float:
        return (self.predicted - self.deposits) / self.deviation

    @property
    def holds(self) -> bool:
        return self.z <= ONE_SIDED_95 and self.deposits / self.predicted >= LEAST_RATIO

    @property
    def verdict(self) -> str:
        if self.holds:
            finding = tr("the layers may be taken as independent")
        elif self.z > ONE_SIDED_95:
            finding = tr(
                "the layers overlap in what they say, which inflates these probabilities but spares the ranking"
            )
        else:
            finding = tr(
                "the layers may overlap in what they say, which inflates these probabilities but spares the ranking"
            )
        return tr(
            "Weights of evidence predict {predicted:,.1f} ± {deviation:,.1f} deposits where there are {deposits:,} "
            "(Agterberg-Cheng z = {z:.2f}): {finding}.",
            predicted=self.predicted,
            deviation=self.deviation,
            deposits=self.deposits,
            z=self.z,
            finding=finding,
        )


@dataclass(frozen=True, eq=False)
class WeightsMap:
    layers: tuple[LayerWeights, ...]
    unit_area: float
    scores: RankedMap
    """Of the chance that a unit area holds a deposit."""
    deviation: Field
    independence: Independence


@stage
def map_weights(stack: Stack, deposits: Sites, splitting: Splitting, progress: Progress = silent) -> WeightsMap:
    count, units = len(deposits.used), stack.km2 / splitting.unit_area
    if units <= count:
        raise InputError(
            "A unit area of {unit_area:g} km² gives fewer units than deposits. Choose a smaller one.",
            unit_area=splitting.unit_area,
        )
    layers, shape = whole_training_set(stack, deposits).weights(splitting), stack.grid.shape
    logit, deviation = Field(shape, np.float32), Field(shape, np.float32)
    # A combination of classes is known by the sum of their random keys.
    random = np.random.default_rng(0)
    keys = [
        random.integers(2**63, size=len(each.group) + 3, dtype=np.uint64)[np.append(each.group, -1)] for each in layers
    ]

    def respond(rows: slice) -> tuple[Array, Array, Array]:
        inside = stack.inside[rows].ravel()
        codes = [layer.levels.codes[rows].ravel() for layer in stack.layers]
        key = inside.astype(np.uint64)
        for table, column in zip(keys, codes, strict=True):
            key += np.take(table, column, mode="clip")
        combination, distinct = pd.factorize(key)
        example = np.empty(len(distinct), np.intp)
        example[combination] = np.arange(len(key))
        found = _response(stack, layers, [column[example] for column in codes], count, units)
        logit[rows], deviation[rows] = (
            np.where(inside[example], each, np.nan).astype(np.float32)[combination] for each in found
        )
        cells = np.bincount(combination) * inside[example]
        return distinct, cells @ probability(found[0])[:, None], cells * found[1]

    parts = in_parallel(respond, strips(shape), part(progress, 0, 0.7), tr("Adding up the weights"))
    seen, sums, spreads = map(np.concatenate, zip(*parts, strict=True))
    spreads = np.bincount(pd.factorize(seen)[0], spreads) * units / stack.cells
    independence = Independence(count, float(sums.sum() * units / stack.cells), math.sqrt(spreads @ spreads))
    return WeightsMap(
        layers=tuple(layers),
        unit_area=splitting.unit_area,
        scores=rank(logit, part(progress, 0.7, 1)),
        deviation=deviation,
        independence=independence,
    )


def _response(
    stack: Stack, layers: list[LayerWeights], codes: list[Array], count: int, units: float
) -> tuple[Array, Array]:
    """The logit and the posterior's standard deviation. A gap has no weight, but adds what it might have had."""
    pairs = list(zip(layers, codes, strict=True))
    logit = math.log(count / (units - count)) + sum(np.append(layer.weight, 0)[column] for layer, column in pairs)
    chance = probability(np.asarray(logit))
    variance = chance**2 * (1 / count + sum(np.append(layer.variance, 0)[column] for layer, column in pairs))
    for evidence, (layer, column) in zip(stack.layers, pairs, strict=True):
        if (gap := column == len(layer.weight)).any():
            weights, group = np.unique(layer.weight, return_inverse=True)
            shares = np.bincount(group, evidence.levels.cells[:-1]) / evidence.levels.cells[:-1].sum()
            variance[gap] += (probability(np.asarray(logit)[gap, None] + weights) - chance[gap, None]) ** 2 @ shares
    return np.asarray(logit), np.sqrt(variance)

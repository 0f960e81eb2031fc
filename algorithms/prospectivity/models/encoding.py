"""Turning evidence into a model's inputs. Whatever looks at deposits here is redone in every fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from algorithms.arrays import Array
from algorithms.prospectivity.evidence.stack import Places
from algorithms.prospectivity.models.training_set import Splitting, TrainingSet

GAP_DRAWS = 4


@dataclass(frozen=True, eq=False)
class Encoding:
    """A z-scored input for each layer and texture; NaN in a gap."""

    tables: tuple[Array | None, ...]
    """The input for each level and then for a gap; None for a layer that enters by its own values."""
    means: Array
    deviations: Array
    ordinary: Array
    """(GAP_DRAWS, d): quantiles of the covered background, in a shuffled order for each input."""

    def inputs(self, codes: Sequence[Array], values: Sequence[Array | None]) -> Array:
        """(n, d) from a column of levels, or of values where there is no table, for each layer."""
        inputs = np.empty((len(codes[0]), len(codes)), self.means.dtype, order="F")
        for at, (table, given) in enumerate(zip_longest(self.tables, values)):
            if table is not None:
                np.take(table, codes[at], out=inputs[:, at], mode="clip")
            elif given is not None:
                inputs[:, at] = (given - self.means[at]) / self.deviations[at]
        return inputs

    def of(self, places: Places) -> Array:
        return self.inputs(list(places.codes.T), list(places.values.T))

    def averaged(self, score: Callable[[Array], Array], inputs: Array) -> Array:
        """`score`, whose last axis runs over the rows. A gap takes the mean over ordinary values in its place."""
        gaps = np.isnan(inputs)
        if not gaps.any():
            return score(inputs)
        scores, gapped = score(np.where(gaps, self.ordinary[0], inputs)), np.flatnonzero(gaps.any(axis=1))
        gaps, inputs = gaps[gapped], inputs[gapped]
        others = sum(score(np.where(gaps, values, inputs)) for values in self.ordinary[1:])
        scores[..., gapped] = (scores[..., gapped] + others) / GAP_DRAWS
        return scores

    def span(self, inputs: Array) -> Array:
        columns = (np.append(inputs[:, at], () if table is None else table) for at, table in enumerate(self.tables))
        return np.array([(np.nanmin(column), np.nanmax(column)) for column in columns]).T


def encode(
    training_set: TrainingSet, barren: Places, weights: Array, ranks: bool, binary: Splitting | None = None
) -> tuple[Encoding, Array]:
    """The encoding, and the inputs of the deposits followed by those of `barren`.

    A continuous layer enters by its rank with `ranks`, or else by its values.
    """
    splits = training_set.weights(binary) if binary else None
    tables: list[Array | None] = []
    columns, sites = [], training_set.deposits + barren
    stack, count = training_set.stack, len(training_set.deposits)
    for at, (levels, (cells, deposits)) in enumerate(zip(stack.columns, training_set.tallies, strict=True)):
        table, codes = None, sites.codes[:, at]
        if stack.is_categorical(at) and not splits:
            table, column = _class_scores(cells, deposits, codes, count, np.random.default_rng(at))
        elif splits or ranks:
            known = (splits[at].weight > 0).astype(float) if splits else _mixed_ranks(levels.ranks, deposits)
            table = np.append(known, np.nan)
            column = table[codes]
        else:
            column = sites.values[:, at]
        tables.append(table)
        columns.append(column)
    raw, dtype = np.column_stack(columns), np.float32 if ranks else np.float64
    ordinary = np.column_stack([_fill_gaps(raw[:, at], count, np.random.default_rng(at)) for at in range(len(columns))])
    means = np.average(raw, axis=0, weights=weights)
    deviations = np.sqrt(weights @ (raw - means) ** 2 / max(weights.sum() - 1, 1))
    # A layer that does not vary among the sites can teach nothing.
    deviations[deviations <= 1e-12 * np.abs(means)] = np.inf
    scaled = tuple(
        None if table is None else ((table - mean) / deviation).astype(dtype)
        for table, mean, deviation in zip(tables, means, deviations, strict=True)
    )
    encoding = Encoding(
        tables=scaled,
        means=means.astype(dtype),
        deviations=deviations.astype(dtype),
        ordinary=((ordinary - means) / deviations).astype(dtype),
    )
    return encoding, ((raw - means) / deviations).astype(dtype)


def _fill_gaps(column: Array, deposits: int, random: np.random.Generator) -> Array:
    """Make gaps look like covered background, so that no model can learn a survey's outline; give its quantiles."""
    covered = np.sort(column[deposits:][~np.isnan(column[deposits:])])
    if not len(covered):
        column[:], covered = 0, np.zeros(1)

    def quantiles(count: int) -> Array:
        return random.permutation(covered[((np.arange(count) + 0.5) * len(covered) / max(count, 1)).astype(int)])

    for side in (column[:deposits], column[deposits:]):
        side[np.isnan(side)] = quantiles(int(np.isnan(side).sum()))
    return quantiles(GAP_DRAWS)


def _mixed_ranks(of_area: Array, deposits: Array) -> Array:
    """The mean of a value's rank in the area and its rank among deposits, which spreads out where deposits crowd."""
    held = deposits > 0
    among = (np.cumsum(deposits) - deposits / 2)[held] / max(deposits.sum(), 1)
    return np.asarray((of_area + np.interp(of_area, np.r_[0, of_area[held], 1], np.r_[0, among, 1])) / 2)


def _class_scores(
    cells: Array, deposits: Array, codes: Array, own: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """ln(max(k, 1) / (E + 1)) for a class with k deposits where its area would hold E; and the same for the sites.

    The first `own` sites are deposits and do not count themselves. That alone would set them a hair apart from the
    barren cells of their class, which a narrow kernel finds; so every site's score is blurred by half its error.
    """
    found = np.append(deposits, np.nan)
    expected = np.append(1 + deposits.sum() * cells / max(cells.sum(), 1), np.nan)
    others = found[codes] - (np.arange(len(codes)) < own)
    blur = random.standard_normal(len(codes)) / np.sqrt(others + 1) / 2
    return np.log(np.maximum(found, 1) / expected), np.log(np.maximum(others, 1) / expected[codes]) + blur

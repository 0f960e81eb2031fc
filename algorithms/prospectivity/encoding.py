"""Turning evidence into a model's inputs. Whatever looks at deposits here is redone in every fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.prospectivity.lesson import Lesson, Splitting
from algorithms.prospectivity.stack import Places

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Encoding:
    """A z-scored input for each layer. A gap is 0, the training mean, which favours neither class."""

    tables: tuple[Array | None, ...]
    """The input for each level and then for a gap; None for a layer that enters by its own values."""
    means: Array
    deviations: Array

    def inputs(self, codes: Sequence[Array], values: Sequence[Array | None]) -> Array:
        """(n, d) from a column of levels, or of values where there is no table, for each layer."""
        inputs = np.empty((len(codes[0]), len(codes)), self.means.dtype, order="F")
        for at, (table, given) in enumerate(zip(self.tables, values, strict=True)):
            if table is not None:
                np.take(table, codes[at], out=inputs[:, at], mode="clip")
            elif given is not None:
                inputs[:, at] = np.nan_to_num((given - self.means[at]) / self.deviations[at])
        return inputs

    def of(self, places: Places) -> Array:
        return self.inputs(list(places.codes.T), list(places.values.T))

    def span(self, inputs: Array) -> Array:
        columns = (inputs[:, at] if table is None else table for at, table in enumerate(self.tables))
        return np.array([(column.min(), column.max()) for column in columns]).T


def encode(
    lesson: Lesson, barren: Places, weights: Array, ranks: bool, binary: Splitting | None = None
) -> tuple[Encoding, Array]:
    """The encoding, and the inputs of the deposits followed by those of `barren`.

    A continuous layer enters by its percentile of area with `ranks`, or else by its values. A class with k deposits
    where its area would hold E enters as ln((k + 1) / (E + 1)); a training deposit does not count itself.
    """
    splits = lesson.weights(binary) if binary else None
    tables: list[Array | None] = []
    columns = []
    for at, (layer, (cells, deposits)) in enumerate(zip(lesson.stack.layers, lesson.tallies, strict=True)):
        own, other = lesson.deposits.codes[:, at], barren.codes[:, at]
        if splits:
            table = for_deposits = (splits[at].weight > 0).astype(float)
        elif layer.categorical:
            expected = 1 + deposits.sum() * cells / max(cells.sum(), 1)
            table, for_deposits = np.log((deposits + 1) / expected), np.log(np.maximum(deposits, 1) / expected)
        elif ranks:
            table = for_deposits = layer.levels.ranks
        else:
            tables.append(None)
            columns.append(np.concatenate([lesson.deposits.values[:, at], barren.values[:, at]]))
            continue
        tables.append(np.append(table, np.nan))
        columns.append(np.concatenate([np.append(for_deposits, np.nan)[own], np.append(table, np.nan)[other]]))
    raw, dtype = np.column_stack(columns), np.float32 if ranks else np.float64
    known = weights[:, None] * ~np.isnan(raw)
    counts = np.maximum(known.sum(axis=0), 1e-9)
    means = (known * np.nan_to_num(raw)).sum(axis=0) / counts
    deviations = np.sqrt((known * np.nan_to_num(raw - means) ** 2).sum(axis=0) / np.maximum(counts - 1, 1))
    # A layer that does not vary among the sites can teach nothing.
    deviations[deviations <= 1e-12 * np.abs(means)] = np.inf
    scaled = tuple(
        None if table is None else np.nan_to_num((table - mean) / deviation).astype(dtype)
        for table, mean, deviation in zip(tables, means, deviations, strict=True)
    )
    inputs = np.nan_to_num((raw - means) / deviations).astype(dtype)
    return Encoding(scaled, means.astype(dtype), deviations.astype(dtype)), inputs

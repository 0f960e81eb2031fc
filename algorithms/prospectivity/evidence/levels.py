"""A layer's values as numbered levels, from which ranks, weights and tables all follow by look-up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from algorithms.arrays import Array, Floats, Indices
from algorithms.errors import LimitError
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.prospectivity.evidence.layers import Aligned
from algorithms.prospectivity.grid.fields import Field, strips
from algorithms.threads import in_parallel

MOST_CLASSES = 5_000
BINS = 1_000
SLOTS = 65_000
CellsOf = Callable[[slice], Array]
EachStrip = Callable[[Callable[[slice], Any]], Iterator[Any]]
Found = tuple[Floats, Floats, Array]
"""Each level's lowest and highest value, and its cells."""


@dataclass(frozen=True, eq=False)
class Levels:
    """Each distinct value or, if a continuous layer has too many, each of a thousand bins."""

    lowest: Floats
    highest: Floats
    """Level i holds the values above highest[i-1] up to highest[i]; `lowest` is the threshold that starts it."""
    cells: NDArray[np.int64]
    """How many cells of the study area each level has; one more entry counts those with no value."""
    codes: Field
    """Each cell's level; the count of levels where it has no value or is outside the study area."""

    def __len__(self) -> int:
        return len(self.highest)

    @property
    def ranks(self) -> Floats:
        """The share of the mapped area below each level's middle."""
        cells = self.cells[:-1]
        return np.asarray((np.cumsum(cells) - cells / 2) / cells.sum())


def level(name: str, layer: Aligned, inside: Field, sample: NDArray[np.int64], progress: Progress) -> Levels:
    def cells_of(rows: slice) -> Array:
        values, within = layer.values[rows].ravel(), inside[rows].ravel()
        return values if within.all() else np.where(within, values, np.nan)

    def each_strip[T](work: Callable[[slice], T]) -> Iterator[T]:
        return in_parallel(work, strips(inside.shape), progress, tr("Ranking {name}", name=name))

    seen, codes = layer.values.at(sample), Field(inside.shape, np.uint16)
    seen = seen[~np.isnan(seen)]
    most = MOST_CLASSES if layer.categorical else BINS
    found = _by_value(cells_of, each_strip, codes, most) if len(np.unique(seen)) <= most else None
    if found is None and layer.categorical:
        raise LimitError(
            "'{name}' has over {most_classes:,} classes. If they have an order, make it continuous.",
            name=name,
            most_classes=MOST_CLASSES,
        )
    lowest, highest, cells = found or _by_bin(cells_of, each_strip, codes, _bin_edges(seen))
    total = sum(np.count_nonzero(inside[rows]) for rows in strips(inside.shape))
    return Levels(lowest, highest, np.append(cells, total - cells.sum()).astype(np.int64), codes)


def _by_value(cells_of: CellsOf, each_strip: EachStrip, codes: Field, most: int) -> Found | None:
    """Each strip numbers its own values, and is renumbered once all are known. None if there are too many."""

    def number(rows: slice) -> tuple[int, Array, Indices]:
        own, values = pd.factorize(cells_of(rows))
        own += 1
        codes[rows] = own.astype(np.uint16)
        return rows.start, values, np.bincount(own, minlength=len(values) + 1)[1:]

    distinct, numbered = np.empty(0, np.float32), {}
    for top, values, counts in each_strip(number):
        distinct, numbered[top] = np.union1d(distinct, values), (values, counts)
        if len(distinct) > most:
            return None

    def renumber(rows: slice) -> Array:
        values, counts = numbered[rows.start]
        levels = np.searchsorted(distinct, values)
        codes[rows] = np.append(len(distinct), levels).astype(np.uint16).take(codes[rows])
        return np.bincount(levels, counts, len(distinct))

    typed = _as_typed(distinct)
    return typed, typed, np.sum(list(each_strip(renumber)), axis=0)


def _by_bin(cells_of: CellsOf, each_strip: EachStrip, codes: Field, edges: Array) -> Found:
    """A value is first placed among even slots; only those in a slot with an edge need a search."""
    start, count = edges[0], len(edges) + 1
    scale = edges.dtype.type(SLOTS / max(float(edges[-1]) - float(start), 1e-30))

    def slot_of(values: Array) -> Indices:
        with np.errstate(over="ignore"):
            return np.asarray(np.fmin(np.clip((values - start) * scale, 0, SLOTS), SLOTS + 1), dtype=np.intp)

    by_slot = np.searchsorted(slot_of(edges), np.arange(SLOTS + 2)).astype(np.uint16)
    by_slot[slot_of(edges)], by_slot[-1] = count + 1, count

    def code(rows: slice) -> tuple[Indices, float, float]:
        values = cells_of(rows)
        found = by_slot.take(slot_of(values))
        unsure = np.flatnonzero(found > count)
        found[unsure] = np.searchsorted(edges, values[unsure])
        codes[rows] = found
        return np.bincount(found, minlength=count + 1)[:-1], np.fmin.reduce(values), np.fmax.reduce(values)

    tallies, lows, highs = zip(*each_strip(code), strict=True)
    bounds = _as_typed(np.r_[np.fmin.reduce(lows), edges, np.fmax.reduce(highs)].astype(edges.dtype))
    return bounds[:-1], bounds[1:], np.sum(tallies, axis=0)


def _bin_edges(seen: Array) -> Array:
    """Quantiles, closer in the tails where anomalies lie, each rounded to the digit that sets it apart."""
    seen = seen if len(seen) else np.zeros(1, seen.dtype)
    edges = np.unique(np.quantile(seen, (1 - np.cos(np.pi * np.arange(BINS) / BINS)) / 2, method="lower").astype(float))
    if len(edges) < 2:
        return edges.astype(seen.dtype)
    power = 10.0 ** np.floor(np.log10(np.minimum(np.diff(edges, prepend=-np.inf), np.diff(edges, append=np.inf))))
    rounded = np.unique((np.ceil(edges / power) * power).astype(seen.dtype))
    return np.asarray(rounded[rounded < seen.max()] if rounded[0] < seen.max() else edges[:1], dtype=seen.dtype)


def _as_typed(values: Array) -> Floats:
    """0.1 in single precision becomes 0.1, not 0.10000000149."""
    return values.astype(str).astype(float)

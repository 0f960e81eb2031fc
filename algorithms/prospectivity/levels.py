"""A layer's values as numbered levels, from which ranks, weights and tables all follow by look-up."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.errors import LimitError
from algorithms.progress import Progress, part
from algorithms.prospectivity.fields import Field
from algorithms.prospectivity.layers import Aligned
from algorithms.prospectivity.tiles import in_parallel, strips

MOST_CLASSES = 5_000
BINS = 1_000
Floats = NDArray[np.float64]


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
    seen = layer.values.at(sample)
    distinct = np.unique(seen[~np.isnan(seen)])
    exact = layer.categorical or len(distinct) <= BINS
    if exact and len(distinct) <= MOST_CLASSES:
        distinct = _distinct(layer.values, inside, part(progress, 0, 0.4), name)
    if len(distinct) > MOST_CLASSES and layer.categorical:
        raise LimitError(
            f"'{name}' has over {MOST_CLASSES:,} classes. If its values have an order, make it continuous."
        )
    exact = exact and len(distinct) <= MOST_CLASSES
    edges = distinct[:-1] if exact else _bin_edges(distinct if len(distinct) > len(seen) else seen[~np.isnan(seen)])
    codes, count = Field(inside.shape, np.uint16), min(len(edges) + 1, len(distinct))
    # NaN sorts after infinity, and so gets the code after the last level.
    search = np.append(edges, np.inf)[:count].astype(layer.values.dtype)

    def code(rows: slice) -> tuple[Floats, float, float]:
        values, lengths = _runs(layer.values, inside, rows)
        found = np.searchsorted(search, values)
        codes[rows] = np.repeat(found.astype(np.uint16), lengths)
        tally = np.bincount(found, lengths, minlength=count + 1).astype(float)
        tally[-1] -= lengths.sum() - np.count_nonzero(inside[rows])
        return tally, np.fmin.reduce(values), np.fmax.reduce(values)

    parts = in_parallel(code, strips(inside.shape), part(progress, 0.4, 1), f"Ranking {name}")
    tallies, lows, highs = zip(*parts, strict=True)
    highest = _as_typed(np.append(edges, np.fmax.reduce(highs))[:count].astype(layer.values.dtype))
    lowest = highest if exact else np.append(np.fmin.reduce(lows), highest[:-1])
    return Levels(lowest, highest, np.sum(tallies, axis=0).astype(np.int64), codes)


def _runs(values: Field, inside: Field, rows: slice) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Maps repeat a value for long stretches, and each stretch needs looking up once."""
    strip, within = values[rows].ravel(), inside[rows].ravel()
    if not within.all():
        strip = np.where(within, strip, np.nan)
    bits = strip.view(f"u{strip.itemsize}")
    starts = np.flatnonzero(np.concatenate([[True], bits[1:] != bits[:-1]]))
    return strip[starts], np.diff(starts, append=len(strip))


def _distinct(values: Field, inside: Field, progress: Progress, name: str) -> NDArray[Any]:
    """Stops early once there are too many."""
    found = np.empty(0, values.dtype)
    for more in in_parallel(
        lambda rows: np.unique(_runs(values, inside, rows)[0]), strips(inside.shape), progress, f"Ranking {name}"
    ):
        found = np.union1d(found, more[~np.isnan(more)])
        if len(found) > MOST_CLASSES:
            break
    return found


def _bin_edges(seen: NDArray[Any]) -> Floats:
    """Quantiles, closer in the tails where anomalies lie, each rounded to the digit that sets it apart."""
    edges = np.unique(np.quantile(seen, (1 - np.cos(np.pi * np.arange(BINS) / BINS)) / 2, method="lower").astype(float))
    if len(edges) < 2:
        return edges
    power = 10.0 ** np.floor(np.log10(np.minimum(np.diff(edges, prepend=-np.inf), np.diff(edges, append=np.inf))))
    rounded = np.unique((np.ceil(edges / power) * power).astype(seen.dtype))
    return np.asarray(rounded[rounded < seen.max()] if rounded[0] < seen.max() else edges[:1], dtype=float)


def _as_typed(values: NDArray[Any]) -> Floats:
    """0.1 in single precision becomes 0.1, not 0.10000000149."""
    return values.astype(str).astype(float)

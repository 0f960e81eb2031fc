"""Matching depths, or from-to samples, to the intervals of one well."""

import numpy as np

from algorithms.arrays import Flags, Floats, Indices

SLACK = 1e-9
PAIRS_AT_ONCE = 2_000_000


def best_intervals(starts: Floats, ends: Floats, tops: Floats, bases: Floats) -> Indices:
    """For each sample, the interval that it overlaps most, or -1. `tops` are sorted; a depth has start == end.

    Among equals the shorter interval wins, as the more detailed. An interval holds its top, and its base only
    where no other begins. A sample that barely touches the logged ground gets none.
    """
    first = np.searchsorted(np.maximum.accumulate(bases), starts, side="left")
    counts = np.maximum(np.searchsorted(tops, ends, side="right") - first, 0)
    best = np.full(len(starts), -1, np.intp)
    step = max(1, PAIRS_AT_ONCE // max(1, int(counts.max(initial=0))))
    for low in range(0, len(starts), step):
        some = counts[low : low + step]
        sample = np.repeat(np.arange(low, low + len(some)), some)
        interval = first[sample] + np.arange(len(sample)) - np.repeat(np.cumsum(some) - some, some)
        length, thickness = ends[sample] - starts[sample], bases[interval] - tops[interval]
        overlap = np.minimum(ends[sample], bases[interval]) - np.maximum(starts[sample], tops[interval])
        covered = np.bincount(sample - low, np.maximum(overlap, 0), len(some))[sample - low]
        enough = (overlap > SLACK) & ((2 * covered >= length - SLACK) | (2 * overlap >= thickness))
        usable = np.where(length > 0, enough, overlap >= 0)
        at_base = starts[sample] == bases[interval]
        order = np.lexsort((thickness, at_base, -overlap.round(9), sample))
        order = order[usable[order]]
        winners = order[np.unique(sample[order], return_index=True)[1]]
        best[sample[winners]] = interval[winners]
    return best


def overlapping(tops: Floats, bases: Floats) -> list[tuple[int, int]]:
    """Each interval that begins inside an earlier one, after the position of that one. `tops` are sorted."""
    reach = np.maximum.accumulate(bases)
    furthest = np.maximum.accumulate(np.where(bases == reach, np.arange(len(bases)), 0))
    inside: Flags = reach[:-1] > tops[1:] + SLACK
    return [(int(furthest[at]), int(at) + 1) for at in np.flatnonzero(inside)]

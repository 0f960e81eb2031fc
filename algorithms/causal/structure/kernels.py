"""The search's inner loops, compiled by numba. They allocate nothing and release the interpreter lock.

Rows are held as one bitset for each state, so a family's cells are ANDs and its counts are popcounts.
"""

import math
from typing import Any, NamedTuple

import numba
from numba.extending import intrinsic

from algorithms.causal.data.scores import TIE, score_of_counts

MOST_BITSET_CELLS = 256
ROWS_PER_WORD_COST = 192
"""Counting a word's 64 rows one by one costs about this many vectorised popcounts."""
INTERRUPTED = -1

# Without numba's runtime there is no reference counting, which would outweigh the short calls.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_exported: Any = numba.njit(cache=True, **_OPTIONS)
_inner: Any = numba.njit(no_cpython_wrapper=True, **_OPTIONS)


class Tallies(NamedTuple):
    """The rows, the score's constants, the constraints and scratch space."""

    bits: Any
    first_bitset: Any
    codes: Any
    sizes: Any
    n_log_n: Any
    penalty: float
    prior_rows: float
    """0 for a penalised likelihood, positive for BDeu, negative for K2."""
    most_parents: int
    most_cells: int
    allowed: Any
    required: Any
    """Both are indexed [child, parent]."""
    cells: Any
    row_cells: Any
    counts: Any
    other_counts: Any
    gains: Any
    work: Any


class Families(NamedTuple):
    """Every family scored so far, each with its improving changes of one parent, best first."""

    words: Any
    slots: Any
    keys: Any
    scores: Any
    parents: Any
    parent_counts: Any
    first_change: Any
    changes: Any
    used: Any
    trial: Any


class Ordering(NamedTuple):
    order: Any
    rank: Any
    """Twice each node's place, so that a sliding node can stand between two others."""
    family: Any
    unsettled: Any
    own_trials: Any
    other_trials: Any


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@_inner  # type: ignore[untyped-decorator]
def _overlap(left: Any, right: Any) -> int:
    total = 0
    for word in range(len(left)):
        total += _popcount(left[word] & right[word])
    return total


# numba's cache does not see a change in that other file: clear the cache after editing it.
_score: Any = _inner(score_of_counts)


@_exported  # type: ignore[untyped-decorator]
def score_changes(t: Tallies, node: int, parents: Any, parent_count: int) -> float:
    """The family's score. `t.gains` gets the gain from adding or removing each variable, or -inf."""
    states, words, rows = t.sizes[node], t.bits.shape[1], t.codes.shape[1]
    counts, other, row_cells, gains = t.counts, t.other_counts, t.row_cells, t.gains
    cells = 1
    for row in range(rows):
        row_cells[row] = 0
    for word in range(words):
        t.cells[0, word] = ~numba.uint64(0)
    for member in range(parent_count + 1):
        variable = parents[member - 1] if member else node
        column, stride = t.codes[variable], numba.uint32(cells)
        for row in range(rows):
            row_cells[row] += stride * column[row]
        size = t.sizes[variable]
        if cells * size <= MOST_BITSET_CELLS:
            for cell in range(cells * size - 1, -1, -1):
                into, old, bits = t.cells[cell], t.cells[cell % cells], t.bits[t.first_bitset[variable] + cell // cells]
                for word in range(words):
                    into[word] = old[word] & bits[word]
        cells *= size
    filled = 0
    for cell in range(cells):
        counts[cell] = _overlap(t.cells[cell], t.cells[cell]) if cells <= MOST_BITSET_CELLS else 0
        filled += counts[cell] > 0
    if cells > MOST_BITSET_CELLS:
        for row in range(rows):
            counts[row_cells[row]] += 1
    score = _score(counts[:cells], cells, states, t.n_log_n, t.penalty, t.prior_rows)
    price = t.penalty * (cells // states) * (states - 1)
    t.work[0] -= rows

    for variable in range(len(gains)):
        gains[variable] = -math.inf
        size, stride, is_parent = t.sizes[variable], states, False
        for member in range(parent_count):
            is_parent |= parents[member] == variable
            stride *= 1 if is_parent else t.sizes[parents[member]]
        if is_parent:
            if t.required[node, variable]:
                continue
            changed = cells // size
            for cell in range(changed):
                other[cell] = 0
            for cell in range(cells):
                other[cell // (stride * size) * stride + cell % stride] += counts[cell]
        else:
            changed = cells * size
            # No likelihood exceeds 1, so an addition whose price alone is below the score cannot pay.
            if not t.allowed[node, variable] or parent_count >= t.most_parents or -price * size <= score:
                continue
            if changed > t.most_cells or size == 1:
                continue
            for cell in range(changed):
                other[cell] = 0
            if cells <= MOST_BITSET_CELLS and filled * (size - 1) <= ROWS_PER_WORD_COST:
                for cell in range(cells):
                    left = counts[cell]
                    for state in range(size - 1):
                        if left:
                            found = _overlap(t.cells[cell], t.bits[t.first_bitset[variable] + state])
                            other[state * cells + cell] = found
                            left -= found
                    other[changed - cells + cell] = left
                t.work[0] -= filled * (size - 1) * rows // ROWS_PER_WORD_COST
            else:
                column, step = t.codes[variable], numba.uint64(cells)
                for row in range(rows):
                    other[step * column[row] + row_cells[row]] += 1
                t.work[0] -= rows
        t.work[0] -= 4 * changed + 30
        gains[variable] = _score(other[:changed], changed, states, t.n_log_n, t.penalty, t.prior_rows) - score
    return float(score)


@_exported  # type: ignore[untyped-decorator]
def find_family(t: Tallies, f: Families, node: int, parent_count: int) -> int:
    """The number of the family whose parents are in `f.trial`; INTERRUPTED if work or room has run out."""
    key = f.words[len(t.sizes) + node]
    for member in range(parent_count):
        key ^= f.words[f.trial[member]]
    slot = key & (len(f.slots) - 1)
    while f.slots[slot]:
        if f.keys[f.slots[slot] - 1] == key:
            return int(f.slots[slot] - 1)
        slot = (slot + 1) & (len(f.slots) - 1)
    family: int = f.used[0]
    start = end = f.first_change[family]
    if t.work[0] < 0 or family == len(f.keys) or start + len(t.sizes) > len(f.changes):
        return INTERRUPTED
    f.scores[family] = score_changes(t, node, f.trial, parent_count)
    for variable in range(len(t.sizes)):
        if t.gains[variable] > TIE:
            place = end
            while place > start and t.gains[f.changes[place - 1]] < t.gains[variable] - TIE:
                f.changes[place] = f.changes[place - 1]
                place -= 1
            f.changes[place] = variable
            end += 1
    for member in range(parent_count):
        f.parents[family, member] = f.trial[member]
    f.keys[family], f.parent_counts[family], f.first_change[family + 1] = key, parent_count, end
    f.slots[slot] = f.used[0] = family + 1
    return family


@_exported  # type: ignore[untyped-decorator]
def slide(t: Tallies, f: Families, o: Ordering, node: int, goal: int) -> int:
    """Move a node to its best place in the order, or towards `goal` if that is not -1.

    Each node that it passes, and the node itself, drops parents that now come later and then takes the best
    improving change among earlier nodes until none is left. When INTERRUPTED, nothing has changed.
    """
    home = o.rank[node] // 2
    best_place, best_gain = home, 0.0
    for side in range(2):
        step = 2 * side - 1
        own, others_gain, place = o.family[node], 0.0, home + step
        while 0 <= place < len(o.order) and (goal < 0 or (goal - place) * step >= 0):
            passed = o.order[place]
            if t.required[node, passed] or t.required[passed, node]:
                break
            o.rank[node] = 2 * place + step
            for turn in range(2):
                child, family = (node, own) if turn else (passed, o.family[passed])
                while True:
                    change = -1
                    for member in range(f.parent_counts[family]):
                        if o.rank[f.parents[family, member]] > o.rank[child]:
                            change = f.parents[family, member]
                    at = f.first_change[family]
                    while change < 0 and at < f.first_change[family + 1]:
                        if o.rank[f.changes[at]] < o.rank[child]:
                            change = f.changes[at]
                        at += 1
                    if change < 0:
                        break
                    count = 0
                    for member in range(f.parent_counts[family]):
                        f.trial[count] = f.parents[family, member]
                        count += f.trial[count] != change
                    f.trial[count] = change
                    family = find_family(t, f, child, count + (count == f.parent_counts[family]))
                    if family == INTERRUPTED:
                        o.rank[node] = 2 * home
                        return INTERRUPTED
                if turn:
                    o.own_trials[place] = own = family
                else:
                    o.other_trials[place] = family
                    others_gain += f.scores[family] - f.scores[o.family[passed]]
            gain = others_gain + f.scores[own] - f.scores[o.family[node]]
            if goal >= 0 or gain > best_gain + TIE:
                best_place, best_gain = place, gain
            place += step

    o.unsettled[node] = False
    step = 1 if best_place > home else -1
    for moved in range(abs(best_place - home) + (best_place != home)):
        place = home + moved * step
        child = node if place == best_place else o.order[place + step]
        family = o.own_trials[place] if child == node else o.other_trials[place + step]
        if family != o.family[child]:
            o.unsettled[child] = True
            for version in (family, o.family[child]):
                for member in range(f.parent_counts[version]):
                    o.unsettled[f.parents[version, member]] = True
        o.order[place], o.rank[child], o.family[child] = child, 2 * place, family
    o.rank[node] = 2 * best_place
    return 0

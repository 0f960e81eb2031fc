"""Laying rows out for the compiled kernels, and getting those compiled."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

import numpy as np

from algorithms.arrays import Codes
from algorithms.causal.data.scores import n_log_n, penalty, prior_of
from algorithms.causal.structure import kernels
from algorithms.causal.structure.constraints import Constraints
from algorithms.causal.study import Learning
from algorithms.messages import tr
from algorithms.network.graph import LARGEST_TABLE, MOST_PARENTS
from algorithms.progress import Progress

LARGEST_LEARNED_TABLE = 2**16


def lay_out(codes: Codes, sizes: Sequence[int], constraints: Constraints, learning: Learning) -> kernels.Tallies:
    count, rows = codes.shape
    small, first = codes.astype(np.uint8, order="C"), np.cumsum([0, *sizes])
    bits = np.zeros((first[-1], -(-rows // 512) * 64), dtype=np.uint8)
    for column, start, size in zip(small, first, sizes, strict=False):
        states = np.arange(size, dtype=np.uint8)[:, None]
        bits[start : start + size, : -(-rows // 8)] = np.packbits(column == states, axis=1)
    return kernels.Tallies(
        bits=bits.view(np.uint64),
        first_bitset=first.astype(np.int64),
        codes=small,
        sizes=np.array(sizes, dtype=np.int64),
        n_log_n=n_log_n(rows + 1),
        penalty=penalty(learning.score, rows) if learning.score in ("bic", "aic") else 0.0,
        prior_rows=prior_of(learning.score),
        most_parents=learning.most_parents,
        most_cells=LARGEST_LEARNED_TABLE,
        allowed=np.ascontiguousarray(constraints.allowed),
        required=np.ascontiguousarray(constraints.required),
        cells=np.empty((kernels.MOST_BITSET_CELLS, bits.shape[1] // 8), dtype=np.uint64),
        row_cells=np.empty(rows, dtype=np.uint32),
        counts=np.empty(LARGEST_TABLE, dtype=np.int32),
        other_counts=np.empty(LARGEST_TABLE, dtype=np.int32),
        gains=np.empty(count),
        work=np.zeros(1, dtype=np.int64),
    )


def no_families(count: int, room: int) -> kernels.Families:
    """`room` is a power of two. A family is known by the XOR of its members' random words."""
    return kernels.Families(
        words=np.random.default_rng(0).integers(0, 2**63, 2 * count),
        slots=np.zeros(2 * room, dtype=np.int32),
        keys=np.empty(room, dtype=np.int64),
        scores=np.empty(room),
        parents=np.empty((room, MOST_PARENTS), dtype=np.int16),
        parent_counts=np.empty(room, dtype=np.int16),
        first_change=np.zeros(room + 1, dtype=np.int64),
        changes=np.empty(room * min(count, 64), dtype=np.int16),
        used=np.zeros(1, dtype=np.int64),
        trial=np.zeros(MOST_PARENTS + 1, dtype=np.int64),
    )


def ordering_of(order: Sequence[int]) -> kernels.Ordering:
    nodes = np.array(order, dtype=np.int64)
    family, own_trials, other_trials = np.zeros((3, len(nodes)), dtype=np.int64)
    rank = 2 * np.argsort(nodes).astype(np.int64)
    return kernels.Ordering(nodes, rank, family, np.ones(len(nodes), dtype=bool), own_trials, other_trials)


def wait_for_kernels(with_order_search: bool, progress: Progress) -> None:
    """Compiling cannot be interrupted, so it runs in a thread of its own and goes on after a Cancel."""
    compiling = start_compiling(with_order_search)
    while not wait([compiling], timeout=0.05).done:
        progress(0, tr("Preparing the search (first use only)"))
    compiling.result()


@cache
def start_compiling(with_order_search: bool) -> Future[None]:
    def run() -> None:
        nothing = np.zeros((1, 1), dtype=bool)
        tallies = lay_out(np.zeros((1, 1), dtype=np.int16), (1,), Constraints(nothing, nothing), Learning())
        families = no_families(1, 1)
        kernels.score_changes(tallies, 0, families.trial, 0)
        if with_order_search:
            kernels.find_family(tallies, families, 0, 0)
            kernels.slide(tallies, families, ordering_of([0]), 0, -1)

    pool = ThreadPoolExecutor(1, "compile")
    future = pool.submit(run)
    pool.shutdown(wait=False)
    return future

"""Search over orders of the nodes (Teyssier and Koller 2005), by sliding one node at a time (Andrews et al. 2023)."""

from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np

from algorithms.arrays import Flags
from algorithms.causal.data.scores import TIE
from algorithms.causal.structure import kernels
from algorithms.causal.structure.scorer import no_families, ordering_of
from algorithms.messages import tr
from algorithms.progress import Progress

WORK_BETWEEN_REPORTS = 30_000_000
"""Work is counted in rows handled one by one, each about a nanosecond."""
RESTART_WORK = 2_000_000_000
RESTARTS_PER_NODE = 40
SLIDE_WORK, PASSING_WORK = 10_000, 60
MOST_FAMILIES = 2**20


def search_orders(tallies: kernels.Tallies, start: Flags, restarts: int | None, seed: int, progress: Progress) -> Flags:
    """Arcs [parent, child] that score at least as well as `start`.

    With `restarts` None they end after a count that grows with the nodes, or after a fixed amount of work.
    """
    search, random = _Search(tallies, start, progress), np.random.default_rng(seed)
    search.settle_all()
    planned, spent = RESTARTS_PER_NODE * len(start) if restarts is None else restarts, search.work
    for done in range(planned):
        search.fraction = max(done / planned, (search.work - spent) / RESTART_WORK if restarts is None else 0)
        if search.fraction >= 1:
            break
        search.restart(random)
    if planned:
        search.settle_all()
    return search.arcs()


class _Search:
    def __init__(self, tallies: kernels.Tallies, start: Flags, progress: Progress) -> None:
        self.tallies, self.progress, self.count = tallies, progress, len(start)
        self.work, self.fraction = 0, 0.0
        graph = nx.DiGraph(np.argwhere(start).tolist())
        graph.add_nodes_from(range(self.count))
        self.ordering = ordering_of(list(nx.lexicographical_topological_sort(graph)))
        self.room = min(MOST_FAMILIES, 2 ** (4096 * self.count).bit_length())
        self._adopt(start)

    def arcs(self) -> Flags:
        arcs = np.zeros((self.count, self.count), dtype=bool)
        for node in range(self.count):
            arcs[self._parents(node), node] = True
        return arcs

    def settle_all(self) -> None:
        """Slide every node until a whole round gains nothing."""
        before = -np.inf
        while (score := self._score()) > before + TIE:
            before = score
            self.ordering.unsettled[:] = True
            self._settle(make_room=True)

    def restart(self, random: np.random.Generator) -> None:
        """Turn a few neighbouring arcs round, settle again, and go back if the score has fallen."""
        self._make_room()
        ordering, score = self.ordering, self._score()
        saved = [array.copy() for array in ordering[:3]]
        node = int(random.integers(self.count))
        for _ in range(random.integers(1, 7)):
            neighbours = self._neighbours(node)
            other = int(
                neighbours[random.integers(len(neighbours))] if len(neighbours) else random.integers(self.count)
            )
            self._slide(node, int(ordering.rank[other]) // 2)
            node = other
        self._settle(make_room=False, random=random)
        if self._score() < score - TIE:
            for array, old in zip(ordering, saved, strict=False):
                array[:] = old

    def _settle(self, make_room: bool, random: np.random.Generator | None = None) -> None:
        while (waiting := np.flatnonzero(self.ordering.unsettled)).size:
            for node in (waiting if random is None else random.permutation(waiting)).tolist():
                if make_room:
                    self._make_room()
                self._slide(node, -1)

    def _slide(self, node: int, goal: int) -> None:
        self.work += SLIDE_WORK + PASSING_WORK * self.count
        if self._finish(lambda: kernels.slide(self.tallies, self.families, self.ordering, node, goal)) < 0:
            self.ordering.unsettled[node] = False

    def _finish(self, step: Callable[[], int]) -> int:
        """Repeat a step until it is through; the families that it scored before an interruption are kept."""
        while True:
            self.progress(self.fraction, tr("Searching for a better graph"))
            self.tallies.work[0] = WORK_BETWEEN_REPORTS
            outcome, left = step(), int(self.tallies.work[0])
            self.work += WORK_BETWEEN_REPORTS - left
            if outcome != kernels.INTERRUPTED or left >= 0:
                return outcome

    def _make_room(self) -> None:
        used = self.families.used[0]
        if 2 * used > self.room or 2 * self.families.first_change[used] > len(self.families.changes):
            self._adopt(self.arcs())

    def _adopt(self, arcs: Flags) -> None:
        self.families = families = no_families(self.count, self.room)
        for node in range(self.count):
            parents = np.flatnonzero(arcs[:, node])
            families.trial[: len(parents)] = parents
            self.ordering.family[node] = self._finish(
                partial(kernels.find_family, self.tallies, families, node, len(parents))
            )

    def _score(self) -> float:
        return float(self.families.scores[self.ordering.family].sum())

    def _parents(self, node: int) -> np.ndarray:
        family = self.ordering.family[node]
        parents: np.ndarray = self.families.parents[family, : self.families.parent_counts[family]]
        return parents

    def _neighbours(self, node: int) -> np.ndarray:
        parents, counts = self.families.parents[self.ordering.family], self.families.parent_counts[self.ordering.family]
        is_child = ((parents == node) & (np.arange(parents.shape[1]) < counts[:, None])).any(axis=1)
        return np.concatenate([self._parents(node), np.flatnonzero(is_child)])

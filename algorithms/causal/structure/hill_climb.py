"""Steepest-ascent search over single changes to the graph."""

import numpy as np

from algorithms.arrays import Flags
from algorithms.causal.data.scores import TIE
from algorithms.causal.structure import kernels
from algorithms.messages import tr
from algorithms.progress import Progress


def climb(tallies: kernels.Tallies, progress: Progress, start: Flags | None = None) -> Flags:
    """The arcs, indexed [parent, child].

    Of equal moves the first wins: additions, then removals, then reversals, each by parent and then child.
    """
    count = len(tallies.sizes)
    arcs: Flags = (tallies.required.T if start is None else start).copy()
    gains = np.empty((count, count))

    def rescore(child: int) -> None:
        parents = np.flatnonzero(arcs[:, child])
        kernels.score_changes(tallies, child, parents, len(parents))
        gains[:, child] = tallies.gains

    for node in range(count):
        progress(0.2 * node / count, tr("Scoring arcs"))
        rescore(node)
    above, steps = _ancestors(arcs), 0
    while True:
        steps += 1
        progress(0.2 + 0.8 * steps / (steps + count), tr("Climbing"))
        tails, heads = np.divmod(np.flatnonzero(arcs), count)
        additions = np.where(arcs | above, -np.inf, gains).ravel()
        removals = gains[tails, heads]
        reversals = removals + gains[heads, tails]
        for arc in np.flatnonzero(reversals > TIE):
            if above[arcs[:, heads[arc]], tails[arc]].any():
                reversals[arc] = -np.inf
        moves = np.concatenate([additions, removals, reversals])
        if (best := moves.max()) <= TIE:
            return arcs
        move = int(np.argmax(moves >= best - TIE))
        if move < count**2:
            tail, head = divmod(move, count)
            arcs[tail, head] = True
            _extend(above, tail, head)
        else:
            reverses, which = divmod(move - count**2, len(tails))
            tail, head = int(tails[which]), int(heads[which])
            arcs[tail, head], arcs[head, tail] = False, reverses
            above = _ancestors(arcs)
            rescore(tail)
        rescore(head)


def _ancestors(arcs: Flags) -> Flags:
    """Indexed [node, ancestor]."""
    above = np.zeros(arcs.shape, dtype=bool)
    waiting, done = arcs.sum(axis=0), np.zeros(len(arcs), dtype=bool)
    while (ready := np.flatnonzero((waiting == 0) & ~done)).size:
        for node in ready:
            above[node] = above[arcs[:, node]].any(axis=0) | arcs[:, node]
        done[ready] = True
        waiting -= arcs[ready].sum(axis=0)
    return above


def _extend(above: Flags, tail: int, head: int) -> None:
    below, upper = above[:, head].copy(), above[tail].copy()
    below[head] = upper[tail] = True
    above[below] |= upper

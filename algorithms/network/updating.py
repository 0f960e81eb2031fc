"""An expert's tables, updated from cases with blanks by expectation-maximisation (Lauritzen 1995)."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from algorithms.arrays import Codes, Floats
from algorithms.messages import tr
from algorithms.network.derivatives import batches, differentiate, upstream_of
from algorithms.network.expansion import for_inference
from algorithms.network.graph import Network
from algorithms.progress import Progress

MOST_ROUNDS = 200
SETTLED = 1e-7


def updated(network: Network, codes: Codes, experience: Mapping[int, float], progress: Progress) -> tuple[Network, int]:
    """Each row of the tables of the nodes in `experience` counts as that many cases already seen.

    Also gives the number of cases that the network holds impossible, which are left out.
    """
    distinct, repeats = np.unique(codes, axis=1, return_counts=True)
    known = np.flatnonzero((distinct >= 0).any(axis=1)).tolist()
    current = for_inference(network)
    nodes = upstream_of(current, known)
    learning, impossible = [node for node in experience if node in nodes], 0
    for done in range(MOST_ROUNDS if learning else 0):
        counts: dict[int, Floats] = {node: experience[node] * network.tables[node] for node in learning}
        impossible = 0
        for cases in batches(current, nodes, len(repeats)):
            progress(done / (done + 10), tr("Updating from the cases"))
            evidence = {node: _likelihood(distinct[node, cases], network.sizes[node]) for node in known}
            slopes = differentiate(current, nodes, evidence)
            impossible += int(repeats[cases][slopes.total == 0].sum())
            weights = repeats[cases] / np.where(slopes.total > 0, slopes.total, np.inf)
            for node in learning:
                counts[node] += slopes.joint(node) @ weights
        tables = {node: count / count.sum(axis=-1, keepdims=True) for node, count in counts.items()}
        moved = max(float(np.abs(table - current.tables[node]).max()) for node, table in tables.items())
        current = replace(current, tables=tuple(tables.get(node, old) for node, old in enumerate(current.tables)))
        if moved < SETTLED:
            break
    final = (current.tables[node] if node in learning else old for node, old in enumerate(network.tables))
    return replace(network, tables=tuple(final)), impossible


def _likelihood(states: Codes, size: int) -> Floats:
    return np.asarray(((np.arange(size)[:, None] == states) | (states < 0)).astype(float))

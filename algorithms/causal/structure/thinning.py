"""Keeping a learned graph within what exact inference can do."""

from collections.abc import Sequence
from functools import cache

import networkx as nx
import numpy as np

from algorithms.arrays import Flags
from algorithms.causal.data.records import Records
from algorithms.causal.data.scores import family_score
from algorithms.messages import tr
from algorithms.network.triangulation import LARGEST_CLIQUE, EliminationPlan, as_set, members, plan_elimination
from algorithms.progress import Progress

LARGEST_STEP = 2**13
"""Entries of one step upstream of the outcome, where thousands of questions are asked."""
OUTCOME_ALLOWANCE = 16
"""A step may also be this many times the outcome's own table, which is never thinned."""
ARCS_AT_ONCE = 4


def within_reach(arcs: Flags, records: Records, *, kept: Flags, progress: Progress) -> Flags:
    """The arcs, indexed [parent, child], without the weakest of those that make the largest step too large."""
    outcome, arcs, kept = records.outcome, arcs.copy(), kept.copy()
    if outcome is None:
        return arcs
    kept[:, outcome] = True
    own = records.sizes[outcome] * np.prod(np.array(records.sizes)[arcs[:, outcome]], dtype=float)
    limit = min(LARGEST_CLIQUE, max(LARGEST_STEP, OUTCOME_ALLOWANCE * own))

    @cache
    def score(child: int, parents: tuple[int, ...]) -> float:
        return family_score(records.counts((*parents, child)), "bic")

    def worth(arc: tuple[int, int]) -> float:
        parents = tuple(np.flatnonzero(arcs[:, arc[1]]).tolist())
        return score(arc[1], parents) - score(arc[1], tuple(it for it in parents if it != arc[0]))

    while True:
        progress(0.5, tr("Keeping the graph within reach of exact inference"))
        graph = nx.DiGraph(np.argwhere(arcs).tolist())
        graph.add_node(outcome)
        upstream = sorted({outcome, *nx.ancestors(graph, outcome)})
        plan = _plan(arcs, upstream, records.sizes)
        if max(plan.entries) <= limit:
            return arcs
        crowded = set(members(plan.cliques[plan.entries.index(max(plan.entries))]))
        loose = [arc for arc in graph.subgraph(upstream).edges if not kept[arc]]
        if not loose:
            return arcs
        for arc in sorted([arc for arc in loose if crowded & set(arc)] or loose, key=worth)[:ARCS_AT_ONCE]:
            arcs[arc] = False


def _plan(arcs: Flags, nodes: Sequence[int], sizes: tuple[int, ...]) -> EliminationPlan:
    return plan_elimination(tuple(as_set([*np.flatnonzero(arcs[:, node]).tolist(), node]) for node in nodes), sizes)

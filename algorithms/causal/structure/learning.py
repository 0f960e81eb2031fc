"""Learning the graph from the records, and how often each arc comes back on resampled records."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Flags, Floats
from algorithms.cache import stage
from algorithms.causal.data.records import Records
from algorithms.causal.data.scores import family_score
from algorithms.causal.structure.constraints import Constraints, constraints_of
from algorithms.causal.structure.factors import choose_factors
from algorithms.causal.study import Learning
from algorithms.messages import tr
from algorithms.network.graph import Arc
from algorithms.network.triangulation import LARGEST_CLIQUE, EliminationPlan, as_set, members, plan_elimination
from algorithms.progress import Progress, during, part, silent

LARGEST_STEP = 2**13
"""Entries of one step upstream of the outcome, where thousands of questions are asked."""
LARGEST_STEP_ELSEWHERE = 2**20
OUTCOME_ALLOWANCE = 16
"""A step may also be this many times the outcome's own table, which is never thinned."""
ARCS_AT_ONCE = 4
MOST_ROWS_ORDERED = 100_000
"""Of a longer table, a sample gives the order search its graph, from which a hill climb on all rows goes on."""


@stage
def learn_arcs(
    records: Records, learning: Learning, seed: int, progress: Progress = silent
) -> tuple[tuple[Arc, ...], int]:
    """The arcs, and how many more were dropped to keep inference exact."""
    constraints = constraints_of(records, learning)
    arcs = _search(
        records.training,
        sizes=records.sizes,
        outcome=records.outcome,
        constraints=constraints,
        learning=learning,
        seed=seed,
        weights=records.weights,
        for_event=records.for_event,
        progress=part(progress, 0, 0.9),
    )
    found, arcs = (
        int(arcs.sum()),
        _within_reach(arcs, records, kept=constraints.required.T, progress=part(progress, 0.9, 1)),
    )
    named = tuple((records.names[parent], records.names[child]) for child, parent in np.argwhere(arcs.T))
    return named, found - len(named)


@stage
def arc_support(
    records: Records, learning: Learning, resamples: int, seed: int, progress: Progress = silent
) -> dict[Arc, float]:
    """The share of bootstrap resamples whose hill climb holds each arc (Friedman et al. 1999)."""
    random, constraints = np.random.default_rng(seed), constraints_of(records, learning)
    climbing, (count, rows) = learning.edit(search="hill-climb"), records.training.shape
    found: Counter[Arc] = Counter()
    for done in range(resamples):
        report = during(progress, done / resamples, tr("Measuring the support for each arc"))
        # Ties go to the earlier column, so a fixed order would pass for evidence of direction.
        order = random.permutation(count)
        drawn = random.integers(rows, size=rows)
        codes = np.asarray(records.training[order].take(drawn, axis=1))
        outcome = None if records.outcome is None else order.tolist().index(records.outcome)
        arcs = _search(
            codes,
            sizes=[records.sizes[at] for at in order],
            outcome=outcome,
            constraints=constraints.reordered(order),
            learning=climbing,
            seed=seed,
            weights=None if records.weights is None else records.weights[drawn],
            for_event=records.for_event,
            progress=report,
        )
        found.update((records.names[parent], records.names[child]) for parent, child in order[np.argwhere(arcs)])
    return {arc: times / resamples for arc, times in found.items()}


def _search(
    codes: Codes,
    sizes: Sequence[int],
    outcome: int | None,
    constraints: Constraints,
    learning: Learning,
    seed: int,
    weights: Floats | None,
    for_event: bool,
    progress: Progress,
) -> Flags:
    # These load numba, which nothing else needs.
    from algorithms.causal.structure.hill_climb import climb
    from algorithms.causal.structure.order_search import search_orders
    from algorithms.causal.structure.scorer import lay_out, wait_for_kernels

    wait_for_kernels(learning.search == "order", progress)
    searched = codes if weights is None else _drawn_by_weight(codes, weights, seed)
    some, rows = searched, searched.shape[1]
    if learning.search == "order" and rows > MOST_ROWS_ORDERED:
        some = searched[:, np.sort(np.random.default_rng(seed).choice(rows, MOST_ROWS_ORDERED, replace=False))]
    tallies = lay_out(some, sizes, constraints, learning)
    arcs = climb(tallies, part(progress, 0, 0.2))
    if learning.search == "order":
        arcs = search_orders(tallies, arcs, learning.restarts, seed, part(progress, 0.2, 0.8))
    if some is not searched:
        arcs = climb(lay_out(searched, sizes, constraints, learning), part(progress, 0.8, 0.9), start=arcs)
    if outcome is None or learning.outcome_table == "full":
        return arcs
    graph = nx.DiGraph(np.argwhere(arcs).tolist())
    later = nx.descendants(graph, outcome) if outcome in graph else set()
    candidates = [at for at in np.flatnonzero(constraints.allowed[outcome]).tolist() if at not in later]
    parents = choose_factors(
        codes,
        sizes=sizes,
        outcome=outcome,
        candidates=candidates,
        required=np.flatnonzero(constraints.required[outcome]).tolist(),
        of_full_table=np.flatnonzero(arcs[:, outcome]).tolist(),
        learning=learning,
        weights=weights,
        for_event=for_event,
        progress=part(progress, 0.9, 1),
    )
    arcs[:, outcome] = np.isin(np.arange(len(arcs)), parents)
    return arcs


def _drawn_by_weight(codes: Codes, weights: Floats, seed: int) -> Codes:
    """The search counts whole rows, so each stands as often as its weight says, rounded up or down by lot."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(weights))
    times = np.diff(np.floor(np.cumsum(weights[order]) + random.random()), prepend=0)
    return codes.take(np.repeat(order, times.astype(np.intp)), axis=1)


def _within_reach(arcs: Flags, records: Records, *, kept: Flags, progress: Progress) -> Flags:
    """The arcs, indexed [parent, child], without the weakest of those that make the largest step too large."""
    outcome, arcs, kept = records.outcome, arcs.copy(), kept.copy()
    everything = list(range(len(arcs)))

    @cache
    def score(child: int, parents: tuple[int, ...]) -> float:
        return family_score(records.counts((*parents, child)), "bic")

    def worth(arc: tuple[int, int]) -> float:
        parents = tuple(np.flatnonzero(arcs[:, arc[1]]).tolist())
        return score(arc[1], parents) - score(arc[1], tuple(it for it in parents if it != arc[0]))

    def thin(nodes_of: Callable[[], list[int]], limit: float) -> None:
        while max((plan := _plan(arcs, nodes := nodes_of(), records.sizes)).entries) > limit:
            progress(0.5, tr("Keeping the graph within reach of exact inference"))
            crowded = set(members(plan.cliques[plan.entries.index(max(plan.entries))]))
            free = arcs & ~kept
            loose = [(tail, head) for head in nodes for tail in np.flatnonzero(free[:, head]).tolist()]
            if not loose:
                return
            for arc in sorted([arc for arc in loose if crowded & set(arc)] or loose, key=worth)[:ARCS_AT_ONCE]:
                arcs[arc] = False

    if outcome is None:
        thin(lambda: everything, LARGEST_CLIQUE)
        return arcs
    kept[:, outcome] = True
    own = records.sizes[outcome] * np.prod(np.array(records.sizes)[arcs[:, outcome]], dtype=float)
    thin(lambda: _upstream(arcs, outcome), min(LARGEST_CLIQUE, max(LARGEST_STEP, OUTCOME_ALLOWANCE * own)))
    thin(lambda: everything, min(LARGEST_CLIQUE, max(LARGEST_STEP_ELSEWHERE, OUTCOME_ALLOWANCE * own)))
    return arcs


def _upstream(arcs: Flags, outcome: int) -> list[int]:
    graph = nx.DiGraph(np.argwhere(arcs).tolist())
    graph.add_node(outcome)
    return sorted({outcome, *nx.ancestors(graph, outcome)})


def _plan(arcs: Flags, nodes: Sequence[int], sizes: tuple[int, ...]) -> EliminationPlan:
    return plan_elimination(tuple(as_set([*np.flatnonzero(arcs[:, node]).tolist(), node]) for node in nodes), sizes)


def prepare_search() -> None:
    """Start compiling the search in the background, so that it is ready sooner."""
    from algorithms.causal.structure.scorer import start_compiling

    start_compiling(False)
    start_compiling(True)

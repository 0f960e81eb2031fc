"""Learning the graph from the records, and how often each arc comes back on resampled records."""

from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Flags, Floats
from algorithms.cache import stage
from algorithms.causal.data.records import Records
from algorithms.causal.structure.constraints import Constraints, constraints_of
from algorithms.causal.structure.factors import choose_factors
from algorithms.causal.structure.thinning import within_reach
from algorithms.causal.study import Learning
from algorithms.messages import tr
from algorithms.network.graph import Arc
from algorithms.progress import Progress, during, part, silent


@stage
def learn_arcs(records: Records, learning: Learning, seed: int, progress: Progress = silent) -> tuple[Arc, ...]:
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
    arcs = within_reach(arcs, records, kept=constraints.required.T, progress=part(progress, 0.9, 1))
    return tuple((records.names[parent], records.names[child]) for child, parent in np.argwhere(arcs.T))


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
    tallies = lay_out(codes, sizes, constraints, learning)
    arcs = climb(tallies, part(progress, 0, 0.2))
    if learning.search == "order":
        arcs = search_orders(tallies, arcs, learning.restarts, seed, part(progress, 0.2, 0.9))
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


def prepare_search() -> None:
    """Start compiling the search in the background, so that it is ready sooner."""
    from algorithms.causal.structure.scorer import start_compiling

    start_compiling(False)
    start_compiling(True)

"""Learning the graph from the records, and how often each arc comes back on resampled records."""

from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Flags
from algorithms.cache import stage
from algorithms.causal.data.counting import tally
from algorithms.causal.data.records import Records
from algorithms.causal.data.scores import TIE, family_score, penalty
from algorithms.causal.structure.additive import choose_parents
from algorithms.causal.structure.constraints import Constraints, constraints_of
from algorithms.causal.study import Learning, Score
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
        progress=progress,
    )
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
        codes = np.asarray(records.training[order].take(random.integers(rows, size=rows), axis=1))
        outcome = None if records.outcome is None else order.tolist().index(records.outcome)
        arcs = _search(
            codes,
            sizes=[records.sizes[at] for at in order],
            outcome=outcome,
            constraints=constraints.reordered(order),
            learning=climbing,
            seed=seed,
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
    required, price = np.flatnonzero(constraints.required[outcome]).tolist(), penalty(learning.score, codes.shape[1])
    parents, score = choose_parents(
        codes,
        sizes=sizes,
        outcome=outcome,
        candidates=candidates,
        required=required,
        most=learning.most_parents,
        penalty=price,
        progress=part(progress, 0.9, 1),
    )
    full = tally(codes, [*np.flatnonzero(arcs[:, outcome]).tolist(), outcome], sizes)
    if learning.outcome_table == "additive" or score > family_score(full, form_score(learning)) + TIE:
        arcs[:, outcome] = np.isin(np.arange(len(arcs)), parents)
    return arcs


def form_score(learning: Learning) -> Score:
    """What decides between a full and an additive table. BDeu and K2 have no additive form, so BIC stands in."""
    return "aic" if learning.score == "aic" else "bic"


def prepare_search() -> None:
    """Start compiling the search in the background, so that it is ready sooner."""
    from algorithms.causal.structure.scorer import start_compiling

    start_compiling(False)
    start_compiling(True)

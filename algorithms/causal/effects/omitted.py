"""The columns that could have been direct factors and are not, each with its rates adjusted for those that are."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Floats
from algorithms.cache import stage
from algorithms.causal.data.counting import distinct_rows
from algorithms.causal.data.scores import penalty
from algorithms.causal.structure.additive import MOST_COEFFICIENTS, fit_rows
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.study import AFTER_EVENT
from algorithms.messages import tr
from algorithms.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Omitted:
    name: str
    states: tuple[str, ...]
    rows: Floats
    plain_rates: Floats
    adjusted_rates: Floats
    """The event rate if every row had the state and kept its direct factors, by an additive table."""
    gain: float
    """The change in the BIC of that table from adding the column."""


@stage
def omitted_factors(
    model: FittedNetwork, outcome: int, event: tuple[int, ...], progress: Progress = silent
) -> tuple[Omitted, ...]:
    """Nearest to being chosen first. If the outcome has no parents, these are plain associations."""
    records = model.records
    if records is None or outcome not in model.fits:
        return ()
    parents, codes = list(model.fits[outcome].members[:-1]), records.training
    later = nx.descendants(model.network.graph, outcome) if parents else set()
    candidates = [
        node
        for node, tier in enumerate(records.tiers)
        if node not in (*parents, outcome, *later) and tier != AFTER_EVENT
    ]
    sizes, price = [records.sizes[parent] for parent in parents], penalty("bic", records.counts([outcome]).sum())
    combinations, which = distinct_rows(codes[parents])
    happened: Codes = np.isin(codes[outcome], event).astype(np.int16)
    counts = (
        np.bincount(2 * which + happened, records.weights, minlength=2 * combinations.shape[1])
        .reshape(-1, 2)
        .astype(float)
    )
    if not candidates or sum(sizes) > MOST_COEFFICIENTS:
        return ()
    base, found = fit_rows(list(combinations), sizes, counts, None), []
    for done, node in enumerate(candidates):
        progress(done / len(candidates), tr("Checking the factors left out"))
        size = records.sizes[node]
        split = np.bincount(
            2 * (which * size + codes[node]) + happened, records.weights, minlength=counts.size * size
        ).reshape(-1, 2)
        combination, state = np.divmod(seen := np.flatnonzero(split.any(axis=1)), size)
        wider = fit_rows(
            [*combinations[:, combination], state], [*sizes, size], split[seen].astype(float), base.coefficients
        )
        odds, starts = wider.coefficients[:, 0], np.cumsum([1, *sizes])
        held = odds[0] + odds[combinations + starts[:-1, None]].sum(axis=0)
        chances = np.exp(-np.logaddexp(0, -held - odds[starts[-1] :, None]))
        adjusted = chances @ counts.sum(axis=1) / counts.sum()
        by_state = split.reshape(-1, size, 2).sum(axis=0)
        rows = by_state.sum(axis=1).astype(float)
        plain = by_state[:, 1] / np.where(rows > 0, rows, np.nan)
        gain = wider.score(price) - base.score(price)
        found.append(
            Omitted(
                name=records.names[node],
                states=model.network.states[node],
                rows=rows,
                plain_rates=plain,
                adjusted_rates=adjusted,
                gain=gain,
            )
        )
    return tuple(sorted(found, key=lambda omitted: -omitted.gain))

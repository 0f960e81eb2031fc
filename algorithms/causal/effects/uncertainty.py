"""How far the mean influences could move: on resampled records, and with undecided arcs turned round.

Both give, for each factor, bounds (2, THETAS) on the change from the estimate, so that moving theta needs no work.
"""

import itertools
import math
import warnings
from collections.abc import Hashable
from dataclasses import replace

import networkx as nx
import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.cache import stage
from algorithms.causal.effects.explanation import Explanation, Factor
from algorithms.causal.effects.influence import THETAS, Subjects, influence_of, weighted_mean
from algorithms.causal.effects.safest import refitted, resampled_counts
from algorithms.causal.structure.directions import Parents, equivalent_graphs
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.messages import tr
from algorithms.network.graph import Network
from algorithms.network.paths import mediators_of
from algorithms.progress import Progress, during, silent

CASES_PER_RESAMPLE = 40
CASES_PER_GRAPH = 400
MOST_GRAPHS = 64
TABLE_ENTRIES_AT_ONCE = 4_000_000

Bounds = dict[int, Floats]


@stage
def bootstrap_bounds(
    model: FittedNetwork, explanation: Explanation, resamples: int, seed: int, progress: Progress = silent
) -> Bounds:
    """The 95 % percentile interval, with the graph held and both the tables and the explained cases resampled.

    The change that new tables bring is measured on a few cases of each resample, which widens the interval a little.
    """
    network, subjects, random = model.network, explanation.subjects, np.random.default_rng(seed)
    upstream = [subjects.outcome, *sorted(nx.ancestors(network.graph, subjects.outcome))]
    counted = [node for node in (upstream if explanation.reading == "causal" else model.fits) if model.is_counted(node)]
    if model.records is None or not (resamples and counted and explanation.factors):
        return {}
    batch = max(1, TABLE_ENTRIES_AT_ONCE // sum(network.tables[node].size for node in counted))
    changes: dict[int, list[Floats]] = {factor.influence.factor: [] for factor in explanation.factors}
    for start in range(0, resamples, batch):
        count = min(batch, resamples - start)
        report = during(progress, start / resamples, tr("Resampling for the intervals"))
        fits = {node: model.fits[node] for node in counted}
        tables = {
            node: refitted(fit, resampled_counts(model.records, fit, count, random), report)
            for node, fit in fits.items()
        }
        total = explanation.weights.sum()
        weights = random.multinomial(int(total), explanation.weights / total, count).astype(float)
        samples = [spread_sample(row, CASES_PER_RESAMPLE, random) for row in weights]
        cases, shares = np.concatenate([cases for cases, _ in samples]), np.array([share for _, share in samples])
        asked = replace(subjects.subset(cases), tables=tables, versions=np.repeat(np.arange(count), shares.shape[1]))
        for factor in explanation.factors:
            moved = _moved(
                network, factor=factor, explanation=explanation, asked=asked, cases=cases, progress=report
            ).reshape(count, -1, len(THETAS))
            defined = ~np.isnan(factor.curves)
            resampled = (
                weights
                @ np.where(defined, factor.curves, 0)
                / np.where(weights @ defined > 0, weights @ defined, np.nan)
            )
            changes[factor.influence.factor].append(
                resampled - factor.curve + weighted_mean(moved.transpose(0, 2, 1), shares[:, None])
            )
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return {node: np.nanquantile(np.concatenate(found), (0.025, 0.975), axis=0) for node, found in changes.items()}


@stage
def other_networks(model: FittedNetwork, outcome: int) -> tuple[tuple[Network, ...], bool]:
    """The equally good networks that differ upstream of the outcome, and whether they are all there are."""
    upstream = {outcome, *nx.ancestors(model.network.graph, outcome)}
    graphs: list[Parents] = list(
        itertools.islice(equivalent_graphs(model.network.parents, model.undecided, upstream), MOST_GRAPHS + 1)
    )
    return tuple(map(model.redirected, graphs[:MOST_GRAPHS])), len(graphs) <= MOST_GRAPHS


@stage
def direction_bounds(model: FittedNetwork, explanation: Explanation, progress: Progress = silent) -> Bounds:
    """Only for the factors whose influence depends on an undecided arc."""
    outcome, bounds = explanation.subjects.outcome, {}
    if explanation.reading != "causal":
        return {}
    cases, shares = spread_sample(explanation.weights, CASES_PER_GRAPH, np.random.default_rng(0))
    for done, factor in enumerate(explanation.factors):
        report = during(progress, done / len(explanation.factors), tr("Turning undecided arcs"))
        node = factor.influence.factor
        seen, changes = {setting_of(model.network, node, outcome)}, [np.zeros(len(THETAS))]
        for network in other_networks(model, outcome)[0]:
            if node not in network.parents[outcome]:
                changes.append(-factor.curve)
            elif (setting := setting_of(network, node, outcome)) not in seen:
                seen.add(setting)
                moved = _moved(
                    network,
                    factor=factor,
                    explanation=explanation,
                    asked=explanation.subjects.subset(cases),
                    cases=cases,
                    progress=report,
                )
                changes.append(weighted_mean(moved.T, shares))
        if len(changes) > 1:
            bounds[node] = np.stack([np.fmin.reduce(changes), np.fmax.reduce(changes)])
    return bounds


def setting_of(network: Network, factor: int, outcome: int) -> Hashable:
    """All that a factor's influence on a complete case depends on."""
    return frozenset(
        (node, frozenset(network.parents[node])) for node in (*mediators_of(network, factor, outcome), outcome)
    )


def spread_sample(weights: Floats, most: int, random: np.random.Generator) -> tuple[Indices, Floats]:
    """All the cases with their weights if they are few, or else an even spread of them."""
    if len(weights) <= most:
        return np.arange(len(weights)), weights
    marks = (np.arange(most) + random.random()) * math.fsum(weights) / most
    return np.searchsorted(np.cumsum(weights), marks, side="right"), np.ones(most)


def _moved(
    network: Network, factor: Factor, explanation: Explanation, asked: Subjects, cases: Indices, progress: Progress
) -> Floats:
    again = influence_of(
        network,
        factor=factor.influence.factor,
        subjects=asked,
        reading=explanation.reading,
        prevalence=factor.prevalence,
        thetas=THETAS,
        progress=progress,
    )
    return np.asarray(again.curves() - factor.curves[cases])

"""Doubt about an expert's probabilities, carried to the event by simulation."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.expert import Risk, Terms
from algorithms.causal.risk.question import Question
from algorithms.messages import tr
from algorithms.network.derivatives import batches, differentiate
from algorithms.network.expansion import for_inference
from algorithms.progress import Progress

DRAWS = 4_000
Z_95 = 1.6448536269514722


@dataclass(frozen=True)
class Doubt:
    """Of the event's probability."""

    low: float
    median: float
    high: float
    """The 5th, 50th and 95th percentiles."""
    mean: float


def doubt_of(question: Question, risk: Risk, seed: int, progress: Progress) -> Doubt | None:
    """Each row of each table is drawn by itself. Evidence also says which draws are likelier, so they are weighted."""
    network, own = for_inference(question.network), question.network
    nodes = question.bearing(network)
    doubted = {own.node(terms.name): terms for terms in risk.terms if terms.error_factor or terms.experience}
    doubted = {node: terms for node, terms in doubted.items() if node in nodes and node not in own.gates}
    if not doubted:
        return None
    random, (risks, weights) = np.random.default_rng(seed), np.empty((2, DRAWS))
    for cases in batches(network, nodes, DRAWS):
        progress(cases.start / DRAWS, tr("Drawing probabilities"))
        count = cases.stop - cases.start
        # The model as typed rides along as a last case, which puts all batches on one scale.
        tables = {
            node: np.concatenate([_drawn(own.tables[node], terms, count, random), own.tables[node][..., None]], axis=-1)
            for node, terms in doubted.items()
        }
        slopes = differentiate(network, nodes, question.evidence(), tables=tables)
        happened = question.happened @ slopes.marginal(question.outcome)
        risks[cases] = (happened / np.where(slopes.total > 0, slopes.total, 1))[:-1]
        weights[cases] = slopes.total[:-1] / slopes.total[-1]
    low, median, high = np.quantile(risks, (0.05, 0.5, 0.95), weights=weights, method="inverted_cdf").tolist()
    return Doubt(low=low, median=median, high=high, mean=float(np.average(risks, weights=weights)))


def _drawn(table: Floats, terms: Terms, count: int, random: np.random.Generator) -> Floats:
    """A lognormal scales a row's rarer states, keeping their mean; experience gives a Dirichlet."""
    rows = table[..., None]
    if terms.error_factor:
        sigma, usual = np.log(terms.error_factor) / Z_95, np.eye(table.shape[-1])[table.argmax(axis=-1)][..., None]
        rare = rows * (1 - usual) * random.lognormal(-(sigma**2) / 2, sigma, (*table.shape[:-1], 1, count))
        rare /= np.maximum(rare.sum(axis=-2, keepdims=True), 1)
        return np.asarray(rare + usual * np.maximum(1 - rare.sum(axis=-2, keepdims=True), 0))
    drawn = random.gamma(rows * (terms.experience or 1), size=(*table.shape, count)) + rows * 1e-300
    return np.asarray(drawn / drawn.sum(axis=-2, keepdims=True))

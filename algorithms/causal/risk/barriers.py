"""The expected loss, and the barriers that are worth their cost."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.expert import Risk, Terms
from algorithms.causal.risk.question import Question
from algorithms.errors import InputError, LimitError
from algorithms.messages import tr
from algorithms.network.derivatives import batches, differentiate
from algorithms.network.expansion import for_inference
from algorithms.network.gates import lists_safe_state_first
from algorithms.network.graph import Network
from algorithms.progress import Progress

MOST_BARRIERS = 16


@dataclass(frozen=True)
class Barrier:
    name: str
    cost: float
    saves: float
    """The expected loss that it prevents when bought alone."""
    chosen: bool


@dataclass(frozen=True)
class Plan:
    """The set within the budget whose cost and expected loss add up to the least."""

    barriers: tuple[Barrier, ...]
    cost: float
    loss: float

    @property
    def chosen(self) -> list[str]:
        return [barrier.name for barrier in self.barriers if barrier.chosen]


def with_probability(network: Network, node: int, state: int, value: float) -> Floats:
    """The node's table with the state's probability set. Where parents make it certain or impossible, that stays."""
    table = network.tables[node]
    if node in network.gates or (network.parents[node] and np.isin(table[..., state], (0, 1)).all()):
        raise InputError(
            "'{name}' follows from its inputs. Change one of those, or force it.", name=network.names[node]
        )
    others = np.where(np.arange(table.shape[-1]) == state, 0, table)
    others = np.where(others.any(axis=-1, keepdims=True), others, np.arange(table.shape[-1]) != state)
    changed = (1 - value) * others / others.sum(axis=-1, keepdims=True)
    changed[..., state] = value
    free = ~np.isin(table[..., [state]], (0, 1)) | (not network.parents[node])
    return np.where(free, changed, table)


def expected_loss(question: Question, risk: Risk, tables: Mapping[int, Floats] | None = None) -> Floats:
    """For each version of `tables`, under all the evidence, that on the outcome included. NaN without losses."""
    losses, network = _losses(question.network, risk), for_inference(question.network)
    if not losses:
        return np.array([np.nan])
    slopes = differentiate(network, question.bearing(network, *losses), question.whole_evidence(), tables=tables)
    total = sum((loss @ slopes.marginal(node) for node, loss in losses.items()), np.zeros(1))
    return np.asarray(total / np.where(slopes.total > 0, slopes.total, np.nan))


def best_plan(question: Question, risk: Risk, progress: Progress) -> Plan | None:
    """Every affordable set is tried: barriers can stand in for each other, which misleads a greedy choice."""
    network, losses = question.network, _losses(question.network, risk)
    offers = {network.node(terms.name): terms for terms in risk.terms if terms.cost is not None}
    if not offers or not losses:
        return None
    if len(offers) > MOST_BARRIERS:
        raise LimitError(
            "The best set is found among up to {most} barriers, and there are {count}.",
            most=MOST_BARRIERS,
            count=len(offers),
        )
    costs = np.array([terms.cost for terms in offers.values()], dtype=float)
    sets = (np.arange(2 ** len(offers))[:, None] >> np.arange(len(offers)) & 1).astype(bool)
    affordable = sets[sets @ costs <= (np.inf if risk.budget is None else risk.budget * (1 + 1e-12))]
    tried = np.vstack([np.eye(len(offers), dtype=bool), affordable])
    improved = {
        node: with_probability(network, node, _failed(network, node, terms), terms.improved)
        for node, terms in offers.items()
    }
    whole, loss = for_inference(network), np.empty(len(tried))
    for cases in batches(whole, question.bearing(whole, *losses), len(tried)):
        progress(cases.start / len(tried), tr("Trying sets of barriers"))
        tables = {
            node: np.where(bought, improved[node][..., None], network.tables[node][..., None])
            for node, bought in zip(offers, tried[cases].T, strict=True)
            if node not in question.fixed or node in question.likelihoods
        }
        loss[cases] = expected_loss(question, risk, tables)
    alone, loss = loss[: len(offers)], loss[len(offers) :]
    best = int(np.nanargmin(loss + affordable @ costs))
    barriers = tuple(
        Barrier(
            name=network.names[node],
            cost=float(costs[at]),
            saves=float(loss[0] - alone[at]),
            chosen=bool(affordable[best, at]),
        )
        for at, node in enumerate(offers)
    )
    return Plan(barriers, float(affordable[best] @ costs), float(loss[best]))


def _failed(network: Network, node: int, terms: Terms) -> int:
    if terms.failed:
        return network.state(node, terms.failed)
    return network.sizes[node] - 1 if lists_safe_state_first(network.states[node]) else 0


def _losses(network: Network, risk: Risk) -> dict[int, Floats]:
    losses: dict[int, Floats] = {}
    for terms in risk.terms:
        for state, loss in terms.losses:
            node = network.node(terms.name)
            losses.setdefault(node, np.zeros(network.sizes[node]))[network.state(node, state)] = loss
    return losses

"""The share of the events that would not have happened had every case had one state of a direct factor.

For a state r it is the sum over all rows of P(event | do(x)) - P(event | do(r)), over the number of events, with the
mediators that do not interact at theta held as they were.
"""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Floats
from algorithms.cache import stage
from algorithms.causal.data.counting import distinct_rows
from algorithms.causal.effects.explanation import affordable_cases
from algorithms.causal.effects.influence import THETAS, Subjects, influence_of
from algorithms.causal.effects.safest import (
    Evidence,
    Range,
    Resamples,
    combinations_of,
    evidence_on,
    forced_rates,
    resampled_total_shares,
)
from algorithms.causal.effects.uncertainty import other_networks, setting_of, spread_sample
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.messages import tr
from algorithms.network.graph import Network
from algorithms.network.paths import mediators_of
from algorithms.progress import Progress, during, silent

MOST_ROWS = 4_000
"""Different rows on which the part that runs through mediators is worked out."""
MOST_SETTINGS, ROWS_PER_SETTING, COARSE_STRIDE = 8, 200, 5
"""Other directions of the arcs are tried on so many graphs and rows, and at every fifth theta."""
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Share:
    """One factor's figures at one theta."""

    safest: int
    harmful: int
    independent: float
    joint: float
    total: float
    interval: Range | None
    direction_range: Range | None


@dataclass(frozen=True, eq=False)
class Avoidable:
    independent: Floats
    """By state."""
    joint: Floats
    """(states, THETAS)"""
    evidence: Evidence
    held_errors: Floats | None
    free_errors: Floats | None
    """(resamples, states): with all mediators held, and with all of them free."""
    turned: Floats | None
    """(graphs, states, THETAS): the change in `joint` when undecided arcs turn."""

    def at(self, theta: float) -> Share:
        step = round(theta * (len(THETAS) - 1))
        shares, errors = self.joint[:, step], self.held_errors
        if errors is not None and self.free_errors is not None and np.abs(shares - self.independent).max() > NEGLIGIBLE:
            errors = max(errors, self.free_errors, key=lambda it: float(np.mean(it[:, self.evidence.admitted] ** 2)))
        safest, interval = self.evidence.pick(shares, errors)
        ends = None if self.turned is None else shares[safest] + np.append(self.turned[:, safest, step], 0)
        return Share(
            safest=safest,
            harmful=self.evidence.harmful(shares, safest),
            independent=float(self.independent[safest]),
            joint=float(shares[safest]),
            total=float(self.joint[safest, 0]),
            interval=interval,
            direction_range=None if ends is None else (float(ends.min()), min(float(ends.max()), 1.0)),
        )

    def curve(self) -> Floats:
        """Over THETAS."""
        starts = np.flatnonzero(np.append(True, np.diff(self.joint, axis=1).any(axis=0)))
        return np.repeat([self.at(THETAS[start]).joint for start in starts], np.diff(starts, append=len(THETAS)))


@stage
def avoidable_shares(
    model: FittedNetwork, outcome: int, event: tuple[int, ...], resamples: Resamples | None, progress: Progress = silent
) -> dict[int, Avoidable]:
    """By direct factor. The outcome's table must be a counted one."""
    network, found = model.network, {}
    cells, rows = combinations_of(model, outcome)
    rates = network.tables[outcome][..., list(event)].sum(axis=-1)
    redrawn = resamples.tables[outcome][..., list(event)].sum(axis=-1) if resamples else None
    mean_rate = float(rates.ravel()[cells] @ rows / rows.sum())
    for axis, node in enumerate(network.parents[outcome]):
        report = during(progress, axis / rates.ndim, tr("Counting the events that could be avoided"))
        evidence = evidence_on(model, node, outcome, event)
        assert evidence is not None
        independent = _held_shares(rates[None], axis, cells, rows[None])[0]
        held_errors = free_errors = None
        if resamples and redrawn is not None:
            held_errors = evidence.spread(independent, _held_shares(redrawn, axis, cells, resamples.outcome_rows))
        if resamples and mediators_of(network, node, outcome):
            total = forced_rates(network, node, outcome, event, progress=report)[0]
            again = resampled_total_shares(model, node, outcome, event, resamples, report)
            free_errors = evidence.spread(1 - total / mean_rate, again)
            free_errors = free_errors - free_errors.mean(axis=0)
        question = _Question(model, node, outcome, event, report)
        # Freed mediators follow the network and not the rows, so the fall can pass the events that there were.
        joint = np.minimum(independent[:, None] + question.mediated(network, MOST_ROWS) / mean_rate, 1)
        turned = [change / mean_rate for change in question.turned(joint * mean_rate)]
        found[node] = Avoidable(
            independent=independent,
            joint=joint,
            evidence=evidence,
            held_errors=held_errors,
            free_errors=free_errors,
            turned=np.array(turned) if turned else None,
        )
    return found


def _held_shares(rates: Floats, axis: int, cells: np.ndarray, rows: Floats) -> Floats:
    """(versions, states), from stacks of the outcome's rates. With every other factor held, each is a look-up."""
    size, stride, flat = rates.shape[axis + 1], math.prod(rates.shape[axis + 2 :]), rates.reshape(len(rates), -1)
    first = cells - cells // stride % size * stride
    left = np.stack([np.sum(flat[:, first + state * stride] * rows, axis=1) for state in range(size)], axis=1)
    return np.asarray(1 - left / np.sum(flat[:, cells] * rows, axis=1)[:, None])


class _Question:
    """What freeing one factor's mediators adds to the fall in the event rate."""

    def __init__(self, model: FittedNetwork, factor: int, outcome: int, event: tuple[int, ...], progress: Progress):
        self.model, self.factor, self.outcome, self.event, self.progress = model, factor, outcome, event, progress

    def mediated(self, network: Network, most_rows: int, stride: int = 1) -> Floats:
        """(states, THETAS). With a `stride`, each value stands for so many thetas."""
        size, falls = network.sizes[self.factor], np.zeros((network.sizes[self.factor], len(THETAS)))
        if not mediators_of(network, self.factor, self.outcome):
            return falls
        codes, weights = self._rows(network, min(most_rows, affordable_cases(network, self.outcome)))
        happened = np.isin(np.arange(network.sizes[self.outcome]), self.event)[:, None].repeat(len(weights), axis=1)
        influence = influence_of(
            network,
            factor=self.factor,
            subjects=Subjects(self.outcome, codes, happened),
            reading="causal",
            prevalence=np.ones(size),
            progress=self.progress,
            thetas=THETAS[::stride],
        )
        steps = np.unique(-(-influence.steps() // stride) * stride)
        for start, end in zip(steps, [*steps[1:], len(THETAS)], strict=True):
            extra = np.nan_to_num(influence.by_state(THETAS[start]) - influence.effects[..., 0]) * weights[:, None]
            falls[:, start:end] = np.bincount(influence.others.ravel(), extra.ravel(), size)[:, None] / weights.sum()
        return falls

    def turned(self, falls: Floats) -> list[Floats]:
        """The change in the falls on the equally good graphs that differ between the factor and the outcome."""
        own, factor, outcome = self.model.network, self.factor, self.outcome
        others = other_networks(self.model, outcome)[0]
        settings = {setting_of(it, factor, outcome): it for it in others if factor in it.parents[outcome]}
        settings.pop(setting_of(own, factor, outcome), None)
        changes = [-falls] if any(factor not in it.parents[outcome] for it in others) else []
        if settings:
            affordable = affordable_cases(own, outcome)
            tried = list(settings.values())[: max(1, min(affordable // ROWS_PER_SETTING, MOST_SETTINGS))]
            base = self.mediated(own, ROWS_PER_SETTING, COARSE_STRIDE)
            changes += [self.mediated(it, ROWS_PER_SETTING, COARSE_STRIDE) - base for it in tried]
        return changes

    def _rows(self, network: Network, most: int) -> tuple[Codes, Floats]:
        records = self.model.records
        assert records is not None
        later = [self.outcome, *mediators_of(network, self.factor, self.outcome)]
        upstream = {parent for node in later for parent in network.parents[node]}
        if max(upstream) >= len(records.names):
            upstream = {node for node in nx.ancestors(network.graph, self.outcome) if node < len(records.names)}
        distinct, which = distinct_rows(records.training[sorted(upstream)])
        chosen, weights = spread_sample(
            np.bincount(which, records.weights).astype(float), most, np.random.default_rng(0)
        )
        codes = np.full((len(network.names), len(chosen)), -1, dtype=np.int16)
        codes[sorted(upstream)] = distinct[:, chosen]
        return codes, weights

"""A direct factor's influence on cases' outcomes, for every theta at once.

Changing the factor moves each mediator by some shift, and those that shift by theta or more are left free. So
only the levels matter: level k frees the k mediators that shift most. Level 0 is the independent influence.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Flags, Floats, Indices
from algorithms.causal.study import Reading
from algorithms.network.elimination import Questions, conditional, ruled_out
from algorithms.network.graph import Network
from algorithms.network.paths import mediators_of
from algorithms.progress import Progress, silent

THETAS = np.arange(101) / 100
ROUNDING = 1e-12
QUESTIONS_AT_ONCE = 30_000


@dataclass(frozen=True, eq=False)
class Subjects:
    """The cases to explain."""

    outcome: int
    codes: Codes
    """(nodes, cases)"""
    happened: Flags
    """(outcome states, cases): the states whose probability is to be explained."""
    tables: Mapping[int, Floats] = field(default_factory=dict)
    versions: Indices | None = None
    """Resampled tables, as in `Questions`."""

    def __len__(self) -> int:
        return int(self.codes.shape[1])

    def subset(self, cases: Indices) -> Subjects:
        versions = None if self.versions is None else self.versions[cases]
        return replace(
            self, codes=self.codes.take(cases, axis=1), happened=self.happened.take(cases, axis=1), versions=versions
        )

    def chance(self, network: Network, given: Codes, forced: Flags | None, progress: Progress) -> Floats:
        """Each case's probability of what happened."""
        found = conditional(network, self.outcome, Questions(given, forced, self.tables, self.versions), progress)
        return np.asarray(np.sum(found * self.happened, axis=0))


@dataclass(frozen=True, eq=False)
class Influence:
    """Arrays run over (cases, the factor's other states, ...). They are NaN where a case lacks the factor."""

    factor: int
    mediators: tuple[int, ...]
    others: Indices
    """The other states."""
    weights: Floats
    shifts: Floats
    """(..., mediators); NaN where the mediator is unknown or the shift is 0/0."""
    effects: Floats
    """(..., levels)"""
    impossible: Flags
    """(..., levels): the evidence behind the effect has probability zero."""

    def levels(self, theta: float) -> Indices:
        return np.asarray(np.sum(self.shifts >= theta - ROUNDING, axis=-1))

    def by_state(self, theta: float) -> Floats:
        return np.take_along_axis(self.effects, self.levels(theta)[..., None], axis=-1)[..., 0]

    def joint(self, theta: float) -> Floats:
        """For each case, the mean over the other states for which it is defined."""
        return weighted_mean(self.by_state(theta), self.weights)

    @cached_property
    def independent(self) -> Floats:
        return self.joint(np.inf)

    @cached_property
    def total(self) -> Floats:
        return self.joint(0)

    def steps(self) -> Indices:
        """The places in THETAS at which the free mediators change in some case, the first included."""
        passed = np.searchsorted(THETAS - ROUNDING, self.shifts[~np.isnan(self.shifts)], side="right")
        return np.unique(np.append(passed[passed < len(THETAS)], 0))

    def curves(self) -> Floats:
        """(cases, THETAS)"""
        changes = self.steps()
        values = np.stack([self.joint(theta) for theta in THETAS[changes]], axis=1)
        return np.repeat(values, np.diff(changes, append=len(THETAS)), axis=1)


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """Along the last axis, over the values that are defined."""
    defined = ~np.isnan(values)
    total = np.einsum("...i,...i->...", defined, weights)
    return np.asarray(
        np.einsum("...i,...i->...", np.where(defined, values, 0), weights) / np.where(total > 0, total, np.nan)
    )


def other_states(states: np.ndarray, prevalence: Floats) -> tuple[Indices, Floats]:
    """For each case the states that the factor did not have, and their shares among themselves."""
    places = np.arange(len(prevalence) - 1)
    others = places + (places >= np.maximum(states, 0)[:, None])
    weights = prevalence[others]
    weights[weights.sum(axis=1) == 0] = 1
    return others, weights / weights.sum(axis=1, keepdims=True)


def influence_of(
    network: Network,
    factor: int,
    subjects: Subjects,
    reading: Reading,
    prevalence: Floats,
    progress: Progress = silent,
    thetas: Floats | None = None,
) -> Influence:
    """`prevalence` weighs the factor's other states in the causal reading; the paper takes each as equally likely.

    Given `thetas`, only the levels that those reach are worked out, beside level 0.
    """
    mediators = mediators_of(network, factor, subjects.outcome)
    weighing = prevalence if reading == "causal" else np.ones(len(prevalence))
    others, weights = other_states(subjects.codes[factor], weighing)
    shifts = np.full((*others.shape, len(mediators)), np.nan)
    effects = np.full((*others.shape, len(mediators) + 1), np.nan)
    impossible = np.zeros(effects.shape, dtype=bool)
    scored = np.flatnonzero(subjects.codes[factor] >= 0)
    step = max(1, QUESTIONS_AT_ONCE // len(prevalence))
    for start in range(0, len(scored) if others.size else 0, step):
        cases = scored[start : start + step]
        change = _Change(
            network=network,
            factor=factor,
            mediators=list(mediators),
            subjects=subjects.subset(cases),
            others=others[cases],
            reading=reading,
            progress=progress,
        )
        shifts[cases] = moved = change.shifts()
        places = np.argsort(np.argsort(-moved, axis=-1, kind="stable"), axis=-1)
        for level, wanted in enumerate(_levels_wanted(moved, thetas)):
            if (some := np.flatnonzero(wanted)).size:
                found = change.effect(some, free=places[some] < level)
                effects[cases[some], :, level], impossible[cases[some], :, level] = found
    return Influence(
        factor=factor,
        mediators=mediators,
        others=others,
        weights=weights,
        shifts=shifts,
        effects=effects,
        impossible=impossible,
    )


def _levels_wanted(shifts: Floats, thetas: Floats | None) -> Flags:
    """(levels, cases)"""
    levels = np.arange(shifts.shape[-1] + 1)[:, None]
    if thetas is None:
        return np.asarray(levels <= np.sum(~np.isnan(shifts), axis=-1).max(axis=-1))
    # A level is reached if a theta lies between the shifts of the last mediator that it frees and the next.
    passed = np.where(np.isnan(shifts), 0, np.searchsorted(thetas - ROUNDING, shifts, side="right"))
    falling = np.pad(np.sort(passed)[..., ::-1], ((0, 0), (0, 0), (1, 1)), constant_values=(len(thetas) + 1, 0))
    return np.asarray((np.diff(falling) < 0).any(axis=1).T)


class _Change:
    """The two readings differ only in what counts as evidence, and in whether a state is set or merely seen."""

    def __init__(
        self,
        network: Network,
        factor: int,
        mediators: list[int],
        subjects: Subjects,
        others: Indices,
        reading: Reading,
        progress: Progress,
    ) -> None:
        self.network, self.factor, self.mediators, self.others = network, factor, mediators, others
        self.subjects, self.progress, self.causal = subjects, progress, reading == "causal"
        self.evidence = subjects.codes.copy()
        self.evidence[
            list(nx.descendants(network.graph, factor)) if self.causal else [*mediators, subjects.outcome]
        ] = -1

    def shifts(self) -> Floats:
        subjects, count, states = self.subjects, len(self.subjects), self.network.sizes[self.factor]
        shifts = np.empty((*self.others.shape, len(self.mediators)))
        if not self.mediators:
            return shifts
        case = np.repeat(np.arange(count), states)
        given = self.evidence.take(case, axis=1)
        given[self.factor] = np.tile(np.arange(states), count)
        versions = None if subjects.versions is None else subjects.versions[case]
        questions = Questions(given, self._forced(given), subjects.tables, versions)
        for at, mediator in enumerate(self.mediators):
            own = subjects.codes[mediator][case]
            chances = conditional(self.network, mediator, questions, self.progress)[own, np.arange(len(case))]
            chances = np.where(own >= 0, chances, np.nan).reshape(count, states)
            actual = chances[np.arange(count), subjects.codes[self.factor]]
            shifts[..., at] = np.abs(np.take_along_axis(chances, self.others, axis=1) - actual[:, None])
        return shifts

    def effect(self, cases: Indices, free: Flags) -> tuple[Floats, Flags]:
        """The fall in the outcome's probability from the actual state to each other one, and whether it is void."""
        count, others = len(cases), self.others.shape[1]
        # The actual state needs asking once for each different set of free mediators, not for each other state.
        fresh = np.ones((count, others), dtype=bool)
        fresh[:, 1:] = (free[:, 1:] != free[:, :-1]).any(axis=-1)
        changed_case, free = np.repeat(cases, others), free.reshape(count * others, -1)
        case = np.concatenate([changed_case, changed_case[fresh.ravel()]])
        given, asked = self.evidence.take(case, axis=1), self.subjects.subset(case)
        given[self.mediators] = np.where(np.concatenate([free, free[fresh.ravel()]]).T, -1, asked.codes[self.mediators])
        given[self.factor, : count * others] = self.others[cases].ravel()
        chances = asked.chance(self.network, given, self._forced(given), self.progress)
        void = np.isnan(chances) if self.causal else np.isnan(chances) | ruled_out(self.network, given)
        actual = count * others + np.cumsum(fresh) - 1
        effects, impossible = chances[actual] - chances[: count * others], void[actual] | void[: count * others]
        return effects.reshape(count, others), impossible.reshape(count, others)

    def _forced(self, given: Codes) -> Flags | None:
        if not self.causal:
            return None
        forced = np.zeros(given.shape, dtype=bool)
        forced[[self.factor, *self.mediators]] = True
        return forced

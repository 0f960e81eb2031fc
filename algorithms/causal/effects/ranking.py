"""The factors in order of influence at one theta. Quick enough to follow a slider."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Flags, Floats
from algorithms.causal.effects.avoidable import Avoidable
from algorithms.causal.effects.explanation import Explanation, Factor
from algorithms.causal.effects.influence import ROUNDING, THETAS, weighted_mean
from algorithms.causal.effects.safest import Range
from algorithms.causal.effects.uncertainty import Bounds
from algorithms.network.graph import Network

EQUAL = 1e-9
FEW_ROWS = 5
SLIGHT = 0.02
"""A range narrower than this share of its value is not worth giving."""
SLIGHT_SHARE = 0.02
"""Nor is a range of avoidable shares narrower than this."""
NOTABLE_SHARE = 0.2
"""A value is marked when this much of its weight rests on few rows or, over many cases, on impossible evidence."""


@dataclass(frozen=True)
class Ranked:
    """One direct factor's figures; NaN if undefined.

    Of one case, and in the published reading, they are falls in the probability of what happened had the factor been
    otherwise. Over all events they are shares of the events avoided had every case had the safest state.
    """

    name: str
    node: int
    independent: float
    joint: float
    total: float
    interacting: tuple[str, ...]
    paths: int
    main_share: float
    """Of the cases, those in which it is a main factor."""
    interval: Range | None
    """95 %, of `joint`."""
    direction_range: Range | None
    """Of `joint`, over the directions that undecided arcs may have."""
    rows: float
    few_rows: bool
    impossible: bool
    independent_impossible: bool
    tentative: bool = False
    """The records do not support it firmly, so it is never a main factor."""
    avoidable: float | None = None
    """Over all events, the same as `joint`; otherwise this and the rest are None."""
    safest: str | None = None
    harmful: str | None = None
    events_avoided: float | None = None
    mean_influence: float | None = None
    """The signed joint influence, averaged over the event's rows."""


@dataclass(frozen=True, eq=False)
class Findings:
    """All that is known of the factors before theta is chosen."""

    network: Network
    explanation: Explanation
    intervals: Bounds = field(default_factory=dict)
    directions: Bounds = field(default_factory=dict)
    shares: Mapping[int, Avoidable] = field(default_factory=dict)
    """By factor, if they are ranked by the events that could be avoided."""
    events: int = 0
    tentative: frozenset[int] = frozenset()

    @property
    def is_one_case(self) -> bool:
        return bool(self.explanation.weights.sum() == 1) and not self.shares

    @cached_property
    def thetas(self) -> Floats:
        """A value holds from the theta before it up to its own. Of one case, these are exactly where things change."""
        if not self.is_one_case:
            return THETAS
        shifts = np.concatenate([[0, 1], *(factor.influence.shifts.ravel() for factor in self.explanation.factors)])
        return np.unique(shifts[~np.isnan(shifts)].round(13))

    @cached_property
    def curves(self) -> Floats:
        """(factors, thetas): the joint influence."""
        factors = self.explanation.factors
        if self.shares:
            return np.array([self.shares[factor.influence.factor].curve() for factor in factors])
        if self.is_one_case:
            values = [[factor.influence.joint(theta)[0] for theta in self.thetas] for factor in factors]
            return np.array(values).reshape(len(factors), len(self.thetas))
        return np.array([factor.curve for factor in factors]).reshape(len(factors), len(THETAS))

    @cached_property
    def main_changes(self) -> Floats:
        """The thetas just past which another factor leads."""
        leaders = self._firm_leaders(self.curves)
        return np.asarray(self.thetas[:-1][(leaders[:, 1:] != leaders[:, :-1]).any(axis=0)])

    @cached_property
    def ticks(self) -> Floats:
        """The thetas at which a mediator starts or stops interacting."""
        if self.is_one_case:
            return self.thetas[1:-1]
        shifts = np.concatenate([[], *(factor.shifts for factor in self.explanation.factors)])
        return np.unique(shifts[~np.isnan(shifts)])

    def at(self, theta: float) -> Ranking:
        explanation = self.explanation
        factors, weights, sufficient_causes = explanation.factors, explanation.weights, explanation.sufficient_causes
        joints = np.array([factor.influence.joint(theta) for factor in factors]).reshape(len(factors), len(weights))
        grouped = sufficient_causes.effects > np.fmax.reduce(joints, axis=0, initial=0) + EQUAL
        main = np.where(grouped, sufficient_causes.members, self._firm_leaders(joints))
        ranked = [
            self._ranked(factor, theta, float(weighted_mean(joint, weights)), float(leads @ weights / weights.sum()))
            for factor, joint, leads in zip(factors, joints, main, strict=True)
        ]
        if self.shares:
            ranked = [self._as_share(factor, theta) for factor in ranked]
        means = np.array([factor.joint for factor in ranked]).reshape(-1, 1)
        leading = main if self.is_one_case else self._firm_leaders(means)
        if not leading.any() and grouped.any():
            leading = np.asarray(sufficient_causes.members[:, grouped].any(axis=1, keepdims=True))
        found = ~np.isnan(sufficient_causes.effects)
        in_order = sorted(ranked, key=lambda factor: math.inf if math.isnan(factor.joint) else -round(factor.joint, 9))
        commonest = int(np.argmax(weights * found))
        return Ranking(
            findings=self,
            theta=theta,
            factors=tuple(sorted(in_order, key=lambda factor: factor.tentative)),
            main_factors=tuple(factor.name for factor, leads in zip(ranked, leading[:, 0], strict=True) if leads),
            sufficient_causes=tuple(
                factor.name
                for factor, member in zip(ranked, sufficient_causes.members[:, commonest], strict=True)
                if member
            ),
            sufficient_effect=float(sufficient_causes.effects[commonest]),
            sufficient_share=float(grouped @ weights / weights.sum()),
        )

    def _firm_leaders(self, values: Floats) -> Flags:
        doubted = np.array([it.influence.factor in self.tentative for it in self.explanation.factors], dtype=bool)
        return _leaders(np.where(doubted[:, None], np.nan, values), self.explanation.reading == "causal")

    def _as_share(self, signed: Ranked, theta: float) -> Ranked:
        share, states = self.shares[signed.node].at(theta), self.network.states[signed.node]
        turned = share.direction_range
        return replace(
            signed,
            independent=share.independent,
            joint=share.joint,
            total=share.total,
            interval=share.interval,
            direction_range=turned if turned and turned[1] - turned[0] > SLIGHT_SHARE else None,
            avoidable=share.joint,
            safest=states[share.safest],
            harmful=states[share.harmful],
            events_avoided=share.joint * self.events,
            mean_influence=signed.joint,
        )

    def _ranked(self, factor: Factor, theta: float, joint: float, main_share: float) -> Ranked:
        influence, weights, names = factor.influence, self.explanation.weights, self.network.names
        node, levels = influence.factor, influence.levels(theta)[..., None]

        def share(flags: Flags) -> float:
            return float(np.sum(flags * influence.weights, axis=1) @ weights / weights.sum())

        def around(bounds: Bounds) -> Range | None:
            if node not in bounds or math.isnan(joint):
                return None
            low, high = np.clip(joint + bounds[node][:, round(theta * (len(THETAS) - 1))], -1, 1).tolist()
            return None if math.isnan(low) else (low, high)

        least, turned = 0 if self.is_one_case else NOTABLE_SHARE, around(self.directions)
        few_rows = share(factor.rows < FEW_ROWS) >= NOTABLE_SHARE
        rows, interval = float(np.fmin.reduce(factor.rows, axis=None, initial=np.nan)), around(self.intervals)
        if interval and self.is_one_case:
            # Rows that all ended alike never vary in a resample, but leave a doubt of three in their number.
            margin = float(np.nansum(influence.weights * 3 / np.maximum(factor.rows, 3)))
            interval = max(min(interval[0], joint - margin), -1.0), min(max(interval[1], joint + margin), 1.0)
        return Ranked(
            name=names[node],
            node=node,
            independent=float(weighted_mean(influence.independent, weights)),
            joint=joint,
            total=float(weighted_mean(influence.total, weights)),
            interacting=tuple(
                names[m]
                for m, shift in zip(influence.mediators, factor.shifts, strict=True)
                if shift >= theta - ROUNDING
            ),
            paths=factor.paths,
            main_share=main_share,
            # Resampling cannot vary rows that are not there, so it would pass a guess for a sure figure.
            interval=None if few_rows else interval,
            direction_range=turned if turned and turned[1] - turned[0] > SLIGHT * abs(joint) + EQUAL else None,
            rows=rows,
            few_rows=few_rows,
            impossible=share(np.take_along_axis(influence.impossible, levels, axis=-1)[..., 0]) > least,
            independent_impossible=share(influence.impossible[..., 0]) > least,
            tentative=node in self.tentative,
        )


@dataclass(frozen=True, eq=False)
class Ranking:
    findings: Findings
    theta: float
    factors: tuple[Ranked, ...]
    """Strongest first, and the tentative last; equal ones in the order of the columns."""
    main_factors: tuple[str, ...]
    sufficient_causes: tuple[str, ...]
    """Causes that were each enough; of many cases, those of the commonest such case."""
    sufficient_effect: float
    sufficient_share: float
    """Of the cases, those in which such a group outweighs every single factor."""

    def factor(self, name: str) -> Ranked:
        return next(factor for factor in self.factors if factor.name == name)

    def detail(self, name: str) -> Factor:
        node = self.factor(name).node
        return next(factor for factor in self.findings.explanation.factors if factor.influence.factor == node)


def _leaders(values: Floats, positive_only: bool) -> Flags:
    """Along the first axis, the largest values; several if they tie."""
    best = np.fmax.reduce(values, axis=0, initial=-np.inf)
    return np.asarray((values >= best - EQUAL) & ((values > EQUAL) | (not positive_only)))

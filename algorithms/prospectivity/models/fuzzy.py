"""Fuzzy overlay (Bonham-Carter 1994, Geographic Information Systems for Geoscientists, ch. 9)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from algorithms.arrays import Array, Floats
from algorithms.errors import InputError
from algorithms.messages import message
from algorithms.prospectivity.evidence.stack import Evidence, Places, Stack
from algorithms.prospectivity.evidence.steps import codes_of
from algorithms.prospectivity.models.training_set import Pause, Scorer, TrainingSet
from algorithms.prospectivity.recipes import Layer
from algorithms.prospectivity.study import Fuzzy

POOR, GOOD = 0.05, 0.95
"""The memberships at the two ends of a curve, and the shares of the area at which they lie at first."""
LEAST = 1e-3
"""No membership is nearer than this to 0 or 1, so that one layer never silences the others."""


def ends(evidence: Evidence, layer: Layer) -> tuple[float, float]:
    """The poor and the good value. Unless told, a distance is good when short and anything else when high."""
    levels, given = evidence.levels, layer.membership
    low, high = levels.highest[
        np.searchsorted(np.cumsum(levels.cells[:-1]) / levels.cells[:-1].sum(), [POOR, GOOD])
    ].tolist()
    if low == high:
        low, high = float(levels.lowest[0]), float(levels.highest[-1])
    side = layer.pattern.direction or ("ascending" if evidence.aligned.is_distance else "descending")
    poor, good = (high, low) if side == "ascending" else (low, high)
    poor, good = poor if given.poor is None else given.poor, good if given.good is None else given.good
    if poor == good:
        raise InputError("'{name}' is poor and good at the same value. Move one of them.", name=layer.name)
    return poor, good


def curve(values: Array, poor: float, good: float) -> Array:
    return np.asarray(
        np.clip(expit(2 * math.log(GOOD / POOR) * ((values - poor) / (good - poor) - 0.5)), LEAST, 1 - LEAST)
    )


def memberships(evidence: Evidence, layer: Layer) -> Floats:
    """For each level and then for a gap, which takes the layer's mean."""
    levels = evidence.levels
    if not evidence.categorical:
        known = curve((levels.lowest + levels.highest) / 2, *ends(evidence, layer))
    else:
        labels = {**dict(zip(levels.highest.tolist(), evidence.class_labels, strict=True)), **evidence.aligned.names}
        known = np.where(np.isin(levels.highest, codes_of(layer.membership.favoured, labels)), GOOD, POOR)
    return np.append(known, np.average(known, weights=levels.cells[:-1]))


def combined(operator: str, members: Sequence[Array], weights: Sequence[float], gamma: float) -> Array:
    every = np.array(members)
    if operator == "gamma":
        return np.asarray((1 - (1 - every).prod(axis=0)) ** gamma * every.prod(axis=0) ** (1 - gamma))
    if operator == "sum":
        return np.asarray(np.average(every, axis=0, weights=weights))
    return np.asarray(every.min(axis=0) if operator == "and" else every.max(axis=0))


@dataclass(frozen=True)
class FuzzyOverlay:
    """A learner that learns nothing, so that deposits can test it as they do the others."""

    stack: Stack
    layers: tuple[Layer, ...]
    """Those of the stack."""
    settings: Fuzzy
    key = "fuzzy"
    title = message("Fuzzy overlay")
    needs_deposits, thread_safe = False, True

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer:
        return self.logit

    def members(self, places: Places) -> Floats:
        """(places, layers)."""
        pairs = zip(self.stack.layers, self.layers, places.codes.T, strict=True)
        return np.column_stack([memberships(evidence, layer)[codes] for evidence, layer, codes in pairs])

    def logit(self, places: Places) -> Array:
        members, settings, parts = self.members(places).T, self.settings, dict[str | int, list[int]]()
        for at, layer in enumerate(self.layers):
            parts.setdefault(layer.membership.part or at, []).append(at)
        weights = np.array([layer.membership.weight for layer in self.layers])
        each = [
            combined(settings.within, list(members[part]), list(weights[part]), settings.gamma)
            for part in parts.values()
        ]
        score = combined(settings.across, each, [weights[part].mean() for part in parts.values()], settings.gamma)
        return np.asarray(logit(np.clip(score, 1e-300, 1 - 1e-12)))

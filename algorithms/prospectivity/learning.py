"""Fitting the LS-SVM to a lesson, against the whole background or against sites."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Array, Floats, Indices
from algorithms.prospectivity.encoding import Encoding, encode
from algorithms.prospectivity.kernels import Family
from algorithms.prospectivity.lesson import Lesson, Splitting
from algorithms.prospectivity.lssvm import Classifier, Training, Tuning, fit
from algorithms.prospectivity.stack import Places
from algorithms.prospectivity.study import Model

BACKGROUND_CELLS = 2_000
LANDMARKS = (48, 160)
"""Against the whole background: enough for ten layers, and the most however many layers there are."""
MOST_SITE_LANDMARKS = 520


@dataclass(frozen=True)
class Plan:
    """The model's settings with everything automatic decided."""

    model: Model
    buffer: float
    binary: Splitting | None

    @property
    def tuning(self) -> Tuning:
        model = self.model
        name = model.kernel or ("blend" if model.training == "background" else "rbf")
        return Tuning(Family(name, model.degree), model.c, model.width, model.hyperprior)


@dataclass(frozen=True, eq=False)
class Fitted:
    encoding: Encoding
    training: Training
    classifier: Classifier
    barren: Places

    def __call__(self, places: Places) -> Array:
        return self.classifier.score(self.encoding.of(places)).logit


def balanced(deposits: int, barren: int) -> tuple[Floats, Floats]:
    """Labels and weights under which the barren cells together count as much as the deposits."""
    return np.repeat([1.0, -1.0], [deposits, barren]), np.repeat([1.0, deposits / barren], [deposits, barren])


def prepare(lesson: Lesson, plan: Plan, draw: int = 0) -> tuple[Encoding, Training, Places]:
    count, seed, whole = len(lesson.deposits), plan.model.seed + draw, plan.model.training == "background"
    if whole or lesson.non_deposits is None:
        barren = lesson.background(plan.buffer, max(BACKGROUND_CELLS, count) if whole else count, seed)
    else:
        barren = lesson.non_deposits
    labels, weights = balanced(count, len(barren))
    if not whole:
        weights = np.ones(len(labels))
    encoding, inputs = encode(lesson, barren, weights, whole, plan.binary)
    if whole and plan.tuning.family.name == "polynomial":
        inputs = inputs.astype(float)
    most = int(np.clip(16 * math.ceil(0.3 * inputs.shape[1]), *LANDMARKS)) if whole else MOST_SITE_LANDMARKS
    landmarks = _landmarks(inputs, weights, most, seed)
    return encoding, Training(inputs, labels, weights, landmarks, encoding.span(inputs)), barren


def learn(lesson: Lesson, plan: Plan, pause: Callable[[], object] = lambda: None) -> Fitted:
    encoding, training, barren = prepare(lesson, plan)
    return Fitted(encoding, training, fit(training, plan.tuning, pause), barren)


def _landmarks(inputs: Array, weights: Array, most: int, seed: int) -> Indices:
    """Every distinct site if they are few; else a spread of them, as k-means++ seeds its centres."""
    if len(inputs) <= most:
        return np.unique(inputs, axis=0, return_index=True)[1]
    random, chosen = np.random.default_rng(seed), []
    columns, apart = np.ascontiguousarray(inputs.T), np.full(len(inputs), 1e6)
    for luck in random.random(most):
        chances = np.cumsum(weights * apart)
        if not chances[-1]:
            break
        chosen.append(int(np.searchsorted(chances, luck * chances[-1])))
        apart = np.minimum(apart, ((columns - columns[:, chosen[-1], None]) ** 2).sum(axis=0))
    return np.array(chosen)

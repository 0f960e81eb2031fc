"""Fitting the LS-SVM to a training set, against the whole background or against sites."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Array, Floats, Indices
from algorithms.lssvm.classifier import Classifier, Training, Tuning, fit
from algorithms.lssvm.kernels import Family
from algorithms.messages import message
from algorithms.prospectivity.evidence.stack import Places, Stack
from algorithms.prospectivity.models.encoding import Encoding, encode
from algorithms.prospectivity.models.training_set import Pause, Scorer, Splitting, TrainingSet
from algorithms.prospectivity.study import Model

BACKGROUND_CELLS = 2_000
LANDMARKS = (48, 160)
"""Against the whole background: enough for ten layers, and the most however many layers there are."""
MOST_SITE_LANDMARKS = 520


@dataclass(frozen=True)
class Plan:
    """The LS-SVM as a learner: its settings with everything automatic decided."""

    model: Model
    buffer: float
    binary: Splitting | None
    key = "lssvm"
    title = message("Bayesian LS-SVM")
    needs_deposits = thread_safe = True

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer:
        return learn(training_set, self, pause)

    @property
    def tuning(self) -> Tuning:
        model = self.model
        name = model.kernel or ("blend" if model.training == "background" else "rbf")
        return Tuning(Family(name, model.degree), model.c, model.width, model.hyperprior)


@dataclass(frozen=True, eq=False)
class FittedModel:
    """What scores new ground, apart from the stack and the training sites. Only the kernel's landmarks remain."""

    layers: tuple[str, ...]
    levels: tuple[Floats, ...]
    """For each layer and then each texture, the highest value of each level; of classes, their codes."""
    categorical: tuple[bool, ...]
    encoding: Encoding
    classifier: Classifier

    def inputs(self, values: Sequence[Array]) -> Array:
        """From a column for each layer and then each texture. NaN, or a class that it has not seen, is a gap."""
        codes = [levels_at(*each) for each in zip(values, self.levels, self.categorical, strict=True)]
        return self.encoding.inputs(codes, values)

    def logit(self, values: Floats) -> Array:
        """For (n, layers and textures) values."""
        return self.encoding.averaged(lambda inputs: self.classifier.score(inputs).logit, self.inputs(list(values.T)))


def levels_at(values: Array, highest: Floats, categorical: bool) -> Array:
    # Levels were cut in the single precision in which ordered layers are held.
    precision = float if categorical else np.float32
    level = np.minimum(np.searchsorted(highest.astype(precision), values.astype(precision)), len(highest) - 1)
    return np.where(highest[level] == values if categorical else ~np.isnan(values), level, len(highest))


@dataclass(frozen=True, eq=False)
class Fitted:
    """The model with the sites that it was fitted to, which explaining it needs."""

    encoding: Encoding
    training: Training
    classifier: Classifier
    barren: Places

    def __call__(self, places: Places) -> Array:
        return self.logit(self.encoding.of(places))

    def logit(self, inputs: Array) -> Array:
        return self.encoding.averaged(lambda whole: self.classifier.score(whole).logit, inputs)

    def alone(self, stack: Stack) -> FittedModel:
        return FittedModel(
            layers=tuple(layer.name for layer in stack.layers),
            levels=tuple(levels.highest for levels in stack.columns),
            categorical=tuple(map(stack.is_categorical, range(len(stack.columns)))),
            encoding=self.encoding,
            classifier=self.classifier,
        )


def balanced(deposits: int, barren: int) -> tuple[Floats, Floats]:
    """Labels and weights under which the barren cells together count as much as the deposits."""
    return np.repeat([1.0, -1.0], [deposits, barren]), np.repeat([1.0, deposits / barren], [deposits, barren])


def prepare(training_set: TrainingSet, plan: Plan, draw: int = 0) -> tuple[Encoding, Training, Places]:
    count, seed, whole = len(training_set.deposits), plan.model.seed + draw, plan.model.training == "background"
    if whole or training_set.non_deposits is None:
        barren = training_set.background(plan.buffer, max(BACKGROUND_CELLS, count) if whole else count, seed)
    else:
        barren = training_set.non_deposits
    labels, weights = balanced(count, len(barren))
    if not whole:
        weights = np.ones(len(labels))
    if training_set.importance is not None:
        weights[:count] = training_set.importance / training_set.importance.mean()
    encoding, inputs = encode(training_set, barren, weights, whole, plan.binary)
    if whole and plan.tuning.family.name == "polynomial":
        inputs = inputs.astype(float)
    most = (
        int(np.clip(16 * math.ceil(0.3 * len(training_set.stack.layers)), *LANDMARKS)) if whole else MOST_SITE_LANDMARKS
    )
    landmarks = _landmarks(inputs, weights, most, seed)
    return (
        encoding,
        Training(inputs=inputs, labels=labels, weights=weights, landmarks=landmarks, span=encoding.span(inputs)),
        barren,
    )


def learn(training_set: TrainingSet, plan: Plan, pause: Callable[[], object] = lambda: None) -> Fitted:
    encoding, training, barren = prepare(training_set, plan)
    return Fitted(encoding, training, fit(training, plan.tuning, pause), barren)


def _landmarks(inputs: Array, weights: Array, most: int, seed: int) -> Indices:
    """Every distinct site if they are few; else a spread of them, as k-means++ seeds its centres.

    scikit-learn has this too, but takes a second to import, which is longer than a whole small analysis.
    """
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

"""The models that the LS-SVM is compared with, each given the inputs with which it does best."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from algorithms.arrays import Array
from algorithms.messages import Message, message
from algorithms.prospectivity.evidence.stack import Places
from algorithms.prospectivity.models.encoding import encode
from algorithms.prospectivity.models.learning import BACKGROUND_CELLS, balanced
from algorithms.prospectivity.models.training_set import Pause, Scorer, Splitting, TrainingSet

DRAWS = 10
TREES_PER_DRAW = 30
MOST_DRAWN_DEPOSITS = 500
MOST_ONE_HOT = 100


TITLES = {
    "svm": message("SVM, grid search"),
    "random_forest": message("Random forest"),
    "logistic": message("Logistic regression"),
}


@dataclass(frozen=True)
class WeightsOfEvidence:
    splitting: Splitting
    key = "wofe"
    title = message("Weights of evidence")
    needs_deposits = thread_safe = True

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer:
        tables = [np.append(layer.weight, 0) for layer in training_set.weights(self.splitting)]
        return lambda places: np.sum(
            [table[codes] for table, codes in zip(tables, places.codes.T, strict=False)], axis=0
        )


@dataclass(frozen=True)
class Location:
    """What knowing no geology would get: nearness to the training deposits."""

    block: float
    key = "location"
    title = message("Location alone")
    needs_deposits = thread_safe = True

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer:
        grid = training_set.stack.grid
        known = training_set.points[:: len(training_set.points) // MOST_DRAWN_DEPOSITS + 1]

        def score(places: Places) -> Array:
            squares = cdist(grid.centres(places.cells), known, "sqeuclidean") + (self.block / grid.cell / 8) ** 2
            return np.asarray(np.log((1 / (squares * np.sqrt(squares))).sum(axis=1)))

        return score


@dataclass(frozen=True)
class Baseline:
    """One of scikit-learn's models, by its key in BASELINES."""

    key: str
    buffer: float
    seed: int
    needs_deposits = True
    # scikit-learn swaps the process's warning filters as it fits, which goes wrong in two threads.
    thread_safe = False

    @property
    def title(self) -> Message:
        return TITLES[self.key]

    def fit(self, training_set: TrainingSet, pause: Pause) -> Scorer:
        return BASELINES[self.key](training_set, self.buffer, self.seed, pause)


def logistic(training_set: TrainingSet, buffer: float, seed: int, pause: Pause) -> Scorer:
    """Against the whole background, on the LS-SVM's own inputs."""
    from sklearn.linear_model import LogisticRegression

    barren = training_set.background(buffer, BACKGROUND_CELLS, seed)
    labels, weights = balanced(len(training_set.deposits), len(barren))
    encoding, inputs = encode(training_set, barren, weights, ranks=True)
    model = LogisticRegression(max_iter=500).fit(inputs, labels, weights)
    return lambda places: encoding.averaged(model.decision_function, encoding.of(places))


def svm(training_set: TrainingSet, buffer: float, seed: int, pause: Pause) -> Scorer:
    """C and gamma from a grid search on one draw of non-deposits; then the mean over ten draws."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    barren = training_set.background(buffer, BACKGROUND_CELLS, seed)
    labels, weights = balanced(len(training_set.deposits), len(barren))
    encoding, inputs = encode(training_set, barren, weights, ranks=True)
    draws = _draws(labels, seed)

    def auc(model: Any, inputs: Array, labels: Array) -> float:
        pause()
        scores = model.decision_function(inputs)
        return float(np.sign(scores[labels > 0, None] - scores[labels < 0]).mean())

    grid = {"C": [1, 0.25, 4, 16], "gamma": np.array([1, 0.25, 0.06, 4]) / inputs.shape[1]}
    splits = min(3, len(draws[0]) // 2)
    search = GridSearchCV(SVC(), grid, scoring=auc, cv=splits, refit=False, error_score="raise")
    best = search.fit(inputs[draws[0]], labels[draws[0]]).best_params_ if splits > 1 else {}
    models = [SVC(**best).fit(inputs[draw], labels[draw]) for draw in draws]
    return _mean_of([partial(encoding.averaged, model.decision_function) for model in models], encoding.of, pause)


def random_forest(training_set: TrainingSet, buffer: float, seed: int, pause: Pause) -> Scorer:
    """Three hundred trees over ten draws of non-deposits, with a column for each common class."""
    from sklearn.ensemble import RandomForestClassifier

    barren = training_set.background(buffer, BACKGROUND_CELLS, seed)
    labels, _ = balanced(len(training_set.deposits), len(barren))
    common = [
        np.argsort(-(cells / max(cells.sum(), 1) + found / max(found.sum(), 1)))[:MOST_ONE_HOT]
        for cells, found in training_set.tallies
    ]

    def inputs_of(places: Places) -> Array:
        stack, random, columns = training_set.stack, np.random.default_rng(seed), []
        for at, levels in enumerate(stack.columns):
            codes, cells = places.codes[:, at].copy(), levels.cells[:-1]
            # A gap of its own would let the trees learn a survey's outline.
            gaps = codes == len(levels)
            codes[gaps] = random.choice(len(levels), int(gaps.sum()), p=cells / cells.sum())
            columns.append(codes[:, None] == common[at] if stack.is_categorical(at) else levels.ranks[codes])
        return np.column_stack(columns).astype(np.float32)

    inputs, forests = np.vstack([inputs_of(training_set.deposits), inputs_of(barren)]), []
    for number, draw in enumerate(_draws(labels, seed)):
        pause()
        forests.append(RandomForestClassifier(TREES_PER_DRAW, random_state=number).fit(inputs[draw], labels[draw]))
    return _mean_of([forest.predict_proba for forest in forests], inputs_of, pause)


BASELINES = {"svm": svm, "random_forest": random_forest, "logistic": logistic}


def _draws(labels: Array, seed: int) -> list[Array]:
    random, sides = np.random.default_rng(seed), (np.flatnonzero(labels > 0), np.flatnonzero(labels < 0))
    count = min(MOST_DRAWN_DEPOSITS, *map(len, sides))
    return [np.concatenate([random.choice(side, count, replace=False) for side in sides]) for _ in range(DRAWS)]


def _mean_of(models: list[Callable[[Array], Array]], inputs_of: Scorer, pause: Pause) -> Scorer:
    def score(places: Places) -> Array:
        inputs, total = inputs_of(places), np.zeros(len(places))
        for model in models:
            pause()
            total += model(inputs).reshape(len(places), -1)[:, -1]
        return total / len(models)

    return score

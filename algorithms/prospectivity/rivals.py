"""The models that the LS-SVM is compared with, each given the inputs with which it does best."""

from collections.abc import Callable
from typing import Any

import numpy as np

from algorithms.arrays import Array
from algorithms.prospectivity.encoding import encode
from algorithms.prospectivity.learning import BACKGROUND_CELLS, balanced
from algorithms.prospectivity.lesson import Lesson, Splitting
from algorithms.prospectivity.stack import Places

Scorer = Callable[[Places], Array]
Pause = Callable[[], object]
DRAWS = 10
TREES_PER_DRAW = 30
MOST_DRAWN_DEPOSITS = 500
MOST_ONE_HOT = 100


def weights_of_evidence(lesson: Lesson, splitting: Splitting) -> Scorer:
    tables = [np.append(layer.weight, 0) for layer in lesson.weights(splitting)]
    return lambda places: np.sum([table[codes] for table, codes in zip(tables, places.codes.T, strict=True)], axis=0)


def logistic(lesson: Lesson, buffer: float, seed: int, pause: Pause) -> Scorer:
    """Against the whole background, on the LS-SVM's own inputs."""
    from sklearn.linear_model import LogisticRegression

    barren = lesson.background(buffer, BACKGROUND_CELLS, seed)
    labels, weights = balanced(len(lesson.deposits), len(barren))
    encoding, inputs = encode(lesson, barren, weights, ranks=True)
    model = LogisticRegression(max_iter=500).fit(inputs, labels, weights)
    return lambda places: model.decision_function(encoding.of(places))


def svm(lesson: Lesson, buffer: float, seed: int, pause: Pause) -> Scorer:
    """C and gamma from a grid search on one draw of non-deposits; then the mean over ten draws."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    barren = lesson.background(buffer, BACKGROUND_CELLS, seed)
    labels, weights = balanced(len(lesson.deposits), len(barren))
    encoding, inputs = encode(lesson, barren, weights, ranks=True)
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
    return _mean_of([model.decision_function for model in models], encoding.of, pause)


def random_forest(lesson: Lesson, buffer: float, seed: int, pause: Pause) -> Scorer:
    """Three hundred trees over ten draws of non-deposits, with a column for each common class."""
    from sklearn.ensemble import RandomForestClassifier

    barren = lesson.background(buffer, BACKGROUND_CELLS, seed)
    labels, _ = balanced(len(lesson.deposits), len(barren))
    common = [
        np.argsort(-(cells / max(cells.sum(), 1) + found / max(found.sum(), 1)))[:MOST_ONE_HOT]
        for cells, found in lesson.tallies
    ]

    def inputs_of(places: Places) -> Array:
        columns = [
            codes[:, None] == classes if layer.categorical else np.append(layer.levels.ranks, 0.5)[codes]
            for layer, codes, classes in zip(lesson.stack.layers, places.codes.T, common, strict=True)
        ]
        return np.column_stack(columns).astype(np.float32)

    inputs, forests = np.vstack([inputs_of(lesson.deposits), inputs_of(barren)]), []
    for number, draw in enumerate(_draws(labels, seed)):
        pause()
        forests.append(RandomForestClassifier(TREES_PER_DRAW, random_state=number).fit(inputs[draw], labels[draw]))
    return _mean_of([forest.predict_proba for forest in forests], inputs_of, pause)


RIVALS = {"svm": svm, "random_forest": random_forest, "logistic": logistic}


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

"""Classifying samples that took no part in the fit."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.folds import Folds
from algorithms.discriminant.model import Model, Recipe, fit
from algorithms.discriminant.outcome import Outcome
from algorithms.discriminant.sample import Sample
from algorithms.discriminant.validation import validate
from algorithms.names import find_name
from algorithms.progress import Progress, silent
from algorithms.tables import Table

UNTYPICAL = 0.01
MOST_STAND_INS = 12


@dataclass(frozen=True, eq=False)
class StandIn:
    """A model for the samples that lack a variable of the main one."""

    variables: tuple[str, ...]
    accuracy: float
    """Validated on the training folds."""
    samples: int


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays have a row for each of `rows`; a sample that was not classified has class -1 and NaN elsewhere."""

    title: str
    table: Table
    rows: Indices
    values: Floats
    classes: Indices
    posteriors: Floats
    typicality: Floats
    """For the class given."""
    unlike: Flags
    """Less typical than UNTYPICAL of every class."""
    outside: Flags
    """(n, p): beyond the training range, in a variable that was used."""
    lacking: Flags
    """(n, p): a measurement that the main model needs is missing."""
    stand_in_of: Indices
    """Which of `stand_ins` gave the answer; -1 for the main model."""
    stand_ins: tuple[StandIn, ...]
    truth: Indices
    """-1 without a label, -2 for a label that is none of the classes."""

    @property
    def unclassified(self) -> int:
        return int(np.sum(self.classes < 0))

    @property
    def scored(self) -> Indices:
        return np.flatnonzero((self.truth >= 0) & (self.classes >= 0))

    def outcome(self) -> Outcome | None:
        at = self.scored
        return Outcome(self.truth[at], self.classes[at], self.posteriors[at], self.rows[at]) if len(at) else None


def predict(
    title: str, table: Table, rows: Indices, sample: Sample, model: Model, progress: Progress = silent
) -> Prediction:
    encoding, count = sample.encoding, len(rows)
    needed = encoding.inputs(model.variables.tolist())
    columns = encoding.columns(table, needed)
    values = encoding.encode(columns, rows, progress)
    lacking, logged = np.zeros(values.shape, dtype=bool), encoding.having("log", "clr")
    for variable in needed:
        measured = columns[variable][rows]
        lacking[:, variable] = ~np.isfinite(measured) | ((measured < 0) & (variable in logged))
    truth = np.full(count, -1)
    if table.find(sample.class_column):
        codes, names = table.labels(sample.class_column)
        found = (find_name(name, sample.classes) for name in names)
        truth = np.array([*(-2 if name is None else sample.classes.index(name) for name in found), -1])[codes[rows]]
    prediction = Prediction(
        title, table, rows, values, np.full(count, -1), np.full((count, len(sample.classes)), np.nan),
        np.full(count, np.nan), np.zeros(count, dtype=bool), np.zeros_like(lacking), lacking, np.full(count, -1), (),
        truth,
    )  # fmt: skip
    _answer(prediction, np.flatnonzero(~lacking.any(axis=1)), sample, model, progress)
    return prediction


def with_gaps_filled(
    prediction: Prediction, sample: Sample, folds: Folds, recipe: Recipe, progress: Progress = silent
) -> Prediction:
    """Fit the recipe again for the commonest patterns of missing values, and classify the rest with those models."""
    waiting = np.flatnonzero(prediction.classes < 0)
    present = np.isfinite(prediction.values[waiting])
    counts = pd.Series(list(map(bytes, np.packbits(present, axis=1)))).value_counts()
    patterns = [np.unpackbits(np.frombuffer(key, np.uint8))[: len(sample.names)] for key in counts.index if any(key)]
    plain = replace(recipe, selection=recipe.selection.edit(last_step=None))
    recipes = [
        replace(plain, off=tuple(name for name, has in zip(sample.names, pattern, strict=True) if not has))
        for pattern in patterns[:MOST_STAND_INS]
    ]
    if not recipes:
        return prediction
    accuracies = [outcome.accuracy for outcome in validate(sample, folds, recipes, progress)]
    stand_ins: list[StandIn] = []
    # The fullest pattern that a sample satisfies goes first; going by accuracy would flatter the figure shown.
    for position in sorted(range(len(recipes)), key=lambda at: len(recipes[at].off)):
        model = fit(sample.scatter, sample.names, sample.classes, recipes[position], progress)
        served = waiting[present[:, model.variables].all(axis=1) & (prediction.classes[waiting] < 0)]
        if len(served) and len(model.variables):
            _answer(prediction, served, sample, model, progress)
            prediction.stand_in_of[served] = len(stand_ins)
            names = tuple(sample.names[variable] for variable in model.variables)
            stand_ins.append(StandIn(names, accuracies[position], len(served)))
    return replace(prediction, stand_ins=tuple(stand_ins))


def _answer(prediction: Prediction, positions: Indices, sample: Sample, model: Model, progress: Progress) -> None:
    values = prediction.values if len(positions) == len(prediction.rows) else prediction.values[positions]
    answers, typicality = model.classify(values, progress), model.typicality(values, progress)
    prediction.classes[positions], prediction.posteriors[positions] = answers.classes, answers.posteriors
    prediction.typicality[positions] = typicality[np.arange(len(positions)), answers.classes]
    prediction.unlike[positions] = typicality.max(axis=1) < UNTYPICAL
    for variable in sample.encoding.inputs(model.variables.tolist()):
        progress(1, "Checking the ranges")
        if len(positions):
            measured = prediction.table.numbers(sample.names[variable])[prediction.rows[positions]]
            least, greatest = sample.ranges[variable]
            prediction.outside[positions, variable] = (measured < least) | (measured > greatest)

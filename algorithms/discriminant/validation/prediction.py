"""Classifying samples that took no part in the fit."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.sample import Sample
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import Procedure, fit
from algorithms.discriminant.validation.folds import Folds
from algorithms.discriminant.validation.held_out import validate
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.messages import Message, message, tr
from algorithms.names import find_name
from algorithms.progress import Progress, silent
from algorithms.tables import Table

UNTYPICAL = 0.01
MOST_REDUCED_MODELS = 12


class Batch(StrEnum):
    """Which samples were classified. The values are those of the command line's JSON."""

    NEW = "New samples"
    TEST = "Test table"
    UNLABELLED = "Unlabelled rows"
    TRAINING = "Training table"


BATCH_TITLES = {
    Batch.NEW: message("New samples"),
    Batch.TEST: message("Test table"),
    Batch.UNLABELLED: message("Unlabelled rows"),
    Batch.TRAINING: message("Training table"),
}


@dataclass(frozen=True, eq=False)
class ReducedModel:
    """A model for the samples that lack a variable of the main one."""

    variables: tuple[str, ...]
    accuracy: float
    """Validated on the training folds."""
    samples: int


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays have a row for each of `rows`; a sample that was not classified has class -1 and NaN elsewhere."""

    batch: Batch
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
    reduced_model_of: Indices
    """Which of `stand_ins` gave the answer; -1 for the main model."""
    reduced_models: tuple[ReducedModel, ...]
    truth: Indices
    """-1 without a label, -2 for a label that is none of the classes."""

    @property
    def title(self) -> Message:
        return BATCH_TITLES[self.batch]

    @property
    def unclassified(self) -> int:
        return int(np.sum(self.classes < 0))

    @property
    def scored(self) -> Indices:
        return np.flatnonzero((self.truth >= 0) & (self.classes >= 0))

    def outcome(self) -> Outcome | None:
        at = self.scored
        return Outcome(self.truth[at], self.classes[at], self.posteriors[at], self.rows[at]) if len(at) else None


def predict(batch: Batch, table: Table, rows: Indices, model: FittedModel, progress: Progress = silent) -> Prediction:
    encoding, count = model.transforms, len(rows)
    needed = encoding.inputs(model.rule.variables.tolist())
    columns = encoding.columns(table, needed)
    values = encoding.encode(columns, rows, progress)
    lacking, logged = np.zeros(values.shape, dtype=bool), encoding.having("log", "clr")
    for variable in needed:
        measured = columns[variable][rows]
        lacking[:, variable] = ~np.isfinite(measured) | ((measured < 0) & (variable in logged))
    truth = np.full(count, -1)
    if table.find(model.class_column):
        codes, names = table.labels(model.class_column)
        found = (find_name(name, model.classes) for name in names)
        truth = np.array([*(-2 if name is None else model.classes.index(name) for name in found), -1])[codes[rows]]
    prediction = Prediction(
        batch=batch,
        table=table,
        rows=rows,
        values=values,
        classes=np.full(count, -1),
        posteriors=np.full((count, len(model.classes)), np.nan),
        typicality=np.full(count, np.nan),
        unlike=np.zeros(count, dtype=bool),
        outside=np.zeros_like(lacking),
        lacking=lacking,
        reduced_model_of=np.full(count, -1),
        reduced_models=(),
        truth=truth,
    )
    _answer(prediction, np.flatnonzero(~lacking.any(axis=1)), model, progress)
    return prediction


def with_gaps_filled(
    prediction: Prediction, sample: Sample, folds: Folds, procedure: Procedure, progress: Progress = silent
) -> Prediction:
    """Fit the recipe again for the commonest patterns of missing values, and classify the rest with those models."""
    waiting = np.flatnonzero(prediction.classes < 0)
    present = np.isfinite(prediction.values[waiting])
    counts = pd.Series(list(map(bytes, np.packbits(present, axis=1)))).value_counts()
    patterns = [np.unpackbits(np.frombuffer(key, np.uint8))[: len(sample.names)] for key in counts.index if any(key)]
    plain = replace(procedure, selection=procedure.selection.edit(last_step=None))
    procedures = [
        replace(plain, off=tuple(name for name, has in zip(sample.names, pattern, strict=True) if not has))
        for pattern in patterns[:MOST_REDUCED_MODELS]
    ]
    if not procedures:
        return prediction
    accuracies = [outcome.accuracy for outcome in validate(sample, folds, procedures, progress)]
    reduced_models: list[ReducedModel] = []
    # The fullest pattern that a sample satisfies goes first; going by accuracy would flatter the figure shown.
    for position in sorted(range(len(procedures)), key=lambda at: len(procedures[at].off)):
        model = fit(sample.scatter, sample.names, sample.classes, procedures[position], progress)
        served = waiting[present[:, model.variables].all(axis=1) & (prediction.classes[waiting] < 0)]
        if len(served) and len(model.variables):
            _answer(prediction, served, FittedModel.of(sample, model), progress)
            prediction.reduced_model_of[served] = len(reduced_models)
            names = tuple(sample.names[variable] for variable in model.variables)
            reduced_models.append(ReducedModel(names, accuracies[position], len(served)))
    return replace(prediction, reduced_models=tuple(reduced_models))


def _answer(prediction: Prediction, positions: Indices, model: FittedModel, progress: Progress) -> None:
    values = prediction.values if len(positions) == len(prediction.rows) else prediction.values[positions]
    answers, typicality = model.rule.classify(values, progress), model.rule.typicality(values, progress)
    prediction.classes[positions], prediction.posteriors[positions] = answers.classes, answers.posteriors
    prediction.typicality[positions] = typicality[np.arange(len(positions)), answers.classes]
    prediction.unlike[positions] = typicality.max(axis=1) < UNTYPICAL
    for variable in model.transforms.inputs(model.rule.variables.tolist()):
        progress(1, tr("Checking the ranges"))
        if len(positions):
            measured = prediction.table.numbers(model.names[variable])[prediction.rows[positions]]
            least, greatest = model.ranges[variable]
            prediction.outside[positions, variable] = (measured < least) | (measured > greatest)

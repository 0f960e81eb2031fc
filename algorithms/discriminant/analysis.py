"""From a study to its result, stage by stage."""

import numpy as np

from algorithms.arrays import Indices
from algorithms.cache import stage
from algorithms.discriminant.cautions import about_model, about_prediction, about_sample, refuse_other_scales
from algorithms.discriminant.deriving import derived_table
from algorithms.discriminant.folds import Folds, cut_folds
from algorithms.discriminant.model import Answers, Model, Recipe, fit
from algorithms.discriminant.outcome import Outcome
from algorithms.discriminant.prediction import Prediction, predict, with_gaps_filled
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules import QuadraticRule
from algorithms.discriminant.sample import Sample, sample_of
from algorithms.discriminant.study import Study
from algorithms.discriminant.validation import StageRecord, validate_in_detail
from algorithms.errors import InputError
from algorithms.names import find_name
from algorithms.notices import note
from algorithms.phrases import counted, quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Table
from algorithms.threads import one_blas_thread


@one_blas_thread()
def analyse(study: Study, progress: Progress = silent) -> Result:
    sample = sample_of(study, part(progress, 0, 0.3))
    table = derived_table(study.table, study.variables, progress)
    bare = study.edit(test_table=None, new_table=None, fill_gaps=False, pins=())
    folds, model, training, left_out, validated, records = _fitted(bare, part(progress, 0.3, 0.9))
    notices = [*table.notices, *sample.notices, *about_sample(sample, table), *folds.notices]
    notices += about_model(study, sample, model)

    batches = [("Unlabelled rows", table, np.flatnonzero(table.frame[sample.class_column].isna()))]
    for title, source in (("Test table", study.test_table), ("New samples", study.new_table)):
        if source is not None:
            other = derived_table(source, study.variables, progress, training=study.table)
            batches.insert(0, (title, other, np.arange(len(other))))
            refuse_other_scales(other, table, sample, model)
            notices += other.notices
    predictions = [
        _predict(study, sample, folds, model, batch, part(progress, 0.9, 1)) for batch in batches if len(batch[2])
    ]
    for prediction in predictions:
        notices += about_prediction(prediction, sample)
    tested = next((each for each in reversed(predictions) if len(each.scored)), None)
    if study.test_table and not (tested and tested.title == "Test table"):
        text = (
            f"'{study.test_table.name}' cannot be scored: it needs classified rows labelled in '{sample.class_column}'."
        )
        notices.append(note(text))
    return Result(
        study, table, sample, folds, model, training, left_out, validated, validated.interval(folds.clusters),
        records, tuple(predictions), tested, tested.outcome() if tested else None, tuple(dict.fromkeys(notices)),
    )  # fmt: skip


@one_blas_thread()
def classify_training_table(result: Result, progress: Progress = silent) -> Prediction:
    """Every row, labelled or not, as a log down the hole needs."""
    batch = "Training table", result.table, np.arange(len(result.table))
    return _predict(result.study, result.sample, result.folds, result.model, batch, progress)


def recipe_of(study: Study, sample: Sample) -> Recipe:
    forced = tuple(found for name in study.selection.forced if (found := find_name(name, sample.names)))
    return Recipe(study.selection.edit(forced=forced), study.classification, study.staging)


def fit_whole(sample: Sample, recipe: Recipe, progress: Progress = silent) -> tuple[Model, Outcome, Outcome]:
    """The model on all the rows, with its training and leave-one-out answers."""

    def outcome(answers: Answers) -> Outcome:
        return Outcome(sample.labels, answers.classes, answers.posteriors, sample.rows)

    model = fit(sample.scatter, sample.names, sample.classes, recipe, part(progress, 0, 0.3))
    for node in model.nodes:
        if isinstance(node.rule, QuadraticRule) and len(node.rule.variables) and node.rule.too_small:
            names = (sample.classes[k] for branch in node.rule.too_small for k in node.branches[branch])
            raise InputError(
                f"The quadratic rule cannot be fitted to {quoted(names)}: each class needs more samples than the "
                f"model's {counted(len(node.rule.variables), 'variable')}, and spread in every one. "
                "Use the linear rule, or fewer variables."
            )
    training = model.classify(sample.values, part(progress, 0.3, 0.5))
    return model, outcome(training), outcome(model.leave_one_out(sample.values, sample.labels, part(progress, 0.5, 1)))


@stage
def _fitted(
    study: Study, progress: Progress
) -> tuple[Folds, Model, Outcome, Outcome, Outcome, tuple[StageRecord, ...]]:
    sample = sample_of(study, progress)
    folds = cut_folds(derived_table(study.table, study.variables, progress), sample, study.validation)
    recipe = recipe_of(study, sample)
    model, training, left_out = fit_whole(sample, recipe, part(progress, 0, 0.25))
    return folds, model, training, left_out, *validate_in_detail(sample, folds, recipe, model, part(progress, 0.25, 1))


def _predict(
    study: Study, sample: Sample, folds: Folds, model: Model, batch: tuple[str, Table, Indices], progress: Progress
) -> Prediction:
    prediction = predict(*batch, sample, model, progress)
    if study.fill_gaps and prediction.unclassified:
        return with_gaps_filled(prediction, sample, folds, recipe_of(study, sample), progress)
    return prediction

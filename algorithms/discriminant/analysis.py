"""From a study to its result, stage by stage."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.discriminant.data.deriving import derived_table
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.data.sample import Sample, sample_of
from algorithms.discriminant.data.shows import planned
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.bayes import QuadraticRule
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import Answers, Procedure, StagedRule, fit
from algorithms.discriminant.study import Study
from algorithms.discriminant.validation.cautions import about_model, about_prediction, about_sample, refuse_other_scales
from algorithms.discriminant.validation.folds import Folds, cut_folds
from algorithms.discriminant.validation.held_out import (
    StageRecord,
    training_rows,
    validate_in_detail,
    with_boundaries_moved,
)
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.discriminant.validation.prediction import Batch, Prediction, predict
from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.names import find_name
from algorithms.notices import note
from algorithms.phrases import quoted
from algorithms.progress import Progress, part, silent
from algorithms.threads import one_blas_thread


@one_blas_thread()
def analyse(study: Study, progress: Progress = silent) -> Result:
    """Select the variables, fit the rule, validate it and classify any new samples.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    Result
        The model with its accuracies, predictions and notices.

    Examples
    --------
    >>> from algorithms.discriminant import EXAMPLES, analyse
    >>> result = analyse(EXAMPLES["llobregat"]())
    >>> len(result.sample.classes), result.validated.accuracy > result.validated.baseline
    (4, True)
    """
    asked, study = study, planned(study, part(progress, 0, 0.2))
    sample = sample_of(study, part(progress, 0.2, 0.3))
    table = derived_table(study.table, study.variables, progress)
    bare = study.edit(test_table=None, new_table=None, fill_gaps=False, pins=(), class_colours=())
    folds, model, training, left_out, validated, records, elsewhere = _fitted(bare, part(progress, 0.3, 0.9))
    notices = [*table.notices, *sample.notices, *about_sample(sample, table), *folds.notices]
    notices += about_model(study, sample, model)

    fitted = FittedModel.of(sample, model, study)
    batches = [(Batch.UNLABELLED, table, np.flatnonzero(class_labels(table, sample.class_column)[0] < 0))]
    for kind, source in ((Batch.TEST, study.test_table), (Batch.NEW, study.new_table)):
        if source is not None:
            other = derived_table(source, study.variables, progress, training=study.table)
            batches.insert(0, (kind, other, np.arange(len(other))))
            refuse_other_scales(other, table.units, fitted)
            notices += other.notices
    predictions = [
        predict(*batch, fitted, part(progress, 0.9, 1)) for batch in batches if len(batch[2]) or batch[0] is Batch.NEW
    ]
    for prediction in predictions:
        notices += about_prediction(prediction)
    tested = next((each for each in reversed(predictions) if len(each.scored)), None)
    if study.test_table and not (tested and tested.batch is Batch.TEST):
        text = tr(
            "'{name}' cannot be scored: it needs classified rows labelled in '{class_column}'.",
            name=study.test_table.name,
            class_column=sample.class_column,
        )
        notices.append(note(text))
    return Result(
        study=asked,
        plan=study,
        table=table,
        sample=sample,
        folds=folds,
        model=model,
        training=training,
        leave_one_out=left_out,
        validated=validated,
        interval=folds.interval(validated),
        elsewhere=elsewhere,
        records=records,
        predictions=tuple(predictions),
        tested=tested,
        test=tested.outcome() if tested else None,
        notices=tuple(dict.fromkeys(notices)),
    )


@one_blas_thread()
def classify_training_table(result: Result, progress: Progress = silent) -> Prediction:
    """Every row, labelled or not, as a log down the hole needs."""
    return predict(Batch.TRAINING, result.table, np.arange(len(result.table)), result.fitted, progress)


def procedure_of(study: Study, sample: Sample) -> Procedure:
    forced = tuple(found for name in study.selection.forced if (found := find_name(name, sample.names)))
    classification = study.classification
    if study.classical and classification.rule == "auto":
        classification = classification.edit(rule="linear")
    return Procedure(study.selection.edit(forced=forced), classification, study.staging)


def fit_whole(
    sample: Sample, folds: Folds, procedure: Procedure, progress: Progress = silent
) -> tuple[StagedRule, Outcome, Outcome]:
    """The model on all the rows, with its training and leave-one-out answers."""

    def outcome(answers: Answers) -> Outcome:
        return Outcome(sample.labels, answers.classes, answers.posteriors, sample.rows)

    model = fit(
        sample.scatter, sample.names, sample.classes, procedure, part(progress, 0, 0.3), training_rows(sample, folds)
    )
    for node in model.nodes:
        if isinstance(node.rule, QuadraticRule) and len(node.rule.variables) and node.rule.too_small:
            names = (sample.classes[k] for branch in node.rule.too_small for k in node.branches[branch])
            raise InputError(
                plural(
                    "The quadratic rule cannot be fitted to {names}: each class needs more samples than the model's "
                    "{count} variable, and spread in every one. Use the linear rule, or fewer variables.",
                    "The quadratic rule cannot be fitted to {names}: each class needs more samples than the model's "
                    "{count:,} variables, and spread in every one. Use the linear rule, or fewer variables.",
                    len(node.rule.variables),
                    names=quoted(names),
                )
            )
    training = model.classify(sample.values, part(progress, 0.3, 0.5))
    return model, outcome(training), outcome(model.leave_one_out(sample.values, sample.labels, part(progress, 0.5, 1)))


@stage
def _fitted(
    study: Study, progress: Progress
) -> tuple[Folds, StagedRule, Outcome, Outcome, Outcome, tuple[StageRecord, ...], Floats | None]:
    sample = sample_of(study, progress)
    folds = cut_folds(derived_table(study.table, study.variables, progress), sample, study.validation)
    procedure = procedure_of(study, sample)
    model, training, left_out = fit_whole(sample, folds, procedure, part(progress, 0, 0.25))
    validated, records, typicality = validate_in_detail(sample, folds, procedure, model, part(progress, 0.25, 0.9))
    if not study.classical:
        model = model.allowing_for(typicality)
    elsewhere = with_boundaries_moved(sample, folds, procedure, model, part(progress, 0.9, 1)) if folds.once else None
    return folds, model, training, left_out, validated, records, elsewhere

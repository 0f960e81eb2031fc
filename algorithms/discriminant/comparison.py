"""Other ways to build the model, scored side by side. They cost several analyses each, so they are made on request."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.discriminant.analysis import analyse, fit_whole, procedure_of
from algorithms.discriminant.data.deriving import derived_table
from algorithms.discriminant.data.sample import Sample, sample_of
from algorithms.discriminant.data.screening import passes_screen
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.choosing import Form
from algorithms.discriminant.rules.costs import prior_weights
from algorithms.discriminant.rules.fitted import FittedModel
from algorithms.discriminant.rules.model import Procedure
from algorithms.discriminant.rules.tree import proposed
from algorithms.discriminant.selection.best_subset import best_subsets
from algorithms.discriminant.selection.stepwise import select
from algorithms.discriminant.study import CRITERIA, RULE_NAMES, Selection, Stage, Study, Validation, Variables
from algorithms.discriminant.validation.folds import cut_folds
from algorithms.discriminant.validation.forest import held_out_votes
from algorithms.discriminant.validation.held_out import validate
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.discriminant.validation.prediction import Batch, predict
from algorithms.errors import InputError
from algorithms.messages import heading, tr
from algorithms.progress import Progress, part, silent
from algorithms.tables import TableSource
from algorithms.threads import one_blas_thread

MOST_TREES = 100
FEWEST_TREES = 30
TREES_IN_ALL = 600
FOREST_ROWS = 4_000
_SCORES = [
    heading("Variables"),
    heading("Training"),
    heading("Leave-one-out"),
    heading("Validated"),
    heading("From"),
    heading("To"),
    heading("Balanced"),
    heading("Log loss"),
    heading("Test"),
    heading("Mean cost"),
]


@one_blas_thread()
def propose_tree(study: Study, progress: Progress = silent) -> Stage:
    """Propose stages from the distances between the classes in the one-stage model.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    Stage
        The first stage, for `Staging(tree=...)`.
    """
    sample = sample_of(study, progress)
    if len(sample.classes) < 3:
        raise InputError("Stages need at least three classes.")
    steps = select(sample.scatter, study.selection.edit(subset_size=None), progress=progress)
    return proposed(steps[-1].separation.distances, sample.classes)


@stage
@one_blas_thread()
def compare_runs(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """The stages of the method, on the same rows and folds, and then each pinned run with its own settings.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    pandas.DataFrame
        Training and validated accuracy by run.
    """
    result = analyse(study, part(progress, 0, 0.1))
    stepwise = _one_stage(result)
    everything = replace(stepwise, selection=stepwise.selection.edit(criterion="none", screen=False))
    derived = tuple(each.name for each in result.plan.variables.derived if each.name in result.sample.names)
    procedures = {tr("Raw variables"): replace(everything, off=derived)}
    if derived:
        procedures[tr("With derived variables")] = everything
    procedures[tr("Screened")] = replace(everything, selection=everything.selection.edit(screen=True))
    criterion = "wilks" if study.selection.criterion == "none" else study.selection.criterion
    procedures[tr("Stepwise")] = stepwise = replace(stepwise, selection=stepwise.selection.edit(criterion=criterion))
    if not study.staging.tree and len(result.sample.classes) > 2:
        staging = study.staging.edit(tree=propose_tree(study, part(progress, 0.1, 0.1)))
        procedures[tr("Staged, as proposed")] = replace(stepwise, staging=staging)
    rows = _scored(result, procedures, part(progress, 0.1, 0.8))
    if study.staging.tree or stepwise.form or study.selection.last_step is not None or study.selection.subset_size:
        rows.append(_row_of(tr("Staged") if study.staging.tree else tr("In use"), result))
    for pin in study.pins:
        try:
            rows.append(_row_of(pin.name, analyse(study.restored(pin).edit(fill_gaps=False), part(progress, 0.8, 1))))
        except InputError as error:
            rows.append({heading("Run"): pin.name, heading("Uses"): str(error)})
    return _frame(rows)


@stage
@one_blas_thread()
def compare_criteria(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """A row for each of the five criteria, in the order of CRITERIA, in one stage.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    pandas.DataFrame
        Training and validated accuracy by criterion.
    """
    result = analyse(study, part(progress, 0, 0.1))
    plain = _one_stage(result)
    procedures = {
        str(title): replace(plain, selection=plain.selection.edit(criterion=criterion))
        for criterion, title in CRITERIA.items()
        if criterion != "none"
    }
    return _frame(_scored(result, procedures, part(progress, 0.1, 1))).rename(columns={"Run": heading("Criterion")})


@stage
@one_blas_thread()
def compare_subsets(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """The exact best subset of each size, beside the best that stepwise selection passes through at that size.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    pandas.DataFrame
        Wilks' lambda by size.
    """
    sample = sample_of(study, progress)
    scatter, selection = sample.scatter, procedure_of(study, sample).selection
    forced = [at for at in map(sample.names.index, dict.fromkeys(selection.forced)) if scatter.varies[at]]
    free = passes_screen(scatter, scatter.varies) if selection.screen else scatter.varies.copy()
    free[forced] = False
    subsets = best_subsets(scatter, np.flatnonzero(free), forced, len(sample.names), progress)
    reached: dict[int, float] = {}
    for step in select(scatter, _stepwise(selection), None, forced, progress):
        reached[len(step.variables)] = min(step.separation.wilks, reached.get(len(step.variables), 1.0))
    rows = []
    for subset in subsets:
        size, names = len(subset.variables), ", ".join(sample.names[variable] for variable in subset.variables)
        stepwise = reached.get(size, np.nan)
        rows.append(
            (size, subset.wilks, stepwise, round(1 - subset.wilks / stepwise, 9) + 0.0, subset.tolerance, names)
        )
    headings = [
        heading("Size"),
        heading("Lambda"),
        heading("Stepwise"),
        heading("Lower by"),
        heading("Tolerance"),
        heading("Best subset"),
    ]
    return pd.DataFrame(rows, columns=headings)


def compare_rules(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """Each rule, and last a random forest, on the same rows and folds: what an explainable rule costs.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.

    Returns
    -------
    pandas.DataFrame
        Validated accuracy, balanced accuracy and log loss by rule.
    """
    return _rule_table(study.edit(pins=(), class_colours=(), new_table=None, test_table=None), progress)


@stage
@one_blas_thread()
def _rule_table(study: Study, progress: Progress) -> pd.DataFrame:
    result = analyse(study, part(progress, 0, 0.1))
    own = procedure_of(study, result.sample)
    procedures = [replace(own, classification=own.classification.edit(rule=rule)) for rule in RULE_NAMES]
    others = [procedure for procedure in procedures if procedure != own]
    outcomes = validate(result.sample, result.folds, others, part(progress, 0.1, 0.5))
    outcomes.insert(procedures.index(own), result.validated)
    trees = min(MOST_TREES, max(FEWEST_TREES, TREES_IN_ALL // result.folds.count))
    outcomes.append(forest_outcome(result, trees, FOREST_ROWS, part(progress, 0.5, 1)))
    rows = [
        (title, outcome.accuracy, *result.folds.interval(outcome), outcome.balanced_accuracy, outcome.log_loss)
        for title, outcome in zip(
            [*map(str, RULE_NAMES.values()), tr("Forest of {trees} trees", trees=trees)], outcomes, strict=True
        )
    ]
    return pd.DataFrame(
        rows,
        columns=[
            heading("Rule"),
            heading("Validated"),
            heading("From"),
            heading("To"),
            heading("Balanced"),
            heading("Log loss"),
        ],
    )


def forest_outcome(result: Result, trees: int, most_rows: int, progress: Progress = silent) -> Outcome:
    """The held-out answers of a random forest. Unlike the Bayes rules, it can learn from where the gaps are."""
    sample, weights = result.sample, prior_weights(result.study.classification, result.sample.classes)
    votes = _forest_votes(
        sample, result.study.validation, result.plan.table, result.plan.variables, (trees, most_rows), progress
    )
    posteriors = votes * (1 if weights is None else weights / sample.scatter.counts)
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    costs = result.model.costs
    answers = posteriors.argmax(axis=1) if costs is None else (posteriors @ costs).argmin(axis=1)
    return Outcome(sample.labels, answers, posteriors, sample.rows)


@stage
def _forest_votes(
    sample: Sample,
    validation: Validation,
    source: TableSource,
    variables: Variables,
    size: tuple[int, int],
    progress: Progress,
) -> Floats:
    """Remembered apart from the selection and the rule, which make no difference to a forest."""
    trees, most_rows = size
    folds = cut_folds(derived_table(source, variables), sample, validation)
    return held_out_votes(sample.unbent, sample.labels, folds.of_row, trees, most_rows, progress)


def _stepwise(selection: Selection) -> Selection:
    return selection.edit(last_step=None, subset_size=None)


def _one_stage(result: Result) -> Procedure:
    """The kind of rule is held as it was chosen, so that the rows differ only in their variables."""
    procedure, rule = procedure_of(result.study, result.sample), result.model.nodes[0].rule
    if procedure.tries_rules:
        procedure = replace(
            procedure, form=Form(rule.own_share, temperature=rule.temperature, shrinkage=rule.shrinkage)
        )
    return replace(procedure, selection=_stepwise(procedure.selection), staging=procedure.staging.edit(tree=None))


def _scored(result: Result, procedures: Mapping[str, Procedure], progress: Progress) -> list[dict[str, Any]]:
    sample, tested = result.sample, result.tested
    rows: list[dict[str, Any]] = []
    outcomes = validate(sample, result.folds, list(procedures.values()), part(progress, 0, 0.7))
    for (title, procedure), validated in zip(procedures.items(), outcomes, strict=True):
        done = 0.7 + 0.3 * len(rows) / len(procedures)
        report = part(progress, done, done)
        try:
            model, training, left_out = fit_whole(sample, result.folds, procedure, report)
            fitted = FittedModel.of(sample, model, result.study)
            test = predict(Batch.TEST, tested.table, tested.rows, fitted, report).outcome() if tested else None
        except InputError as error:
            rows.append({heading("Run"): title, heading("Uses"): str(error)})
            continue
        names = [sample.names[variable] for variable in model.variables]
        rows.append(
            _row(
                title, result=result, names=names, training=training, left_out=left_out, validated=validated, test=test
            )
        )
    return rows


def _row_of(title: str, run: Result) -> dict[str, Any]:
    return _row(
        title,
        result=run,
        names=run.used,
        training=run.training,
        left_out=run.leave_one_out,
        validated=run.validated,
        test=run.test,
    )


def _row(
    title: str,
    result: Result,
    names: list[str],
    training: Outcome,
    left_out: Outcome,
    validated: Outcome,
    test: Outcome | None,
) -> dict[str, Any]:
    costs = result.model.costs
    scores = (
        len(names),
        training.accuracy,
        left_out.accuracy,
        validated.accuracy,
        *result.folds.interval(validated),
        validated.balanced_accuracy,
        validated.log_loss,
        test.accuracy if test else np.nan,
        np.nan if costs is None else validated.mean_cost(costs),
    )
    return {heading("Run"): title, **dict(zip(_SCORES, scores, strict=True)), heading("Uses"): ", ".join(names)}


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=[heading("Run"), *_SCORES, heading("Uses")]).astype(
        dict.fromkeys(_SCORES, float)
    )
    return frame.drop(columns=[name for name in (heading("Test"), heading("Mean cost")) if frame[name].isna().all()])

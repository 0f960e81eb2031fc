"""Other ways to build the model, scored side by side. They cost several analyses each, so they are made on request."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.cache import stage
from algorithms.discriminant.analysis import analyse, fit_whole, recipe_of
from algorithms.discriminant.best_subset import best_subsets
from algorithms.discriminant.model import Recipe
from algorithms.discriminant.outcome import Outcome
from algorithms.discriminant.prediction import predict
from algorithms.discriminant.result import Result
from algorithms.discriminant.sample import sample_of
from algorithms.discriminant.screening import passes_screen
from algorithms.discriminant.stepwise import select
from algorithms.discriminant.study import CRITERIA, Selection, Stage, Study
from algorithms.discriminant.tree import proposed
from algorithms.discriminant.validation import validate
from algorithms.errors import InputError
from algorithms.progress import Progress, part, silent
from algorithms.threads import one_blas_thread

_SCORES = ["Variables", "Training", "Leave-one-out", "Validated", "From", "To", "Test", "Mean cost"]


@one_blas_thread()
def propose_tree(study: Study, progress: Progress = silent) -> Stage:
    """From the distances between the classes in the one-stage model."""
    sample = sample_of(study, progress)
    if len(sample.classes) < 3:
        raise InputError("Stages need at least three classes.")
    steps = select(sample.scatter, study.selection.edit(subset_size=None), progress=progress)
    return proposed(steps[-1].separation.distances, sample.classes)


@stage
@one_blas_thread()
def compare_runs(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """The stages of the method, on the same rows and folds, and then each pinned run with its own settings."""
    result = analyse(study, part(progress, 0, 0.1))
    stepwise = _one_stage(result)
    everything = replace(stepwise, selection=stepwise.selection.edit(criterion="none", screen=False))
    derived = tuple(each.name for each in study.variables.derived if each.name in result.sample.names)
    recipes = {"Raw variables": replace(everything, off=derived)}
    if derived:
        recipes["With derived variables"] = everything
    recipes["Screened"] = replace(everything, selection=everything.selection.edit(screen=True))
    criterion = "wilks" if study.selection.criterion == "none" else study.selection.criterion
    recipes["Stepwise"] = stepwise = replace(stepwise, selection=stepwise.selection.edit(criterion=criterion))
    if study.staging.tree:
        recipes["Staged"] = recipe_of(study, result.sample)
    else:
        if len(result.sample.classes) > 2:
            staging = study.staging.edit(tree=propose_tree(study, part(progress, 0.1, 0.1)))
            recipes["Staged, as proposed"] = replace(stepwise, staging=staging)
        if study.selection.last_step is not None or study.selection.subset_size:
            recipes["In use"] = recipe_of(study, result.sample)
    rows = _scored(result, recipes, part(progress, 0.1, 0.8))
    for pin in study.pins:
        try:
            run = analyse(study.restored(pin).edit(fill_gaps=False), part(progress, 0.8, 1))
            rows.append(_row(pin.name, run, run.selected, run.training, run.leave_one_out, run.validated, run.test))
        except InputError as error:
            rows.append({"Run": pin.name, "Uses": str(error)})
    return _frame(rows)


@stage
@one_blas_thread()
def compare_criteria(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """A row for each of the five criteria, in the order of CRITERIA, in one stage."""
    result = analyse(study, part(progress, 0, 0.1))
    plain = _one_stage(result)
    recipes = {
        title: replace(plain, selection=plain.selection.edit(criterion=criterion))
        for criterion, title in CRITERIA.items()
        if criterion != "none"
    }
    return _frame(_scored(result, recipes, part(progress, 0.1, 1))).rename(columns={"Run": "Criterion"})


@stage
@one_blas_thread()
def compare_subsets(study: Study, progress: Progress = silent) -> pd.DataFrame:
    """The exact best subset of each size, beside the best that stepwise selection passes through at that size."""
    sample = sample_of(study, progress)
    scatter, selection = sample.scatter, recipe_of(study, sample).selection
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
    headings = ["Size", "Lambda", "Stepwise", "Lower by", "Tolerance", "Best subset"]
    return pd.DataFrame(rows, columns=headings)


def _stepwise(selection: Selection) -> Selection:
    return selection.edit(last_step=None, subset_size=None)


def _one_stage(result: Result) -> Recipe:
    recipe = recipe_of(result.study, result.sample)
    return replace(recipe, selection=_stepwise(recipe.selection), staging=recipe.staging.edit(tree=None))


def _scored(result: Result, recipes: Mapping[str, Recipe], progress: Progress) -> list[dict[str, Any]]:
    sample, tested = result.sample, result.tested
    rows: list[dict[str, Any]] = []
    outcomes = validate(sample, result.folds, list(recipes.values()), part(progress, 0, 0.7))
    for (title, recipe), validated in zip(recipes.items(), outcomes, strict=True):
        done = 0.7 + 0.3 * len(rows) / len(recipes)
        report = part(progress, done, done)
        try:
            model, training, left_out = fit_whole(sample, recipe, report)
            test = predict("", tested.table, tested.rows, sample, model, report).outcome() if tested else None
        except InputError as error:
            rows.append({"Run": title, "Uses": str(error)})
            continue
        names = [sample.names[variable] for variable in model.variables]
        rows.append(_row(title, result, names, training, left_out, validated, test))
    return rows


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
        len(names), training.accuracy, left_out.accuracy, validated.accuracy,
        *validated.interval(result.folds.clusters), test.accuracy if test else np.nan,
        np.nan if costs is None else validated.mean_cost(costs),
    )  # fmt: skip
    return {"Run": title, **dict(zip(_SCORES, scores, strict=True)), "Uses": ", ".join(names)}


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=["Run", *_SCORES, "Uses"]).astype(dict.fromkeys(_SCORES, float))
    return frame.drop(columns=[name for name in ("Test", "Mean cost") if frame[name].isna().all()])

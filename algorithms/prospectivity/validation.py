"""Spatial block cross-validation, with everything refitted in each fold."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.evaluation import wilson_interval
from algorithms.progress import Progress, silent
from algorithms.prospectivity import rivals
from algorithms.prospectivity.curves import Capture
from algorithms.prospectivity.folds import Folds
from algorithms.prospectivity.learning import Plan, learn
from algorithms.prospectivity.lesson import Lesson, Splitting
from algorithms.prospectivity.sites import Sites
from algorithms.prospectivity.stack import Stack
from algorithms.threads import in_parallel

TITLES = {
    "lssvm": "Bayesian LS-SVM",
    "wofe": "Weights of evidence",
    "svm": "SVM, grid search",
    "random_forest": "Random forest",
    "logistic": "Logistic regression",
}
Learner = Callable[[Lesson, rivals.Pause], rivals.Scorer]


@dataclass(frozen=True, eq=False)
class Validated:
    capture: Capture
    """Each deposit, once for each repeat, among the ground that was held out with it."""
    interval: tuple[float, float]
    """95 %, of the AUC."""


@dataclass(frozen=True)
class Trial:
    """The ground, sites and folds that every model is tested on."""

    stack: Stack
    deposits: Sites
    non_deposits: Sites | None
    folds: Folds


def whole_lesson(stack: Stack, deposits: Sites, non_deposits: Sites | None = None) -> Lesson:
    return Lesson(stack, deposits.used, deposits.points, stack.sample, non_deposits.used if non_deposits else None)


@stage
def validate_lssvm(trial: Trial, plan: Plan, progress: Progress = silent) -> Validated:
    return cross_validate(trial, lambda lesson, pause: learn(lesson, plan, pause), "the LS-SVM", progress)


@stage
def validate_weights(trial: Trial, splitting: Splitting, progress: Progress = silent) -> Validated:
    return cross_validate(
        trial, lambda lesson, _: rivals.weights_of_evidence(lesson, splitting), "the weights", progress
    )


@stage
def validate_rival(
    trial: Trial, key: str, buffer: float, seed: int, progress: Progress = silent
) -> tuple[Capture, Validated]:
    """On its training data, and validated."""

    def learner(lesson: Lesson, pause: rivals.Pause) -> rivals.Scorer:
        return rivals.RIVALS[key](lesson, buffer, seed, pause)

    # scikit-learn swaps the process's warning filters as it fits, which goes wrong in two threads.
    validated = cross_validate(trial, learner, TITLES[key], progress, threads=False)
    score = learner(whole_lesson(trial.stack, trial.deposits), lambda: progress(1, f"Fitting {TITLES[key]}"))
    return Capture.among(score(trial.deposits.used), score(trial.stack.sample)), validated


def cross_validate(trial: Trial, learner: Learner, name: str, progress: Progress, threads: bool = True) -> Validated:
    """Scores of different folds are never pooled: each deposit is placed among its own fold's ground."""
    stack, deposits, repeats = trial.stack, trial.deposits.used, trial.folds.repeats
    barren, grid = trial.non_deposits.used if trial.non_deposits else None, stack.grid
    above, tied = np.zeros((2, len(repeats), len(deposits)))
    dealt = [[blocks.fold_at(grid.centres(each.cells)) for each in (deposits, stack.sample)] for blocks in repeats]
    turns = [(repeat, fold) for repeat, (of_deposit, _) in enumerate(dealt) for fold in range(of_deposit.max() + 1)]
    phrase, finished = f"Testing {name} on held-out blocks", 0

    def hold_out(turn: tuple[int, int]) -> None:
        repeat, fold = turn
        held, held_ground = (folds == fold for folds in dealt[repeat])
        known = None if barren is None else barren[repeats[repeat].fold_at(grid.centres(barren.cells)) != fold]
        if known is not None and not len(known):
            raise InputError("All the non-deposit sites fall in one fold. Add sites elsewhere, or use smaller blocks.")
        lesson = Lesson(stack, deposits[~held], trial.deposits.points[~held], stack.sample[~held_ground], known)
        score = learner(lesson, lambda: progress(finished / len(turns), phrase))
        # Scored together and rounded, so that equal evidence gives exactly equal scores.
        scores = np.round(score(deposits[held] + (stack.sample[held_ground] if held_ground.any() else stack.sample)), 5)
        capture = Capture.among(scores[: held.sum()], scores[held.sum() :])
        above[repeat, held], tied[repeat, held] = capture.above, capture.tied

    for _ in in_parallel(hold_out, turns, progress, phrase) if threads else map(hold_out, turns):
        finished += 1
    spread = []
    for blocks, beaten in zip(repeats, Capture(above, tied).beaten, strict=True):
        block = np.unique(blocks.block_at(grid.centres(deposits.cells)), return_inverse=True)[1]
        sums = np.bincount(block, beaten - beaten.mean())
        spread.append((sums @ sums) * len(sums) / (len(sums) - 1) / len(beaten) ** 2)
    capture = Capture(above.ravel(), tied.ravel())
    return Validated(capture, _interval(capture.auc, float(np.mean(spread)), len(deposits)))


def _interval(auc: float, block_variance: float, deposits: int) -> tuple[float, float]:
    """Wilson's interval for as many trials as give the larger of two variances.

    One treats each block's deposits as a cluster; the other is Hanley and McNeil's (1982) for independent deposits.
    """
    trials = deposits * min(3.0, (1 + auc) / max(auc, 1e-9))
    if block_variance > 0:
        trials = min(trials, max(1.0, auc * (1 - auc) / block_variance))
    return wilson_interval(auc * trials, trials)

"""Spatial block cross-validation, with everything refitted in each fold."""

from dataclasses import dataclass

import numpy as np

from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.evaluation import wilson_interval
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.models.training_set import Learner, TrainingSet, whole_training_set
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.prospectivity.validation.folds import Folds
from algorithms.threads import in_parallel


@dataclass(frozen=True, eq=False)
class Validated:
    success_rate: SuccessRateCurve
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


@stage
def training_success(trial: Trial, learner: Learner, progress: Progress = silent) -> SuccessRateCurve:
    """On the deposits that the model was fitted to."""
    whole = whole_training_set(trial.stack, trial.deposits)
    score = learner.fit(whole, lambda: progress(0, tr("Fitting {model}", model=learner.title)))
    return SuccessRateCurve.among(score(trial.deposits.used), score(trial.stack.sample))


@stage
def cross_validate(trial: Trial, learner: Learner, progress: Progress = silent) -> Validated:
    """Scores of different folds are never pooled: each deposit is placed among its own fold's ground."""
    stack, deposits, repeats = trial.stack, trial.deposits.used, trial.folds.repeats
    barren, grid = trial.non_deposits.used if trial.non_deposits else None, stack.grid
    above, tied = np.zeros((2, len(repeats), len(deposits)))
    dealt = [[blocks.fold_at(grid.centres(each.cells)) for each in (deposits, stack.sample)] for blocks in repeats]
    turns = [(repeat, fold) for repeat, (of_deposit, _) in enumerate(dealt) for fold in range(of_deposit.max() + 1)]
    phrase, finished = tr("Testing on held-out blocks: {model}", model=learner.title), 0

    def hold_out(turn: tuple[int, int]) -> None:
        repeat, fold = turn
        held, held_ground = (folds == fold for folds in dealt[repeat])
        known = None if barren is None else barren[repeats[repeat].fold_at(grid.centres(barren.cells)) != fold]
        if known is not None and not len(known):
            raise InputError("All the non-deposit sites fall in one fold. Add sites elsewhere, or use smaller blocks.")
        training_set = TrainingSet(
            stack=stack,
            deposits=deposits[~held],
            points=trial.deposits.points[~held],
            ground=stack.sample[~held_ground],
            non_deposits=known,
        )
        score = learner.fit(training_set, lambda: progress(finished / len(turns), phrase))
        # Scored together and rounded, so that equal evidence gives exactly equal scores.
        scores = np.round(score(deposits[held] + (stack.sample[held_ground] if held_ground.any() else stack.sample)), 5)
        success_rate = SuccessRateCurve.among(scores[: held.sum()], scores[held.sum() :])
        above[repeat, held], tied[repeat, held] = success_rate.above, success_rate.tied

    for _ in in_parallel(hold_out, turns, progress, phrase) if learner.thread_safe else map(hold_out, turns):
        finished += 1
    spread = []
    for blocks, beaten in zip(repeats, SuccessRateCurve(above, tied).beaten, strict=True):
        block = np.unique(blocks.block_at(grid.centres(deposits.cells)), return_inverse=True)[1]
        sums = np.bincount(block, beaten - beaten.mean())
        spread.append((sums @ sums) * len(sums) / (len(sums) - 1) / len(beaten) ** 2)
    success_rate = SuccessRateCurve(above.ravel(), tied.ravel())
    return Validated(success_rate, _interval(success_rate.auc, float(np.mean(spread)), len(deposits)))


def _interval(auc: float, block_variance: float, deposits: int) -> tuple[float, float]:
    """Wilson's interval for as many trials as give the larger of two variances.

    One treats each block's deposits as a cluster; the other is Hanley and McNeil's (1982) for independent deposits.
    """
    trials = deposits * min(3.0, (1 + auc) / max(auc, 1e-9))
    if block_variance > 0:
        trials = min(trials, max(1.0, auc * (1 - auc) / block_variance))
    return wilson_interval(auc * trials, trials)

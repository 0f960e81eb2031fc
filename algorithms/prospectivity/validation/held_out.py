"""Spatial block cross-validation, with everything refitted in each fold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.models.training_set import Learner, TrainingSet, whole_training_set
from algorithms.prospectivity.validation.curves import SuccessRateCurve
from algorithms.prospectivity.validation.folds import Folds
from algorithms.prospectivity.validation.intervals import clustered_interval
from algorithms.prospectivity.validation.matching import Peers, find_peers
from algorithms.threads import in_parallel


@dataclass(frozen=True, eq=False)
class Validated:
    success_rate: SuccessRateCurve
    """Each deposit, once for each repeat, among the ground that was held out with it."""
    interval: tuple[float, float]
    """95 %, of the AUC."""
    matched: float
    """The AUC against ground as far from the training deposits; NaN if no deposit has such peers."""
    matched_interval: tuple[float, float]
    squares: Indices
    """(repeats, deposits): the block that each deposit was in."""
    apart: Floats
    """(repeats, deposits): metres to the nearest training deposit."""

    @property
    def beats_location(self) -> bool:
        # Rounded as it is shown, so that the verdict agrees with the figure.
        return round(self.matched_interval[0], 2) > 0.5

    @property
    def percentiles(self) -> Floats:
        """Of each deposit among held-out ground, averaged over the repeats."""
        return np.asarray(100 * self.success_rate.beaten.reshape(self.squares.shape).mean(axis=0))

    def summary(self) -> dict[str, Any]:
        return {
            "validated": self.success_rate.auc,
            "interval": list(self.interval),
            "matched": None if np.isnan(self.matched) else self.matched,
            "matched_interval": list(self.matched_interval),
        }

    def capture(self, share: float, allowed: Floats | float = 1.0) -> tuple[float, float, float]:
        """The share of deposits in the best `share` of the ground, and its interval. Each counts as `allowed`."""
        found = self.success_rate.caught(share).reshape(self.squares.shape) * allowed
        return float(found.mean()), *clustered_interval(found, self.squares, ranks=False)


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


@dataclass(frozen=True, eq=False)
class Turn:
    """One fold of one repeat."""

    repeat: int
    fold: int
    held: Flags
    """Which deposits are held out."""
    held_ground: Flags
    """Which cells of the sample are."""
    peers: Peers


@stage
def turns_of(trial: Trial) -> tuple[Turn, ...]:
    deposits, ground = (trial.stack.grid.centres(each.cells) for each in (trial.deposits.used, trial.stack.sample))
    turns = []
    for repeat, blocks in enumerate(trial.folds.repeats):
        of_deposit, of_ground = blocks.fold_at(deposits), blocks.fold_at(ground)
        for fold in range(of_deposit.max() + 1):
            held, held_ground = of_deposit == fold, of_ground == fold
            peers = find_peers(deposits[held], ground[held_ground], deposits[~held])
            turns.append(Turn(repeat=repeat, fold=fold, held=held, held_ground=held_ground, peers=peers))
    return tuple(turns)


@stage
def cross_validate(trial: Trial, learner: Learner, progress: Progress = silent) -> Validated:
    """Scores of different folds are never pooled: each deposit is placed among its own fold's ground."""
    stack, deposits, repeats, turns = trial.stack, trial.deposits.used, trial.folds.repeats, turns_of(trial)
    barren, grid = trial.non_deposits.used if trial.non_deposits else None, stack.grid
    above, tied, matched, apart = np.zeros((4, len(repeats), len(deposits)))
    phrase, finished = tr("Testing on held-out blocks: {model}", model=learner.title), 0

    def hold_out(turn: Turn) -> None:
        repeat, held, held_ground = turn.repeat, turn.held, turn.held_ground
        known = None if barren is None else barren[repeats[repeat].fold_at(grid.centres(barren.cells)) != turn.fold]
        if known is not None and not len(known):
            raise InputError("All the non-deposit sites fall in one fold. Add sites elsewhere, or use smaller blocks.")
        training_set = TrainingSet(
            stack=stack,
            deposits=deposits[~held],
            points=trial.deposits.points[~held],
            ground=stack.sample[~held_ground],
            non_deposits=known,
            importance=trial.deposits.importance[~held],
        )
        score = learner.fit(training_set, lambda: progress(finished / len(turns), phrase))
        # Scored together and rounded, so that equal evidence gives exactly equal scores.
        scores = np.round(score(deposits[held] + (stack.sample[held_ground] if held_ground.any() else stack.sample)), 5)
        own, ground = np.split(scores, [held.sum()])
        success_rate = SuccessRateCurve.among(own, ground)
        above[repeat, held], tied[repeat, held] = success_rate.above, success_rate.tied
        matched[repeat, held], apart[repeat, held] = turn.peers.beaten(own, ground), turn.peers.apart * grid.cell

    for _ in in_parallel(hold_out, turns, progress, phrase) if learner.thread_safe else map(hold_out, turns):
        finished += 1
    squares = np.array([blocks.block_at(grid.centres(deposits.cells)) for blocks in repeats])
    return Validated(
        success_rate=SuccessRateCurve(above.ravel(), tied.ravel()),
        interval=clustered_interval(SuccessRateCurve(above, tied).beaten, squares),
        matched=np.nan if np.isnan(matched).all() else float(np.nanmean(matched)),
        matched_interval=clustered_interval(matched, squares),
        squares=squares,
        apart=apart,
    )

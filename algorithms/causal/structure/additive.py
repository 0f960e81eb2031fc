"""An additive (logistic) table for the outcome, which costs far fewer parameters than a full one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Codes, Floats, softmax
from algorithms.causal.data.counting import tally
from algorithms.causal.data.scores import TIE
from algorithms.messages import tr
from algorithms.progress import Progress

RIDGE = 0.05
"""Keeps a state in which the event never or always happens from an infinite effect."""
LARGEST_EXPANSION = 2**18
MOST_COEFFICIENTS = 600
ROWS_SCREENED = 200_000
FITTED_FIRST, FITTED_AT_MOST = 4, 20


@dataclass(frozen=True, eq=False)
class Additive:
    sizes: tuple[int, ...]
    """The parents' numbers of states."""
    coefficients: Floats
    """(1 + all parents' states, outcome states - 1): log odds against the outcome's first state."""
    log_likelihood: float

    def score(self, penalty: float) -> float:
        free = 1 + sum(self.sizes) - len(self.sizes)
        return self.log_likelihood - penalty * free * int(self.coefficients.shape[1])

    def table(self) -> Floats:
        """As an ordinary table."""
        odds, start = self.coefficients[0], 1
        for size in self.sizes:
            odds = odds[..., None, :] + self.coefficients[start : start + size]
            start += size
        return _chances(odds)


def fits(shape: Sequence[int]) -> bool:
    """Whether an additive table of this shape is small enough to fit and to expand."""
    return math.prod(shape) <= LARGEST_EXPANSION and (1 + sum(shape[:-1])) * (shape[-1] - 1) <= MOST_COEFFICIENTS


def fit_additive(counts: Floats, start: Floats | None = None) -> Additive:
    """From a family's counts. `start` holds guesses for the first coefficients."""
    rows = counts.reshape(-1, counts.shape[-1])
    seen = np.flatnonzero(rows.any(axis=1))
    states = np.unravel_index(seen, counts.shape[:-1]) if counts.ndim > 1 else ()
    return fit_rows(states, counts.shape[:-1], rows[seen], start)


def fit_rows(states: Sequence[np.ndarray], sizes: Sequence[int], counts: Floats, start: Floats | None) -> Additive:
    """Newton's method for a multinomial logit. Row i has the parents' `states[...][i]` and outcomes `counts[i]`."""
    width, odds_count = 1 + sum(sizes), counts.shape[1] - 1
    design = np.zeros((len(counts), width))
    design[:, 0] = 1
    for first, column in zip(np.cumsum([1, *sizes]), states, strict=False):
        design[np.arange(len(counts)), first + column] = 1
    totals, ridge = counts.sum(axis=1), np.append(1e-8, np.full(width - 1, RIDGE))
    coefficients = np.zeros((width, odds_count))
    if start is None:
        overall = np.log(counts.sum(axis=0) + 0.5)
        coefficients[0] = overall[1:] - overall[0]
    else:
        coefficients[: len(start)] = start

    def judged(trial: Floats) -> tuple[Floats, float, float]:
        chances = _chances(design @ trial)
        likelihood = float(np.vdot(counts, np.log(np.maximum(chances, 1e-300))))
        return chances, likelihood, likelihood - float(np.sum(ridge[:, None] * trial**2)) / 2

    chances, likelihood, objective = judged(coefficients)
    for _ in range(60):
        slope = design.T @ (counts - totals[:, None] * chances)[:, 1:] - ridge[:, None] * coefficients
        curvature = _information(design, totals, chances[:, 1:]) + np.diag(np.tile(ridge, odds_count))
        step = np.linalg.solve(curvature, slope.T.ravel()).reshape(odds_count, width).T
        expected = np.vdot(step, slope)
        while (trial := judged(coefficients + step))[2] < objective and np.abs(step).max() > 1e-9:
            step /= 2
        coefficients, (chances, likelihood, objective) = coefficients + step, trial
        if expected < 1e-4:
            break
    return Additive(tuple(sizes), coefficients, likelihood)


def choose_parents(
    codes: Codes,
    sizes: Sequence[int],
    outcome: int,
    candidates: Sequence[int],
    required: Sequence[int],
    most: int,
    penalty: float,
    progress: Progress,
    weights: Floats | None = None,
) -> tuple[list[int], float]:
    """Stepwise selection: the parents of the best additive table found, and its score."""

    def fitted(parents: Sequence[int], start: Floats | None = None) -> Additive:
        progress(len(parents) / (most + 1), tr("Choosing the outcome's factors"))
        return fit_additive(tally(codes, [*parents, outcome], sizes, weights), start)

    parents = list(required)
    if not fits([sizes[at] for at in (*parents, outcome)]):
        return parents, -math.inf
    model, screen = fitted(parents), _Screen(codes, sizes, outcome, candidates, weights)
    while True:
        shape = [sizes[at] for at in (*parents, outcome)]
        free = [at for at in candidates if at not in parents and len(parents) < most and fits([sizes[at], *shape])]
        promising = screen.ranked(free, parents, model, penalty)
        best, best_parents = model, parents
        for tried, candidate in enumerate(promising[:FITTED_AT_MOST]):
            if tried >= FITTED_FIRST and best is not model:
                break
            trial = fitted([*parents, candidate], model.coefficients)
            if trial.score(penalty) > best.score(penalty) + TIE:
                best, best_parents = trial, [*parents, candidate]
        for leaving in parents[len(required) :] if best is model else ():
            rest = [at for at in parents if at != leaving]
            if (trial := fitted(rest)).score(penalty) > best.score(penalty) + TIE:
                best, best_parents = trial, rest
        if best is model:
            return parents, model.score(penalty)
        model, parents = best, best_parents


class _Screen:
    """Ranks candidates by how far their states' outcomes lie from a model's, which is far quicker than fitting."""

    def __init__(
        self, codes: Codes, sizes: Sequence[int], outcome: int, candidates: Sequence[int], weights: Floats | None
    ) -> None:
        some = slice(None, None, 1 + codes.shape[1] // ROWS_SCREENED)
        self.codes, self.sizes = np.ascontiguousarray(codes[:, some]), sizes
        self.weights = None if weights is None else weights[some]
        self.seen = {at: tally(self.codes, [at, outcome], sizes, self.weights) for at in candidates}

    def ranked(self, candidates: Sequence[int], parents: Sequence[int], model: Additive, penalty: float) -> list[int]:
        chances = model.table()[tuple(self.codes[parent] for parent in parents)][..., 1:]
        by_row = np.ascontiguousarray(np.broadcast_to(chances, (self.codes.shape[1], chances.shape[-1])).T)
        if self.weights is not None:
            by_row = by_row * self.weights
        promise = {}
        for candidate in candidates:
            seen, size = self.seen[candidate], self.sizes[candidate]
            expected = np.empty(seen.shape)
            expected[:, 1:] = np.transpose([np.bincount(self.codes[candidate], row, size) for row in by_row])
            expected[:, 0] = np.maximum(seen.sum(axis=1) - expected[:, 1:].sum(axis=1), 0)
            distance = np.vdot(seen, np.log((seen + 1e-9) / (expected + 1e-9)))
            promise[candidate] = distance - penalty * (size - 1) * len(by_row)
        return sorted(promise, key=promise.__getitem__, reverse=True)


def _information(design: Floats, totals: Floats, chances: Floats) -> Floats:
    width, odds_count = design.shape[1], chances.shape[1]
    information = np.empty((odds_count, width, odds_count, width))
    for one in range(odds_count):
        for other in range(one + 1):
            weights = totals * chances[:, one] * ((one == other) - chances[:, other])
            information[one, :, other] = information[other, :, one] = (design.T * weights) @ design
    return information.reshape(odds_count * width, -1)


def _chances(odds: Floats) -> Floats:
    """From log odds against the first state."""
    return softmax(np.concatenate([np.zeros((*odds.shape[:-1], 1)), odds], axis=-1))

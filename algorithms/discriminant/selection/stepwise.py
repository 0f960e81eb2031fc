"""Stepwise selection with entry and removal, by sweeping one matrix (Jennrich 1977)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.scatter import Scatter
from algorithms.discriminant.data.screening import passes_screen
from algorithms.discriminant.selection.best_subset import best_subsets
from algorithms.discriminant.selection.separation import SMALLER_IS_BETTER, Separation
from algorithms.discriminant.study import Selection
from algorithms.messages import tr
from algorithms.progress import Progress, silent

Action = Literal["start", "enter", "remove"]
COLLINEAR = 1e-11
"""Below this tolerance a variable's F is rounding error, and is left blank."""
TIE = 1e-10
ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Step:
    """The state after one move. Each array of length p covers every candidate, in the model or not."""

    action: Action
    variable: int
    moved_f: float
    """The partial F with which the variable came or went."""
    imposed: bool
    """It entered without being tested."""
    variables: Indices
    """Those in the model, in order of entry."""
    separation: Separation
    f: Floats
    """F to remove for a variable in the model, and F to enter for the others."""
    tolerance: Floats
    least_tolerance: Floats
    """The smallest tolerance in the model once an outside variable has entered."""
    changes: Floats
    """(g, p): what each variable's move would do to the separation."""
    signs: Floats
    """1 for a variable that would enter, -1 for one that would leave."""
    f_enter: float
    f_remove: float


class _Sweep:
    """The pooled correlation matrix bordered by the class means, swept on the variables in the model.

    Only its diagonal and the rows of the classes and of those variables are kept, so a move costs q p, not p².
    """

    def __init__(self, scatter: Scatter, selection: Selection) -> None:
        self.scatter, self.selection = scatter, selection
        self.means = scatter.offsets * scatter.varies / scatter.spread
        g, p = self.means.shape
        self.rows = np.hstack([self.means, np.zeros((g, g))])
        self.diagonal = scatter.correlation.diagonal().copy()
        self.signs = np.ones(p)
        self.inside: list[int] = []

    def move(self, variable: int, before: Step, imposed: bool = False) -> Step:
        (g, p), entering, pivot = self.means.shape, self.signs[variable] > 0, self.diagonal[variable]
        if entering:
            correlations = self.scatter.correlation[variable]
            row = np.append(correlations, self.means[:, variable]) - correlations[self.inside] @ self.rows[g:]
            row[self.inside] = self.rows[g:, variable]
        else:
            row = self.rows[g + self.inside.index(variable)].copy()
            self.rows = np.delete(self.rows, g + self.inside.index(variable), axis=0)
            self.inside.remove(variable)
        column = self.rows[:, variable].copy()
        self.rows -= np.einsum("i,j->ij", column, row / pivot)
        self.rows[:, variable] = column / abs(pivot)
        self.diagonal -= row[:p] ** 2 / pivot
        self.diagonal[variable] = -1 / pivot
        self.signs[variable] *= -1
        if entering:
            row[variable] = -1
            self.rows = np.vstack([self.rows, row / pivot])
            self.inside.append(variable)
        return self.step("enter" if entering else "remove", variable, float(before.f[variable]), imposed)

    def step(self, action: Action, variable: int, moved_f: float, imposed: bool) -> Step:
        (g, p), signs, inside = self.means.shape, self.signs.copy(), np.array(self.inside, dtype=np.intp)
        separation = Separation(-self.rows[:g, p:], self.scatter.counts, len(inside))
        pivots = np.maximum(signs * self.diagonal, 1e-100)
        tolerance = pivots**signs
        sound = tolerance > COLLINEAR
        changes = self.rows[:g, :p] * (sound / np.sqrt(pivots))
        ratios = separation.wilks_ratios(changes, signs)
        left, between = self.scatter.freedom - len(inside), max(1, g - 1)
        own_left: Floats | int = left
        if self.scatter.measured is not None:
            ratios, own_left = self._as_measured(self.scatter.measured, changes, signs)
        f = np.where(signs > 0, ratios * own_left, -ratios / (1 + ratios) * (own_left + 1)) / between
        f[~sound] = np.nan
        least, outside = tolerance.copy(), np.flatnonzero(signs > 0)
        if len(inside):
            inflation = self.rows[g:].take(outside, axis=1) ** 2 / pivots[outside] + pivots[inside, None]
            least[outside] = np.minimum(least[outside], 1 / inflation.max(axis=0))
        enter, remove = _thresholds(self.selection, between, left)
        return Step(
            action=action,
            variable=variable,
            moved_f=moved_f,
            imposed=imposed,
            variables=inside,
            separation=separation,
            f=f,
            tolerance=tolerance * sound,
            least_tolerance=least * sound,
            changes=changes,
            signs=signs,
            f_enter=enter,
            f_remove=remove,
        )

    def _as_measured(self, measured: Floats, changes: Floats, signs: Floats) -> tuple[Floats, Floats]:
        """Each variable's lambda ratio and residual freedom, had the classes only as many rows as it has values."""
        (g, p), counts = self.means.shape, measured.T
        freedom = counts.sum(axis=1) - np.count_nonzero(counts, axis=1)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        weights = counts[:, :, None] * (np.eye(g) - shares[:, None, :])
        weights *= (self.scatter.freedom / np.maximum(freedom, 1))[:, None, None]
        system = -weights @ self.rows[:g, p:]
        # Classes that lie immensely far apart would swamp the identity, and leave the system singular.
        system += np.eye(g) * (1 + ROUNDING * np.abs(system).max(axis=(1, 2), keepdims=True))
        solved = np.linalg.solve(system, weights @ changes.T[:, :, None])
        ratios = np.maximum(signs * np.einsum("kj,jk->j", changes, solved[:, :, 0]), ROUNDING - 1)
        return ratios, np.maximum(freedom - len(self.inside), 0)


def select(
    scatter: Scatter,
    selection: Selection,
    allowed: Flags | None = None,
    forced: Sequence[int] = (),
    progress: Progress = silent,
) -> tuple[Step, ...]:
    """Every step, from the empty model on. `allowed` (p,) limits the candidates; `forced` enter first and stay."""
    sweep = _Sweep(scatter, selection)
    steps = [sweep.step("start", -1, np.nan, False)]
    if len(scatter.counts) < 2:
        return tuple(steps)
    free = scatter.varies & (True if allowed is None else allowed)
    imposed = [variable for variable in forced if free[variable]]
    if selection.screen:
        free = passes_screen(scatter, free)
    free[imposed] = False
    most = most_variables(scatter, int(free.sum()) + len(imposed))
    tolerance = selection.tolerance
    if selection.subset_size:
        subsets = best_subsets(scatter, np.flatnonzero(free), imposed, selection.subset_size, progress)
        if subsets:
            imposed, tolerance = list(subsets[-1].variables), COLLINEAR
        free[:] = False
    elif selection.criterion == "none":
        imposed += np.flatnonzero(free).tolist()
        free[:] = False
    for variable in imposed:
        progress(len(steps) / (len(imposed) + 1), tr("Entering variables"))
        if len(sweep.inside) < most and steps[-1].least_tolerance[variable] >= tolerance:
            steps.append(sweep.move(variable, steps[-1], imposed=True))
    limit = 2 * int(free.sum())
    for done in range(limit):
        progress(done / limit, tr("Selecting variables"))
        move = _next_move(steps[-1], selection, free, may_grow=len(sweep.inside) < most)
        if move is None:
            break
        steps.append(sweep.move(move, steps[-1]))
    return tuple(steps)


def most_variables(scatter: Scatter, candidates: int) -> int:
    """With more candidates than the rows can carry, some set always fits perfectly, so stop well short of it."""
    return candidates if candidates <= scatter.freedom else (scatter.freedom + 1) // 2


def _next_move(step: Step, selection: Selection, free: Flags, may_grow: bool) -> int | None:
    """Removal comes first. The thresholds filter, and only then does the criterion rank."""
    eligible = free & (step.signs < 0) & (step.f < step.f_remove)
    if may_grow and not eligible.any():
        eligible = free & (step.signs > 0) & (step.f >= step.f_enter) & (step.least_tolerance >= selection.tolerance)
        if selection.criterion == "rao":
            eligible &= step.separation.rao_gains(step.changes) >= selection.minimum_gain
    choices = np.flatnonzero(eligible)
    if not len(choices):
        return None
    merit = step.separation.after(selection.criterion, step.changes[:, choices], step.signs[choices])
    if selection.criterion in SMALLER_IS_BETTER:
        merit = -merit
    best = merit.max()
    return int(choices[(merit >= best - TIE * abs(best)).argmax()])


def _thresholds(selection: Selection, between: int, left: int) -> tuple[float, float]:
    if selection.thresholds == "f":
        return selection.f_enter, selection.removal_f
    from scipy.special import fdtri

    enter, remove = fdtri(between, [left, left + 1], [1 - selection.p_enter, 1 - selection.p_remove])
    return float(enter), float(remove)

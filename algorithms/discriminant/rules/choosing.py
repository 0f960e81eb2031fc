"""Choosing a stage's rule and calibrating it, by validation inside its own training rows."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Floats, Indices
from algorithms.discriminant.data.gaps import expected_scatter
from algorithms.discriminant.data.scatter import Scatter, scatter_of
from algorithms.discriminant.rules.bayes import LinearRule, Rule, StudentRule
from algorithms.discriminant.rules.flexible import RIDGES, FlexibleRule, KernelModel
from algorithms.discriminant.selection.stepwise import Step, most_variables
from algorithms.discriminant.study import RuleName

OWN_SHARES = (0.25, 0.5, 0.9)
TEMPERATURES = 2 ** np.arange(-1.5, 3.1, 0.5)
LEAST_POSTERIOR = 0.001
"""Added under the logarithm, so that one wrong label cannot decide."""
SHRINKAGE = 0.3
FEW_ROWS_EACH = 10
"""With fewer rows than this for each candidate, weakening the correlations is tried too."""
MOST_UNSELECTED = 60
"""With more candidates than this, the Student-t rule is tried only on the selected ones."""


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """The rows, or a sample of them, on which rules are tried."""

    values: Floats
    filled: Floats
    uncertainty: Floats | None
    labels: Indices
    folds: Indices
    clusters: Indices

    def scatter(self, rows: Flags, classes: int) -> Scatter:
        if self.uncertainty is None:
            return scatter_of(self.values[rows], self.labels[rows], classes)
        return expected_scatter(self.filled[rows], np.isnan(self.values[rows]), self.labels[rows], self.uncertainty)


@dataclass(frozen=True)
class Form:
    """A rule but for its data."""

    own_share: float = 0.0
    """0 is the linear rule."""
    every_variable: bool = False
    temperature: float = 1.0
    shrinkage: float = 0.0

    def rule(self, scatter: Scatter, variables: Indices, priors: Floats) -> Rule:
        kind = StudentRule if self.own_share else LinearRule
        return kind(
            scatter, variables, priors, temperature=self.temperature, own_share=self.own_share, shrinkage=self.shrinkage
        )


@dataclass(frozen=True)
class _Trial:
    temperature: float
    losses: Floats


@dataclass(frozen=True, eq=False)
class Contest:
    """One stage, with all that is needed to fit it again on fewer rows."""

    rows: TrainingRows
    branches: tuple[tuple[int, ...], ...]
    branch_of: Indices
    allowed: Flags
    tolerance: float
    weights: Floats | None
    """Of the branches; None when the priors follow their sizes."""
    select: Callable[[Scatter], Sequence[Step]]

    def winner(self, name: RuleName, plain: Rule, *, last_step: int | None, fixed: bool) -> Rule:
        """`plain` is the linear rule on the selected variables. With `fixed` no other variable may be used."""
        forms = [Form(share) for share in OWN_SHARES]
        if not fixed and len(plain.variables) < len(every_variable(plain.scatter, self.allowed, self.tolerance)):
            forms += [Form(share, every_variable=True) for share in OWN_SHARES]
            if plain.scatter.freedom < FEW_ROWS_EACH * self.allowed.sum():
                forms.append(Form(OWN_SHARES[1], every_variable=True, shrinkage=SHRINKAGE))
        trials, scored = self._tried([Form(), *forms], None)
        if not scored.any():
            form = Form() if name == "auto" else Form(OWN_SHARES[0])
            return form.rule(plain.scatter, plain.variables, plain.priors)
        form = min(forms, key=lambda each: trials[each].losses.sum())
        gains = trials[Form()].losses - trials[form].losses
        if name == "auto" and not _is_clear(gains, self.rows.clusters[scored]):
            form = Form()
        variables = (
            every_variable(plain.scatter, self.allowed, self.tolerance) if form.every_variable else plain.variables
        )
        if last_step is not None:
            # The form is that of the whole trace, so that stopping at a step gives what the trace promised for it.
            form, variables = replace(form, every_variable=False), plain.variables
            trials = self._tried([form], last_step)[0]
        rule = replace(form.rule(plain.scatter, variables, plain.priors), temperature=trials[form].temperature)
        return self._with_kernel(rule) if name == "flexible" else rule

    def _splits(self) -> Iterator[tuple[Flags, Flags]]:
        own = self.branch_of[self.rows.labels]
        for fold in np.unique(self.rows.folds):
            training = (self.rows.folds != fold) & (own >= 0)
            present = np.unique(own[training])
            held_out = (self.rows.folds == fold) & np.isin(own, present)
            if 1 < len(present) < training.sum() and held_out.any():
                yield training, held_out

    def _tried(self, forms: Sequence[Form], last_step: int | None) -> tuple[dict[Hashable, _Trial], Flags]:
        own = self.branch_of[self.rows.labels]
        scores = np.full((len(forms), len(self.branches), len(own)), -np.inf)
        scored = np.zeros(len(own), dtype=bool)
        for training, held_out in self._splits():
            present = np.unique(own[training])
            scatter = self.rows.scatter(training, len(self.branch_of)).merged([self.branches[at] for at in present])
            steps = self.select(scatter)
            selected = steps[-1 if last_step is None else min(last_step, len(steps) - 1)].variables
            every = every_variable(scatter, self.allowed, self.tolerance) if forms[-1].every_variable else selected
            priors = scatter.counts if self.weights is None else self.weights[present]
            values, cells = self.rows.values[held_out], (present[:, None], np.flatnonzero(held_out))
            for form, found in zip(forms, scores, strict=True):
                variables = every if form.every_variable and len(every) else selected
                found[cells] = form.rule(scatter, variables, priors / priors.sum()).scores(values).T
            scored |= held_out
        trials = (_calibrated(found[:, scored], own[scored]) for found in scores)
        return dict(zip(forms, trials, strict=True)), scored

    def _with_kernel(self, rule: Rule) -> Rule:
        """A variable with gaps is left to the Student-t half: any way of filling them can carry the class."""
        values, own, count = self.rows.values, self.branch_of[self.rows.labels], len(self.branches)
        variables = rule.variables[~np.isnan(values[:, rule.variables]).any(axis=0)]
        if not len(variables):
            return rule
        scores, scored = np.zeros((len(RIDGES), count, len(own))), np.zeros(len(own), dtype=bool)
        for training, held_out in self._splits():
            model = KernelModel(values[training], own[training], count, variables)
            for ridge, found in zip(RIDGES, scores, strict=True):
                found[:, held_out] = model.scores(values[held_out], ridge).T
            scored |= held_out
        trials = [_calibrated(found[:, scored], own[scored]) for found in scores]
        best = int(np.argmin([trial.losses.sum() for trial in trials]))
        return FlexibleRule(
            scatter=rule.scatter,
            variables=rule.variables,
            priors=rule.priors,
            temperature=rule.temperature,
            own_share=rule.own_share,
            shrinkage=rule.shrinkage,
            kernel=KernelModel(values[own >= 0], own[own >= 0], count, variables),
            ridge=RIDGES[best],
            kernel_temperature=trials[best].temperature,
        )


def every_variable(scatter: Scatter, allowed: Flags, tolerance: float) -> Indices:
    """The candidates, less any that the earlier ones nearly determine. Empty if the rows cannot carry them."""
    free = np.flatnonzero(allowed & scatter.varies)
    if len(free) > min(MOST_UNSELECTED, most_variables(scatter, len(free))):
        return free[:0]
    left, kept = scatter.correlation[np.ix_(free, free)], []
    for at in range(len(free)):
        if left[at, at] >= tolerance:
            kept.append(at)
            left = left - np.outer(left[at], left[at] / left[at, at])
    return free[kept]


def _calibrated(scores: Floats, truth: Indices) -> _Trial:
    """The temperature with the lowest log loss (Guo et al. 2017). `scores` is (g, n)."""
    # Single precision is ample for a choice, and the floor keeps subnormal numbers out.
    shifted = np.ascontiguousarray(scores - scores.max(axis=0), dtype=np.float32)
    weights = np.exp(np.maximum(shifted / TEMPERATURES.astype(np.float32)[:, None, None], -60))
    losses = -np.log(weights[:, truth, np.arange(len(truth))] / weights.sum(axis=1) + LEAST_POSTERIOR).astype(float)
    # Where the losses do not tell, as when every answer is right, the scores stay as they are.
    best = int(np.argmin(losses.sum(axis=1) + np.log(TEMPERATURES) ** 2))
    return _Trial(float(TEMPERATURES[best]), losses[best])


def _is_clear(gains: Floats, clusters: Indices) -> bool:
    """Whether the total gain passes its standard error, the rows of a cluster counting together."""
    surplus = np.bincount(clusters, gains - gains.mean())
    return bool(gains.sum() > np.sqrt(surplus @ surplus))

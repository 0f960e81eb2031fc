"""The main-effect analysis of one case or of many, complete but for the choice of theta."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Codes, Floats, Indices
from algorithms.cache import stage
from algorithms.causal.data.counting import distinct_rows
from algorithms.causal.effects.influence import Influence, Subjects, influence_of, weighted_mean
from algorithms.causal.effects.safest import question_cost
from algorithms.causal.effects.sufficient_causes import SufficientCauses, find_sufficient_causes
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.study import Reading
from algorithms.messages import tr
from algorithms.network.beliefs import posteriors
from algorithms.network.elimination import Questions, conditional
from algorithms.network.graph import Network
from algorithms.network.paths import count_paths, mediators_of
from algorithms.progress import Progress, during, silent

MOST_DIFFERENT_CASES = 20_000
FEWEST_CASES = 50
MOST_WORK = 300_000_000
CERTAIN = 1 - 1e-12


@dataclass(frozen=True, eq=False)
class Factor:
    influence: Influence
    prevalence: Floats
    paths: int
    shifts: Floats
    """Each mediator's largest shift over the other states; of many cases, the median of that."""
    rows: Floats
    """(cases, other states): the fewer of the rows behind the two entries of the outcome's table; NaN if untold."""
    curves: Floats
    """(cases, THETAS)"""
    curve: Floats
    """Their mean."""


@dataclass(frozen=True, eq=False)
class Explanation:
    subjects: Subjects
    """Equal cases stand once, ..."""
    weights: Floats
    """... with their number."""
    reading: Reading
    factors: tuple[Factor, ...]
    sufficient_causes: SufficientCauses
    sampled_from: int = 0
    """The number of rows, if there were too many different ones to explain all."""


@stage
def explain_rows(
    model: FittedNetwork,
    outcome: int,
    event: tuple[int, ...],
    reading: Reading,
    everyone: bool = False,
    progress: Progress = silent,
) -> Explanation | None:
    """The rows in which the event occurred, or with `everyone` each row's own outcome."""
    states = model.cases.codes[outcome]
    rows = np.flatnonzero(states >= 0 if everyone else np.isin(states, event))
    if not rows.size:
        return None
    codes, which = distinct_rows(model.cases.codes.take(rows, axis=1))
    most = affordable_cases(model.network, outcome) if model.records and reading == "causal" else MOST_DIFFERENT_CASES
    sampled = codes.shape[1] > most and not everyone
    if sampled:
        sample = np.random.default_rng(0).choice(rows, most, replace=False)
        codes, which = distinct_rows(model.cases.codes[:, sample])
    subjects = _subjects(model.network, outcome, event, codes)
    return _explain(
        model,
        subjects=subjects,
        weights=np.bincount(which).astype(float),
        reading=reading,
        sampled_from=len(rows) * sampled,
        progress=progress,
    )


@stage
def explain_case(
    model: FittedNetwork,
    outcome: int,
    event: tuple[int, ...],
    case: tuple[int, ...],
    reading: Reading,
    progress: Progress = silent,
) -> Explanation:
    subjects = _subjects(model.network, outcome, event, np.array(case, dtype=np.int16)[:, None])
    return _explain(model, subjects=subjects, weights=np.ones(1), reading=reading, sampled_from=0, progress=progress)


def affordable_cases(network: Network, outcome: int) -> int:
    """How many different cases to explain. Each asks two questions for each mediator and state of each factor."""
    questions = sum(network.sizes[it] * len(mediators_of(network, it, outcome)) for it in network.parents[outcome])
    work = max(1, 2 * questions * question_cost(network, outcome))
    return min(MOST_DIFFERENT_CASES, max(FEWEST_CASES, MOST_WORK // work))


def with_implied_states(network: Network, case: Codes, progress: Progress) -> Codes:
    """The case with the states that follow from it for certain, as a fault tree's gates do."""
    known = {node: int(state) for node, state in enumerate(case) if state >= 0}
    found = posteriors(network, known, {}, progress)
    return np.array([chances.argmax() if chances.max() >= CERTAIN else -1 for chances in found], dtype=np.int16)


def marginal(network: Network, node: int, progress: Progress = silent) -> Floats:
    nothing = np.full((len(network.names), 1), -1, dtype=np.int16)
    return conditional(network, node, Questions(nothing), progress)[:, 0]


def _subjects(network: Network, outcome: int, event: Sequence[int], codes: Codes) -> Subjects:
    """A case is asked why the event happened, unless it is known to have ended otherwise."""
    states, own = np.arange(network.sizes[outcome])[:, None], codes[outcome]
    return Subjects(outcome, codes, np.where((own < 0) | np.isin(own, event), np.isin(states, event), states == own))


def _explain(
    model: FittedNetwork, subjects: Subjects, weights: Floats, reading: Reading, sampled_from: int, progress: Progress
) -> Explanation:
    network, outcome, factors = model.network, subjects.outcome, []
    counts, parents = model.rows_behind(outcome), sorted(network.parents[outcome])
    for done, parent in enumerate(parents):
        report = during(progress, done / len(parents), tr("Weighing the factors"))
        prevalence = marginal(network, parent, report)
        influence = influence_of(
            network, factor=parent, subjects=subjects, reading=reading, prevalence=prevalence, progress=report
        )
        curves, rows = influence.curves(), _rows_behind(model, counts, subjects, influence)
        shifts = _typical_shifts(influence, weights)
        paths = count_paths(network, parent, outcome)
        factors.append(
            Factor(
                influence=influence,
                prevalence=prevalence,
                paths=paths,
                shifts=shifts,
                rows=rows,
                curves=curves,
                curve=weighted_mean(curves.T, weights),
            )
        )
    influences = [factor.influence for factor in factors]
    if reading == "causal":
        sufficient_causes = find_sufficient_causes(
            network, subjects, influences, lambda *_: progress(1, tr("Weighing the factors"))
        )
    else:
        sufficient_causes = SufficientCauses(
            np.zeros((len(factors), len(subjects)), dtype=bool), np.full(len(subjects), np.nan)
        )
    return Explanation(
        subjects=subjects,
        weights=weights,
        reading=reading,
        factors=tuple(factors),
        sufficient_causes=sufficient_causes,
        sampled_from=sampled_from,
    )


def _typical_shifts(influence: Influence, weights: Floats) -> Floats:
    largest = np.fmax.reduce(influence.shifts, axis=1, initial=np.nan)
    typical = np.full(len(influence.mediators), np.nan)
    for at, shifts in enumerate(largest.T):
        if (known := ~np.isnan(shifts)).any():
            typical[at] = np.quantile(shifts[known], 0.5, weights=weights[known], method="inverted_cdf")
    return typical


def _rows_behind(model: FittedNetwork, counts: Floats | None, subjects: Subjects, influence: Influence) -> Floats:
    """An additive table draws on all rows with the factor's state; a full one on those with all the case's factors."""
    rows = np.full(influence.others.shape, np.nan)
    if counts is None:
        return rows
    parents = list(model.network.parents[subjects.outcome])
    axis, states = parents.index(influence.factor), subjects.codes[parents]
    if model.fits[subjects.outcome].additive:
        states = np.where(np.arange(len(parents))[:, None] == axis, states, -1)
    patterns, which = distinct_rows((states >= 0).astype(np.int16))
    for at, known in enumerate(patterns.T):
        if known[axis]:
            cases: Indices = np.flatnonzero(which == at)
            table = counts.sum(axis=(*np.flatnonzero(known == 0).tolist(), len(parents)), keepdims=True)[..., 0]
            index = [np.maximum(column[cases, None], 0) for column in states]
            changed = (*index[:axis], influence.others[cases], *index[axis + 1 :])
            rows[cases] = np.minimum(table[tuple(index)], table[changed])
    return rows

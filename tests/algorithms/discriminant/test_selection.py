"""Selection against a plain restatement with determinants and inverses."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from algorithms.discriminant import Selection, analyse, compare_subsets
from algorithms.discriminant.data.scatter import scatter_of
from algorithms.discriminant.data.screening import passes_screen, screen
from algorithms.discriminant.selection.best_subset import best_subsets
from algorithms.discriminant.selection.stepwise import select
from algorithms.errors import InputError, LimitError


def drawn(seed, variables=7, sizes=(12, 20, 9, 15)):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    values = random.standard_normal((len(labels), variables)) + 0.6 * random.standard_normal((4, variables))[labels]
    return values @ (np.eye(variables) + 0.5 * random.standard_normal((variables, variables))), labels


def merits(values, labels, chosen):
    """Each criterion, signed so that larger is better."""
    groups = [values[labels == k][:, list(chosen)] for k in np.unique(labels)]
    n, g, q, everything = len(labels), len(groups), len(chosen), values[:, list(chosen)]
    within = sum((rows - rows.mean(0)).T @ (rows - rows.mean(0)) for rows in groups)
    total = (everything - everything.mean(0)).T @ (everything - everything.mean(0))
    distances, fs = [], []
    for a, b in itertools.combinations(groups, 2):
        gap = a.mean(0) - b.mean(0)
        distances.append((n - g) * gap @ np.linalg.solve(within, gap))
        fs.append(distances[-1] * (n - g - q + 1) * len(a) * len(b) / (max(q, 1) * (n - g) * (len(a) + len(b))))
    return {
        "wilks": -np.linalg.det(within) / np.linalg.det(total),
        "rao": (n - g) * np.trace(np.linalg.solve(within, total - within)),
        "mahalanobis": min(distances),
        "smallest-f": min(fs),
        "unexplained": -sum(4 / (4 + distance) for distance in distances),
    }


def slow_stepwise(values, labels, criterion, enters, leaves, gain=0):
    freedom, chosen, moves = len(labels) - 4, [], []

    def partial_f(base, extra):
        ratio = merits(values, labels, base)["wilks"] / merits(values, labels, [*base, extra])["wilks"]
        return (ratio - 1) * (freedom - len(base)) / 3, freedom - len(base)

    while True:
        rests = {j: [i for i in chosen if i != j] for j in sorted(chosen)}
        options = {j: rest for j, rest in rests.items() if leaves(*partial_f(rest, j))} or {
            j: [*chosen, j]
            for j in range(values.shape[1])
            if j not in chosen
            and enters(*partial_f(chosen, j))
            and merits(values, labels, [*chosen, j])["rao"] - merits(values, labels, chosen)["rao"] >= gain
        }
        if not options:
            return moves
        moves.append(max(options, key=lambda j: merits(values, labels, options[j])[criterion]))
        chosen = options[moves[-1]]


@given(st.integers(0, 10_000), st.sampled_from(["wilks", "mahalanobis", "rao", "smallest-f", "unexplained"]))
def test_every_criterion_takes_the_steps_of_a_slow_search(seed, criterion):
    values, labels = drawn(seed)
    gain = 15 if criterion == "rao" else 0
    selection = Selection(criterion=criterion, f_enter=2.5, f_remove=2.4, minimum_gain=gain)
    steps = select(scatter_of(values, labels, 4), selection)
    expected = slow_stepwise(values, labels, criterion, lambda f, _: f >= 2.5, lambda f, _: f < 2.4, gain)
    assert [step.variable for step in steps[1:]] == expected


@pytest.mark.parametrize("seed", range(6))
def test_thresholds_by_p_value(seed):
    values, labels = drawn(seed)
    steps = select(scatter_of(values, labels, 4), Selection(thresholds="p", p_enter=0.15, p_remove=0.15))
    expected = slow_stepwise(
        values, labels, "wilks", lambda f, df: stats.f.sf(f, 3, df) <= 0.15, lambda f, df: stats.f.sf(f, 3, df) > 0.15
    )
    assert [step.variable for step in steps[1:]] == expected


@given(st.integers(0, 10_000), st.booleans())
def test_best_subsets_are_those_of_full_enumeration(seed, forcing):
    values, labels = drawn(seed, variables=6)
    forced = [3] * forcing
    free = [j for j in range(6) if j not in forced]
    found = best_subsets(scatter_of(values, labels, 4), np.array(free), forced)
    assert len(found) == len(free)
    for size, subset in enumerate(found, start=1):
        best = max(merits(values, labels, [*forced, *rest])["wilks"] for rest in itertools.combinations(free, size))
        assert subset.wilks == pytest.approx(-best) == -merits(values, labels, subset.variables)["wilks"]


@pytest.mark.parametrize("seed", range(8))
def test_best_subsets_of_collinear_columns(seed):
    """Logged ratios beside their logged parts are exactly collinear."""
    values, labels = drawn(seed, variables=5)
    values = np.column_stack([values, values[:, :4] - values[:, 1:]])
    found = best_subsets(scatter_of(values, labels, 4), np.arange(9))
    assert len(found) == 5
    for size, subset in enumerate(found, start=1):
        sound = (s for s in itertools.combinations(range(9), size) if np.linalg.matrix_rank(values[:, s]) == size)
        assert subset.wilks == pytest.approx(-max(merits(values, labels, s)["wilks"] for s in sound))


def test_the_best_subset_can_be_adopted(draw, study_of):
    study = study_of(draw(variables=8), selection__subset_size=3)
    assert set(analyse(study).selected) == set(compare_subsets(study)["Best subset"][2].split(", "))


def test_too_many_candidates_for_the_exact_search(draw, study_of):
    with pytest.raises(LimitError, match="up to 30 candidates"):
        compare_subsets(study_of(draw(variables=31)))


def test_screening_is_one_way_anova_and_drops_echoes():
    values, labels = drawn(2)
    values = np.column_stack([values, values[:, 0] + 0.01 * np.sin(np.arange(len(labels)))])
    scatter, expected = scatter_of(values, labels, 4), stats.f_oneway(*(values[labels == k] for k in range(4)))
    assert np.array([screen(scatter).f, screen(scatter).p]) == pytest.approx(np.array(expected))
    kept = passes_screen(scatter, np.ones(8, dtype=bool))
    assert not (kept & (expected.pvalue > 0.05)).any()
    assert int(kept[0]) + int(kept[7]) == 1


def test_a_forced_variable_enters_first_and_stays(draw, study_of):
    frame = draw().assign(noise=np.random.default_rng(5).standard_normal(60))
    assert "noise" not in analyse(study_of(frame)).selected
    assert analyse(study_of(frame, selection__forced=("NOISE",))).selected[0] == "noise"


def test_thresholds_that_could_cycle_are_refused():
    with pytest.raises(InputError, match="must be below F to enter"):
        Selection(f_enter=2, f_remove=2)
    with pytest.raises(InputError, match="must not be above p to remove"):
        Selection(p_enter=0.2)
    assert (Selection().removal_f, Selection(f_enter=2).removal_f) == (2.71, 1.8)

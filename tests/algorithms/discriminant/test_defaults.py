"""What a raw table gets with no setting touched."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from algorithms.discriminant import Study, analyse, classify, compare_rules, open_model, prediction_table, save_model
from algorithms.discriminant.data.gaps import complete
from algorithms.discriminant.data.scatter import scatter_of
from algorithms.discriminant.rules.bayes import LinearRule, StudentRule
from algorithms.errors import InputError
from algorithms.tables import Join, TableSource

CASES = Path(__file__).parents[2] / "cases" / "discriminant"


def by_default(frame, **settings):
    return analyse(Study(table=TableSource.of_frame(frame), class_column="kind", **settings))


def smooth_noise(random, rows):
    return pd.DataFrame(random.standard_normal((rows + 40, 4)), columns=list("abcd")).rolling(40).mean()[40:]


def test_noise_in_tested_intervals_is_no_better_than_chance():
    table = TableSource.of(CASES / "noise_log.csv").then(Join(table=TableSource.of(CASES / "noise_tests.csv")))
    result = analyse(Study(table=table, class_column="Fluid"))
    assert result.interval[0] < 1 / 3 and result.validated.accuracy < 0.6
    assert (
        pd.Series(result.folds.of_row).groupby(result.sample.rows // 200 * 3 + result.sample.labels).nunique().max()
        == 1
    )


def test_smooth_noise_in_runs_down_one_hole_validates_at_chance():
    accuracies = []
    for random in map(np.random.default_rng, range(12)):
        kinds = np.repeat(list("ABC") * 3, 30)
        accuracies.append(
            by_default(smooth_noise(random, 270).assign(Depth=np.arange(270) / 2, kind=kinds)).validated.accuracy
        )
    assert np.mean(accuracies) < 0.42


def test_classes_that_occur_once_are_no_forecast():
    frame = smooth_noise(np.random.default_rng(0), 240).assign(
        Depth=np.arange(240) / 2, kind=np.repeat(list("ABC"), 80)
    )
    result = by_default(frame.assign(a=frame.a + np.repeat([0, 2, 1], 80)))
    assert "not a forecast for another well" in result.answer and "Boundaries drawn elsewhere" in result.answer
    assert len(result.elsewhere) == 19 and result.elsewhere.max() < result.validated.accuracy


@pytest.mark.parametrize("rule", ["auto", "flexible"])
def test_gaps_that_follow_the_class_carry_nothing_and_cost_no_rows(draw, rule):
    accuracies = []
    for seed in range(4):
        frame, random = draw(seed, (60, 60, 60), apart=0), np.random.default_rng(seed)
        for name, kind in zip("abc", ("K0", "K1", "K2"), strict=True):
            frame.loc[(frame.kind == kind) & (random.random(180) < 0.9), name] = np.nan
        result = by_default(frame, selection={"f_enter": 1}, classification={"rule": rule}, validation={"folds": 4})
        assert len(result.sample.rows) == 180
        accuracies.append(result.validated.accuracy)
    assert np.mean(accuracies) == pytest.approx(1 / 3, abs=0.06)


def test_a_variable_with_gaps_enters_with_the_f_of_its_measured_values(draw):
    frame = draw(sizes=(200, 200, 200), variables=2)
    frame.loc[frame.index % 5 < 3, "a"] = np.nan
    frame["b"] = np.random.default_rng(1).standard_normal(600)
    first = by_default(frame, variables={"on": ("a",), "transform": "none"}).model.nodes[0].steps[1]
    groups = [group.a.dropna() for _, group in frame.groupby("kind")]
    assert first.moved_f == pytest.approx(stats.f_oneway(*groups).statistic, rel=0.03)


def test_em_gives_andersons_closed_form_for_a_monotone_gap():
    values = np.random.default_rng(0).multivariate_normal([1, 2], [[1, 0.8], [0.8, 1]], 4000)
    values[values[:, 0] > 1.5, 1] = np.nan
    seen = values[~np.isnan(values[:, 1])]
    line = stats.linregress(seen[:, 0], seen[:, 1])
    mean = complete(values, np.zeros(4000, dtype=int), 1).scatter.means[0, 1]
    assert mean == pytest.approx(line.intercept + line.slope * values[:, 0].mean(), abs=0.005)


def test_student_scores_are_scipys_marginal_densities(draw):
    values, labels = draw().iloc[:, :4].to_numpy(), np.repeat([0, 1, 2], (20, 25, 15))
    rule = StudentRule(scatter_of(values, labels, 3), np.arange(4), np.full(3, 1 / 3), own_share=0.5)
    own = [np.cov(values[labels == k].T) for k in range(3)]
    pooled = (19 * own[0] + 24 * own[1] + 14 * own[2]) / 57
    for known in ([0, 1, 2, 3], [1, 3], [2]):
        expected = []
        for k, count in enumerate((20, 25, 15)):
            weight = 0.5 * count / (count + 4)
            shape = (weight * own[k] + (1 - weight) * pooled)[np.ix_(known, known)] * 3 / 5
            expected.append(
                stats.multivariate_t(values[labels == k].mean(0)[known], shape, df=5).logpdf(values[7, known])
            )
        scores = rule.scores(np.where(np.isin(range(4), known), values[7:8], np.nan))[0]
        assert np.diff(scores) == pytest.approx(np.diff(expected))


def test_leaving_out_by_update_equals_fitting_again(draw):
    values, labels = draw().iloc[:, :4].to_numpy(), np.repeat([0, 1, 2], (20, 25, 15))
    scatter, priors = scatter_of(values, labels, 3), np.full(3, 1 / 3)
    whole = StudentRule(scatter, np.arange(4), priors, own_share=0.9)

    class SameWeights(StudentRule):
        own_weights = whole.own_weights

    for row in (0, 30, 59):
        rest = scatter_of(np.delete(values, row, 0), np.delete(labels, row), 3)
        expected = SameWeights(rest, np.arange(4), priors).scores(values[[row]])[0]
        assert np.diff(whole.left_out_scores(values, labels)[row]) == pytest.approx(np.diff(expected))
    gapped = np.vstack([values, [np.nan, 0, 0, 0]])
    linear = LinearRule(scatter, np.arange(4), priors)
    assert np.diff(linear.left_out_scores(gapped, np.append(labels, 0))[:60]) == pytest.approx(
        np.diff(linear.left_out_scores(values, labels))
    )


def test_a_skewed_variable_is_bent_and_a_symmetric_one_is_not(draw):
    frame = draw(sizes=(80, 80, 80), variables=2, apart=0.5)
    shown = by_default(frame.assign(a=np.exp(2 * frame.a))).summary()["transforms"]
    assert shown["a"].startswith("asinh(a/") and shown["b"] == "b"


def test_each_fold_chooses_its_own_transforms(draw):
    frame = draw(3).assign(Well=list("PQR") * 20, a=lambda frame: np.exp(frame.a))
    result = by_default(frame, classification={"rule": "linear"})
    held_out = frame[frame.Well == "Q"]
    alone = by_default(
        frame.drop(held_out.index), classification={"rule": "linear"}, test_table=TableSource.of_frame(held_out)
    )
    assert result.validated.posteriors[held_out.index] == pytest.approx(alone.test.posteriors)


def test_unequal_spreads_get_the_student_rule_and_the_trace_agrees(draw):
    frame = draw(sizes=(150, 150), apart=0.3)
    frame.loc[frame.kind == "K1", list("abcde")] *= 3
    result = by_default(frame, validation={"folds": 3})
    assert result.summary()["rule"] == "student" and result.validated.accuracy > 0.85
    assert (result.records[0].confusions[-1] == result.validated.confusion).all()
    assert f"better than the {len(result.selected)} picked stepwise" in result.answer and len(result.used) == 5
    rules = compare_rules(result.study).set_index("Rule")["Validated"]
    assert rules["Linear or Student-t"] == result.validated.accuracy > rules["Linear"] + 0.1
    assert rules["Flexible"] > 0.85 and rules["Forest of 100 trees"] > 0.8


@pytest.mark.parametrize("mark", ["?", "Unknown", "待判", "to be classified"])
def test_marks_for_no_class_are_new_samples(draw, mark):
    frame = draw()
    result = by_default(frame.assign(kind=frame.kind.mask(frame.index % 10 == 0, mark)))
    assert result.sample.classes == ("K0", "K1", "K2") and len(result.predictions[0].rows) == 6


def test_a_sample_unlike_every_class_is_given_none(draw):
    frame = draw()
    new = TableSource.of_frame(frame[:2].drop(columns="kind").assign(a=[frame.a[0], 1e4]))
    result = by_default(frame, new_table=new, selection={"forced": ("a",)}, variables={"transform": "none"})
    table = prediction_table(result, result.predictions[0])
    assert list(table["Predicted"]) == result.summary()["predictions"][0]["classes"] == ["K0", "Unlike every class"]


def test_columns_that_came_with_the_label_are_no_candidates():
    wells = CASES / "gas-wells"
    table = TableSource.of(*sorted(wells.glob("A-*.las"))).then(
        Join(table=TableSource.of(wells / "tests_with_rates.csv"))
    )
    names = analyse(Study(table=table, class_column="Fluid")).sample.names
    assert "C1" in names and not {"Water cut (%)", "Oil rate (bbl/d)"} & set(names)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", [*range(16), 49, 54, 97, 250, 466])
def test_tiny_tables_with_gaps_and_ties_give_an_answer_or_a_message(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(4, 30))
    kinds = np.sort(random.integers(0, 4, rows))
    values = random.integers(-1, 4, (rows, 3)) * 10.0 ** random.integers(-8, 8, 3) + kinds[:, None] * random.integers(
        0, 3, 3
    )
    frame = pd.DataFrame(np.where(random.random((rows, 3)) < seed % 3 * 0.2, np.nan, values), columns=list("abc"))
    places = {"Depth": np.arange(rows) / 2, "Well": random.choice(list("PQ"), rows)}
    frame = frame.assign(
        kind=[f"K{k}" for k in kinds], **{name: places[name] for name in places if random.random() < 0.5}
    )
    rule = ("auto", "student", "flexible", "linear")[seed % 4]
    try:
        result = by_default(
            frame, new_table=TableSource.of_frame(frame), selection={"f_enter": 0.5}, classification={"rule": rule}
        )
    except InputError as error:
        assert str(error)
        return
    for outcome in (result.validated, result.training, result.leave_one_out):
        assert outcome.posteriors.sum(axis=1) == pytest.approx(1)
    assert result.answer and len(prediction_table(result, result.predictions[0])) == rows


def test_with_few_rows_the_correlations_are_weakened_and_the_saved_model_agrees(tmp_path):
    random, labels = np.random.default_rng(0), np.arange(60) % 2
    frame = pd.DataFrame(random.standard_normal((60, 30)) + 0.7 * labels[:, None]).add_prefix("v").assign(kind=labels)
    result = by_default(frame, validation={"folds": 5})
    assert result.model.nodes[0].rule.shrinkage and result.validated.accuracy > 0.85
    save_model(result, tmp_path / "model")
    found = classify(open_model(tmp_path / "model"), result.study.table)
    assert found.prediction.posteriors == pytest.approx(result.training.posteriors)

"""Raw registers with the defaults. The synthetic cases' right answers are worked out by other means."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, log_loss, roc_auc_score

from algorithms.causal import AFTER_EVENT, EXAMPLES, Advice, Case, Learning, Prediction, Study, analyse
from algorithms.causal.data.columns import columns_of
from algorithms.causal.data.records import records_of
from algorithms.causal.data.timing import propose_by_name
from algorithms.causal.structure import learning
from algorithms.causal.validation import measures
from algorithms.causal.variable_edits import confirm_order, mark_changeable, name_state, place_in_time, set_variables
from algorithms.errors import InputError, LimitError
from algorithms.network import elimination
from algorithms.tables import TableSource
from benchmarks.causal import coverage
from desktop_app.project import open_project, save_project
from tests.algorithms.causal.made_up import brute_force, register
from tests.desktop_app.test_project import rewrite

MEDIATED = (("rain", "wet"), ("wet", "skid"), ("rain", "skid"))


def raw(frame, **settings):
    return Study(table=TableSource.of_frame(frame), **settings)


def yes(flags):
    return np.where(flags, "yes", "no")


def hazards(rows=5000, seed=0):
    """A missing guard is rare and strong; a wet floor is common and weak."""
    random = np.random.default_rng(seed)
    removed, wet = random.random(rows) < 0.06, random.random(rows) < 0.6
    serious = random.random(rows) < np.where(removed, 0.6, 0.05) + 0.02 * wet
    return pd.DataFrame({"guard": np.where(removed, "removed", "fitted"), "floor": yes(wet), "serious": yes(serious)})


def tasks(rows=3000, seed=0):
    random = np.random.default_rng(seed)
    task = random.integers(21, size=rows)
    serious = random.random(rows) < np.array([0.05, 0.25, 0.5])[task % 3]
    return pd.DataFrame({"kind": 7 * task + 100, "task": [f"task {it}" for it in task], "serious": yes(serious)})


def test_a_hazard_in_under_half_the_events_leads_by_its_attributable_share():
    frame = hazards()
    result = analyse(raw(frame, outcome="serious"))
    serious, first = frame.serious == "yes", result.events.factors[0]
    share = 1 - serious[frame.guard == "fitted"].mean() / serious.mean()
    assert (first.name, first.harmful, first.safest) == ("guard", "removed", "fitted") and first.mean_influence < 0
    assert (first.avoidable, first.events_avoided) == pytest.approx((share, share * serious.sum()), rel=0.02)
    assert first.interval[0] < share < first.interval[1]


@pytest.mark.parametrize("theta", [0, 0.3, 0.9])
def test_the_share_follows_its_definition_at_each_theta(theta):
    frame = register(1500).drop(columns="age")
    result = analyse(raw(frame, outcome="skid", arcs=MEDIATED, theta=theta, resamples=0))
    network, codes = result.network, result.model.cases.codes

    def chance(target, rain, **held):
        return brute_force(network, target, {}, {0: rain, 1: held["wet"]} if held else {0: rain})

    fall = actual = 0
    for (rain, wet), rows in pd.DataFrame(codes[:2].T).value_counts().items():
        held = {} if abs(chance(1, rain)[wet] - chance(1, 0)[wet]) >= theta else {"wet": wet}
        fall += rows * (chance(2, rain, **held)[1] - chance(2, 0, **held)[1])
        actual += rows * chance(2, rain, wet=wet)[1]
    assert result.events.factor("rain").avoidable == pytest.approx(fall / actual)


def test_the_crash_example_gives_speed_and_the_belt():
    result = analyse(EXAMPLES["crashes"]())
    speed, belt = (result.events.factor(name) for name in ("speed", "seatbelt"))
    assert (speed.safest, round(speed.avoidable, 2), round(belt.avoidable, 2)) == ("10-24 km/h", 0.8, 0.33)
    assert result.plan.standings["age"] == "fixed" and "age" not in result.advice


def test_an_unplaced_factor_goes_with_the_event_until_the_order_is_confirmed():
    study = raw(hazards(), outcome="serious")
    before, after = analyse(study), analyse(confirm_order(study))
    assert "guard goes with" in before.answer and "Did guard come before the event?" in before.answer
    assert not before.plan.changes and "cause" not in before.answer
    assert "leading cause" in after.answer and after.plan.changes[0].name == "guard"
    fixed = analyse(mark_changeable(confirm_order(study), ["guard"], False))
    assert "lies most with guard" in fixed.answer and "guard" not in fixed.advice


@pytest.mark.parametrize(
    ("name", "tier"),
    [
        ("DAYS_LOST", AFTER_EVENT),
        ("BodyPart", AFTER_EVENT),
        ("直接经济损失", AFTER_EVENT),
        ("Part of Body Title", AFTER_EVENT),
        ("TOTKLD", AFTER_EVENT),
        ("Total.Uninjured", AFTER_EVENT),
        ("IMPACTYPE", 3),
        ("PEDKILL", AFTER_EVENT),
        ("HITRUN", AFTER_EVENT),
        ("skill", None),
        ("WEATHER1", 1),
        ("injury source", 3),
        ("prior injuries", None),
        ("driver_age", 0),
        ("Weather", 1),
        ("seatbelt", 2),
        ("voltage", None),
    ],
)
def test_a_name_proposes_a_place_in_time(name, tier):
    assert propose_by_name(name).tier == tier


def test_a_count_of_the_harm_follows_the_event_despite_its_blanks_and_can_be_moved_back():
    frame, random = hazards(), np.random.default_rng(1)
    counted = np.where((frame.serious == "yes") & (random.random(len(frame)) < 0.5), random.integers(1, 60, 5000), 0)
    study = raw(frame.assign(q7=pd.Series(counted).mask(random.random(5000) < 0.3)), outcome="serious")
    assert columns_of(study)["q7"].tier == AFTER_EVENT and analyse(study).events.main_factors == ("guard",)
    assert columns_of(place_in_time(study, ["q7"], None))["q7"].tier is None


def test_a_label_replaces_its_code_and_is_grouped_by_event_rate():
    frame = tasks()
    study = raw(frame.assign(kind=frame.kind.mask(frame.index % 40 == 0)), outcome="serious")
    result = analyse(study)
    groups = result.summary()["groups"]["task"]
    assert result.network.names == ("task", "serious")
    assert set(groups["higher rate"]) >= {f"task {it}" for it in range(2, 21, 3)}
    assert set(groups["lower rate"]) >= {f"task {it}" for it in range(0, 21, 3)}
    coding = columns_of(study)["task"].coding
    edited = name_state(study, "task", coding, coding.originals.index("task 2"), "blasting")
    assert analyse(edited).summary()["groups"]["task"]["blasting"] == ["task 2"]


def test_measurements_are_cut_at_quartiles_but_at_the_mean_as_published():
    frame = register(1001)
    study = raw(frame, outcome="skid")
    assert columns_of(study)["age"].coding.cuts == tuple(frame.age.quantile([0.25, 0.5, 0.75]))
    for other in (study.edit(reading="published"), study.edit(cut="mean")):
        assert columns_of(other)["age"].coding.cuts == pytest.approx((frame.age.mean(),))


@pytest.mark.parametrize("spelling", ["%H%M", "%H:%M", "%I:%M %p"])
def test_dates_and_clock_times_give_weekday_season_and_shift(spelling):
    moments = pd.Series(pd.date_range("2021-01-01 00:05", periods=400, freq="1327min"))
    clock = moments.dt.strftime(spelling)
    frame = pd.DataFrame({"date": moments.dt.normalize(), "time": clock.astype(int) if spelling == "%H%M" else clock})
    columns = columns_of(raw(frame))

    def states(name):
        return np.array(columns[name].coding.states)[columns[name].coding.codes]

    assert states("date weekday").tolist() == moments.dt.strftime("%a").tolist()
    assert (states("date season") == "Dec-Feb").tolist() == moments.dt.month.isin([12, 1, 2]).tolist()
    assert (states("time") == "22-06 h").tolist() == (~moments.dt.hour.between(6, 21)).tolist()
    assert [name for name, column in columns.items() if column.used] == ["time", "date weekday", "date season"]


def test_counts_of_identical_rows_give_the_answer_of_the_rows_themselves():
    frame = hazards()
    whole = analyse(raw(frame, outcome="serious"))
    counted = analyse(raw(frame.value_counts().reset_index(), outcome="serious", weight="count", case=Case(row=2)))
    assert counted.events.factors[0].events_avoided == pytest.approx(whole.events.factors[0].events_avoided)
    assert counted.events.factors[0].interval == pytest.approx(whole.events.factors[0].interval, abs=0.03)


def test_survey_weights_undo_oversampling_and_add_no_evidence():
    frame = hazards(20_000)
    kept = frame[(frame.guard == "removed") | (frame.index % 5 == 0)]
    kept = kept.assign(w=np.where(kept.guard == "removed", 1, 5))
    truth = analyse(raw(frame, outcome="serious")).events.factor("guard")
    found = [analyse(raw(kept.assign(w=kept.w * scale), outcome="serious", weight="w")) for scale in (1, 1000)]
    small, large = (result.events.factor("guard") for result in found)
    assert small.avoidable == pytest.approx(truth.avoidable, abs=0.04) and small.interval == pytest.approx(
        large.interval
    )
    with pytest.raises(InputError, match="blank or negative in row 1"):
        analyse(raw(kept.assign(w=-kept.w), outcome="serious", weight="w"))


def test_survey_weights_reach_cuts_groups_filling_and_the_search():
    random, rows = np.random.default_rng(0), 6000
    heavy, first = np.arange(rows) % 2 == 0, random.random(rows) < 0.5
    task = random.integers(14, size=rows)
    frame = pd.DataFrame(
        {
            "load": random.normal(10 * heavy),
            "task": [f"task {it}" for it in task],
            "first": yes(first),
            # The two halves cancel unless they are weighed.
            "second": yes(first == heavy),
            "gappy": pd.Series(yes(heavy)).mask(random.random(rows) < 0.3),
            "serious": yes(random.random(rows) < np.where((task < 7) == heavy, 0.5, 0.1)),
            "w": np.where(heavy, 9, 1),
        }
    )
    study = raw(frame.drop(columns=["load", "gappy"]), outcome="serious", weight="w", resamples=0)
    result = analyse(study)
    assert {frozenset(arc) for arc in result.network.arcs} >= {frozenset(("first", "second"))}
    assert set(result.summary()["groups"]["task"]["higher rate"]) == {f"task {it}" for it in range(7)}
    cuts = columns_of(raw(frame, weight="w"))["load"].coding.cuts
    assert cuts == pytest.approx(frame.load.repeat(frame.w).quantile([0.25, 0.5, 0.75]).tolist(), abs=0.01)
    filled = records_of(raw(frame[["gappy", "first", "w"]], weight="w")).training[0]
    assert filled[frame.gappy.isna()].mean() == pytest.approx(0.9, abs=0.03)


def test_a_state_with_no_events_leaves_the_doubt_of_its_rows():
    frame = pd.DataFrame({"guard": ["fitted"] * 200 + ["removed"] * 800, "serious": yes(np.arange(1000) >= 900)})
    result = analyse(confirm_order(raw(frame, outcome="serious", case=Case(row=1))))
    # None in 200 allows a rate of 1.8 % (Clopper and Pearson), beside the 10 % of all rows.
    exact = 1 - binomtest(0, 200).proportion_ci().high / 0.1
    for interval in (result.events.factors[0].interval, result.interventions.causes[0].interval, result.plan.interval):
        assert interval == pytest.approx((exact, 1), abs=0.03)
    settled = raw(frame.assign(serious=yes(frame.guard == "fitted")), outcome="serious", case=Case(row=1))
    certain = analyse(set_variables(settled, ["guard"], tier=1, used=True))
    assert certain.case.factors[0].interval[0] < 0.99


@pytest.mark.parametrize("word", ["Unknown", "NOT REPORTED", "***", "-", "不详"])
def test_a_word_for_not_known_is_a_blank_in_factors_outcome_and_new_cases(word):
    frame = hazards(2000)
    frame.loc[(frame.serious == "no") & (frame.index % 4 == 0), "guard"] = None
    frame.loc[frame.index % 50 == 1, "serious"] = None

    def analysed(cells):
        new = Prediction(table=TableSource.of_frame(cells.iloc[:9]))
        return analyse(raw(cells, outcome="serious", resamples=0, prediction=new))

    blank, worded = analysed(frame), analysed(frame.fillna(word))
    assert worded.answer == blank.answer and worded.predictions.chances == pytest.approx(blank.predictions.chances)


@pytest.mark.parametrize(
    ("values", "mark", "is_blank"),
    [
        (range(20, 70), -1, True),
        (range(18, 90), 999, True),
        (range(1970, 2020), 0, True),
        (range(18, 90), "teen", True),
        (range(18, 90), 99, False),
        (range(-3, 30), -1, False),
    ],
)
def test_a_mark_among_numbers_is_a_blank(values, mark, is_blank):
    study = raw(pd.DataFrame({"q": [*values] * 9 + [mark] * 9, "other": "a"}).astype(str))
    assert columns_of(study)["q"].profile.missing == 9 * is_blank


@pytest.mark.parametrize("tick", [1, "X", "是"])
def test_a_column_of_ticks_and_blanks_is_yes_and_no(tick):
    frame = hazards(2000)
    ticked = frame.assign(
        guard=np.where(frame.guard == "removed", tick, None), serious=np.where(frame.serious == "yes", tick, None)
    ).infer_objects()
    plain, found = (
        analyse(
            raw(cells, outcome="serious", resamples=0, prediction=Prediction(table=TableSource.of_frame(cells[:3])))
        )
        for cells in (frame, ticked)
    )
    assert found.events.factors[0].avoidable == pytest.approx(plain.events.factors[0].avoidable)
    assert found.predictions.chances == pytest.approx(plain.predictions.chances)


def test_a_value_that_fills_most_rows_does_not_hide_those_above_it():
    people = np.concatenate([[0] * 5, [1] * 400, np.arange(2, 22)])
    assert columns_of(raw(pd.DataFrame({"people": people, "other": "a"})))["people"].coding.cuts == (1, 2)


def test_reference_numbers_among_placeholders_are_not_grouped():
    frame = hazards(2000)
    frame["dossier"] = np.where(frame.serious == "yes", "A-" + frame.index.astype(str), "***")
    frame.loc[:60, "dossier"] = "pending"
    assert not columns_of(raw(frame, outcome="serious"))["dossier"].used


def test_a_few_slips_do_not_turn_a_short_list_of_labels_into_groups():
    frame = hazards(2000)
    frame.loc[:14, "guard"] = [f"slip {at}" for at in range(15)]
    assert set(columns_of(raw(frame, outcome="serious"))["guard"].coding.states) == {"fitted", "removed", "other"}


def test_a_catch_all_is_not_named_the_safest_state():
    kind = np.random.default_rng(0).choice(["ladder", "stairs", "Other"], 3000)
    rates = pd.Series(kind).map({"ladder": 0.4, "stairs": 0.2, "Other": 0.05})
    frame = pd.DataFrame({"access": kind, "serious": yes(np.random.default_rng(1).random(3000) < rates)})
    first = analyse(raw(frame, outcome="serious")).events.factors[0]
    assert (first.harmful, first.safest) == ("ladder", "stairs")


def test_case_numbers_a_second_rating_and_unused_lines_do_not_mislead():
    frame, random = hazards(600).rename(columns={"serious": "harm class"}), np.random.default_rng(0)
    frame["ficha"] = random.choice(900, 600, replace=False)
    frame["energy"] = random.integers(10**6, size=600)
    frame["potential harm class"] = random.choice(["low", "high"], 600)
    columns = columns_of(raw(frame.reindex(range(1500)).assign(line="x"), outcome="harm class"))
    assert [columns[name].used for name in ("guard", "ficha", "energy")] == [True, False, True]
    assert columns["potential harm class"].tier == AFTER_EVENT


def test_factors_are_chosen_for_the_ticked_event_against_the_rest():
    frame, random = hazards(), np.random.default_rng(2)
    frame["form"] = random.choice(["a", "b"], len(frame))
    frame["result"] = np.where(
        frame.serious == "yes", random.choice(["major", "grave"], len(frame)), "minor " + frame.form
    )
    result = analyse(raw(frame.drop(columns="serious"), outcome="result", event=("major", "grave")))
    assert ("form", "result") not in result.network.arcs and result.events.main_factors == ("guard",)
    assert result.summary()["event"] == ["grave", "major"]
    of_row = analyse(result.study.edit(event=(), case=Case(row=1)))
    assert of_row.summary()["event"] == [frame.result[0]] and of_row.network.states[of_row.outcome][0] == "other"


def test_noise_is_seldom_a_headline_and_intervals_hold():
    assert coverage.false_headlines(10, labels=100) <= 1
    held, found = coverage.coverage("confounder", 12)
    assert found == 12 and held >= 10


def test_a_factor_that_fails_bic_is_tentative_and_never_the_headline():
    frame = register(600)
    result = analyse(raw(frame, outcome="skid", arcs=(("age", "skid"),), case=Case(row=3)))
    assert result.events.factor("age").tentative and result.events.main_factors == result.case.main_factors == ()


@pytest.mark.parametrize("uptake", [1, 0.4])
def test_changes_together_and_partial_uptake_match_enumeration(uptake):
    study = raw(register().drop(columns="age"), outcome="skid", arcs=MEDIATED)
    result = analyse(study.edit(advice=Advice(changeable=("rain", "wet"), uptake=uptake)))
    rate = {
        forced: brute_force(result.network, 2, {}, dict.fromkeys(forced, 0))[1] for forced in ((), (0,), (1,), (0, 1))
    }
    left = sum(uptake ** len(forced) * (1 - uptake) ** (2 - len(forced)) * rate[forced] for forced in rate)
    assert result.plan.avoidable == pytest.approx(1 - left / rate[()])
    assert result.plan.interval[0] < result.plan.avoidable < result.plan.interval[1]


def test_the_measures_are_scikit_learns():
    random = np.random.default_rng(0)
    chances, weights = random.uniform(0.1, 0.9, 500).round(1), random.random(500)
    happened = random.random(500) < chances
    tested = measures.Tested(chances, happened, weights)
    assert tested.auc == pytest.approx(roc_auc_score(happened, chances, sample_weight=weights))
    assert tested.log_loss == pytest.approx(log_loss(happened, chances, sample_weight=weights))
    expected = confusion_matrix(happened, chances > 0.3, sample_weight=weights, labels=[True, False])
    assert tested.confusion(0.3) == pytest.approx(expected)


def test_many_labels_of_noise_validate_at_chance():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"c{at}": [f"s{it}" for it in random.integers(60, size=1500)] for at in range(6)})
    study = raw(frame.assign(y=yes(random.random(1500) < 0.3)), outcome="y", learning=Learning(score="aic"))
    assert analyse(study).validation.network.auc == pytest.approx(0.5, abs=0.05)


def test_new_cases_are_scored_as_logistic_regression_does_and_blind_to_consequences():
    frame = register().drop(columns="age")
    frame["days lost"] = np.where(frame.skid == "yes", 3, 0)
    new = pd.DataFrame({"WET": ["YES", "no", "icy"], "rain": ["yes", "no", "no"], "days lost": [0, 3, 3]})
    prediction = Prediction(table=TableSource.of_frame(new))
    result = analyse(raw(frame, outcome="skid", learning=Learning(outcome_table="additive"), prediction=prediction))
    peer = LogisticRegression(alpha=1e-10).fit((frame[["wet", "rain"]] == "yes").to_numpy(), frame.skid)
    assert result.predictions.chances[:2] == pytest.approx(peer.predict_proba([[1, 1], [0, 0]])[:, 1], abs=0.002)
    assert any("'icy', which the records never had" in notice.text for notice in result.notices)


def test_the_search_thins_a_graph_that_inference_could_not_take(monkeypatch):
    random, cells = np.random.default_rng(0), {}
    for down, across in np.ndindex(6, 6):
        near = [cells.get(it, random.integers(2, size=3000)) for it in ((down - 1, across), (down, across - 1))]
        cells[down, across] = (random.random(3000) < 0.05 + 0.45 * sum(near)).astype(int)
    grid = pd.DataFrame({f"v{down}{across}": yes(flags) for (down, across), flags in cells.items()})
    study = raw(grid, outcome="v55", resamples=0, learning=Learning(restarts=0), prediction=Prediction(folds=0))
    monkeypatch.setattr(elimination, "LARGEST_CLIQUE", 16)
    with pytest.raises(LimitError, match="too dense"):
        analyse(study)
    monkeypatch.setattr(learning, "LARGEST_CLIQUE", 16)
    assert {factor.name for factor in analyse(study.edit(seed=1)).events.factors} >= {"v45", "v54"}


def test_the_mine_register_names_no_consequence_and_no_code(reference):
    event = ("DAYS AWAY FROM WORK ONLY", "DYS AWY FRM WRK & RESTRCTD ACT", "PERM TOT OR PERM PRTL DISABLTY", "FATALITY")
    table = TableSource.of(reference / "causal/tables/msha_accidents.csv.gz")
    result = analyse(Study(table=table, outcome="DEGREE_INJURY", event=event, prediction=Prediction(boosting=True)))
    later = "NO_INJURIES NATURE_INJURY INJ_BODY_PART SCHEDULE_CHARGE DAYS_RESTRICT DAYS_LOST TRANS_TERM IMMED_NOTIFY"
    assert not {cause.name for cause in result.interventions.causes} & set(later.split())
    assert not [factor.name for factor in result.events.factors if factor.name.endswith("_CD")]
    tested = result.validation
    assert 0.665 < tested.before_event.auc < tested.network.auc
    assert tested.before_event.auc > tested.boosting_before_event.auc - 0.01


def test_a_project_of_format_1_keeps_the_mean_and_its_columns(tmp_path):
    frame = register(400).assign(cost=np.arange(400) % 2)
    save_project({"causal": raw(frame, outcome="skid")}, tmp_path / "old.footwall")
    rewrite(tmp_path / "old.footwall", lambda manifest: manifest.update(format=1))
    columns = columns_of(open_project(tmp_path / "old.footwall")["causal"])
    assert columns["age"].coding.cuts == pytest.approx((frame.age.mean(),)) and columns["cost"].tier is None


def by_person(accidents=900, seed=0):
    """A row for each of three people. The outcome is the accident's, and its street does not matter."""
    random, frame = np.random.default_rng(seed), hazards(accidents, seed)
    frame["street"] = [f"street {it}" for it in random.integers(120, size=accidents)]
    frame["accnum"] = random.choice(10**6, accidents, replace=False)
    return frame, frame.loc[frame.index.repeat(3)].reset_index(drop=True)


@pytest.mark.parametrize("shuffled", [False, True])
def test_an_accident_with_a_row_for_each_person_counts_once(shuffled):
    accidents, people = by_person()
    people = people.sample(frac=1, random_state=0) if shuffled else people
    result, serious = analyse(raw(people, outcome="serious")), accidents.serious == "yes"
    assert [factor.name for factor in result.events.factors if not factor.tentative] == ["guard"]
    assert f"of the {serious.sum()} events" in result.answer and "accnum" not in result.network.names
    assert result.validation.network.auc < roc_auc_score(serious, accidents.guard == "removed") + 0.06


def test_people_who_fare_alike_are_held_out_together():
    people = by_person()[1].drop(columns=["guard", "floor"])
    people["serious"] = people.serious.where(np.random.default_rng(1).random(len(people)) < 0.7, "no")
    result = analyse(raw(people, outcome="serious"))
    assert result.model.records.learned.all() and result.validation.network.auc < 0.56


def test_a_strong_measurement_with_ties_is_no_accident_number():
    load = np.sort(np.random.default_rng(0).integers(600, size=2000))
    frame = pd.DataFrame({"load": load, "serious": yes(load + np.random.default_rng(1).normal(0, 40, 2000) > 450)})
    assert columns_of(raw(frame, outcome="serious"))["serious"].accidents is None


def test_industry_numbers_are_codes_and_padded_speeds_are_measurements(tmp_path):
    speed = np.random.default_rng(0).integers(80, size=1500)
    frame = tasks(1500).drop(columns="task").rename(columns={"kind": "Primary NAICS"})
    frame["TRNSPD"] = [f"{it:03}" for it in speed]
    frame["serious"] = np.where((frame.serious == "yes") | (speed > 70), "01", "02")
    frame.to_csv(tmp_path / "rail.csv", index=False)
    source = TableSource.of(tmp_path / "rail.csv")
    study = Study(table=source, outcome="serious", event=("1",), resamples=0, prediction=Prediction(table=source))
    columns, chances = columns_of(study), analyse(study).predictions.chances
    assert columns["Primary NAICS"].coding.is_grouped and columns["TRNSPD"].coding.cuts[1] == np.sort(speed)[750]
    assert chances[speed > 70].mean() > chances[speed < 20].mean() + 0.2


def test_no_column_is_the_code_of_a_label_that_fills_nearly_all_rows():
    random = np.random.default_rng(0)
    country = np.where(np.arange(3000) < 20, [f"land {at}" for at in range(3000)], "home")
    frame = pd.DataFrame({"country": country, "seats": random.integers(25, size=3000)})
    assert columns_of(raw(frame))["seats"].used


def test_midnights_from_another_time_zone_give_no_shift():
    days = pd.Series(pd.date_range("2021-01-01", periods=300))
    frame = pd.DataFrame({"date": days + pd.to_timedelta(5 + days.index % 2, unit="h"), "other": "a"})
    assert "date shift" not in columns_of(raw(frame))


def test_a_known_hazard_that_looks_safe_is_not_advised():
    frame = hazards(2000).assign(alcohol=lambda it: yes(it.guard == "fitted")).drop(columns="guard")
    result = analyse(confirm_order(raw(frame, outcome="serious")))
    assert result.plan.standings["alcohol"] == "hazard" and "cause" not in result.answer


def test_a_list_of_codes_may_go_on_in_letters():
    frame = pd.DataFrame({"equipment": [*"12345"] * 60 + ["A", "B"] * 5, "other": "a"})
    assert columns_of(raw(frame))["equipment"].coding.states == (*"12345", "A", "B")


def test_no_more_events_are_avoided_than_there_were():
    digits = load_digits(as_frame=True).frame
    study = raw(digits, outcome="target", event=("8",), resamples=0, prediction=Prediction(folds=0))
    assert 0.9 < max(factor.avoidable for factor in analyse(study).events.factors) <= 1

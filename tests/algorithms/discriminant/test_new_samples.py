import numpy as np
import pandas as pd
import pytest

from algorithms.discriminant import analyse, prediction_table
from algorithms.discriminant.presentation.well_log import well_log, wells_of
from algorithms.tables import DeclareMissing, Derive, Keep, TableSource, load_table
from algorithms.tables.new_rows import prepared_like


def test_columns_are_matched_by_name_and_kept_beside_the_answers(draw, study_of):
    frame = draw()
    new = frame[list("edcba")][:6].rename(columns=str.upper).assign(Predicted="mine")
    result = analyse(study_of(frame, new_table=new))
    table = prediction_table(result, result.predictions[0])
    assert list(table.columns[:7]) == [*"EDCBA", "Predicted", "Predicted (Footwall)"]
    assert table[["P(K0)", "P(K1)", "P(K2)"]].to_numpy() == pytest.approx(result.training.posteriors[:6])


def test_unlabelled_rows_are_new_samples(draw, study_of):
    frame = draw()
    inside = analyse(study_of(frame.assign(kind=frame["kind"].mask(frame.index % 6 == 0))))
    outside = analyse(study_of(frame[frame.index % 6 > 0], new_table=frame[::6].drop(columns="kind")))
    assert inside.predictions[0].posteriors == pytest.approx(outside.predictions[0].posteriors)
    assert inside.summary()["predictions"][0]["rows"] == list(range(1, 61, 6))


def test_typicality_is_uniform_for_true_members_even_from_a_small_sample(draw, study_of):
    tails = []
    for seed in range(40):
        frame = draw(seed, sizes=(110, 10, 10), apart=0.5)
        result = analyse(study_of(frame[100:], selection__criterion="none", validation__folds=2))
        tails += list(result.model.typicality(frame[list("abcde")][:100].to_numpy())[:, 0])
    assert [np.mean(np.array(tails) < level) for level in (0.05, 0.5)] == pytest.approx([0.05, 0.5], abs=0.035)


def test_a_sample_like_no_class_is_marked(draw, study_of):
    frame = draw()
    new = frame[:2].drop(columns="kind").assign(a=[frame.a[0], 500])
    result = analyse(study_of(frame, new_table=new, selection__forced=("a",)))
    table = prediction_table(result, result.predictions[0])
    assert list(table["Unlike every class"].notna()) == [False, True]
    assert list(table["Outside training range"]) == ["", "a"]


def test_incomplete_samples_are_counted_then_classified_with_what_they_have(draw, study_of):
    frame = draw()
    new = frame[:9].drop(columns="kind").assign(note="x")
    new.loc[:3, "a"] = new.loc[4, list("abcde")] = np.nan
    study = study_of(frame, new_table=new, selection__forced=("a",))
    assert any("5 of 9 samples could not be classified for lack of a" in n.text for n in analyse(study).notices)
    result = analyse(study.edit(fill_gaps=True))
    others = [name for name in result.selected if name != "a"]
    without = analyse(study_of(frame[[*others, "kind"]], selection__criterion="none"))
    assert result.predictions[0].posteriors[:4] == pytest.approx(without.training.posteriors[:4])
    assert list(result.predictions[0].classes < 0) == [False] * 4 + [True] + [False] * 4


def test_test_labels_match_in_any_case_and_strangers_are_counted(draw, study_of):
    frame = draw()
    test = frame.assign(kind=frame["kind"].str.lower().mask(frame.index < 2, "basalt"))
    result = analyse(study_of(frame, test_table=test))
    assert list(result.test.answers) == list(result.training.answers[2:])
    assert any("2 samples labelled 'basalt'" in notice.text for notice in result.notices)


def test_a_log_holds_one_well_in_depth_order(draw, study_of):
    frame = draw()
    new = pd.concat(
        [frame[:4].drop(columns="kind"), pd.DataFrame({"Well": list("PQPP"), "Depth": [30, 5, 10, 20]})], axis=1
    )
    result = analyse(study_of(frame, new_table=new))
    log, first = well_log(result, result.predictions[0], "P"), result.selected[0]
    assert wells_of(result.predictions[0]) == ("P", "Q") and list(log.depths) == [10, 20, 30]
    assert log.curves[first] == pytest.approx(frame[first][[2, 3, 0]])


def test_missing_codes_and_formulas_carry_over_but_filters_do_not(draw):
    frame = draw()
    steps = DeclareMissing(codes=("777",)), Derive(name="a", formula="a * 1000"), Keep(rule="b > -99")
    training = TableSource.of_frame(frame).then(*steps)
    new = prepared_like(training, TableSource.of_frame(pd.DataFrame({"a": [0.5, 777], "b": [-500, 1.5]}), "new"))
    assert list(load_table(new).numbers("a")) == pytest.approx([500, np.nan], nan_ok=True)

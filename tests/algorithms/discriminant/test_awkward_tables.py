"""Tables that break other programs give a right result, or a message with the remedy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from algorithms.discriminant import Study, analyse, compare_runs, write_results
from algorithms.discriminant.data.candidates import candidates_of, likeliest_class
from algorithms.errors import InputError, LimitError
from algorithms.tables import TableSource


def said(result):
    return " ".join(notice.text for notice in result.notices)


def test_a_collinear_column_changes_nothing(draw, study_of):
    frame = draw()
    plain = analyse(study_of(frame, selection__criterion="none"))
    result = analyse(study_of(frame.assign(total=frame.a + frame.b, twin=frame.c), selection__criterion="none"))
    assert result.validated.posteriors == pytest.approx(plain.validated.posteriors)
    assert "combination of the variables in the model (tolerance below 0.001): total and twin" in said(result)


@pytest.mark.parametrize(("scale", "shift"), [(1e-8, 0), (1e-30, 0), (1e12, 0), (1, 7e6)])
def test_a_column_of_any_size_gives_the_same_model(draw, study_of, scale, shift):
    frame = draw()
    plain = analyse(study_of(frame))
    result = analyse(study_of(frame.assign(**{plain.selected[0]: frame[plain.selected[0]] * scale + shift})))
    assert result.selected == plain.selected
    assert result.validated.posteriors == pytest.approx(plain.validated.posteriors, abs=1e-6)


def test_a_class_of_one_sample_is_fitted_but_never_scored_right(draw, study_of):
    result = analyse(study_of(draw(sizes=(20, 20, 1), apart=4)))
    assert [o.confusion[2, 2] for o in (result.training, result.leave_one_out, result.validated)] == [1, 0, 0]
    assert "only one sample of 'K2'" in said(result)


def test_more_variables_than_rows(draw, study_of):
    result = analyse(study_of(draw(sizes=(8, 8), variables=120, apart=0)))
    assert len(result.selected) <= 7 and result.validated.accuracy < 0.8
    assert "16 samples cannot carry 120 candidates" in said(result)


def test_an_empty_model_is_a_result_with_a_remedy(draw, study_of, tmp_path):
    result = analyse(study_of(draw(apart=0), selection__f_enter=500))
    assert (result.selected, result.summary()["steps"], result.validated.accuracy) == ([], [], 25 / 60)
    assert "Lower F to enter" in said(result) and result.answer.startswith("None of the 5 variables")
    write_results(result, tmp_path)
    assert pd.read_csv(tmp_path / "classification_functions.csv")["K1"][0] == pytest.approx(np.log(25 / 60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,kind\n1.5,A\n2,A\n4,A", "only one class, 'A'. Add samples of another class"),
        ("a,kind\n1.5,A\n2,B\n4,C", "only one sample"),
        ("a,kind\nx,A\ny,A\nx,B\ny,B", "No numeric variable is switched on"),
        ("a,b,kind\n1,,A\n2,,A\n,3,B\n,5,B", "Switch off those with most gaps"),
        ("a,kind\n1e200,A\n2,A\n3,B\n5,B", "'a' is too large to work with in row 1"),
    ],
)
def test_unusable_tables(text, message):
    with pytest.raises(InputError, match=message):
        analyse(Study(table=TableSource.of_text(text), class_column="kind", classical=True))


def test_a_measurement_as_the_class_is_refused(draw, study_of):
    with pytest.raises(LimitError, match="250 different values"):
        analyse(study_of(draw(sizes=(125, 125)), class_column="a"))


def test_columns_start_off_with_a_reason(draw, study_of):
    frame = draw(variables=1).assign(
        **{"Sample ID": range(500, 560), "Depth": np.arange(60) * 0.3, "Easting": np.sin(range(60)), "flat": 2.0},
        code=lambda table: table["kind"].str[1].astype(int),
        kind_quality=np.arange(60) % 3,
        sparse=[1.5, 2.5, *[np.nan] * 58],
    )
    assert {each.name: str(each.reason or "") for each in candidates_of(study_of(frame))} == {
        "a": "",
        "Sample ID": "an identifier",
        "Depth": "a depth",
        "Easting": "a coordinate",
        "flat": "constant",
        "code": "a code",
        "kind_quality": "describes the class",
        "sparse": "mostly empty",
    }
    leaked = analyse(study_of(frame, variables__on=("code", "Depth")))
    assert "Depth" in leaked.selected and "as a copy of the label would be: code" in said(leaked)


def test_a_curve_logged_only_where_there_are_labels_is_not_mostly_empty(draw, study_of):
    frame = pd.concat([draw(sizes=(1200, 1200)), pd.DataFrame({"a": np.sin(range(4000))})])
    assert analyse(study_of(frame)).sample.names == tuple("abcde")


def test_the_class_column_is_guessed():
    assert likeliest_class(TableSource.of_text("岩性,colour,a\n砂,red,1.5\n泥,red,2\n砂,tan,3\n泥,tan,1")) == "岩性"


def test_rows_with_gaps_are_dropped_and_counted(draw, study_of):
    frame = draw()
    gappy = analyse(study_of(frame.assign(b=frame.b.mask(frame.index < 3))))
    assert gappy.training.posteriors == pytest.approx(analyse(study_of(frame[3:])).training.posteriors)
    assert "3 labelled rows left out for a missing value in b (3)" in said(gappy)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(
        st.tuples(*[st.sampled_from([0, 1, 1, 2.5, -3, np.nan])] * 3, st.sampled_from("ABCA")), min_size=3, max_size=12
    ),
    st.sampled_from(["none", "wilks", "smallest-f"]),
    st.sampled_from(["linear", "quadratic"]),
    st.sampled_from(["none", "log", "clr"]),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_tiny_degenerate_tables_never_crash(study_of, rows, criterion, rule, transform):
    frame = pd.DataFrame(rows, columns=[*"abc", "kind"])
    selection = {"criterion": criterion, "f_enter": 0.1}
    study = study_of(frame, selection=selection, classification__rule=rule, variables__transform=transform)
    try:
        result = analyse(study.edit(new_table=study.table, fill_gaps=True))
    except InputError:
        return
    for outcome in (result.training, result.leave_one_out, result.validated):
        assert outcome.posteriors.sum(axis=1) == pytest.approx(1)
    assert len(compare_runs(study)) >= 3

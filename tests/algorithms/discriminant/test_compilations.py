"""Tables compiled from papers: many spots of one deposit, errors beside values, a sheet for each class."""

import numpy as np
import pandas as pd
import pytest

from algorithms.discriminant import EXAMPLES, Study, analyse
from algorithms.discriminant.frontend import likeliest_class, with_classes_by_sheet
from algorithms.discriminant.validation.forest import held_out_votes
from algorithms.progress import silent
from algorithms.tables import Join, TableSource, load_table

ELEMENTS = ["Co", "Ni", "Cu", "Zn", "As", "Mo", "Ag", "Sb", "Te", "Au", "Tl", "Pb", "Bi", "Se", "Sn", "W"]


def spots(origins=24, each=15, seed=0):
    """Each origin has a chemistry of its own that says nothing of its class, so the true accuracy is 50 %."""
    random = np.random.default_rng(seed)
    origin = np.repeat(np.arange(origins), each)
    values = 10 + random.normal(size=(origins, 16))[origin] + 0.2 * random.normal(size=(len(origin), 16))
    return pd.DataFrame(values, columns=ELEMENTS).assign(Type=np.array(["skarn", "porphyry"])[origin % 2]), origin


def result_of(frame, **settings):
    return analyse(Study(table=TableSource.of_frame(frame), **settings))


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ("Deposit", "deposits"),
        ("矿床名称", "deposits"),
        ("References", "studies"),
        ("Sample ID", "specimens"),
        ("Yacimiento", "values of 'Yacimiento'"),
        ("Latitude", "places"),
    ],
)
def test_spots_of_one_origin_are_held_out_together(column, words):
    frame, origin = spots()
    names = 30 + origin / 7 if column == "Latitude" else [f"N{at}" for at in origin]
    result = result_of(frame.assign(**{column: names}), class_column="Type")
    assert result.folds.column == column and f"samples from {words} the model has not seen" in result.answer
    assert result.validated.accuracy < 0.72 and result.interval[0] < 0.5 and result.training.accuracy > 0.9


def test_the_deposit_is_held_out_when_its_holes_share_its_class():
    frame, origin = spots()
    holes = [f"DH{at // 5}" for at in range(len(frame))]
    assert result_of(frame.assign(Hole=holes, Deposit=[f"D{at}" for at in origin])).folds.column == "Deposit"


def test_a_few_subtypes_and_the_class_itself_are_no_origins():
    frame, origin = spots()
    frame = frame.assign(Subtype=[f"S{at % 6}" for at in origin], Deposit=frame["Type"] + " mine")
    assert result_of(frame, class_column="Type").folds.by == "random"


def test_two_reaches_of_each_river_do_not_replace_the_sites():
    assert analyse(EXAMPLES["llobregat"]()).folds.column == "Site"


def test_classical_keeps_every_row_a_sample():
    frame, origin = spots()
    assert result_of(frame.assign(Deposit=[f"D{at}" for at in origin]), classical=True).folds.by == "random"


def test_copies_of_a_row_stay_in_one_fold():
    result = result_of(pd.concat([spots(origins=40, each=1)[0]] * 6))
    assert (result.folds.of_row.reshape(6, 40) == result.folds.of_row[:40]).all()
    assert result.interval[0] < 0.5


def test_the_sentence_says_how_many_samples_came_from_unseen_places(draw):
    frame = draw(sizes=(40, 40, 20)).assign(Site=[f"S{at // 10}" for at in range(80)] + ["lone"] * 20)
    assert "80\u00a0% of them from sites the model has not seen" in result_of(frame, class_column="kind").answer


def test_errors_and_other_models_answers_start_off(draw):
    frame = draw(sizes=(30, 30, 30), variables=2).rename(columns={"a": "90Zr", "b": "GR"})
    random, codes = np.random.default_rng(1), np.repeat([1, 2, 3], 30)
    extra = {name: random.random(90) for name in ("90Zr_std", "Sr 2SE", "GR error", "Prob A", "Se", "Result (ppm)")}
    extra |= {"Result by ann": random.integers(1, 4, 90), "second": np.where(np.arange(90) % 30, codes, 4 - codes)}
    assert result_of(frame.assign(**extra), class_column="kind").sample.names == ("90Zr", "GR", "Se", "Result (ppm)")


def test_remarks_and_numberings_are_not_taken_for_the_class(draw):
    frame = draw().rename(columns={"kind": "Volcano"})
    frame = frame.assign(AT_num=["A1", "A2", "A3"] * 20, edits=["moved", "checked"] + [None] * 58, n=[1, 2] * 30)
    assert likeliest_class(TableSource.of_frame(frame)) == "Volcano"


def test_a_sheet_for_each_class(draw, tmp_path):
    frame = draw()
    with pd.ExcelWriter(tmp_path / "basalts.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"Notes": ["From a paper"], "Year": [2020]}).to_excel(book, sheet_name="About", index=False)
        for name, rows in frame.groupby("kind"):
            rows.drop(columns="kind").to_excel(book, sheet_name=name, index=False)
    source = TableSource.of(tmp_path / "basalts.xlsx")
    assert "the same columns are in 'K1' and 'K2'" in load_table(source).notices[0].text
    table = load_table(with_classes_by_sheet(source))
    assert table.columns == [*"abcde", "Sheet"] and table.frame["Sheet"].tolist() == frame["kind"].tolist()
    np.testing.assert_allclose(table.numbers("c"), frame["c"])


@pytest.mark.parametrize("most_rows", [50, 10_000])
def test_no_tree_votes_on_a_fold_that_it_has_seen(most_rows):
    random = np.random.default_rng(0)
    values, labels = random.normal(size=(600, 3)), random.integers(2, size=600)
    votes = held_out_votes(values, labels, np.arange(600) % 10, 20, most_rows, silent)
    np.testing.assert_allclose(votes.sum(axis=1), 1)
    assert np.mean(votes.argmax(axis=1) == labels) < 0.56
    assert (
        np.mean(
            held_out_votes(values, 1 * (values[:, 0] > 0), np.arange(600) % 10, 20, most_rows, silent).argmax(axis=1)
            == (values[:, 0] > 0)
        )
        > 0.9
    )


@pytest.mark.parametrize("name", ["Ref. No.", "Quelle"])
def test_the_number_of_the_reference_is_no_measurement(name):
    frame, origin = spots()
    # The compiler listed the papers of one class first.
    frame = frame.assign(**{name: 1 + origin // 2 + 12 * (origin % 2), "Reference": [f"Paper {at}" for at in origin]})
    result = result_of(frame.assign(Age=7 * origin + 100), class_column="Type")
    assert result.sample.names == (*ELEMENTS, "Age") and result.validated.accuracy < 0.72


def test_subtypes_are_no_origins_however_many_names_there_are():
    frame, origin = spots()
    names = [f"flow {at % 6}" if row >= 30 else f"X{row}" for row, at in enumerate(origin)]
    frame = frame.assign(Name=names, Texture=[f"T{at}" for at in origin])
    assert result_of(frame, class_column="Type").folds.by == "random"


def test_what_the_instrument_logged_starts_off():
    frame, _ = spots()
    random, kept = np.random.default_rng(0), np.delete(np.arange(363), [5, 70, 200])
    frame = frame.assign(n=kept, Time=random.random(360), **{"Duration(s)": 30 + random.random(360)})
    assert result_of(frame).sample.names == tuple(ELEMENTS)
    assert "Duration(s)" in result_of(frame.drop(columns=ELEMENTS[2:])).sample.names


def test_a_compilation_in_which_every_element_is_mostly_empty():
    frame, _ = spots()
    for at, name in enumerate(ELEMENTS):
        frame[name] = frame[name].where(frame.index % (3 if at < 6 else 9) == at % 3)
    assert result_of(frame).sample.names == tuple(ELEMENTS[:6])


def test_a_file_for_each_well_is_no_class_and_joins_the_logged_intervals(tmp_path):
    for well in ("A-1", "A-2.5"):
        (tmp_path / f"{well}.csv").write_text("Depth,GR\n10.5,31.5\n11.5,90.2\n12.5,33.1\n")
    (tmp_path / "rocks.csv").write_text("Well,Start,Stop,Rock\nA-1,10,12,sand\nA-2.5,11,13,shale\n")
    logs = TableSource.of(tmp_path / "A-1.csv", tmp_path / "A-2.5.csv")
    assert likeliest_class(logs) is None
    table = load_table(logs.then(Join(table=TableSource.of(tmp_path / "rocks.csv"))))
    assert table.labels("Rock")[0].tolist() == [0, 0, -1, -1, 1, 1]


def test_a_wells_number_and_another_label_in_codes_start_off():
    frame, origin = spots()
    others = {"Well": [f"W{at}" for at in origin], "ENO": 5885 + 37 * origin, "Environment": frame.index % 4}
    result = result_of(frame.assign(**others, Weathering=frame.index % 5), class_column="Type")
    assert result.sample.names == (*ELEMENTS, "Weathering")


def test_the_answer_says_when_each_class_is_one_specimen():
    frame, origin = spots(origins=2)
    answer = result_of(frame.assign(Sample=[f"S{at}" for at in origin])).answer
    assert "come from a single 'Sample'" in answer and "single" not in result_of(frame).answer

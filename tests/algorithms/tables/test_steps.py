import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError
from algorithms.tables import Correct, DeclareMissing, Derive, Join, Keep, TableSource, load_table
from algorithms.tables.steps.correcting import correction

ASSAYS = "hole,depth,Au\nA,1,0.5\nA,2,x\nA,3,9999\nB,1,1.5\nB,2,2.5\nB,3,3.5\n"


def test_declared_codes_turn_a_column_into_numbers(source, cells):
    table = load_table(source(ASSAYS).then(DeclareMissing(column="au", codes=("x", "9999.0"))))
    assert cells(table, "Au") == [0.5, None, None, 1.5, 2.5, 3.5]
    assert not table.stray_text


def test_correcting_cells(source, cells):
    steps = (
        Correct(row=2, column="Au", value="0,75"),
        Correct(row=3, column="Au", value=""),
        Correct(row=1, column="hole", value="b"),
    )
    table = load_table(source(ASSAYS).then(*steps))
    assert cells(table, "Au")[:3] == [0.5, 0.75, None]
    assert cells(table, "hole")[:2] == ["B", "A"]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("x,y\n1,10\n3,200\n4,200\n", "x,y\n0,0\n7,200\n1,10\n3,200\n4,200\n", [0, 200, 10, 20, 200]),
        ("No,rock,y\n1,a,10\n2,b,200\n3,c,5\n", "No,rock,y\n1,a,10\n2,z,200\n3,b,200\n4,c,5\n", [10, 200, 20, 5]),
        ("Sample,x,y\nS1,1,10\nS2,5,200\n", "Sample,x,y\nS2,6,200\nS0,5,200\nS1,1,10\n", [20, 200, 10]),
        ("Well,Depth,y\nA,5,10\nA,9,200\n", "Well,Depth,y\nB,1,1\nB,9,200\nA,9,200\n", [1, 200, 20]),
        ("Sample,y\nS1,10\nS2,200\n", "Sample,y\nS1,10\nS3,200\n", [10, 200]),
        ("Sample,y\nS1,10\nS2,200\n", "Sample,y\nS1,10\nS2,25\n", [10, 25]),
    ],
)
def test_a_correction_follows_its_sample_in_an_updated_file(source, cells, before, after, expected):
    step = correction(load_table(source(before)), 2, "y", "20")
    assert cells(load_table(source(after).then(step)), "y") == expected


def test_kept_rows_keep_their_numbers_and_shed_stray_text(source):
    table = load_table(source(ASSAYS).then(Keep(rule='hole = "b" and depth >= 2')))
    assert table.frame["Au"].to_dict() == {5: 2.5, 6: 3.5}
    assert table.labels("hole")[1] == ("B",)


@pytest.mark.parametrize(("rule", "message"), [("depth > 9", "No row meets"), ("depth + 1", "true or false")])
def test_useless_rules_are_refused(source, rule, message):
    with pytest.raises(InputError, match=f"Step 1.*{message}"):
        load_table(source(ASSAYS).then(Keep(rule=rule)))


def test_parts_of_dates_and_times(source, cells):
    text = "when,clock,serial\n2024-03-05 17:45,0930,45356\n2024-11-24 00:10,5:45 pm,45620.5\n"
    formulas = {"h": "hour(when)", "w": "weekday(when)", "m": "month(when)", "c": "hour(clock)", "s": "day(serial)"}
    table = load_table(source(text).then(*(Derive(name=name, formula=formula) for name, formula in formulas.items())))
    # 5 March 2024 was a Tuesday, and 24 November a Sunday.
    assert [cells(table, name) for name in formulas] == [[17, 0], [2, 7], [3, 11], [9, 17], [5, 24]]


def test_join_by_key_ignores_case_and_lost_zeros(source, cells):
    left = source("sample,x\n001,1\n002,2\n010,3\n")
    table = load_table(left.then(Join(table=source("Sample,rock,x\n10,shale,7\n1,sand,8\n", "rocks.csv"))))
    assert cells(table, "rock") == ["sand", None, "shale"]
    assert cells(table, "x (rocks.csv)") == [8, None, 7]
    assert "2 of 3 rows found a partner" in table.notices[-1].text


LOG = "Well,Depth (m)\nA,5\nA,10\nA,19.9\nA,20\nA,31\nB,10\n"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("well,top_m,unit\nA,20,v\nA,10,u\nB,0,w\n", [None, "u", "u", "v", "v", "w"]),
        ("hole id,from,to,unit\nA,10,20,u\nA,20,30,v\nB,0,10,w\n", [None, "u", "u", "v", None, "w"]),
        ("well,top (ft),unit\nA,0,u\nA,65,v\n", ["u", "u", "v", "v", "v", None]),
        ("well,from,to,unit\nA,0,30,u\nA,10,20,v\n", ["u", "v", "v", "u", None, None]),
        ("well,depth,unit\nA,10.2,u\nA,20.1,v\nA,60,w\n", ["u", "u", "v", "v", None, None]),
    ],
)
def test_joins_by_depth_stay_within_each_well(source, cells, other, expected):
    assert cells(load_table(source(LOG).then(Join(table=source(other, "other.csv")))), "unit") == expected


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("well,unit\nA,u\nA,v\n", "Rows 1 and 2 of 'other.csv' have the same"),
        ("top,unit\n0,u\n9,v\n", "several wells"),
        ("well,depth,formation\nA,0,u\nA,9,v\n", "could be tops or samples"),
        ("well,unit\nX,u\nY,v\n", "finds a partner"),
    ],
)
def test_doubtful_joins_are_refused(source, other, message):
    with pytest.raises(InputError, match=message):
        load_table(source(LOG).then(Join(table=source(other, "other.csv"))))


@given(st.lists(st.integers(0, 60), min_size=1, max_size=15), st.sets(st.integers(1, 59), max_size=8))
def test_tops_agree_with_a_search_by_hand(depths, tops):
    tops = [0, *tops]
    log = TableSource.of_frame(pd.DataFrame({"depth": depths}))
    marks = TableSource.of_frame(pd.DataFrame({"top": tops, "found": tops}))
    expected = [max(top for top in tops if top <= depth) for depth in depths]
    assert load_table(log.then(Join(table=marks))).numbers("found").tolist() == expected


def test_ironbark_labels_match_the_published_labelled_table(reference):
    data = reference / "discriminant" / "data"
    joined = TableSource.of(data / "ironbark1_mudgas_raw.csv").then(
        Join(table=TableSource.of(data / "ironbark1_tops.csv"))
    )
    ours = load_table(joined).frame.set_index("Depth (m)")["formation"]
    theirs = pd.read_csv(data / "ironbark1_by_formation.csv").set_index("depth_m")["formation"]
    assert ours.loc[theirs.index].tolist() == theirs.tolist()


def test_from_to_samples_join_by_greatest_overlap(cases):
    assays, rocks = (TableSource.of(cases / f"tables/iv_{name}.csv") for name in ("assay", "lith"))
    joined = load_table(assays.then(Join(table=rocks))).frame
    assert joined["Lith"].tolist() == np.where(joined["From"] >= 10, "Dacite", "Basalt").tolist()


@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(1, 15)), min_size=1, max_size=8, unique=True), st.integers(1, 9)
)
def test_overlaps_agree_with_a_search_by_hand(spans, length):
    logged = sorted({(0, 100), *((top, top + thickness) for top, thickness in spans)})
    samples = pd.DataFrame({"From": np.arange(0, 50, 3), "To": np.arange(0, 50, 3) + length})
    rocks = pd.DataFrame(logged, columns=["From", "To"]).assign(unit=range(len(logged)))
    found = load_table(TableSource.of_frame(samples).then(Join(table=TableSource.of_frame(rocks)))).numbers("unit")
    for (start, end), at in zip(samples.to_numpy(), found, strict=True):
        merit = [(min(end, base) - max(start, top), top - base) for top, base in logged]
        assert merit[int(at)] == max(merit)


def test_copper_creeks_few_overlaps_are_listed_and_block_nothing(reference):
    data = reference / "discriminant/data"
    rocks = TableSource.of(data / "copper_creek_lithology.csv")
    table = load_table(TableSource.of(data / "copper_creek_assay.csv.gz").then(Join(table=rocks)))
    assert next(text for text in map(str, table.notices) if "overlap, in rows" in text).count(" with ") >= 7
    logged = pd.read_csv(data / "copper_creek_lithology.csv")
    for _, sample in table.frame.dropna(subset="rock unit").iloc[::400].iterrows():
        own = logged[logged.hole_ID == sample.hole_ID]
        overlap = np.minimum(own.to_depth, sample.depth_to) - np.maximum(own.depth_from, sample.depth_from)
        assert (
            sample["rock unit"].lower()
            in own["rock unit"][overlap > overlap.max() - 1e-6].str.lower().str.strip().tolist()
        )
    assert table.frame["Au_ppm"].min() > 0

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError
from algorithms.tables import Correct, DeclareMissing, Derive, Join, Keep, TableSource, load_table
from algorithms.tables.preparing import correction

ASSAYS = "hole,depth,Au\nA,1,0.5\nA,2,?\nA,3,9999\nB,1,1.5\nB,2,2.5\nB,3,3.5\n"


def test_declared_codes_turn_a_column_into_numbers(source, cells):
    table = load_table(source(ASSAYS).then(DeclareMissing(column="au", codes=("?", "9999.0"))))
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


def test_a_correction_does_not_land_on_another_row_of_an_updated_file(source, cells):
    step = correction(load_table(source("x,y\n1,10\n2,200\n3,30\n")), 2, "y", "20")
    assert cells(load_table(source("x,y\n1,10\n2,200\n3,30\n4,40\n").then(step)), "y") == [10, 20, 30, 40]
    shifted = load_table(source("x,y\n0,0\n1,10\n2,200\n").then(step))
    assert cells(shifted, "y") == [0, 10, 200]
    assert shifted.notices[-1].level == "warning"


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
        ("well,depth,unit\nA,10.2,u\nA,20.1,v\nA,60,w\n", ["u", "u", "v", "v", None, None]),
    ],
)
def test_joins_by_depth_stay_within_each_well(source, cells, other, expected):
    assert cells(load_table(source(LOG).then(Join(table=source(other, "other.csv")))), "unit") == expected


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("well,from,to,unit\nA,0,12,u\nA,10,30,v\n", "rows 1 and 2 of 'other.csv' overlap"),
        ("well,unit\nA,u\nA,v\n", "Rows 1 and 2 of 'other.csv' have the same"),
        ("top,unit\n0,u\n9,v\n", "several wells"),
        ("well,top (ft),unit\nA,0,u\nA,9,v\n", "is in metres and 'top \\(ft\\)' in feet"),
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

import lasio
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError
from algorithms.tables import TableSource, load_table


@pytest.fixture
def log(cases):
    return lambda *names: load_table(TableSource.of(*(cases / f"well-logs/{name}.las" for name in names)))


def las(curves, data, wrap="NO"):
    return (
        f"~V\nVERS. 2.0 :\nWRAP. {wrap} :\n~W\nNULL. -999.25 :\n~C\n"
        + "".join(f"{name}. :\n" for name in curves)
        + f"~A\n{data}"
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("one_curve", {"DEPT": [100, 101, 102], "GR": [50.5, 60.5, 70.5]}),
        ("v3", {"DEPT": [100, 101, 102, 103], "RT": [2.1, 2.2, 2.3, 2.4]}),
        ("hyphen", {"ZONE": ["A", "K1-2", "K1-2", "K1-2", "B"], "GR": [50.5, 60.5, 70.5, 80.5, 90.5]}),
        ("timestamp", {"GR": [50.5, 60.5, 70.5, 80.5], "RT": [2.1, 2.2, 2.3, 2.4]}),
        ("bad_curve_line", {"GR": [50.5, 60.5, 70.5, 80.5], "RT": [2.1, 2.2, 2.3, 2.4]}),
        ("nulltext", {"GR": [50.5, None, 70.5, 80.5], "LITH": ["sand", None, "shale", "sand"]}),
        ("stars", {"GR": [50.5, None, 70.5, 80.5]}),
    ],
)
def test_each_value_lands_under_its_curve(log, cells, name, expected):
    assert {curve: cells(log(name), curve) for curve in expected} == expected


def test_wrapped_lines_and_times(log, cases):
    values = np.array((cases / "well-logs/fourteen.las").read_text().split("~A")[1].split("\n", 1)[1].split(), float)
    assert log("fourteen").frame.iloc[:, 1:].to_numpy() == pytest.approx(values.reshape(4, 14))
    assert log("timestamp").frame["TIME"][2] == pd.Timestamp("2024-03-05 10:05")


@pytest.mark.parametrize("name", ["blank_cells", "touching"])
def test_a_line_that_does_not_add_up_is_named(log, name):
    with pytest.raises(InputError, match="line 16 of"):
        log(name)


def test_well_names_stay_as_written(log):
    assert set(log("well_a", "well_b", "well_c").labels("Well")[1]) == {"1_11", "11_1", "007"}
    assert log("well_c").labels("Well")[1] == ("007",)


def test_quoted_text_and_a_null_that_touches_its_neighbour(read, cells):
    table = read(las(["DEPT", "GR", "RT", "LITH"], '1 50.5-999.25 "fine sand"\n2 60.5 2.0 shale\n'), "a.las")
    assert (cells(table, "RT"), cells(table, "LITH")) == ([None, 2], ["fine sand", "shale"])


def test_the_sections_of_version_3_can_be_chosen(read, cells):
    text = (
        "~Version\nVERS. 3.0 :\nDLM. COMMA :\n~Well\nWELL. A :\n~Log_Definition\nDEPT.M :\nGR. :\n"
        '~Tops_Definition\nNAME. :\nTOP.M :\n~Tops_Data | Tops_Definition\n"Viking, upper",1\n'
        "~Log_Data | Log_Definition\n1,50\n2,\n"
    )
    assert cells(read(text, "a.las"), "GR") == [50, None]
    assert cells(read(text, "a.las", sheet="Tops_Data"), "NAME") == ["Viking, upper"]


@given(st.integers(2, 9), st.integers(1, 4), st.integers(0, 35))
def test_a_wrapped_log_that_lacks_a_value_is_never_read(curves, per_line, lost):
    values = np.arange(4.0 * curves).reshape(4, curves) + 0.5

    def text(skip):
        rows = [[str(value) for value in row if value != skip] for row in values]
        lines = [
            line
            for row in rows
            for line in ([row[:1]] + [row[at : at + per_line] for at in range(1, len(row), per_line)])
        ]
        return las([f"C{at}" for at in range(curves)], "\n".join(map(" ".join, lines)), "YES")

    assert load_table(TableSource.of_text(text(None))).frame.iloc[:, 1:].to_numpy().tolist() == values.tolist()
    with pytest.raises(InputError, match="line"):
        load_table(TableSource.of_text(text(values.flat[lost % values.size])))


def test_a_real_log_matches_lasio(reference):
    path = reference / "discriminant/data/force2020_32_2-1.las"
    table = load_table(TableSource.of(path))
    for curve in lasio.read(path, mnemonic_case="preserve").curves:
        np.testing.assert_array_equal(table.numbers(curve.mnemonic), curve.data)

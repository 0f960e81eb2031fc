import gzip
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError, LimitError
from algorithms.tables import TableSource, load_table
from tests.table_forms import FORMS, as_text, write_ods


def sample_frame():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "sample": [f"{number:03}" for number in range(40)],
            "岩性": random.choice(["花岗岩", "砂岩", "页岩"], 40),
            "depth": np.round(np.linspace(900, 2500.5, 40), 2),
            "sp": np.round(random.normal(0, 30, 40), 3),
            "energy": random.integers(1000, 90000, 40),
            "ion": random.choice(["Na", "None", "Ca"], 40),
        }
    )


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(form, tmp_path):
    frame = sample_frame()
    table = load_table(TableSource.of(FORMS[form](frame, tmp_path)))
    assert table.frame.astype(object).to_dict("list") == frame.to_dict("list")
    assert list(table.frame.index) == list(range(1, 41))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Grès", "Mergel grün"]),
        ("gbk", ["油层", "水层"]),
        ("utf-16-le", ["é", "水"]),
        ("utf-8", ["é", "水"]),
    ],
)
def test_short_files_keep_their_letters(read, cells, encoding, names):
    assert cells(read(f"rock,x\n{names[0]},1\n{names[1]},2\n".encode(encoding)), "rock") == names


@pytest.mark.parametrize("names", [["轻伤", "死亡"], ["油层", "水层", "干层"]])
def test_a_few_chinese_class_names_under_an_english_header(read, cells, names):
    text = "class,x\n" + "".join(f"{name},1.5\n" for name in names * 200)
    assert cells(read(text.encode("gbk")), "class") == names * 200


def test_chinese_too_monotonous_to_be_recognised_is_shown_and_can_be_chosen(read, cells):
    content = ("class,x\n" + "是,1.5\n否,2.5\n" * 200).encode("gbk")
    guessed = read(content)
    assert f"which gives '{cells(guessed, 'class')[0]}'" in guessed.notices[0].text
    assert cells(read(content, encoding="gbk"), "class")[:2] == ["是", "否"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_long_file(read, cells, encoding):
    assert cells(read(("rock,x\n" + "shale,1\n" * 60_000 + "grès,2\n").encode(encoding)), "rock")[-1] == "grès"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Au, ppm;Ag, ppm\n1,5;2,5\n3,25;4,5\n7;8,5\n", {"Au, ppm": [1.5, 3.25, 7], "Ag, ppm": [2.5, 4.5, 8.5]}),
        ("sep=;\na;b\n1;2\n3;4\n", {"a": [1, 3], "b": [2, 4]}),
        ("  x     y\n  1.5   20\n 11.5  200\n", {"x": [1.5, 11.5], "y": [20, 200]}),
        ("rock type\nfine sand\ncoarse sand\nclay\n", {"rock type": ["fine sand", "coarse sand", "clay"]}),
        ("grade\n1,5\n2,25\n3\n", {"grade": [1.5, 2.25, 3]}),
        ('size,x\n8 1/2" hole,1\n"a, b",2\n', {"size": ['8 1/2" hole', "a, b"], "x": [1, 2]}),
        ("Au,Au,,Au\n1,2,3,4\n5,6,7,8\n", {"Au": [1, 5], "Au (2)": [2, 6], "Column 3": [3, 7], "Au (3)": [4, 8]}),
        (",x\n0,5\n1,6\n", {"Column 1": [0, 1], "x": [5, 6]}),
        ("1.5,2\n3.5,4\n", {"Column 1": [1.5, 3.5], "Column 2": [2, 4]}),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n"3" 9 1\n', {"Row": [1, 2, 3], "a": [5, 7, 9], "b": [6, 8, 1]}),
        ("Project,Alpha\nBy,Lab\n\nx,y\n1,2\n3,4\n5,6\n7,8\n", {"x": [1, 3, 5, 7], "y": [2, 4, 6, 8]}),
        ("# exported, twice\nfrom,to\na,b\nb,c\n", {"from": ["a", "b"], "to": ["b", "c"]}),
        (
            "id,Core,,Log,\n,min,max,min,max\na,1,2,3,4\nb,5,6,7,8\nc,1,1,1,1\n",
            {
                "id": list("abc"),
                "Core min": [1, 5, 1],
                "Core max": [2, 6, 1],
                "Log min": [3, 7, 1],
                "Log max": [4, 8, 1],
            },
        ),
        ("name,400,500\na,1,2\nb,3,4\n", {"name": ["a", "b"], "400": [1, 3], "500": [2, 4]}),
        ("```csv\na,b\n1,2\n3,4\n```\n", {"a": [1, 3], "b": [2, 4]}),
        ("Cu\n1\nBDL.\n", {"Cu": [1, 0.5]}),
        ("a,b,\n1,2,\n3,4,\n", {"a": [1, 3], "b": [2, 4]}),
        ("x\tkind\n1,234\tu\n1,5\tv\n", {"x": [1.234, 1.5], "kind": ["u", "v"]}),
        ("x;y\n(5);5-\n1'000;1e3\n", {"x": [-5, 1000], "y": [-5, 1000]}),
    ],
)
def test_layouts(read, text, expected):
    assert read(text).frame.astype(object).to_dict("list") == expected


def test_field_conventions(read, cells):
    table = read("Au,GR\n<0.01,-999.25\n0.5,n.d.\n>10,-9999\n< 0.02,80\n")
    assert cells(table, "Au") == [0.005, 0.5, 10, 0.01]
    assert cells(table, "GR") == [None, None, None, 80]
    assert "2 cells below detection read as half the limit: Au (2)." in map(str, table.notices)
    assert cells(read("Au\n<0.01\n0.5\n", below_detection="missing"), "Au") == [None, 0.5]


def test_an_elevation_may_pass_through_a_null_value(read, cells):
    assert cells(read("z\n-998.75\n-999\n-999.25\n-999.5\n"), "z") == [-998.75, -999, -999.25, -999.5]


def test_names_that_look_missing_or_numeric_stay_names(read, cells):
    table = read(
        "region,damage,cars,strike,kind\nNA,None,1,045,oil\nEU,None,3+,120,NA\nSA,None,3+,005,gas\n"
        + "EU,None,2,010,gas\n" * 4
    )
    assert cells(table, "region")[0] == "NA"
    assert cells(table, "damage")[0] == "None"
    assert cells(table, "cars")[:2] == ["1", "3+"] and not table.is_numeric("cars")
    assert cells(table, "strike")[:3] == [45, 120, 5]
    assert cells(table, "kind")[:3] == ["oil", None, "gas"]


def test_merged_spellings_are_reported_and_can_be_kept_apart(read):
    text = "unit,x\nQa,1\nQa,2\nQA,3\nZone 10,4\nZone 2,5\n"
    assert read(text).labels("unit")[1] == ("Qa", "Zone 2", "Zone 10")
    assert "read 'QA' as 'Qa'" in read(text).notices[0].text
    assert len(read(text, merge_spellings=False).labels("unit")[1]) == 4


def test_stray_text_is_named_by_row(read):
    table = read("x,y\n1.5,1\n2.5,2\n3..5,3\n4.5,4\n5.5,5\ninf,6\n")
    with pytest.raises(InputError, match=r"'3\.\.5' in row 3 and 'inf' in row 6"):
        table.numbers("x")


def test_a_bare_fraction_among_percentages_is_not_guessed(read):
    with pytest.raises(InputError, match=r"'0\.12' in row 3"):
        read("x,y\n10%,1\n11%,2\n0.12,3\n13%,4\n").numbers("x")


def test_an_ambiguous_mark_is_asked_about(read, cells):
    text = "x;kind\n1.234;a\n12.345;b\n"
    with pytest.raises(InputError, match=r"column 'x'.*'1\.234'.*--decimal"):
        read(text)
    assert cells(read(text, decimal=","), "x") == [1234, 12345]


@pytest.mark.parametrize(
    "spellings",
    [
        ["2024-03-05", "2024-11-25"],
        ["05/03/2024", "25/11/2024"],
        ["3/5/2024", "11/25/2024"],
        ["5.3.24", "25.11.24"],
        ["5 Mar 2024", "25-Nov-24"],
        ['"March 5, 2024"', '"Nov 25, 2024"'],
        ["2024年3月5日", "2024/11/25 00:00"],
        ["2024-03-05T00:00:00+08:00", "2024-11-25 12:00 AM"],
    ],
)
def test_date_spellings(read, cells, spellings):
    table = read("when,x\n" + "".join(f"{text},1\n" for text in spellings))
    assert cells(table, "when") == [pd.Timestamp(2024, 3, 5), pd.Timestamp(2024, 11, 25)]


def test_ambiguous_dates_are_not_guessed(read, cells):
    text = "when,x\n01/02/2024,1\n03/04/2024,2\n"
    assert "'01/02/2024' could have its day or its month first" in read(text).notices[0].text
    assert cells(read(text, date_order="day-first"), "when")[0] == pd.Timestamp(2024, 2, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b,c\nx,1,2\nsand, fine,3,4\nz,5,6\n", "Line 3"),
        ('a,b\nx,1\ny,"2\nz,3\nw,4\nv,5\n', "quotation mark"),
        ('a,b\nx,1\n"y,2\nz,3\nw,4\nv,5\n', "quotation mark"),
        (b"well,depth\n" + b"north,1\n" * 30 + b"so\0uth,2\n", "not text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text"),
    ],
)
def test_unusable_files_say_why(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def well_log(well, curves, rows, wrap="NO"):
    lines = "\n".join(f"{curve} : " for curve in curves)
    return f"~V\nVERS. 2.0 :\nWRAP. {wrap} :\n~W\nNULL. -111 :\nWELL. {well} : WELL\n~C\n{lines}\n~A\n{rows}"


def test_several_wells_are_stacked_by_curve_name(tmp_path, cells):
    (tmp_path / "a.las").write_text(well_log("North 1", ["DEPT.m", "GR.gAPI"], "1 50\n2 -111\n"))
    (tmp_path / "b.LAS").write_text(
        well_log("South", ["DEPT.ft", "RHOB.g/cc", "gr.gAPI"], "7\n2.5 60\n8\n2.6 70\n", "YES")
    )
    table = load_table(TableSource.of(tmp_path / "a.las", tmp_path / "b.LAS"))
    assert cells(table, "Well") == ["North 1", "North 1", "South", "South"]
    assert cells(table, "GR") == [50, None, 60, 70]
    assert cells(table, "RHOB") == [None, None, 2.5, 2.6]
    assert table.units["GR"] == "gAPI"
    assert cells(table, "DEPT") == pytest.approx([1, 2, 7 * 0.3048, 8 * 0.3048])


def test_a_log_that_is_only_an_address_is_not_fetched(read):
    with pytest.raises(InputError, match="LAS"):
        read("http://localhost:9/log.las", "well.las")


def test_spss_labels_and_declared_missing_values(tmp_path, cells):
    frame = pd.DataFrame({"fluid": [1.0, 2.0, 1.0], "c1": [1.234, 99.0, 3.456]})
    labels = {"fluid": {1: "oil", 2: "gas"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, missing_ranges={"c1": [99]})
    table = load_table(TableSource.of(tmp_path / "a.sav"))
    assert cells(table, "fluid") == ["oil", "gas", "oil"]
    assert cells(table, "c1") == [1.234, None, 3.456]


def test_choosing_a_sheet_and_a_header_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, value in (("First", 1), ("Second", 2.125)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate((["a", "b"], [value, value], [value, value]), start=2):
                sheet.write_row(row, 1, cells)
    table = load_table(TableSource.of(tmp_path / "a.xlsx", sheet="second", header_row=3))
    assert table.numbers("a").tolist() == [2.125, 2.125]
    with pytest.raises(InputError, match="Did you mean 'Second'"):
        load_table(TableSource.of(tmp_path / "a.xlsx", sheet="Secnd"))


def test_a_label_merged_down_its_rows_counts_for_each(tmp_path, cells):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["fluid", "c1"])
        sheet.write_column("C4", [1, 2, 3, 4])
        sheet.merge_range("B4:B6", "oil")
        sheet.write("B7", "gas")
    assert cells(load_table(TableSource.of(tmp_path / "a.xlsx")), "fluid") == ["oil", "oil", "oil", "gas"]


def test_small_files_that_would_expand_hugely_are_refused(tmp_path, read):
    with pytest.raises(LimitError):
        read(gzip.compress(b"0,0\n" * 250_000) * 100, "bomb.csv.gz")
    with pytest.raises(LimitError, match="5,000 columns"):
        read(",".join(["a"] * 6000) + "\n" + ",".join(["1"] * 6000))
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 60_000_000)
    cell = '<table:table-cell table:number-columns-repeated="4000" office:value-type="float" office:value="1"/>'
    write_ods(
        tmp_path / "repeated.ods", f'<table:table-row table:number-rows-repeated="20000">{cell}</table:table-row>'
    )
    for name in ("far.xlsx", "packed.xlsx", "repeated.ods"):
        with pytest.raises(LimitError):
            load_table(TableSource.of(tmp_path / name))


def test_a_file_that_changed_after_the_study_was_made_is_not_read(source, tmp_path):
    stale = source("a,b\n1,2\n3,987654\n")
    (tmp_path / "table.csv").write_text("a,b\n1,2\n3,5\n")
    with pytest.raises(InputError, match="has changed"):
        load_table(stale)


@given(
    st.lists(st.floats(allow_nan=False, min_value=-900, max_value=1e14), min_size=2, max_size=20),
    st.sampled_from([",", ";", "\t"]),
)
def test_numbers_keep_every_digit(values, separator):
    rows = [["name", "value"], ["first", "0.5"], *([f"n{at}", repr(value)] for at, value in enumerate(values))]
    assert load_table(TableSource.of_text(as_text(rows, separator))).numbers("value").tolist() == [0.5, *values]

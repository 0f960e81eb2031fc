"""Tables as laboratories, databases and spreadsheets really write them."""

import threading
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from algorithms.errors import Cancelled, InputError
from algorithms.progress import cancellable
from algorithms.tables import Declare, Role, TableSource, load_table
from algorithms.tables.roles import Axis, axis_of
from algorithms.tables.steps.preparing import undetected_blanks
from tests.table_forms import write_ods


@pytest.fixture
def case(cases):
    return lambda name, **options: load_table(TableSource.of(cases / "tables" / name, **options))


def said(table):
    return " ".join(map(str, table.notices))


@pytest.mark.parametrize(
    "name",
    [
        "well_once.xlsx",
        "merged.ods",
        "stats_footer.xlsx",
        "table.dbf",
        "csv.zip",
        "tsv_as.xls",
        "html_as.xls",
        "units_in_cells.csv",
    ],
)
def test_other_spellings_of_the_gas_table(case, cases, name):
    table, clean = case(name), pd.read_csv(cases / "tables/clean.csv")
    assert table.columns == list(clean.columns)
    for column in clean:
        assert table.frame[column].tolist() == (
            clean[column].tolist() if column in ("Well", "Fluid") else pytest.approx(clean[column].tolist())
        )
    assert table.role("TC") is Role.MEASUREMENT


def test_classes_numbered_like_chapters_stay_apart(case, read):
    assert set(case("grades.csv").labels("Fluid")[1]) == {"1.1", "1.10", "1.2"}
    assert read("Cu,x\n" + "1.1,1\n1.10,2\n" * 3).numbers("Cu").tolist() == [1.1] * 6


def test_hidden_rows_are_named_and_can_be_skipped(case):
    used, skipped = case("hiddenrows.xlsx"), case("hiddenrows.xlsx", hidden_rows="skip")
    assert len(used) - len(skipped) == 6
    assert "6 rows of 'hiddenrows.xlsx' are hidden" in said(used) and "--hidden-rows" in said(used)


def test_percentages_are_read_as_the_sheet_shows_them(case, cells):
    table = case("percent.xlsx")
    assert (cells(table, "Por"), table.units["Por"]) == ([12, 15.5, 0.5, 20, 31], "%")


def test_old_excel_and_open_document_files_have_percentages_and_hidden_rows_too(tmp_path, cells):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    sheet.write(0, 1, "Por")
    for row, value in enumerate((0.12, 0.07, 0.31), start=1):
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str="0.0%"))
    sheet.row(2).hidden = True
    book.save(str(tmp_path / "a.xls"))
    row = '<table:table-row{}><table:table-cell office:value-type="percentage" office:value="{}"/></table:table-row>'
    cell = '<table:table-cell office:value-type="string"><text:p>Por</text:p></table:table-cell>'
    header = f"<table:table-row>{cell}</table:table-row>"
    write_ods(
        tmp_path / "a.ods",
        header + row.format("", 0.12) + row.format(' table:visibility="filter"', 0.07) + row.format("", 0.31),
    )
    for name in ("a.xls", "a.ods"):
        assert cells(load_table(TableSource.of(tmp_path / name)), "Por") == [12, 7, 31]
        assert cells(load_table(TableSource.of(tmp_path / name, hidden_rows="skip")), "Por") == [12, 31]


def test_failed_formulas_are_named(case, tmp_path, cells):
    assert "B3 and B4" in said(case("err.xlsx"))
    assert "no stored result" in said(case("formula.xlsx")) and "C2, C3 and C4" in said(case("formula.xlsx"))
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for at, row in enumerate([["a", "b"], [1, "=A2*2"], [2, "=A3*2"]]):
            (book.worksheets() or [book.add_worksheet()])[0].write_row(at, 0, row)
    assert cells(load_table(TableSource.of(tmp_path / "a.xlsx")), "b") == [None, None]


@pytest.mark.parametrize(("name", "encoding", "header"), [("ru.csv", "cp1251", "Класс"), ("big5.csv", "big5", "類別")])
def test_a_guessed_encoding_is_shown_with_what_it_gave(case, name, encoding, header):
    guessed = case(name)
    assert guessed.found["encoding"] in said(guessed) and f"'{guessed.columns[0]}'" in said(guessed)
    assert case(name, encoding=encoding).columns[0] == header


def test_row_names_from_r(case):
    assert case("subset.txt").frame.astype(object).to_dict("list") == {
        "Row": [2, 5, 7],
        "Rock": list("aba"),
        "Au": [1.5, 2.5, 3.5],
    }


def test_spss_codes_are_not_merged_and_keep_their_order(case, cells):
    table = case("labels.sav")
    assert cells(table, "Rating") == [1, 2, 3, 4, 5, 3]
    assert table.labels("Hardness")[1] == ("low", "medium", "high")


def test_a_certificate_gives_units_and_limits(case):
    table = case("bv_cert.csv")
    assert len(table) == 30 and table.columns == ["Sample", "Wgt", "Au", "Al", "Cr", "Ti", "Zr"]
    assert table.units == {"Wgt": "kg", "Au": "ppm", "Al": "%", "Cr": "ppm", "Ti": "%", "Zr": "ppm"}
    assert table.limits == {"Wgt": 0.01, "Au": 0.005, "Al": 0.01, "Cr": 1, "Ti": 0.001, "Zr": 0.2}
    assert (table.role("Sample"), table.role("Wgt")) == (Role.IDENTIFIER, Role.WEIGHT)


@pytest.mark.parametrize(
    "head",
    [
        "Client: X,,,\n,Au-AA23,ME-MS41,ME-MS41\nSAMPLE,Au,Ag,Cu\nDESCRIPTION,ppb,ppm,%\nLOD,5,0.2,0.01\n",
        "Report,A24-1,,\nAnalyte Symbol,Au,Ag,Cu\nUnit Symbol,ppb,ppm,%\nDetection Limit,5,0.2,0.01\n"
        "Analysis Method,FA-AA,AR-ICP,AR-ICP\n",
        "ELEMENTS,Au,Ag,Cu\nUNITS,ppb,ppm,%\nDETECTION,5,0.2,0.01\nMETHOD,FA50/OE,4A/MS,4A/OE\n"
        "COMMENTS: none,,,\nSAMPLE NUMBERS,,,\n",
        "METHOD,FAA313,ICP40B,ICP40B\nLDETECTION,5,0.2,0.01\nUNITS,ppb,ppm,%\nANALYTE,Au,Ag,Cu\n",
        "样品编号,Au,Ag,Cu\n单位,10-9,10-6,%\n检出限,5,0.2,0.01\n",
    ],
)
def test_certificates_of_other_laboratories(read, cells, head):
    table = read(
        head
        + "".join(
            f"S{row},{10 + row},BDL,0.{row + 1}\n" if row == 0 else f"S{row},{10 + 3 * row},1.{row},0.{row + 1}\n"
            for row in range(20)
        )
    )
    assert len(table) == 20 and table.columns[1:] == ["Au", "Ag", "Cu"]
    assert (table.units, table.limits) == ({"Au": "ppb", "Ag": "ppm", "Cu": "%"}, {"Au": 5, "Ag": 0.2, "Cu": 0.01})
    assert cells(table, "Ag")[:2] == [0.1, 1.1]


def test_a_real_header_of_three_rows(reference):
    path = reference / "discriminant/data/lab_chip_samples.csv"
    table, plain = (
        load_table(TableSource.of(path)),
        pd.read_csv(path, header=1, skiprows=[2], dtype=str).dropna(how="all"),
    )
    assert len(table) == len(plain) and (table.units["Zn"], table.units["Fe"], table.limits["Ag"]) == ("ppm", "%", 0.2)
    assert table.numbers("Cr") == pytest.approx(plain["Cr"].astype(float).to_numpy(), nan_ok=True)
    assert table.role("x") is table.role("y") is Role.COORDINATE


@pytest.mark.parametrize(("name", "second"), [("bdl.csv", None), ("cn_weijianchu.csv", None), ("cn_L.csv", 0.025)])
def test_words_and_flags_for_below_detection(case, name, second):
    table = case(name)
    carbonate = table.numbers("CO32-")
    assert not np.isnan(carbonate).any() and table.numbers("Cl-")[2] == 0.25
    assert carbonate[1] == (second or carbonate[carbonate > carbonate[1]].min() / 2)


def test_negative_assays_are_below_detection(case, cases):
    coded, written = case("neg_train.csv"), pd.read_csv(cases / "tables/neg_train.csv")
    for name in ("Au_ppm", "As_ppm"):
        assert coded.numbers(name) == pytest.approx(
            written[name].where(written[name] > 0, -written[name] / 2).to_numpy()
        )
    assert coded.limits == {"Au_ppm": 0.01, "As_ppm": 5}


def test_true_negatives_stay(read, cells):
    table = read(
        "d13C,δ18O (‰),SP,log_Au,Cu_ppm,Eh\n-5,-10,-5,-2,-1.37,-100\n-5,-10,20,1,12.5,50\n2,3,35,-2,-0.82,-100\n"
    )
    assert table.frame.iloc[0].tolist() == [-5, -10, -5, -2, -1.37, -100] and not table.limits
    assert cells(read("Au_ppm,x\n-0.01,1\n-99,2\n0.5,3\n"), "Au_ppm") == [0.005, None, 0.5]
    assert cells(read("engine,x\n1.6L,1\n2.0L,2\n"), "engine") == ["1.6L", "2.0L"]


def test_a_lone_question_mark_is_missing(read, cells):
    table = read("x,rock\n1,?\n?,sand\n3,sand?\n")
    assert (cells(table, "x"), cells(table, "rock")) == ([1, None, 3], [None, "sand", "sand?"])


def test_blanks_under_a_cut_off_are_offered_as_not_detected():
    random = np.random.default_rng(0)
    true = random.lognormal(0, 1, (2, 300))
    frame = pd.DataFrame(
        {"Au_ppm": np.where(true[0] < 0.8, np.nan, true[0]), "Cu_ppm": np.where(true[0] < 0.8, np.nan, true[1]), "n": 1}
    )
    source = TableSource.of_frame(frame)
    assert undetected_blanks(load_table(source)) == ["Au_ppm"]
    filled = load_table(source.then(Declare(column="Au_ppm", blanks="below-detection")))
    assert filled.numbers("Au_ppm") == pytest.approx(frame["Au_ppm"].fillna(frame["Au_ppm"].min() / 2).to_numpy())


def test_summaries_between_blocks_are_no_samples_but_classes_of_those_names_are(read, cells):
    blocks = "Well,Sample,x,Fluid\nA,s1,1,oil\nA,s2,2,gas\nA,Mean,1.5,\nB,s3,3,oil\nB,s4,5,gas\nB,Mean,4,\n"
    assert cells(read(blocks), "x") == [1, 2, 3, 5]
    assert len(read("quality,x,rock\n" + "Average,1,a\nGood,2,b\nMax,3,a\n" * 3)) == 9
    assert len(read("unit,top\nupper,0\nlower,115\n")) == len(read("lith,x\nDL,1\nSS,2\n")) == 2
    assert len(read("name,age\nAnn,31\nBob,45\nMax,28\n")) == 3


def test_blank_labels_and_remarks_are_not_filled_down(read, cells):
    table = read("Remark,x,Fluid\nfirst,1,oil\n,2,\n,3,\nwet,4,gas\n,5,\n")
    assert cells(table, "Fluid") == ["oil", None, None, "gas", None] and cells(table, "Remark")[1] is None
    assert cells(read("Well,x,y\nA,,\n,1,2\n,3,4\nB,,\n,5,6\n,7,8\n"), "Well") == list("AABB")


def test_an_archive_of_several_tables_asks_which(tmp_path, cells):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("one.csv", "x,y\n1,2\n")
        archive.writestr("two.csv", "x,y\n3,4\n")
    with pytest.raises(InputError, match=r"'one\.csv' and 'two\.csv'"):
        load_table(TableSource.of(tmp_path / "a.zip"))
    assert cells(load_table(TableSource.of(tmp_path / "a.zip", sheet="two.csv")), "x") == [3]


def test_excel_2003_xml(read):
    row = "<Row><Cell><Data>{}</Data></Cell><Cell ss:Index='3'><Data>{}</Data></Cell></Row>"
    rows = f"{row.format('rock', 'x')}{row.format('a &amp; b', 1.5)}"
    text = f"<?xml version='1.0'?><Workbook><Table>{rows}</Table></Workbook>"
    assert read(text, "a.xls").frame.astype(object).to_dict("list") == {"rock": ["a & b"], "x": [1.5]}


@pytest.mark.parametrize(
    "text", ["27°30'36\"S", "27° 30.6′ S", "S27°30′36″", "27 30 36 S", "-27:30:36", "南纬27度30分36秒", "27.51S"]
)
def test_degrees_and_minutes(text):
    table = load_table(TableSource.of_frame(pd.DataFrame({"Latitude": [text, text], "x": [1, 2]})))
    assert table.numbers("Latitude") == pytest.approx([-27.51] * 2)


def test_editing_a_loaded_table_leaves_the_next_one_alone(source):
    kept = source("Au_ppm,y\n1,2\n3,4\n")
    first = load_table(kept)
    first.frame.loc[1, "Au_ppm"] = 99
    del first.frame["y"]
    first.units.clear()
    second = load_table(kept)
    assert second.frame.to_dict("list") == {"Au_ppm": [1, 3], "y": [2, 4]} and second.units == {"Au_ppm": "ppm"}


@pytest.mark.parametrize("word", ["Below LOD", "< D.L.", "below detection limit", "b.l.d.", "<LOQ", "低于检测限"])
def test_any_wording_of_below_detection(read, word):
    assert read(f"Pr,La\n0.2,1\n{word},2\n0.8,3\n").numbers("Pr").tolist() == [0.2, 0.1, 0.8]


def test_a_workbook_keeps_every_digit_of_its_numbers(tmp_path):
    numbers = [12345678901234.0, 1.234, -0.001, 1e-7, 0.1 + 0.2, 1e21, 5.0]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["v", *numbers])
    assert load_table(TableSource.of(tmp_path / "a.xlsx")).numbers("v").tolist() == [
        float(f"{v:.16g}") for v in numbers
    ]
    as_text = load_table(TableSource.of(tmp_path / "a.xlsx", text_columns=("v",))).frame["v"].tolist()
    assert (as_text[0], as_text[-1]) == ("12345678901234", "5")


@pytest.mark.parametrize(
    "pair",
    [
        ("UTM13E", "UTM13N"),
        ("MGA94_E", "MGA_Z50_N"),
        ("NAD83_X", "GDA2020_Y"),
        ("E_UTM13", "N_UTM13"),
        ("Este", "Norte"),
        ("Longitud", "Latitud"),
    ],
)
def test_coordinates_with_a_zone_or_in_another_language(pair):
    first, second = map(axis_of, pair)
    assert (first, second) in ((Axis.EAST, Axis.NORTH), (Axis.LONGITUDE, Axis.LATITUDE))


def test_cancelling_does_not_wait_for_a_long_library_call():
    release, stopped = threading.Event(), threading.Event()

    def work(report):
        release.wait()
        with pytest.raises(Cancelled):
            report(0.5, "")
        stopped.set()

    asked = []

    def progress(fraction, phrase):
        asked.append(phrase)
        if len(asked) > 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        cancellable(work, progress, "Reading")
    release.set()
    assert stopped.wait(30)


def test_the_header_settles_rows_that_either_mark_could_separate(read):
    table = read("Lithé;Cu\n" + "Grès É°;0,5\n" * 300)
    assert table.columns == ["Lithé", "Cu"] and set(table.numbers("Cu")) == {0.5}


def test_a_long_list_of_references_and_repeats_in_one_cell(read, cells):
    references = "".join(f"[{at}] A paper on some rocks\n" for at in range(60))
    table = read("Citation,TiO2,CaO\n" + "a,1.5,2\nb,52.5 \\ 51.5,3\nc,4,5\n" * 40 + "\n" + references)
    assert cells(table, "TiO2") == [1.5, 52, 4] * 40
    assert "40 cells with several analyses" in table.notices[-1].text


def test_each_sample_may_have_its_own_negative_limit(read, cells):
    rows = "-2,-5,-1,-0.37\n8,9,3,-1.83\n4,7,2,2.5\n"
    assert cells(read("As,Pb,Mo,Eu\n" + rows), "Eu") == [0.185, 0.915, 2.5]
    assert cells(read("As,Pb,Mo,Eu\n" + rows.replace("-2,-5", "2,5")), "Eu") == [-0.37, -1.83, 2.5]

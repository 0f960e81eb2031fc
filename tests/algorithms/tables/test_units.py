import json

import pandas as pd
import pytest

from algorithms import discriminant
from algorithms.discriminant.data.deriving import derived_table
from algorithms.errors import InputError
from algorithms.tables import Derive, TableSource, load_table
from algorithms.tables.units import split_unit


@pytest.mark.parametrize(
    ("name", "bare", "unit"),
    [
        ("Au_ppm", "Au", "ppm"),
        ("Au (PPB)", "Au", "ppb"),
        ("Cu_pct", "Cu", "%"),
        ("SiO2%", "SiO2", "%"),
        ("Au_g_t", "Au", "g/t"),
        ("As [µg/L]", "As", "µg/L"),
        ("Ca_mg_L", "Ca", "mg/L"),
        ("Co_ppm_511", "Co_511", "ppm"),
        ("Depth_ft", "Depth", "ft"),
        ("井深(米)", "井深", "m"),
        ("Mg", "Mg", ""),
        ("Ca_Mg", "Ca_Mg", ""),
        ("sex_M", "sex_M", ""),
        ("Methane (C1)", "Methane (C1)", ""),
    ],
)
def test_units_in_names(name, bare, unit):
    assert split_unit(name) == (bare, unit)


def test_stacked_files_take_the_first_ones_units(tmp_path, cells):
    (tmp_path / "a.csv").write_text("Depth (m),Au_ppm,Cl (mg/L)\n10,1.5,2\n")
    (tmp_path / "b.csv").write_text("Depth (ft),Au_ppb,Cl (µg/L)\n100,<10,500\n200,-999,-9999\n")
    table = load_table(TableSource.of(tmp_path / "a.csv", tmp_path / "b.csv"))
    assert cells(table, "Depth (m)") == pytest.approx([10, 30.48, 60.96])
    assert (cells(table, "Au_ppm"), cells(table, "Cl (mg/L)")) == ([1.5, 0.005, None], [2, 0.5, None])


def test_units_that_cannot_be_reconciled_stop_the_work(source, tmp_path, cells):
    first, second = source("Au (ppm),x\n1,1\n", "a.csv"), source("Au (mg/L),x\n2,2\n", "b.csv")
    with pytest.raises(InputError, match=r"in ppm in 'a\.csv' but in mg/L in 'b\.csv'"):
        load_table(TableSource(files=first.files + second.files))
    with pytest.raises(InputError, match="cannot be converted"):
        load_table(second, like=first)
    same = TableSource.of(tmp_path / "a.csv", tmp_path / "b.csv", same_units=["Au (ppm)"])
    assert cells(load_table(same), "Au (ppm)") == [1, 2]


def test_a_formula_of_the_training_table_gets_its_units(source, cells):
    ratio = Derive(name="Ratio", formula="TC / C1")
    training = source("TC,C1\n%,%\n2,1\n4,1\n", "a.csv").then(ratio)
    new = load_table(source("TC,C1\nppm,%\n30000,1\n50000,2\n", "b.csv").then(ratio), like=training)
    assert (cells(new, "TC"), cells(new, "Ratio")) == ([3, 5], [3, 2.5])


def test_samples_in_ppm_are_predicted_as_those_in_per_cent(cases, footwall, tmp_path):
    frame = pd.read_csv(cases / "tables/new_ppm.csv", skiprows=[1])
    frame.assign(TC=frame.TC / 1e4, Cb=frame.Cb / 1e4).to_csv(tmp_path / "by_hand.csv", index=False)

    def predicted(path):
        study = discriminant.Study(
            table=TableSource.of(cases / "tables/pct.csv"), new_table=TableSource.of(path), classical=True
        )
        result = discriminant.analyse(study)
        return discriminant.prediction_table(result, result.predictions[0])["Predicted"].tolist()

    assert predicted(cases / "tables/new_ppm.csv") == predicted(tmp_path / "by_hand.csv")
    assert (frame.Fluid == predicted(cases / "tables/new_ppm.csv")).sum() == 22
    stacked = [
        json.loads(
            footwall("discriminant", cases / "tables/pct.csv", "--class", "Fluid", "--stack", other, "--json")[1]
        )
        for other in (cases / "tables/new_ppm.csv", tmp_path / "by_hand.csv")
    ]
    assert stacked[0]["accuracy"] == stacked[1]["accuracy"]


def test_samples_on_another_scale_with_no_stated_unit_are_asked_about(cases):
    clean = pd.read_csv(cases / "tables/clean.csv")
    scaled = clean.assign(**{name: clean[name] * 1e4 for name in clean.columns[2:-1]})
    with pytest.raises(InputError, match="Is it in another unit"):
        discriminant.analyse(
            discriminant.Study(table=TableSource.of_frame(clean), new_table=TableSource.of_frame(scaled))
        )


@pytest.mark.parametrize(
    ("name", "wetness"), [("mixed_units", 800 / 108), ("volve_headers", None), ("wits_headers", None)]
)
def test_gas_ratios_find_their_columns_and_convert_them(cases, name, wetness):
    source = TableSource.of(cases / f"tables/{name}.csv")
    gases = pd.read_csv(cases / f"tables/{name}.csv").iloc[0, :7]
    variables = discriminant.with_preset(discriminant.Variables(), "haworth", load_table(source))
    assert derived_table(source, variables).numbers("Wh")[0] == pytest.approx(
        wetness or 100 * gases.iloc[1:].sum() / gases.sum()
    )

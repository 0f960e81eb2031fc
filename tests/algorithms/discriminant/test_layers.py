"""From continuous gas logs and tested intervals to layers. The wells are synthetic."""

from pathlib import Path

import lasio
import numpy as np
import pandas as pd
import pytest

from algorithms.discriminant import Study, analyse, classify, layer_table, open_model, save_model
from algorithms.discriminant.presentation.layers import gas_logs, write_las
from algorithms.tables import Join, TableSource

WELLS = Path(__file__).parents[2] / "cases" / "discriminant" / "gas-wells"
COLUMNS = ["Top", "Base", "Fluid"]


@pytest.fixture
def study():
    logs = TableSource.of(*sorted(WELLS.glob("A-*.las"))).then(
        Join(table=TableSource.of(WELLS / "tests_with_rates.csv"))
    )
    return Study(table=logs, new_table=TableSource.of(WELLS / "NEW-5.las"))


@pytest.fixture
def truth():
    return pd.read_csv(WELLS / "truth.csv").query("Well == 'NEW-5'")[COLUMNS].to_numpy().tolist()


def new_layers(result):
    return [[each["top"], each["base"], each["class"]] for each in result.summary()["predictions"][0]["layers"]]


def test_the_new_wells_layers_come_out_with_no_setting_touched(study, truth):
    result = analyse(study)
    assert new_layers(result) == layer_table(result).query("Well == 'NEW-5'")[COLUMNS].to_numpy().tolist() == truth
    assert "has 9 layers" in result.answer and not analyse(study.edit(classical=True)).of_shows


def test_a_show_is_the_mean_of_its_readings(study):
    shows = analyse(study).predictions[0].table
    assert shows.numbers("C2")[0] == pytest.approx(lasio.read(WELLS / "NEW-5.las").df().loc[2081:2090.9, "C2"].mean())


def test_a_well_in_feet_and_other_units_gives_the_same_fluids_from_a_saved_model(study, truth, tmp_path):
    log = lasio.read(WELLS / "NEW-5.las").df().reset_index()
    other = pd.DataFrame({"Depth (ft)": log.DEPT / 0.3048, "TG (ppm)": log.TG * 1e4, "ROP (m/h)": log.ROP})
    other = TableSource.of_frame(pd.concat([other, log.iloc[:, 3:].add_suffix(" (%)") / 1e4], axis=1))
    result = analyse(study.edit(new_table=other))
    save_model(result, tmp_path / "model")
    for found in (result, classify(open_model(tmp_path / "model"), other)):
        assert [
            [round(top * 0.3048, 3), round(base * 0.3048, 3), name] for top, base, name in new_layers(found)
        ] == truth


def test_a_well_without_shows_has_no_layers(study):
    quiet = lasio.read(WELLS / "NEW-5.las").df().reset_index()[:150]
    result = analyse(study.edit(new_table=TableSource.of_frame(quiet)))
    assert new_layers(result) == [] and "has no show" in result.answer


def test_picks_by_hand_replace_a_wells_own(study):
    edited = study.picked("NEW-5", [(2592, 2598), (2083, 2090)], "new_table")
    assert new_layers(analyse(edited)) == [[2083, 2090, "Oil"], [2592, 2598, "Gas"]]
    assert Study.model_validate_json(edited.model_dump_json()).picked("NEW-5", None, "new_table") == study


def test_the_las_file_holds_the_fluid_at_every_depth(study, truth, tmp_path):
    write_las(gas_logs(analyse(study))[0], tmp_path / "layers.las")
    las = lasio.read(tmp_path / "layers.las")
    expected = np.full(len(las.index), "none", dtype=object)
    for top, base, fluid in truth:
        expected[(las.index >= top) & (las.index < base)] = fluid
    assert [las.params[f"FLUID{code:.0f}"].value if code else "none" for code in las["FLUID"]] == list(expected)


def test_a_weak_show_is_one_layer(study):
    layers = layer_table(analyse(study)).query("Well == 'A-2' and 2480 < Top < 2500")
    assert layers[["Top", "Base"]].to_numpy() == pytest.approx(np.array([[2486, 2498]]), abs=0.5)

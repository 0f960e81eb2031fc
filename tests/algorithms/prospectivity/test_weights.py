import json
import math

import numpy as np
import pandas as pd
import pytest
import rasterio

from algorithms.prospectivity import Ground, Pattern, Study, Validation, Weighting, analyse, features, layer, write_map
from algorithms.prospectivity.models.weights import contrasts, weigh_classes
from tests.algorithms.prospectivity.district import CELL, NORTH, WEST, write_raster

THEIR_COLUMNS = {
    "Area (km²)": "AREA_SQ_KM",
    "Deposits": "NO_POINTS",
    "W+": "WPLUS",
    "s(W+)": "S_WPLUS",
    "W−": "WMINUS",
    "s(W−)": "S_WMINUS",
    "C": "CONTRAST",
    "s(C)": "S_CONTRAST",
    "C/s(C)": "STUDC",
}


def cloncurry(folder, *layers):
    study = Study(
        deposits=features(folder / "IOCG_Deposits.shp"),
        layers=layers,
        ground=Ground(cell=100),
        weights=Weighting(barren="neutral"),
        validation=Validation(repeats=1, folds=2),
    )
    return analyse(study)


def test_tables_match_geoscience_australia(reference):
    folder = reference / "prospectivity" / "cloncurry"
    result = cloncurry(
        folder,
        layer(folder / "evidence/Dist2Breccia.tif").edit(pattern=Pattern(direction="ascending")),
        layer(folder / "evidence/FaultDensity.tif").edit(pattern=Pattern(direction="descending")),
        layer(folder / "evidence/StratNo.tif", kind="categorical"),
    )
    for at, name in enumerate(("Dist2Breccia_CA", "FaultDensity_CD", "StratNo_CT")):
        ours, theirs = result.weights_table(at), pd.read_csv(folder / "expected" / f"{name}.csv")
        assert ours.iloc[:, 0].astype(float).tolist() == theirs["CLASS"].tolist()
        np.testing.assert_allclose(ours[list(THEIR_COLUMNS)], theirs[list(THEIR_COLUMNS.values())], atol=1e-8)


def test_the_posterior_raster_and_its_deviation_match_geoscience_australia(reference, tmp_path):
    folder = reference / "prospectivity" / "cloncurry"
    result = cloncurry(folder, *(layer(path, kind="categorical") for path in sorted(folder.glob("binary/*.tif"))))
    for key, name in (("wofe_posterior", "PosteriorProbability"), ("wofe_deviation", "PosteriorProbability_StdDev")):
        write_map(result, key, tmp_path / "ours.tif")
        with rasterio.open(tmp_path / "ours.tif") as ours, rasterio.open(folder / "expected" / f"{name}.tif") as theirs:
            assert ours.transform.almost_equals(theirs.transform)
            np.testing.assert_allclose(ours.read(1), theirs.read(1), atol=1e-7)
    expected = json.loads((folder.parent / "reference/wofe_cloncurry_response.json").read_text())
    test = result.weights.independence
    assert (test.predicted, test.deviation, test.z) == pytest.approx(
        (expected["T"], expected["sT"], expected["z"]), 1e-5
    )
    assert not test.holds
    assert result.performance["wofe"].training.auc == pytest.approx(0.714468, abs=5e-5)


def test_weights_are_log_ratios_of_the_two_by_two_table():
    table = contrasts(np.array([100.0]), np.array([8.0]), 1000, 10, False)
    assert table.plus[0] == pytest.approx(math.log((8 / 10) / (92 / 990)))
    assert table.minus[0] == pytest.approx(math.log((2 / 10) / (898 / 990)))
    assert table.deviation[0] ** 2 == pytest.approx(1 / 8 + 1 / 92 + 1 / 2 + 1 / 898)


def test_a_large_barren_class_counts_against_and_a_small_one_never_for():
    area, deposits = np.array([4000.0, 5995, 5]), np.array([40.0, 0, 0])
    assert weigh_classes(area, deposits, Weighting()).weight[1] < -3
    assert weigh_classes(area, deposits, Weighting()).weight[2] == 0
    assert weigh_classes(area, deposits, Weighting(barren="neutral")).weight[1] == 0


@pytest.mark.parametrize(("direction", "threshold"), [("descending", 0.5), ("ascending", -0.25)])
def test_a_typed_threshold_counts_the_cells_and_deposits_on_its_side(district, direction, threshold):
    split = layer(district.gravity_file).edit(pattern=Pattern(direction=direction, threshold=threshold))
    result = analyse(district.study(split))
    row = result.weights_table(0).loc[result.weights.layers[0].chosen]
    edge = np.float32(row.iloc[0])
    side = district.gravity > edge if direction == "descending" else district.gravity <= edge
    column, line = ((district.points - (WEST, NORTH)) // (CELL, -CELL)).astype(int).T
    assert edge == pytest.approx(threshold, abs=0.02)
    assert (row["Area (km²)"], row["Deposits"]) == pytest.approx((side.sum() / 4, side[line, column].sum()))


def test_a_gap_has_no_weight_but_widens_the_deviation(district):
    holed = np.where(np.arange(100)[:, None] < 20, np.nan, district.gravity).astype(np.float32)
    result = analyse(
        district.study(
            layer(district.rock_file, kind="categorical"), layer(write_raster(district.folder / "g.tif", holed))
        )
    )
    rock, gravity = result.weights.layers
    count, units = 60, 2000 / result.weights.unit_area
    at = [3, 7, 12, 40].index(district.rock[0, 0])
    logit = math.log(count / (units - count)) + rock.weight[at]
    chance, others = 1 / (1 + math.exp(-logit)), 1 / (1 + np.exp(-logit - gravity.weight))
    cells = result.stack.layers[1].levels.cells[:-1]
    variance = chance**2 * (1 / count + rock.variance[at]) + (others - chance) ** 2 @ cells / cells.sum()
    assert result.weights.scores.logit[0, 0] == pytest.approx(logit, abs=1e-5)
    assert result.weights.deviation[0, 0] == pytest.approx(math.sqrt(variance), 1e-5)
    assert gravity.table.area.max() * result.weights.unit_area == pytest.approx(80 * 80 / 4)

"""What location, a survey's outline and a layer made from the deposits must not be able to win."""

from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist

from algorithms.prospectivity import Ground, Study, analyse, features, layer
from algorithms.prospectivity.evidence.textures import texture_of
from algorithms.prospectivity.frontend import Use, origins_in, put_to_use, suggested_roles
from algorithms.prospectivity.inputs.offers import offers_of
from algorithms.prospectivity.validation.matching import find_peers
from tests.algorithms.prospectivity.district import (
    CELL,
    NORTH,
    WEST,
    deposits_on,
    smooth_noise,
    write_points,
    write_raster,
)

SHAPE = (100, 100)
ROWS, COLUMNS = np.indices(SHAPE).astype(np.float32)
CAMP = np.hypot(ROWS - 30, COLUMNS - 35)


def camp_study(folder, **grids):
    deposits = write_points(folder / "camp.csv", deposits_on(-((CAMP / 14) ** 2), 70))
    layers = [layer(write_raster(folder / f"{name}.tif", values)) for name, values in grids.items()]
    return Study(deposits=features(deposits), layers=layers)


def test_coordinates_validate_well_but_do_not_pass_the_matched_test(tmp_path):
    result = analyse(camp_study(tmp_path, east=COLUMNS, north=ROWS))
    figures = result.summary()["auc"]
    assert figures["lssvm"]["validated"] > 0.8 and figures["location"]["validated"] > 0.8
    assert figures["lssvm"]["matched_interval"][0] < 0.5 and result.answer.startswith("The evidence is not shown")


def test_real_evidence_passes_it(district):
    assert analyse(district.study()).answer.startswith("The evidence predicts deposits")


def test_peers_are_those_of_the_definition():
    held, ground, training = (np.random.default_rng(count).random((count, 2)) * 50 for count in (9, 900, 12))
    peers = find_peers(held, ground, training)
    own, theirs = (cdist(each, training).min(axis=1) for each in (held, ground))
    expected = {
        (i, j)
        for i in range(9)
        for j in range(900)
        if np.hypot(*(held[i] - ground[j])) <= own[i] and 0.9 * own[i] <= theirs[j] <= 1.1 * own[i]
    }
    assert expected and set(zip(peers.deposit, peers.cell, strict=True)) == expected


@pytest.mark.parametrize("surveyed", [CAMP < 30, CAMP > 15], ids=["the camp", "elsewhere"])
def test_a_survey_of_noise_does_not_mark_out_its_own_ground(tmp_path, surveyed):
    noise = np.where(surveyed, smooth_noise(SHAPE, 5, 0.5), np.nan).astype(np.float32)
    study = camp_study(tmp_path, whole=smooth_noise(SHAPE, 6, 0.5), survey=noise)
    result = analyse(study.edit_at("model.textures", False))
    assert all(each.validated.success_rate.auc < 0.6 for each in result.performance.values())
    assert surveyed[result.targets.pyramid[0][:] > 0].mean() < 0.9 or surveyed.mean() > 0.9


def test_a_raster_of_distances_to_the_deposits_is_asked_about(district):
    marked = np.ones(district.gravity.shape, bool)
    marked[
        ((NORTH - district.points[:, 1]) // CELL).astype(int), ((district.points[:, 0] - WEST) // CELL).astype(int)
    ] = 0
    leak = layer(write_raster(district.folder / "near.tif", ndimage.distance_transform_edt(marked).astype(np.float32)))
    result = analyse(district.study().with_layers(leak))
    honest = analyse(district.study()).summary()["auc"]["lssvm"]["validated"]
    assert result.answer.startswith("Was 'near' made from") and f"{honest:.2f} without" in result.answer
    assert analyse(district.study().with_layers(leak.edit(independent=True))).doubt is None


def test_points_at_the_deposits_start_switched_off_and_a_dense_survey_does_not(district):
    some = features(write_points(district.folder / "mines.csv", district.points[:10] + 5))
    lattice = np.mgrid[0:40_000:120, -50_000:0:120].reshape(2, -1).T + np.array([WEST, NORTH])
    dense = features(write_points(district.folder / "soil.csv", lattice))
    study = put_to_use(district.study(), (Use(some, "distance"), Use(dense, "density")))
    assert [each.use for each in study.layers[2:]] == [False, True]


def test_a_texture_is_the_local_variance_of_ranks(district):
    levels = analyse(district.study()).stack.layers[0].levels
    texture, ranks = texture_of(0, levels, levels.ranks, 3), levels.ranks[levels.codes[:]]
    tent = np.outer(*[np.convolve(np.ones(7), np.ones(7))] * 2)
    for row, column in ((20, 20), (50, 61), (77, 33)):
        window = ranks[row - 6 : row + 7, column - 6 : column + 7]
        variance = np.average((window - np.average(window, weights=tent)) ** 2, weights=tent)
        assert texture.levels.highest[texture.levels.codes[row, column]] == pytest.approx(variance, rel=0.05)


def test_the_capture_follows_the_limits_on_targets(district):
    whole = analyse(district.study())
    assert analyse(district.study().edit_at("targets.away", 6000)).capture[0] < whole.capture[0] / 2
    assert whole.capture[1] < whole.capture[0] < whole.capture[2]


def test_a_folder_offers_its_table_of_deposits(district):
    (district.folder / "readme.csv").write_text("file,about\na,b\nc,d\n")
    offers = [offer for origin in origins_in(district.folder, tables=True) for offer in offers_of(origin)]
    roles = dict(zip((offer.name for offer in offers), suggested_roles(offers, taken=False), strict=True))
    assert roles == {"deposits.csv": "deposits", "gravity.tif": "continuous", "readme.csv": "skip", "rock.tif": None}


def test_a_soil_survey_that_finds_every_deposit_is_not_doubted():
    soil = Path(__file__).parents[2] / "cases/gis/soil"
    layers = [layer(soil / "soil.csv", attribute="Au_bdl", logarithm=True)]
    result = analyse(Study(deposits=features(soil / "dep.csv"), layers=layers, ground=Ground(cell=200)))
    assert result.test.success_rate.auc > 0.97 and result.doubt is None

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from algorithms.cache import forget_stages
from algorithms.errors import Cancelled, InputError
from algorithms.folders import own_folder
from algorithms.prospectivity import (
    EXAMPLES,
    Ground,
    Model,
    Study,
    Validation,
    analyse,
    features,
    layer,
    maps_of,
)
from algorithms.prospectivity.grid import fields
from algorithms.prospectivity.grid import fields as tiles
from algorithms.prospectivity.validation.curves import SHARES, SuccessRateCurve
from algorithms.prospectivity.validation.held_out import Trial, cross_validate
from algorithms.tables import Keep, TableSource
from tests.algorithms.prospectivity.district import (
    NORTH,
    WEST,
    District,
    deposits_on,
    smooth_noise,
    write_points,
    write_raster,
)


def said(result):
    return " ".join(notice.text for notice in result.notices)


def validated(result, key="lssvm"):
    return result.performance[key].validated.success_rate.auc


def test_the_map_comes_close_to_the_rule_that_made_the_deposits(district):
    result = analyse(district.study())
    truth, held = (1.8 * district.gravity + 2 * (district.rock == 7)).ravel(), result.deposits.used.cells
    labels, logit = np.r_[np.ones(60), np.zeros(8000)], result.posterior.scores.logit[:].ravel()
    assert validated(result) > roc_auc_score(labels, np.r_[truth[held], truth]) - 0.05
    assert result.performance["lssvm"].training.auc == pytest.approx(
        roc_auc_score(labels, np.r_[logit[held], logit]), abs=2e-4
    )
    low, high = result.performance["lssvm"].validated.interval
    assert low < validated(result) < high


def test_the_example_beats_weights_of_evidence_and_survives_saving():
    study = EXAMPLES["murchison"]()
    result = analyse(study)
    assert Study.model_validate_json(study.model_dump_json()) == study
    assert result.summary()["deposits_used"] == 255
    assert validated(result) > validated(result, "wofe") + 0.01 > 0.9


def test_a_two_class_layer_does_not_let_the_kernel_single_out_the_deposits():
    study = EXAMPLES["murchison"]().edit_at("ground.cell", 2000).edit_at("validation.repeats", 1)
    result = analyse(study.edit_at("layers.1", layer(study.layers[1].recipe.features, kind="categorical")))
    assert result.posterior.fitted.classifier.c < 100 and validated(result) > 0.91


def test_noise_validates_at_a_half(district):
    results = []
    for seed in range(6):
        noise = [smooth_noise((100, 80), 10 * seed + at, 2) for at in range(3)]
        noise.append(np.digitize(noise.pop(), np.linspace(-2, 2, 30)).astype(np.uint8))
        paths = [write_raster(district.folder / f"noise{seed}{at}.tif", values) for at, values in enumerate(noise)]
        deposits = write_points(district.folder / f"d{seed}.csv", deposits_on(np.zeros((100, 80)), 120, seed))
        study = district.study(*map(layer, paths[:2]), layer(paths[2], kind="categorical"), deposits=features(deposits))
        results.append(analyse(study))
    assert np.mean([validated(result) for result in results]) == pytest.approx(0.5, abs=0.035)
    assert sum("better than chance" in result.answer for result in results) >= 5


def test_no_fold_learns_from_the_blocks_that_it_is_tested_on(district):
    result, tested = analyse(district.study()), []
    blocks, centres = result.folds.repeats[0], result.grid.centres

    def learner(training_set, pause):
        def score(places):
            seen = np.r_[training_set.deposits.cells, training_set.ground.cells]
            assert not set(blocks.block_at(centres(seen))) & set(blocks.block_at(centres(places.cells)))
            tested.append(len(places))
            return places.values[:, 0]

        return score

    spy = type("Spy", (), {"key": "spy", "title": "", "thread_safe": False, "fit": staticmethod(learner)})()
    cross_validate(Trial(result.stack, result.deposits, None, result.folds), spy)
    assert sum(tested) == 8000 + 60 and len(tested) == 5


@given(st.lists(st.integers(0, 6), min_size=1, max_size=20), st.lists(st.integers(0, 6), min_size=1, max_size=40))
def test_the_auc_is_scikit_learns_and_the_area_under_the_curve(deposits, ground):
    success_rate = SuccessRateCurve.among(np.array(deposits), np.array(ground))
    assert success_rate.auc == pytest.approx(roc_auc_score([1] * len(deposits) + [0] * len(ground), deposits + ground))
    assert np.trapezoid(success_rate.curve, SHARES) == pytest.approx(success_rate.auc, abs=0.005)


@pytest.mark.parametrize(
    "model",
    [
        Model(training="sites"),
        Model(training="sites", binary=True, hyperprior=False),
        Model(kernel="linear"),
        Model(kernel="polynomial", degree=3),
        Model(kernel="rbf", c=2.5, width=3),
        Model(binary=True),
    ],
)
def test_every_way_of_training_finds_the_signal(district, model):
    result = analyse(district.study(model=model))
    assert validated(result) > 0.75
    if model.c:
        assert result.summary()["c"] == model.c
    assert ("training_sites" in result.summary()["auc"]["lssvm"]) == (model.training == "sites")


def test_given_non_deposits_are_the_barren_sites(district):
    barren = features(write_points(district.folder / "barren.csv", deposits_on(-district.gravity, 45, 5)))
    result = analyse(district.study(model=Model(training="sites", non_deposits=barren)))
    assert len(result.posterior.fitted.barren) == 45 and validated(result) > 0.75


def test_background_cells_keep_outside_the_buffer(district):
    result = analyse(district.study(model=Model(buffer=1500)))
    cells = result.grid.to_map(result.grid.centres(result.posterior.fitted.barren.cells))
    assert 1500 < np.hypot(*(cells[:, None] - district.points).T).min() < 1700
    with pytest.raises(InputError, match="smaller buffer"):
        analyse(district.study(model=Model(buffer=90_000)))


def test_the_rivals_are_tested_on_request(district):
    summary = analyse(district.study(validation=Validation(compare=True, repeats=1, folds=2))).summary()
    assert list(summary["auc"]) == ["lssvm", "wofe", "svm", "random_forest", "logistic", "location"]
    del summary["auc"]["location"]
    assert all(0.7 < each["validated"] < 0.97 for each in summary["auc"].values())


def test_relevance_and_response_single_out_the_layer_that_matters(district):
    noise = layer(write_raster(district.folder / "noise.tif", smooth_noise((100, 80), 77)))
    result = analyse(district.study(layer(district.gravity_file), noise))
    relevance, response = result.explanation.relevance, result.explanation.responses[0].score
    assert relevance[0] > 10 and relevance[1] < 2
    assert response[0] < 0.2 and response[-1] > 0.8
    best = result.cell_table(int(district.gravity.argmax()))
    assert best["Adds"][0] > 3 > abs(best["Adds"][1]) and float(best["Value"][0]) == pytest.approx(
        district.gravity.max(), 1e-3
    )


def test_a_gap_in_one_layer_is_scored_marked_and_more_uncertain(district):
    holed = district.gravity.copy()
    holed[:30] = np.nan
    study = district.study(
        layer(write_raster(district.folder / "holed.tif", holed)), layer(district.rock_file, kind="categorical")
    )
    result = analyse(study)
    assert result.stack.cells == 8000 and np.isfinite(result.posterior.scores.logit[:]).all()
    assert "no value in 30\u00a0%" in said(result)
    assert (maps_of(result)["unfamiliar"].read(slice(0, 30), slice(0, 80)) == 2).all()
    assert result.posterior.uncertainty[:30].mean() > 2 * result.posterior.uncertainty[30:].mean()


def test_odd_deposits_are_counted(district):
    points = np.vstack([district.points, district.points[0] + 1, (WEST - 9000, NORTH), (np.nan, np.nan)])
    study = district.study(deposits=features(write_points(district.folder / "odd.csv", points, name="a")))
    result = analyse(study)
    assert len(result.deposits.used) == 61
    for words in (
        "2 deposits sharing a cell",
        "1 deposit outside the study area, left out (row 62)",
        "no coordinates: 63",
    ):
        assert words in said(result)
    assert len(analyse(study.edit(ground=Ground(one_per_cell=True))).deposits.used) == 60


def test_a_messy_table_of_deposits_gives_the_clean_result(district):
    lines = [
        "金矿点 2024;;",
        "",
        "名称;Easting (m);Northing (m)",
        *(f"矿点{at};{x:.1f};{y:.1f}".replace(".", ",") for at, (x, y) in enumerate(district.points)),
    ]
    (district.folder / "messy.csv").write_bytes("\r\n".join([*lines, "废弃的矿点;1,0;1,0"]).encode("gbk"))
    table = TableSource.of(district.folder / "messy.csv").then(Keep(rule='名称 <> "废弃的矿点"'))
    result = analyse(district.study(deposits=features(district.deposits_file).edit(table=table)))
    assert result.summary() == analyse(district.study()).summary()


def test_a_constant_layer_is_left_out_or_refused_when_alone(district):
    flat = layer(write_raster(district.folder / "flat.tif", np.ones((100, 80), np.float32)))
    result = analyse(district.study(layer(district.gravity_file), flat))
    assert "Left out 'flat'" in said(result)
    assert result.summary() == analyse(district.study(layer(district.gravity_file))).summary()
    with pytest.raises(InputError, match="Add a layer that varies"):
        analyse(district.study(flat))


def test_three_deposits_give_a_map_with_a_warning(tmp_path):
    for model in (Model(), Model(training="sites")):
        result = analyse(District(tmp_path, 3).study(model=model))
        assert "only 3 deposits" in said(result) and np.isfinite(result.posterior.scores.logit[:]).all()
        assert np.diff(result.performance["lssvm"].validated.interval) > 0.3


def test_unusable_studies_name_the_remedy(district):
    folder = district.folder
    far = layer(write_raster(folder / "far.tif", district.gravity, WEST + 200_000))
    cases = {
        "'far.tif' does not overlap": district.study(layer(district.gravity_file), far),
        "look swapped": district.study(deposits=features(write_points(folder / "s.csv", district.points[:, ::-1]))),
        "at least 3": district.study(
            deposits=features(write_points(folder / "two.csv", district.points[:3] * [[1], [1], [2]]))
        ),
        "none.csv": district.study(deposits=features(write_points(folder / "none.csv", district.points[:0]))),
        "Name the X and Y": district.study(
            deposits=features(write_points(folder / "ab.csv", district.points, ("a", "b")))
        ),
        "no known deposits": district.study(layer(district.rock_file, kind="categorical"), deposits=None),
        "no evidence": district.study(layers=()),
        "smaller blocks": district.study(validation=Validation(block=1e8)),
        "too few for a map": district.study(ground=Ground(cell=30_000)),
        "not a coordinate system": district.study(deposits=features(district.deposits_file, crs="EPSG:1")),
    }
    for words, study in cases.items():
        with pytest.raises(InputError, match=words):
            analyse(study)


def test_strips_on_disk_give_the_result_of_one_piece_in_memory(district, monkeypatch):
    whole = analyse(district.study())
    forget_stages()
    monkeypatch.setattr(fields, "LARGEST_IN_MEMORY", 100)
    monkeypatch.setattr(tiles, "STRIP_CELLS", 250)
    pieces = analyse(district.study())
    forget_stages()
    np.testing.assert_allclose(pieces.posterior.scores.logit[:], whole.posterior.scores.logit[:], atol=1e-3)
    np.testing.assert_allclose(pieces.targets.table, whole.targets.table, rtol=1e-4)
    assert pieces.weights.independence.z == pytest.approx(whole.weights.independence.z)
    assert not list(own_folder("grids").glob("*.*"))


def test_progress_rises_and_can_cancel(district):
    forget_stages()
    reports = []
    analyse(district.study(), lambda fraction, phrase: reports.append(fraction))
    assert len(reports) > 20 and reports[0] >= 0 and 0.95 < reports[-1] <= 1

    def cancel(fraction, phrase):
        if phrase == "Scoring the cells":
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(district.study(model=Model(seed=9)), cancel)


def test_the_papers_carlin_files_run_as_they_are(reference):
    folder = reference / "prospectivity" / "carlin"
    layers = (layer(folder / "geologia", kind="categorical"), layer(folder / "sb_rcl"), layer(folder / "k_rcl"))
    result = analyse(Study(deposits=features(folder / "TrainGP.shp"), layers=layers, ground=Ground(cell=1000)))
    assert len(result.deposits.used) == 32 and validated(result) > 0.88
    assert [each.direction for each in result.weights.layers] == ["categorical", "descending", "ascending"]


@pytest.mark.parametrize(
    ("west", "north", "cell", "crs"),
    [(1000, 9000, 50, None), (113, -10, 0.4, "EPSG:4326"), (178, -16, 0.05, "EPSG:4326")],
)
def test_defaults_scale_from_a_tenement_to_a_continent(district, west, north, cell, crs):
    points = (district.points - (WEST, NORTH)) * cell / 500 + (west, north)
    path = write_raster(district.folder / "scaled.tif", district.gravity, west, north, cell, crs)
    result = analyse(district.study(layer(path), deposits=features(write_points(district.folder / "p.csv", points))))
    assert validated(result) == pytest.approx(
        validated(analyse(district.study(layer(district.gravity_file)))), abs=0.03
    )
    assert 5 < result.stack.km2**0.5 * 1000 / result.folds.block < 10

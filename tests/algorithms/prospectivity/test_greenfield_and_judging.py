import numpy as np
import pytest
import shapely
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from algorithms.errors import InputError
from algorithms.prospectivity import (
    Fuzzy,
    Membership,
    Outline,
    Study,
    analyse,
    features,
    layer,
    maps_of,
    saved_model,
    write_model,
)
from tests.algorithms.prospectivity.district import NORTH, WEST, deposits_on, write_points, write_raster

EVERYWHERE = (slice(0, 100), slice(0, 80))


def judged(district, **changes):
    gravity = layer(district.gravity_file).edit(membership=Membership(poor=-1, good=1, weight=3))
    rock = layer(district.rock_file, kind="categorical").edit(membership=Membership(favoured=["7"]))
    return Study(layers=(gravity, rock), **changes)


@pytest.mark.parametrize("operator", ["and", "or", "gamma", "sum"])
def test_the_fuzzy_operators(district, operator):
    a, b = np.clip(1 / (1 + 19.0**-district.gravity), 0.001, 0.999), np.where(district.rock == 7, 0.95, 0.05)
    expected = {
        "and": np.minimum(a, b),
        "or": np.maximum(a, b),
        "gamma": (a + b - a * b) ** 0.9 * (a * b) ** 0.1,
        "sum": (3 * a + b) / 4,
    }
    result = analyse(judged(district, fuzzy=Fuzzy(across=operator)))
    np.testing.assert_allclose(maps_of(result)["posterior"].read(*EVERYWHERE), expected[operator], atol=0.02)


def test_an_overlay_is_tested_on_whatever_deposits_there_are(district):
    two = features(write_points(district.folder / "two.csv", district.points[:2]))
    assert "of 2 known deposits. That is too few" in analyse(judged(district, deposits=two)).answer
    result = analyse(judged(district, deposits=features(district.deposits_file), fuzzy=Fuzzy(always=True)))
    assert result.summary()["auc"]["fuzzy"]["matched"] > 0.75


def test_a_saved_model_gives_its_own_map_and_marks_strange_ground(district, tmp_path):
    trained = analyse(district.study())
    write_model(trained, tmp_path / "model.json")
    study = district.study(deposits=None, saved_model=saved_model(tmp_path / "model.json"))
    np.testing.assert_allclose(expit(analyse(study).scores.logit[:]), expit(trained.scores.logit[:]), atol=0.01)
    strange = district.gravity.copy()
    strange[:20] += 20
    belt = layer(write_raster(tmp_path / "belt.tif", strange), "gravity")
    unlike = maps_of(analyse(study.edit_at("layers.0", belt)))["unfamiliar"].read(*EVERYWHERE)
    assert unlike[:20].all() and unlike[30:].mean() < 0.1
    with pytest.raises(InputError, match="needs layers named 'gravity'"):
        analyse(study.edit_at("layers.0.name", "other"))
    with pytest.raises(InputError, match="not a prospectivity model"):
        analyse(study.edit(saved_model=saved_model(district.deposits_file)))


def test_separate_deposits_only_test(district):
    later = deposits_on(1.8 * district.gravity, 30, seed=9)
    later = later[~(later[:, None] == district.points).all(axis=2).any(axis=1)]
    file = write_points(district.folder / "later.csv", np.vstack([later, district.points[:3]]))
    result = analyse(district.study().edit_at("validation.deposits", features(file)))
    ground = result.scores.logit[:].ravel()
    own = ground[[result.cell_at(*point) for point in later]]
    expected = roc_auc_score([1] * len(own) + [0] * len(ground), [*own, *ground])
    assert result.summary()["test_deposits"]["auc"] == pytest.approx(expected, abs=1e-3)
    assert result.deposit_table()["Held-out percentile"].mean() == pytest.approx(100 * result.test.success_rate.auc)


def test_large_deposits_pull_the_map_their_way(district):
    plain = analyse(district.study())
    poor = plain.deposits.used.values[:, 0] < np.quantile(plain.deposits.used.values[:, 0], 0.25)
    sized = features(write_points(district.folder / "sized.csv", district.points, Tonnes=np.where(poor, 1e6, 10)))
    weighed = analyse(district.study(deposits=sized).edit_at("model.size", "Tonnes"))
    before, after = (each.deposit_table()["Percentile on the map"][poor].mean() for each in (plain, weighed))
    assert after > before + 2


def test_a_pinned_run_gives_the_change_and_a_compared_model_is_mapped(district):
    study = district.study().pinning().edit_at("layers.1.use", False).edit_at("validation.mapped", "logistic")
    result, before = analyse(study), analyse(district.study())
    maps = maps_of(result)
    expected = maps["percentile"].read(*EVERYWHERE) - maps_of(before)["percentile"].read(*EVERYWHERE)
    np.testing.assert_allclose(maps["difference"].read(*EVERYWHERE), expected)
    assert f"changed by {result.test.matched - before.test.matched:+.2f}" in result.answer
    assert np.corrcoef(maps["logistic"].read(*EVERYWHERE).ravel(), district.gravity.ravel())[0, 1] > 0.9


def test_drawn_outlines_keep_and_exclude(district):
    def box(side, **options):
        return Outline(corners=shapely.box(WEST, NORTH - side, WEST + side, NORTH).exterior.coords[:], **options)

    study = district.study().edit_at("ground.outlines", (box(35_000), box(5000, excluded=True)))
    assert analyse(study).stack.km2 == 35**2 - 5**2


def test_layers_of_one_part_are_combined_first(district):
    mirrored = layer(district.gravity_file, "mirrored").edit(membership=Membership(poor=1, good=-1, part="source"))
    study = (
        judged(district, fuzzy=Fuzzy(across="and")).edit_at("layers.0.membership.part", "source").with_layers(mirrored)
    )
    expected = np.minimum(1 / (1 + 19.0 ** -np.abs(district.gravity)), np.where(district.rock == 7, 0.95, 0.05))
    np.testing.assert_allclose(maps_of(analyse(study))["posterior"].read(*EVERYWHERE), expected, atol=0.02)

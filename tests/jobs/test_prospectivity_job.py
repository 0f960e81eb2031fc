"""From the raw Carlin folder to a GeoTIFF and targets, by mouse and keyboard."""

import numpy as np
import pyogrio
import pyproj
import pytest
import rasterio
import shapely


def test_carlin_from_the_raw_folder_to_targets(user, reference, tmp_path):
    carlin = reference / "prospectivity" / "carlin"
    user.switch_to("prospectivity")
    user.click("start blank")
    user.type("cell", 1000)
    user.click("add a folder")
    user.give_files(carlin)
    user.choose("role of geologia", "Evidence: classes")
    user.choose("role of stdyarea250", "Study area")
    user.choose("role of falha_rcl", "Leave out")
    user.click("the rest are ordered values")
    user.click("go ahead")
    result = user.bench.result
    assert len(result.deposits.used) == 32 and result.stack.layers[-1].name == "Distance to gbfaults3"
    assert "LPZE" in result.stack.layers[0].class_labels

    user.choose("second map", "Weights of evidence")
    user.view("test")
    assert all(float(text[:5]) > 0.85 for text in user.bench.test_view.table.frame["Validated AUC"][:2])
    user.type("most", "")
    user.view("targets")
    user.click_cell(user.bench.targets_view.table, 0, 0)
    for entry, name in (("map on show as geotiff", "posterior.tif"), ("targets", "targets.gpkg")):
        user.drop_down("export", entry)
        user.give_files(tmp_path / name)

    deposits = shapely.from_wkb(pyogrio.raw.read(carlin / "TrainGP.shp")[2])
    about, _, binary, _ = pyogrio.raw.read(tmp_path / "targets.gpkg")
    targets = shapely.union_all(shapely.from_wkb(binary))
    with rasterio.open(tmp_path / "posterior.tif") as written:
        scores, theirs = written.read(1, masked=True), pyogrio.read_info(carlin / "TrainGP.shp")["crs"]
        at_deposits = [value for (value,) in written.sample(shapely.get_coordinates(deposits))]
        for crs in (written.crs.to_wkt(), about["crs"]):
            moved = pyproj.Transformer.from_crs(theirs, crs, always_xy=True).transform(0, 4_700_000)
            assert moved == pytest.approx((0, 4_700_000), abs=0.01)
    assert np.median(at_deposits) > np.quantile(scores.compressed(), 0.95)
    assert targets.area / 1e6 == pytest.approx(0.05 * scores.count(), 0.01)
    assert shapely.intersects(targets, deposits).sum() > 16

    assert user.save_and_reopen(tmp_path / "carlin.footwall") == user.findings()

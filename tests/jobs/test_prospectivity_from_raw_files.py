"""From a survey's raw folder to derived evidence and a target list, by mouse and keyboard."""

import pandas as pd
import pyogrio
import pyproj
import pytest
import shapely


def test_lapland_with_its_deposits_and_without(user, reference, tmp_path):
    folder = reference / "prospectivity" / "iocg"
    user.switch_to("prospectivity")
    user.click("start blank")
    user.type("cell", 500)
    user.click("add a folder")
    user.give_files(folder)
    user.choose("role of IOCG_CLB_Till_Geochem_reg_511p.shp", "Evidence: multi-element anomaly")
    user.click("go ahead")
    bench = user.bench
    assert bench.study.deposits.name == "IOCG_Deps_Prosp_Occs_2.shp"
    assert [layer.name for layer in bench.study.layers if not layer.use] == ["Distance to IOCG_Deps_Prosp_Occs"]
    user.view("evidence")
    for source, step in (("ROCK_NAME_", "contacts"), ("IOCG_AEM_1", "tilt")):
        user.choose("layer to make", source)
        user.drop_down("derive", step)
    assert bench.evidence_view.shown.map.title == "Tilt of IOCG_AEM_1 (°)" and len(bench.result.stack.layers) == 6
    user.type("crs", "EPSG:3067")
    area = shapely.from_wkb(pyogrio.raw.read(folder / "EIS_IOCG_target_area.shp")[2])[0]
    for name in ("trained.csv", "fuzzy.csv"):
        user.drop_down("export", "targets")
        user.give_files(tmp_path / name)
        table = pd.read_csv(tmp_path / name)
        assert shapely.contains_xy(area, table["X"], table["Y"]).all() and table["Area (km²)"].max() < 10
        east, _ = pyproj.Transformer.from_crs(4326, 3067, always_xy=True).transform(
            table["Longitude"], table["Latitude"]
        )
        assert east == pytest.approx(table["X"].to_numpy(), abs=2)
        if bench.study.deposits:
            user.click("remove deposits")
    assert "fuzzy overlay" in bench.banner.answer.text()
    assert user.save_and_reopen(tmp_path / "lapland.footwall") == user.findings()

"""The five jobs again, on synthetic files, with answers from scikit-learn, pyAgrum and GDAL."""

import numpy as np
import pandas as pd
import pyagrum
import pytest
import rasterio
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from tests.algorithms.causal.made_up import register
from tests.algorithms.prospectivity.district import District

GASES = ["C1", "C2", "C3"]
FAULT_TREE = "seal{yes|no}->leak{yes|no}<-valve{yes|no};leak->fire{yes|no}<-spark{yes|no}"


def mud_log(seed=0, rows=600):
    zone = np.arange(rows) * 3 // rows
    gases = np.random.default_rng(seed).normal(
        np.array([[900, 60, 20], [1000, 75, 21], [950, 62, 30]])[zone], [60, 6, 3]
    )
    return pd.DataFrame(gases.round(2), columns=GASES).assign(Depth=2000 + np.arange(rows) / 2), np.array(list("ABC"))[
        zone
    ]


def test_from_gas_and_tops_to_a_pdf(user, tmp_path):
    log, zones = mud_log()
    log.to_csv(tmp_path / "gas.csv", index=False)
    pd.DataFrame({"Formation": list("ABC"), "Top": [2000, 2100, 2200]}).to_csv(tmp_path / "tops.csv", index=False)
    bench = user.open_data("discriminant", tmp_path / "gas.csv")
    user.drop_down("prepare", "join a table")
    user.give_files(tmp_path / "tops.csv")
    user.accept_import()
    user.click("go ahead")
    user.click("classical")
    assert set(bench.result.selected) == set(GASES) and bench.result.folds.by == "depth"
    assert bench.result.training.accuracy == LinearDiscriminantAnalysis().fit(log[GASES], zones).score(
        log[GASES], zones
    )
    user.press("Ctrl+R")
    user.click("go ahead")
    user.give_files(tmp_path / "gas.pdf")
    assert (tmp_path / "gas.pdf").read_bytes().startswith(b"%PDF")
    assert user.save_and_reopen(tmp_path / "gas.footwall") == user.findings()


def test_costs_and_an_unlabelled_interval_that_lacks_a_curve(user, tmp_path):
    (log, zones), (new, _) = mud_log(), mud_log(1, 90)
    new = new.assign(Depth=new["Depth"] + 400, C3=new["C3"].where(new.index % 2 == 0))
    pd.concat([log.assign(Formation=zones), new]).to_csv(tmp_path / "well.csv", index=False)
    costs = np.array([[0, 1, 1], [6, 0, 6], [1, 1, 0]])
    pd.DataFrame(costs, pd.Index(list("ABC"), name="True class"), list("ABC")).to_csv(tmp_path / "costs.csv")
    user.open_data("discriminant", tmp_path / "well.csv")
    user.click("classical")
    user.drop_down("costs", "load a cost table")
    user.give_files(tmp_path / "costs.csv")
    user.accept_import()
    user.view("new samples")
    user.click("classify them with the variables they have")
    user.click("export with classes")
    user.give_files(tmp_path / "interval.csv")
    written = pd.read_csv(tmp_path / "interval.csv")
    for rows, gases in ((new["C3"].notna(), GASES), (new["C3"].isna(), GASES[:2])):
        chances = LinearDiscriminantAnalysis().fit(log[gases], zones).predict_proba(new.loc[rows, gases])
        assert written["Predicted"][rows].tolist() == np.array(list("ABC"))[(chances @ costs).argmin(axis=1)].tolist()


def test_from_a_folder_to_a_geotiff(user, tmp_path):
    (tmp_path / "district").mkdir()
    district = District(tmp_path / "district")
    user.switch_to("prospectivity")
    user.click("start blank")
    user.click("add a folder")
    user.give_files(district.folder)
    user.choose("role of rock.tif", "Evidence: classes")
    user.click("go ahead")
    user.drop_down("export", "map on show as geotiff")
    user.give_files(tmp_path / "posterior.tif")
    with rasterio.open(tmp_path / "posterior.tif") as written:
        ground, deposits = written.read(1).ravel(), [value for (value,) in written.sample(district.points)]
    expected = roc_auc_score([1] * len(deposits) + [0] * len(ground), [*deposits, *ground])
    assert user.bench.result.performance["lssvm"].training.auc == pytest.approx(expected, abs=0.002)
    assert user.save_and_reopen(tmp_path / "district.footwall")[:2] == user.findings()[:2]


def test_from_a_register_to_a_network_that_pyagrum_reads(user, tmp_path):
    register().to_csv(tmp_path / "register.csv", index=False)
    bench = user.open_data("causal", tmp_path / "register.csv")
    user.choose("outcome", "skid")
    user.click("export network")
    user.give_files(tmp_path / "register.bif")
    theirs = pyagrum.getPosterior(pyagrum.loadBN(str(tmp_path / "register.bif")), target="skid")
    network = bench.result.network
    assert bench.result.beliefs[network.node("skid")] == pytest.approx(theirs.tolist(), abs=1e-6)
    assert theirs[{"skid": "yes"}] == pytest.approx((register()["skid"] == "yes").mean(), abs=0.005)
    assert user.save_and_reopen(tmp_path / "register.footwall") == user.findings()


def test_root_causes_of_a_fire(user, tmp_path):
    tree = pyagrum.fastBN(FAULT_TREE)
    for name, chance in (("seal", 0.02), ("valve", 0.05), ("spark", 0.1)):
        tree.cpt(name).fillWith([chance, 1 - chance])
    tree.cpt("leak").fillWith([1, 0, 1, 0, 1, 0, 0, 1])
    tree.cpt("fire").fillWith([1, 0, 0, 1, 0, 1, 0, 1])
    pyagrum.saveBN(tree, str(tmp_path / "fire.bif"))
    bench = user.open_data("causal", tmp_path / "fire.bif")
    user.choose("outcome", "fire")
    user.view("importance")
    roots = bench.risk.importance.roots.frame.set_index("Root cause")["Given the event"]
    expected = {name: pyagrum.getPosterior(tree, target=name, evs={"fire": "yes"})[0] for name in roots.index}
    assert len(roots) == 3 and roots.to_dict() == pytest.approx(expected)

"""Projects saved by earlier releases. Their data are synthetic, and the files are never written again."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from algorithms import causal, discriminant, prospectivity
from algorithms.causal import graph_edits, node_edits
from algorithms.study import method
from algorithms.tables import TableSource
from desktop_app.project import open_project, save_project
from tests.desktop_app.test_project import rewrite

VERSION_1 = Path(__file__).parent / "data" / "version-1.footwall"


@pytest.fixture
def studies():
    return open_project(VERSION_1)


def stored_table(name, **options):
    with zipfile.ZipFile(VERSION_1) as archive:
        return pd.read_csv(archive.open(next(each for each in archive.namelist() if each.endswith(name))), **options)


def test_version_1_keeps_its_preparation_settings_and_pinned_run(studies):
    study = studies["discriminant"]
    assert (study.selection.criterion, study.classification.priors) == ("wilks", "equal")
    for run in (study, study.pins[0].run):
        assert (run.classical, run.classification.rule, run.variables.transform) == (True, "linear", "none")
    assert [(pin.name, pin.run.selection.criterion) for pin in study.pins] == [("By Rao", "rao")]
    gas = stored_table("synthetic_gas.csv", sep=";", decimal=",").query("Depth < 3058")
    gas.loc[0, "C1"] = 101
    within = gas.C1 - gas.groupby(gas.Depth // 20).C1.transform("mean")
    found = discriminant.analyse(study).summary()
    assert found["candidates"] == ["C1", "C2", "噪声", "Ratio"]
    assert found["steps"][0]["wilks"] == pytest.approx(within.var() / gas.C1.var())


def test_version_1_keeps_its_layers_and_their_thresholds(studies):
    result = prospectivity.analyse(studies["prospectivity"])
    assert [layer.name for layer in result.stack.layers] == ["synthetic_magnetics", "Distance to synthetic_faults"]
    assert (result.stack.cells, len(result.deposits.used), result.study.targets.top) == (1600, 20, 10)
    # The fault is the grid's diagonal, and the saved threshold is 2 km.
    apart = np.abs(np.subtract.outer(np.arange(40), np.arange(40))) / np.sqrt(2)
    weights = result.weights.layers[1]
    assert weights.table.area[weights.chosen] == np.count_nonzero(apart <= 2)


def test_version_1_keeps_its_edited_network_and_positions(studies):
    result = causal.analyse(studies["causal"])
    assert result.study.learning.required == (("fast", "crash"),) and result.study.theta == 0.2
    assert result.positions == {"ice": (0, 0), "fast": (200, 0), "crash": (100, 120), "gritted": (-80, 120)}
    beliefs = dict(zip(result.network.names, result.beliefs, strict=True))
    assert beliefs["gritted"] == pytest.approx([0.25, 0.75])
    trips = stored_table("synthetic_trips.csv") == "yes"
    on_ice = trips[trips.ice].groupby("fast").crash.mean()
    assert beliefs["crash"][1] == pytest.approx((on_ice * trips.fast.value_counts(normalize=True)).sum(), abs=0.005)


@pytest.mark.parametrize("name", ["expert", "bowtie_gate", "gas_wells", "soil"])
def test_format_1_projects_open_whole_and_save_as_format_2(cases, tmp_path, name):
    """The expected answers are those that release 0.1.0 printed."""
    studies = open_project(cases / f"projects/{name}.footwall")
    expected = json.loads((cases / "projects/answers.json").read_text(encoding="utf-8"))[name]
    assert studies.keys() == expected.keys()
    for key, study in studies.items():
        summary = method(key).analyse(study).summary()
        found = (
            summary.get("event_rate")
            or summary.get("accuracy", {}).get("validated")
            or summary["auc"]["lssvm"]["validated"]
        )
        assert found == pytest.approx(expected[key], rel=1e-3)
    save_project(studies, tmp_path / "again.footwall")
    assert open_project(tmp_path / "again.footwall") == studies


def test_a_gate_of_format_1_is_a_gate_again_and_follows_its_arcs(cases):
    study = open_project(cases / "projects/bowtie_gate.footwall")["causal"]

    def ignition(study):
        return next(iter(causal.query(causal.analyse(study).network)["Ignition"].values()))

    result = causal.analyse(study)
    assert ignition(study) == pytest.approx(0.04, abs=0.001)
    assert ignition(node_edits.remove_node(study, result, "Pick friction")) == pytest.approx(0.01)
    assert ignition(graph_edits.remove_arc(study, result, ("Pick friction", "Ignition"))) == pytest.approx(0.01)


def test_a_gbk_table_of_format_1_keeps_its_chinese_names(tmp_path):
    (tmp_path / "a.csv").write_bytes(("rain,侧滑\n" + "yes,no\nno,yes\nno,no\n" * 200).encode("gbk"))
    save_project(
        {"causal": causal.Study(table=TableSource.of(tmp_path / "a.csv"), outcome="侧滑")}, tmp_path / "a.footwall"
    )
    rewrite(tmp_path / "a.footwall", lambda manifest: manifest.update(format=1))
    assert causal.analyse(open_project(tmp_path / "a.footwall")["causal"]).summary()["outcome"] == "侧滑"

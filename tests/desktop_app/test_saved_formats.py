"""Projects saved by earlier releases. Their data are synthetic, and the files are never written again."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from algorithms import causal, discriminant, prospectivity
from desktop_app.project import open_project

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

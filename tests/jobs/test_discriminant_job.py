"""Two real jobs, from raw files to saved work, by clicks and keys alone."""

import pandas as pd
import pytest


@pytest.fixture
def data(reference):
    return reference / "discriminant" / "data"


def test_ironbark_from_raw_gas_and_tops_to_a_pdf(user, data, tmp_path):
    bench = user.open_data("discriminant", data / "ironbark1_mudgas_raw.csv")
    assert "Join a table" in bench.banner.answer.text()
    user.drop_down("prepare", "join a table")
    user.give_files(data / "ironbark1_tops.csv")
    user.accept_import()
    user.click("go ahead")
    assert bench.result.sample.class_column == "formation"
    user.drop_down("prepare", "keep rows")
    user.type("rule", "Depth (m) >= 3150 and Depth (m) < 5618")
    user.click("go ahead")
    assert len(bench.result.sample.classes) == 7 and "depth blocks" in bench.banner.answer.text()

    user.drop_down("gas ratios", "haworth")
    user.drop_down("gas ratios", "paper")
    assert {"Wh", "Bh", "Ch", "Cb", "Kc", "C23", "niC4"} <= set(bench.result.sample.names)
    user.choose("transform", "Logarithm")
    user.view("compare")
    assert len(bench.compare.criteria.frame) == 5 and bench.compare.subsets.frame["Lower by"].min() == 0
    user.click_cell(bench.compare.criteria, 1, 1)
    user.click("use this criterion")
    user.click("pin this run")
    user.view("stages")
    user.click("propose stages")
    assert max(len(node.path) for node in bench.result.model.nodes) == 1
    assert bench.result.validated.accuracy > bench.result.validated.baseline + 0.25
    user.view("new samples")
    assert bench.samples.log.isVisible() and bench.samples.log.viewRange()[1][1] > 5600

    user.press("Ctrl+R")
    user.click("go ahead")
    user.give_files(tmp_path / "ironbark.pdf")
    assert (tmp_path / "ironbark.pdf").read_bytes().startswith(b"%PDF")
    assert user.save_and_reopen(tmp_path / "ironbark.footwall") == user.findings()


def test_force_with_its_penalties_and_an_interval_that_lacks_most_curves(user, data, tmp_path):
    bench = user.open_data("discriminant", data / "force2020_32_2-1.las")
    assert bench.result.sample.class_column == "FORCE_2020_LITHOFACIES_LITHOLOGY"
    assert {"GR", "RHOB", "NPHI"} <= set(bench.result.sample.names)
    assert not {"FORCE_2020_LITHOFACIES_CONFIDENCE", "DEPTH_MD", "y_loc", "DTS"} & set(bench.result.sample.names)
    user.drop_down("costs", "load a cost table")
    user.give_files(data / "force2020_penalty_matrix.csv")
    user.accept_import()
    assert list(bench.result.model.costs[0]) == [0, 3.5, 2, 3.5]

    user.view("new samples")
    assert any("classified by the other variables" in notice.text for notice in bench.result.notices)
    user.click("export with classes")
    user.give_files(tmp_path / "interval.csv")
    written = pd.read_csv(tmp_path / "interval.csv")
    assert len(written) == 3010 and written["Predicted"][written["GR"].notna()].notna().all()
    assert user.save_and_reopen(tmp_path / "force.footwall") == user.findings()

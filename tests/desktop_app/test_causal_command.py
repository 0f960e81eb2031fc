import json
import subprocess
import sys

import pytest

from algorithms.causal import EXAMPLES
from algorithms.io.networks import read_network
from algorithms.network import elimination
from tests.algorithms.causal.made_up import register
from tests.algorithms.causal.test_registers import hazards

SPRINKLER = """variable rain { type discrete [2] { yes, no }; } variable wet { type discrete [2] { yes, no }; }
probability ( rain ) { table 0.2, 0.8; } probability ( wet | rain ) { (yes) 0.9, 0.1; (no) 0.1, 0.9; }"""


@pytest.fixture
def paper():
    study = EXAMPLES["breast-cancer"]()
    return "causal", study.table.files[0].path, "--network", study.network.path, "--outcome", "resultnode"


@pytest.fixture
def table(tmp_path):
    register(1500).rename(columns={"wet": "wet, icy"}).to_csv(tmp_path / "road.csv", index=False)
    return tmp_path / "road.csv"


@pytest.fixture
def network(tmp_path):
    (tmp_path / "lawn.bif").write_text(SPRINKLER)
    return tmp_path / "lawn.bif"


def printed(footwall, *arguments):
    code, output, error = footwall(*arguments, "--json")
    assert code == 0, error
    return json.loads(output)


def test_the_papers_row(footwall, paper):
    found = printed(footwall, *paper, "--case", 2, "--reading", "published")
    area = next(factor for factor in found["factors"] if factor["name"] == "worst area")
    assert (round(area["joint"], 4), round(area["independent"], 4)) == (0.9935, 0.2085)
    assert (area["interacting"], area["paths"], len(found["arcs"])) == (["worst radius"], 2, 89)
    assert sorted(found["main_factors"]) == ["worst area", "worst radius"]
    assert found["bic"] == pytest.approx(-7311.7, abs=0.05)


def test_without_an_outcome_it_only_learns(footwall, table):
    found = printed(footwall, "causal", table, "--search", "hill-climb", "--exclude", "Rain")
    assert (found["arcs"], found["factors"]) == ([["wet, icy", "skid"]], [])


def test_tiers_cuts_and_locks_come_from_flags(footwall, table):
    flags = (
        "--tier",
        "age,wet, icy",
        "--tier",
        "rain",
        "--require",
        "age,skid",
        "--cut",
        "age=30,60",
        "--rename",
        "skid:yes=skidded",
    )
    found = printed(
        footwall,
        "causal",
        table,
        "--outcome",
        "skid",
        *flags,
        "--event",
        "skidded",
        "--set",
        "age=45",
        "--bootstrap",
        5,
    )
    assert ["wet, icy", "rain"] in found["arcs"] and ["age", "skid"] in found["arcs"]
    assert found["event"] == ["skidded"] and ["wet, icy", "skid", 1.0] in found["arc_support"]
    assert [factor["name"] for factor in found["factors"] if factor["joint"] is not None] == ["age"]


def test_a_tier_past_the_outcomes_comes_after_the_event(footwall, table):
    found = printed(
        footwall, "causal", table, "--outcome", "skid", "--tier", "rain", "--tier", "skid", "--tier", "wet, icy"
    )
    assert ["skid", "wet, icy"] in found["arcs"] and found["main_factors"] == ["rain"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--outcome", "skids"), "Did you mean 'skid'"),
        (("--exclude", "nothing"), "no column 'nothing'"),
        (("--outcome", "skid", "--case", 99999), "not among the rows"),
        (("--outcome", "skid", "--case", 1, "--set", "rain=yes"), "either a row or typed"),
        (("--outcome", "skid", "--theta", 2), "Theta"),
        (("--tier", "rain", "--tier", "rain"), "two tiers"),
        (("--require", "rain"), "two columns"),
        (("--cut", "age=young"), "Cuts"),
    ],
)
def test_unusable_flags_exit_with_a_message(footwall, table, flags, message):
    code, _, error = footwall("causal", table, *flags)
    assert code == 2 and message in error


def test_query_tells_seeing_from_doing(footwall, network):
    assert printed(footwall, "query", network, "--set", "wet=yes")["posteriors"]["rain"]["yes"] == pytest.approx(
        18 / 26
    )
    assert printed(footwall, "query", network, "--do", "wet=yes")["posteriors"]["rain"]["yes"] == pytest.approx(0.2)
    code, _, error = footwall("query", network, "--set", "wet=yes", "--do", "wet=no")
    assert code == 2 and "Contradictory" in error


def test_the_report_says_what_it_rests_on_and_keeps_text_as_text(footwall, qapp, tmp_path):
    register(600).rename(columns={"wet": "<b>wet", "rain": "=1+1"}).to_csv(tmp_path / "road.csv", index=False)
    assert (
        footwall("causal", tmp_path / "road.csv", "--outcome", "skid", "--case", 3, "--out", tmp_path / "out")[0] == 0
    )
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "No hidden common cause" in report and "&lt;b&gt;wet" in report and "<b>wet" not in report
    assert "'=1+1" in (tmp_path / "out/arcs.csv").read_text(encoding="utf-8")
    assert set(read_network(tmp_path / "out/network.xdsl").names) == {"<b>wet", "=1+1", "skid", "age"}


def test_an_experts_network_gets_its_root_causes_in_a_report(footwall, qapp, network, tmp_path):
    found = printed(footwall, "causal", "--network", network, "--outcome", "wet", "--out", tmp_path / "out")
    assert found["root_causes"][0]["posterior"] == pytest.approx(18 / 26)
    assert "Fussell-Vesely" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_a_given_graph_needs_neither_qt_nor_numba(paper):
    check = "import sys; from desktop_app.main import main\ntry: main(sys.argv[1:])\nfinally: print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", check, *map(str, paper)], capture_output=True, text=True, check=True)
    assert "algorithms.causal" in ran.stdout.split() and not {"numba", "PySide6", "sklearn"} & set(ran.stdout.split())


def test_a_register_gives_shares_advice_a_test_and_scores(footwall, qapp, tmp_path):
    hazards().value_counts().reset_index().to_csv(tmp_path / "plant.csv", index=False)
    (tmp_path / "new.csv").write_text("guard,floor\nremoved,yes\n")
    flags = ("--weight", "count", "--tier", "guard", "--confirm-order", "--unchangeable", "floor", "--uptake", 0.5)
    files = ("--predict", tmp_path / "new.csv", "--out", tmp_path / "out")
    found = printed(footwall, "causal", tmp_path / "plant.csv", "--outcome", "serious", *flags, *files)
    first, validation = found["factors"][0], found["validation"]
    assert (first["name"], first["safest"]) == ("guard", "fitted")
    assert found["advice"]["avoidable"] == pytest.approx(first["avoidable"] / 2, abs=0.01)
    assert 0.5 < validation["interval"][0] < validation["auc"] < validation["interval"][1]
    assert found["predictions"][0]["probability"] == pytest.approx(0.62, abs=0.06)
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("Does it predict?", "What to change, and", "New cases", "place in time"))


def test_a_run_with_no_answer_does_not_exit_0(footwall, table, monkeypatch):
    monkeypatch.setattr(elimination, "LARGEST_CLIQUE", 2)
    code, _, error = footwall("causal", table, "--outcome", "skid", "--seed", 77)
    assert code == 2 and "too dense" in error

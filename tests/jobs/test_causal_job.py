"""A safety analyst's day: the Leeds casualties, and then an expert's fault tree."""

import pytest

from algorithms.io.networks import read_network
from tests.ui.causal import pointing
from tests.ui.causal.pointing import canvas_of

OUTCOME = "killed_or_serious"
TIERS = {
    0: ("sex", "age_band"),
    1: (
        "casualty_class",
        "day",
        "hour",
        "area",
        "road_class",
        "road_type",
        "junction",
        "light",
        "weather",
        "surface",
    ),
    2: ("manoeuvre",),
    3: ("vehicles", "left_carriageway", "first_impact"),
}


def place_in_time(user, tier, names):
    bands = user.bench.time_view.bands
    for band in bands.values():
        if strays := [name for name in names if name in band.names and band is not bands[tier]]:
            pointing.drag_columns(user, band, strays, bands[tier])


def test_serious_casualties_in_cars(user, reference, tmp_path):
    bench = user.open_data("causal", reference / "causal/tables/stats19_leeds_casualties.csv")
    user.drop_down("prepare", "keep rows")
    user.type(user.dialog._formula, 'road_user = "Car occupant"')
    user.click("go ahead")
    user.view("time")
    for tier, names in TIERS.items():
        place_in_time(user, tier, names)
    user.click("confirm order")
    user.choose("outcome", OUTCOME)
    assert len(bench.result.model.cases.rows) == 5085 and "road_user" not in bench.result.network.names
    place = {name: at for at, names in enumerate((*TIERS.values(), (OUTCOME,))) for name in names}
    assert all(place[tail] <= place[head] for tail, head in bench.result.network.arcs)

    user.view("network")
    user.click("causes only")
    wrong = next(arc for arc in bench.result.network.arcs if set(arc) == {"weather", "surface"})
    pointing.click_arc(user, wrong)
    user.press("R", canvas_of(user))
    pointing.draw_arc(user, "age_band", OUTCOME)
    assert {wrong[::-1], ("age_band", OUTCOME)} <= set(bench.result.network.arcs)

    user.view("case")
    user.click_cell(bench.case_view.rows, 2, 0)
    assert (
        f"row {bench.study.case.row}" in bench.banner.answer.text() and f"{OUTCOME} = yes" in bench.banner.answer.text()
    )
    user.view("factors")
    user.press("Home", bench.slider)
    factors = bench.factors_view.table.frame
    assert factors.Joint.tolist() == pytest.approx(factors.Total.tolist(), nan_ok=True)
    user.view("what to change")
    assert set(bench.interventions_view.causes.frame.query("Direct").Cause) == set(factors.Factor)

    user.click("export network")
    user.give_files(tmp_path / "leeds.xdsl")
    exported = read_network(tmp_path / "leeds.xdsl")
    assert set(exported.arcs) == set(bench.result.network.arcs) and len(exported.positions) == 17
    assert user.save_and_reopen(tmp_path / "leeds.footwall") == user.findings()


def test_root_causes_of_a_blowout_preventer(user, reference, tmp_path):
    bench = user.open_data("causal", reference / "causal/safety/BOPfailure1.bif")
    user.choose("outcome", "BOP_System_Failure")
    user.view("importance")
    roots = bench.risk.importance.roots.frame.set_index("Root cause")
    assert len(roots) == 20 and roots["Fussell-Vesely"].round(9).is_monotonic_decreasing
    # Every route to the failure needs X8, so by the tree's gates it is certain and removes all the risk.
    assert roots.loc["X8", ["Given the event", "Fussell-Vesely"]].tolist() == pytest.approx([1, 1])
    assert user.save_and_reopen(tmp_path / "preventer.footwall") == user.findings()

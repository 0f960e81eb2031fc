"""The manual's pictures of the causal workbench."""

from pathlib import Path

from PySide6.QtTest import QTest

from tests.ui.causal.pointing import LEFT, row_of


def take(user, folder: Path) -> None:
    bench = user.open_example("causal", "crashes")
    user.view("what to change")
    user.screenshot(folder / "causal-change.png")
    user.view("test")
    user.screenshot(folder / "causal-test.png")
    user.view("variables")
    user.click_cell(bench.variables_view.table, row_of(bench.variables_view.table, "Column", "age"), 1)
    user.screenshot(folder / "causal-variables.png")

    user.view("network")
    user.type("theta", "0.05")
    bars = bench.network_view.bars
    QTest.mouseClick(
        bars, LEFT, pos=bars.row_rect([bar.name for bar in bars.bars].index("seatbelt")).center().toPoint()
    )
    user.click_cell(bench.network_view.paths.table, 1, 0)
    user.screenshot(folder / "causal-network.png")

    unplaced = tuple(it.edit(tier=None) for it in bench.study.variables)
    bench.set("", "variables", unplaced)
    user.view("time")
    user.screenshot(folder / "causal-time.png")

    user.window.page.open_example("breast-cancer")
    user.settle()
    user.view("factors")
    user.click_cell(bench.factors_view.table, 1, 0)
    user.type("theta", "0.7")
    user.screenshot(folder / "causal-factors.png")

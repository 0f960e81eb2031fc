"""The pictures of the prospectivity walk-through."""

from pathlib import Path


def take(user, folder: Path) -> None:
    bench = user.open_example("prospectivity", "murchison")
    bench.map_view.pick(600_500, 6_950_500)
    user.screenshot(folder / "prospectivity-map.png")
    for title, name in (("test", "test"), ("targets", "targets"), ("weights of evidence", "weights")):
        user.view(title)
        if title == "targets":
            user.click_cell(bench.targets_view.table, 3, 0)
        user.screenshot(folder / f"prospectivity-{name}.png")
    user.view("evidence")
    user.drop_down("derive", "mean")
    user.type("distance", 5000)
    user.screenshot(folder / "prospectivity-evidence.png")

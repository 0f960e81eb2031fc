"""The pictures of docs/discriminant.md."""

from pathlib import Path


def take(user, folder: Path) -> None:
    bench = user.open_example("discriminant", "llobregat")
    user.screenshot(folder / "discriminant-trace.png")
    user.view("explore")
    user.choose("chart", "Piper diagram")
    user.screenshot(folder / "discriminant-explore.png")
    user.view("accuracy")
    user.click_cell(bench.accuracy.confusion, 1, 2)
    user.screenshot(folder / "discriminant-accuracy.png")
    user.window.open_example("discriminant", "synthetic-gas")
    user.settle()
    user.choose("depth scale", "1:2000")
    user.screenshot(folder / "discriminant-layers.png")
    user.window.open_example("discriminant", "synthetic-shows")
    user.settle()
    user.view("new samples")
    user.screenshot(folder / "discriminant-samples.png")

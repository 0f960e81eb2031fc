"""The real window, on the example and on a grid a hundred times larger."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt

from benchmarks.harness import Row, Timing
from benchmarks.window_timing import FRAME_SECONDS, GAP_SECONDS, frame_time, new_user, time_and_gap


def _opened():
    user = new_user()
    user.switch_to("prospectivity")
    return user, *time_and_gap(user, lambda: user.click("example murchison", wait=False))


def _frames(user, name: str) -> Iterator[Row]:
    bench, tops = user.bench, [1 + step / 2 for step in range(40)]
    box = bench.map_view.canvases[0].box

    def frames(job, moves) -> Row:
        return Row(f"Window, {name}: {job}", frame_time(moves), at_most=FRAME_SECONDS)

    yield frames("dragging the map's threshold", (partial(bench.threshold.drag, top) for top in tops))
    yield frames("zooming the map", (partial(box.scaleBy, (0.96, 0.96)) for _ in range(30)))
    yield frames("panning the map", (partial(box.translateBy, x=2000, y=1500) for _ in range(30)))
    view = bench.map_view
    user.click("hillshade")
    user.choose("map beneath", "Over Distance to faults (m)")
    view.overlays.findItems("Deposit names", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    yield frames("fading the map", (partial(view.opacity.setValue, value) for value in range(30, 60)))
    yield frames("panning with relief and names", (partial(box.translateBy, x=-2000, y=-1500) for _ in range(30)))
    gaps = [
        time_and_gap(user, partial(user.view, title))[1]
        for title in ("evidence", "targets", "layers", "weights of evidence", "model", "test")
    ]
    yield Row(
        f"Window, {name}: longest gap on opening a view", max(gaps, key=lambda gap: gap.seconds), at_most=GAP_SECONDS
    )
    yield frames("dragging the threshold on the curves", (partial(bench.threshold.drag, top) for top in tops))
    user.view("weights of evidence")
    yield frames("dragging the contrast's threshold", _drags(bench.weights_view.contrast.line))
    user.view("evidence")
    box = bench.evidence_view.canvas.box
    yield frames("zooming the evidence", (partial(box.scaleBy, (0.96, 0.96)) for _ in range(30)))
    yield Row(
        f"Window, {name}: longest gap on removing the deposits",
        time_and_gap(user, lambda: user.click("remove deposits", wait=False))[1],
        at_most=GAP_SECONDS,
    )
    yield frames("dragging a membership", _drags(bench.evidence_view.curve.lines[1]))
    user.press("Ctrl+Z")


def _drags(line) -> Iterator[Callable[[], None]]:
    def drag(value: float) -> None:
        line.setValue(value)
        line.sigDragged.emit(line)

    return (partial(drag, line.value() + 100 * step) for step in range(1, 31))


def window_example() -> Iterator[Row]:
    user, answer, gap = _opened()
    yield Row("Window, Murchison: click to answer", answer, at_most=2)
    yield Row("Window, Murchison: longest gap", gap, at_most=GAP_SECONDS)
    yield from _frames(user, "Murchison")
    user.leave()


def window_large() -> Iterator[Row]:
    user, name = _opened()[0], "13M cells"
    runner = user.window.workspace.runner
    answer, gap = time_and_gap(user, lambda: user.bench.set("Refine", "ground.cell", 100))
    yield Row(f"Window, {name}: edit to answer", answer)
    yield Row(f"Window, {name}: longest gap", gap, at_most=GAP_SECONDS)
    yield from _frames(user, name)
    user.bench.set("Draw again", "model.seed", 1)
    user.wait_until(lambda: any(job.phrase == "Scoring the cells" for job in runner.jobs()))
    start = time.perf_counter()
    runner.cancel()
    user.wait_until(lambda: not runner._running)
    yield Row(f"Window, {name}: Cancel until the work stops", Timing(time.perf_counter() - start), at_most=0.2)
    user.leave()

"""The causal workbench in the real window."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Row, Timing


def examples() -> Iterator[Row]:
    from benchmarks.window_timing import GAP_SECONDS, new_user, time_and_gap

    for key in ("crashes", "breast-cancer"):
        user = new_user()
        whole, gap = time_and_gap(user, partial(user.open_example, "causal", key))
        yield Row(f"Click on the {key} example to its answer and intervals", whole, at_most=2)
        yield Row(f"Longest gap meanwhile, {key}", gap, at_most=GAP_SECONDS)
        yield from _frames(user, key)
        if key == "crashes":
            gap = time_and_gap(user, partial(user.click, "relearn"))[1]
            yield Row("Longest gap while compiling and relearning", gap, at_most=GAP_SECONDS)
        user.leave()


def views() -> Iterator[Row]:
    """The views of a register, on a synthetic one of 2,000 rows and 55 columns."""
    import numpy as np
    import pandas as pd
    from PySide6.QtCore import QPoint, QPointF
    from PySide6.QtTest import QTest

    from benchmarks.causal.synthetic import register
    from benchmarks.window_timing import FRAME_SECONDS, GAP_SECONDS, frame_time, new_user, time_and_gap
    from tests.ui.causal.pointing import LEFT, drag_columns, move_held, place_of

    path, random = register(2_000, 53), np.random.default_rng(0)
    frame = pd.read_csv(path)
    frame.insert(0, "age", random.integers(18, 65, len(frame)))
    frame.assign(task=[f"task {it}" for it in random.integers(100, size=len(frame))]).to_csv(path, index=False)
    user = new_user()
    bench = user.open_data("causal", path)
    user.choose("outcome", "harm")

    def gap(name: str, act) -> Row:
        return Row(f"Longest gap, {name}", time_and_gap(user, act)[1], at_most=GAP_SECONDS)

    def dragging(name: str, surface, start: QPoint) -> Row:
        QTest.mousePress(surface, LEFT, pos=start)
        timing = frame_time(partial(move_held, surface, start + QPoint(12 + step, 0)) for step in range(30))
        QTest.mouseRelease(surface, LEFT, pos=start + QPoint(42, 0))
        user.settle()
        return Row(f"Dragging {name}", timing, at_most=FRAME_SECONDS)

    for view in ("what to change", "test", "variables", "time"):
        yield gap(f"turning to {view}", partial(user.view, view))
        yield Row(f"Repainting {view}", frame_time([bench.tabs.currentWidget().update] * 20), at_most=FRAME_SECONDS)
    bands = bench.time_view.bands
    yield dragging("a column in time", bands[None].viewport(), place_of(bands[None], bands[None].names[0]))
    yield gap("placing five columns", partial(drag_columns, user, bands[None], bands[None].names[:5], bands[1]))
    user.view("variables")
    histogram = bench.variables_view.histogram
    cut = histogram.plotItem.vb.mapViewToScene(QPointF(histogram.lines[0].value(), 10))
    yield dragging("a cut", histogram.viewport(), histogram.mapFromScene(cut))
    yield gap("leaving a column out", partial(user.click_cell, bench.variables_view.table, 0, 0))
    user.view("what to change")
    yield gap("marking a cause", partial(user.click_cell, bench.interventions_view.causes, 0, 0))
    user.view("test")
    yield gap("comparing with boosting", partial(user.click, "boosting"))
    user.leave()


def large() -> Iterator[Row]:
    import pandas as pd

    from algorithms.causal import EXAMPLES, Study
    from algorithms.sources import Source
    from algorithms.tables import TableSource
    from benchmarks.causal.synthetic import register
    from benchmarks.window_timing import GAP_SECONDS, new_user, time_and_gap

    crashes, wide = EXAMPLES["crashes"](), register(20_000, 200)
    long = wide.with_name("crashes_100_times.csv")
    frame = pd.read_csv(crashes.table.files[0].path).drop(columns=["weight", "caseid"])
    long.write_text(frame.to_csv(index=False) + 99 * frame.to_csv(index=False, header=False))
    for name, study in {
        "the crashes 100 times over": crashes.edit(table=crashes.table.edit(files=(Source.of(long),))),
        "20,000 x 200": Study(table=TableSource.of(wide), outcome="harm"),
    }.items():
        user = new_user()
        user.open_example("causal", "crashes")
        whole, gap = time_and_gap(user, partial(user.bench.load, "Open", lambda _, study=study: study))
        yield Row(f"Opening {name}, to the last interval", whole)
        yield Row(f"Longest gap meanwhile, {name}", gap, at_most=GAP_SECONDS)
        yield from _frames(user, name)
        yield Row(f"Cancel until the worker stops, {name}", _cancelling(user), at_most=0.2)
        user.leave()


def _frames(user, name: str) -> Iterator[Row]:
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from benchmarks.window_timing import FRAME_SECONDS, frame_time
    from tests.ui.causal.pointing import LEFT, canvas_of, move_held, title_of

    for view in ("factors", "network"):
        user.view(view)
        moves = (partial(user.bench.slider.setValue, step) for step in range(0, 100, 2))
        yield Row(f"Moving theta under {view}, {name}", frame_time(moves), at_most=FRAME_SECONDS)
    if (editor := user.bench.network_view.editor).focus.isChecked():
        user.click(editor.focus)
    canvas = canvas_of(user)
    for what in ("Panning", "Dragging a node of"):
        start = QPoint(3, 3) if what == "Panning" else title_of(canvas, next(iter(canvas.picture.nodes)))
        QTest.mousePress(canvas.viewport(), LEFT, pos=start)
        timing = frame_time(
            partial(move_held, canvas.viewport(), start + QPoint(12 + step, step)) for step in range(40)
        )
        QTest.mouseRelease(canvas.viewport(), LEFT, pos=start)
        yield Row(f"{what} the whole network, {name}", timing, at_most=FRAME_SECONDS)


def _cancelling(user) -> Timing:
    """The worst of several moments in a fresh search."""
    runner, waits = user.window.workspace.runner, []
    for seed, delay in enumerate((0.3, 0.9, 1.7, 2.9), start=1):
        user.bench.set("Change Seed", "seed", seed)
        until = time.perf_counter() + delay
        user.wait_until(lambda until=until: time.perf_counter() > until)
        runner.cancel()
        user.wait_until(lambda: not runner._running)
        waits.append(time.perf_counter() - until)
    return Timing(max(waits))

"""The discriminant workbench beside scikit-learn, discrimintools and R's MASS, on synthetic assays."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, Timing, run_r, timed, timed_command

CLASSES = 5
SELECTION_JOB = "Stepwise selection and leave-one-out, 20,000 × 50"
_scratch = tempfile.TemporaryDirectory()


def assays(rows, variables, telling=None, seed=1):
    """Correlated normal classes. Only the first `telling` variables differ between them; a fifth, unless given."""
    random = np.random.default_rng(seed)
    labels, telling = random.integers(CLASSES, size=rows), telling or variables // 5
    values = random.standard_normal((rows, variables))
    values[:, :telling] += (random.standard_normal((CLASSES, telling)) * (2.5 / telling) ** 0.5)[labels]
    values[:, 1:telling] += 0.5 * values[:, : telling - 1]
    return values, labels


def written(values, labels, name="assays", **columns):
    import pyarrow as pa
    from pyarrow import csv

    path = Path(_scratch.name) / f"{name}.csv"
    named = {f"v{at}": np.round(column, 5) for at, column in enumerate(values.T)}
    csv.write_csv(pa.table({**columns, **named, "class": np.array(list("ABCDE"))[labels]}), path)
    return path


def study_of(path, **settings):
    from algorithms.discriminant import Study
    from algorithms.tables import TableSource

    # The peers carry out the classical procedure.
    return Study(table=TableSource.of(path), class_column="class", classical=True, **settings)


def from_loaded_table(study, work, repeats=3):
    """Time `work` with nothing remembered but the table as read, which is how a peer gets its data."""
    from algorithms.cache import forget_stages
    from algorithms.tables import load_table

    return timed(work, repeats, before=lambda: (forget_stages(), load_table(study.table)))


def selector(values, labels, size):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.feature_selection import SequentialFeatureSelector

    chosen = SequentialFeatureSelector(LinearDiscriminantAnalysis(), n_features_to_select=size)
    return timed(lambda: chosen.fit(values, labels), 1)


def _selection(values, labels):
    from algorithms.discriminant import Classification, Selection, Staging
    from algorithms.discriminant.data.scatter import scatter_of
    from algorithms.discriminant.rules.model import Procedure, fit
    from algorithms.threads import one_blas_thread

    names = [f"v{at}" for at in range(values.shape[1])]

    @one_blas_thread()
    def work():
        procedure = Procedure(Selection(thresholds="p", p_enter=0.01, p_remove=0.01), Classification(), Staging())
        model = fit(scatter_of(values, labels, CLASSES), names, "ABCDE", procedure)
        model.leave_one_out(values, labels)
        return [names[variable] for variable in model.variables]

    return timed(work, 7)


def stepwise():
    values, labels = assays(20_000, 50)
    ours = _selection(values, labels)
    process = timed_command("discriminant", written(values, labels), "--class", "class", "--classical", "--json")
    name, peer = "scikit-learn's selector", selector(values, labels, len(json.loads(process.value)["selected"])).seconds
    yield Row(SELECTION_JOB, ours, name, peer, 100, note="The peer's time is for selection only.")
    yield Row("`footwall discriminant --classical`, whole process, 20,000 × 50", process, name, peer, 25)


def beside_discrimintools():
    import pandas as pd

    values, labels = assays(20_000, 50)
    ours = _selection(values, labels)
    try:
        from discrimintools import DISCRIM, STEPDISC
    except ImportError:
        yield Row(SELECTION_JOB, ours, "discrimintools")
        return
    frame, classes = pd.DataFrame(values).add_prefix("v"), pd.Series(labels, name="kind").astype(str)
    stepper = STEPDISC(method="forward", alpha=0.01, verbose=False)
    peer = timed(lambda: stepper.fit(DISCRIM(warn_message=False).fit(frame, classes)), 1)
    agrees = set(stepper.summary_.selected) == set(ours.value)
    yield Row(SELECTION_JOB, ours, "discrimintools", peer.seconds, 100, agrees=agrees)


def default_analysis():
    from sklearn.ensemble import RandomForestClassifier

    values, labels = assays(30_000, 30, 12, seed=5)
    values = np.exp(values / 2)
    values[np.random.default_rng(0).random(values.shape) < 0.1] = np.nan
    ours = timed_command("discriminant", written(values, labels), "--class", "class", "--json")
    accuracy, folds = json.loads(ours.value)["accuracy"]["validated"], 10
    held_out, forest = np.arange(len(labels)) % folds == 0, RandomForestClassifier(100, n_jobs=-1, random_state=0)
    peer = timed(lambda: forest.fit(values[~held_out], labels[~held_out]).score(values[held_out], labels[held_out]), 1)
    yield Row(
        "`footwall discriminant`, whole process, 30,000 × 30, a tenth of the cells empty",
        ours,
        "a 100-tree forest in ten folds",
        folds * peer.seconds,
        10,
        note=f"The forest's time is ten times one fold's. Accuracy {accuracy:.1%}; the forest's {peer.value:.1%}.",
    )


MASS = """
library(MASS); a <- commandArgs(TRUE); d <- matrix(readBin(a[1], "double", file.size(a[1]) / 8), ncol = 201)
x <- d[, 1:200]; y <- factor(d[, 201]); seconds <- system.time(lda(x, y, CV = TRUE))[["elapsed"]]
cat(seconds, mean(max.col(lda(x[, as.integer(a[-1])], y, CV = TRUE)$posterior, "first") == as.integer(y)))
"""


def nested():
    from algorithms.discriminant import analyse

    for telling, target in ((40, 5), (200, None)):
        values, labels = assays(100_000, 200, telling)
        study = study_of(written(values, labels))
        ours = from_loaded_table(study, lambda study=study: analyse(study))
        binary = Path(_scratch.name) / "assays.bin"
        np.column_stack([np.round(values, 5), labels]).T.tofile(binary)
        output = run_r(MASS, binary, *(ours.value.model.variables + 1))
        seconds, accuracy = map(float, output.split()) if output else (None, None)
        yield Row(
            f"Stepwise with nested validation, 100,000 × 200, {len(ours.value.selected)} selected",
            ours,
            "MASS `lda(CV=TRUE)`",
            seconds,
            target,
            agrees=accuracy and abs(accuracy - ours.value.leave_one_out.accuracy) < 1e-6,
            note="The whole analysis, from the loaded table.",
        )


def features():
    from algorithms import discriminant as d

    tree = d.Stage(classes=("A",), groups=(d.Stage(classes=("B", "C")), d.Stage(classes=("D", "E"))))
    ratios = d.Variables(derived=tuple(d.Derived(name=f"r{at}", formula=f"v{at} / (9 + v7)") for at in range(5)))
    for rows in (300, 30_000, 300_000):
        values, labels = assays(rows, 24, 12, seed=2)
        plain = study_of(written(values, labels))
        values[::3, 0] = np.nan
        gappy = study_of(written(values, labels, "gappy")).table
        for name, study, work in (
            ("Analysis", plain, d.analyse),
            ("Analysis with the automatic transforms and rule", plain.edit(classical=False), d.analyse),
            ("Derived variables and logarithms", plain.edit(variables=ratios.edit(transform="log")), d.analyse),
            ("Quadratic rule", plain.edit_at("classification.rule", "quadratic"), d.analyse),
            ("Three stages", plain.edit_at("staging.tree", tree), d.analyse),
            ("As many new samples, a third incomplete", plain.edit(new_table=gappy, fill_gaps=True), d.analyse),
            ("Comparison of runs", plain, d.compare_runs),
            ("Comparison of criteria", plain, d.compare_criteria),
        ):
            timing = from_loaded_table(study, lambda s=study, w=work: w(s) is None, 3 if rows < 100_000 else 1)
            yield Row(f"Discriminant: {name}, {rows:,} × 24", timing)
    for variables in (200, 2_000):
        study = study_of(written(*assays(200, variables, 10, seed=4)))
        timing = from_loaded_table(study, lambda study=study: d.analyse(study) is None, 1)
        yield Row(f"Discriminant: Analysis, 200 × {variables:,}", timing)
    for candidates in (20, 30):
        study = study_of(written(*assays(5_000, candidates, candidates, seed=3)))
        timing = from_loaded_table(study, lambda study=study: d.compare_subsets(study), 1)
        yield Row(f"Discriminant: best subsets of {candidates} equally useful candidates", timing)


def command_line():
    for rows in (300, 30_000, 300_000):
        path = written(*assays(rows, 24, 12, seed=2))
        timing = timed_command("discriminant", path, "--class", "class", "--out", path.parent / "out", repeats=1)
        yield Row(f"`footwall discriminant --out`, report and files, {rows:,} × 24", timing)
    path = written(*assays(1_000_000, 50))
    timing = timed_command("discriminant", path, "--class", "class", "--json", repeats=1)
    yield Row("`footwall discriminant`, whole process, 1,000,000 × 50", timing)


def window():
    from benchmarks.window_timing import FRAME_SECONDS, GAP_SECONDS, frame_time, new_user, time_and_gap

    user = new_user()
    user.settle()

    def measure(data):
        bench, slider = user.bench, user.bench.trace.slider
        user.view("trace")
        steps = [*range(slider.maximum()), *range(slider.maximum(), 0, -1)] * 3
        scrubbing = frame_time(lambda step=step: slider.setValue(step) for step in steps)
        yield Row(f"Discriminant window: scrubbing the trace, {data}", scrubbing, at_most=FRAME_SECONDS)
        box = bench.trace.scatter.plotItem.vb
        panning = frame_time(lambda shift=shift: box.translateBy(x=shift) for shift in [0.1, -0.1] * 15)
        yield Row(f"Discriminant window: panning the scatter, {data}", panning, at_most=FRAME_SECONDS)
        tabs = ("screen", "accuracy", "rule", "stages", "compare", "new samples", "data", "trace")
        gaps = {tab: time_and_gap(user, lambda tab=tab: user.view(tab))[1] for tab in tabs}
        worst = max(gaps, key=lambda tab: gaps[tab].seconds)
        yield Row(
            f"Discriminant window: longest gap opening a view, {data}", gaps[worst], at_most=GAP_SECONDS, note=worst
        )
        whole, gap = time_and_gap(user, lambda: bench.set("", "selection.criterion", "mahalanobis"))
        yield Row(f"Discriminant window: change of criterion to answer, {data}", whole)
        yield Row(f"Discriminant window: longest gap meanwhile, {data}", gap, at_most=GAP_SECONDS)

    whole, gap = time_and_gap(user, lambda: user.open_example("discriminant", "llobregat"))
    yield Row("Discriminant window: click on the example to its answer", whole, at_most=2)
    yield Row("Discriminant window: longest gap meanwhile", gap, at_most=GAP_SECONDS)
    yield from measure("example")
    values, labels = assays(48_500, 14, 9)
    large = study_of(written(values, labels, Site=np.arange(48_500) % 30, Depth=np.arange(48_500) / 4))
    whole, gap = time_and_gap(user, lambda: user.bench.load("Open", lambda _: large))
    yield Row("Discriminant window: file to answer, 48,500 × 14", whole)
    yield Row("Discriminant window: longest gap meanwhile", gap, at_most=GAP_SECONDS)
    yield from measure("48,500 × 14")
    yield Row("Discriminant window: Cancel, 100,000 × 200", cancelling(user), at_most=0.2, note="The worst of five.")
    user.leave()


def _dragging(surface, places):
    from PySide6.QtTest import QTest

    from benchmarks.window_timing import frame_time
    from tests.driving import LEFT

    QTest.mousePress(surface, LEFT, pos=places[0])
    return frame_time(lambda place=place: QTest.mouseMove(surface, place) for place in places[1:])


def exploring():
    """The import preview, Explore and the gas log."""
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from benchmarks.window_timing import FRAME_SECONDS, GAP_SECONDS, frame_time, new_user, time_and_gap
    from tests.driving import LEFT

    user = new_user()

    def gap(name, act):
        return Row(f"Discriminant window: longest gap {name}", time_and_gap(user, act)[1], at_most=GAP_SECONDS)

    def frame(name, timing):
        return Row(f"Discriminant window: frame for {name}", timing, at_most=FRAME_SECONDS)

    values, labels = assays(48_500, 14, 9)
    path = written(values, labels, Site=np.arange(48_500) % 30, Depth=np.arange(48_500) / 4)
    yield gap("opening the first import preview", lambda: user.window.open_paths([path]))
    yield gap("from there to the answer, 48,500 × 14", user.accept_import)
    yield gap("opening Explore", lambda: user.view("explore"))
    for chart in ("Ternary", "Histogram", "Probability", "X-Y"):
        yield gap(f"choosing the chart {chart}", lambda chart=chart: user.choose("chart", chart))
    surface = user.bench.explore.plot.viewport()
    ring = [QPoint(round(280 + 90 * np.cos(turn)), round(160 + 90 * np.sin(turn))) for turn in np.linspace(0, 6, 40)]
    yield frame("drawing a lasso", _dragging(surface, ring))
    yield gap("closing the lasso", lambda: QTest.mouseRelease(surface, LEFT, pos=ring[-1]))
    yield gap("excluding its samples", lambda: user.click("exclude"))

    yield gap("opening the gas logs", lambda: user.window.open_example("discriminant", "synthetic-gas"))
    log = user.bench.layers.log
    places = [QPoint(200, round(log.sheet.y_of(log.log.intervals[0][1])) + step) for step in range(30)]
    yield frame("dragging a pick", _dragging(log.viewport(), places))
    yield gap("dropping it", lambda: QTest.mouseRelease(log.viewport(), LEFT, pos=places[-1]))
    user.choose("depth scale", "1:500")
    bar = log.verticalScrollBar()
    yield frame("scrolling the log", frame_time(lambda step=step: bar.setValue(24 * step) for step in range(40)))
    user.leave()


def cancelling(user):
    wide, runner, worst = study_of(written(*assays(100_000, 200, 200))), user.window.workspace.runner, 0.0
    user.bench.load("Open", lambda _: wide)
    user.settle()
    for attempt in range(1, 6):
        user.bench.set("", "variables.off", (f"v{attempt}",))
        deadline = time.perf_counter() + 0.25 * attempt
        user.wait_until(lambda deadline=deadline: time.perf_counter() > deadline)
        start = time.perf_counter()
        runner.cancel()
        user.wait_until(lambda: not runner._running)
        worst = max(worst, time.perf_counter() - start)
    return Timing(worst)


JOBS = {
    job.__name__: job
    for job in (stepwise, beside_discrimintools, default_analysis, nested, features, command_line, window, exploring)
}

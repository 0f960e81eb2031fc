"""What the workbenches share: starting, importing, preparing, saving, sorting and reporting."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import Row, Timing, timed, timed_command

SIZES = (10_000, 100_000, 1_000_000)
LAUNCH = """
import os
from PySide6.QtCore import QTimer
{}
def leave():
    print(flush=True)
    os._exit(0)
QTimer.singleShot(0, lambda: (app.processEvents(), leave()))
{}
"""
OURS = (
    "from desktop_app.application import application; app = application()",
    "from desktop_app.main import main; main([])",
)
BARE = "import pyqtgraph as pg; app = pg.mkQApp(); plot = pg.PlotWidget(); plot.show()", "app.exec()"


def scratch() -> Path:
    from algorithms.folders import own_folder

    return Path(tempfile.mkdtemp(dir=own_folder("scratch")))


def synthetic_log(rows: int, columns: int = 50):
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(rows)
    classes = random.integers(0, 4, rows)
    curves = {f"v{at}": np.round(random.normal(classes * (at < 5) * 0.5, 1), 4) for at in range(columns)}
    return pd.DataFrame({"depth": np.arange(rows) * 0.1, "rock": np.array(list("abcd"))[classes], **curves})


def synthetic_csv(rows: int) -> Path:
    import pyarrow as pa
    from pyarrow import csv

    path = scratch() / "log.csv"
    with csv.CSVWriter(path, pa.Table.from_pandas(synthetic_log(1)).schema) as writer:
        for start in range(0, rows, 50_000):
            piece = synthetic_log(min(50_000, rows - start) + start // 50_000).iloc[: min(50_000, rows - start)]
            writer.write(pa.Table.from_pandas(piece.assign(depth=piece["depth"] + start * 0.1)))
    return path


def launching():
    def launch(parts):
        return timed(
            lambda: subprocess.run([sys.executable, "-c", LAUNCH.format(*parts)], capture_output=True, check=True), 7
        )

    launch(OURS)
    yield Row(
        "Launch to a usable window",
        Timing(launch(OURS).seconds, None, 0),
        "a bare pyqtgraph window",
        launch(BARE).seconds,
        0.5,
    )


def reading():
    import pandas as pd
    from pyarrow import csv

    from algorithms.cache import forget_stages
    from algorithms.tables import TableSource, load_table

    for rows in SIZES:
        path = synthetic_csv(rows)
        source, repeats = TableSource.of(path), 1 if rows > 100_000 else 3
        ours = timed(lambda source=source: load_table(source), repeats, forget_stages)
        peer = timed(lambda path=path: pd.read_csv(path), repeats)
        floor = timed(lambda path=path: csv.read_csv(path), repeats)
        agrees = bool((ours.value.numbers("v7") == peer.value["v7"].to_numpy()).all())
        yield Row(
            f"Read a CSV, {rows:,} × 52",
            ours,
            "pandas",
            peer.seconds,
            2,
            agrees=agrees,
            note=f"Arrow's reader alone takes {floor.seconds:.2f} s.",
        )


def cancelling():
    from algorithms.errors import Cancelled
    from algorithms.tables import TableSource, load_table

    path = scratch() / "long.csv"
    frame = synthetic_log(26_000, 8)
    path.write_text(frame.to_csv(index=False) + 99 * frame.to_csv(index=False, header=False))
    source, waits = TableSource.of(path), []
    for delay in (0.05, 0.2, 0.4, 0.7, 1.0):
        moment = time.perf_counter() + delay

        def progress(fraction, phrase, moment=moment):
            if time.perf_counter() > moment:
                raise Cancelled

        try:
            load_table(source, progress)
        except Cancelled:
            waits.append(time.perf_counter() - moment)
            time.sleep(1)
    yield Row("Cancel while reading a CSV of 2.6 million rows", Timing(max(waits)), at_most=0.2)


def workbooks():
    import pandas as pd

    from algorithms.cache import forget_stages
    from algorithms.io.table_writing import write_table
    from algorithms.tables import TableSource, load_table

    for rows in SIZES[:2]:
        path = scratch() / "log.xlsx"
        write_table(synthetic_log(rows, 10), path)
        source = TableSource.of(path)
        ours = timed(lambda source=source: load_table(source), 3, forget_stages)
        peer = timed(lambda path=path: pd.read_excel(path, engine="calamine"), 3)
        agrees = bool((ours.value.numbers("v7") == peer.value["v7"].to_numpy()).all())
        yield Row(f"Read a workbook, {rows:,} × 12", ours, "pandas with calamine", peer.seconds, 1, agrees=agrees)


def exporting():
    from algorithms.io.table_writing import write_table

    frame, path = synthetic_log(100_000, 10), scratch() / "log.xlsx"
    ours, peer = timed(lambda: write_table(frame, path), 1), timed(lambda: frame.to_excel(path, engine="xlsxwriter"), 1)
    yield Row("Export a workbook, 100,000 × 12", ours, "pandas with XlsxWriter", peer.seconds)


def preparing_and_saving():
    import pandas as pd

    from algorithms.discriminant import Study
    from algorithms.tables import Derive, Join, Keep, TableSource, load_table
    from desktop_app.project import open_project, save_project

    tops = TableSource.of_frame(pd.DataFrame({"unit": [f"u{at}" for at in range(500)], "top": range(0, 100_000, 200)}))
    for rows in SIZES[1:]:
        source, folder = TableSource.of(synthetic_csv(rows)), scratch()
        load_table(source)
        prepared = source.then(
            Join(table=tops), Derive(name="r", formula="v1 / v2"), Keep(rule='unit <> "u3" and r > -9')
        )
        yield Row(f"Join tops, derive and filter, {rows:,} rows", timed(lambda table=prepared: load_table(table), 1))
        studies, path = {"discriminant": Study(table=prepared)}, folder / "a.footwall"
        yield Row(f"Save a project, {rows:,} × 52", timed(lambda s=studies, p=path: save_project(s, p), 1))
        yield Row(f"Open it, {rows:,} × 52", timed(lambda p=path: open_project(p, unpack_in=p.parent), 1))


def window():
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QTableView

    from algorithms.io.table_writing import write_table
    from benchmarks.window_timing import FRAME_SECONDS, GAP_SECONDS, frame_time, new_user, time_and_gap
    from tests.driving import LEFT

    folder = scratch()
    write_table(synthetic_log(100_000, 10), folder / "log.xlsx")
    files = {"a workbook of 100,000 × 12": folder / "log.xlsx", "a CSV of 200,000 × 52": synthetic_csv(200_000)}
    user = new_user()
    user.open_example("discriminant", "llobregat")

    def gap(name, act):
        whole, longest = time_and_gap(user, act)
        return Row(f"Longest gap: {name}", longest, at_most=GAP_SECONDS, note=f"{whole.seconds:.1f} s in all.")

    def sorting(name):
        user.view("data")
        header = user.find("prepared table", QTableView).horizontalHeader()
        place = QPoint(header.sectionViewportPosition(5) + 12, 8)
        clicks = (lambda: QTest.mouseClick(header.viewport(), LEFT, pos=place) for _ in range(21))
        frame = frame_time(clicks)
        user.settle()
        return Row(f"Frame: sorting {name}", frame, at_most=FRAME_SECONDS)

    yield sorting("the example's table")
    yield gap("a PDF report", lambda: _report(user, folder / "report.pdf"))
    for name, path in files.items():
        yield gap(
            f"importing {name}", lambda path=path: (user.window.open_paths([path]), user.settle(), user.accept_import())
        )
    yield sorting("200,000 rows")
    user.window.document.path = folder / "a.footwall"
    yield gap("saving that project", user.window.document.save)
    user.leave()


def _report(user, path):
    from desktop_app.report.child import report_in_child

    study = user.bench.study
    user.window.workspace.run("Report", lambda progress: report_in_child("discriminant", study, path, progress), str)


def demo():
    yield Row("`footwall demo`: every example and its report", timed_command("demo", "--out", scratch(), repeats=1))


JOBS = {
    job.__name__: job
    for job in (launching, reading, cancelling, workbooks, exporting, preparing_and_saving, window, demo)
}

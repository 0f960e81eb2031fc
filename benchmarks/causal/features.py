"""Each feature through the library and the command line, on synthetic tables of three sizes."""

from collections.abc import Iterator

from benchmarks.causal.synthetic import register
from benchmarks.harness import Row, timed, timed_command


def features() -> Iterator[Row]:
    from algorithms.causal import analyse
    from algorithms.causal.structure.scorer import start_compiling

    start_compiling(True).result()
    for rows, variables in ((2_000, 12), (20_000, 40), (200_000, 40)):
        yield from _features(analyse, rows, variables)


def _features(analyse, rows: int, variables: int) -> Iterator[Row]:
    from algorithms.causal import Case, Prediction, Study, export_network
    from algorithms.folders import own_folder
    from algorithms.io.networks import read_network
    from algorithms.tables import TableSource

    path, folder = register(rows, variables), own_folder("benchmarks")
    study = Study(table=TableSource.of(path), outcome="harm", resamples=0, prediction=Prediction(folds=0))
    size = f"{rows:,} x {variables}"
    # Each step finds the earlier ones cached, as it would in the window.
    for name, changes in {
        "Reading, learning and all events' factors": {},
        "100 resamples for the intervals": {"resamples": 100},
        "The test, 5 folds": {"prediction": Prediction()},
        "One case, with intervals": {"resamples": 100, "case": Case(row=1)},
        "Arc support, 20 resamples": {"arc_resamples": 20},
    }.items():
        yield Row(f"{name}, {size}", timed(lambda changes=changes: analyse(study.edit(**changes)), 1))
    result = analyse(study)

    def round_trip():
        export_network(result, folder / "network.bif")
        return read_network(folder / "network.bif")

    yield Row(f"Layout, writing and reading the network, {size}", timed(round_trip, 1))
    yield Row(
        f"`causal --out` with its report, {size}",
        timed_command("causal", path, "--outcome", "harm", "--out", folder / "out", repeats=1),
    )


def wide_table() -> Iterator[Row]:
    yield _whole_command(20_000, 200, at_most=10)


def million_rows() -> Iterator[Row]:
    yield _whole_command(1_000_000, 50, at_most=17)


def _whole_command(rows: int, variables: int, at_most: float) -> Row:
    from algorithms.causal.structure.scorer import start_compiling

    start_compiling(True).result()
    timing = timed_command("causal", register(rows, variables), "--outcome", "harm", repeats=1)
    return Row(f"`causal`, {rows:,} x {variables}, whole process", timing, at_most=at_most)

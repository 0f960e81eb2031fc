"""Structure learning. Times leave out reading the file, for every program, unless a row says otherwise."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, Timing, reference_folder, run_r, timed, timed_command

TABLES = ("alarm_20k.csv.gz", "hepar2_20k.csv.gz", "andes_20k.csv.gz")
_BNLEARN = """library(bnlearn); d <- read.csv(commandArgs(TRUE)[1], colClasses="factor", check.names=FALSE)
t <- system.time(g <- hc(d, score="bic"))[["elapsed"]]; cat(t, sprintf("%.4f", score(g, d, type="bic")))"""
_PYAGRUM = """import sys, pyagrum
learner = pyagrum.BNLearner(sys.argv[1])
learner.useScoreBIC(); learner.useGreedyHillClimbing(); learner.learnDAG()"""


def _ours(path: Path, **settings: object) -> Timing:
    """The value is the BIC."""
    from algorithms.causal import Learning, Study
    from algorithms.causal.data.records import records_of
    from algorithms.causal.structure.learning import learn_arcs
    from algorithms.causal.structure.model import model_of
    from algorithms.tables import TableSource

    study = Study(table=TableSource.of(path), learning=Learning(**settings))
    records, bic = records_of(study), model_of(study).scores["bic"]
    repeats = 15 if study.learning.search == "hill-climb" else 3
    return Timing(timed(lambda: learn_arcs.__wrapped__(records, study.learning, 0), repeats).seconds, bic)


def _peers(path: Path) -> dict[str, tuple[float, float]]:
    """Seconds and BIC. The table must be a plain CSV file."""
    import pyagrum

    from algorithms.causal import Study
    from algorithms.causal.structure.model import model_of
    from algorithms.tables import TableSource

    learner = pyagrum.BNLearner(str(path))
    learner.useScoreBIC()
    learner.useGreedyHillClimbing()
    timing = timed(learner.learnDAG, repeats=1)
    arcs = [tuple(map(learner.nameFromId, arc)) for arc in timing.value.arcs()]
    peers = {"pyAgrum": (timing.seconds, model_of(Study(table=TableSource.of(path), arcs=arcs)).scores["bic"])}
    if output := run_r(_BNLEARN, path):
        peers["bnlearn"] = tuple(map(float, output.split()))
    return peers


def _tables(names: tuple[str, ...], shuffled: bool) -> Iterator[tuple[str, Path]]:
    import pandas as pd

    from algorithms.folders import own_folder

    for name in names if (reference := reference_folder()) else ():
        frame, path = pd.read_csv(reference / "causal" / "tables" / name), own_folder("benchmarks") / "table.csv"
        (frame.sample(frac=1, axis=1, random_state=0) if shuffled else frame).to_csv(path, index=False)
        yield name.split("_")[0], path


def hill_climbing() -> Iterator[Row]:
    for name, path in _tables(TABLES, shuffled=False):
        climb, order, default = _ours(path, search="hill-climb"), _ours(path, restarts=0), _ours(path)
        peers = _peers(path)
        peer, best = min(peers, key=lambda it: peers[it][0]), max(bic for _, bic in peers.values())
        agrees = abs(climb.value - peers["bnlearn"][1]) < 0.01 if "bnlearn" in peers else None
        yield Row(f"Hill climbing, {name}, 20,000 rows", climb, peer, peers[peer][0], 20, agrees=agrees)
        yield Row(f"Order search before restarts, {name}", order, peer, peers[peer][0], 2, note=_against(order, best))
        yield Row(f"The same with restarts, {name}", default, at_most=order.seconds + 2, note=_against(default, best))
        if name == "alarm" and (seconds := _pgmpy(path)):
            yield Row("Hill climbing, alarm, 20,000 rows", climb, "pgmpy", seconds, 2)


def shuffled_columns() -> Iterator[Row]:
    for name, path in _tables(("breast_cancer_binarised.csv", *TABLES), shuffled=True):
        default, peers = _ours(path), _peers(path)
        yield Row(
            f"Default search, {name}, columns shuffled",
            default,
            note=_against(default, max(bic for _, bic in peers.values())),
        )


def _against(ours: Timing, best: float) -> str:
    return (
        f"BIC {ours.value:,.1f}; the peers' best is {best:,.1f}{'' if ours.value >= best - 0.01 else ' (**better**)'}."
    )


def _pgmpy(path: Path) -> float | None:
    import pandas as pd

    try:
        from pgmpy.estimators import HillClimbSearch
    except ImportError:
        return None
    frame = pd.read_csv(path).astype("category")
    return timed(lambda: HillClimbSearch(frame).estimate(scoring_method="bic-d", show_progress=False), 1).seconds


def command_line() -> Iterator[Row]:
    from benchmarks.causal.synthetic import register

    path = register(20_000, 150)
    ours = timed_command("causal", path, "--search", "hill-climb", "--json")
    peer = timed(lambda: subprocess.run([sys.executable, "-c", _PYAGRUM, path], check=True), repeats=1)
    note = f"{len(json.loads(ours.value)['arcs'])} arcs."
    yield Row("`causal --search hill-climb`, 20,000 x 150, whole process", ours, "pyAgrum", peer.seconds, 6, note=note)


def compiling() -> Iterator[Row]:
    script = "from algorithms.causal.structure.scorer import start_compiling; start_compiling(True).result()"
    with tempfile.TemporaryDirectory() as home:
        first, cached = (
            timed(
                lambda: subprocess.run(
                    [sys.executable, "-c", script], env={**os.environ, "FOOTWALL_HOME": home}, check=True
                ),
                1,
            )
            for _ in range(2)
        )
    yield Row("Compiling the search, whole process", first, at_most=10, note=f"{cached.seconds:.2f} s once cached.")

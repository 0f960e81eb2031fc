"""`python -m benchmarks [SUITE] [WORD]...` runs the jobs whose names hold a word, or all, and prints a table."""

import importlib
import os
import subprocess
import sys
import tempfile

from benchmarks.harness import Row

SUITES = ("discriminant", "prospectivity", "causal", "shared", "opening")


def line(row: Row) -> str:
    seconds = row.footwall.seconds
    ratio = row.peer_seconds / seconds if row.peer_seconds else None
    target = ""
    if row.at_most:
        target = f"{duration(row.at_most)}: {'met' if seconds <= row.at_most else '**missed**'}"
    elif row.times_faster and ratio:
        target = f"{row.times_faster:g}×: {'met' if ratio >= row.times_faster else '**missed**'}"
    peer = f"{row.peer}, {duration(row.peer_seconds)}" if row.peer_seconds else row.peer and f"{row.peer}: absent"
    agreement = {True: "Answers agree.", False: "**Answers differ.**", None: ""}[row.agrees]
    shown_ratio = "" if ratio is None else f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×"
    cells = row.job, duration(seconds), f"{row.footwall.megabytes:,.0f}", peer, shown_ratio, target
    return f"| {' | '.join(cells)} | {f'{agreement} {row.note}'.strip()} |"


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def main(words: list[str]) -> int:
    if words[:1] == ["--job"]:
        suite, job = words[1].split(".")
        for row in importlib.import_module(f"benchmarks.{suite}").JOBS[job]():
            print(line(row), flush=True)
        return 0
    failures = 0
    with tempfile.TemporaryDirectory() as home:
        screen = {} if "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"}
        environment = {**screen, **os.environ, "FOOTWALL_HOME": home}
        # An installed program has its compiled modules, as the peers do.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        print("| Job | Footwall | Peak MB | Peer | Ratio | Target | Note |\n|---|--:|--:|---|--:|---|---|", flush=True)
        for suite in SUITES:
            if any(word in SUITES for word in words) and suite not in words:
                continue
            for job in importlib.import_module(f"benchmarks.{suite}").JOBS:
                if all(word in SUITES for word in words) or any(word in job for word in words):
                    command = [sys.executable, "-m", "benchmarks", "--job", f"{suite}.{job}"]
                    failures += subprocess.run(command, env=environment).returncode != 0
    return 1 if failures else 0


sys.exit(main(sys.argv[1:]))

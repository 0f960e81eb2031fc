"""Timing tools. A job is a function, listed in its module's JOBS, that yields rows; each runs in its own process."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


def peak_megabytes() -> float:
    """The most memory that this process has held so far."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


@dataclass(frozen=True)
class Timing:
    seconds: float
    value: Any = None
    megabytes: float = field(default_factory=peak_megabytes)
    """Time Footwall before importing or running a peer, so that this is Footwall's own."""


@dataclass(frozen=True)
class Row:
    job: str
    footwall: Timing
    peer: str = ""
    peer_seconds: float | None = None
    times_faster: float | None = None
    """The target, as a ratio to the peer ..."""
    at_most: float | None = None
    """... or in seconds."""
    agrees: bool | None = None
    """Whether the answers agree, where the job is the same."""
    note: str = ""


def timed(work: Callable[[], Any], repeats: int = 3, before: Callable[[], object] = lambda: None) -> Timing:
    """The median of the runs. `before` runs untimed each time, to empty a cache for instance."""
    seconds, value = [], None
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        value = work()
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds), value)


def timed_command(*arguments: object, repeats: int = 3) -> Timing:
    """`footwall` as a whole process; the value is its output."""

    def run() -> tuple[str, float]:
        command = [sys.executable, "-m", "desktop_app", *map(str, arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{command} failed")
        return output, usage.ru_maxrss / 1e3

    timing = timed(run, repeats)
    return Timing(timing.seconds, *timing.value)


def run_r(script: str, *arguments: object) -> str | None:
    """An R script's output, or None when R or a package that it loads is absent."""
    if not (program := shutil.which("Rscript")):
        return None
    ran = subprocess.run([program, "-e", script, *map(str, arguments)], capture_output=True, text=True)
    if "there is no package called" in ran.stderr:
        return None
    ran.check_returncode()
    return ran.stdout


def reference_folder() -> Path | None:
    folder = os.environ.get("FOOTWALL_REFERENCE_DATA")
    return Path(folder) if folder else None

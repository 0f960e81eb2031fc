"""The prospectivity workbench's jobs."""

from collections.abc import Iterator
from importlib import import_module

from benchmarks.harness import Row


def _job(module: str, name: str):
    def run() -> Iterator[Row]:
        yield from getattr(import_module(f"{__name__}.{module}"), name)()

    return run


_JOBS = {
    "peers": ("tuning", "default_analysis", "scoring", "weights", "accuracy", "paper"),
    "evidence": ("filters", "kriging", "huge_polygon"),
    "nulls": ("false_alarms",),
    "features": ("vectors", "analysis", "command", "hundred_million"),
    "window": ("window_example", "window_large"),
}
JOBS = {name: _job(module, name) for module, names in _JOBS.items() for name in names}

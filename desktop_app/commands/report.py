"""The command through which the window has a report made."""

from pathlib import Path

from algorithms.study import method
from desktop_app.report.writing import write_report
from desktop_app.snapshots import read_snapshot


def report(snapshot: Path, target: Path) -> None:
    found = read_snapshot(snapshot)
    ((name, study),) = found.studies.items()
    write_report(name, method(name).analyse(study), [target], found.reports[name])

"""Having a second process make a report, because its figures need a GUI thread and the window's is in use."""

import os
import subprocess
import sys
import time
from pathlib import Path

import resources
from algorithms.errors import FootwallError
from algorithms.folders import own_folder
from algorithms.io.atomic import replacing, scratch_folder
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.settings import Settings
from desktop_app import language
from desktop_app.report_options import ReportOptions
from desktop_app.snapshots import Snapshot, write_snapshot

POLL_SECONDS = 0.05
USUAL_SECONDS = 4.0


def own_command() -> tuple[list[str], dict[str, str]]:
    """The command and environment that start this same Footwall."""
    if getattr(sys, "frozen", False):
        return [sys.executable], dict(os.environ)
    # -P keeps a stray ui.py in the current folder from being imported.
    return [sys.executable, "-P", "-m", "desktop_app"], {**os.environ, "PYTHONPATH": str(resources.FOLDER.parent)}


def report_in_child(
    method: str, study: Settings, path: Path, progress: Progress, options: ReportOptions | None = None
) -> None:
    options = options or ReportOptions()
    spoken = options.language or language.for_reports
    command, environment = own_command()
    with scratch_folder(own_folder("scratch")) as folder, replacing(path) as scratch:
        snapshot, log = Path(folder, "study.json"), Path(folder, "errors.txt")
        write_snapshot(snapshot, Snapshot({method: study}, {method: options}))
        with log.open("wb") as errors:
            child = subprocess.Popen(
                [*command, "report", str(snapshot), str(scratch), "--language", spoken],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env={**environment, "PYTHONIOENCODING": "utf-8"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        start = time.monotonic()
        try:
            while child.poll() is None:
                waited = time.monotonic() - start
                progress(waited / (waited + USUAL_SECONDS), tr("Making {name}", name=path.name))
                time.sleep(POLL_SECONDS)
        finally:
            child.kill()
            child.wait()
        if child.returncode:
            said = log.read_text(encoding="utf-8", errors="replace").strip().splitlines() or [
                tr("it stopped unexpectedly")
            ]
            raise FootwallError("The report was not made: {reason}", reason=said[-1].removeprefix("footwall: "))

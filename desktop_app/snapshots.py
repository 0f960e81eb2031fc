"""A project's settings without its data, for this machine only: quick to write, since the data are already kept."""

import json
from pathlib import Path
from typing import NamedTuple

from algorithms.errors import InputError
from algorithms.io.atomic import replacing
from desktop_app.project import Studies, manifest_of, reports_in, studies_in
from desktop_app.report_options import Reports


class Snapshot(NamedTuple):
    studies: Studies
    reports: Reports
    project: Path | None = None
    """The file that the work belongs to."""
    stamp: str = ""
    """That file's, when it was last read or saved."""


def write_snapshot(path: Path, snapshot: Snapshot) -> None:
    studies, reports, project, stamp = snapshot
    content = {**manifest_of(studies, reports), "project": project and str(project), "stamp": stamp}
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(content), encoding="utf-8")


def read_snapshot(path: Path) -> Snapshot:
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError("Cannot read '{path}': {error}.", path=path, error=error) from None
    project = Path(manifest["project"]) if manifest.get("project") else None
    return Snapshot(
        studies_in(manifest, path.name), reports_in(manifest, path.name), project, manifest.get("stamp", "")
    )

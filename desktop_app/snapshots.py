"""A project's settings without its data, for this machine only: quick to write, since the data are already kept."""

import json
from pathlib import Path

from algorithms.errors import InputError
from algorithms.io.atomic import replacing
from algorithms.settings import Settings
from desktop_app.project import Studies, manifest_of, studies_in


def write_snapshot(path: Path, studies: Studies, project: Path | None = None, stamp: str = "") -> None:
    with replacing(path) as scratch:
        scratch.write_text(
            json.dumps({**manifest_of(studies), "project": project and str(project), "stamp": stamp}), encoding="utf-8"
        )


def read_snapshot(path: Path) -> tuple[dict[str, Settings], Path | None, str]:
    """The studies, the project file that they belong to, and that file's stamp when it was last read or saved."""
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError("Cannot read '{path}': {error}.", path=path, error=error) from None
    project = Path(manifest["project"]) if manifest.get("project") else None
    return studies_in(manifest, path.name), project, manifest.get("stamp", "")

"""Footwall's own folders, the only places where it writes unasked."""

import os
from pathlib import Path

import platformdirs


def own_folder(name: str) -> Path:
    """A private folder under the user's data directory, or under FOOTWALL_HOME when that is set."""
    home = os.environ.get("FOOTWALL_HOME") or platformdirs.user_data_dir("Footwall", appauthor=False)
    folder = Path(home) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder

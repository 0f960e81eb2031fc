"""What changes in a discriminant study of an older format."""

from collections.abc import Callable
from typing import Any


def _as_classical(study: dict[str, Any]) -> None:
    """Format 1 knew only the classical procedure. Its saved transform and rule stay as they are."""
    for run in (study, *(pin["run"] for pin in study.get("pins", ()))):
        run["classical"] = True
        run.setdefault("variables", {}).setdefault("transform", "none")
        run.setdefault("classification", {}).setdefault("rule", "linear")


FROM_FORMAT_1: list[Callable[[dict[str, Any]], None]] = [_as_classical]

"""What changes in a prospectivity study of an older format."""

from collections.abc import Callable
from typing import Any


def keep_the_saved_map(study: dict[str, Any]) -> None:
    """Format 1 had no textures, coarser automatic cells, a whole belt for a target, and every target listed."""
    study.setdefault("model", {})["textures"] = False
    study.setdefault("ground", {})["coarse"] = True
    study.setdefault("targets", {}).update(spaced=False, most=None)
    study.setdefault("weights", {}).setdefault("rule", "studentised")
    study.setdefault("validation", {}).setdefault("repeats", 3)


FROM_FORMAT_1: list[Callable[[dict[str, Any]], None]] = [keep_the_saved_map]

"""What changes in a causal study of an older format."""

from collections.abc import Callable
from typing import Any

from desktop_app.migrations.gates import restore_gates


def keep_plain_columns(study: dict[str, Any]) -> None:
    """Format 1 cut at the mean and took the columns as they stood, and its saved states and arcs rest on that."""
    study.update(cut="mean", as_register=False)


FROM_FORMAT_1: list[Callable[[dict[str, Any]], None]] = [restore_gates, keep_plain_columns]

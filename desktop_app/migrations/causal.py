"""What changes in a causal study of an older format."""

from collections.abc import Callable
from typing import Any

from desktop_app.migrations.gates import restore_gates

FROM_FORMAT_1: list[Callable[[dict[str, Any]], None]] = [restore_gates]

"""What changes in a prospectivity study of an older format."""

from collections.abc import Callable
from typing import Any

FROM_FORMAT_1: list[Callable[[dict[str, Any]], None]] = []

"""The flags that say how to read and prepare a command's table."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from algorithms.tables import TableSource
from desktop_app.commands.analysis import add_flags

TableReader = Callable[[Path], TableSource]


def with_table_flags(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags. The command's `read_table` parameter gets a function that applies them to a path."""

    def taker(**flags: Any) -> Any:
        return command(read_table=TableSource.of, **flags)

    return add_flags(command, taker, without="read_table")

"""How large a table or a packed file may be."""

from collections.abc import Iterable

from algorithms.errors import LimitError

MOST_BYTES = 2_000_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 120_000_000
MOST_EXPANSION = 250
"""Real tables shrink to no less than this part of their size, so beyond FREE_BYTES a higher ratio is refused."""
FREE_BYTES = 50_000_000


def check_shape(name: str, rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > most_cells:
        raise LimitError(
            "'{name}' spans {rows:,} rows by {columns:,} columns. The limits are {most_rows:,} rows, "
            "{most_columns:,} columns and {most_cells:,} cells. Remove what is not needed, stray far cells too.",
            name=name,
            rows=rows,
            columns=columns,
            most_rows=MOST_ROWS,
            most_columns=MOST_COLUMNS,
            most_cells=most_cells,
        )


def check_size(name: str, stored: int, unpacked: Iterable[int], most: int = MOST_BYTES) -> None:
    total, allowed = sum(unpacked), min(most, max(FREE_BYTES, MOST_EXPANSION * stored))
    if total > allowed:
        raise LimitError(
            "'{name}' holds more than {allowed:,.0f} MB, the limit for a file of its size "
            "({most:,.0f} MB, and {times} times its packed size). Split it, or unpack it first.",
            name=name,
            allowed=allowed / 1e6,
            most=most / 1e6,
            times=MOST_EXPANSION,
        )

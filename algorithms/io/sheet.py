"""A file's cells as text, before any table has been found in them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Indices
from algorithms.errors import LimitError
from algorithms.notices import Notice

MOST_BYTES = 2_000_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 120_000_000
MOST_EXPANSION = 250
"""Real tables shrink to no less than this part of their size, so beyond FREE_BYTES a higher ratio is refused."""
FREE_BYTES = 50_000_000

Cells = Any
"""An Arrow array of strings, null where a cell is empty."""


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: list[Cells]
    names: list[str] | None = None
    """Given by formats that name their columns; `columns` then hold data only."""
    units: Mapping[str, str] = field(default_factory=dict)
    lengths: Indices | None = None
    """In delimited text, the number of cells on each line."""
    found: Mapping[str, Any] = field(default_factory=dict)
    """The encoding, separator or sheet that was used."""
    notices: tuple[Notice, ...] = ()


def text_cells(values: Any) -> Cells:
    """Any column as trimmed text; numbers keep every digit."""
    cells = values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values, from_pandas=True)
    cells = cells.cast(pa.string())
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    # As signed bytes, blanks and all that is not ASCII come before "!". Most columns hold neither.
    if np.frombuffer(cells.buffers()[2] or b"", np.int8).min(initial=127) < ord("!"):
        cells = pc.utf8_trim_whitespace(cells)
    empty = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells


def check_shape(name: str, rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > most_cells:
        raise LimitError(
            f"'{name}' spans {rows:,} rows by {columns:,} columns. The limits are {MOST_ROWS:,} rows, "
            f"{MOST_COLUMNS:,} columns and {most_cells:,} cells. Remove what is not needed, stray far cells too."
        )


def check_size(name: str, stored: int, unpacked: Iterable[int], most: int = MOST_BYTES) -> None:
    total, allowed = sum(unpacked), min(most, max(FREE_BYTES, MOST_EXPANSION * stored))
    if total > allowed:
        raise LimitError(
            f"'{name}' holds more than {allowed / 1e6:,.0f} MB, the limit for a file of its size "
            f"({most / 1e6:,.0f} MB, and {MOST_EXPANSION} times its packed size). Split it, or unpack it first."
        )

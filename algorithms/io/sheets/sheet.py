"""A file's cells as text, before any table has been found in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Indices
from algorithms.errors import InputError
from algorithms.names import find_name
from algorithms.notices import Notice
from algorithms.phrases import suggestion

Cells = Any
"""An Arrow array of strings, null where a cell is empty."""


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: list[Cells]
    names: list[str] | None = None
    """Given by formats that name their columns; `columns` then hold data only."""
    units: Mapping[str, str] = field(default_factory=dict)
    typed: frozenset[str] = frozenset()
    """Columns that the format stores as numbers, whose points are therefore decimal."""
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Columns whose classes have a stated order."""
    hidden: Sequence[int] = ()
    """The lines that a workbook hides, from 0."""
    lengths: Indices | None = None
    """In delimited text, the number of cells on each line."""
    found: Mapping[str, Any] = field(default_factory=dict)
    """The encoding, separator or sheet that was used."""
    notices: tuple[Notice, ...] = ()
    following: Sequence[Sheet] = ()
    """Other sheets of the workbook, whose rows go below this one's."""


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


def named_sheet(name: str, wanted: str, names: list[str]) -> str:
    if found := find_name(wanted, names):
        return found
    raise InputError("'{name}' has no sheet '{sheet}'. {hint}", name=name, sheet=wanted, hint=suggestion(wanted, names))

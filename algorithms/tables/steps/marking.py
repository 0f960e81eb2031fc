"""Leaving out or relabelling chosen samples, which are found again by their values if the file changes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Array, Indices
from algorithms.errors import InputError
from algorithms.io.sheets.sheet import text_cells
from algorithms.messages import plural
from algorithms.notices import note
from algorithms.tables.options import ReadOptions
from algorithms.tables.roles import counts_rows
from algorithms.tables.source import Mark
from algorithms.tables.steps.preparing import read_again
from algorithms.tables.table import Table


def marking(table: Table, positions: Indices, column: str | None = None, value: str = "") -> Mark:
    """The step that leaves these rows out or, with a column, sets it in them."""
    telling = tuple(name for name in table.columns if name != column and not counts_rows(table.frame[name]))
    prints = _fingerprints(table.frame[list(telling)].iloc[positions])
    samples = tuple(zip(table.frame.index[positions].tolist(), prints.tolist(), strict=True))
    return Mark(samples=samples, telling=telling, column=column, value=value)


def mark(table: Table, step: Mark, options: ReadOptions) -> Table:
    prints = pd.Series(_fingerprints(table.frame[[table.column(name) for name in step.telling]]), table.frame.index)
    rows, wanted = np.array(step.samples, dtype=np.int64).T
    in_place = prints.astype("Int64").reindex(rows).eq(wanted).fillna(False).to_numpy(dtype=bool)
    chosen = (
        prints.index.isin(rows[in_place]) | (prints.isin(wanted[~in_place]) & ~prints.duplicated(keep=False)).to_numpy()
    )
    if lost := len(rows) - int(chosen.sum()):
        text = plural(
            "{count} chosen sample is gone or has changed.", "{count:,} chosen samples are gone or have changed.", lost
        )
        table = table.noting(note(text))
    if step.column is not None:
        name = table.column(step.column)
        cells = pc.if_else(pa.array(chosen), pa.scalar(step.value or None, pa.string()), text_cells(table.frame[name]))
        return read_again(table, name, cells, options).noting(note(step.describe()))
    if chosen.all():
        raise InputError("That would leave out every sample.")
    return replace(table, frame=table.frame[~chosen]).noting(note(step.describe()))


def _fingerprints(frame: pd.DataFrame) -> Array:
    """Cut to the 53 bits that any JSON reader keeps."""
    return (pd.util.hash_pandas_object(frame, index=False).to_numpy() >> np.uint64(11)).astype(np.int64)

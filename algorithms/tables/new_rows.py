"""Preparing new rows as the rows of a model were prepared."""

from contextlib import suppress

from algorithms.errors import InputError
from algorithms.progress import Progress, silent
from algorithms.tables.loading import load_table
from algorithms.tables.source import DeclareMissing, Derive, TableSource


def prepared_like(training: TableSource, source: TableSource, progress: Progress = silent) -> TableSource:
    """With the training table's missing codes and formulas, but not its corrections, filters or joined labels."""
    for step in training.steps:
        if isinstance(step, DeclareMissing | Derive):
            # A step may name a column that the new rows lack. If the model needs its output, a notice says so.
            with suppress(InputError):
                load_table(source.then(step), progress)
                source = source.then(step)
    return source

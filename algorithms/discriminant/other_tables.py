"""Preparing a table of new or test samples as the training table was prepared."""

from contextlib import suppress

from algorithms.errors import InputError
from algorithms.progress import Progress, silent
from algorithms.tables import DeclareMissing, Derive, TableSource, load_table


def prepared_like(training: TableSource, source: TableSource, progress: Progress = silent) -> TableSource:
    """With the training table's missing codes and formulas, but not its corrections, filters or joined labels."""
    for step in training.steps:
        if isinstance(step, DeclareMissing | Derive):
            # A step may name a column that these samples lack. If the model needs its output, a notice says so.
            with suppress(InputError):
                load_table(source.then(step), progress)
                source = source.then(step)
    return source

"""From a table's source to the prepared table."""

from dataclasses import replace

from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.progress import Progress, part, silent
from algorithms.tables.joining import join
from algorithms.tables.preparing import correct, declare_missing, derive, keep
from algorithms.tables.reading import read_table
from algorithms.tables.source import Correct, DeclareMissing, Derive, Join, Keep, Step, TableSource
from algorithms.tables.table import Table


def load_table(source: TableSource, progress: Progress = silent) -> Table:
    """Read the files and carry out the steps, in order."""
    if source.steps:
        return _prepared(source, progress)
    return read_table(source.name, source.files, source.options, progress)


@stage
def _prepared(source: TableSource, progress: Progress) -> Table:
    table = load_table(source.edit(steps=()), part(progress, 0, 0.8))
    for done, step in enumerate(source.steps):
        progress(0.8 + 0.2 * done / len(source.steps), "Preparing the table")
        try:
            table = _apply(step, table, source, part(progress, 0.8, 1))
        except InputError as error:
            raise type(error)(f"Step {done + 1} ({step.describe()[:60]}): {error}") from None
    return replace(table, notices=tuple(dict.fromkeys(table.notices)))


def _apply(step: Step, table: Table, source: TableSource, progress: Progress) -> Table:
    match step:
        case Correct():
            return correct(table, step, source.options)
        case DeclareMissing():
            return declare_missing(table, step, source.options)
        case Keep():
            return keep(table, step)
        case Derive():
            return derive(table, step)
        case Join():
            return join(table, load_table(step.table, progress), step)

"""From a table's source to the prepared table."""

from dataclasses import replace

from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.tables.reading.reader import read_table
from algorithms.tables.source import Correct, Declare, DeclareMissing, Derive, Join, Keep, Mark, PickShows, TableSource
from algorithms.tables.steps.conforming import conformed
from algorithms.tables.steps.correcting import correct, correction
from algorithms.tables.steps.joining import join
from algorithms.tables.steps.marking import mark
from algorithms.tables.steps.preparing import declare, declare_missing, derive, keep
from algorithms.tables.steps.shows import pick_shows
from algorithms.tables.table import Table


def load_table(source: TableSource, progress: Progress = silent, *, like: TableSource | None = None) -> Table:
    """Read a table's files and carry out its steps, in order.

    Parameters
    ----------
    source : TableSource
        The files, how to read them, and the steps.
    progress : callable, optional
        Receives a fraction and a phrase.
    like : TableSource, optional
        Another table, whose column names and units this one takes, as new samples take the training table's.

    Returns
    -------
    Table
        Its `frame` is the caller's own to edit.

    Raises
    ------
    InputError
        If a file cannot be read without guessing, or a step cannot be carried out.

    Examples
    --------
    >>> from algorithms.tables import TableSource, load_table
    >>> table = load_table(TableSource.of_text("Hole;Au_ppm\\nA;<0,01\\nB;1,5"))
    >>> table.numbers("Au_ppm").tolist(), table.units["Au_ppm"], table.limits["Au_ppm"], table.role("Hole").value
    ([0.005, 1.5], 'ppm', 0.01, 'well')
    """
    if source.steps or like:
        return _prepared(source, like, progress).detached()
    return read_table(source.name, source.files, source.options, progress).detached()


def with_corrections_tied(source: TableSource, progress: Progress = silent) -> TableSource:
    """Corrections that know only their row, tied to the samples that stand there now."""
    for at, step in enumerate(source.steps):
        if isinstance(step, Correct) and not step.sample:
            table = load_table(source.edit(steps=source.steps[:at]), progress)
            tied = correction(table, step.row, step.column, step.value)
            if step.was in (None, tied.was):
                source = source.edit_at(f"steps.{at}", tied)
    return source


@stage
def _prepared(source: TableSource, like: TableSource | None, progress: Progress) -> Table:
    table = load_table(source.edit(steps=()), part(progress, 0, 0.8))
    for done, step in enumerate(source.steps):
        progress(0.8 + 0.2 * done / len(source.steps), tr("Preparing the table"))
        try:
            match step:
                case Correct():
                    table = correct(table, step, source.options)
                case Declare():
                    table = declare(table, step, source.options)
                case DeclareMissing():
                    table = declare_missing(table, step, source.options)
                case Keep():
                    table = keep(table, step)
                case Derive():
                    table = derive(table, step, _inputs_of(step, table, like))
                case Mark():
                    table = mark(table, step, source.options)
                case PickShows():
                    table = pick_shows(table, step)
                case Join():
                    table = join(table, load_table(step.table, part(progress, 0.8, 1)), step)
        except InputError as error:
            raise type(error)(
                tr("Step {number} ({step:.60}): {reason}"), number=done + 1, step=step.describe(), reason=error.message
            ) from None
    if like:
        table = conformed(table, load_table(like))
    return replace(table, notices=tuple(dict.fromkeys(table.notices)))


def _inputs_of(step: Derive, table: Table, like: TableSource | None) -> Table:
    """A formula that was written for the other table expects that table's units."""
    if like is None or step not in like.steps:
        return table
    return conformed(table, load_table(like.edit(steps=like.steps[: like.steps.index(step)])))

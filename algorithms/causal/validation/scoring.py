"""The probability of the event for each row of a table of new cases."""

from contextlib import suppress
from dataclasses import dataclass

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.data.counting import distinct_rows
from algorithms.causal.data.register import read_register
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.errors import InputError
from algorithms.network.elimination import Questions, conditional
from algorithms.notices import Notice, warning
from algorithms.phrases import quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import DeclareMissing, Derive, Table, TableSource, load_table


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    chances: Floats
    notices: tuple[Notice, ...]


@stage
def score_cases(
    model: FittedNetwork,
    source: TableSource,
    *,
    records: TableSource,
    outcome: int,
    event: tuple[int, ...],
    with_calendar: bool,
    progress: Progress = silent,
) -> Predictions:
    """Only what leads to the outcome is evidence, so a column that follows the event cannot give it away."""
    prepared = source
    for step in (step for step in records.steps if isinstance(step, DeclareMissing | Derive)):
        # A step may name a column that the new cases lack. If its output is needed, a notice says so.
        with suppress(InputError):
            load_table(prepared.then(step), part(progress, 0, 0.3))
            prepared = prepared.then(step)
    network, table = model.network, read_register(prepared, with_calendar, progress=part(progress, 0.3, 0.5)).table
    given, notices = np.full((len(network.names), len(table)), -1, dtype=np.int16), list(table.notices)
    for node in sorted(nx.ancestors(network.graph, outcome) & set(model.cases.codings)):
        if name := table.find(network.names[node]):
            coding = model.cases.codings[node]
            given[node], unseen = coding.apply(table, name)
            if unseen and not coding.is_grouped:
                notices.append(
                    warning(
                        "In the new cases, '{name}' holds {labels}, which the records never had. Those count as "
                        "unknown.",
                        name=name,
                        labels=quoted(unseen),
                    )
                )
    absent = [network.names[node] for node in network.parents[outcome] if not table.find(network.names[node])]
    if absent and (given < 0).all():
        raise InputError(
            "'{table}' has none of the columns that the prediction needs: {names}. Rename its columns.",
            table=table.name,
            names=quoted(absent),
        )
    if absent:
        notices.append(warning("The new cases lack {names}, which count as unknown.", names=quoted(absent)))
    distinct, which = distinct_rows(given)
    chances = conditional(network, outcome, Questions(distinct), part(progress, 0.5, 1))[list(event)].sum(axis=0)
    return Predictions(load_table(source), chances[which], tuple(notices))

"""The probability of the event for each row of a table of new cases."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.data.counting import distinct_rows
from algorithms.causal.data.placeholders import with_unticked
from algorithms.causal.data.register import with_calendar, with_kinds_by_name
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.errors import InputError
from algorithms.network.elimination import Questions, conditional
from algorithms.notices import Notice, warning
from algorithms.phrases import quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Table, TableSource, load_table
from algorithms.tables.new_rows import prepared_like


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
    as_register: bool,
    progress: Progress = silent,
) -> Predictions:
    """Only what leads to the outcome is evidence, so a column that follows the event cannot give it away."""
    assert model.records is not None
    records = records.edit(steps=(*records.steps, *model.records.register.blanked))
    network, table = model.network, load_table(prepared_like(records, source, part(progress, 0, 0.5)))
    if as_register:
        table = with_kinds_by_name(with_calendar(with_unticked(table, model.records.register.ticks))[0])[0]
    given, notices = np.full((len(network.names), len(table)), -1, dtype=np.int16), list(load_table(source).notices)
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

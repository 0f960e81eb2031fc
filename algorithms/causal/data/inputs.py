"""What a study has to choose from, which is known even when it cannot be analysed yet."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.data.columns import CodedColumn, columns_of
from algorithms.causal.data.given import given_network
from algorithms.causal.data.register import Register, register_of
from algorithms.causal.study import Study
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.tables import Table, load_table

BINS = 40


@dataclass(frozen=True, eq=False)
class Inputs:
    study: Study
    table: Table | None
    columns: dict[str, CodedColumn]
    outcomes: dict[str, tuple[str, ...]]
    """What could be the outcome, with its states."""
    histograms: dict[str, tuple[Floats, Floats]]
    """Counts and edges, for the columns of numbers."""


def inputs_of(study: Study, progress: Progress = silent) -> Inputs:
    columns, given = columns_of(study, progress), given_network(study)
    if given:
        outcomes = dict(zip(given.names, given.states, strict=True))
    else:
        outcomes = {name: column.coding.states for name, column in columns.items() if column.coding}
    outcomes |= {node.name: node.states for node in study.nodes if given or node.name not in outcomes}
    if study.table is None:
        return Inputs(study=study, table=None, columns=columns, outcomes=outcomes, histograms={})
    return Inputs(
        study=study,
        table=load_table(study.table),
        columns=columns,
        outcomes=outcomes,
        histograms=_histograms(register_of(study), progress),
    )


@stage
def _histograms(register: Register, progress: Progress) -> dict[str, tuple[Floats, Floats]]:
    histograms = {}
    for name, values in register.table.frame.select_dtypes(float).items():
        progress(1, tr("Looking at the columns"))
        present = values.to_numpy()[np.isfinite(values.to_numpy())]
        if len(present) and (span := np.ptp(present)) > 1e-9 * np.abs(present).max():
            # Whole numbers need bins of a whole width, or some would hold one value more than their neighbours.
            width = np.ceil((span + 1) / BINS) if np.all(present == np.round(present)) else span / (BINS - 1)
            edges = present.min() + width * np.arange(int(span / width) + 2)
            counts = np.histogram(present, len(edges) - 1, (edges[0], edges[-1]))[0]
            histograms[str(name)] = counts.astype(float), edges
    return histograms

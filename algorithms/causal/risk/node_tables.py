"""A node's table as rows and columns."""

import numpy as np
import pandas as pd

from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.messages import tr


def table_frame(model: FittedNetwork, node: int) -> pd.DataFrame:
    """A node's table, a row for each combination of parents: their states, then P(state), then the counts."""
    network = model.network
    table, states = network.tables[node], network.states[node]
    places = np.indices(table.shape[:-1], dtype=np.int16).reshape(table.ndim - 1, table.size // len(states))
    headings = [network.names[parent] for parent in network.parents[node]] + [f"P({state})" for state in states]
    columns: list[object] = [
        pd.Categorical.from_codes(place, pd.Index(network.states[parent]))
        for parent, place in zip(network.parents[node], places, strict=True)
    ]
    columns += list(table.reshape(-1, len(states)).T)
    if (counts := model.rows_behind(node)) is not None:
        headings += [tr("Rows: {state}", state=state) for state in states]
        columns += list(counts.reshape(-1, len(states)).T.astype(int))
    return pd.DataFrame(dict(enumerate(columns))).set_axis(headings, axis=1)

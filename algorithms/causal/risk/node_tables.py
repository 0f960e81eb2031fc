"""A node's table, or its gate's parameters, as rows and columns to edit."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.errors import InputError
from algorithms.messages import heading, tr
from algorithms.network.gates import Gate
from algorithms.network.graph import Network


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


def parameter_frame(network: Network, node: int) -> pd.DataFrame:
    """A noisy gate's strengths and its leak: a row for each input, or with noisy-MAX for each state of each."""
    gate, rows = network.gates[node], []
    names = network.states[node][:-1] if gate.kind == "noisy-max" else (network.states[node][-gate.on_last],)
    for at, row in _parameter_rows(network, node):
        if at < 0:
            label, chances = tr("Leak"), gate.leak
        else:
            parent = network.parents[node][at]
            state = network.states[parent][row - gate.on_last]
            label, chances = f"{network.names[parent]} = {state}", gate.strength(at)[row * len(names) :]
        rows.append((label, *[*chances, *[0.0] * len(names)][: len(names)]))
    headings = [f"P({name})" for name in names] if gate.kind == "noisy-max" else [heading("Strength")]
    return pd.DataFrame(rows, columns=[heading("Input"), *headings])


def with_parameters(network: Network, node: int, frame: pd.DataFrame) -> Gate:
    """The gate that an edited `parameter_frame` describes."""
    chances, owners = frame.iloc[:, 1:].to_numpy(float), np.array([at for at, _ in _parameter_rows(network, node)])
    if chances.sum(axis=1).max() > 1 + 1e-9:
        raise InputError("A row of strengths may add up to 1 at most. The last state takes the rest.")
    strengths = [chances[owners == at].ravel().tolist() for at in range(len(network.parents[node]))]
    return network.gates[node].edit(strengths=strengths, leak=chances[-1].tolist())


def _parameter_rows(network: Network, node: int) -> list[tuple[int, int]]:
    graded = network.gates[node].kind == "noisy-max"
    sizes = network.shape(node)[:-1]
    return [*((at, row) for at, size in enumerate(sizes) for row in range(size if graded else 1)), (-1, 0)]


def probability_in(text: str) -> float:
    """As people type one: 0.25, 0,25, 25 %, 1e-3 or 1/400."""
    top, slash, bottom = text.replace(",", ".").replace("%", "").partition("/")
    try:
        value = float(top) / (float(bottom) if slash else 1) / (100 if "%" in text else 1)
    except ValueError, ZeroDivisionError:
        raise InputError("'{text}' is not a probability. Type a number such as 0.25, or 25 %.", text=text) from None
    if not 0 <= value <= 1:
        raise InputError("A probability lies between 0 and 1, and {value:g} does not. Type 0.25 or 25 %.", value=value)
    return value


@dataclass
class DraftRow:
    """A row that is being typed. It is put to use only when it adds up to 1."""

    chances: list[float]
    typed: set[int] = field(default_factory=set)

    @property
    def is_whole(self) -> bool:
        return abs(sum(self.chances) - 1) <= 1e-9

    def completed(self) -> list[float]:
        """What was not typed makes up the rest, in its present proportions."""
        chances, free = np.array(self.chances), ~np.isin(np.arange(len(self.chances)), list(self.typed))
        rest = 1 - chances[~free].sum()
        if rest < -1e-9 or not free.any():
            raise InputError("What was typed leaves nothing to complete. Correct it, or normalise the row.")
        shares = chances * free if chances[free].any() else free
        return list(np.where(free, max(rest, 0) * shares / shares.sum(), chances).tolist())

    def normalised(self) -> list[float]:
        if not (total := sum(self.chances)):
            raise InputError("A row of zeros cannot be normalised. Type a probability first.")
        return [chance / total for chance in self.chances]

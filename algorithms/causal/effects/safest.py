"""Picking a cause's safest state, with an interval that allows for having picked it."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from algorithms.arrays import Codes, Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.causal.data.counting import tally
from algorithms.causal.data.placeholders import says_nothing
from algorithms.causal.data.records import Records
from algorithms.causal.data.states import Coding
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.fitting import Fit
from algorithms.messages import tr
from algorithms.network.elimination import Questions, conditional
from algorithms.network.graph import Network
from algorithms.network.triangulation import as_set, plan_elimination
from algorithms.progress import Progress, during, silent

EVENTS_TO_ADMIT = 10
"""A state may be called the safest if, at the overall rate, its rows would hold this many events."""
EVENTS_TO_RESAMPLE = 5
"""Resampling cannot draw events that are not there, so a state with fewer gets exact limits."""
ROWS_TO_BLAME = 10
FEWEST_RESAMPLES = 30
MOST_RESAMPLED_ENTRIES = 30_000_000
MOST_WORK = 40_000_000
"""Table entries handled for one cause's resamples."""

Range = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Resamples:
    count: int
    tables: dict[int, Floats]
    """A stack of refitted tables for the outcome and each of its counted ancestors."""
    outcome_rows: Floats
    """(resamples, combinations of the direct factors): the rows drawn."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the records hold on one column's states."""

    rows: Floats
    events: float
    variance_inflation: float
    expected: Floats
    """The events that each state's rows would hold if the state made no difference."""
    named: Flags
    """False for a state such as 'not applicable'."""

    @property
    def admitted(self) -> Indices:
        enough = self.rows * self.events / self.rows.sum() >= EVENTS_TO_ADMIT
        enough |= self.rows == self.rows.max()
        return np.flatnonzero(enough & self.named if np.sum(enough & self.named) > 1 else enough)

    def log_left(self, shares: Floats) -> Floats:
        """The logarithm of the share of events that is left, on which scale the errors are near normal."""
        return np.asarray(np.log(np.maximum(1 - shares, 0) + 0.5 / self.events))

    def spread(self, shares: Floats, resampled: Floats) -> Floats:
        """(resamples, states): the errors on that scale."""
        return np.asarray((self.log_left(resampled) - self.log_left(shares)) * np.sqrt(self.variance_inflation))

    def pick(self, shares: Floats, errors: Floats | None) -> tuple[int, Range | None]:
        """The state whose avoidable share has the highest lower bound, the bounds holding for all states at once."""
        states = self.admitted
        left = self.log_left(shares)[states]
        if errors is None:
            # With no resamples, the count of events that a state would hold stands in for its error.
            rough = np.sqrt(np.maximum(self.rows.sum() / self.rows[states] - 1, 0) / (self.events * np.exp(left)))
            return int(states[np.argmin(left + 2 * rough)]), None
        expected = np.maximum(self.expected[states], 1e-9) / self.variance_inflation
        held = np.maximum(1 - shares[states], 0) * expected
        lows, highs = 1 - poisson_limits(held, len(states))[::-1] / expected
        if (enough := held >= EVENTS_TO_RESAMPLE).any():
            errors = errors[:, states[enough]]
            spread = np.maximum(np.sqrt(np.mean(errors**2, axis=0)), 1e-12)
            reach = spread * np.quantile(np.max(np.abs(errors) / spread, axis=1), 0.95, method="weibull")
            lows[enough], highs[enough] = 1 + 0.5 / self.events - np.exp(left[enough] + np.array([reach, -reach]))
        best = int(np.argmax(lows))
        return int(states[best]), (float(lows[best]), min(float(highs[best]), 1.0))

    def harmful(self, shares: Floats, safest: int) -> int:
        """The state whose rate has the highest lower bound, so that a few unlucky rows do not take the blame."""
        expected = np.maximum(self.expected, 1e-9)
        bounds = np.maximum(np.sqrt(np.maximum(1 - shares, 0) * expected) - 1, 0) ** 2 / expected
        others = [state for state in range(len(shares)) if state != safest] or [safest]
        worse = [state for state in others if shares[state] < min(shares[safest], 0)] or others
        blamed = [state for state in worse if self.named[state] and self.rows[state] >= ROWS_TO_BLAME] or worse
        return max(blamed, key=lambda state: (bounds[state], -shares[state]))


def poisson_limits(events: Floats, choices: int) -> Floats:
    """(2, ...): exact 95 % limits on a count (Garwood 1936), widened for having picked among `choices`."""
    from scipy.special import gammaincinv  # Slow to load, and a network with no outcome does without.

    tail = 0.05 / max(choices, 2)
    return np.array([gammaincinv(np.maximum(events, 1e-9), tail), gammaincinv(events + 1, 1 - tail)])


def evidence_on(model: FittedNetwork, node: int, outcome: int, event: tuple[int, ...]) -> Evidence | None:
    records = model.records
    if records is None or max(node, outcome) >= len(records.names):
        return None
    events = float(records.counts([outcome])[list(event)].sum())
    rows = exposure = records.counts([node])
    if model.is_counted(outcome) and node in (parents := model.network.parents[outcome]):
        # A state whose rows are safe for other reasons says less than their number suggests.
        rates = np.moveaxis(model.network.tables[outcome][..., list(event)].sum(axis=-1), parents.index(node), -1)
        counts = np.moveaxis(model.fits[outcome].counts.sum(axis=-1), parents.index(node), -1)
        exposure = (rates @ rows).ravel() @ counts.reshape(-1, len(rows))
    return Evidence(
        rows=rows,
        events=max(events, 1e-9),
        variance_inflation=records.variance_inflation(node),
        expected=events * exposure / max(exposure.sum(), 1e-300),
        named=np.array([not says_nothing(label) for label in _main_labels(records.codings[node])]),
    )


def _main_labels(coding: Coding) -> list[str]:
    """A group is judged by its commonest label."""
    if not coding.is_grouped:
        return list(coding.states)
    rows = dict(zip(coding.originals, coding.original_rows, strict=True))
    return [max(labels, key=rows.__getitem__, default="") for labels in coding.members.values()]


def combinations_of(model: FittedNetwork, outcome: int) -> tuple[Indices, Floats]:
    """The combinations of the direct factors that occur, as places in the flattened table, and their rows."""
    rows = model.fits[outcome].counts.sum(axis=-1).ravel()
    return np.flatnonzero(rows), rows[rows > 0]


@stage
def resampled_tables(
    model: FittedNetwork, outcome: int, resamples: int, seed: int, progress: Progress = silent
) -> Resamples | None:
    """The bootstrap, with the graph held."""
    network, records, random = model.network, model.records, np.random.default_rng(seed)
    if records is None or resamples < 2 or not model.is_counted(outcome) or not network.parents[outcome]:
        return None
    fits = {node: model.fits[node] for node in _upstream(network, outcome) if model.is_counted(node)}
    size = sum(fit.counts.size for fit in fits.values())
    count = min(resamples, max(FEWEST_RESAMPLES, MOST_RESAMPLED_ENTRIES // size))
    tables, combinations = {}, combinations_of(model, outcome)[0]
    for done, (node, fit) in enumerate(fits.items()):
        report = during(progress, done / len(fits), tr("Resampling for the intervals"))
        counts = resampled_counts(records, fit, count, random)
        tables[node] = refitted(fit, counts, report)
        if node == outcome:
            rows = counts.sum(axis=-1).reshape(count, -1)[:, combinations]
    return Resamples(count, tables, rows)


def resampled_counts(records: Records, fit: Fit, count: int, random: np.random.Generator) -> Floats:
    """A stack of one family's counts. The likelihood parts by family, so each can be drawn without the others."""
    filled = np.flatnonzero(fit.counts)
    rows, scale = fit.counts.ravel()[filled], np.ones(len(filled))
    if records.weights is not None:
        # A cell's weighted rows vary as so many equal ones would (Kish 1965).
        scale = tally(records.training, fit.members, records.sizes, records.weights**2).ravel()[filled] / rows
    equal = rows / scale
    counts = np.zeros((count, fit.counts.size))
    counts[:, filled] = random.multinomial(max(round(equal.sum()), 1), equal / equal.sum(), count) * scale
    return counts.reshape(count, *fit.counts.shape)


def refitted(fit: Fit, counts: Floats, progress: Progress) -> Floats:
    """The table for each of a stack of counts."""
    tables = np.empty(counts.shape)
    for version, drawn in enumerate(counts):
        progress(0, "")
        tables[version] = fit.on(drawn).table()
    return tables


def question_cost(network: Network, outcome: int) -> int:
    """The table entries that one question about the outcome takes when nothing is known."""
    scopes = tuple(as_set([*network.parents[node], node]) for node in _upstream(network, outcome))
    return sum(plan_elimination(scopes, network.sizes).entries)


def forced_rates(
    network: Network,
    node: int,
    outcome: int,
    event: tuple[int, ...],
    *,
    resamples: Resamples | None = None,
    progress: Progress = silent,
) -> Floats:
    """(versions, states): P(event | do(state)), on the network's own tables or on each resample's."""
    size, versions = network.sizes[node], 1
    if resamples:
        versions = min(resamples.count, max(FEWEST_RESAMPLES, MOST_WORK // (size * question_cost(network, outcome))))
    given: Codes = np.full((len(network.names), versions * size), -1, dtype=np.int16)
    given[node] = np.tile(np.arange(size), versions)
    questions = Questions(
        given, given >= 0, resamples.tables if resamples else {}, np.repeat(np.arange(versions), size)
    )
    return np.asarray(conditional(network, outcome, questions, progress)[list(event)].sum(axis=0).reshape(-1, size))


def event_rates(
    network: Network, outcome: int, event: tuple[int, ...], tables: dict[int, Floats], versions: int, progress: Progress
) -> Floats:
    """P(event) with each version of the stacked tables."""
    nothing = np.full((len(network.names), versions), -1, dtype=np.int16)
    chances = conditional(network, outcome, Questions(nothing, None, tables, np.arange(versions)), progress)
    return np.asarray(chances[list(event)].sum(axis=0))


@stage
def resampled_total_shares(
    model: FittedNetwork, node: int, outcome: int, event: tuple[int, ...], resamples: Resamples, progress: Progress
) -> Floats:
    """(resamples, states): the share of events avoided by all paths if every case had the state."""
    rates = forced_rates(model.network, node, outcome, event, resamples=resamples, progress=progress)
    return np.asarray(1 - rates / resampled_rates(model, outcome, event, resamples, progress)[: len(rates), None])


@stage
def resampled_rates(
    model: FittedNetwork, outcome: int, event: tuple[int, ...], resamples: Resamples, progress: Progress
) -> Floats:
    return event_rates(model.network, outcome, event, resamples.tables, resamples.count, progress)


def _upstream(network: Network, outcome: int) -> list[int]:
    return sorted({outcome, *nx.ancestors(network.graph, outcome)})

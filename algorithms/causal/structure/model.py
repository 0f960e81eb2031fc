"""From a study to its network: learned from records, read from a file, typed, or a mixture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.data.cases import Cases, cases_by_name, cases_of_records, no_cases
from algorithms.causal.data.columns import CodedColumn, columns_of
from algorithms.causal.data.counting import tally
from algorithms.causal.data.given import given_arcs, given_network
from algorithms.causal.data.records import Records, records_of
from algorithms.causal.structure.constraints import constraints_of
from algorithms.causal.structure.directions import Link, Parents, undecided_arcs
from algorithms.causal.structure.fitting import Fit, fit_family
from algorithms.causal.structure.learning import form_score, learn_arcs
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.causal.study import Learning, Node, Reading, Study
from algorithms.messages import tr
from algorithms.network.graph import Arc, Network, check_size, refuse_cycles
from algorithms.notices import Notice, warning
from algorithms.phrases import listed, quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Table, load_table


@dataclass(frozen=True, eq=False)
class FittedNetwork:
    network: Network
    cases: Cases
    records: Records | None = None
    """Set when the tables are counted. Its variables are the network's first nodes."""
    fits: Mapping[int, Fit] = field(default_factory=dict)
    typed: frozenset[int] = frozenset()
    """Nodes whose tables stand in place of counted ones."""
    undecided: frozenset[Link] = frozenset()
    scores: Mapping[str, float] = field(default_factory=dict)
    """BIC and the chosen score, over the arcs between columns."""
    notices: tuple[Notice, ...] = ()

    def is_counted(self, node: int) -> bool:
        return (
            node in self.fits and node not in self.typed and self.fits[node].members[:-1] == self.network.parents[node]
        )

    def rows_behind(self, node: int) -> Floats | None:
        """The family's counts in the rows that have all its cells."""
        if self.records is None or not self.is_counted(node):
            return None
        return tally(self.records.codes, self.fits[node].members, self.records.sizes)

    def redirected(self, parents: Parents) -> Network:
        """The network with some undecided arcs turned round."""
        assert self.records is not None
        tables = list(self.network.tables)
        for node, given in enumerate(parents):
            if given != self.network.parents[node]:
                counts = tally(self.records.training, (*given, node), self.records.sizes)
                tables[node] = Fit((*given, node), counts, self.fits[node].prior_rows).table()
        return replace(self.network, parents=parents, tables=tuple(tables))


def model_of(study: Study, progress: Progress = silent) -> FittedNetwork:
    given, listed_arcs = given_network(study), given_arcs(study)
    if given or study.table is None:
        table, columns = load_table(study.table, progress) if study.table else None, columns_of(study, progress)
        return _expert_model(given, study.nodes, study.arcs, table, tuple(columns.values()))
    records = records_of(study, frozenset(name for arc in listed_arcs or () for name in arc), part(progress, 0, 0.2))
    learning, arcs = _spelled_as_in(study.learning, load_table(study.table), study.nodes), study.arcs
    if arcs is None and (arcs := listed_arcs) is None:
        arcs = learn_arcs(records, learning, study.seed, part(progress, 0.2, 0.9))
        arcs += _typed_arcs(study, records, arcs)
    return _counted_model(
        records,
        arcs=arcs,
        nodes=study.nodes,
        learning=learning,
        reading=study.reading,
        learned=listed_arcs is None,
        progress=part(progress, 0.9, 1),
    )


def _spelled_as_in(learning: Learning, table: Table, nodes: Sequence[Node]) -> Learning:
    typed = {node.name for node in nodes}

    def spelled(arcs: tuple[Arc, ...]) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(name if name in typed else table.find(name) or name for name in arc) for arc in arcs)

    return learning.edit(required=spelled(learning.required), forbidden=spelled(learning.forbidden))


def _typed_arcs(study: Study, records: Records, learned: tuple[Arc, ...]) -> tuple[Arc, ...]:
    """The arcs of added nodes, which the search knows nothing of."""
    added = {node.name for node in study.nodes} - set(records.names)
    arcs = [(parent, node.name) for node in study.nodes for parent, _ in node.parents if node.name in added]
    arcs += [arc for arc in study.learning.required if added & set(arc)]
    return tuple(arc for arc in dict.fromkeys(arcs) if arc not in (*learned, *study.learning.forbidden))


@stage
def _expert_model(
    given: Network | None,
    nodes: tuple[Node, ...],
    arcs: tuple[Arc, ...] | None,
    table: Table | None,
    columns: tuple[CodedColumn, ...],
) -> FittedNetwork:
    definitions = {name: Definition.in_network(given, at) for at, name in enumerate(given.names)} if given else {}
    definitions |= {node.name: Definition.of_node(node) for node in nodes}
    if arcs is None:
        arcs = tuple((parent, name) for name, known in definitions.items() for parent, _ in known.family[:-1])
    states = {name: known.family[-1][1] for name, known in definitions.items()}
    parents, notices = _parents(states, arcs)
    network = _network(states, parents, definitions, given)
    cases = cases_by_name(network, table, {column.name: column for column in columns}) if table else no_cases(network)
    read = (*(given.notices if given else ()), *(table.notices if table else ()))
    return FittedNetwork(network, cases, notices=(*read, *notices, *cases.notices))


@stage
def _counted_model(
    records: Records,
    arcs: tuple[Arc, ...],
    nodes: tuple[Node, ...],
    learning: Learning,
    reading: Reading,
    learned: bool,
    progress: Progress,
) -> FittedNetwork:
    states = {name: coding.states for name, coding in zip(records.names, records.codings, strict=True)}
    typed = {
        node.name: Definition.of_node(node)
        for node in nodes
        if set(states.get(node.name, node.states)) == set(node.states)
    }
    outdated = [node.name for node in nodes if node.name not in typed]
    states |= {name: known.family[-1][1] for name, known in typed.items() if name not in states}
    parents, notices = _parents(states, arcs)
    names, fits, definitions, columns = list(states), {}, {}, len(records.names)
    for node, name in enumerate(records.names):
        progress(node / columns, tr("Counting"))
        members = [*(parent for parent in parents[node] if parent < columns), node]
        form = learning.outcome_table if node == records.outcome else "full"
        fits[node] = fit_family(
            members, tally(records.training, members, records.sizes), reading, form, form_score(learning)
        )
        definitions[name] = Definition([(names[at], states[names[at]]) for at in members], fits[node].table())
    network = _network(states, parents, definitions | typed, None)
    if outdated:
        notices.append(
            warning(
                "The states of {outdated} have changed, so the counts replace the typed table.",
                outdated=quoted(outdated),
            )
        )
    if idle := [
        name for at, name in enumerate(records.names) if name not in typed and len(fits[at].members) <= len(parents[at])
    ]:
        notices.append(
            warning(
                "An added node has no records, so its arc does nothing until you edit the table of {idle}.",
                idle=quoted(idle),
            )
        )
    scores = {score: sum(fit.score(score) for fit in fits.values()) for score in dict.fromkeys(("bic", learning.score))}
    model = FittedNetwork(
        network=network,
        cases=cases_of_records(network, records),
        records=records,
        fits=fits,
        typed=frozenset(map(names.index, typed)),
        scores=dict(scores.items()),
        notices=(*records.notices, *notices),
    )
    return replace(model, undecided=_undecided(model, records, learning)) if learned else model


def _undecided(model: FittedNetwork, records: Records, learning: Learning) -> frozenset[Link]:
    constraints, count = constraints_of(records, learning), len(model.network.names)
    reversible = np.pad(constraints.allowed & ~constraints.required.T, (0, count - len(records.names)))
    settled = [node for node in range(count) if not model.is_counted(node) or model.fits[node].additive]
    reversible[settled] = reversible[:, settled] = False
    return undecided_arcs(model.network.parents, reversible)


def _parents(states: Mapping[str, tuple[str, ...]], arcs: Sequence[Arc]) -> tuple[Parents, list[Notice]]:
    number = {name: node for node, name in enumerate(states)}
    parents: dict[str, list[str]] = {name: [] for name in states}
    loose = []
    for tail, head in dict.fromkeys(arcs):
        if tail in number and head in number:
            parents[head].append(tail)
        else:
            loose.append(f"{tail} → {head}")
    refuse_cycles((tail, head) for head, given in parents.items() for tail in given)
    check_size({name: [len(states[member]) for member in (*given, name)] for name, given in parents.items()})
    notices = (
        [warning("Arcs left out, because one of their nodes is not in use: {loose}.", loose=listed(loose))]
        if loose
        else []
    )
    return tuple(tuple(number[parent] for parent in given) for given in parents.values()), notices


def _network(
    states: Mapping[str, tuple[str, ...]],
    parents: Parents,
    definitions: Mapping[str, Definition],
    given: Network | None,
) -> Network:
    items = list(states.items())
    tables = (
        definitions[name].conformed([items[at] for at in (*parents[node], node)]).table
        for node, name in enumerate(states)
    )
    return Network(
        names=tuple(states),
        states=tuple(states.values()),
        parents=parents,
        tables=tuple(tables),
        positions=given.positions if given else {},
    )

"""From a study to its network, and the network that is counted from records."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.cache import stage
from algorithms.causal.data.cases import cases_of_records
from algorithms.causal.data.given import given_arcs
from algorithms.causal.data.records import Records, records_of
from algorithms.causal.expert import Node
from algorithms.causal.structure.assembly import network_of, parents_of
from algorithms.causal.structure.constraints import constraints_of
from algorithms.causal.structure.directions import Link, undecided_arcs
from algorithms.causal.structure.expert_model import expert_model
from algorithms.causal.structure.factors import form_score
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.fitting import fit_family
from algorithms.causal.structure.learning import learn_arcs
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.causal.study import Learning, Reading, Study
from algorithms.messages import plural, tr
from algorithms.network.graph import Arc
from algorithms.notices import note, warning
from algorithms.phrases import quoted
from algorithms.progress import Progress, part, silent
from algorithms.tables import Table


def model_of(study: Study, progress: Progress = silent) -> FittedNetwork:
    if study.is_experts or study.table is None:
        return expert_model(study, progress)
    listed_arcs = given_arcs(study)
    records = records_of(study, frozenset(name for arc in listed_arcs or () for name in arc), part(progress, 0, 0.2))
    learning, arcs = _spelled_as_in(study.learning, records.register.table, study.nodes), study.arcs
    dropped = 0
    if arcs is None and (arcs := listed_arcs) is None:
        arcs, dropped = learn_arcs(records, learning, study.seed, part(progress, 0.2, 0.9))
        arcs += _typed_arcs(study, records, arcs)
    return _counted_model(
        records,
        arcs=arcs,
        nodes=study.nodes,
        learning=learning,
        reading=study.reading,
        learned=listed_arcs is None,
        dropped=dropped,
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
def _counted_model(
    records: Records,
    arcs: tuple[Arc, ...],
    nodes: tuple[Node, ...],
    learning: Learning,
    reading: Reading,
    learned: bool,
    dropped: int,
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
    parents, notices = parents_of(states, arcs)
    names, fits, definitions, columns = list(states), {}, {}, len(records.names)
    for node, name in enumerate(records.names):
        progress(node / columns, tr("Counting"))
        members = [*(parent for parent in parents[node] if parent < columns), node]
        form = learning.outcome_table if node == records.outcome else "full"
        fits[node] = fit_family(members, records.counts(members), reading, form, form_score(learning))
        definitions[name] = Definition([(names[at], states[names[at]]) for at in members], fits[node].table())
    network = network_of(states, parents, definitions | typed, None)
    if dropped:
        thinned = plural(
            "The weakest arc was dropped to keep inference exact and quick.",
            "The {count:,} weakest arcs were dropped to keep inference exact and quick.",
            dropped,
        )
        notices.append(note(thinned))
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

"""A network that was read from a file or built by hand."""

from dataclasses import replace

import numpy as np

from algorithms.cache import stage
from algorithms.causal.data.cases import cases_by_name, no_cases
from algorithms.causal.data.columns import CodedColumn, columns_of
from algorithms.causal.data.given import given_network
from algorithms.causal.expert import Node, Risk
from algorithms.causal.structure.assembly import network_of, parents_of
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.causal.study import Study
from algorithms.errors import UnfinishedError
from algorithms.io.networks import read_network
from algorithms.messages import plural
from algorithms.names import find_name
from algorithms.network.derivatives import upstream_of
from algorithms.network.graph import Arc, Network
from algorithms.network.layout import folded_nodes, place_nodes, unfolded_nodes
from algorithms.network.updating import updated
from algorithms.notices import note, warning
from algorithms.phrases import quoted
from algorithms.progress import Progress
from algorithms.sources import Source
from algorithms.tables import Table, load_table


def expert_model(study: Study, progress: Progress) -> FittedNetwork:
    table, columns = load_table(study.table, progress) if study.table else None, columns_of(study, progress)
    given = given_network(study)
    if study.network and given and given.mission_time not in (None, study.risk.mission_time):
        given = _for_mission(study.network, study.risk.mission_time)
    model = _expert_model(given, study.nodes, study.arcs, table, tuple(columns.values()), study.risk.description)
    if table and study.risk.update:
        model = _updated(model, study.risk.edit(scenarios=(), folded=None), study.outcome, progress)
    elif table:
        question = note(
            "The cases do not change the probabilities. To learn from them, say whether they are all accidents "
            "(--update)."
        )
        model = replace(model, notices=(*model.notices, question))
    if study.outcome and study.outcome != model.network.top_event and folded_nodes(model.network, None):
        model = _leading_to(model, study.outcome)
    # The layouts are cached, so that the window finds them made.
    for shown in (range(len(model.network.names)), unfolded_nodes(model.network, study.risk.folded)):
        place_nodes(model.network, shown, study.positions, whole=True)
    return model


@stage
def _leading_to(model: FittedNetwork, outcome: str) -> FittedNetwork:
    """A large tree opens from the chosen outcome."""
    return replace(model, network=replace(model.network, top_event=find_name(outcome, model.network.names)))


@stage
def _for_mission(source: Source, hours: float) -> Network:
    return read_network(source.verified_path(), mission_time=hours)


@stage
def _updated(model: FittedNetwork, risk: Risk, outcome: str | None, progress: Progress) -> FittedNetwork:
    network = model.network
    kept = set(network.gates)
    if risk.update == "accidents":
        if outcome is None:
            raise UnfinishedError(
                "Choose the outcome that all these cases had, so that its causes keep their probabilities."
            )
        kept |= upstream_of(network, [network.node(outcome)])
    stated = {network.node(terms.name): terms.experience for terms in risk.terms}
    experience = {node: stated.get(node) or risk.experience for node in range(len(network.names)) if node not in kept}
    learned, impossible = updated(network, model.cases.codes, experience, progress)
    notices = [
        note(
            plural(
                "The probabilities were updated from {count} case.",
                "The probabilities were updated from {count:,} cases.",
                len(model.cases.rows) - impossible,
            )
        )
    ]
    if risk.update == "accidents":
        notices.append(
            note("The cases are all accidents, so '{name}' and its causes keep their probabilities.", name=outcome)
        )
    if impossible:
        notices.append(
            warning(
                plural(
                    "{count} case that the network holds impossible was left out.",
                    "{count:,} cases that the network holds impossible were left out.",
                    impossible,
                )
            )
        )
    return replace(model, network=learned, notices=(*model.notices, *notices))


@stage
def _expert_model(
    given: Network | None,
    nodes: tuple[Node, ...],
    arcs: tuple[Arc, ...] | None,
    table: Table | None,
    columns: tuple[CodedColumn, ...],
    description: str,
) -> FittedNetwork:
    definitions = {name: Definition.in_network(given, at) for at, name in enumerate(given.names)} if given else {}
    definitions |= {node.name: Definition.of_node(node) for node in nodes}
    if arcs is None:
        arcs = tuple((parent, name) for name, known in definitions.items() for parent, _ in known.family[:-1])
    states = {name: known.family[-1][1] for name, known in definitions.items()}
    parents, notices = parents_of(states, arcs)
    network = network_of(states, parents, definitions, given)
    network = replace(network, description=given.description if given else description)
    if given:
        network = replace(network, mission_time=given.mission_time)
    edited = {head for _, head in set(arcs) - set(given.arcs if given else ())}
    if ignoring := [
        name for node, name in enumerate(network.names) if name in edited and _ignores_a_parent(network, node)
    ]:
        notices.append(
            warning(
                "An arc into {names} has no effect yet. Make it a gate, or type its probabilities.",
                names=quoted(ignoring),
            )
        )
    cases = cases_by_name(network, table, {column.name: column for column in columns}) if table else no_cases(network)
    read = (*(given.notices if given else ()), *(table.notices if table else ()))
    return FittedNetwork(network, cases, notices=(*read, *notices, *cases.notices))


def _ignores_a_parent(network: Network, node: int) -> bool:
    table = network.tables[node]
    return node not in network.gates and any(
        not np.ptp(table, axis=axis).any() for axis in range(table.ndim - 1) if table.shape[axis] > 1
    )

"""A network that was read from a file or built by hand."""

from algorithms.cache import stage
from algorithms.causal.data.cases import cases_by_name, no_cases
from algorithms.causal.data.columns import CodedColumn, columns_of
from algorithms.causal.data.given import given_network
from algorithms.causal.expert import Node
from algorithms.causal.structure.assembly import network_of, parents_of
from algorithms.causal.structure.fitted import FittedNetwork
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.causal.study import Study
from algorithms.network.graph import Arc, Network
from algorithms.progress import Progress
from algorithms.tables import Table, load_table


def expert_model(study: Study, progress: Progress) -> FittedNetwork:
    table, columns = load_table(study.table, progress) if study.table else None, columns_of(study, progress)
    return _expert_model(given_network(study), study.nodes, study.arcs, table, tuple(columns.values()))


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
    parents, notices = parents_of(states, arcs)
    network = network_of(states, parents, definitions, given)
    cases = cases_by_name(network, table, {column.name: column for column in columns}) if table else no_cases(network)
    read = (*(given.notices if given else ()), *(table.notices if table else ()))
    return FittedNetwork(network, cases, notices=(*read, *notices, *cases.notices))

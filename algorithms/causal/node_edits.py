"""Edits of nodes, their states and their probabilities. Each returns the next study."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.causal.expert import Node
from algorithms.causal.graph_edits import held
from algorithms.causal.result import Result
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.causal.study import Study
from algorithms.causal.variable_edits import forget_states, rename_states, set_variables
from algorithms.errors import InputError
from algorithms.network.gates import Gate
from algorithms.network.graph import Arc, Point, table_size


def is_column(result: Result, name: str) -> bool:
    return result.model.records is not None and name in result.model.records.numbers


def add_node(study: Study, result: Result, name: str, states: Sequence[str], point: Point | None = None) -> Study:
    """Add a node whose states start equally likely.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    name : str
        The node's name.
    states : Sequence[str]
        The names of its states.
    point : tuple of float
        A place on the canvas.

    Returns
    -------
    Study
        The edited copy.
    """
    _check_names(study, result, name, states)
    node = Node(name=name, states=tuple(states), probabilities=(1 / len(states),) * len(states))
    study = held(study, result)
    return study.edit(nodes=(*study.nodes, node), positions=study.positions + (((name, *point),) if point else ()))


def remove_node(study: Study, result: Result, name: str) -> Study:
    """Remove a node, or switch its column off.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    name : str
        The node's name.

    Returns
    -------
    Study
        The edited copy.
    """
    if is_column(result, name) and sum(is_column(result, other) for other in result.network.names) == 1:
        raise InputError("'{name}' is the last column in use. Switch another on before you remove it.", name=name)
    if name == study.outcome:
        study = study.edit(outcome=None, event=())
    study = _renamed(_own_copy(study, result, name), lambda other: None if other == name else other)
    return set_variables(study, [name], used=False) if is_column(result, name) else study


def redefine_node(study: Study, result: Result, name: str, new_name: str, states: Sequence[str]) -> Study:
    """Rename a node, or change its states. States that stand where others stood, as many as before, are renamed.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    name : str
        The node's name.
    new_name : str
        Its name from now on.
    states : Sequence[str]
        The names of its states.

    Returns
    -------
    Study
        The edited copy.
    """
    _check_names(study, result, new_name, states, may_be=name)
    study = _own_copy(study, result, name)
    definition = _definition(study, result, name)
    old = definition.family[-1][1]
    gone, new = [state for state in old if state not in states], [state for state in states if state not in old]
    names = dict(zip(gone, new, strict=True)) if len(gone) == len(new) else {}

    def relabelled(known: Definition) -> Definition:
        family = [(it, tuple(names.get(s, s) for s in own) if it == name else own) for it, own in known.family]
        return replace(known, family=family)

    family = [*definition.family[:-1], (name, tuple(states))]
    study = study.edit(nodes=tuple(relabelled(Definition.of_node(node)).as_node() for node in study.nodes))
    study = _with_node(study, relabelled(definition).conformed(family))
    study = rename_states(study, name, names) if names or not gone else forget_states(study, name)
    return _renamed(study, lambda other: new_name if other == name else other)


def set_probability(study: Study, result: Result, name: str, row: int, state: int, value: float) -> Study:
    """The row's other states keep their proportions and make up the rest.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    name : str
        The node's name.
    row : int
        The combination of the parents' states.
    state : int
        The position of the node's state.
    value : float
        From 0 to 1.

    Returns
    -------
    Study
        The edited copy.
    """
    if not 0 <= value <= 1:
        raise InputError("A probability lies between 0 and 1, and {value:g} does not. Type 0.25 or 25 %.", value=value)
    definition = _definition(study, result, name)
    table = definition.table.copy()
    chances = table.reshape(-1, table.shape[-1])[row]
    if len(chances) == 1:
        raise InputError("'{name}' has one state, which is certain. Add another state first.", name=name)
    # States to the left were most likely just typed, so those to the right give way if they can.
    right = np.arange(len(chances)) > state
    others = right if right.any() and chances[:state].sum() + value <= 1 else np.arange(len(chances)) != state
    chances[state] = value
    shares = chances[others] if chances[others].any() else np.ones(others.sum())
    chances[others] = max(0.0, 1 - chances[~others].sum()) * shares / shares.sum()
    return _with_node(study, Definition(definition.family, table))


def make_gate(study: Study, result: Result, name: str, gate: Gate) -> Study:
    """Give a node a gate's table.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    name : str
        The node's name.
    gate : Gate
        The rule and its parameters.

    Returns
    -------
    Study
        The edited copy.
    """
    definition = _definition(study, result, name)
    shape = definition.table.shape
    if len(shape) < 2 or shape[-1] < 2:
        raise InputError("A gate needs arcs into '{name}', and two states. Add them first.", name=name)
    return _with_node(study, Definition.of_gate(definition.family, gate))


def restore_table(study: Study, name: str) -> Study:
    """Back to the counts, or to the file's table.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    name : str
        The node's name.

    Returns
    -------
    Study
        The edited copy.
    """
    return study.edit(nodes=tuple(node for node in study.nodes if node.name != name))


def _definition(study: Study, result: Result, name: str) -> Definition:
    """The study may be an edit ahead of the result."""
    shown = Definition.in_network(result.network, result.network.node(name))
    typed = next((node for node in study.nodes if node.name == name), None)
    if typed is None or set(typed.states) != set(shown.family[-1][1]):
        return shown
    return Definition.of_node(typed).conformed(shown.family)


def _with_node(study: Study, definition: Definition) -> Study:
    node = definition.as_node()
    return study.edit(nodes=tuple({**{old.name: old for old in study.nodes}, node.name: node}.values()))


def _own_copy(study: Study, result: Result, name: str) -> Study:
    """A file's nodes cannot be renamed or removed in it, so the study takes them over."""
    study = held(study, result)
    if study.network is None or result.model.records:
        return study
    if study.table:
        raise InputError(
            "'{name}' belongs to '{network}', which is matched to a table. Edit it alone.",
            name=name,
            network=study.network.name,
        )
    nodes = tuple(_definition(study, result, each).as_node() for each in result.network.names)
    return study.edit(network=None, nodes=nodes)


def _renamed(study: Study, new: Callable[[str], str | None]) -> Study:
    """Everything that names a node follows it; whatever names a node that has become None is dropped."""

    def arcs(given: tuple[Arc, ...]) -> list[tuple[str | None, str | None]]:
        return [(new(tail), new(head)) for tail, head in given if new(tail) and new(head)]

    def entries(given: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
        return [(new(str(name)), *rest) for name, *rest in given if new(str(name))]

    def node_after(node: Node) -> Node:
        definition = Definition.of_node(node)
        family = [(name, states) for name, states in definition.family if new(name)]
        return replace(
            definition.conformed(family), family=[(new(name) or name, states) for name, states in family]
        ).as_node()

    learning = study.learning
    return study.edit(
        nodes=tuple(node_after(node) for node in study.nodes if new(node.name)),
        arcs=arcs(study.arcs or ()),
        learning=learning.edit(required=arcs(learning.required), forbidden=arcs(learning.forbidden)),
        outcome=study.outcome and new(study.outcome),
        case=study.case.edit(states=entries(study.case.states)),
        **{
            field: entries(getattr(study, field))
            for field in ("observed", "intervened", "positions", "focus_positions")
        },
    )


def _check_names(study: Study, result: Result, name: str, states: Sequence[str], may_be: str = "") -> None:
    if not name.strip():
        raise InputError("A node needs a name. Type one.")
    if name != may_be and (name in result.network.numbers or any(node.name == name for node in study.nodes)):
        raise InputError("There is a node '{name}' already. Choose another name.", name=name)
    if len(states) < 2 or len(set(states)) < len(states):
        raise InputError("A node needs two or more states, each with a name of its own. Part them with ';'.")
    table_size(name, [len(states)])

"""Edits of nodes, their states and their probabilities. Each returns the next study."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.causal.expert import Failure, Node
from algorithms.causal.graph_edits import held
from algorithms.causal.result import Result
from algorithms.causal.structure.model import model_of
from algorithms.causal.structure.typed_nodes import Definition
from algorithms.causal.study import Study
from algorithms.causal.variable_edits import forget_states, rename_states, set_variables
from algorithms.errors import InputError
from algorithms.network.gates import Gate, lists_safe_state_first
from algorithms.network.graph import Arc, Point, table_size

ROUNDING = 1e-6


def is_column(result: Result, name: str) -> bool:
    return result.model.records is not None and name in result.model.records.numbers


def add_node(
    study: Study, result: Result, name: str, states: Sequence[str], point: Point | None = None, gate: Gate | None = None
) -> Study:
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
    gate : Gate, optional
        Its rule, if it is a gate.

    Returns
    -------
    Study
        The edited copy.
    """
    _check_names(study, result, name, states)
    node = Node(name=name, states=tuple(states), probabilities=(1 / len(states),) * len(states))
    if gate:
        node = node.edit(probabilities=(), gate=gate.edit(on_last=lists_safe_state_first(states)))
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
    risk = study.risk.renamed(
        lambda other: other, lambda node, state: state if node != name or state in states else names.get(state)
    )
    return _renamed(study.edit(risk=risk), lambda other: new_name if other == name else other)


def set_probability(study: Study, result: Result, name: str, row: int, state: int, value: float) -> Study:
    """Set one entry. The states after it make up the rest if they can, so a row can be set in order.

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
    chances = _rows_of(definition)[row]
    if len(chances) == 1:
        raise InputError("'{name}' has one state, which is certain. Add another state first.", name=name)
    right = np.arange(len(chances)) > state
    others = right if right.any() and chances[:state].sum() + value <= 1 else np.arange(len(chances)) != state
    chances[state] = value
    shares = chances[others] if chances[others].any() else np.ones(others.sum())
    chances[others] = max(0.0, 1 - chances[~others].sum()) * shares / shares.sum()
    return set_rows(study, result, name, {row: chances.tolist()})


def set_rows(study: Study, result: Result, name: str, rows: Mapping[int, Sequence[float]]) -> Study:
    """Replace whole rows of a node's table, by their positions. A gate becomes a plain table."""
    definition = _definition(study, result, name)
    table = _rows_of(definition)
    for row, chances in rows.items():
        if len(chances) != table.shape[1] or min(chances) < 0 or not abs(sum(chances) - 1) <= ROUNDING:
            raise InputError(
                "Row {row} of '{name}' needs {count} probabilities that add up to 1.",
                row=row + 1,
                name=name,
                count=table.shape[1],
            )
        table[row] = chances
    return _with_node(study, definition.with_table(table.reshape(definition.shape)))


def set_failure(study: Study, result: Result, name: str, failure: Failure) -> Study:
    """Give a basic event its probability by a failure rate and a time."""
    definition = _definition(study, result, name)
    if definition.shape != [2]:
        raise InputError(
            "A failure rate suits a node with two states and no arcs into it, and '{name}' is not one.", name=name
        )
    return _with_node(study, definition.with_failure(failure))


def set_comment(study: Study, result: Result, name: str, comment: str) -> Study:
    return _with_node(study, replace(_definition(study, result, name), comment=comment))


def keep_rows(study: Study, result: Result, name: str, parent: str, state: str) -> Study:
    """Before an arc goes: make a table what it is when that parent is in one state."""
    definition = _definition(study, result, name)
    axis = [member for member, _ in definition.family].index(parent)
    kept = definition.table.take([definition.family[axis][1].index(state)], axis=axis)
    return _with_node(study, definition.with_table(np.broadcast_to(kept, definition.shape)))


def tables_at_stake(before: Result, after: Study) -> list[tuple[str, str]]:
    """The nodes whose typed probabilities an edit would merge or drop, each with the member of its family to blame."""
    network, stakes = before.network, []
    states = dict(zip(network.names, network.states, strict=True)) | {node.name: node.states for node in after.nodes}
    arcs = set(network.arcs if after.arcs is None else after.arcs)
    present = {node.name for node in after.nodes} if after.network is None and after.is_experts else set(states)
    if not present <= set(network.names) and len(present) == len(network.names):
        # A renamed node takes its table along.
        return []
    for node, name in enumerate(network.names):
        if name not in present or node in network.gates or before.model.is_counted(node):
            continue
        for axis, member in enumerate(network.names[at] for at in (*network.parents[node], node)):
            old, table = network.states[network.numbers[member]], network.tables[node]
            lost = (
                [at for at, state in enumerate(old) if state not in states[member]]
                if len(states[member]) != len(old)
                else []
            )
            if member == name:
                matters = bool(table[..., lost].any())
            else:
                matters = ((member, name) not in arcs or bool(lost)) and bool(np.ptp(table, axis=axis).any())
            if matters:
                stakes.append((name, member))
    return stakes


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
    if definition.shape[-1] < 2:
        raise InputError("A gate needs two states. Give '{name}' another first.", name=name)
    if definition.gate is None and gate.kind != "noisy-max":
        gate = gate.edit(on_last=gate.on_last or lists_safe_state_first(definition.family[-1][1]))
    return _with_node(study, definition.with_gate(gate))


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
    # Tables that cases have updated must not come back as what the expert said.
    stated = model_of(result.study.edit_at("risk.update", None)).network if result.study.risk.update else result.network
    shown = Definition.in_network(stated, stated.node(name))
    typed = next((node for node in study.nodes if node.name == name), None)
    if typed is None or set(typed.states) != set(shown.family[-1][1]):
        return shown
    return Definition.of_node(typed).conformed(shown.family)


def _rows_of(definition: Definition) -> Floats:
    table_size(definition.family[-1][0], definition.shape)
    if not definition.table.size:
        raise InputError("'{name}' has too many inputs for a table. Keep it a gate.", name=definition.family[-1][0])
    return definition.table.reshape(-1, definition.shape[-1]).copy()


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
    risk = study.risk.edit(description=result.network.description)
    return study.edit(network=None, nodes=nodes, risk=risk, outcome=study.outcome or result.network.top_event)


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
        risk=study.risk.renamed(new, lambda _, state: state),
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

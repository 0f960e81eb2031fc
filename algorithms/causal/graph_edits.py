"""Edits of the graph. Each takes a study and the result on show, and returns the next study.

An edited graph is held in the study, so an edit never starts a search. Where there are records, an edit is also
locked, so that the next search keeps it.
"""

from collections.abc import Iterable, Mapping

import networkx as nx

from algorithms.causal.result import Result
from algorithms.causal.study import AFTER_EVENT, Study
from algorithms.errors import InputError
from algorithms.network.graph import Arc, CycleError, Point, Positions, table_size
from algorithms.network.layout import folded_nodes, place_nodes


def arcs_of(study: Study, result: Result) -> tuple[Arc, ...]:
    return result.network.arcs if study.arcs is None else study.arcs


def add_arc(study: Study, result: Result, arc: Arc) -> Study:
    """Add an arc and lock it.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    arc : tuple of str
        The names of its tail and its head.

    Returns
    -------
    Study
        The edited copy.
    """
    return _with_arc(study, result, arcs_of(study, result), arc)


def reverse_arc(study: Study, result: Result, arc: Arc) -> Study:
    """Turn an arc round and lock it.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    arc : tuple of str
        The names of its tail and its head.

    Returns
    -------
    Study
        The edited copy.
    """
    return _with_arc(unlock_arc(study, result, arc), result, _without(arcs_of(study, result), arc), (arc[1], arc[0]))


def remove_arc(study: Study, result: Result, arc: Arc) -> Study:
    """Both directions are forbidden, or the next search would bring the arc back the other way round.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    arc : tuple of str
        The names of its tail and its head.

    Returns
    -------
    Study
        The edited copy.
    """
    study = held(unlock_arc(study, result, arc), result).edit(arcs=_without(arcs_of(study, result), arc))
    if result.model.records is None:
        return study
    return study.edit_at("learning.forbidden", tuple(dict.fromkeys((*study.learning.forbidden, arc, arc[::-1]))))


def unlock_arc(study: Study, result: Result, arc: Arc) -> Study:
    """Leave the pair to the next search, in both directions.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    arc : tuple of str
        The names of its tail and its head.

    Returns
    -------
    Study
        The edited copy.
    """
    learning = study.learning
    freed = {name: _without(getattr(learning, name), arc, (arc[1], arc[0])) for name in ("required", "forbidden")}
    return held(study, result).edit(learning=learning.edit(**freed))


def held(study: Study, result: Result) -> Study:
    """The study with the graph and the layout on show written into it."""
    return study.edit(
        arcs=arcs_of(study, result),
        risk=study.risk.edit(folded=folded_nodes(result.network, study.risk.folded)),
        positions=_merged(result.shown_positions, study.positions),
        focus_positions=_merged(result.focus_positions, study.focus_positions) if study.outcome else (),
    )


def move_node(study: Study, result: Result, name: str, point: Point, focused: bool) -> Study:
    """Put a node elsewhere on the canvas.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.
    name : str
        The node's name.
    point : tuple of float
        A place on the canvas.
    focused : bool
        Whether only the outcome's causes are on show.

    Returns
    -------
    Study
        The edited copy.
    """
    field = "focus_positions" if focused else "positions"
    return study.edit(
        **{
            field: _merged(
                result.focus_positions if focused else result.shown_positions, (*getattr(study, field), (name, *point))
            )
        }
    )


def tidy(study: Study, result: Result) -> Study:
    """Back to layers, also where a file gave the positions.

    Parameters
    ----------
    study : Study
        The inputs and settings.
    result : Result
        What `analyse` gave for the study.

    Returns
    -------
    Study
        The edited copy.
    """
    layered = place_nodes(result.network, range(len(result.network.names)), (), whole=False)
    return study.edit(positions=_merged(layered, ()) if result.network.positions else (), focus_positions=())


def fold(study: Study, result: Result, name: str) -> Study:
    """Hide the causes that lead only to this node, or show them again."""
    return _with_folded(study, result, set(folded_nodes(result.network, study.risk.folded)) ^ {name})


def unfold_all(study: Study, result: Result) -> Study:
    return _with_folded(study, result, set())


def _with_folded(study: Study, result: Result, folded: set[str]) -> Study:
    """A layout that leaves some nodes out is made anew."""
    placed = {*result.network.positions, *(name for name, _, _ in study.positions)} >= set(result.network.names)
    return study.edit(positions=study.positions if placed else ()).edit_at("risk.folded", sorted(folded))


def relearn(study: Study) -> Study:
    """Search again, keeping the locked arcs.

    Parameters
    ----------
    study : Study
        The inputs and settings.

    Returns
    -------
    Study
        The edited copy.
    """
    return study.edit(arcs=None, network=None, positions=(), focus_positions=())


def needs_search(study: Study) -> bool:
    return study.table is not None and study.network is None and study.arcs is None and not study.risk.by_hand


def search_inputs(study: Study) -> tuple[object, ...]:
    """All but the locks that a learned graph depends on."""
    unlocked = study.learning.edit(required=(), forbidden=())
    columns = study.variables, study.missing, study.cut, study.as_register, study.weight, study.weight_kind
    return study.table, columns, study.outcome, study.event, study.seed, unlocked


def following(before: Study, after: Study) -> Study:
    """`after`, with a held graph let go if the edit changed what it was learned from."""
    if not after.is_experts and after.network is None and after.arcs and search_inputs(before) != search_inputs(after):
        return after.edit(arcs=None)
    return after


def _with_arc(study: Study, result: Result, arcs: tuple[Arc, ...], arc: Arc) -> Study:
    network, records, (tail, head) = result.network, result.model.records, arc
    if tail == head:
        raise InputError("'{tail}' cannot cause itself. Draw the arc to another node.", tail=tail)
    arcs = arcs if arc in arcs else (*arcs, arc)
    if nx.has_path(graph := nx.DiGraph(list(arcs)), head, tail):
        raise CycleError(nx.shortest_path(graph, head, tail))
    family = [*(parent for parent, child in arcs if child == head and parent in network.numbers), head]
    if network.node(head) not in network.gates:
        table_size(head, [network.sizes[network.node(name)] for name in family])
    if records is None:
        return held(study, result).edit(arcs=arcs)
    tiers = dict(zip(records.names, records.tiers, strict=True))
    if tiers.get(tail) == AFTER_EVENT and tiers.get(head, AFTER_EVENT) != AFTER_EVENT:
        raise InputError(
            "'{tail}' comes after the event, so it cannot cause '{head}'. Change its time first.", tail=tail, head=head
        )
    study = unlock_arc(study, result, arc)
    return study.edit(arcs=arcs).edit_at("learning.required", (*study.learning.required, arc))


def _without(arcs: Iterable[Arc], *unwanted: Arc) -> tuple[Arc, ...]:
    return tuple(arc for arc in arcs if arc not in unwanted)


def _merged(points: Mapping[str, Point], newer: Positions) -> Positions:
    return tuple((name, x, y) for name, (x, y) in {**points, **{name: (x, y) for name, x, y in newer}}.items())

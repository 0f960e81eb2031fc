"""The probability of every state, after observing some nodes and intervening on others."""

from collections.abc import Mapping

import networkx as nx
import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.network.elimination import Questions, conditional
from algorithms.network.expansion import for_inference
from algorithms.network.graph import Network
from algorithms.network.junction_tree import junction_tree
from algorithms.phrases import listed
from algorithms.progress import Progress, part, silent


class ContradictionError(InputError):
    """Evidence that has probability zero."""


def query(
    network: Network, observed: Mapping[str, str] | None = None, intervened: Mapping[str, str] | None = None
) -> dict[str, dict[str, float]]:
    """Exact posteriors by node and state.

    Parameters
    ----------
    network : Network
        As read, learned or edited.
    observed : Mapping[str, str] | None
        States that were seen, by node.
    intervened : Mapping[str, str] | None
        States that are forced, by node.

    Returns
    -------
    dict[str, dict[str, float]]
        Each node's probabilities by state.
    """
    found = posteriors(network, _numbered(network, observed or {}), _numbered(network, intervened or {}))
    return {
        name: dict(zip(states, chances.tolist(), strict=True))
        for name, states, chances in zip(network.names, network.states, found, strict=True)
    }


def _numbered(network: Network, assignments: Mapping[str, str]) -> dict[int, int]:
    states: dict[int, int] = {}
    for name, text in assignments.items():
        node = network.node(name)
        if states.setdefault(node, state := network.state(node, text)) != state:
            raise ContradictionError(tr("'{name}' is given two states. Keep one.", name=network.names[node]))
    return states


def posteriors(
    network: Network, observed: Mapping[int, int], intervened: Mapping[int, int], progress: Progress = silent
) -> list[Floats]:
    found = _posteriors(network, observed, intervened, progress)
    if found is not None:
        return found
    needed = dict(observed)
    for node in observed:
        rest = {other: state for other, state in needed.items() if other != node}
        if _posteriors(network, rest, intervened, progress) is None:
            needed = rest
    evidence = _described(network, needed)
    if intervened:
        raise ContradictionError(
            plural(
                "Contradictory evidence: {evidence} cannot happen while {forced} is forced. Withdraw one.",
                "Contradictory evidence: {evidence} cannot hold together while {forced} is forced. Withdraw one.",
                len(needed),
                evidence=evidence,
                forced=_described(network, intervened),
            )
        )
    raise ContradictionError(
        plural(
            "Contradictory evidence: {evidence} cannot happen. Withdraw one.",
            "Contradictory evidence: {evidence} cannot hold together. Withdraw one.",
            len(needed),
            evidence=evidence,
        )
    )


def _described(network: Network, states: Mapping[int, int]) -> str:
    return str(listed((f"{network.names[node]} = {network.states[node][state]}" for node, state in states.items()), 10))


def _posteriors(
    network: Network, observed: Mapping[int, int], intervened: Mapping[int, int], progress: Progress
) -> list[Floats] | None:
    if any(intervened.get(node, state) != state for node, state in observed.items()):
        return None
    progress(0, tr("Working out probabilities"))
    evidence = {**observed, **intervened}
    if tree := junction_tree(for_inference(network), frozenset(intervened)):
        every = tree.posteriors(evidence)
        return every and every[: len(network.names)]
    # One node at a time needs only its ancestors and the evidence's, which may be within reach.
    count = len(network.names)
    found: dict[int, Floats] = {}
    given, forced = np.full((count, 1), -1, dtype=np.int16), np.isin(np.arange(count), list(intervened))[:, None]
    given[list(evidence), 0] = list(evidence.values())
    # The last effects have the most ancestors, so a network past the limit is refused at once.
    for node in reversed(list(nx.topological_sort(network.graph))):
        chances = conditional(network, node, Questions(given, forced), part(progress, len(found) / count, 1))[:, 0]
        if node not in intervened and not (chances[observed[node]] if node in observed else chances.sum()) > 0:
            return None
        found[node] = np.eye(len(chances))[evidence[node]] if node in evidence else chances
    return [found[node] for node in range(count)]

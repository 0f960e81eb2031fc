"""The probability of every state, after observing some nodes and intervening on others."""

from collections.abc import Mapping

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.messages import plural, tr
from algorithms.network.derivatives import differentiate, plan_for, upstream_of
from algorithms.network.expansion import for_inference
from algorithms.network.graph import Network
from algorithms.network.junction_tree import junction_tree
from algorithms.phrases import listed
from algorithms.progress import Progress, during, silent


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
    return _branch_by_branch(network, evidence, intervened, progress)


def _branch_by_branch(
    network: Network, evidence: Mapping[int, int], intervened: Mapping[int, int], progress: Progress
) -> list[Floats] | None:
    """A last effect needs only its own ancestors and the evidence's, which may be within reach."""
    count, found = len(network.names), dict[int, Floats]()
    for node, state in intervened.items():
        network = network.with_table(node, np.eye(network.sizes[node])[state], parents=())
    network = for_inference(network)
    likelihoods = {node: np.eye(network.sizes[node])[:, [state]] for node, state in evidence.items()}
    causes = {parent for parents in network.parents for parent in parents}
    branches = [upstream_of(network, [node, *evidence]) for node in range(count) if node not in causes]
    # All are planned before any is worked out, so a network past the limit is refused at once.
    for nodes in sorted(branches, key=len, reverse=True):
        plan_for(network, nodes)
    for nodes in dict.fromkeys(branches):
        report = during(progress, len(found) / len(network.names), tr("Working out probabilities"))
        slopes = differentiate(network, nodes, likelihoods, progress=report)
        if not slopes.total[0] > 0:
            return None
        found |= {node: slopes.marginal(node)[:, 0] / slopes.total[0] for node in nodes - found.keys()}
    return [found[node] for node in range(count)]

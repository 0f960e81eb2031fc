"""Posteriors and main effects, beside pyAgrum's LazyPropagation."""

import itertools
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Row, reference_folder, timed

ROWS_FOR_THE_PEER = 200


def _in_pyagrum(network, cut=()):
    import pyagrum

    theirs = pyagrum.BayesNet()
    for name, size in zip(network.names, network.sizes, strict=True):
        theirs.add(name, size)
    for node, parents in enumerate(network.parents):
        # pyAgrum's first parent changes fastest.
        for parent in reversed(parents if node not in cut else ()):
            theirs.addArc(parent, node)
        theirs.cpt(node).fillWith(1.0 if node in cut else network.tables[node].ravel().tolist()).normalizeAsCPT()
    return theirs


def posteriors() -> Iterator[Row]:
    from algorithms.io.networks import read_network
    from algorithms.network import beliefs

    for name in ("alarm", "hepar2", "andes") if (reference := reference_folder()) else ():
        network = read_network(reference / "causal" / "networks" / f"{name}.bif")
        first = timed(lambda network=network: beliefs.posteriors(network, {}, {}), 1)
        evidence = {node: int(first.value[node].argmax()) for node in (5, len(network.names) - 1)}
        ours = timed(lambda network=network, evidence=evidence: beliefs.posteriors(network, evidence, {}), 15)

        def from_scratch(theirs=_in_pyagrum(network), evidence=evidence):  # noqa: B008
            import pyagrum

            engine = pyagrum.LazyPropagation(theirs)
            engine.setEvidence(evidence)
            engine.makeInference()
            return [engine.posterior(node).toarray() for node in range(theirs.size())]

        peer = timed(from_scratch, 15)
        agrees = np.allclose(np.concatenate(ours.value), np.concatenate(peer.value))
        note = f"Building the tree first takes {1000 * first.seconds:.0f} ms."
        yield Row(
            f"All posteriors after a change of evidence, {name}",
            ours,
            "pyAgrum",
            peer.seconds,
            2,
            agrees=agrees,
            note=note,
        )


def main_factors() -> Iterator[Row]:
    from algorithms.causal import EXAMPLES
    from algorithms.causal.effects.explanation import explain_rows
    from algorithms.causal.effects.ranking import Findings
    from algorithms.causal.structure.model import model_of

    model = model_of(EXAMPLES["crashes"]())
    network, outcome, rows = model.network, model.network.node("dead"), len(model.cases.rows)

    def everyone():
        return Findings(network, explain_rows.__wrapped__(model, outcome, (1,), "causal", everyone=True)).at(0.3)

    ours = timed(everyone)
    explanation, loop = ours.value.findings.explanation, _Loop(network, outcome)
    cases = explanation.subjects.codes.T[:ROWS_FOR_THE_PEER].tolist()
    peer = timed(
        lambda: [[loop.joint(case, it.influence, it.prevalence) for it in explanation.factors] for case in cases], 1
    )
    joints = np.transpose([factor.influence.joint(0.3)[: len(cases)] for factor in explanation.factors])
    yield Row(
        f"Main factors of all {rows:,} crash records",
        ours,
        "a loop of pyAgrum queries",
        peer.seconds * rows / len(cases),
        50,
        agrees=np.allclose(joints, peer.value),
        note=f"Timed on {len(cases)} rows and scaled; on the {len(explanation.weights):,} different rows alone "
        f"it would take {peer.seconds * len(explanation.weights) / len(cases):.1f} s.",
    )


class _Loop:
    """The causal reading at theta 0.3, with one engine kept for each cut graph."""

    def __init__(self, network, outcome) -> None:
        import networkx as nx

        self.network, self.outcome, self.engines = network, outcome, {}
        self.context = {node: set(network.graph) - nx.descendants(network.graph, node) for node in network.graph}

    def chances(self, case, factor, state, held, targets):
        import pyagrum

        if (cut := frozenset((factor, *held))) not in self.engines:
            theirs = _in_pyagrum(self.network, cut)
            self.engines[cut] = theirs, pyagrum.LazyPropagation(theirs)
        engine = self.engines[cut][1]
        engine.setEvidence({node: case[node] for node in itertools.chain(self.context[factor], held)} | {factor: state})
        return np.array([engine.posterior(target)[case[target]] for target in targets])

    def joint(self, case, influence, prevalence) -> float:
        factor, mediators = influence.factor, influence.mediators
        actual, others, effects = self.chances(case, factor, case[factor], (), mediators), [], []
        for other in set(range(len(prevalence))) - {case[factor]}:
            shifts = np.abs(self.chances(case, factor, other, (), mediators) - actual)
            held = [mediator for mediator, shift in zip(mediators, shifts, strict=True) if shift < 0.3]
            was, would_be = (
                self.chances(case, factor, state, held, [self.outcome])[0] for state in (case[factor], other)
            )
            others.append(other)
            effects.append(was - would_be)
        return float(np.average(effects, weights=prevalence[others]))

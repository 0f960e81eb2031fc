import itertools
import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.causal import Study, analyse, query
from algorithms.errors import InputError, LimitError
from algorithms.io.networks import read_network
from algorithms.io.networks.xdsl import first_parent_fastest
from algorithms.network import beliefs, elimination
from algorithms.network.elimination import Questions, conditional
from algorithms.network.triangulation import as_set, plan_elimination
from tests.algorithms.causal.made_up import brute_force, node, random_network


def test_posteriors_and_interventions_match_pyagrums(reference):
    expected = json.loads((reference / "causal/reference/posteriors.json").read_text())["networks"]
    assert len(expected) > 25
    for file, answers in expected.items():
        network = read_network(reference / "causal" / file)
        if file.endswith(".xdsl"):
            # pyAgrum misreads GeNIe's tables; test_network_files.py shows which order is GeNIe's.
            network = first_parent_fastest(network)
        for asked in answers["queries"]:
            found = query(network, asked["evidence"])
            for name, chances in asked["posteriors"].items():
                assert found[name] == pytest.approx(chances, abs=1e-6), (file, name)
        for asked in answers["do_queries"]:
            found = query(network, asked["evidence"], asked["do"])
            assert found[asked["target"]] == pytest.approx(asked["p_do"], abs=1e-6), file


@pytest.mark.parametrize("with_tree", [True, False])
@given(seed=st.integers(0, 10**6), roles=st.lists(st.sampled_from("uuusf"), min_size=9, max_size=9))
def test_posteriors_match_brute_force(with_tree, seed, roles):
    network, _ = random_network(seed, 9, density=0.3)
    seen, forced = ({at: at % 2 for at, role in enumerate(roles) if role == kind} for kind in "sf")
    with pytest.MonkeyPatch.context() as patch:
        if not with_tree:
            patch.setattr(beliefs, "junction_tree", lambda *_: None)
        found = beliefs.posteriors(network, seen, forced)
    for at, chances in enumerate(found):
        assert chances == pytest.approx(brute_force(network, at, seen, forced))


@pytest.mark.parametrize("budget", [1, 10**9])
def test_a_batch_of_mixed_cases_matches_brute_force(monkeypatch, budget):
    monkeypatch.setattr(elimination, "WORTH_SPLITTING", budget)
    monkeypatch.setattr(elimination, "ENTRIES_AT_ONCE", budget * 50)
    network, random = random_network(5, 7)[0], np.random.default_rng(0)
    known, forced = random.integers(-1, 2, (7, 60)).astype(np.int16), random.random((7, 60)) < 0.3
    found = conditional(network, 3, Questions(known, forced))
    for case in range(60):
        states = {at: known[at, case] for at in range(7) if at != 3 and known[at, case] >= 0}
        set_states = {at: state for at, state in states.items() if forced[at, case]}
        assert found[:, case] == pytest.approx(brute_force(network, 3, states, set_states))


def test_contradictory_evidence_is_named_without_the_bystanders():
    nodes = (node("pump", [0.5]), node("flow", [1, 0], "pump"), node("rain", [0.5]))
    evidence = {"rain": "yes", "pump": "yes", "flow": "no"}
    result = analyse(Study(nodes=nodes, observed=tuple(evidence.items())))
    assert result.beliefs is None
    assert "evidence: pump = yes and flow = no cannot hold together" in result.notices[0].text
    with pytest.raises(InputError, match="Contradictory"):
        query(result.network, evidence)
    assert query(result.network, {"pump": "yes"}, {"flow": "no"})["flow"] == {"yes": 0, "no": 1}


def test_a_long_chain_of_unlikely_evidence_does_not_underflow():
    signs = [node(f"sign{at}", [1e-3, 1e-3 if at else 3e-3], "cause") for at in range(400)]
    network = analyse(Study(nodes=(node("cause", [0.5]), *signs))).network
    assert query(network, {sign.name: "yes" for sign in signs})["cause"]["yes"] == pytest.approx(0.25)


@given(seed=st.integers(0, 10**6))
def test_each_step_of_a_plan_adds_the_fewest_links(seed):
    network, _ = random_network(seed, 12, density=0.3)
    scopes = tuple(as_set((*parents, at)) for at, parents in enumerate(network.parents))
    plan, graph = plan_elimination(scopes, network.sizes), nx.moral_graph(network.graph)

    def missing(variable):
        return [pair for pair in itertools.combinations(graph[variable], 2) if not graph.has_edge(*pair)]

    for variable, entries in zip(plan.order, plan.entries, strict=True):
        assert len(missing(variable)) == min(len(missing(other)) for other in graph)
        assert entries == np.prod([network.sizes[it] for it in (variable, *graph[variable])])
        graph.add_edges_from(missing(variable))
        graph.remove_node(variable)
    assert not graph


def test_a_network_too_dense_is_refused_and_can_still_be_edited():
    roots = [node(f"r{at}", [0.5]) for at in range(30)]
    pairs = [
        node(f"{a.name}{b.name}", [0.1, 0.2, 0.3, 0.4], a.name, b.name) for a, b in itertools.combinations(roots, 2)
    ]
    evidence = {pair.name: "yes" for pair in pairs}
    result = analyse(Study(nodes=(*roots, *pairs), observed=tuple(evidence.items())))
    assert result.beliefs is None
    assert "too dense" in result.notices[0].text
    with pytest.raises(LimitError, match="Remove arcs"):
        query(result.network, evidence)

import itertools
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.causal import AFTER_EVENT, EXAMPLES, Learning, Study, Variable, analyse
from algorithms.causal.structure import order_search
from algorithms.causal.structure.additive import fit_additive
from algorithms.causal.structure.directions import equivalent_graphs, undecided_arcs
from algorithms.causal.structure.model import model_of
from algorithms.errors import Cancelled, InputError
from algorithms.io.networks import read_network
from algorithms.tables import TableSource
from tests.algorithms.causal.made_up import random_network, register, sample, study_of


def score_of(study, arcs=None):
    return model_of(study.edit(arcs=arcs)).scores[study.learning.score]


@pytest.mark.parametrize(("score", "key"), [("bic", "bic"), ("k2", "k2"), ("bdeu", "bdeu_iss1"), ("aic", "loglik")])
def test_scores_match_bnlearns(reference, score, key):
    known = json.loads((reference / "causal/reference/bnlearn_scores.json").read_text())
    for file in ("breast_cancer_binarised.csv", "stats19_leeds_casualties.csv", "seismic_bumps.csv"):
        table = TableSource.of(reference / "causal/tables" / file)
        variables = [Variable(name=name, cut="mean", used=True) for name in known[file]["columns"]]
        study = Study(table=table, variables=variables, missing="state", learning=Learning(score=score))
        for graph in ("empty", "hc", "tabu_sink"):
            expected = known[file][graph]
            assert score_of(study, expected["arcs"]) == pytest.approx(
                expected[key] - expected["nparams"] * (score == "aic"), abs=1e-6
            )


def essential(network):
    """Each link with its direction, or None where pyAgrum finds it reversible."""
    gum = pytest.importorskip("pyagrum")
    theirs = gum.BayesNet()
    for name in network.names:
        theirs.add(name, 2)
    theirs.addArcs(list(network.arcs))
    loose = {frozenset(theirs.variable(end).name() for end in edge) for edge in gum.EssentialGraph(theirs).edges()}
    return {frozenset(arc): None if frozenset(arc) in loose else arc for arc in network.arcs}


@pytest.mark.parametrize(
    ("name", "climbed", "best_peer"),
    [("alarm", -211887.8, -211377.4), ("hepar2", -652178.7, -652139.6), ("andes", -1862277.2, -1862277.25)],
)
def test_the_searches_match_and_beat_bnlearn_and_pyagrum(reference, name, climbed, best_peer):
    study = Study(table=TableSource.of(reference / f"causal/tables/{name}_20k.csv.gz"))
    assert score_of(study.edit(learning=Learning(search="hill-climb"))) == pytest.approx(climbed, abs=0.05)
    assert score_of(study) >= best_peer


@pytest.mark.parametrize("shuffled", [False, True])
def test_alarm_is_recovered(reference, shuffled):
    frame = pd.read_csv(reference / "causal/tables/alarm_20k.csv.gz")
    found = essential(model_of(study_of(frame.sample(frac=1, axis=1, random_state=1) if shuffled else frame)).network)
    true = essential(read_network(reference / "causal/networks/alarm.bif"))
    assert sum(found.get(link, "absent") != true.get(link, "absent") for link in {*found, *true}) <= 5


def test_breast_cancer_climbs_as_bnlearn_does_and_the_default_goes_further():
    study = Study(table=EXAMPLES["breast-cancer"]().table, cut="mean")
    assert score_of(study.edit(learning=Learning(search="hill-climb"))) == pytest.approx(-6704.2106, abs=1e-3)
    assert score_of(study) >= -6610


@pytest.mark.parametrize("score", ["bic", "aic", "bdeu", "k2"])
def test_the_search_finds_the_best_of_all_graphs(score):
    frame = sample(random_network(11, 3, density=1)[0], 300)
    study, pairs = study_of(frame, learning=Learning(score=score)), list(itertools.combinations(frame.columns, 2))
    graphs = [[arc for arc in arcs if arc] for arcs in itertools.product(*((None, it, it[::-1]) for it in pairs))]
    best = max(score_of(study, arcs) for arcs in graphs if nx.is_directed_acyclic_graph(nx.DiGraph(arcs)))
    assert score_of(study) == pytest.approx(best)


@pytest.mark.parametrize("score", ["bic", "k2"])
def test_no_single_move_improves_a_climb_on_many_states(score):
    frame = sample(random_network(2, 5, density=0.8, most_states=10)[0], 30_000)
    study = study_of(frame, learning=Learning(score=score, search="hill-climb"))
    arcs = set(model_of(study).network.arcs)
    moves = [(arcs ^ {arc}) - {arc[::-1]} for arc in itertools.permutations(frame.columns, 2)]
    best = max(score_of(study, sorted(move)) for move in moves if nx.is_directed_acyclic_graph(nx.DiGraph(list(move))))
    assert best <= score_of(study) + 1e-6


def test_interruptions_and_a_small_memory_change_nothing(monkeypatch):
    from algorithms.cache import forget_stages

    study = study_of(sample(random_network(4, 9, density=0.4)[0], 2000), learning=Learning(restarts=30))
    whole = model_of(study).network.arcs
    forget_stages()
    monkeypatch.setattr(order_search, "WORK_BETWEEN_REPORTS", 1)
    monkeypatch.setattr(order_search, "MOST_FAMILIES", 512)
    assert model_of(study).network.arcs == whole


@given(seed=st.integers(0, 5), tiers=st.lists(st.sampled_from([None, 0, 1, 2, AFTER_EVENT]), min_size=6, max_size=6))
def test_constraints_hold(seed, tiers):
    tiers = dict(zip((f"v{at}" for at in range(6)), tiers, strict=True)) | {"v0": 1, "v1": 1, "v5": None}
    learning = Learning(required=(("v0", "v1"),), forbidden=(("v2", "v3"),), most_parents=2, restarts=10)
    variables = [Variable(name=name, tier=tier) for name, tier in tiers.items()]
    frame = sample(random_network(seed, density=0.8)[0], 1500)
    model = model_of(study_of(frame, variables=variables, learning=learning, outcome="v5"))
    arcs, tiers = model.network.arcs, dict(zip(model.records.names, model.records.tiers, strict=True))
    assert ("v0", "v1") in arcs and ("v2", "v3") not in arcs
    assert max(map(len, model.network.parents)) <= 2
    for tail, head in arcs:
        assert None in (tiers[tail], tiers[head]) or tiers[tail] <= tiers[head]
        assert tiers[head] == AFTER_EVENT or (tail != "v5" and tiers[tail] != AFTER_EVENT)


def test_clashing_constraints_are_named():
    arc = ("rain", "wet")
    with pytest.raises(InputError, match="both required and forbidden"):
        analyse(study_of(register(), learning=Learning(required=(arc,), forbidden=(arc,))))
    with pytest.raises(InputError, match="cycle: "):
        analyse(study_of(register(), learning=Learning(required=(arc, arc[::-1]))))


@given(seed=st.integers(0, 10**6))
def test_undecided_arcs_are_those_that_an_equivalent_graph_turns(seed):
    network, random = random_network(seed, 5, density=0.65)[0], np.random.default_rng(seed)
    arcs, reversible = list(network.graph.edges), random.random((5, 5)) < 0.8

    def colliders(graph):
        links = set(map(frozenset, graph))
        return {(a, c, b) for (a, c), (b, d) in itertools.permutations(graph, 2) if c == d and {a, b} not in links}

    options = itertools.product(*((arc, arc[::-1]) if reversible[arc] else (arc,) for arc in arcs))
    equal = [
        it for it in options if colliders(it) == colliders(arcs) and nx.is_directed_acyclic_graph(nx.DiGraph(list(it)))
    ]
    undecided = undecided_arcs(network.parents, reversible)
    assert undecided == {arc for arc in arcs if any(arc not in graph for graph in equal)}
    for parents in equivalent_graphs(network.parents, undecided, set(range(5))):
        assert {(p, child) for child, given in enumerate(parents) for p in given} in list(map(set, equal))


@pytest.mark.parametrize("states", [2, 3])
def test_the_additive_table_is_scikit_learns_logistic_regression(states):
    from sklearn.linear_model import LogisticRegression

    counts = np.random.default_rng(0).integers(200, 2000, (3, 4, states)).astype(float)
    first, second, outcome = np.indices(counts.shape).reshape(3, -1)
    design = np.hstack([np.eye(3)[first], np.eye(4)[second]])
    theirs = LogisticRegression(alpha=1e-10, tol=1e-10, max_iter=2000).fit(design, outcome, counts.ravel())
    assert fit_additive(counts).table().reshape(-1, states) == pytest.approx(
        theirs.predict_proba(design[::states]), abs=1e-4
    )


def test_the_outcomes_table_takes_the_form_that_the_data_have():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 3, (4000, 7)), columns=list("abcdefg"))
    adding = random.random(4000) < 1 / (1 + np.exp(3.5 - 0.5 * frame[list("abcdef")].sum(axis=1)))
    result = analyse(study_of(frame.assign(y=adding.astype(int)), outcome="y"))
    assert {factor.name for factor in result.events.factors} == set("abcdef")
    assert [omitted.name for omitted in result.omitted] == ["g"]
    crossing = random.random(4000) < np.where(frame.a == frame.b, 0.6, 0.1) + 0.15 * frame.a
    model = model_of(study_of(frame.assign(y=crossing.astype(int)), outcome="y"))
    assert model.network.parents[7] == (0, 1) and model.fits[7].additive is None


def test_adjusting_removes_a_rate_that_is_only_confounded():
    frame = register(20_000)
    frame["wipers"] = np.where((frame.rain == "yes") ^ (np.random.default_rng(1).random(20_000) < 0.1), "on", "off")
    wipers = next(it for it in analyse(study_of(frame, outcome="skid")).omitted if it.name == "wipers")
    assert wipers.plain_rates == pytest.approx((frame.skid == "yes").groupby(frame.wipers).mean().to_numpy())
    assert np.ptp(wipers.plain_rates) > 0.3 and np.ptp(wipers.adjusted_rates) < 0.03


def test_age_and_darkness_are_direct_factors_in_leeds(reference):
    model = model_of(
        Study(
            table=TableSource.of(reference / "causal/tables/stats19_leeds_casualties.csv"), outcome="killed_or_serious"
        )
    )
    factors = {tail for tail, head in model.network.arcs if head == "killed_or_serious"}
    assert "age_band" in factors and factors & {"light", "hour"}


def test_support_is_high_for_true_arcs_and_split_for_an_open_direction():
    support = analyse(study_of(register(), outcome="skid", arc_resamples=30)).support
    assert support["wet", "skid"] == 1 and support.get(("age", "skid"), 0) < 0.2
    assert 0.2 < support["rain", "wet"] < 0.8 and support["rain", "wet"] + support["wet", "rain"] == pytest.approx(1)


def test_the_crash_example_ships_the_graph_that_bic_would_learn():
    study = EXAMPLES["crashes"]().edit(as_register=False)
    assert score_of(study) == pytest.approx(score_of(study, study.arcs))


def test_a_search_can_be_cancelled():
    def stop(fraction, phrase):
        if phrase == "Searching for a better graph":
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(study_of(register(seed=9)), stop)

import itertools
import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from algorithms.causal import EXAMPLES, Case, Learning, Study, Variable, analyse
from algorithms.causal.effects.explanation import explain_case
from algorithms.causal.effects.interventions import interventions_of
from algorithms.causal.effects.ranking import Findings
from algorithms.causal.structure.model import model_of
from algorithms.errors import InputError, LimitError
from algorithms.network.paths import count_paths, list_paths
from tests.algorithms.causal.made_up import brute_force, node, random_network, register, study_of, typed_study

WA, WR, PE = "worst area", "worst radius", "perimeter error"


def paper(row, reading="published"):
    return analyse(EXAMPLES["breast-cancer"]().edit(reading=reading, case=Case(row=row), resamples=0)).case


def test_the_second_row_gives_the_papers_figures():
    ranking = paper(2)
    figures = [ranking.factor(name).joint for name in (WA, WR, PE)] + [ranking.factor(WA).independent]
    assert np.round(figures, 4).tolist() == [0.9935, 0.9935, 0.0347, 0.2085]
    assert [set(ranking.factor(name).interacting) for name in (WA, WR, PE)] == [
        {WR},
        set(),
        {"radius error", "area error"},
    ]
    assert set(ranking.main_factors) == {WA, WR}
    assert [ranking.factor(name).independent_impossible for name in (WA, WR, PE)] == [True, True, False]


def test_the_twentieth_row_gives_the_papers_figures():
    ranking = paper(20)
    assert (round(ranking.factor(WA).joint, 3), round(ranking.factor(PE).independent, 3)) == (0.035, 0.001)
    assert ranking.main_factors == (WA,)
    assert np.isnan(ranking.detail(WA).shifts[0])


def test_the_causal_reading_matches_pyagrum_on_the_papers_network(reference):
    known = json.loads((reference / "causal/paper/paper_reference.json").read_text())["causal_by_pyagrum_on_cut_graphs"]
    model = model_of(EXAMPLES["breast-cancer"]().edit(reading="published"))
    for row in (1, 19):
        case = tuple(model.cases.codes[:, row].tolist())
        ranking = Findings(model.network, explain_case(model, 30, (0,), case, "causal")).at(0.3)
        for name, expected in known["mle_uniform_for_unseen"][f"row_index_{row}"].items():
            found = ranking.factor(name)
            assert (found.independent, found.joint, found.total) == pytest.approx(
                [expected[key] for key in ("direct", "joint", "total")]
            )
            assert set(found.interacting) == set(expected["interacting"])


def enumerated(network, outcome, factor, case, theta, reading):
    """The definitions, word for word."""
    below = nx.descendants(network.graph, factor)
    mediators = [m for m in below & nx.ancestors(network.graph, outcome) if m in case]
    hidden = below if reading == "causal" else {*mediators, outcome}
    context = {at: state for at, state in case.items() if at not in {*hidden, factor}}

    def chance(target, state, held=()):
        chosen = {factor: state, **{m: case[m] for m in held}}
        known = (context, chosen) if reading == "causal" else (context | chosen,)
        return brute_force(network, target, *known)[case[target]]

    others = [state for state in range(network.sizes[factor]) if state != case[factor]]
    effects = []
    for other in others:
        held = [m for m in mediators if abs(chance(m, case[factor]) - chance(m, other)) < theta - 1e-12]
        effects.append(chance(outcome, case[factor], held) - chance(outcome, other, held))
    return np.average(effects, weights=brute_force(network, factor, {})[others] if reading == "causal" else None)


@pytest.mark.parametrize("reading", ["causal", "published"])
@given(seed=st.integers(0, 10**6), theta=st.sampled_from([0, 0.05, 0.15, 0.3, 1]), gap=st.integers(0, 12))
def test_influences_match_enumeration(reading, seed, theta, gap):
    network, order = random_network(seed, 7)
    outcome, random = order[-2], np.random.default_rng(seed)
    assume(network.parents[outcome] and min(table.min() for table in network.tables) > 1e-9)
    case = {at: int(random.integers(size)) for at, size in enumerate(network.sizes) if at == outcome or at != gap}
    typed = Case(states=[(network.names[at], network.states[at][state]) for at, state in case.items()])
    study = typed_study(network, outcome=network.names[outcome], case=typed, theta=theta, reading=reading)
    ranking = analyse(study.edit(event=(network.states[outcome][case[outcome]],))).case
    for factor in ranking.factors:
        if factor.node not in case:
            assert np.isnan(factor.joint)
            continue
        expected = [enumerated(network, outcome, factor.node, case, at, reading) for at in (theta, 2, 0)]
        assert [factor.joint, factor.independent, factor.total] == pytest.approx(expected, abs=1e-9)


def test_all_events_is_the_mean_of_its_rows():
    frame = register(300)
    study = study_of(frame, outcome="skid", arcs=(("rain", "wet"), ("wet", "skid"), ("rain", "skid")))
    rows = [analyse(study.edit(case=Case(row=row + 1))).case for row in np.flatnonzero(frame.skid == "yes")]
    for factor in analyse(study).events.factors:
        assert factor.mean_influence == pytest.approx(np.mean([row.factor(factor.name).joint for row in rows]))
        assert factor.main_share == pytest.approx(np.mean([factor.name in row.main_factors for row in rows]))


def test_moving_theta_needs_no_analysis_and_agrees_with_one():
    study = EXAMPLES["breast-cancer"]().edit(resamples=0)
    result = analyse(study)
    assert result.adjusted(study.edit(theta=0.95)).summary() == analyse(study.edit(theta=0.95)).summary()
    assert result.adjusted(study.edit(reading="published")) is None
    (change,) = result.case.findings.main_changes
    assert [result.case.findings.at(theta).main_factors for theta in (change, change + 1e-6)] == [(WA,), (WR,)]


def test_the_interval_is_as_wide_as_the_spread_over_fresh_samples():
    arcs = (("rain", "wet"), ("wet", "skid"), ("rain", "skid"))
    studies = [study_of(register(1000, seed).drop(columns="age"), outcome="skid", arcs=arcs) for seed in range(40)]
    spread = np.std([analyse(study).events.factor("wet").joint for study in studies])
    low, high = analyse(studies[0].edit(resamples=200)).events.factor("wet").interval
    assert high - low == pytest.approx(2 * 1.96 * spread, rel=0.35)


def gate(table, **states):
    nodes = (node("a", [0.1]), node("b", [0.2]), node("c", [0.3]), node("top", table, "a", "b", "c"))
    return analyse(Study(nodes=nodes, outcome="top", event=("yes",), case=Case(states=tuple(states.items()))))


OR, AND = [1] * 7 + [0], [1] + [0] * 7


def test_causes_that_are_each_enough_are_named_together():
    result = gate(OR, a="yes", b="yes", c="no")
    assert result.case.main_factors == result.case.sufficient_causes == ("a", "b")
    assert "a and b were each enough" in result.answer
    assert gate(OR, a="yes", b="yes").case.sufficient_effect == pytest.approx(0.7)
    assert gate(OR, a="yes", b="yes", c="yes").case.main_factors == ("a", "b", "c")
    assert gate(OR, a="yes", b="no", c="no").case.main_factors == ("a",)


def test_a_tie_names_all_and_nothing_positive_names_none():
    assert "a, b and c tie" in gate(AND, a="yes", b="yes", c="yes").answer
    assert gate([0.9] * 7 + [0.5], a="no", b="no", c="no").case.main_factors == ()


def test_an_impossible_case_is_named():
    with pytest.raises(LimitError, match="top = yes cannot hold together"):
        gate(AND, a="no", top="yes")


@given(seed=st.integers(0, 10**6))
def test_every_upstream_cause_matches_brute_force(seed):
    network, order = random_network(seed)
    interventions = interventions_of(analyse(typed_study(network)).model, order[-1], (0,))
    assert {network.numbers[cause.name] for cause in interventions.causes} == nx.ancestors(network.graph, order[-1])
    for cause in interventions.causes:
        at = network.numbers[cause.name]
        rates = [brute_force(network, order[-1], {}, {at: state})[0] for state in range(network.sizes[at])]
        assert (cause.total_effect, cause.fall) == pytest.approx(
            (np.ptp(rates), brute_force(network, order[-1], {})[0] - min(rates))
        )


@given(seed=st.integers(0, 10**6))
def test_paths_match_networkx(seed):
    network, order = random_network(seed, 8)
    for parent in network.parents[order[-1]]:
        listed = list(list_paths(network, parent, order[-1]))
        assert sorted(listed) == sorted(map(tuple, nx.all_simple_paths(network.graph, parent, order[-1])))
        assert count_paths(network, parent, order[-1]) == len(listed)
        assert listed == sorted(listed, key=len)


def test_two_to_the_forty_paths_are_counted_and_listed_lazily():
    nodes = [node("j0", [0.5])]
    for at in range(40):
        nodes += [node(f"{side}{at}", [0.9, 0.1], f"j{at}") for side in "lr"]
        nodes.append(node(f"j{at + 1}", [0.9, 0.5, 0.5, 0.1], f"l{at}", f"r{at}"))
    nodes.append(node("top", [0.9, 0.6, 0.4, 0.1], "j0", "j40"))
    result = analyse(
        Study(nodes=nodes, outcome="top", event=("yes",), case=Case(states=(("j0", "yes"), ("j40", "yes"))))
    )
    assert (result.case.factor("j0").paths, result.case.factor("j0").independent) == (2**40 + 1, pytest.approx(0.5))
    assert list(map(len, itertools.islice(list_paths(result.network, 0, result.outcome), 3))) == [2, 82, 82]


def test_an_undecided_direction_gives_a_range_until_time_settles_it():
    study = study_of(register(), outcome="skid")
    ends = [
        analyse(study.edit(learning=Learning(required=(arc,)))).events.factor("rain")
        for arc in itertools.permutations(("rain", "wet"))
    ]
    assert [end.direction_range for end in ends] == [None, None]
    open_ended = analyse(study)
    assert open_ended.events.factor("rain").direction_range == pytest.approx(sorted(end.joint for end in ends))
    assert len(open_ended.model.undecided) == 1
    assert not analyse(study.edit(variables=(Variable(name="rain", tier=0),))).model.undecided


def test_an_outcome_with_no_parents_gets_associations_and_a_remedy():
    result = analyse(study_of(register(), outcome="skid", arcs=()))
    assert result.summary()["factors"] == result.summary()["main_factors"] == []
    assert "associated with wet and rain, which does not make them causes. Draw an arc" in result.answer


def test_a_typed_case_takes_numbers_and_refuses_an_unseen_state():
    study = study_of(register(), outcome="skid", arcs=(("age", "skid"),))
    typed = [analyse(study.edit(case=Case(states=(("AGE", age),)))).case for age in ("20", "70")]
    assert [ranking.findings.explanation.subjects.codes[3, 0] for ranking in typed] == [0, 1]
    with pytest.raises(InputError, match=r"never 'hail' in the records.*leave it unknown"):
        analyse(study.edit(case=Case(states=(("rain", "hail"),))))
    with pytest.raises(InputError, match="Row 4,001 is not among"):
        analyse(study.edit(case=Case(row=4001)))


def test_few_rows_are_marked():
    assert [factor.name for factor in paper(2, "causal").factors if factor.few_rows] == [WR]

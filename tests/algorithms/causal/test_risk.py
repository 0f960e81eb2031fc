"""Every measure of the risk model, against enumeration of the whole joint distribution or against pyAgrum."""

import itertools
import json
import math

import numpy as np
import pandas as pd
import pyagrum
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from algorithms.causal import Node, Risk, Study, analyse, graph_edits, node_edits
from algorithms.causal.expert import Change, Failure, Scenario, Terms
from algorithms.causal.risk import cut_sets
from algorithms.io.networks import read_network, write_network
from algorithms.network.gates import KINDS, Gate
from algorithms.sources import Source
from algorithms.tables import TableSource
from tests.algorithms.causal.made_up import brute_force, node, random_network, sample, typed_study

SEEDS = st.integers(0, 10**6)
YES_NO = ("yes", "no")


def gate(name, kind, *inputs, **parameters):
    return Node(name=name, states=YES_NO, parents=[(it, YES_NO) for it in inputs], gate=Gate(kind=kind, **parameters))


def joint_of(network):
    operands = [part for at, table in enumerate(network.tables) for part in (table, [*network.parents[at], at])]
    return np.einsum(*operands, list(range(len(network.names))))


def asked(seed, **risk):
    """A random network whose last node is the outcome, with another node observed."""
    network, order = random_network(seed)
    study = typed_study(network, outcome=network.names[order[-1]], event=("a",), risk=Risk(**risk))
    return network, order, analyse(study.edit(observed=[(network.names[order[2]], "b")])).risk


@given(SEEDS)
def test_importance_follows_the_evidence(seed):
    network, order, risk = asked(seed)
    top, seen = order[-1], {order[2]: 1}
    assert risk.probability == pytest.approx(brute_force(network, top, seen)[0])
    for cause in risk.causes:
        at = network.numbers[cause.name]
        rates = [brute_force(network, top, seen, {at: state})[0] for state in range(network.sizes[at])]
        state = network.state(at, cause.riskiest)
        assert (cause.highest, cause.lowest) == pytest.approx((max(rates), min(rates)))
        assert cause.prior == pytest.approx(brute_force(network, at, seen)[state])
        assert cause.posterior == pytest.approx(brute_force(network, at, {**seen, top: 0})[state])


@given(SEEDS)
def test_the_tornado_information_and_explanation(seed):
    network, order, risk = asked(seed)
    top, seen = order[-1], {order[2]: 1}
    for swing in risk.swings[:4]:
        at = network.numbers[swing.node]
        table, row = network.tables[at].copy(), tuple(network.state(network.node(it), own) for it, own in swing.given)
        table[row] *= (1 - swing.high) / (1 - swing.value)
        table[(*row, network.state(at, swing.state))] = swing.high
        assert swing.at_high == pytest.approx(brute_force(network.with_table(at, table), top, seen)[0])
    joint = joint_of(network)
    joint[(slice(None),) * order[2] + ([0, *range(2, network.sizes[order[2]])],)] = 0
    for each in risk.information:
        pair = np.einsum(joint, list(range(6)), [network.numbers[each.name], top])
        pair = np.column_stack([pair[:, 0], pair[:, 1:].sum(axis=1)])
        bits = sum(stats.entropy(part, base=2) for part in (pair.sum(0), pair.sum(1))) - stats.entropy(
            pair.ravel(), base=2
        )
        assert each.bits == pytest.approx(bits, abs=1e-9)
    joint[(slice(None),) * top + (slice(1, None),)] = 0
    best = np.unravel_index(joint.argmax(), joint.shape)
    assert [state for _, state in risk.explanation.states] == ["abc"[state] for state in best]
    assert risk.explanation.probability == pytest.approx(joint.max() / joint.sum())


def by_rule(kind, inputs, strengths, leak):
    absent = math.prod(1 - strength for on, strength in zip(inputs, strengths, strict=True) if not on)
    present = math.prod(1 - strength for on, strength in zip(inputs, strengths, strict=True) if on)
    noisy = {"noisy-and": (1 - leak) * absent, **dict.fromkeys(("noisy-or", "noisy-max"), 1 - (1 - leak) * present)}
    logic = {
        "or": any(inputs),
        "and": all(inputs),
        "not": not any(inputs),
        "xor": sum(inputs) % 2,
        "k-of-n": sum(inputs) >= 3,
    }
    return float((noisy | logic)[kind])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("count", [3, 7])
def test_each_gate_as_a_table_as_a_chain_and_through_every_format(kind, count, tmp_path):
    chances, strengths = np.random.default_rng(count).random((2, count)).tolist()
    roots = [node(f"x{at}", [chance]) for at, chance in enumerate(chances)]
    noise = {"strengths": [[it] for it in strengths], "leak": [0.1]} if "noisy" in kind else {}
    top = gate("top", kind, *(root.name for root in roots), k=3 if kind == "k-of-n" else 2, **noise).edit(
        comment='a\n"b"'
    )
    result = analyse(Study(nodes=[*roots, top], outcome="top", event=["yes"]))
    expected = sum(
        by_rule(kind, inputs, strengths, 0.1)
        * math.prod(p if on else 1 - p for on, p in zip(inputs, chances, strict=True))
        for inputs in itertools.product([True, False], repeat=count)
    )
    assert (result.risk.probability, result.beliefs[-1][0]) == pytest.approx((expected, expected))
    for ending in ("xdsl", "dne", "bif"):
        write_network(result.network, tmp_path / f"gate.{ending}")
        back = read_network(tmp_path / f"gate.{ending}")
        assert brute_force(back, count, {})[0] == pytest.approx(expected)
        assert back.comments == ({} if ending == "bif" else {"top": 'a\n"b"'})
    assert read_network(tmp_path / "gate.xdsl").gates[count].kind == kind.replace("max", "or")


def test_a_gate_takes_sixty_inputs_and_keeps_them_through_genie(tmp_path):
    roots = [node(f"x{at}", [0.02]) for at in range(60)]
    result = analyse(Study(nodes=[*roots, gate("top", "k-of-n", *(it.name for it in roots), k=3)], outcome="top"))
    assert result.risk.probability == pytest.approx(stats.binom.sf(2, 60, 0.02))
    assert result.risk.cut_sets.by_size == {3: math.comb(60, 3)}
    write_network(result.network, tmp_path / "wide.xdsl")
    back = read_network(tmp_path / "wide.xdsl")
    assert len(back.names) == 61 and back.gates[back.node("top")] == Gate(kind="k-of-n", k=3)
    write_network(result.network, tmp_path / "wide.bif")
    theirs = pyagrum.getPosterior(pyagrum.loadBN(str(tmp_path / "wide.bif")), target="top")[0]
    assert theirs == pytest.approx(result.risk.probability, 1e-5)


def test_a_noisy_gate_keeps_each_strength_with_its_input():
    roots = [node(name, [0.5]) for name in "abc"]
    study = Study(
        nodes=[*roots, gate("top", "noisy-or", "a", "b", strengths=[[0.1], [0.4]])], outcome="top", event=["yes"]
    )
    study = graph_edits.remove_arc(study, analyse(study), ("a", "top"))
    assert analyse(study).risk.probability == pytest.approx(0.5 * 0.4)
    study = graph_edits.add_arc(study, analyse(study), ("c", "top"))
    assert analyse(study).risk.probability == pytest.approx(1 - 0.8 * 0.6)


@given(SEEDS)
def test_minimal_cut_sets_are_those_found_by_trying_every_set(seed):
    random, nodes = np.random.default_rng(seed), [node(f"x{at}", [0.01 * (at + 1)]) for at in range(6)]
    for at in range(4):
        inputs = random.choice([it.name for it in nodes], 3, replace=False).tolist()
        nodes.append(gate(f"g{at}", random.choice(["or", "and", "k-of-n"]).item(), *inputs))
    result = analyse(Study(nodes=nodes, outcome="g3", event=["yes"]))
    joint, minimal = joint_of(result.network)[..., 0].sum(axis=(6, 7, 8)), []
    for failed in sorted(
        map(frozenset, (it for size in range(7) for it in itertools.combinations(range(6), size))), key=len
    ):
        if joint[tuple(int(at not in failed) for at in range(6))] and not any(known <= failed for known in minimal):
            minimal.append(failed)
    found = result.risk.cut_sets.likeliest
    assert {frozenset(int(name[1]) for name, _ in it.states) for it in found} == set(minimal)
    chances = sorted((math.prod(0.01 * (at + 1) for at in it) for it in minimal), reverse=True)
    assert [it.probability for it in found] == pytest.approx(chances)


@given(SEEDS)
def test_scenarios(seed):
    network, order = random_network(seed)
    first, second, top = network.names[order[0]], network.names[order[1]], order[-1]
    changes = {
        kind: [Change(node=second, state="a", kind=kind, value=0.3)]
        for kind in ("observed", "forced", "likelihood", "belief")
    }
    changes["probability"] = [Change(node=first, state="a", kind="probability", value=0.3)]
    risk = Risk(scenarios=[Scenario(name=name, changes=own) for name, own in changes.items()])
    outlooks = analyse(typed_study(network, outcome=network.names[top], event=("a",), risk=risk)).risk.outlooks

    def mixed(at, share):
        pair = np.einsum(joint_of(network), list(range(6)), [at, top])
        return share * pair[0, 0] / pair[0].sum() + (1 - share) * pair[1:, 0].sum() / pair[1:].sum()

    prior = brute_force(network, order[1], {})[0]
    expected = [
        mixed(order[1], 1),
        brute_force(network, top, {}, {order[1]: 0})[0],
        mixed(order[1], 0.3 * prior / (1 - 0.7 * prior)),
        mixed(order[1], 0.3),
        mixed(order[0], 0.3),
    ]
    assert [it.probability for it in outlooks] == pytest.approx(expected)


@given(SEEDS, st.sampled_from([None, 5, 12]))
def test_the_best_barriers_are_those_found_by_analysing_every_set(seed, budget):
    costs = dict(zip("abc", np.random.default_rng(seed).uniform(1, 10, 3).tolist(), strict=True))

    def study(bought=(), **risk):
        roots = [node(name, [0.02 if name in bought else 0.3]) for name in "abc"]
        return Study(
            nodes=[*roots, gate("both", "and", "a", "b"), gate("top", "or", "both", "c")],
            outcome="top",
            event=["yes"],
            risk=Risk(**risk),
        )

    sets = [
        it
        for size in range(4)
        for it in itertools.combinations("abc", size)
        if sum(map(costs.get, it)) <= (budget or 99)
    ]
    best = min(sets, key=lambda it: sum(map(costs.get, it)) + 100 * brute_force(analyse(study(it)).network, 4, {})[0])
    terms = [
        Terms(name="top", losses=[("yes", 100)]),
        *(Terms(name=name, cost=cost, improved=0.02) for name, cost in costs.items()),
    ]
    assert analyse(study(terms=terms, budget=budget)).risk.plan.chosen == list(best)


@pytest.mark.parametrize(
    ("terms", "law"),
    [
        (
            {"error_factor": 3},
            stats.lognorm(math.log(3) / 1.645, scale=0.01 / math.exp((math.log(3) / 1.645) ** 2 / 2)),
        ),
        ({"experience": 500}, stats.beta(5, 495)),
    ],
)
def test_doubt_reaches_the_top_event(terms, law):
    nodes = [node("a", [0.01]), node("b", [0.5]), gate("top", "and", "a", "b")]
    doubt = analyse(Study(nodes=nodes, outcome="top", risk=Risk(terms=[Terms(name="a", **terms)]))).risk.doubt
    assert (doubt.low, doubt.high, doubt.mean) == pytest.approx((*law.ppf([0.05, 0.95]) / 2, 0.005), rel=0.07)


def test_a_failure_rate_and_a_time_give_the_probability():
    study = Study(nodes=[node("pump", [0.5])])
    study = node_edits.set_failure(study, analyse(study), "pump", Failure(rate=1e-4, time=720))
    assert analyse(study).beliefs[0][0] == pytest.approx(stats.expon.cdf(720, scale=1e4))


def test_updating_from_cases_with_blanks_reaches_the_fixed_point_of_enumerated_counts():
    network, _ = random_network(3, 4, most_states=2)
    cases = sample(network, 200).mask(np.random.default_rng(0).random((200, 4)) < 0.3).dropna(how="all")
    study = typed_study(network, table=TableSource.of_frame(cases), risk=Risk(by_hand=True, update="all"))
    learned, expected = analyse(study).network, np.zeros((2,) * 4)
    for row in cases.itertuples(index=False):
        seen = joint_of(learned)
        for at, state in enumerate(row):
            if pd.notna(state):
                seen[(slice(None),) * at + (int(state == "a"),)] = 0
        expected += seen / seen.sum()
    for at, table in enumerate(learned.tables):
        counts = np.einsum(expected, list(range(4)), [*network.parents[at], at]) + 10 * network.tables[at]
        assert table == pytest.approx(counts / counts.sum(axis=-1, keepdims=True), abs=1e-5)


def test_a_table_of_accidents_leaves_the_causes_alone():
    nodes = [node("corrosion", [0.01]), node("leak", [0.9, 0.001], "corrosion"), node("fire", [0.1, 0], "leak")]
    cases = pd.DataFrame({"corrosion": ["yes"] * 38 + ["no"] * 12, "leak": "yes", "fire": ["yes", "no"] * 25})
    study = Study(
        nodes=nodes,
        table=TableSource.of_frame(cases),
        outcome="leak",
        event=["yes"],
        risk=Risk(by_hand=True, update="accidents"),
    )
    tables = analyse(study).network.tables
    assert (tables[0][0], tables[2][0, 0]) == pytest.approx((0.01, (1 + 25) / (10 + 50)))


def test_a_common_but_idle_condition_is_not_the_leading_cause(cases):
    network = read_network(cases / "networks/irrelevant_root.bif")
    top = next(name for at, name in enumerate(network.names) if not network.graph[at])
    first = analyse(Study(network=Source.of(cases / "networks/irrelevant_root.bif"), outcome=top)).risk.root_causes[0]
    assert first.name == "Corrosion"
    assert (first.fussell_vesely, first.achievement_worth) == pytest.approx((0.748, 75.0), rel=2e-3)


def test_the_published_fault_trees(reference):
    folder = reference / "fault-trees"
    for tree in json.loads((folder / "SOURCES.json").read_text())["trees"]:
        result = analyse(Study(network=Source.of(folder / tree["files"][-1]["file"])))
        assert result.risk.probability == pytest.approx(tree["measured_scram_0_16_2_and_dd_0_6_0"], rel=1e-5)
        assert result.risk.cut_sets.count == tree["cut_sets_scram"]
        assert result.beliefs[result.outcome][0] == pytest.approx(result.risk.probability)


def test_netica_reads_as_the_same_network_in_bif(reference):
    ours, theirs = (read_network(reference / "causal" / name) for name in ("formats/Asia.dne", "networks/asia.bif"))
    assert ours.names == theirs.names and joint_of(ours) == pytest.approx(joint_of(theirs))


def test_open_psa_formulas_and_what_is_refused(tmp_path):
    events = "".join(
        f'<define-basic-event name="{it}"><float value="0.{at + 1}"/></define-basic-event>'
        for at, it in enumerate("abc")
    )
    a, b, c = (f'<event name="{it}"/>' for it in "abc")
    formula = f'<and><imply>{a}{b}</imply><cardinality min="1" max="2">{a}{b}{c}</cardinality></and>'
    top = f'<define-fault-tree name="t"><define-gate name="top">{formula}</define-gate></define-fault-tree>'
    tree = f"<opsa-mef>{top}{{}}</opsa-mef>"
    (tmp_path / "pump.xml").write_text(tree.format(""))
    with pytest.raises(Exception, match="'a' is used but not defined"):
        read_network(tmp_path / "pump.xml")
    (tmp_path / "pump_data.xml").write_text(f"<opsa-mef><model-data>{events}</model-data></opsa-mef>")
    result = analyse(Study(network=Source.of(tmp_path / "pump.xml").kept(), event=["yes"]))
    assert result.risk.probability == pytest.approx(0.9 * (1 - 0.8 * 0.7) + 0.1 * 0.2 * 0.7)
    (tmp_path / "pump.xml").write_text(tree.format('<define-CCF-group name="pumps"/>'))
    with pytest.raises(Exception, match=r"'pumps' \(CCF-group\)"):
        read_network(tmp_path / "pump.xml")


def test_a_rule_that_was_edited_away_in_genie_is_not_believed(tmp_path):
    network = analyse(Study(nodes=[node("a", [0.1]), gate("top", "noisy-and", "a", strengths=[[0.75]])])).network
    write_network(network, tmp_path / "edited.xdsl")
    text = (tmp_path / "edited.xdsl").read_text()
    (tmp_path / "edited.xdsl").write_text(text.replace("0.25 0.75<", "0.5 0.5<"))
    back = read_network(tmp_path / "edited.xdsl")
    assert not back.gates and back.tables[1][1].tolist() == [0.5, 0.5]


def test_root_causes_of_the_blowout_preventer_match_pyagrum(reference):
    path = reference / "causal/safety/BOPfailure1.bif"
    engine = pyagrum.LazyPropagation(pyagrum.loadBN(str(path)))
    engine.setEvidence({"BOP_System_Failure": "F"})
    roots = analyse(Study(network=Source.of(path), outcome="BOP_System_Failure")).risk.root_causes
    assert len(roots) == 20
    assert [root.posterior for root in roots] == pytest.approx(
        [engine.posterior(root.name)[0] for root in roots], abs=1e-6
    )


def test_cut_sets_hold_failures_even_where_a_failure_lowers_the_risk():
    """Top = (a and b and c) or (d and not a); SCRAM lists {d} and {a, b, c}."""
    nodes = [node(name, [0.01]) for name in "abcd"]
    nodes += [gate("all", "and", *"abc"), gate("sound", "not", "a"), gate("alone", "and", "d", "sound")]
    risk = analyse(Study(nodes=[*nodes, gate("top", "or", "all", "alone")], outcome="top")).risk
    assert [dict(it.states) for it in risk.cut_sets.likeliest] == [{"d": "yes"}, dict.fromkeys("abc", "yes")]
    assert risk.leading == ["d"]
    assert (risk.root_causes[-1].name, risk.root_causes[-1].birnbaum) == ("a", pytest.approx(0.01**2 - 0.01))


def test_certain_events_are_settled_when_a_tree_is_too_large_with_them(monkeypatch):
    monkeypatch.setattr(cut_sets, "MOST_BASIC_EVENTS", 2)
    nodes = [node("a", [0.1]), node("never", [0]), node("always", [1]), gate("both", "and", "a", "always")]
    result = analyse(Study(nodes=[*nodes, gate("top", "or", "both", "never")], outcome="top"))
    assert [it.states for it in result.risk.cut_sets.likeliest] == [(("a", "yes"),)]
    assert "as settled" in result.notices[0].text

"""Networks and fault trees as other programs save them. The expected values are worked out by hand."""

import math

import pytest

from algorithms.causal import Risk, Study, analyse, export_network, node_edits
from algorithms.errors import InputError
from algorithms.io.networks import read_network
from algorithms.sources import Source

PUMP = """<opsa-mef>{}<define-fault-tree name="cooling">
<define-gate name="TOP"><or><basic-event name="BE1"/><basic-event name="BE2"/></or></define-gate></define-fault-tree>
<model-data><define-basic-event name="BE2"><float value="0.001"/></define-basic-event>
<define-basic-event name="BE1"><label>Pump stops</label>
<exponential><float value="1e-4"/><system-mission-time/></exponential></define-basic-event></model-data></opsa-mef>"""


def opened(folder, name, text, **settings):
    (folder / name).write_text(text, encoding="utf-8")
    return analyse(Study(network=Source.of(folder / name), **settings))


def genie(safe, failed, extensions=""):
    """A system that fails if either part does, with the safe state listed first."""
    states = f'<state id="{safe}"/><state id="{failed}"/>'
    return f"""<smile><nodes><cpt id="Pump">{states}<probabilities>0.9 0.1</probabilities></cpt>
    <cpt id="Valve">{states}<probabilities>0.8 0.2</probabilities></cpt>
    <cpt id="System">{states}<parents>Pump Valve</parents><probabilities>1 0 0 1 0 1 0 1</probabilities></cpt>
    </nodes><extensions><genie>{extensions}</genie></extensions></smile>"""


@pytest.mark.parametrize(
    "states",
    [("NoLeak", "Leak"), ("Up", "Failed"), ("State0", "State1"), ("Working", "Not_working"), ("未发生", "发生")],
)
def test_the_failure_is_the_event_however_it_is_named(tmp_path, states):
    result = opened(tmp_path, "system.xdsl", genie(*states), outcome="System")
    assert (result.event_states, result.network.gates[2].kind) == (states[1:], "or")
    assert result.risk.probability == pytest.approx(1 - 0.9 * 0.8)
    assert result.risk.leading == ["Valve"]


@pytest.mark.parametrize("ending", [".xdsl", ".dne"])
def test_the_comment_on_a_whole_network_survives_an_edit_and_a_round_trip(tmp_path, ending):
    result = opened(tmp_path, "system.xdsl", genie("ok", "bad", '<comment>By "A" &amp; B\\n2004</comment>'))
    renamed = node_edits.redefine_node(result.study, result, "Pump", "Main pump", ["ok", "bad"])
    for each in (result, analyse(renamed)):
        export_network(each, tmp_path / f"back{ending}")
        assert read_network(tmp_path / f"back{ending}").description == 'By "A" & B\n2004'


@pytest.mark.parametrize("hours", [8_760, 24])
def test_a_tree_lasts_its_mission_time(tmp_path, hours):
    result = opened(tmp_path, "pump.xml", PUMP.format(""), risk=Risk(mission_time=hours))
    assert result.risk.probability == pytest.approx(1 - 0.999 * math.exp(-1e-4 * hours))
    assert "'BE1' (Pump stops): preventing it" in result.answer
    assert any("8,760" in notice.text for notice in result.notices) == (hours == 8_760)


def test_fault_trees_are_read_beside_an_event_tree_that_leaves_them_as_they_are(tmp_path):
    sequences = '<define-initiating-event name="I"/><define-event-tree name="E">{}</define-event-tree>'
    result = opened(tmp_path, "plant.xml", PUMP.format(sequences.format("")))
    assert result.risk.cut_sets.count == 2 and any("not its event trees" in it.text for it in result.notices)
    with pytest.raises(InputError, match="would change the answer"):
        opened(tmp_path, "other.xml", PUMP.format(sequences.format('<set-house-event name="H"/>')))


def test_a_house_event_is_no_cause_and_a_certain_basic_event_is_not_the_main_one(tmp_path):
    text = """<opsa-mef><define-fault-tree name="t"><define-gate name="top"><and><event name="on line"/>
    <event name="no recovery"/><event name="trip"/></and></define-gate>
    <define-house-event name="on line"><constant value="true"/></define-house-event>
    <define-basic-event name="no recovery"><float value="1"/></define-basic-event>
    <define-basic-event name="trip"><float value="0.1"/></define-basic-event></define-fault-tree></opsa-mef>"""
    risk = opened(tmp_path, "tree.xml", text).risk
    assert risk.probability == pytest.approx(0.1)
    assert risk.leading == ["trip"]
    assert {it.name for it in risk.causes} == set(dict(risk.cut_sets.likeliest[0].states)) == {"no recovery", "trip"}


def test_netica_nodes_without_tables_and_saved_findings_are_named(tmp_path):
    text = """bnet n { node A { states = (a, b, c, d); title = "Wind\\nspeed"; };
    node B { states = (yes, no); parents = (A); evidence = yes; probs = (1, 0, 0, 1, 0, 1, 0, 1); }; };"""
    result = opened(tmp_path, "draft.dne", text)
    assert result.beliefs[1].tolist() == pytest.approx([0.25, 0.75])
    assert ["'Wind speed'" in result.notices[0].text, "'B'" in result.notices[1].text] == [True, True]


def test_a_zero_that_single_precision_left_negative_is_zero(tmp_path):
    text = 'node A { states = ("a" "b" "c"); } potential (A) { data = (0.4 0.6 %s); }'
    assert opened(tmp_path, "a.net", text % "-1.1920929E-7").beliefs[0].tolist() == pytest.approx([0.4, 0.6, 0])
    with pytest.raises(InputError, match="negative"):
        opened(tmp_path, "b.net", text % "-0.001")


def test_the_names_decide_the_event_of_a_noisy_gate(tmp_path):
    text = """<smile><nodes><cpt id="Slip"><state id="No"/><state id="Yes"/><probabilities>0.9 0.1</probabilities></cpt>
    <noisymax id="Accident"><state id="NoAccident"/><state id="Accident"/><parents>Slip</parents>
    <parameters>1 0 0 1 0.4 0.6</parameters></noisymax></nodes></smile>"""
    result = opened(tmp_path, "slip.xdsl", text, outcome="Accident")
    assert (result.event_states, result.risk.probability) == (("Accident",), pytest.approx(0.1 * 0.6))

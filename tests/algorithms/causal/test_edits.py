import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.causal import AFTER_EVENT, EXAMPLES, Study, Variable, analyse, graph_edits, node_edits, variable_edits
from algorithms.errors import InputError
from algorithms.io.networks import write_network
from algorithms.network.gates import Gate
from algorithms.network.layout import NODE_WIDTH, node_height
from algorithms.sources import Source
from tests.algorithms.causal.made_up import node, random_network, register, study_of, typed_study


def edited(study, *edits):
    for change, *arguments in edits:
        study = change(study, analyse(study), *arguments)
    return study


def table_of(study, name):
    network = analyse(study).network
    return network.tables[network.numbers[name]]


def test_relearning_keeps_what_was_edited():
    study = edited(
        study_of(register(), outcome="skid"),
        (graph_edits.add_arc, ("age", "skid")),
        (graph_edits.remove_arc, ("rain", "skid")),
    )
    arcs = analyse(graph_edits.relearn(study)).network.arcs
    assert ("age", "skid") in arcs and ("rain", "skid") not in arcs
    freed = edited(study, (graph_edits.unlock_arc, ("age", "skid")), (graph_edits.unlock_arc, ("rain", "skid")))
    assert {tail for tail, head in analyse(graph_edits.relearn(freed)).network.arcs if head == "skid"} == {
        "rain",
        "wet",
    }


def test_a_cycle_and_a_cause_after_the_event_are_refused():
    study = study_of(register(), outcome="skid", arcs=(("rain", "wet"), ("wet", "skid")))
    with pytest.raises(InputError, match="rain → wet → skid → rain"):
        edited(study, (graph_edits.add_arc, ("skid", "rain")))
    with pytest.raises(InputError, match="after the event"):
        edited(study.edit(variables=(Variable(name="age", tier=AFTER_EVENT),)), (graph_edits.add_arc, ("age", "skid")))


def test_a_typed_table_follows_its_parents():
    study = Study(nodes=(node("a", [0.5]), node("b", [0.5]), node("c", [0.8, 0.2], "a")))
    wider = edited(study, (graph_edits.add_arc, ("b", "c")))
    assert table_of(wider, "c")[..., 0].tolist() == [[0.8, 0.8], [0.2, 0.2]]
    assert table_of(edited(wider, (node_edits.remove_node, "a")), "c")[:, 0].tolist() == [0.5, 0.5]
    more = edited(study, (node_edits.redefine_node, "a", "pump", ("yes", "weak", "no")))
    assert table_of(more, "pump").tolist() == [0.5, 0, 0.5]
    assert table_of(more, "c")[:, 0] == pytest.approx([0.8, 0.5, 0.2])
    renamed = edited(study.edit(observed=(("a", "no"),)), (node_edits.redefine_node, "a", "a", ("on", "off")))
    assert analyse(renamed).beliefs[2] == pytest.approx([0.2, 0.8])


def test_a_row_can_be_typed_from_left_to_right():
    study = edited(Study(), (node_edits.add_node, "a", ("x", "y", "z")))
    study = edited(study, (node_edits.set_probability, "a", 0, 0, 0.2), (node_edits.set_probability, "a", 0, 1, 0.7))
    assert table_of(study, "a") == pytest.approx([0.2, 0.7, 0.1])


def test_a_typed_table_replaces_the_counts_until_the_states_change():
    study = edited(study_of(register(), arcs=()), (node_edits.set_probability, "age", 0, 0, 0.9))
    assert table_of(study, "age") == pytest.approx([0.9, 0.1])
    recut = variable_edits.set_variables(study, ["age"], cut="quantiles")
    assert table_of(recut, "age") == pytest.approx([1 / 3] * 3, abs=0.02)
    assert "counts replace the typed table" in analyse(recut).notices[0].text


def test_removing_a_files_node_keeps_the_rest(tmp_path):
    network, order = random_network(1)
    write_network(network, tmp_path / "net.bif")
    study = edited(Study(network=Source.of(tmp_path / "net.bif")), (node_edits.remove_node, network.names[order[-1]]))
    for at in order[:-1]:
        assert table_of(study, network.names[at]) == pytest.approx(network.tables[at])


@given(with_table=st.booleans(), moves=st.lists(st.tuples(*[st.integers(0, 11)] * 3), max_size=7))
def test_any_run_of_edits_leaves_a_study_that_saves_and_runs(with_table, moves):
    study = (
        study_of(register(300), outcome="skid")
        if with_table
        else typed_study(random_network(0, 4, most_states=2)[0], outcome="v1")
    )
    for step, (kind, one, other) in enumerate(moves):
        result = analyse(study)
        if not (names := result.network.names):
            break
        a, b = names[one % len(names)], names[other % len(names)]
        arc = result.network.arcs[one % len(result.network.arcs)] if result.network.arcs else (a, b)
        change, *arguments = [
            (graph_edits.add_arc, (a, b)),
            (graph_edits.add_arc, (names[-1], b)),
            (graph_edits.add_arc, (a, names[-1])),
            (graph_edits.reverse_arc, arc),
            (graph_edits.remove_arc, arc),
            (graph_edits.move_node, a, (one, other), False),
            (node_edits.add_node, f"new{step}", ("p", "q")),
            (node_edits.remove_node, a),
            (node_edits.set_probability, a, 0, 0, other / 11),
            (node_edits.make_gate, a, Gate(kind="and")),
            (
                lambda study, result, a=a: variable_edits.set_evidence(
                    study, a, result.network.states[result.network.node(a)][0], False
                ),
            ),
            (lambda study, _: graph_edits.relearn(study) if study.table else study,),
        ][kind]
        try:
            study = graph_edits.following(study, change(study, result, *arguments))
        except InputError:
            continue
    assert Study.model_validate_json(study.model_dump_json()) == study
    assert all(np.allclose(table.sum(axis=-1), 1) for table in analyse(study).network.tables)


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_survives_saving(key):
    assert Study.model_validate_json(EXAMPLES[key]().model_dump_json()) == EXAMPLES[key]()


@given(seed=st.integers(0, 999), count=st.integers(1, 25))
def test_laid_out_nodes_never_overlap(seed, count):
    result = analyse(typed_study(random_network(seed, count, density=2 / count, most_states=4)[0]))
    heights = dict(zip(result.network.names, map(node_height, result.network.sizes), strict=True))
    for (one, (x, y)), (other, (u, v)) in itertools.combinations(result.positions.items(), 2):
        assert abs(x - u) >= NODE_WIDTH or abs(y - v) >= (heights[one] + heights[other]) / 2

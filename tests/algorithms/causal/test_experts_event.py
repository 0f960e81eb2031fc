import pytest

from algorithms.causal import Node, Study, analyse


@pytest.mark.parametrize(
    ("states", "probabilities", "event"),
    [
        (("Yes", "No"), (0.7, 0.3), "Yes"),
        (("False", "True"), (0.3, 0.7), "True"),
        (("left", "right"), (0.7, 0.3), "right"),
    ],
)
def test_an_experts_event_is_the_state_named_as_happening_or_else_the_rarer(states, probabilities, event):
    study = Study(nodes=(Node(name="Jam", states=states, probabilities=probabilities),), outcome="Jam")
    assert list(analyse(study).event_states) == [event]

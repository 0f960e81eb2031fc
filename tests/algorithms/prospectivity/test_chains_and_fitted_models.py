import numpy as np
import pytest

from algorithms.errors import InputError
from algorithms.prospectivity import Calculate, Study, analyse, layer
from algorithms.prospectivity.analysis import evidence_of
from algorithms.prospectivity.recipes import Layer, Recipe


def from_layer(name, parent, *formulas):
    return Layer(name=name, recipe=Recipe(from_layer=parent, steps=[Calculate(formula=each) for each in formulas]))


def test_a_layer_may_start_from_another_and_needs_no_deposits(district):
    layers = (
        layer(district.gravity_file),
        from_layer("twice", "gravity", "value * 2"),
        from_layer("c", "twice", "value + 1", "value * value"),
    )
    stack, _ = evidence_of(Study(layers=layers))
    values = stack.places(np.arange(district.gravity.size)).values
    np.testing.assert_allclose(values[:, 2], (2 * district.gravity.ravel() + 1) ** 2, rtol=1e-5, atol=1e-6)


def test_layers_that_start_from_each_other_are_refused(district):
    with pytest.raises(InputError, match=r"'a'|'b'"):
        evidence_of(district.study(from_layer("a", "b"), from_layer("b", "a")))


def test_the_fitted_model_scores_bare_values_as_the_map_does(district):
    result = analyse(district.study().edit_at("model.textures", False))
    cells = np.arange(0, district.gravity.size, 97)
    logits = result.fitted.logit(result.stack.places(cells).values)
    np.testing.assert_allclose(logits, result.posterior.scores.logit.at(cells), atol=1e-2)

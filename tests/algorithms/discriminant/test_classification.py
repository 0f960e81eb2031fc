"""Rules, costs and stages against SciPy's normal densities and against refitting."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from algorithms.discriminant import Cost, Prior, Stage, analyse, propose_tree
from algorithms.discriminant.presentation.equations import equations, spreadsheet
from algorithms.discriminant.rules import tree
from algorithms.discriminant.rules.box_m import box_m
from algorithms.discriminant.rules.costs import read_costs
from algorithms.errors import InputError
from algorithms.tables import TableSource, load_table


def bayes(values, labels, points, priors, rule="linear"):
    groups = [values[labels == name] for name in np.unique(labels)]
    pooled = sum((len(rows) - 1) * np.cov(rows.T) for rows in groups) / (len(values) - len(groups))
    densities = [stats.multivariate_normal(g.mean(0), pooled if rule == "linear" else np.cov(g.T)) for g in groups]
    weighted = np.column_stack([density.pdf(points) for density in densities]) * priors
    return weighted / weighted.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("rule", ["linear", "quadratic"])
def test_posteriors_and_leave_one_out_with_typed_priors(draw, study_of, rule):
    frame, priors = draw(), tuple(Prior(name=name, weight=w) for name, w in (("k0", 5), ("K1", 1), ("K2", 2)))
    result = analyse(study_of(frame, classification={"rule": rule, "priors": "typed", "typed_priors": priors}))
    values, labels = frame[result.selected].to_numpy(), frame["kind"].to_numpy()
    assert result.training.posteriors == pytest.approx(bayes(values, labels, values, [5, 1, 2], rule))
    for row in range(0, 60, 7):
        refitted = bayes(np.delete(values, row, 0), np.delete(labels, row), values[[row]], [5, 1, 2], rule)
        assert result.leave_one_out.posteriors[row] == pytest.approx(refitted[0])


def test_a_missing_prior_is_named(draw, study_of):
    with pytest.raises(InputError, match="No prior is given for 'K1' and 'K2'"):
        analyse(study_of(draw(), classification={"priors": "typed", "typed_priors": (Prior(name="K0", weight=1),)}))


def test_costs_pick_the_cheapest_answer(draw, study_of):
    frame, costs = draw(apart=0.5), (Cost(truth="K2", answer="K0", cost=9), Cost(truth="K2", answer="K1", cost=9))
    result = analyse(study_of(frame, classification__costs=costs))
    values = frame[result.selected].to_numpy()
    posteriors = bayes(values, frame["kind"].to_numpy(), values, [20, 25, 15])
    expected = (posteriors @ [[0, 1, 1], [1, 0, 1], [9, 9, 0]]).argmin(axis=1)
    assert list(result.training.answers) == list(expected) != list(posteriors.argmax(axis=1))


def test_a_cost_table_is_read_by_name_in_any_order():
    table = load_table(TableSource.of_text("truth,wet,other,Dry\nother,1,0,1\ndry,2,1,0\nWet,0,1,7\n"))
    costs = {(cost.truth, cost.answer): cost.cost for cost in read_costs(table, ["Dry", "Wet"])}
    assert costs == {("Dry", "Dry"): 0, ("Dry", "Wet"): 2, ("Wet", "Dry"): 7, ("Wet", "Wet"): 0}
    with pytest.raises(InputError, match="no column for 'Oil'"):
        read_costs(table, ["Dry", "Oil"])


@pytest.mark.parametrize("routing", ["hard", "soft"])
def test_two_stages_are_two_separate_analyses(draw, study_of, routing):
    frame = draw(3, sizes=(30, 30, 30), apart=0.6)
    stages = Stage(classes=("K0",), groups=(Stage(classes=("K1", "K2"), criterion="none", off=("a",)),))
    result = analyse(study_of(frame, staging={"tree": stages, "routing": routing}))
    first, rest = frame.assign(kind=frame["kind"].replace("K2", "K1")), frame["kind"] != "K0"
    one, two = frame[analyse(study_of(first)).selected].to_numpy(), frame[list("bcde")].to_numpy()
    upper = bayes(one, first["kind"].to_numpy(), one, [1, 2])
    lower = bayes(two[rest], frame["kind"][rest].to_numpy(), two, [1, 1])
    product = np.column_stack([upper[:, 0], upper[:, [1]] * lower])
    routed = np.where(upper[:, 0] > 0.5, 0, 1 + lower.argmax(axis=1))
    assert result.training.posteriors == pytest.approx(product)
    assert list(result.training.answers) == list(routed if routing == "hard" else product.argmax(axis=1))


def test_the_proposed_tree_joins_close_classes(study_of):
    centres = np.repeat([0, 20, 1, 21, 40], 30)
    frame = pd.DataFrame(
        {"a": centres + np.random.default_rng(0).standard_normal(150), "kind": np.repeat(list("VWXYZ"), 30)}
    )
    proposed = propose_tree(study_of(frame))
    assert (proposed.classes, [group.members for group in proposed.groups]) == (("Z",), [("V", "X"), ("W", "Y")])


@given(st.data())
def test_any_rearrangement_keeps_each_class_once(data):
    classes = list("ABCDEF")
    stages = tree.fitted_to(None, classes)
    for _ in range(6):
        chosen = data.draw(st.lists(st.sampled_from(classes), min_size=2, max_size=4, unique=True))
        path = data.draw(st.sampled_from([path for path, _ in tree.stages_of(stages)]))
        move = data.draw(st.sampled_from(["merge", "move", "dissolve"] if path else ["merge", "move"]))
        if move == "merge":
            stages = tree.merged(stages, chosen)
            assert set(chosen) in [set(stage.members) for _, stage in tree.stages_of(stages)]
        else:
            stages = tree.moved(stages, chosen, path) if move == "move" else tree.dissolved(stages, path)
        assert sorted(stages.members) == classes
        assert all(len(stage.classes) + len(stage.groups) > 1 for _, stage in tree.stages_of(stages))


def test_box_m_on_iris_is_the_published_value(study_of):
    from sklearn.datasets import load_iris

    frame = load_iris(as_frame=True).frame.rename(columns={"target": "kind"})
    box = box_m(analyse(study_of(frame)).model.nodes[0].rule)
    assert (box.m, box.test.f) == pytest.approx((146.663, 7.045), abs=6e-4)


@pytest.mark.parametrize("rule", ["linear", "quadratic", "student"])
@pytest.mark.parametrize("transform", ["none", "log", "clr", "scale"])
def test_spreadsheet_formulas_give_the_posteriors(draw, study_of, rule, transform):
    from algorithms.tables.steps.formula import evaluate

    frame = draw(apart=0.5)
    frame[list("abcde")] = np.exp(frame[list("abcde")] / 2)
    frame.loc[0, "b"] = 0
    result = analyse(study_of(frame, classification__rule=rule, variables__transform=transform))
    headings, cells = (line.split("\t") for line in spreadsheet(result, result.model.nodes[0]).splitlines())
    sheet = {}
    cells = [
        f"{frame[name][0]:.15g}" if name in list("abcde") else cell for name, cell in zip(headings, cells, strict=True)
    ]
    for letter, cell in zip("ABCDEFGHIJKLMNOP", cells[:-1], strict=False):
        table = load_table(TableSource.of_frame(pd.DataFrame({"one": [1.5], **sheet})))
        sheet[f"{letter}2"] = evaluate(cell, table).values.to_numpy()
    scores = np.concatenate(list(sheet.values())[-3:])
    assert headings[-4:] == ["K0", "K1", "K2", "Largest score"]
    assert np.exp(scores) / np.exp(scores).sum() == pytest.approx(result.training.posteriors[0], abs=1e-9)


def test_equations_give_the_posteriors(draw, study_of):
    frame = draw()
    result = analyse(study_of(frame))
    scores = []
    for line in equations(result, result.model.nodes[0]).splitlines():
        terms = re.findall(r"([+-]) (\S+) × (\w)", line)
        scores.append(float(line.split()[2]) + sum(float(sign + size) * frame[name][0] for sign, size, name in terms))
    assert np.exp(scores) / np.exp(scores).sum() == pytest.approx(result.training.posteriors[0], abs=1e-7)

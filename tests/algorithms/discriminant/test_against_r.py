"""R's MASS, klaR, manova and subselect, and Python's statsmodels and discrimintools, on nine real tables."""

import json

import numpy as np
import pytest

import resources
from algorithms.discriminant import Selection, Study, Variables, analyse, compare_subsets
from algorithms.discriminant.presentation.equations import function_table
from algorithms.discriminant.rules.box_m import box_m
from algorithms.discriminant.rules.canonical import canonical_functions
from algorithms.errors import InputError
from algorithms.tables import TableSource, load_table

TABLES = ["basalt", "crude_oil", "fish", "force", "iris", "ironbark", "llobregat", "panoma", "rockburst"]


@pytest.fixture(params=TABLES)
def case(request, data):
    r = json.loads((data.parent / "ref" / f"r_{request.param}.json").read_text())
    source = TableSource.of((resources.EXAMPLES / "llobregat" if request.param == "llobregat" else data) / r["file"])
    others = tuple(name for name in load_table(source).columns if name not in r["variables"])
    study = Study(
        classical=True,
        table=source,
        class_column=r["label"],
        variables=Variables(on=r["variables"], off=others),
        selection=Selection(criterion="none", tolerance=1e-8, forced=r["variables"]),
    )
    return r, study, data.parent / "ref" / f"py_{request.param}.json"


@pytest.mark.parametrize("fit", ["lda_size", "lda_equal", "qda_size"])
def test_posteriors_and_counts(case, fit):
    r, study, _ = case
    rule, priors = fit.split("_")
    study = study.edit_at("classification.priors", priors)
    study = study.edit_at("classification.rule", {"lda": "linear", "qda": "quadratic"}[rule])
    if "error" in r[fit]:
        with pytest.raises(InputError, match="Use the linear rule"):
            analyse(study)
        return
    result = analyse(study)
    assert len(result.sample.rows) == r["n"]
    order = [result.sample.classes.index(name) for name in r["groups"]]
    for ours, theirs in ((result.training, r[fit]["resubstitution"]), (result.leave_one_out, r[fit]["leave_one_out"])):
        expected = np.array(theirs["posterior"], dtype=float)
        known = ~np.isnan(expected).any(axis=1)
        listed = ours.posteriors[np.array(r["posterior_rows_1based"]) - 1][:, order]
        assert listed[known] == pytest.approx(expected[known], abs=1e-7)
        # R gives no answer for a far outlier; Footwall does.
        surplus = ours.confusion[np.ix_(order, order)] - theirs["confusion_true_by_predicted"]
        assert surplus.min() >= 0 and surplus.sum() == theirs["rows_with_nan"]


def test_statistics_of_the_full_model(case):
    r, study, _ = case
    result = analyse(study)
    node, sample = result.model.nodes[0], result.sample
    step, order = node.steps[-1], [sample.classes.index(name) for name in r["groups"]]
    found, test, manova = canonical_functions(sample.scatter, step.variables), step.separation.rao_f(), r["manova"]
    assert found.eigenvalues == pytest.approx(r["canonical"]["eigenvalues"], rel=1e-6)
    # MASS refuses a column of size 1e-8, so it was given the Llobregat waters standardised.
    scale = sample.values[:, step.variables].std(axis=0, ddof=1)[:, None] if "lda_unscaled" in r else 1
    assert abs(found.coefficients * scale) == pytest.approx(np.abs(r["canonical"]["raw_coefficients"]), rel=1e-5)
    assert (step.separation.wilks, test.f, test.df1, test.df2, test.p) == pytest.approx(tuple(manova["wilks"].values()))
    assert step.separation.rao_v / sample.scatter.freedom == pytest.approx(manova["hotelling_lawley"])
    assert step.f[step.variables] == pytest.approx(r["f_to_remove_full_model"]["F"], rel=1e-6)
    assert step.separation.distances[np.ix_(order, order)] == pytest.approx(np.array(r["pairwise_D2"]["D2"]), abs=1e-6)


def test_forward_selection(case):
    r, study, _ = case
    result = analyse(study.edit(selection=Selection(f_enter=1e-6, f_remove=0, tolerance=1e-8)))
    for ours, theirs in zip(result.summary()["steps"], r["greedy_wilks"]["steps"], strict=False):
        assert ours["variable"] == theirs["vars"]
        assert (ours["wilks"], ours["f"]) == pytest.approx((theirs["Wilks.lambda"], theirs["F.statistics.diff"]))


def test_best_subsets(case):
    r, study, _ = case
    ours = compare_subsets(study.edit(selection=Selection())).set_index("Size")
    for theirs in r["best_subsets"]["by_size"]:
        assert set(ours["Best subset"][theirs["k"]].split(", ")) == set(np.atleast_1d(theirs["variables"]))
        assert ours["Lambda"][theirs["k"]] == pytest.approx(theirs["wilks"])


def test_box_m_and_classification_functions(case):
    _, study, path = case
    if not path.exists():
        pytest.skip("statsmodels was not run on this table")
    python, result = json.loads(path.read_text()), analyse(study)
    node, theirs = result.model.nodes[0], python.get("box_m")
    expected = np.array(python["fisher_functions"]["coefficients"])
    assert function_table(result, node)[python["groups"]].to_numpy() == pytest.approx(expected, rel=1e-6)
    if box := box_m(node.rule):
        assert (box.m, box.chi_square, box.test.f) == pytest.approx((theirs["M"], theirs["chi2"], theirs["F"]))
        assert (box.test.df1, box.test.df2) == pytest.approx(theirs["df"])
    else:
        assert result.sample.scatter.counts.min() <= len(result.selected)

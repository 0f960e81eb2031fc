"""Every number that SPSS's DISCRIMINANT printed in four runs, to its three decimals."""

import json

import numpy as np
import pytest

from algorithms.discriminant import Selection, Study, analyse
from algorithms.discriminant.presentation.frames import canonical_tables
from algorithms.discriminant.presentation.trace import step_table, variables_at
from algorithms.discriminant.selection.separation import class_pairs
from algorithms.tables import TableSource


def printed(value):
    return pytest.approx(value, abs=6e-4)


@pytest.fixture(params=["A_WILKS", "A_MAHAL", "B_WILKS", "B_MAHAL"])
def run(request, data):
    spss = json.loads((data.parent / "ref" / f"spss_case_{request.param}.json").read_text())
    criterion = {"WILKS": "wilks", "MAHAL": "mahalanobis"}[spss["method"]]
    selection = Selection(criterion=criterion, f_enter=spss["FIN"], f_remove=spss["FOUT"])
    result = analyse(
        Study(classical=True, table=TableSource.of(data / spss["data"]), class_column="group", selection=selection)
    )
    return spss, result, result.model.nodes[0]


def test_steps(run):
    spss, result, node = run
    assert any(step["action"] == "remove" for step in spss["steps"])
    for theirs, ours, step in zip(
        spss["steps"], step_table(result, node).to_dict("records"), node.steps[1:], strict=True
    ):
        assert (ours["Action"], ours["Variable"]) == (theirs["action"], theirs["variable"])
        for our_name, their_name in (("Lambda", "wilks"), ("F of lambda", "F"), ("df1", "df1"), ("df2", "df2")):
            assert ours[our_name] == printed(theirs[their_name])
        if "min_D2" in theirs:
            test = step.separation.closest()[3]
            assert (ours["Least D²"], ours["Closest pair"]) == (printed(theirs["min_D2"]), theirs["closest"])
            assert (test.f, test.df1, test.df2) == printed((theirs["pair_F"], theirs["pair_df1"], theirs["pair_df2"]))


@pytest.mark.parametrize("table", ["in_analysis", "not_in_analysis"])
def test_variables_at_every_step(run, table):
    spss, result, node = run
    frames = [variables_at(result, node, at).set_index("Variable").to_dict("index") for at in range(len(node.steps))]
    ours_of = {"tolerance": "Tolerance", "min_tolerance": "Least tolerance", "F_to_remove": "F", "F_to_enter": "F"}
    for position, name, *cells in spss[table]["rows"]:
        ours, step = frames[position][name], node.steps[position]
        assert ours["Status"].startswith("in") == (table == "in_analysis")
        for heading, theirs in zip(spss[table]["columns"][2:], cells, strict=True):
            if theirs is None:
                continue
            if heading == "closest":
                at = step.separation.pair_distances(step.changes, step.signs)[
                    :, result.sample.names.index(name)
                ].argmin()
                assert " and ".join(str(side[at] + 1) for side in class_pairs(3)) == theirs
            else:
                assert ours[ours_of.get(heading, list(ours)[-1])] == printed(theirs), (position, name, heading)


def test_canonical_tables(run):
    spss, result, node = run
    tables = canonical_tables(result, node)
    for ours, root, test in zip(
        tables["Canonical functions"].to_dict("records"), spss["eigenvalues"], spss["function_tests"], strict=True
    ):
        assert (ours["Eigenvalue"], ours["Canonical r"]) == printed((root["eigenvalue"], root["canonical_r"]))
        assert (100 * ours["Share"], 100 * ours["Cumulative"]) == pytest.approx(
            (root["pct"], root["cum_pct"]), abs=0.06
        )
        assert (ours["Lambda"], ours["Chi-square"], ours["df"]) == printed((test["wilks"], test["chi2"], test["df"]))
    signs = np.sign((tables["Class centroids"].to_numpy() * list(spss["centroids"].values())).sum(axis=0))
    for title, key in (
        ("Standardised coefficients", "standardized"),
        ("Raw coefficients", "unstandardized"),
        ("Structure matrix", "structure"),
        ("Class centroids", "centroids"),
    ):
        assert len(tables[title]) == len(spss[key])
        for name, theirs in spss[key].items():
            assert tables[title].loc[name.strip("()")].to_numpy() * signs == printed(theirs), (title, name)

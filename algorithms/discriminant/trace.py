"""The stepwise trace in words and tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from algorithms.discriminant.model import Node
from algorithms.discriminant.result import Result
from algorithms.discriminant.study import Criterion
from algorithms.phrases import counted, figure, listed

CRITERION_VALUES: dict[Criterion, str] = {
    "wilks": "Lambda",
    "none": "Lambda",
    "mahalanobis": "Least D²",
    "rao": "V",
    "smallest-f": "Least F",
    "unexplained": "Unexplained",
}


def step_sentence(result: Result, node: Node, position: int) -> str:
    step = node.steps[position]
    if not position:
        return "No variable is in the model yet, so the priors alone decide."
    before, name = node.steps[position - 1], result.sample.names[step.variable]
    wilks = f"from {figure(before.separation.wilks, 3)} to {figure(step.separation.wilks, 3)}"
    if step.action == "remove":
        return (
            f"{name} leaves: the others now say what it did, and its F of {figure(step.moved_f, 3)} is below "
            f"{figure(before.f_remove, 3)}. Lambda rises {wilks}."
        )
    how = f"enters with an F of {figure(step.moved_f, 3)} against {figure(before.f_enter, 3)}"
    return f"{name} {'is entered without a test' if step.imposed else how}. Lambda falls {wilks}."


def closest_sentence(result: Result, node: Node, position: int) -> str:
    step, names = node.steps[position], result.branch_names(node)
    if not len(step.variables):
        return f"{counted(int(node.allowed.sum()), 'candidate')} to choose from."
    first, second, distance, test = step.separation.closest()
    pair = listed((names[first], names[second]))
    return f"Closest pair: {pair}, D² {figure(distance, 3)} (F {figure(test.f, 3)})."


def variables_at(result: Result, node: Node, position: int, order: Sequence[int] | slice = slice(None)) -> pd.DataFrame:
    """Every candidate after a step, in column order unless another is given."""
    step, criterion = node.steps[position], node.selection.criterion
    inside = step.signs < 0
    status = np.select(
        [
            inside & (step.f < step.f_remove),
            inside,
            ~node.allowed,
            step.least_tolerance < node.selection.tolerance,
            step.f >= step.f_enter,
        ],
        ["in, weak", "in", "off", "collinear", "may enter"],
        "out",
    )
    after = step.separation.after(criterion, step.changes, step.signs)
    columns = {
        "Variable": np.array(result.sample.names, dtype=object),
        "Status": status.astype(object),
        "F": step.f,
        "Tolerance": step.tolerance,
        "Least tolerance": np.where(inside, np.nan, step.least_tolerance),
        f"{CRITERION_VALUES[criterion]} if moved": np.where(np.isnan(step.f), np.nan, after),
    }
    return pd.DataFrame({name: pd.Series(cells[order], dtype=cells.dtype) for name, cells in columns.items()})


def step_table(result: Result, node: Node) -> pd.DataFrame:
    names, rows = result.branch_names(node), []
    accuracies = result.records[result.model.nodes.index(node)].accuracies
    for position, step in enumerate(node.steps[1:], start=1):
        overall, (first, second, distance, _) = step.separation.rao_f(), step.separation.closest()
        rows.append(
            (
                position, step.action, result.sample.names[step.variable], step.moved_f, step.separation.wilks,
                overall.f, overall.df1, overall.df2, step.separation.rao_v, distance, accuracies[position],
                f"{names[first]} and {names[second]}",
            )
        )  # fmt: skip
    columns = "Step,Action,Variable,Partial F,Lambda,F of lambda,df1,df2,Rao's V,Least D²,Validated,Closest pair"
    return pd.DataFrame(rows, columns=columns.split(","))

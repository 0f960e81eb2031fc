"""The stepwise trace in words and tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.model import FittedStage
from algorithms.discriminant.study import Criterion
from algorithms.messages import Text, heading, message, plural, tr
from algorithms.phrases import figure, listed

CRITERION_VALUES: dict[Criterion, Text] = {
    "wilks": message("Lambda"),
    "none": message("Lambda"),
    "mahalanobis": message("Least D²"),
    "rao": "V",
    "smallest-f": message("Least F"),
    "unexplained": message("Unexplained"),
}


def step_sentence(result: Result, node: FittedStage, position: int) -> str:
    step = node.steps[position]
    if not position:
        return tr("No variable is in the model yet, so the priors alone decide.")
    before = node.steps[position - 1]
    values = {
        "name": result.sample.names[step.variable],
        "before": figure(before.separation.wilks, 3),
        "after": figure(step.separation.wilks, 3),
        "f": figure(step.moved_f, 3),
    }
    if step.action == "remove":
        return tr(
            "{name} leaves: the others now say what it did, and its F of {f} is below {least}. Lambda rises from "
            "{before} to {after}.",
            least=figure(before.f_remove, 3),
            **values,
        )
    if step.imposed:
        return tr("{name} is entered without a test. Lambda falls from {before} to {after}.", **values)
    return tr(
        "{name} enters with an F of {f} against {least}. Lambda falls from {before} to {after}.",
        least=figure(before.f_enter, 3),
        **values,
    )


def closest_sentence(result: Result, node: FittedStage, position: int) -> str:
    step, names = node.steps[position], result.branch_names(node)
    if not len(step.variables):
        return str(
            plural("{count} candidate to choose from.", "{count:,} candidates to choose from.", int(node.allowed.sum()))
        )
    first, second, distance, test = step.separation.closest()
    pair = listed((names[first], names[second]))
    return tr(
        "Closest pair: {pair}, D² {distance} (F {f}).", pair=pair, distance=figure(distance, 3), f=figure(test.f, 3)
    )


def variables_at(
    result: Result, node: FittedStage, position: int, order: Sequence[int] | slice = slice(None)
) -> pd.DataFrame:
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
        [tr("in, weak"), tr("in"), tr("off"), tr("collinear"), tr("may enter")],
        tr("out"),
    )
    after = step.separation.after(criterion, step.changes, step.signs)
    columns = {
        heading("Variable"): np.array(result.sample.names, dtype=object),
        heading("Status"): status.astype(object),
        "F": step.f,
        heading("Tolerance"): step.tolerance,
        heading("Least tolerance"): np.where(inside, np.nan, step.least_tolerance),
        tr("{criterion_value} if moved", criterion_value=CRITERION_VALUES[criterion]): np.where(
            np.isnan(step.f), np.nan, after
        ),
    }
    return pd.DataFrame({name: pd.Series(cells[order], dtype=cells.dtype) for name, cells in columns.items()})


def step_table(result: Result, node: FittedStage) -> pd.DataFrame:
    names, rows = result.branch_names(node), []
    accuracies = result.records[result.model.nodes.index(node)].accuracies
    for position, step in enumerate(node.steps[1:], start=1):
        overall, (first, second, distance, _) = step.separation.rao_f(), step.separation.closest()
        rows.append(
            (
                position,
                tr("remove") if step.action == "remove" else tr("enter"),
                result.sample.names[step.variable],
                step.moved_f,
                step.separation.wilks,
                overall.f,
                overall.df1,
                overall.df2,
                step.separation.rao_v,
                distance,
                accuracies[position],
                tr("{name} and {other_name}", name=names[first], other_name=names[second]),
            )
        )
    columns = [
        heading("Step"),
        heading("Action"),
        heading("Variable"),
        heading("Partial F"),
        heading("Lambda"),
        heading("F of lambda"),
        heading("df1"),
        heading("df2"),
        heading("Rao's V"),
        heading("Least D²"),
        heading("Validated"),
        heading("Closest pair"),
    ]
    return pd.DataFrame(rows, columns=columns)

"""A result's tables, as the window, the report and the exported files all show them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Indices
from algorithms.discriminant.box_m import box_m
from algorithms.discriminant.canonical import canonical_functions
from algorithms.discriminant.model import Node
from algorithms.discriminant.outcome import Outcome
from algorithms.discriminant.prediction import Prediction
from algorithms.discriminant.result import Result
from algorithms.discriminant.screening import SIGNIFICANCE, correlated_pairs, screen
from algorithms.discriminant.tree import stage_name
from algorithms.phrases import figure, listed
from algorithms.tables import Role, Table


def screening_table(result: Result) -> pd.DataFrame:
    """In the order of the variables."""
    sample, screening = result.sample, screen(result.sample.scatter)
    echoes: dict[int, str] = {}
    for first, second in correlated_pairs(sample.scatter)[: 20 * len(sample.names)].tolist():
        echoes.setdefault(first, sample.names[second])
        echoes.setdefault(second, sample.names[first])
    advice = [
        "no spread"
        if np.isnan(p)
        else "weak alone"
        if p > SIGNIFICANCE
        else f"echoes {echoes[at]}"
        if at in echoes
        else ""
        for at, p in enumerate(screening.p)
    ]
    return pd.DataFrame(
        {
            "Variable": [sample.encoding.label(at) for at in range(len(sample.names))],
            "Lambda": screening.wilks,
            "F": screening.f,
            "p": screening.p,
            "Note": advice,
            **{f"Mean, {name}": means for name, means in zip(sample.classes, sample.scatter.means, strict=True)},
        }
    )


def correlation_table(result: Result) -> pd.DataFrame:
    names = result.sample.names
    return pd.DataFrame(result.sample.scatter.correlation, pd.Index(names, name="Variable"), names)


def outcomes_of(result: Result) -> dict[str, Outcome]:
    outcomes = {"Validated": result.validated, "Leave-one-out": result.leave_one_out, "Training": result.training}
    return outcomes | ({"Test table": result.test} if result.test else {})


def confusion_table(counts: Indices, classes: Sequence[str], shares: bool = False, scores: bool = True) -> pd.DataFrame:
    """True class by answer, then with `scores` each class's recall and precision."""
    with np.errstate(invalid="ignore"):
        by_row, precision = counts / counts.sum(axis=1, keepdims=True), counts.diagonal() / counts.sum(axis=0)
    columns = [*(by_row if shares else counts).T, by_row.diagonal(), precision]
    headings = [*classes, *_unused(("Recall", "Precision"), classes)]
    by_heading = dict(zip(headings if scores else classes, columns, strict=False))
    return pd.DataFrame(by_heading, pd.Index(classes, name="True class"))


def choice_table(result: Result) -> pd.DataFrame:
    """The share of folds that chose each variable, at each stage; the most chosen first."""
    stages = [stage_name(node.path) if len(result.model.nodes) > 1 else "Chosen" for node in result.model.nodes]
    shares = np.array([record.chosen for record in result.records]).round(9)
    used = np.isin(np.arange(len(result.sample.names)), result.model.variables)
    frame = pd.DataFrame({"Variable": result.sample.names, **dict(zip(stages, shares, strict=True)), "In model": used})
    return frame.iloc[np.argsort(-shares.max(axis=0), kind="stable")]


def stage_table(result: Result) -> pd.DataFrame:
    rows = [
        (
            stage_name(node.path),
            " | ".join(result.branch_names(node)),
            node.steps[node.adopted].separation.wilks,
            record.accuracies[node.adopted],
            ", ".join(result.sample.names[variable] for variable in node.rule.variables),
        )
        for node, record in zip(result.model.nodes, result.records, strict=True)
    ]
    return pd.DataFrame(rows, columns=["Stage", "Tells apart", "Lambda", "Validated", "Variables"])


def distance_table(result: Result, node: Node) -> pd.DataFrame:
    names = result.branch_names(node)
    return pd.DataFrame(node.steps[node.adopted].separation.distances, pd.Index(names, name="Class"), names)


def canonical_tables(result: Result, node: Node) -> dict[str, pd.DataFrame]:
    found, encoding = canonical_functions(node.rule.scatter, node.rule.variables), result.sample.encoding
    functions = [f"Function {number}" for number in range(1, len(found.eigenvalues) + 1)]
    used, every = list(map(encoding.label, found.variables)), list(map(encoding.label, range(len(encoding.names))))
    summary = found.eigenvalues, found.shares, found.shares.cumsum(), found.correlations, *found.tests()
    headings = "Eigenvalue", "Share", "Cumulative", "Canonical r", "Lambda", "Chi-square", "df", "p"

    def by_function(values: Any, rows: Sequence[str], heading: str) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(rows, name=heading), functions)

    return {
        "Canonical functions": pd.DataFrame(
            dict(zip(headings, summary, strict=True)), pd.Index(functions, name="Function")
        ),
        "Standardised coefficients": by_function(found.standardised, used, "Variable"),
        "Raw coefficients": by_function(np.vstack([found.coefficients, found.constants]), [*used, "Constant"], "Term"),
        "Structure matrix": by_function(found.structure, every, "Variable"),
        "Class centroids": by_function(found.centroids, result.branch_names(node), "Class"),
    }


def box_sentence(node: Node) -> str:
    if not len(node.rule.variables):
        return ""
    if (box := box_m(node.rule)) is None:
        return (
            "Box's M cannot be worked out: each class needs more samples than there are variables, and spread in each."
        )
    test = box.test
    chance = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
    advice = (
        "The classes differ in spread, as in most large tables. Try the quadratic rule, and keep it if the validated "
        "accuracy rises."
        if test.p < SIGNIFICANCE
        else "Nothing shows that the classes differ in spread, which suits the linear rule."
    )
    return f"Box's M = {box.m:.3f}; F({test.df1:g}, {figure(test.df2, 6)}) = {test.f:.3f}, {chance}. {advice}"


def outcome_rows(result: Result, outcome: Outcome, positions: Indices) -> pd.DataFrame:
    """Some of an outcome's samples, beside their own columns."""
    table = result.tested.table if result.tested and outcome is result.test else result.table
    truth, answers, classes = outcome.truth[positions], outcome.answers[positions], result.sample.classes
    added = {
        "True class": _named(truth, classes),
        "Predicted": _named(answers, classes),
        "Posterior": outcome.posteriors[positions, answers],
    }
    return _beside(added, table, outcome.rows[positions], first=True)


def prediction_table(result: Result, prediction: Prediction, answers_first: bool = False) -> pd.DataFrame:
    """The samples' own columns, with class, posteriors, typicality and marks."""
    classes, names = result.sample.classes, result.sample.names
    added: dict[str, Any] = {
        "Predicted": _named(prediction.classes, classes),
        "Posterior": prediction.posteriors[np.arange(len(prediction.rows)), prediction.classes],
        "Typicality": prediction.typicality,
        "Unlike every class": _named(np.where(prediction.unlike, 0, -1), ["yes"]),
        "Outside training range": _flagged(prediction.outside, names),
    }
    added |= {f"P({name})": column for name, column in zip(classes, prediction.posteriors.T, strict=True)}
    if prediction.lacking.any():
        added["Lacks"] = _flagged(prediction.lacking, names)
    if prediction.stand_ins:
        models = [(", ".join(each.variables), each.accuracy) for each in prediction.stand_ins]
        models += [("", np.nan), (", ".join(result.selected), result.validated.accuracy)]
        which = np.where(prediction.classes < 0, -2, prediction.stand_in_of)
        added["Model's accuracy"] = np.array([accuracy for _, accuracy in models])[which]
        added["Model's variables"] = np.array([variables for variables, _ in models], dtype=object)[which]
    return _beside(added, prediction.table, prediction.rows, answers_first)


def placing_columns(table: Table) -> list[str]:
    """What tells a reader which sample a row is: its depth, or else its identifier."""
    identifiers = iter(table.with_role(Role.IDENTIFIER))
    return [name] if (name := table.fullest(Role.DEPTH) or next(identifiers, None)) else []


def _named(codes: Indices, names: Sequence[str]) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(names))


def _flagged(flags: Flags, names: Sequence[str]) -> Any:
    """The names of each row's flagged variables."""
    rows = np.flatnonzero(flags.any(axis=1))
    packed = np.packbits(flags[rows], axis=1)
    _, first, pattern = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    texts = [str(listed((names[at] for at in np.flatnonzero(flags[row]).tolist()), 12)) for row in rows[first]]
    column = np.full(len(flags), "", dtype=object)
    column[rows] = np.array(texts, dtype=object)[pattern]
    return column


def _beside(added: Mapping[str, Any], table: Table, rows: Indices, first: bool) -> pd.DataFrame:
    whole = len(rows) == len(table)
    own = table.frame if whole else table.frame.iloc[rows]
    answers = pd.DataFrame(dict(zip(_unused(added, table.columns), added.values(), strict=True)), own.index)
    if not first:
        return pd.concat([own, answers], axis=1)
    placing = placing_columns(table)
    return pd.concat([own[placing], answers, own.drop(columns=placing)], axis=1)


def _unused(wanted: Iterable[str], taken: Sequence[str]) -> list[str]:
    """Headings that do not clash with the user's own."""
    names = []
    for name in wanted:
        while name in taken:
            name += " (Footwall)"
        names.append(name)
    return names

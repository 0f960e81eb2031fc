"""A result's tables, as the window, the report and the exported files all show them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Indices
from algorithms.discriminant.data.screening import SIGNIFICANCE, correlated_pairs, screen
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.box_m import box_m
from algorithms.discriminant.rules.canonical import canonical_functions
from algorithms.discriminant.rules.model import FittedStage
from algorithms.discriminant.rules.tree import stage_name
from algorithms.discriminant.validation.outcome import Outcome
from algorithms.discriminant.validation.prediction import Prediction
from algorithms.messages import heading, tr
from algorithms.phrases import figure, listed
from algorithms.tables import Role, Table


def screening_table(result: Result) -> pd.DataFrame:
    """In the order of the variables."""
    sample, screening = result.sample, screen(result.sample.scatter)
    echoes: dict[int, str] = {}
    for first, second in correlated_pairs(sample.scatter)[: 20 * len(sample.names)].tolist():
        echoes.setdefault(first, sample.names[second])
        echoes.setdefault(second, sample.names[first])

    def advice(variable: int) -> str:
        if np.isnan(screening.p[variable]):
            return tr("no spread")
        if screening.p[variable] > SIGNIFICANCE:
            return tr("weak alone")
        return tr("echoes {name}", name=echoes[variable]) if variable in echoes else ""

    return pd.DataFrame(
        {
            heading("Variable"): [sample.encoding.label(at) for at in range(len(sample.names))],
            heading("Lambda"): screening.wilks,
            "F": screening.f,
            "p": screening.p,
            heading("Note"): [advice(at) for at in range(len(sample.names))],
            **{
                tr("Mean, {name}", name=name): means
                for name, means in zip(sample.classes, sample.scatter.means, strict=True)
            },
        }
    )


def correlation_table(result: Result) -> pd.DataFrame:
    names = result.sample.names
    return pd.DataFrame(result.sample.scatter.correlation, pd.Index(names, name=heading("Variable")), names)


def outcomes_of(result: Result) -> dict[str, Outcome]:
    outcomes = {
        heading("Validated"): result.validated,
        heading("Leave-one-out"): result.leave_one_out,
        heading("Training"): result.training,
    }
    return outcomes | ({heading("Test table"): result.test} if result.test else {})


def confusion_table(counts: Indices, classes: Sequence[str], shares: bool = False, scores: bool = True) -> pd.DataFrame:
    """True class by answer, then with `scores` each class's recall and precision."""
    with np.errstate(invalid="ignore"):
        by_row, precision = counts / counts.sum(axis=1, keepdims=True), counts.diagonal() / counts.sum(axis=0)
    columns = [*(by_row if shares else counts).T, by_row.diagonal(), precision]
    headings = [*classes, *_unused((heading("Recall"), heading("Precision")), classes)]
    by_heading = dict(zip(headings if scores else classes, columns, strict=False))
    return pd.DataFrame(by_heading, pd.Index(classes, name=heading("True class")))


def choice_table(result: Result) -> pd.DataFrame:
    """The share of folds that chose each variable, at each stage; the most chosen first."""
    stages = [stage_name(node.path) if len(result.model.nodes) > 1 else tr("Chosen") for node in result.model.nodes]
    shares = np.array([record.chosen for record in result.records]).round(9)
    used = np.isin(np.arange(len(result.sample.names)), result.model.variables)
    frame = pd.DataFrame(
        {heading("Variable"): result.sample.names, **dict(zip(stages, shares, strict=True)), heading("In model"): used}
    )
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
    return pd.DataFrame(
        rows,
        columns=[
            heading("Stage"),
            heading("Tells apart"),
            heading("Lambda"),
            heading("Validated"),
            heading("Variables"),
        ],
    )


def distance_table(result: Result, node: FittedStage) -> pd.DataFrame:
    names = result.branch_names(node)
    return pd.DataFrame(node.steps[node.adopted].separation.distances, pd.Index(names, name=heading("Class")), names)


def canonical_tables(result: Result, node: FittedStage) -> dict[str, pd.DataFrame]:
    found, encoding = canonical_functions(node.rule.scatter, node.selected), result.sample.encoding
    functions = [tr("Function {number}", number=number) for number in range(1, len(found.eigenvalues) + 1)]
    used, every = list(map(encoding.label, found.variables)), list(map(encoding.label, range(len(encoding.names))))
    summary = found.eigenvalues, found.shares, found.shares.cumsum(), found.correlations, *found.tests()
    headings = (
        heading("Eigenvalue"),
        heading("Share"),
        heading("Cumulative"),
        heading("Canonical r"),
        heading("Lambda"),
        heading("Chi-square"),
        "df",
        "p",
    )

    def by_function(values: Any, rows: Sequence[str], index: str) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(rows, name=index), functions)

    return {
        heading("Canonical functions"): pd.DataFrame(
            dict(zip(headings, summary, strict=True)), pd.Index(functions, name=heading("Function"))
        ),
        heading("Standardised coefficients"): by_function(found.standardised, used, heading("Variable")),
        heading("Raw coefficients"): by_function(
            np.vstack([found.coefficients, found.constants]), [*used, tr("Constant")], heading("Term")
        ),
        heading("Structure matrix"): by_function(found.structure, every, heading("Variable")),
        heading("Class centroids"): by_function(found.centroids, result.branch_names(node), heading("Class")),
    }


def box_sentence(node: FittedStage) -> str:
    if not len(node.rule.variables):
        return ""
    if (box := box_m(node.rule_at(node.adopted))) is None:
        return tr(
            "Box's M cannot be worked out: each class needs more samples than there are variables, and spread in each."
        )
    test = box.test
    chance = "p < 0.001" if test.p < 0.001 else f"p = {test.p:.3f}"
    advice = (
        tr(
            "The classes differ in spread, as in most large tables. Compare shows whether a rule that allows for "
            "that does better."
        )
        if test.p < SIGNIFICANCE
        else tr("Nothing shows that the classes differ in spread, which suits the linear rule.")
    )
    return tr(
        "Box's M = {m:.3f}; F({df1:g}, {df2}) = {f:.3f}, {p}. {advice}",
        m=box.m,
        df1=test.df1,
        df2=figure(test.df2, 6),
        f=test.f,
        p=chance,
        advice=advice,
    )


def outcome_rows(result: Result, outcome: Outcome, positions: Indices) -> pd.DataFrame:
    """Some of an outcome's samples, beside their own columns."""
    table = result.tested.table if result.tested and outcome is result.test else result.table
    truth, answers, classes = outcome.truth[positions], outcome.answers[positions], result.sample.classes
    added = {
        heading("True class"): _named(truth, classes),
        heading("Predicted"): _named(answers, classes),
        heading("Posterior"): outcome.posteriors[positions, answers],
    }
    return _beside(added, table, outcome.rows[positions], first=True)


def prediction_table(result: Result, prediction: Prediction, answers_first: bool = False) -> pd.DataFrame:
    """The samples' own columns, with class, posteriors, typicality and marks.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    prediction : Prediction
        One of `result.predictions`.
    answers_first : bool
        Put the answers before the samples' own columns.

    Returns
    -------
    pandas.DataFrame
        A row for each sample.
    """
    return answer_table(prediction, answers_first)


def answer_table(prediction: Prediction, answers_first: bool = False) -> pd.DataFrame:
    classes, names = prediction.model.classes, prediction.model.names
    added: dict[str, Any] = {
        heading("Predicted"): _named(prediction.answers, prediction.answer_names),
        heading("Posterior"): prediction.posteriors[np.arange(len(prediction.rows)), prediction.classes],
        heading("Typicality"): prediction.typicality,
        heading("Unlike every class"): _named(np.where(prediction.unlike, 0, -1), [tr("yes")]),
        heading("Outside training range"): _flagged(prediction.outside, names),
    }
    added |= {f"P({name})": column for name, column in zip(classes, prediction.posteriors.T, strict=True)}
    if prediction.lacking.any():
        added[heading("Lacks")] = _flagged(prediction.lacking, names)
    if np.any(prediction.answers != prediction.classes):
        added[heading("Nearest class")] = _named(prediction.classes, classes)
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

"""The discriminant workbench's part of a report."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from algorithms.discriminant import Result, compare_criteria, compare_runs, compare_subsets, frames
from algorithms.discriminant.analysis import classify_training_table
from algorithms.discriminant.equations import function_table
from algorithms.discriminant.model import Node
from algorithms.discriminant.prediction import Prediction
from algorithms.discriminant.study import CRITERIA
from algorithms.discriminant.trace import step_table, variables_at
from algorithms.discriminant.validation import StageRecord
from algorithms.discriminant.well_log import well_log, wells_of
from algorithms.errors import InputError
from algorithms.phrases import counted, listed, percent
from ui.discriminant.canonical_plot import CanonicalPlot
from ui.discriminant.columns import STYLES, sample_styles
from ui.discriminant.compare_view import COMPARISON_STYLES
from ui.discriminant.heat_map import HeatMap
from ui.discriminant.log_strip import LogStrip
from ui.discriminant.rule_view import detail_styles, use_sentence
from ui.discriminant.screen_view import SPREAD_COLUMN, ScreeningTable, pairs_sentence
from ui.discriminant.step_curve import StepCurve
from ui.frame_model import Column
from ui.report_content import Figure, Section, Tabular

Block = str | Figure | Tabular
MOST_WELLS = 4
SAMPLES_LISTED = 40
VARIABLES_DRAWN = 12


def sections(result: Result) -> list[Section]:
    stages = [
        Section(
            result.stage_title(node) if len(result.records) > 1 else "The model", tuple(_stage(result, node, record))
        )
        for node, record in zip(result.model.nodes, result.records, strict=True)
    ]
    return [
        Section("Accuracy", tuple(_accuracy(result))),
        *stages,
        *(Section(each.title, tuple(_samples(result, each))) for each in result.predictions),
        *_training_log(result),
        Section("The candidates", tuple(_screening(result))),
        Section("Other models compared", tuple(_comparisons(result))),
        Section("Method", _method(result)),
    ]


def _accuracy(result: Result) -> Iterator[Block]:
    sample, costs = result.sample, result.model.costs
    yield (
        f"The model uses {listed(result.selected, 30) or 'no variable'}, and was fitted to "
        f"{counted(len(sample.rows), 'sample')} in {counted(len(sample.classes), 'class', 'classes')}. Expect the "
        f"validated figure, {percent(result.validated.accuracy, 1)}: in each of {result.folds.count} folds the "
        f"variables were selected afresh. Training ({percent(result.training.accuracy, 1)}) and leave-one-out "
        f"({percent(result.leave_one_out.accuracy, 1)}) keep variables that were chosen on the samples being scored."
    )
    for name, outcome in frames.outcomes_of(result).items():
        cost = "" if costs is None else f", mean cost {outcome.mean_cost(costs):.3f}"
        caption = f"{name}: {percent(outcome.accuracy, 1)} right{cost}. True class down, answer across."
        styles = {heading: STYLES[heading] for heading in ("Recall", "Precision") if heading not in sample.classes}
        yield Tabular(caption, frames.confusion_table(outcome.confusion, sample.classes), styles, row_names=True)
    if costs is not None:
        matrix = pd.DataFrame(costs, pd.Index(sample.classes, name="True class"), sample.classes)
        yield Tabular("The cost of each answer", matrix, row_names=True)
    chosen = frames.choice_table(result)
    yield Tabular(
        "The share of folds that chose each variable", chosen, dict.fromkeys(chosen.columns[1:-1], Column(".0%"))
    )
    if len(result.records) > 1:
        yield Tabular("The stages, each scored on its own classes", frames.stage_table(result), STYLES)


def _stage(result: Result, node: Node, record: StageRecord) -> Iterator[Block]:
    scatter, curve = CanonicalPlot(), StepCurve()
    scatter.show_stage(result, node)
    scatter.show_step(node.adopted)
    curve.show_stage(node, record)
    curve.show_step(node.adopted)
    yield Figure("The samples on the canonical functions. Each ellipse would hold 95 % of a normal class.", scatter)
    yield Figure(
        "Wilks' lambda and validated accuracy by step. The ring marks the step in use, and the dashed line is the "
        "accuracy of always guessing the largest class.",
        curve,
        height=280,
    )
    steps = step_table(result, node).drop(columns=["df1", "df2", "Rao's V"])
    yield Tabular(f"The steps. Criterion: {CRITERIA[node.selection.criterion]}", steps, STYLES)
    yield Tabular("Every candidate at the step in use", variables_at(result, node, node.adopted), STYLES)
    functions = function_table(result, node)
    yield Tabular(
        "Classification functions", functions, dict.fromkeys(functions.columns, Column(".7g")), row_names=True
    )
    yield use_sentence(result, node)
    for title, table in frames.canonical_tables(result, node).items() if len(node.rule.variables) else ():
        yield Tabular(title, table, detail_styles(title, table), row_names=True)
    yield from filter(None, [frames.box_sentence(node)])


def _samples(result: Result, prediction: Prediction) -> Iterator[Block]:
    classes = result.sample.classes
    counts = np.bincount(prediction.classes[prediction.classes >= 0], minlength=len(classes))
    found = listed((f"{count:,} {name}" for name, count in zip(classes, counts, strict=True) if count), 20)
    yield f"Of {counted(len(prediction.rows), 'sample')} in '{prediction.table.name}': {found or 'none classified'}."
    yield from _logs(result, prediction)
    frame = frames.prediction_table(result, prediction, answers_first=True)
    placing = frames.placing_columns(prediction.table)
    answers = frame.columns[: frame.shape[1] - len(prediction.table.columns) + len(placing)]
    kept = [name for name in answers if not name.startswith(("P(", "Model's variables", "Lacks"))]
    caption = "The answers" if len(frame) <= SAMPLES_LISTED else f"The first {SAMPLES_LISTED} answers"
    yield Tabular(caption, frame[kept].head(SAMPLES_LISTED), sample_styles(classes, placing), row_names=True)


def _logs(result: Result, prediction: Prediction) -> Iterator[Figure]:
    for well in wells_of(prediction)[:MOST_WELLS]:
        if log := well_log(result, prediction, well):
            strip = LogStrip()
            strip.show_log(log)
            yield Figure(f"Curves, posteriors and class down {well or 'the hole'}", strip, height=520)


def _training_log(result: Result) -> Iterator[Section]:
    if result.folds.by == "depth" and (logs := tuple(_logs(result, classify_training_table(result)))):
        yield Section("Down the hole", ("The model was fitted to the labelled depths, so it flatters them.", *logs))


def _screening(result: Result) -> Iterator[Block]:
    table = frames.screening_table(result).sort_values("Lambda", kind="stable")
    yield Tabular("Each variable alone, the strongest first", table, STYLES)
    spreads = ScreeningTable()
    spreads.show_result(result)
    spreads.setColumnWidth(SPREAD_COLUMN, 420)
    for column in range(SPREAD_COLUMN + 4, spreads.frame.shape[1]):
        spreads.hideColumn(column)
    spreads.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    spreads.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    yield Figure(
        f"The middle half and middle 90 % of each class, from top to bottom: {listed(result.sample.classes, 24)}.",
        spreads,
        height=spreads.horizontalHeader().sizeHint().height() + min(VARIABLES_DRAWN, len(table)) * spreads.rowHeight(0),
    )
    heat_map = HeatMap()
    heat_map.show_sample(result.sample)
    yield Figure(f"Correlation within the classes. {pairs_sentence(result)}", heat_map, 620, 540)


def _comparisons(result: Result) -> Iterator[Block]:
    yield (
        "From and To bound the validated accuracy (95 %). Differences well inside those bounds may be luck, and the "
        "best of many runs scores a little above its worth."
    )
    for caption, compare in (
        ("The steps of the method, and pinned runs", compare_runs),
        ("The five criteria", compare_criteria),
        ("The exact best subset of each size", compare_subsets),
    ):
        try:
            yield Tabular(caption, compare(result.study), COMPARISON_STYLES)
        except InputError as error:
            yield f"{caption} is left out. {error}"


def _method(result: Result) -> tuple[str, ...]:
    return (
        "Variables enter and leave one at a time by their partial F, ranked by the chosen criterion, as in SPSS's "
        f"DISCRIMINANT. Samples are then classified by the {result.study.classification.rule} Bayes rule for normal "
        "classes. The sequence of deriving, screening, selecting and staging follows Hu, Chen and Huang (2014).",
        f"The validated accuracy is that of {result.folds.samples}. Screening, selection and fitting are repeated in "
        "each fold. Its interval is Wilson's, widened where samples of one well or block err together. Typicality is "
        "the share of a class's samples that would lie farther from its mean, by Hotelling's T².",
        "Hu Jianpeng, Chen Qiang and Huang Rong (2014). Study on variable optimization method in stepwise Bayes "
        "discriminant analysis. Computer Engineering and Applications 50(21), 63-67. "
        "doi:10.3778/j.issn.1002-8331.1211-0277",
    )

"""The discriminant workbench's part of a report."""

from collections.abc import Iterator

import pandas as pd
from PySide6.QtCore import Qt

from algorithms.discriminant import (
    Result,
    chart,
    compare_criteria,
    compare_rules,
    compare_runs,
    compare_subsets,
    layer_table,
)
from algorithms.discriminant.frontend import (
    CRITERIA,
    KINDS,
    RULE_NAMES,
    FittedStage,
    Prediction,
    StageRecord,
    chart_kinds,
    classify_training_table,
    frames,
    function_table,
    gas_logs,
    step_table,
    use_sentence,
    variables_at,
    well_log,
    wells_of,
)
from algorithms.errors import InputError
from algorithms.messages import Text, heading, heading_text, plural, tr
from algorithms.phrases import listed, percent
from ui.discriminant.figures.canonical_plot import CanonicalPlot
from ui.discriminant.figures.chart_plot import ChartPlot
from ui.discriminant.figures.palette import use_classes
from ui.discriminant.figures.pick_editor import PickEditor
from ui.discriminant.figures.step_curve import StepCurve
from ui.discriminant.figures.styles import STYLES, layer_styles, sample_styles
from ui.discriminant.figures.well_strip import show_well
from ui.discriminant.views.compare_view import COMPARISON_STYLES
from ui.discriminant.views.rule_view import detail_styles
from ui.discriminant.views.screen_view import SPREAD_COLUMN, ScreeningTable, pairs_sentence, show_correlation
from ui.plots.heat_map import HeatMap
from ui.plots.log_strip import LogStrip
from ui.shell.report_content import Figure, Section, Tabular
from ui.tables.frame_model import ColumnStyle

Block = Text | Figure | Tabular
MOST_WELLS = 4
SAMPLES_LISTED = 40
VARIABLES_DRAWN = 12


def sections(result: Result) -> list[Section]:
    use_classes(result.sample.classes, result.study.class_colours)
    stages = [
        Section(
            result.stage_title(node) if len(result.records) > 1 else tr("The model"),
            tuple(_stage(result, node, record)),
        )
        for node, record in zip(result.model.nodes, result.records, strict=True)
    ]
    return [
        *([Section(tr("Layers"), tuple(_layers(result)))] if result.of_shows else []),
        Section(tr("Accuracy"), tuple(_accuracy(result))),
        *stages,
        *(Section(str(each.title), tuple(_samples(result, each))) for each in result.predictions if not each.of_shows),
        *_training_log(result),
        Section(tr("The samples"), tuple(_charts(result))),
        Section(tr("The candidates"), tuple(_screening(result))),
        Section(tr("Other models compared"), tuple(_comparisons(result))),
        Section(tr("Method"), _method(result)),
    ]


def _layers(result: Result) -> Iterator[Block]:
    yield Tabular(
        tr("The shows and their fluids. Every other depth is no show."),
        layer_table(result),
        layer_styles(result.sample.classes),
    )
    for log in gas_logs(result)[:MOST_WELLS]:
        editor = PickEditor()
        editor.show_log(log, None)
        yield Figure(tr("The gas log of {well}", well=log.well or tr("the hole")), editor, height=760)


def _accuracy(result: Result) -> Iterator[Block]:
    sample, costs = result.sample, result.model.costs
    yield tr(
        "The model uses {selected}, and was fitted to {samples} in {classes}. Expect the validated figure, "
        "{accuracy}: in each of {count} folds the variables, transforms and rule were chosen afresh. Training "
        "({training}) and "
        "leave-one-out ({left_out}) keep variables that were chosen on the samples being scored.",
        selected=str(listed(map(sample.encoding.label, result.model.variables), 30)) or tr("no variable"),
        samples=plural("{count} sample", "{count:,} samples", len(sample.rows)),
        classes=plural("{count} class", "{count:,} classes", len(sample.classes)),
        accuracy=percent(result.validated.accuracy, 1),
        count=result.folds.count,
        training=percent(result.training.accuracy, 1),
        left_out=percent(result.leave_one_out.accuracy, 1),
    )
    for name, outcome in frames.outcomes_of(result).items():
        caption = tr(
            "{name}: {accuracy} right. True class down, answer across.",
            name=heading_text(name),
            accuracy=percent(outcome.accuracy, 1),
        )
        if costs is not None:
            caption = tr(
                "{name}: {accuracy} right, mean cost {cost:.3f}. True class down, answer across.",
                name=heading_text(name),
                accuracy=percent(outcome.accuracy, 1),
                cost=outcome.mean_cost(costs),
            )
        styles = {column: STYLES[column] for column in ("Recall", "Precision") if column not in sample.classes}
        yield Tabular(caption, frames.confusion_table(outcome.confusion, sample.classes), styles, row_names=True)
    if costs is not None:
        matrix = pd.DataFrame(costs, pd.Index(sample.classes, name=heading("True class")), sample.classes)
        yield Tabular(tr("The cost of each answer"), matrix, row_names=True)
    chosen = frames.choice_table(result)
    yield Tabular(
        tr("The share of folds that chose each variable"),
        chosen,
        dict.fromkeys(chosen.columns[1:-1], ColumnStyle(".0%")),
    )
    if len(result.records) > 1:
        yield Tabular(tr("The stages, each scored on its own classes"), frames.stage_table(result), STYLES)


def _stage(result: Result, node: FittedStage, record: StageRecord) -> Iterator[Block]:
    scatter, curve = CanonicalPlot(), StepCurve()
    scatter.show_stage(result, node)
    scatter.show_step(node.adopted)
    curve.show_stage(node, record)
    curve.show_step(node.adopted)
    yield Figure(tr("The samples on the canonical functions. Each ellipse would hold 95 % of a normal class."), scatter)
    yield Figure(
        tr(
            "Wilks' lambda and validated accuracy by step. The ring marks the step in use, and the dashed line is the "
            "accuracy of always guessing the largest class."
        ),
        curve,
        height=280,
    )
    steps = step_table(result, node).drop(columns=["df1", "df2", heading("Rao's V")])
    yield Tabular(tr("The steps. Criterion: {criteria}", criteria=CRITERIA[node.selection.criterion]), steps, STYLES)
    yield Tabular(tr("Every candidate at the step in use"), variables_at(result, node, node.adopted), STYLES)
    functions = function_table(result, node)
    yield Tabular(
        tr("Classification functions"), functions, dict.fromkeys(functions.columns, ColumnStyle(".7g")), row_names=True
    )
    yield use_sentence(result, node)
    for title, table in frames.canonical_tables(result, node).items() if len(node.rule.variables) else ():
        yield Tabular(title, table, detail_styles(title, table), row_names=True)
    yield from filter(None, [frames.box_sentence(node)])


def _samples(result: Result, prediction: Prediction) -> Iterator[Block]:
    classes = result.sample.classes
    yield prediction.tally
    yield from _logs(result, prediction)
    frame = frames.prediction_table(result, prediction, answers_first=True)
    placing = frames.placing_columns(prediction.table)
    answers = frame.columns[: frame.shape[1] - len(prediction.table.columns) + len(placing)]
    kept = [name for name in answers if not name.startswith(("P(", "Lacks"))]
    caption = (
        tr("The answers")
        if len(frame) <= SAMPLES_LISTED
        else tr("The first {samples_listed} answers", samples_listed=SAMPLES_LISTED)
    )
    yield Tabular(caption, frame[kept].head(SAMPLES_LISTED), sample_styles(classes, placing), row_names=True)


def _logs(result: Result, prediction: Prediction) -> Iterator[Figure]:
    for well in wells_of(prediction)[:MOST_WELLS]:
        if log := well_log(result, prediction, well):
            strip = LogStrip()
            show_well(strip, log)
            yield Figure(tr("Curves, posteriors and class down {well}", well=well or tr("the hole")), strip, height=520)


def _training_log(result: Result) -> Iterator[Section]:
    if result.folds.by == "depth" and (logs := tuple(_logs(result, classify_training_table(result)))):
        yield Section(
            tr("Down the hole"), (tr("The model was fitted to the labelled depths, so it flatters them."), *logs)
        )


def _charts(result: Result) -> Iterator[Figure]:
    kinds = chart_kinds(result)
    for kind in kinds:
        if kind in ("xy" if "xy" in kinds else "histogram", "pixler", "piper"):
            plot = ChartPlot()
            plot.show_chart(chart(result, kind, with_new=True), result.sample.classes)
            yield Figure(tr("{chart}: the samples as measured.", chart=KINDS[kind]), plot)


def _screening(result: Result) -> Iterator[Block]:
    table = frames.screening_table(result).sort_values("Lambda", kind="stable")
    yield Tabular(tr("Each variable alone, the strongest first"), table, STYLES)
    spreads = ScreeningTable()
    spreads.show_result(result)
    spreads.setColumnWidth(SPREAD_COLUMN, 420)
    for column in range(SPREAD_COLUMN + 4, spreads.frame.shape[1]):
        spreads.hideColumn(column)
    spreads.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    spreads.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    yield Figure(
        tr(
            "The middle half and middle 90 % of each class, from top to bottom: {classes}.",
            classes=listed(result.sample.classes, 24),
        ),
        spreads,
        height=spreads.horizontalHeader().sizeHint().height() + min(VARIABLES_DRAWN, len(table)) * spreads.rowHeight(0),
    )
    heat_map = HeatMap()
    show_correlation(heat_map, result)
    yield Figure(
        tr("Correlation within the classes. {pairs_sentence}", pairs_sentence=pairs_sentence(result)),
        heat_map,
        620,
        540,
    )


def _comparisons(result: Result) -> Iterator[Block]:
    yield tr(
        "From and To bound the validated accuracy (95 %). Differences well inside those bounds may be luck, and the "
        "best of many runs scores a little above its worth."
    )
    for caption, compare in (
        (tr("The steps of the method, and pinned runs"), compare_runs),
        (tr("The rules, and a random forest on the same folds"), compare_rules),
        (tr("The five criteria"), compare_criteria),
        (tr("The exact best subset of each size"), compare_subsets),
    ):
        try:
            yield Tabular(caption, compare(result.study), COMPARISON_STYLES)
        except InputError as error:
            yield tr("{caption} is left out. {error}", caption=caption, error=error)


def _method(result: Result) -> tuple[str, ...]:
    return (
        tr(
            "Variables enter and leave one at a time by their partial F, ranked by the chosen criterion, as in SPSS's "
            "DISCRIMINANT. Samples are then classified by a Bayes rule: {rule}. The sequence of deriving, screening, "
            "selecting and staging follows Hu, Chen and Huang (2014).",
            rule=listed(dict.fromkeys(RULE_NAMES[node.rule_name] for node in result.model.nodes)),
        ),
        tr("Only complete rows are used, as in SPSS and R.")
        if result.study.classical
        else tr(
            "An automatic transform is the least skewed of x and asinh(x/c). Gaps are allowed for by EM, and a sample "
            "is classified by the values that it has. The rule is chosen, and its posteriors calibrated, in inner "
            "folds."
        ),
        tr(
            "The validated accuracy is that of {samples}. Screening, selection and fitting are repeated in each fold. "
            "Its interval is Wilson's, widened where samples of one well or block err together. Typicality is the "
            "share of a class's samples that would lie farther from its mean.",
            samples=result.folds.samples,
        ),
        tr(
            "Hu Jianpeng, Chen Qiang and Huang Rong (2014). Study on variable optimization method in stepwise Bayes "
            "discriminant analysis. Computer Engineering and Applications 50(21), 63-67. "
            "doi:10.3778/j.issn.1002-8331.1211-0277"
        ),
    )

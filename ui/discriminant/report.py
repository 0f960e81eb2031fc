"""The discriminant workbench's part of a report."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd
from PySide6.QtCore import Qt

from algorithms.discriminant import (
    Result,
    chart,
    compare_criteria,
    compare_rules,
    compare_runs,
    compare_subsets,
)
from algorithms.discriminant.frontend import (
    CRITERIA,
    KINDS,
    RULE_NAMES,
    Batch,
    FittedStage,
    GasLog,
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
from algorithms.messages import heading, heading_text, message, plural, sentences, tr
from algorithms.phrases import listed, percent
from algorithms.tables import Role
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
from ui.shell.report_content import MOST_ROWS, Block, Figure, Heading, Outline, Section, Tabular, on_request
from ui.tables.frame_model import ColumnStyle

MOST_WELLS = 4
SAMPLES_LISTED = 40
VARIABLES_DRAWN = 12
SHORT_RULE = 16
"""Functions with more terms are left to the full statistics."""


def _front(result: Result) -> Iterator[Block]:
    use_classes(result.sample.classes, result.study.class_colours)
    if logs := _leading_logs(result):
        yield _gas_log(logs[0])
        yield _layer_table(result, logs)
        return
    yield _scatter(result, result.model.nodes[0])
    yield _confusion(result, "Validated")
    yield from (each.tally for each in result.predictions if each.batch is not Batch.TEST)


def _leading_logs(result: Result) -> list[GasLog]:
    """The wells that the report is about: the new ones, if there are any."""
    logs = gas_logs(result)
    return [log for log in logs if log.table == logs[0].table]


def _gas_log(log: GasLog) -> Figure:
    editor = PickEditor()
    editor.show_log(log, None)
    return Figure(tr("The gas log of {well}", well=log.well or tr("the hole")), editor, 860, 600)


def _layer_table(result: Result, logs: list[GasLog]) -> Tabular:
    caption = tr("The shows and their fluids. Every other depth is no show.")
    if len(units := {log.unit for log in logs}) == 1 and all(units):
        caption = str(sentences(caption, tr("Depths are in {unit}.", unit=units.pop())))
    layers = pd.concat([log.layers for log in logs])
    return Tabular(caption, layers, layer_styles(result.sample.classes), most_rows=MOST_ROWS)


def _new_wells(result: Result) -> list[Prediction]:
    return [each for each in result.predictions if each.of_shows and each.batch in (Batch.NEW, Batch.TEST)]


def _has_more_logs(result: Result) -> bool:
    new = _new_wells(result)
    return result.of_shows and (not new or any(len(wells_of(each)) > 1 for each in new))


def _more_logs(result: Result) -> Iterator[Block]:
    return _first_logs(_leading_logs(result), start=1)


def _first_logs(logs: list[GasLog], start: int = 0) -> Iterator[Block]:
    if len(logs) > MOST_WELLS:
        yield tr("The first {shown} of {count:,} wells are drawn.", shown=MOST_WELLS, count=len(logs))
    yield from map(_gas_log, logs[start:MOST_WELLS])


def _tested_wells(result: Result) -> Iterator[Block]:
    logs = gas_logs(result)[len(_leading_logs(result)) :]
    yield _layer_table(result, logs)
    yield from _first_logs(logs)


def _confusion(result: Result, name: str) -> Tabular:
    outcome, classes, costs = frames.outcomes_of(result)[name], result.sample.classes, result.model.costs
    values = {"name": heading_text(name), "accuracy": percent(outcome.accuracy, 1)}
    caption = tr("{name}: {accuracy} right. True class down, answer across.", **values)
    if costs is not None:
        caption = tr(
            "{name}: {accuracy} right, mean cost {cost:.3f}. True class down, answer across.",
            cost=outcome.mean_cost(costs),
            **values,
        )
    styles = {column: STYLES[column] for column in ("Recall", "Precision")}
    styles |= dict.fromkeys(classes, ColumnStyle(verbatim=True))
    return Tabular(caption, frames.confusion_table(outcome.confusion, classes), styles, row_names=True)


def _scatter(result: Result, node: FittedStage) -> Figure:
    scatter = CanonicalPlot()
    scatter.show_stage(result, node)
    scatter.show_step(node.adopted)
    caption = tr("The samples on the canonical functions. Each ellipse would hold 95 % of a normal class.")
    if len(result.records) > 1:
        caption = tr("{title}. {meaning}", title=result.stage_title(node), meaning=caption)
    return Figure(caption, scatter, height=480)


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
    if result.of_shows:
        yield _confusion(result, "Validated")
    if result.test:
        yield _confusion(result, "Test table")
    if costs is not None:
        matrix = pd.DataFrame(costs, pd.Index(sample.classes, name=heading("True class")), sample.classes)
        yield Tabular(tr("The cost of each answer"), matrix, row_names=True)
    if len(result.records) > 1:
        yield Tabular(tr("The stages, each scored on its own classes"), frames.stage_table(result), STYLES)


def _by_stage(result: Result, blocks: Callable[[Result, FittedStage, StageRecord], Iterator[Block]]) -> Iterator[Block]:
    for node, record in zip(result.model.nodes, result.records, strict=True):
        if len(result.records) > 1:
            yield Heading(result.stage_title(node))
        yield from blocks(result, node, record)


def _stage(result: Result, node: FittedStage, record: StageRecord) -> Iterator[Block]:
    if node is not result.model.nodes[0] or result.of_shows:
        yield replace(_scatter(result, node), height=300)
    steps = step_table(result, node).drop(columns=["df1", "df2", heading("Rao's V")])
    yield Tabular(tr("The steps. Criterion: {criteria}", criteria=CRITERIA[node.selection.criterion]), steps, STYLES)
    curve = StepCurve()
    curve.show_stage(node, record)
    curve.show_step(node.adopted)
    yield Figure(
        tr(
            "Wilks' lambda and validated accuracy by step. The ring marks the step in use, and the dashed line is the "
            "accuracy of always guessing the largest class."
        ),
        curve,
        height=220,
    )
    if len(function_table(result, node)) <= SHORT_RULE:
        yield from _functions(result, node)


def _functions(result: Result, node: FittedStage) -> Iterator[Block]:
    functions = function_table(result, node)
    styles = dict.fromkeys(functions.columns, ColumnStyle(".7g", verbatim=True))
    yield Tabular(tr("Classification functions"), functions, styles, row_names=True, most_rows=MOST_ROWS)
    yield use_sentence(result, node)


def _statistics(result: Result) -> Iterator[Block]:
    yield _confusion(result, "Leave-one-out")
    yield _confusion(result, "Training")
    chosen = frames.choice_table(result)
    shares = chosen.columns[1:-1]
    yield Tabular(
        tr("The share of folds that chose each variable"),
        chosen[chosen[shares].any(axis=1)],
        dict.fromkeys(shares, ColumnStyle(".0%")),
    )
    yield from _by_stage(result, _stage_statistics)


def _stage_statistics(result: Result, node: FittedStage, _: StageRecord) -> Iterator[Block]:
    candidates = variables_at(result, node, node.adopted)
    yield Tabular(tr("Every candidate at the step in use"), candidates, STYLES, most_rows=MOST_ROWS)
    if len(function_table(result, node)) > SHORT_RULE:
        yield from _functions(result, node)
    for title, table in frames.canonical_tables(result, node).items() if len(node.rule.variables) else ():
        yield Tabular(heading_text(title), table, detail_styles(title, table), row_names=True, most_rows=MOST_ROWS)
    yield frames.box_sentence(node)


def _classified(result: Result) -> list[Prediction]:
    return [each for each in result.predictions if not each.of_shows]


def _answers(result: Result) -> Iterator[Block]:
    for prediction in _classified(result):
        if len(_classified(result)) > 1:
            yield Heading(prediction.title)
        yield from _logs(result, prediction)
        frame = frames.prediction_table(result, prediction, answers_first=True)
        placing = frames.placing_columns(prediction.table)
        answers = frame.columns[: frame.shape[1] - len(prediction.table.columns) + len(placing)]
        kept = [name for name in answers if not name.startswith(("P(", "Lacks"))]
        wells = [name for name in prediction.table.with_role(Role.WELL)[:1] if name not in kept]
        shown = frame[[*wells, *kept]].rename_axis(heading("Row"))
        styles = sample_styles(result.sample.classes, [*wells, *placing])
        yield Tabular(prediction.tally, shown, styles, row_names=True, most_rows=SAMPLES_LISTED)


def _logs(result: Result, prediction: Prediction) -> Iterator[Figure]:
    for well in wells_of(prediction)[:MOST_WELLS]:
        if log := well_log(result, prediction, well):
            strip = LogStrip()
            show_well(strip, log)
            yield Figure(tr("Curves, posteriors and class down {well}", well=well or tr("the hole")), strip, 860, 520)


def _training_log(result: Result) -> Iterator[Block]:
    if logs := list(_logs(result, classify_training_table(result))):
        yield tr("The model was fitted to the labelled depths, so it flatters them.")
        yield from logs


def _charts(result: Result) -> Iterator[Figure]:
    kinds = chart_kinds(result)
    for kind in kinds:
        if kind in ("xy" if "xy" in kinds else "histogram", "pixler", "piper"):
            plot = ChartPlot()
            plot.show_chart(chart(result, kind, with_new=True), result.sample.classes)
            yield Figure(
                tr("{chart}: the samples as measured.", chart=KINDS[kind]), plot, height=420 if kind == "piper" else 320
            )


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
        width=860,
        height=spreads.horizontalHeader().sizeHint().height() + min(VARIABLES_DRAWN, len(table)) * spreads.rowHeight(0),
    )
    heat_map = HeatMap()
    show_correlation(heat_map, result)
    yield Figure(
        tr("Correlation within the classes. {pairs_sentence}", pairs_sentence=pairs_sentence(result)),
        heat_map,
        560,
        480,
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


OUTLINE = Outline(
    front=_front,
    sections=(
        Section("logs", message("The other wells' logs"), _more_logs, _has_more_logs),
        Section("answers", message("The answers"), _answers, _classified),
        Section("accuracy", message("Accuracy"), _accuracy),
        Section("model", message("The model"), lambda result: _by_stage(result, _stage)),
        Section("down-hole", message("Down the hole"), _training_log, lambda result: result.folds.by == "depth"),
        Section("charts", message("The samples"), _charts),
        Section(
            "tested-wells",
            message("The tested wells"),
            _tested_wells,
            applies=_new_wells,
            usual=on_request,
        ),
        Section("statistics", message("Full statistics"), _statistics, usual=on_request),
        Section("candidates", message("The candidates"), _screening, usual=on_request),
        Section("comparison", message("Other models compared"), _comparisons, usual=on_request),
        Section("method", message("Method"), _method, in_appendix=True),
    ),
    shown_settings=("pins", "class_colours", "class_order", "staging.tree"),
)

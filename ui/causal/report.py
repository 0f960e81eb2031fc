"""The causal workbench's part of a report."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from algorithms.causal import Result
from algorithms.causal.frontend import Ranking, chance, frames, register_frames, tier_name, what_happened
from algorithms.messages import heading, message, plural, sentences, tr
from algorithms.phrases import listed
from ui.causal.canvas.canvas import Canvas
from ui.causal.canvas.editor import MOST_NODES_UNFOCUSED
from ui.causal.canvas.scene import legend_entries
from ui.causal.figures.effect_bars import FactorBars, InterventionBars, chosen_factor
from ui.causal.figures.prediction_plots import CalibrationPlot, RocPlot
from ui.causal.figures.styles import CAUSE_STYLES, INFLUENCE_TIP, SHARE_TIP, STYLES, factor_styles, prediction_styles
from ui.causal.figures.theta_plot import ThetaPlot
from ui.causal.risk.report import METHOD as RISK_METHOD
from ui.causal.risk.report import RISK_SECTIONS, has_risk, risk_front, typed_model
from ui.plots.legend import LegendBar
from ui.shell.report_content import (
    FULL_SIZE,
    MOST_ROWS,
    Block,
    Figure,
    Outline,
    Section,
    Tabular,
    bar_figure,
    on_request,
)
from ui.widgets.controls import column, row

PATHS_LISTED = 5
LABELS_LISTED = 25
PREDICTION_COLUMNS = 8
BRIEF_FACTORS = ["Factor", "State", "Harmful state", "Safest state", "Events avoided", "Independent", "Joint"]
BRIEF_CAUSES = ["Cause", "Standing", "Safest state", "Share of risk", "95 % from", "95 % to", "Rate if held there"]
DOUBT = ["95 % from", "95 % to", "Lowest", "Highest", "Acts through", "Caution"]
MOST_NODES_DRAWN = 50
WIDEST_DRAWING = 1500
DRAWING_HEIGHTS = (200, 560)

_METHOD = message(
    "The main-effect analysis is that of 基于贝叶斯网络的主效应因素分析 (Main-effect factor analysis based "
    "on Bayesian "
    "networks). The direct factors are the outcome's parents. A mediator interacts with a factor if changing the "
    "factor moves the probability of the mediator's actual state by theta or more. The causal reading sets the "
    "factor and the held mediators by intervention (Pearl 2009, Causality), and never uses their consequences as "
    "evidence. The published reading conditions on every other column, as the paper does."
)
_INFERENCE = message(
    "Inference is exact, by variable elimination and by junction tree (Lauritzen and Spiegelhalter 1988)."
)
_LEARNING = message(
    "Graphs are learned by steepest-ascent hill climbing and then, unless switched off, by a search over orders of "
    "the nodes (Teyssier and Koller 2005), scored by BIC (Schwarz 1978), AIC, BDeu or K2. Intervals are "
    "bootstrap intervals for the graph as it stands; they leave out the doubt about the graph itself. Those of an "
    "avoidable share hold for all of a factor's states at once, and so allow for having picked the safest."
)


def _front(result: Result) -> Iterator[Block]:
    if ranking := _leading(result):
        yield _factor_bars(ranking)
        if _leads_with_advice(result) and result.plan:
            caption = tr("What to change, and the share of the events that would be avoided")
            yield Tabular(caption, register_frames.plan_frame(result.plan), STYLES)
            yield result.advice
        else:
            yield _factor_table(ranking)
        yield tr("These figures hold only if the network's arcs are the causal links and no common cause is missing.")
    elif result.risk and has_risk(result):
        yield from risk_front(result.risk)
    elif result.network.names:
        yield _drawing(result)


def _leading(result: Result) -> Ranking | None:
    """The ranking that page 1 shows."""
    return result.ranking if result.ranking and result.ranking.factors else None


def _leads_with_advice(result: Result) -> bool:
    return bool(_leading(result) and not result.case and result.plan and result.plan.changes)


def _factor_bars(ranking: Ranking) -> Figure:
    bars = FactorBars()
    bars.show_ranking(ranking)
    caption = tr(
        "The direct factors of {what_happened}; the main ones are in bold. Independent holds everything else as it "
        "was; joint includes what acts through other nodes.",
        what_happened=what_happened(ranking),
    )
    return bar_figure(caption, bars, FULL_SIZE)


def _factor_table(ranking: Ranking) -> Tabular:
    frame = frames.factor_frame(ranking).filter(BRIEF_FACTORS + DOUBT)
    return Tabular(tr("The direct factors"), frame, factor_styles(ranking))


def _factors(result: Result, ranking: Ranking | None) -> Iterator[Block]:
    if ranking is None:
        return
    yield tr(
        "{influence_tip} The outcome explained is {what_happened}, and theta is {theta:g}.",
        influence_tip=SHARE_TIP if ranking.findings.shares else INFLUENCE_TIP,
        what_happened=what_happened(ranking),
        theta=ranking.theta,
    )
    if ranking is not _leading(result):
        yield _factor_bars(ranking)
    if ranking is not _leading(result) or _leads_with_advice(result):
        yield _factor_table(ranking)
    if ranking is result.case and result.recorded:
        yield Tabular(tr("The row as recorded"), _side_by_side(register_frames.recorded_frame(result), 3))


def _side_by_side(frame: pd.DataFrame, parts: int) -> pd.DataFrame:
    rows = -(-len(frame) // parts)
    return pd.concat([frame[at : at + rows].reset_index(drop=True) for at in range(0, len(frame), rows)], axis=1)


def _paths(result: Result) -> Iterator[Block]:
    if not (ranking := _leading(result)) or result.outcome is None:
        return
    curves = ThetaPlot()
    curves.show_ranking(ranking)
    yield Figure(tr("Joint influence against theta. The main factor changes at each dashed line."), curves, height=260)
    names = [factor.name for factor in ranking.factors]
    shifts = pd.concat({name: frames.mediator_frame(ranking, name) for name in names}, names=[tr("Factor")])
    yield Tabular(tr("How far each factor shifts its mediators"), shifts.reset_index(0), STYLES)
    paths = [frames.path_frame(result.network, it.node, result.outcome, PATHS_LISTED)[0] for it in ranking.factors]
    yield Tabular(
        tr("Each factor's shortest paths, at most {paths_listed}", paths_listed=PATHS_LISTED), pd.concat(paths)
    )


def _changes(result: Result) -> Iterator[Block]:
    if not (result.interventions and result.plan):
        return
    rate = tr(
        "The probability of {event_name} is {event_rate}.",
        event_name=result.event_name,
        event_rate=chance(result.interventions.event_rate),
    )
    yield sentences(rate, None if _leads_with_advice(result) else result.advice)
    bars = InterventionBars()
    bars.show_causes(result.interventions, result.plan)
    yield bar_figure(tr("Each cause held at its safest state, one at a time."), bars)
    if not _leads_with_advice(result):
        yield Tabular(tr("Changes together"), register_frames.plan_frame(result.plan), STYLES)
    yield Tabular(tr("Every upstream cause"), frames.cause_frame(result).filter(BRIEF_CAUSES), CAUSE_STYLES)


def _prediction(result: Result) -> Iterator[Block]:
    if not (validation := result.validation):
        return
    roc, calibration = RocPlot(), CalibrationPlot()
    roc.show_validation(validation)
    calibration.show_validation(validation)
    yield tr(
        "Each of {folds} folds was predicted from the others, with the cuts, the groups, the factors and their "
        "table learned anew.",
        folds=validation.folds,
    )
    yield Tabular(tr("On held-out rows"), register_frames.validation_frame(validation), STYLES)
    yield Figure(
        tr("The ROC curve, and calibration by tenths of the rows."), row((roc, 1), (calibration, 1)), height=300
    )
    yield Tabular(
        tr("Flagged above {threshold}", threshold=chance(result.threshold)),
        register_frames.confusion_frame(validation, result.threshold),
        STYLES,
    )


def _new_cases(result: Result) -> Iterator[Block]:
    scores = register_frames.prediction_frame(result).iloc[:, :PREDICTION_COLUMNS]
    riskiest = scores.sort_values("Event probability", ascending=False, kind="stable")
    yield Tabular(tr("The likeliest to have the event come first"), riskiest, prediction_styles(result), most_rows=40)


def _network(result: Result) -> Iterator[Block]:
    network = result.network
    nodes = plural("{count} node", "{count:,} nodes", len(network.names))
    arcs = plural("{count} arc", "{count:,} arcs", len(network.arcs))
    scores = (
        tr("Its {name} score is {score:,.1f}.", name=name.upper(), score=score)
        for name, score in result.model.scores.items()
    )
    yield sentences(tr("It has {nodes} and {arcs}.", nodes=nodes, arcs=arcs), *scores)
    if _leading(result) or has_risk(result):
        yield _drawing(result)
    if result.observed or result.intervened or result.outcome is None:
        caption = (
            tr("Probabilities, given the evidence") if result.observed or result.intervened else tr("Probabilities")
        )
        yield Tabular(caption, frames.belief_frame(result), STYLES, most_rows=MOST_ROWS)


def _drawing(result: Result) -> Figure:
    count = len(result.network.names)
    focused = count > MOST_NODES_UNFOCUSED and 1 < len(result.focus_positions) < count
    if not focused and len(result.shown_positions) > MOST_NODES_DRAWN:
        result = _folded(result)
    canvas, legend = Canvas(), LegendBar()
    drawing = column((canvas, 1), legend)
    canvas.show_result(result, focused, chosen_factor(result.ranking, ""))
    legend.show_entries(legend_entries(result))
    area, (lowest, tallest) = canvas.picture.itemsBoundingRect(), DRAWING_HEIGHTS
    width = max(Figure.width, min(int(area.width()), WIDEST_DRAWING))
    height = 50 + int(area.height() * min(1, width / max(1, area.width())))
    caption = tr("The outcome and its causes.") if focused else tr("The whole network.")
    if not focused and len(result.shown_positions) < count:
        caption = tr("The top of the network; the rest is folded away.")
    return Figure(caption, drawing, width, min(max(height, lowest), tallest * width // Figure.width))


def _folded(result: Result) -> Result:
    """With the nodes nearest to the outcome left open."""
    if result.outcome is None:
        return result
    network, shown, opened = result.network, [result.outcome], set[int]()
    for node in shown:
        new = [parent for parent in network.parents[node] if parent not in shown]
        if not opened or len(shown) + len(new) <= MOST_NODES_DRAWN // 2:
            opened.add(node)
            shown += new
    closed = [name for node, name in enumerate(network.names) if node not in opened and network.parents[node]]
    return replace(result, study=result.study.edit_at("risk.folded", closed))


def _columns(result: Result) -> Iterator[Block]:
    tiers = defaultdict(list)
    for node, it in enumerate(result.model.records.columns if result.model.records else ()):
        if node != result.outcome:
            tiers[it.tier].append(it.name)
    in_order = sorted(tiers, key=lambda tier: math.inf if tier is None else tier)
    rows = [(tier_name(tier), str(listed(tiers[tier], 40))) for tier in in_order]
    frame = pd.DataFrame(rows, columns=[heading("Time"), heading("Columns")])
    yield Tabular(tr("Each column's place in time"), frame)
    groups = register_frames.group_frame(result).sort_values("Rows", ascending=False, kind="stable")
    groups = groups[groups["Column"].isin([it.name for it in result.ranking.factors] if result.ranking else [])]
    labels = groups.groupby(["Column", "Group"], as_index=False).agg(
        Rows=("Rows", "sum"), Value=("Value", lambda values: str(listed(values)))
    )
    yield Tabular(tr("The groups of the direct factors' commonest labels"), labels, STYLES, most_rows=LABELS_LISTED)


def _omitted(result: Result) -> Iterator[Block]:
    yield Tabular("", frames.omitted_frame(result), STYLES, most_rows=60)


def _arcs(result: Result) -> Iterator[Block]:
    yield Tabular("", frames.arc_frame(result), STYLES, most_rows=MOST_ROWS)


def _grounds(result: Result) -> Iterator[Block]:
    yield tr("The graph. Every figure assumes that its arcs are the causal links, and point the right way.")
    yield tr("No hidden common cause. Whatever drives both a factor and the outcome must itself be in the network.")
    if result.model.records:
        yield tr(
            "Rates among these records. A register of accidents shows what made an accident severe, not what made it "
            "happen. Rows count equally unless a weight is chosen, and a survey's strata and clusters are not used."
        )
    else:
        yield tr("The probabilities in the network's tables, which are taken as exact unless a doubt is stated.")


def _method(result: Result) -> Iterator[Block]:
    if _leading(result):
        yield _METHOD
    if has_risk(result):
        yield RISK_METHOD
    yield _INFERENCE
    if result.model.records:
        yield _LEARNING


def _of_all_events(result: Result) -> bool:
    return result.case is None


def _has_outcome(result: Result) -> bool:
    return result.outcome is not None


OUTLINE = Outline(
    front=_front,
    sections=(
        Section("case", message("The case"), lambda it: _factors(it, it.case), lambda it: it.case and it.case.factors),
        Section(
            "factors",
            message("Factors over all events"),
            lambda it: _factors(it, it.events),
            applies=lambda it: it.events and it.events.factors and (it.case or _leads_with_advice(it)),
            usual=_of_all_events,
        ),
        *RISK_SECTIONS,
        Section(
            "changes",
            message("What to change"),
            _changes,
            applies=lambda it: it.interventions and it.interventions.causes and it.plan,
            usual=_of_all_events,
        ),
        Section("paths", message("Paths and mediators"), _paths, applies=_leading, usual=lambda it: it.case),
        Section("new-cases", message("New cases"), _new_cases, lambda it: it.predictions),
        Section("test", message("Does it predict?"), _prediction, lambda it: it.validation),
        Section("network", message("The network"), _network, lambda it: it.network.names),
        Section("assumptions", message("What this rests on"), _grounds, _has_outcome),
        Section("omitted", message("Columns that are not direct factors"), _omitted, lambda it: it.omitted, on_request),
        Section("arcs", message("Arcs"), _arcs, lambda it: it.network.arcs, on_request),
        Section(
            "columns",
            message("The columns"),
            _columns,
            lambda it: it.model.records and _has_outcome(it),
            in_appendix=True,
        ),
        Section(
            "nodes",
            message("The model as stated"),
            typed_model,
            applies=lambda it: it.network.names and (it.study.nodes or not it.model.records),
            usual=lambda it: it.study.nodes,
            in_appendix=True,
        ),
        Section("method", message("Method"), _method, in_appendix=True),
    ),
    shown_settings=(
        "arcs",
        "nodes",
        "positions",
        "focus_positions",
        "variables.tier",
        "risk.terms",
        "risk.scenarios",
        "risk.folded",
    ),
)

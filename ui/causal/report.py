"""The causal workbench's part of a report."""

from collections.abc import Iterator

import pandas as pd
from PySide6.QtWidgets import QWidget

from algorithms.causal import Result
from algorithms.causal.frontend import Ranking, case_name, chance, frames, register_frames, what_happened
from algorithms.messages import Text, message, plural, sentences, tr
from ui.causal.canvas.canvas import Canvas
from ui.causal.canvas.editor import MOST_NODES_UNFOCUSED
from ui.causal.canvas.scene import legend_entries
from ui.causal.figures.effect_bars import FactorBars, InterventionBars, chosen_factor
from ui.causal.figures.prediction_plots import CalibrationPlot, RocPlot
from ui.causal.figures.styles import CAUSE_STYLES, INFLUENCE_TIP, SHARE_TIP, STYLES, factor_styles, prediction_styles
from ui.causal.figures.theta_plot import ThetaPlot
from ui.causal.risk.report import risk_sections
from ui.plots.legend import LegendBar
from ui.shell.report_content import Figure, Section, Tabular
from ui.widgets.controls import column

PATHS_LISTED = 5
BARS_DRAWN = 12
LABELS_LISTED = 25
PREDICTION_COLUMNS = 8

Block = Text | Figure | Tabular

_METHOD = (
    message(
        "The main-effect analysis is that of 基于贝叶斯网络的主效应因素分析 (Main-effect factor analysis based "
        "on Bayesian "
        "networks). The direct factors are the outcome's parents. A mediator interacts with a factor if changing the "
        "factor moves the probability of the mediator's actual state by theta or more. The causal reading sets the "
        "factor and the held mediators by intervention (Pearl 2009, Causality), and never uses their consequences as "
        "evidence. The published reading conditions on every other column, as the paper does."
    ),
    message("Inference is exact, by variable elimination and by junction tree (Lauritzen and Spiegelhalter 1988)."),
)
_LEARNING = message(
    "Graphs are learned by steepest-ascent hill climbing and then, unless switched off, by a search over orders of "
    "the nodes (Teyssier and Koller 2005), scored by BIC (Schwarz 1978), AIC, BDeu or K2. Intervals are "
    "bootstrap intervals for the graph as it stands; they leave out the doubt about the graph itself. Those of an "
    "avoidable share hold for all of a factor's states at once, and so allow for having picked the safest."
)


def sections(result: Result) -> list[Section]:
    found = {}
    if result.case:
        found[tr("Factors in {case_name}", case_name=case_name(result))] = _factors(result, result.case)
    if result.events:
        found[tr("Factors over all events")] = _factors(result, result.events)
    found |= {
        tr("What to change"): _levers(result),
        tr("Does it predict?"): _prediction(result),
        tr("The columns"): _columns(result),
        tr("The network"): _network(result),
        tr("What this rests on"): _grounds(result),
    }
    found[tr("Method")] = iter((*_METHOD, _LEARNING) if result.model.records else _METHOD)
    own = [Section(title, blocks) for title, content in found.items() if (blocks := tuple(content))]
    return [*risk_sections(result), *own]


def _factors(result: Result, ranking: Ranking) -> Iterator[Block]:
    if not ranking.factors or result.outcome is None:
        return
    bars, curves = FactorBars(), ThetaPlot()
    bars.show_ranking(ranking)
    curves.show_ranking(ranking)
    yield tr(
        "{influence_tip} The outcome explained is {what_happened}, and theta is {theta:g}.",
        influence_tip=SHARE_TIP if ranking.findings.shares else INFLUENCE_TIP,
        what_happened=what_happened(ranking),
        theta=ranking.theta,
    )
    yield Figure(tr("The direct factors; the main ones are in bold."), bars, height=_height(len(ranking.factors)))
    yield Tabular(tr("The direct factors"), frames.factor_frame(ranking), factor_styles(ranking))
    if ranking is result.case and result.recorded:
        yield Tabular(tr("The row as recorded"), register_frames.recorded_frame(result))
    yield Figure(tr("Joint influence against theta. The main factor changes at each dashed line."), curves, height=320)
    if ranking is not result.ranking:
        return
    names = [factor.name for factor in ranking.factors]
    shifts = pd.concat({name: frames.mediator_frame(ranking, name) for name in names}, names=[tr("Factor")])
    if len(shifts):
        yield Tabular(tr("How far each factor shifts its mediators"), shifts.reset_index(0), STYLES)
    paths = [frames.path_frame(result.network, it.node, result.outcome, PATHS_LISTED)[0] for it in ranking.factors]
    yield Tabular(
        tr("Each factor's shortest paths, at most {paths_listed}", paths_listed=PATHS_LISTED), pd.concat(paths)
    )


def _levers(result: Result) -> Iterator[Block]:
    if (interventions := result.interventions) and interventions.causes and result.plan:
        yield tr(
            "The probability of {event_name} is {event_rate}.",
            event_name=result.event_name,
            event_rate=chance(interventions.event_rate),
        )
        yield result.advice
        bars = InterventionBars()
        bars.show_causes(interventions, result.plan)
        yield Figure(
            tr("Each cause held at its safest state, one at a time."),
            bars,
            height=_height(len(interventions.causes), 34),
        )
        if result.plan.changes:
            yield Tabular(tr("Changes together"), register_frames.plan_frame(result.plan), STYLES)
        yield Tabular(tr("Every upstream cause"), frames.cause_frame(result), CAUSE_STYLES)
    if result.omitted:
        yield Tabular(tr("Columns that are not direct factors"), frames.omitted_frame(result), STYLES)


def _prediction(result: Result) -> Iterator[Block]:
    if validation := result.validation:
        roc, calibration = RocPlot(), CalibrationPlot()
        roc.show_validation(validation)
        calibration.show_validation(validation)
        yield tr(
            "Each of {folds} folds was predicted from the others, with the cuts, the groups, the factors and their "
            "table learned anew.",
            folds=validation.folds,
        )
        yield Tabular(tr("On held-out rows"), register_frames.validation_frame(validation), STYLES)
        yield Figure(tr("ROC curve"), roc, height=360)
        yield Figure(tr("Calibration, by tenths of the rows."), calibration, height=320)
        yield Tabular(
            tr("Flagged above {threshold}", threshold=chance(result.threshold)),
            register_frames.confusion_frame(validation, result.threshold),
            STYLES,
        )
    if result.predictions:
        scores = register_frames.prediction_frame(result).iloc[:, :PREDICTION_COLUMNS]
        yield Tabular(tr("New cases"), scores, prediction_styles(result))


def _columns(result: Result) -> Iterator[Block]:
    if result.model.records is None or result.outcome is None:
        return
    yield Tabular(tr("Each column's place in time"), register_frames.time_frame(result))
    groups = register_frames.group_frame(result)
    groups = groups[groups["Column"].isin([it.name for it in result.ranking.factors] if result.ranking else [])]
    if len(groups):
        commonest = groups.sort_values("Rows", ascending=False, kind="stable").groupby("Column").head(LABELS_LISTED)
        yield Tabular(
            tr("The groups of the direct factors' commonest labels"), commonest.sort_values(["Column", "Group"]), STYLES
        )


def _network(result: Result) -> Iterator[Block]:
    network = result.network
    if not network.names:
        return
    nodes = plural("{count} node", "{count:,} nodes", len(network.names))
    arcs = plural("{count} arc", "{count:,} arcs", len(network.arcs))
    scores = (
        tr("Its {name} score is {score:,.1f}.", name=name.upper(), score=score)
        for name, score in result.model.scores.items()
    )
    yield sentences(tr("It has {nodes} and {arcs}.", nodes=nodes, arcs=arcs), *scores)
    if len(network.names) > MOST_NODES_UNFOCUSED and 1 < len(result.focus_positions) < len(network.names):
        yield Figure(tr("The outcome and its causes."), _drawing(result, True), height=600)
    yield Figure(tr("The whole network."), _drawing(result, False), height=600)
    yield Tabular(tr("Arcs"), frames.arc_frame(result), STYLES)
    if result.observed or result.intervened or result.outcome is None:
        yield Tabular(
            tr("Probabilities, given the evidence listed under Settings"), frames.belief_frame(result), STYLES
        )


def _grounds(result: Result) -> Iterator[Block]:
    if result.outcome is None:
        return
    yield tr("The graph. Every figure assumes that its arcs are the causal links, and point the right way.")
    yield tr("No hidden common cause. Whatever drives both a factor and the outcome must itself be in the network.")
    if result.model.records:
        yield tr(
            "Rates among these records. A register of accidents shows what made an accident severe, not what made it "
            "happen. Rows count equally unless a weight is chosen, and a survey's strata and clusters are not used."
        )
    else:
        yield tr("The probabilities in the network's tables, which are taken as exact.")


def _drawing(result: Result, focused: bool) -> QWidget:
    canvas, legend = Canvas(), LegendBar()
    drawing = column((canvas, 1), legend)
    canvas.show_result(result, focused, chosen_factor(result.ranking, ""))
    legend.show_entries(legend_entries(result))
    return drawing


def _height(bars: int, each: int = 42) -> int:
    return 75 + each * min(bars, BARS_DRAWN)

"""The causal workbench's part of a report."""

from collections.abc import Iterator

import pandas as pd
from PySide6.QtWidgets import QWidget

from algorithms.causal import Result, frames
from algorithms.causal.ranking import Ranking
from algorithms.causal.wording import case_name, chance, what_happened
from algorithms.phrases import counted
from ui.causal.canvas import Canvas
from ui.causal.editor import MOST_NODES_UNFOCUSED
from ui.causal.factor_bars import FactorBars, chosen_factor
from ui.causal.legend import Legend
from ui.causal.lever_bars import LeverBars
from ui.causal.styles import INFLUENCE_TIP, STYLES
from ui.causal.theta_plot import ThetaPlot
from ui.controls import column
from ui.report_content import Figure, Section, Tabular

PATHS_LISTED = 5
BARS_DRAWN = 12

Block = str | Figure | Tabular

_METHOD = (
    "The main-effect analysis is that of 基于贝叶斯网络的主效应因素分析 (Main-effect factor analysis based on Bayesian "
    "networks). The direct factors are the outcome's parents. "
    "A mediator interacts with a factor if changing the factor "
    "moves the probability of the mediator's actual state by theta or more. The causal reading sets the factor and the "
    "held mediators by intervention (Pearl 2009, Causality), and never uses their consequences as evidence. The "
    "published reading conditions on every other column, as the paper does.",
    "Inference is exact, by variable elimination and by junction tree (Lauritzen and Spiegelhalter 1988).",
)
_LEARNING = (
    "Graphs are learned by steepest-ascent hill climbing and then, unless switched off, by a search over orders of "
    "the nodes (Teyssier and Koller 2005), scored by BIC (Schwarz 1978), AIC, BDeu or K2. Intervals are percentile "
    "bootstrap intervals for the graph as it stands; they leave out the doubt about the graph itself."
)


def sections(result: Result) -> list[Section]:
    found = {}
    if result.case:
        found[f"Factors in {case_name(result)}"] = _factors(result, result.case)
    if result.events:
        found["Factors over all events"] = _factors(result, result.events)
    found |= {
        "What to change": _levers(result),
        "The network": _network(result),
        "What this rests on": _grounds(result),
    }
    found["Method"] = iter((*_METHOD, _LEARNING) if result.model.records else _METHOD)
    return [Section(title, blocks) for title, content in found.items() if (blocks := tuple(content))]


def _factors(result: Result, ranking: Ranking) -> Iterator[Block]:
    if not ranking.factors or result.outcome is None:
        return
    bars, curves = FactorBars(), ThetaPlot()
    bars.show_ranking(ranking)
    curves.show_ranking(ranking)
    yield f"{INFLUENCE_TIP} The outcome explained is {what_happened(ranking)}, and theta is {ranking.theta:g}."
    yield Figure("The direct factors; the main ones are in bold.", bars, height=_height(len(ranking.factors)))
    yield Tabular("The direct factors", frames.factor_frame(ranking), STYLES)
    yield Figure("Joint influence against theta. The main factor changes at each dashed line.", curves, height=320)
    if ranking is not result.ranking:
        return
    names = [factor.name for factor in ranking.factors]
    shifts = pd.concat({name: frames.mediator_frame(ranking, name) for name in names}, names=["Factor"])
    if len(shifts):
        yield Tabular("How far each factor shifts its mediators", shifts.reset_index(0), STYLES)
    paths = [frames.path_frame(result.network, it.node, result.outcome, PATHS_LISTED)[0] for it in ranking.factors]
    yield Tabular(f"Each factor's shortest paths, at most {PATHS_LISTED}", pd.concat(paths))


def _levers(result: Result) -> Iterator[Block]:
    if (levers := result.levers) and levers.causes:
        yield f"The probability of {result.event_name} is {chance(levers.event_rate)}."
        if result.model.records is None:
            roots = LeverBars()
            roots.show_roots(levers)
            yield Figure(
                "Root causes, likeliest given the event first.", roots, height=_height(len(levers.root_causes))
            )
            yield Tabular("Root causes", frames.root_frame(levers), STYLES)
        bars = LeverBars()
        bars.show_causes(levers)
        yield Figure(
            "Each cause held at its safest state, one at a time.", bars, height=_height(len(levers.causes), 34)
        )
        yield Tabular("Every upstream cause", frames.cause_frame(levers), STYLES)
    if result.omitted:
        yield Tabular("Columns that are not direct factors", frames.omitted_frame(result), STYLES)


def _network(result: Result) -> Iterator[Block]:
    network = result.network
    if not network.names:
        return
    yield f"It has {counted(len(network.names), 'node')} and {counted(len(network.arcs), 'arc')}." + "".join(
        f" Its {name.upper()} score is {score:,.1f}." for name, score in result.model.scores.items()
    )
    if len(network.names) > MOST_NODES_UNFOCUSED and 1 < len(result.focus_positions) < len(network.names):
        yield Figure("The outcome and its causes.", _drawing(result, True), height=600)
    yield Figure("The whole network.", _drawing(result, False), height=600)
    yield Tabular("Arcs", frames.arc_frame(result), STYLES)
    if result.observed or result.intervened or result.outcome is None:
        yield Tabular("Probabilities, given the evidence listed under Settings", frames.belief_frame(result), STYLES)


def _grounds(result: Result) -> Iterator[Block]:
    if result.outcome is None:
        return
    yield "The graph. Every figure assumes that its arcs are the causal links, and point the right way."
    yield "No hidden common cause. Whatever drives both a factor and the outcome must itself be in the network."
    if result.model.records:
        yield (
            "Rates among these records. A register of accidents shows what made an accident severe, not what made it "
            "happen, and rows count equally whatever the survey's design."
        )
    else:
        yield "The probabilities in the network's tables, which are taken as exact."


def _drawing(result: Result, focused: bool) -> QWidget:
    canvas, legend = Canvas(), Legend()
    drawing = column((canvas, 1), legend)
    canvas.show_result(result, focused, chosen_factor(result.ranking, ""))
    legend.show_result(result)
    return drawing


def _height(bars: int, each: int = 42) -> int:
    return 75 + each * min(bars, BARS_DRAWN)

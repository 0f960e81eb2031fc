"""A result in sentences."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from algorithms.causal.ranking import EQUAL, FEW_ROWS, Ranked, Ranking
from algorithms.causal.states import BLANK
from algorithms.io.networks import Network
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, counted, figure, listed, percent, quoted

if TYPE_CHECKING:
    from algorithms.causal.result import Result


def states_named(network: Network, node: int, states: Sequence[int]) -> str:
    names = str(alternatives(network.states[node][state] for state in states))
    return f"{network.names[node]} {'' if names.startswith(('<', '≥', '>', '≤')) else '= '}{names}"


def chance(probability: float) -> str:
    """A probability, with the digits that its size calls for."""
    if 0 < abs(probability) < 1e-5:
        return f"{probability:.1e}"
    if 0 < abs(probability) < 0.001:
        return f"{figure(100 * probability, 2)}\u00a0%"
    return percent(probability, 2 if 0 < abs(probability) < 0.01 else 1)


def points(difference: float) -> str:
    return f"{100 * difference:{'.1f' if abs(difference) >= 0.01 else '.2g'}} percentage points"


def case_name(result: Result) -> str:
    return "the typed case" if result.study.case.row is None else f"row {result.study.case.row:,}"


def what_happened(ranking: Ranking) -> str:
    subjects = ranking.findings.explanation.subjects
    return states_named(ranking.findings.network, subjects.outcome, np.flatnonzero(subjects.happened[:, 0]).tolist())


def leading_roots(result: Result) -> list[str]:
    roots = [root for root in result.levers.root_causes if root.total_effect > 0] if result.levers else []
    return [root.name for root in roots if root.posterior >= roots[0].posterior - EQUAL]


def answer(result: Result) -> str:
    network = result.network
    if not network.names:
        return "The network is empty. Add a node to begin."
    if result.outcome is None:
        size = f"{counted(len(network.names), 'node')} and {counted(len(network.arcs), 'arc')}"
        score = f" (BIC {result.model.scores['bic']:,.1f})" if result.model.scores else ""
        return f"The network has {size}{score}. Choose an outcome to see what drives it."
    if result.obstacle:
        return result.obstacle
    if not network.parents[result.outcome]:
        return _no_factors(result, network.names[result.outcome])
    if result.case:
        return _of_case(result, result.case)
    return _of_events(result, result.events) if result.events else _of_roots(result)


def _no_factors(result: Result, outcome: str) -> str:
    related = [omitted.name for omitted in result.omitted if omitted.gain > 0]
    associated = f" It is associated with {listed(related, 4)}, which does not make them causes." if related else ""
    remedy = (
        "Draw an arc into it, merge rare states, or try the AIC score."
        if result.model.records
        else "Draw an arc into it."
    )
    return f"No arc points at {outcome}, so it has no direct factor.{associated} {remedy}"


def _of_case(result: Result, ranking: Ranking) -> str:
    case, happened, main = case_name(result), what_happened(ranking), ranking.main_factors
    if ranking.together_share:
        return (
            f"In {case}, {listed(main)} were each enough for {happened}. Changing one does little; changing them "
            f"together lowers its probability by {points(ranking.together_effect)}."
        )
    if all(math.isnan(factor.joint) for factor in ranking.factors):
        names = alternatives(factor.name for factor in ranking.factors)
        return f"No direct factor can be scored in {case}. Give a state for {names} that the network allows."
    if not main:
        return f"In {case}, no direct factor made {happened} more likely, so there is no main factor."
    first = ranking.factor(main[0])
    if len(main) > 1:
        return (
            f"In {case}, {listed(main)} tie as main factors of {happened}, each with an influence of {first.joint:.4f}."
        )
    state = ranking.findings.explanation.subjects.codes[first.node, 0]
    through = f", directly and through {listed(first.interacting, 3)}" if first.interacting else ""
    return (
        f"In {case}, the main factor of {happened} is {states_named(result.network, first.node, [state])}: "
        f"it added {points(first.joint)} to the probability{_doubt(first)}{through}."
    )


def _doubt(factor: Ranked) -> str:
    span = factor.direction_range or factor.interval
    if span is None:
        return ""
    low, high = (f"{100 * end:.1f}" for end in span)
    return (
        f" ({low} to {high}, as undecided arcs turn)"
        if factor.direction_range
        else f" (95\u00a0% interval {low} to {high})"
    )


def _of_events(result: Result, ranking: Ranking) -> str:
    explanation, main = ranking.findings.explanation, ranking.main_factors
    rows = f"the {counted(explanation.sampled_from or int(explanation.weights.sum()), 'row')} with {result.event_name}"
    if not main:
        return f"Over {rows}, no direct factor made it more likely on average."
    first = ranking.factor(main[0])
    if first.joint <= EQUAL and ranking.together_share:
        return f"Over {rows}, {listed(main)} were each enough, so they count only together."
    if len(main) > 1:
        return f"Over {rows}, {listed(main)} tie as main factors, each with a mean influence of {first.joint:.4f}."
    return (
        f"Over {rows}, {first.name} matters most: it is the main factor in {percent(first.main_share)} of them "
        f"and adds {points(first.joint)} on average{_doubt(first)}."
    )


def _of_roots(result: Result) -> str:
    levers, leading = result.levers, leading_roots(result)
    if levers is None or not levers.event_rate:
        return f"{result.event_name} cannot happen in this network."
    start = f"{result.event_name} has a probability of {chance(levers.event_rate)}."
    if not leading:
        return f"{start} No root cause changes that yet: edit the tables of probabilities."
    first = next(root for root in levers.root_causes if root.name == leading[0])
    best = max(levers.root_causes, key=lambda root: round(root.fussell_vesely, 9))
    likeliest = (
        f"{listed(leading)} are the likeliest root causes"
        if leading[1:]
        else f"{first.name} = {first.riskiest} is the likeliest root cause"
    )
    return (
        f"{start} Given that it happened, {likeliest} ({chance(first.posterior)}); holding {best.name} at "
        f"{best.safest} would remove {chance(best.fussell_vesely)} of the risk."
    )


def ranking_notices(result: Result) -> Iterator[Notice]:
    if (ranking := result.ranking) is None:
        return
    factors, explanation = ranking.factors, ranking.findings.explanation
    if void := [factor.name for factor in factors if factor.impossible or factor.independent_impossible]:
        remedy = " The causal reading avoids this." if explanation.reading == "published" else ""
        yield warning(f"The influence of {quoted(void)} rests on evidence that the network holds impossible.{remedy}")
    if thin := [factor.name for factor in factors if factor.few_rows]:
        yield warning(
            f"The influence of {quoted(thin)} rests on table entries with fewer than {FEW_ROWS} rows behind them."
        )
    if turning := [factor.name for factor in factors if factor.direction_range]:
        yield warning(
            f"The influence of {quoted(turning)} depends on arcs whose direction is undecided (dashed), and is given "
            "as a range. Place the columns in time, or lock those arcs."
        )
    if blank := [factor.name for factor in factors if BLANK in result.network.states[factor.node]]:
        yield warning(
            f"Being blank counts as a state of {quoted(blank)}, so a gap in the records may pass for a cause."
        )
    if ranking.together and not (result.case and ranking.together_share):
        where = "" if result.case else "In some rows "
        yield note(
            f"{where}{quoted(ranking.together)} were each enough: changing one does little, and changing them together "
            f"lowers the probability by {points(ranking.together_effect)}."
        )
    if result.case:
        if unknown := [factor.name for factor in factors if explanation.subjects.codes[factor.node, 0] < 0]:
            yield note(f"Unknown in this case, and so not scored: {quoted(unknown)}.")
        shifts = [(it.influence.shifts[0], it.influence) for it in explanation.factors]
        codes = explanation.subjects.codes[:, 0]
        if undefined := [
            result.network.names[mediator]
            for moved, influence in shifts
            for at, mediator in enumerate(influence.mediators)
            if min(codes[influence.factor], codes[mediator]) >= 0 and np.isnan(moved[:, at]).any()
        ]:
            yield note(
                f"The shift of {quoted(dict.fromkeys(undefined))} is undefined (0/0) and counts as no interaction."
            )
    if explanation.sampled_from:
        yield note(f"The factors are averaged over a random {int(explanation.weights.sum()):,} of the event's rows.")

"""A result as tables, for the window, the report and the result files alike."""

import itertools
import math

import numpy as np
import pandas as pd

from algorithms.causal.effects.influence import ROUNDING
from algorithms.causal.effects.plan import Standing
from algorithms.causal.effects.ranking import Ranked, Ranking
from algorithms.causal.result import Result
from algorithms.messages import heading, message, tr
from algorithms.network.graph import Network
from algorithms.network.paths import list_paths

STANDINGS = {
    Standing.ADVICE: message("advice"),
    Standing.FIXED: message("where the risk lies"),
    Standing.UNPLACED: message("not placed in time"),
    Standing.TENTATIVE: message("tentative"),
    Standing.HAZARD: message("a known hazard"),
    Standing.SLIGHT: message("no clear gain"),
}


def factor_frame(ranking: Ranking) -> pd.DataFrame:
    factors, findings = ranking.factors, ranking.findings
    columns: dict[str, object] = {heading("Factor"): [factor.name for factor in factors]}
    if findings.is_one_case:
        codes = findings.explanation.subjects.codes[:, 0]
        columns[heading("State")] = [
            (*findings.network.states[it.node], tr("unknown"))[codes[it.node]] for it in factors
        ]
    elif findings.shares:
        columns[heading("Harmful state")] = [factor.harmful for factor in factors]
        columns[heading("Safest state")] = [factor.safest for factor in factors]
        columns[heading("Events avoided")] = [factor.events_avoided for factor in factors]
    columns[heading("Independent")] = [factor.independent for factor in factors]
    columns[heading("Joint")] = [factor.joint for factor in factors]
    if any(factor.interval for factor in factors):
        columns[heading("95 % from")], columns[heading("95 % to")] = _ends([factor.interval for factor in factors])
    if any(factor.direction_range for factor in factors):
        columns[heading("Lowest")], columns[heading("Highest")] = _ends([factor.direction_range for factor in factors])
    columns[heading("Total")] = [factor.total for factor in factors]
    if not findings.is_one_case:
        columns[heading("Main in")] = [factor.main_share for factor in factors]
    columns[heading("Paths")] = [factor.paths if factor.paths < 2**53 else str(factor.paths) for factor in factors]
    columns[heading("Acts through")] = [", ".join(factor.interacting) for factor in factors]
    columns[heading("Caution")] = list(map(caution, factors))
    return pd.DataFrame(columns)


def caution(factor: Ranked) -> str:
    marks = {
        tr("tentative"): factor.tentative,
        tr("undefined"): math.isnan(factor.joint),
        tr("impossible evidence"): factor.impossible,
        tr("independent: impossible evidence"): factor.independent_impossible and not factor.impossible,
        tr("few rows"): factor.few_rows,
        tr("direction undecided"): factor.direction_range is not None,
    }
    return "; ".join(mark for mark, applies in marks.items() if applies)


def mediator_frame(ranking: Ranking, name: str) -> pd.DataFrame:
    factor, names = ranking.detail(name), ranking.findings.network.names
    mediators = [names[mediator] for mediator in factor.influence.mediators]
    frame = pd.DataFrame(
        {
            heading("Mediator"): mediators,
            heading("Shift"): factor.shifts,
            heading("Interacts"): factor.shifts >= ranking.theta - ROUNDING,
        }
    )
    return frame.sort_values("Shift", ascending=False, kind="stable", ignore_index=True)


def state_frame(ranking: Ranking, name: str) -> pd.DataFrame:
    """Of one case: the influence against each state that the factor might have had."""
    factor = ranking.detail(name)
    influence = factor.influence
    states = ranking.findings.network.states[influence.factor]
    return pd.DataFrame(
        {
            heading("Had it been"): [states[state] for state in influence.others[0]],
            heading("Weight"): influence.weights[0],
            heading("Independent"): influence.effects[0, :, 0],
            heading("Joint"): influence.by_state(ranking.theta)[0],
            heading("Rows"): factor.rows[0],
        }
    )


def path_frame(network: Network, factor: int, outcome: int, most: int) -> tuple[pd.DataFrame, list[tuple[int, ...]]]:
    paths = list(itertools.islice(list_paths(network, factor, outcome), most))
    return pd.DataFrame({heading("Path"): [" → ".join(network.names[node] for node in path) for path in paths]}), paths


def cause_frame(result: Result) -> pd.DataFrame:
    interventions, plan = result.interventions, result.plan
    if interventions is None or plan is None:
        return pd.DataFrame()
    causes = sorted(interventions.causes, key=lambda cause: plan.standings[cause.name] is Standing.TENTATIVE)
    lows, highs = _ends([cause.interval for cause in causes])
    frame = pd.DataFrame(
        {
            heading("Can change"): np.array([cause.name in plan.changeable for cause in causes], dtype=bool),
            heading("Cause"): [cause.name for cause in causes],
            heading("Standing"): [str(STANDINGS[plan.standings[cause.name]]) for cause in causes],
            heading("Safest state"): [cause.safest for cause in causes],
            heading("Share of risk"): [cause.avoidable for cause in causes],
            heading("95 % from"): lows,
            heading("95 % to"): highs,
            heading("Direct"): [cause.direct for cause in causes],
            heading("Rate if held there"): [interventions.event_rate - cause.fall for cause in causes],
            heading("Fall"): [cause.fall for cause in causes],
        }
    )
    if any(cause.fall_range for cause in causes):
        frame[heading("Lowest fall")], frame[heading("Highest fall")] = _ends([cause.fall_range for cause in causes])
    if not all(math.isnan(cause.rows) for cause in causes):
        frame[heading("Rows")] = [cause.rows for cause in causes]
    frame[heading("Total effect")] = [cause.total_effect for cause in causes]
    frame[heading("Riskiest state")] = [cause.riskiest for cause in causes]
    return frame


def omitted_frame(result: Result) -> pd.DataFrame:
    rows = [
        (omitted.name, omitted.gain, *state)
        for omitted in result.omitted
        for state in zip(omitted.states, omitted.rows, omitted.plain_rates, omitted.adjusted_rates, strict=True)
    ]
    return pd.DataFrame(
        rows,
        columns=[
            heading("Column"),
            heading("BIC if added"),
            heading("State"),
            heading("Rows"),
            heading("Plain rate"),
            heading("Adjusted rate"),
        ],
    )


def arc_frame(result: Result) -> pd.DataFrame:
    network, locked = result.network, set(result.study.learning.required)
    undecided = {(network.names[tail], network.names[head]) for tail, head in result.model.undecided}
    frame = pd.DataFrame(list(network.arcs), columns=[heading("From"), heading("To")])
    if (support := result.support) is not None:
        either = np.array([support.get(arc, 0) + support.get(arc[::-1], 0) for arc in network.arcs])
        frame[heading("Support")] = either
        frame[heading("This way")] = np.array([support.get(arc, 0) for arc in network.arcs]) / np.where(
            either > 0, either, np.nan
        )
    if result.model.records:
        frame[heading("Direction")] = [
            tr("locked") if arc in locked else tr("undecided") if arc in undecided else tr("fixed")
            for arc in network.arcs
        ]
    return frame


def belief_frame(result: Result) -> pd.DataFrame:
    network = result.network
    rows = [
        (name, state, chance)
        for name, states, chances in zip(network.names, network.states, result.beliefs or (), strict=False)
        for state, chance in zip(states, chances.tolist(), strict=True)
    ]
    return pd.DataFrame(rows, columns=[heading("Node"), heading("State"), heading("Probability")])


def _ends(ranges: list[tuple[float, float] | None]) -> tuple[list[float], list[float]]:
    return [span[0] if span else np.nan for span in ranges], [span[1] if span else np.nan for span in ranges]

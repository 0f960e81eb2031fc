"""An assessment as tables and as JSON."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from algorithms.causal.risk.assessment import Assessment
from algorithms.causal.risk.importance import Importance
from algorithms.causal.risk.wording import change_text
from algorithms.messages import heading, tr


def root_frame(risk: Assessment) -> pd.DataFrame:
    return _importance_frame(risk, risk.root_causes, heading("Root cause"))


def inner_frame(risk: Assessment) -> pd.DataFrame:
    """The gates and barriers between the root causes and the outcome."""
    return _importance_frame(risk, [cause for cause in risk.causes if not cause.root], heading("Cause"))


def tornado_frame(risk: Assessment) -> pd.DataFrame:
    rows = [(it.name, it.value, it.low, it.high, it.at_low, it.at_high) for it in risk.swings]
    return pd.DataFrame(
        rows,
        columns=[
            heading("Parameter"),
            heading("As typed"),
            heading("Lowered"),
            heading("Raised"),
            heading("Event if lowered"),
            heading("Event if raised"),
        ],
    )


def information_frame(risk: Assessment) -> pd.DataFrame:
    rows = [(it.name, it.bits, it.share) for it in risk.information]
    return pd.DataFrame(rows, columns=[heading("Node"), heading("Bits"), heading("Doubt removed")])


def cut_set_frame(risk: Assessment) -> pd.DataFrame:
    sets = risk.cut_sets.likeliest if risk.cut_sets else ()
    rows = [(len(it.states), it.probability, " + ".join(name for name, _ in it.states)) for it in sets]
    return pd.DataFrame(rows, columns=[heading("Order"), heading("Chance"), heading("Cut set")])


def explanation_frame(risk: Assessment) -> pd.DataFrame:
    """The nodes that are not in their usual state, root causes first."""
    found = risk.explanation
    rows = [(name, state) for name, state in found.states if name in found.unusual] if found else []
    network = risk.question.network
    rows.sort(key=lambda row: bool(network.parents[network.numbers[row[0]]]))
    return pd.DataFrame(rows, columns=[heading("Node"), heading("State")])


def scenario_frame(risk: Assessment) -> pd.DataFrame:
    """The model as it stands comes first."""
    rows = [(tr("As it stands"), risk.probability, 1.0, risk.loss, ", ".join(risk.leading[:2]), "")]
    for it in risk.outlooks:
        changes = str(it.problem or "; ".join(map(change_text, it.scenario.changes)))
        ratio = it.probability / risk.probability if risk.probability else math.nan
        rows.append((it.scenario.name, it.probability, ratio, it.loss, ", ".join(it.leading[:2]), changes))
    columns = [
        heading("Scenario"),
        heading("Event"),
        heading("Times"),
        heading("Expected loss"),
        heading("Main contributor"),
        heading("Changes"),
    ]
    frame = pd.DataFrame(rows, columns=columns)
    return frame.drop(columns="Expected loss") if math.isnan(risk.loss) else frame


def barrier_frame(risk: Assessment) -> pd.DataFrame:
    rows = [(it.name, it.cost, it.saves, it.chosen) for it in (risk.plan.barriers if risk.plan else ())]
    return pd.DataFrame(
        rows, columns=[heading("Barrier"), heading("Cost"), heading("Saves alone"), heading("In the best set")]
    )


def risk_tables(risk: Assessment) -> dict[str, pd.DataFrame]:
    """By the names of their files."""
    tables = {
        "root_causes": root_frame(risk),
        "causes": _cause_frame(risk),
        "gates_and_barriers": inner_frame(risk),
        "tornado": tornado_frame(risk),
        "information": information_frame(risk),
        "cut_sets": cut_set_frame(risk),
        "most_probable_explanation": explanation_frame(risk),
        "barriers": barrier_frame(risk),
    }
    return {name: table for name, table in tables.items() if len(table)} | (
        {"scenarios": scenario_frame(risk)} if risk.outlooks else {}
    )


def risk_summary(risk: Assessment) -> dict[str, Any]:
    measures = ("prior", "posterior", "fussell_vesely", "birnbaum", "achievement_worth", "reduction_worth")
    causes = [
        {
            "name": it.name,
            "direct": it.direct,
            "safest": it.safest,
            "riskiest": it.riskiest,
            "total_effect": it.birnbaum,
            "fall": it.fall,
            "fall_range": None,
        }
        for it in risk.causes
    ]
    summary = {
        "event_rate": risk.probability,
        "causes": causes,
        "root_causes": [{key: getattr(it, key) for key in ("name", "riskiest", *measures)} for it in risk.root_causes],
        "tornado": [swing._asdict() for swing in risk.swings],
        "information": {it.name: it.bits for it in risk.information},
        "cut_sets": risk.cut_sets
        and {
            "count": risk.cut_sets.count,
            "by_order": {str(size): count for size, count in risk.cut_sets.by_size.items()},
            "likeliest": list(map(asdict, risk.cut_sets.likeliest)),
        },
        "most_probable": risk.explanation
        and {"states": dict(risk.explanation.states), "probability": risk.explanation.probability},
        "scenarios": [
            {"name": it.scenario.name, "event_rate": it.probability, "expected_loss": it.loss} for it in risk.outlooks
        ],
        "expected_loss": risk.loss,
        "barriers": risk.plan and {"chosen": risk.plan.chosen, "cost": risk.plan.cost, "expected_loss": risk.plan.loss},
        "doubt": risk.doubt and asdict(risk.doubt),
    }
    plain: dict[str, Any] = _as_json(summary)
    return plain


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_json, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _importance_frame(risk: Assessment, causes: Sequence[Importance], first: str) -> pd.DataFrame:
    rows = [
        (
            it.name,
            it.riskiest,
            it.fussell_vesely,
            it.prior,
            it.posterior,
            it.birnbaum,
            it.achievement_worth,
            it.reduction_worth,
        )
        for it in causes
    ]
    frame = pd.DataFrame(
        rows,
        columns=[
            first,
            heading("State"),
            heading("Fussell-Vesely"),
            heading("Prior"),
            heading("Given the event"),
            heading("Birnbaum"),
            heading("RAW"),
            heading("RRW"),
        ],
    )
    comments = [" ".join(risk.question.network.comments.get(it.name, "").split()) for it in causes]
    if any(comments):
        frame[heading("Comment")] = comments
    return frame


def _cause_frame(risk: Assessment) -> pd.DataFrame:
    rows = [
        (it.name, it.direct, it.safest, it.lowest, it.fall, it.fussell_vesely, it.riskiest, it.birnbaum)
        for it in risk.causes
    ]
    return pd.DataFrame(
        rows,
        columns=[
            heading("Cause"),
            heading("Direct"),
            heading("Safest state"),
            heading("Rate if held there"),
            heading("Fall"),
            heading("Share of risk"),
            heading("Riskiest state"),
            heading("Total effect"),
        ],
    )

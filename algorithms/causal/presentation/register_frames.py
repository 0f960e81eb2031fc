"""The tables on time, groups, advice and prediction."""

import numpy as np
import pandas as pd

from algorithms.causal.effects.plan import Plan
from algorithms.causal.result import Result
from algorithms.causal.study import tier_name
from algorithms.causal.validation.folds import Validation
from algorithms.causal.validation.measures import Tested
from algorithms.messages import heading, tr


def time_frame(result: Result) -> pd.DataFrame:
    records = result.model.records
    rows = [
        (
            it.name,
            tier_name(it.tier),
            tier_name(it.proposal.tier) if it.proposal.reason else "",
            str(it.proposal.reason or ""),
        )
        for node, it in enumerate(records.columns if records else ())
        if node != result.outcome
    ]
    return pd.DataFrame(rows, columns=[heading("Column"), heading("Time"), heading("Proposed"), heading("Reason")])


def group_frame(result: Result) -> pd.DataFrame:
    rows = [
        (column.name, label, count, coding.states[state])
        for column in (result.model.records.columns if result.model.records else ())
        if (coding := column.coding) and coding.is_grouped
        for label, count, state in zip(coding.originals, coding.original_rows, coding.merged, strict=True)
    ]
    return pd.DataFrame(rows, columns=[heading("Column"), heading("Value"), heading("Rows"), heading("Group")])


def plan_frame(plan: Plan) -> pd.DataFrame:
    return pd.DataFrame(
        [(change.name, change.state, change.alone, change.together) for change in plan.changes],
        columns=[heading("Change"), heading("To"), heading("Alone"), heading("Together")],
    )


def tested_models(validation: Validation) -> dict[str, Tested]:
    """By the name that is shown."""
    models = {
        tr("Network"): validation.network,
        tr("Network, before"): validation.before_event,
        tr("Boosting"): validation.boosting,
        tr("Boosting, before"): validation.boosting_before_event,
        tr("Event rate alone"): validation.plain_rate,
    }
    return {name: tested for name, tested in models.items() if tested}


def validation_frame(validation: Validation) -> pd.DataFrame:
    rows = [
        (name, it.auc, *((np.nan, np.nan) if it is validation.plain_rate else it.interval), it.log_loss, it.brier)
        for name, it in tested_models(validation).items()
    ]
    names = [heading("Model"), heading("AUC"), heading("AUC from"), heading("AUC to"), heading("Log loss")]
    return pd.DataFrame(rows, columns=[*names, heading("Brier")])


def confusion_frame(validation: Validation, threshold: float) -> pd.DataFrame:
    counts = validation.network.confusion(threshold)
    return pd.DataFrame(
        {
            heading("What happened"): [tr("The event"), tr("No event")],
            heading("Flagged"): counts[:, 0],
            heading("Not flagged"): counts[:, 1],
            heading("Share flagged"): counts[:, 0] / counts.sum(axis=1),
        }
    )


def calibration_frame(validation: Validation) -> pd.DataFrame:
    predicted, seen, rows = validation.network.calibration
    return pd.DataFrame({heading("Predicted"): predicted, heading("Observed"): seen, heading("Rows"): rows})


def prediction_frame(result: Result) -> pd.DataFrame:
    """The new cases as they came, after their scores."""
    if (predictions := result.predictions) is None:
        return pd.DataFrame()
    cases = predictions.table.frame
    scores = {
        heading("Row"): cases.index,
        heading("Event probability"): predictions.chances,
        heading("Above the threshold"): predictions.chances > result.threshold,
    }
    own = cases.rename(columns={name: f"{name} (given)" for name in scores})
    return pd.concat([pd.DataFrame(scores, index=cases.index), own], axis=1)


def recorded_frame(result: Result) -> pd.DataFrame:
    return pd.DataFrame(list(result.recorded.items()), columns=[heading("Column"), heading("As recorded")])

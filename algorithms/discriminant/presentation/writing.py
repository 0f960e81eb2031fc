"""Writing a result's tables into a folder."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from algorithms.discriminant.comparison import compare_criteria, compare_rules, compare_runs
from algorithms.discriminant.presentation import frames
from algorithms.discriminant.presentation.equations import equations, function_table, use_sentence
from algorithms.discriminant.presentation.layers import gas_logs, layer_table, write_las
from algorithms.discriminant.presentation.trace import step_table, variables_at
from algorithms.discriminant.result import Result
from algorithms.discriminant.rules.model import FittedStage
from algorithms.discriminant.rules.tree import stage_code
from algorithms.discriminant.validation.prediction import Batch, Prediction
from algorithms.io.atomic import replacing
from algorithms.io.table_writing import write_table
from algorithms.progress import Progress, part, silent

_PREDICTION_FILES = {Batch.NEW: "predictions", Batch.TEST: "test predictions"}


def write_results(result: Result, folder: Path, progress: Progress = silent) -> None:
    """Write every table of a result as CSV, and the equations as text.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    folder : Path
        Where the files go.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.
    """
    classes, nodes = result.sample.classes, result.model.nodes
    tables = {
        "screening": frames.screening_table(result),
        "correlation": frames.correlation_table(result),
        "chosen in folds": frames.choice_table(result),
        "comparison": compare_runs(result.study, part(progress, 0, 0.3)),
        "rules": compare_rules(result.study, part(progress, 0.3, 0.3)),
        "criteria": compare_criteria(result.study, part(progress, 0.3, 0.6)),
        "validated samples": _validated_samples(result),
    }
    for name, outcome in frames.outcomes_of(result).items():
        tables[f"confusion {name}"] = frames.confusion_table(outcome.confusion, classes)
    for node in nodes:
        by_step = {step: variables_at(result, node, step) for step in range(len(node.steps))}
        own = {
            "variables by step": pd.concat(by_step, names=["Step"]).droplevel(1),
            "steps": step_table(result, node),
            "classification functions": function_table(result, node),
        }
        prefix = f"stage {stage_code(node.path)} " if len(nodes) > 1 else ""
        tables |= {prefix + name: table for name, table in (own | frames.canonical_tables(result, node)).items()}
    for prediction in result.predictions:
        unlabelled = "unlabelled predictions" if result.study.new_table else "predictions"
        write_prediction(
            prediction, folder, _PREDICTION_FILES.get(prediction.batch, unlabelled), part(progress, 0.6, 0.6)
        )
    if result.of_shows:
        tables["layers"] = layer_table(result)
        write_table(tables["layers"], folder / "layers.xlsx")
        for number, log in enumerate(gas_logs(result), start=1):
            write_las(log, folder / re.sub(r"[^\w.-]+", "_", f"layers {number} {log.well:.60}.las"))
    for name, table in tables.items():
        flat = table.reset_index(allow_duplicates=True) if table.index.name else table
        write_table(flat, folder / f"{name.lower().replace(' ', '_')}.csv", part(progress, 0.6, 1))
    with replacing(folder / "equations.txt") as scratch:
        blocks = (f"{result.stage_title(node)}\n{_written_out(result, node)}\n" for node in nodes)
        scratch.write_text("\n".join(blocks), encoding="utf-8")


def write_prediction(prediction: Prediction, folder: Path, name: str, progress: Progress = silent) -> None:
    write_table(frames.answer_table(prediction), folder / f"{name.replace(' ', '_')}.csv", progress)


def _written_out(result: Result, node: FittedStage) -> str:
    return use_sentence(result, node) if node.rule_name == "flexible" else equations(result, node)


def _validated_samples(result: Result) -> pd.DataFrame:
    outcome, names = result.validated, np.array(result.sample.classes, dtype=object)
    columns = {
        "Row": result.table.frame.index[outcome.rows],
        "Fold": result.folds.of_row + 1,
        "True class": names[outcome.truth],
        "Predicted": names[outcome.answers],
    }
    return pd.DataFrame(columns)

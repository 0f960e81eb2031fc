"""Writing a result's network and tables."""

from dataclasses import replace
from pathlib import Path

from algorithms.causal.presentation import frames, register_frames
from algorithms.causal.result import Result
from algorithms.causal.risk.frames import risk_tables
from algorithms.io.networks import write_network
from algorithms.io.table_writing import write_table
from algorithms.messages import tr
from algorithms.progress import Progress, silent


def export_network(result: Result, path: Path | str) -> None:
    """Write the network as .xdsl, .dne, .bif, .net or .xmlbif, with the nodes where the window draws them.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    path : Path
        The file; its ending gives the format.
    """
    write_network(replace(result.network, positions=result.positions), path)


def write_results(result: Result, folder: Path, progress: Progress = silent) -> None:
    """Write the tables and the network of a result.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    folder : Path
        Where the files go.
    progress : Progress, optional
        Called with the share done and a phrase. It may raise `Cancelled`.
    """
    if not result.network.names:
        return
    tables = {
        "arcs": frames.arc_frame(result),
        "probabilities": frames.belief_frame(result),
        "factors": frames.factor_frame(result.ranking) if result.ranking else None,
        "factors_all_events": frames.factor_frame(result.events) if result.case and result.events else None,
        "causes": frames.cause_frame(result) if result.interventions else None,
        "left_out": frames.omitted_frame(result) if result.omitted else None,
    }
    if result.model.records:
        groups, validation = register_frames.group_frame(result), result.validation
        tables |= {
            "time": register_frames.time_frame(result),
            "groups": groups if len(groups) else None,
            "changes": register_frames.plan_frame(result.plan) if result.plan else None,
            "validation": register_frames.validation_frame(validation) if validation else None,
            "calibration": register_frames.calibration_frame(validation) if validation else None,
            "confusion": register_frames.confusion_frame(validation, result.threshold) if validation else None,
            "predictions": register_frames.prediction_frame(result) if result.predictions else None,
        }
    tables |= risk_tables(result.risk) if result.risk else {}
    for name, frame in tables.items():
        if frame is not None:
            write_table(frame, folder / f"{name}.csv", progress)
    for ending in ("xdsl", "bif"):
        progress(0.9, tr("Writing the network"))
        export_network(result, folder / f"network.{ending}")

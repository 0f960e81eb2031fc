"""A prediction arranged down one well."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.result import Result
from algorithms.discriminant.validation.prediction import Prediction
from algorithms.tables import Role, Table
from algorithms.tables.roles import names_a_base, names_a_top

MOST_CURVES = 2
MOST_RATIOS = 2
MOST_DEPTHS = 8_000


@dataclass(frozen=True, eq=False)
class WellLog:
    """In order of depth; a very long well is thinned evenly."""

    depth_label: str
    depths: Floats
    curves: dict[str, Floats]
    ratios: dict[str, Floats]
    posteriors: Floats
    classes: Indices
    truth: Indices
    class_names: tuple[str, ...]
    candidates: tuple[str, ...]
    bases: Floats | None
    """Where samples run from their depth to another."""


def wells_of(prediction: Prediction) -> tuple[str, ...]:
    """Empty without a depth column; one blank name without a well column."""
    table = prediction.table
    if table.fullest(Role.DEPTH) is None:
        return ()
    if (column := table.fullest(Role.WELL)) is None:
        return ("",)
    codes, names = table.labels(column)
    return tuple(names[code] for code in np.unique(codes[prediction.rows]) if code >= 0) or ("",)


def well_log(result: Result, prediction: Prediction, well: str) -> WellLog | None:
    """The model's own variables come first among the curves."""
    table, rows = prediction.table, prediction.rows
    depth, column = table.fullest(Role.DEPTH), table.fullest(Role.WELL)
    if depth is None:
        return None
    depths = table.numbers(depth)[rows]
    inside = np.isfinite(depths)
    if well and column:
        codes, names = table.labels(column)
        inside &= codes[rows] == names.index(well)
    at = np.flatnonzero(inside)
    at = at[np.argsort(depths[at], kind="stable")][:: len(at) // MOST_DEPTHS + 1]
    if not len(at):
        return None
    derived = {each.name for each in result.plan.variables.derived if not each.background}
    curves: dict[str, Floats] = {}
    ratios: dict[str, Floats] = {}
    for name in dict.fromkeys([*result.selected, *result.sample.names]):
        track, most = (ratios, MOST_RATIOS) if name in derived else (curves, MOST_CURVES)
        if len(track) < most and np.isfinite(prediction.values[at, result.sample.names.index(name)]).mean() > 0.02:
            track[name] = table.numbers(name)[rows[at]]
    label = table.titled(depth)
    bases = bases_of(table, depth, rows[at])
    answers = prediction.posteriors[at], prediction.answers[at], prediction.truth[at]
    return WellLog(label, depths[at], curves, ratios, *answers, result.sample.classes, result.sample.names, bases)


def bases_of(table: Table, depth: str, rows: Indices) -> Floats | None:
    """Where these samples end, if they run from one depth to another."""
    base = next(filter(names_a_base, table.with_role(Role.DEPTH)), None) if names_a_top(depth) else None
    return np.fmax(table.numbers(depth)[rows], table.numbers(base)[rows]) if base and table.is_numeric(base) else None

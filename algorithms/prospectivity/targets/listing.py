"""The target list that goes to the field: why, near what, the user's notes, and coordinates to walk to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from algorithms.arrays import Floats, Indices
from algorithms.errors import InputError
from algorithms.io.gis.crs import in_degrees, is_degrees, moved, placed
from algorithms.messages import heading
from algorithms.notices import Notice, note, warning
from algorithms.phrases import quoted
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Places, Stack
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.features import read_features
from algorithms.prospectivity.study import Study, TargetNote
from algorithms.prospectivity.targets.finding import Targets

LEADING_LAYERS = 3
MOST_EXPLAINED = 3_000
LEAST_LEAD = 0.1
"""A layer is named if it adds at least this share of what the first adds."""
NOTE_COLUMNS = {heading("Name"): "name", heading("Status"): "status", heading("Note"): "note"}


@dataclass(frozen=True, eq=False)
class TargetList:
    table: pd.DataFrame
    """The best targets and those with notes, indexed as in `Targets`. X and Y are in `crs`, degrees on WGS 84."""
    crs: str
    noted: dict[int, TargetNote]
    """By the table's index."""
    notices: tuple[Notice, ...]


def _reasons(stack: Stack, peaks: Indices, effects_of: Callable[[Places], Floats]) -> tuple[str, ...]:
    """The layers that add most at each peak, with their values there."""
    places, said = stack.places(peaks[:MOST_EXPLAINED]), []
    for effects, values in zip(effects_of(places) if len(places) else (), places.values.tolist(), strict=True):
        leading = [
            at for at in np.argsort(-effects)[:LEADING_LAYERS] if effects[at] > LEAST_LEAD * max(effects.max(), 0)
        ]
        layers = [(stack.layers[at], values[at]) for at in leading]
        said.append(
            "; ".join(f"{layer.name} = {layer.label(value)} {layer.aligned.unit}".strip() for layer, value in layers)
        )
    return (*said, *[""] * (len(peaks) - len(said)))


def list_targets(
    study: Study, stack: Stack, targets: Targets, effects_of: Callable[[Places], Floats], deposits: Sites | None
) -> TargetList:
    grid, ranks = stack.grid, targets.table["Rank"]
    noted, strays = _attach(study.targets.notes, grid, targets)
    table = targets.table[(ranks <= (study.targets.most or len(ranks))) | ranks.index.isin(noted)].copy()
    crs = _export_system(study, grid)
    peaks = table[["X", "Y"]].to_numpy()
    table[["X", "Y"]] = moved(peaks, grid.crs, crs)
    degrees, on_wgs84 = in_degrees(peaks, grid.crs) if grid.crs else (np.full(peaks.shape, np.nan), True)
    table[heading("Longitude")], table[heading("Latitude")] = degrees.T.round(7)
    table[heading("Why")] = pd.Series(_reasons(stack, targets.peaks[table.index], effects_of), table.index, object)
    if deposits:
        known = deposits.table[["X", "Y"]].to_numpy()
        finite = np.flatnonzero(np.isfinite(known).all(axis=1))
        nearest = finite[KDTree(known[finite]).query(peaks)[1]]
        table[heading("Nearest deposit")] = pd.Series([deposits.names[at] for at in nearest], table.index, object)
    for column, field in NOTE_COLUMNS.items():
        table[column] = pd.Series(
            [getattr(noted[row], field) if row in noted else "" for row in table.index], table.index, object
        )
    notices = []
    if strays:
        names = [each.name or each.status or each.note for each in strays]
        notices.append(
            note("Notes are kept for ground that is no target of its own now: {notes}.", notes=quoted(names))
        )
    if not on_wgs84:
        notices.append(
            warning(
                "No shift to WGS 84 is published for the data's datum, so a GPS may put the targets some hundreds of "
                "metres off. Give the datum shift in the first layer's details."
            )
        )
    return TargetList(table=table, crs=crs, noted=noted, notices=tuple(notices))


def _export_system(study: Study, grid: Grid) -> str:
    if study.targets.crs.strip():
        if not (grid.crs and placed(study.targets.crs)):
            raise InputError(
                "The targets cannot be moved to '{crs}', as it or the data are not tied to the Earth. State the first "
                "layer's coordinate system, or leave the export system blank.",
                crs=study.targets.crs,
            )
        return placed(study.targets.crs)
    of_deposits = read_features(study.deposits).crs if study.deposits else ""
    return of_deposits if is_degrees(grid.assumed_crs) and of_deposits else grid.assumed_crs


def _attach(
    notes: tuple[TargetNote, ...], grid: Grid, targets: Targets
) -> tuple[dict[int, TargetNote], tuple[TargetNote, ...]]:
    """Each note goes to the target that holds its place, or else to the nearest peak within the spacing."""
    noted, strays, tree = dict[int, TargetNote](), [], KDTree(grid.centres(targets.peaks))
    for each in notes:
        place = grid.to_cells(moved(np.array([[each.x, each.y]]), placed(each.crs), grid.crs))
        cell, rows = grid.cells_at(place), []
        if cell[0] >= 0:
            apart, nearest = tree.query(place[0], k=3)
            rows = [int(targets.pyramid[0].at(cell)[0]) - 1, *nearest[apart <= targets.spacing].tolist()]
        if free := [row for row in rows if row >= 0 and row not in noted]:
            noted[free[0]] = each
        else:
            strays.append(each)
    return noted, tuple(strays)

"""Ground above the threshold, split among its peaks and ranked."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import shapely
from rasterio import Affine
from rasterio.features import shapes as trace
from scipy import ndimage
from scipy.sparse import coo_array, csgraph
from scipy.spatial import KDTree

from algorithms.arrays import Array, Floats, Indices
from algorithms.cache import stage
from algorithms.messages import heading, tr
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.fields import Field, filled, overviews, strips
from algorithms.prospectivity.grid.shapes import Cover
from algorithms.prospectivity.scoring.ranking import RankedMap, probability
from algorithms.prospectivity.study import Targeting
from algorithms.prospectivity.targets.parcels import overlapping
from algorithms.threads import in_parallel

WALKABLE = 3000.0
"""Metres between the peaks of a belt, unless the district is small or the cells are large."""
SPACINGS_ACROSS = 40
MOST_PIECES = 300_000
_JOINING = {
    "belt": "first",
    "cells": "sum",
    "score": "sum",
    "uncertainty": "sum",
    "logit": "first",
    "peak": "first",
    "apart": "min",
    "left": "min",
    "right": "max",
    "top": "min",
    "bottom": "max",
}


@dataclass(frozen=True, eq=False)
class Targets:
    table: pd.DataFrame
    """Best first. X and Y are the best cell's centre."""
    boxes: Floats
    """Each target's west, south, east and north."""
    pyramid: tuple[Field, ...]
    """Each cell's rank, 0 outside any target; then overviews that only tell target from not."""
    peaks: Indices
    """Each target's best cell."""
    spacing: float
    """In cells."""
    large_enough: float
    """The share of the chosen ground that the limit on size left."""

    def outlines(self, grid: Grid, rows: Indices, progress: Progress = silent) -> Array:
        """A polygon for each of these rows of the table."""
        pieces: dict[int, list[Any]] = {row + 1: [] for row in rows.tolist()}
        tracing = partial(self._trace, rows + 1)
        for traced in in_parallel(tracing, strips(grid.shape), progress, tr("Outlining the targets")):
            for rank, polygon in traced:
                pieces[rank].append(polygon)
        whole = [shapely.union_all(parts) if len(parts) > 1 else parts[0] for parts in pieces.values()]
        return np.asarray(shapely.transform(np.array(whole, dtype=object), grid.to_map))

    def _trace(self, wanted: Indices, rows: slice) -> list[tuple[int, Any]]:
        ranks = self.pyramid[0][rows]
        traced = trace(ranks, np.isin(ranks, wanted), transform=Affine.translation(1, rows.start))
        return [
            (int(rank), shapely.transform(shapely.geometry.shape(shape), lambda xy: xy - (1, 0)))
            for shape, rank in traced
        ]


@stage
def find_targets(
    stack: Stack,
    scores: RankedMap,
    uncertainty: Field | None,
    deposits: Sites | None,
    targeting: Targeting,
    progress: Progress = silent,
) -> Targets:
    """Cells that touch, also at a corner, are one belt. Strips are cut into pieces, which are joined to peaks."""
    grid, cut = stack.grid, np.float64(scores.cut(targeting.top / 100)[0])
    known = grid.to_cells(deposits.table[["X", "Y"]].to_numpy()) if deposits else np.empty((0, 2))
    tree = KDTree(known[np.isfinite(known).all(axis=1)])
    spacing = max(2.0, min(WALKABLE / grid.cell, math.sqrt(stack.cells) / SPACINGS_ACROSS))
    # A piece is one cell, or on a large grid a small square of them.
    side = math.ceil(min(spacing / 2, math.sqrt(stack.cells * targeting.top / 100 / MOST_PIECES)))
    held = Cover(overlapping(grid, targeting.tenements, "tenements")) if targeting.tenements else None
    pieces, labels, cell = strips(grid.shape), Field(grid.shape, np.int32), grid.cell

    def label(rows: slice) -> pd.DataFrame:
        logit = scores.logit[rows]
        chosen = logit >= cut
        if held:
            chosen &= held.owners(rows, slice(0, grid.width)) >= 0
        row, column = np.nonzero(chosen)
        apart = tree.query(np.column_stack([column + 0.5, row + rows.start + 0.5]))[0] * cell
        chosen[row, column] = far = apart >= targeting.away
        row, column = row[far], column[far]
        numbered = ndimage.label(chosen, np.ones((3, 3)))[0]
        body = numbered[chosen].astype(np.int64)
        square = row // side * grid.width + column // side if targeting.spaced else 0
        numbered[chosen] = pd.factorize(body * chosen.size + square)[0] + 1
        labels[rows] = numbered
        figures = {
            "belt": body + rows.start * grid.width,
            "cells": 1,
            "score": probability(logit[chosen].astype(float)),
            "logit": logit[chosen],
            "apart": apart[far],
            "uncertainty": uncertainty[rows][chosen].astype(float) if uncertainty else 0.0,
            "peak": (row + rows.start) * grid.width + column,
            "left": column,
            "right": column + 1,
            "top": row + rows.start,
            "bottom": row + rows.start + 1,
        }
        return _joined(pd.DataFrame(figures), numbered[chosen])

    parts = list(in_parallel(label, pieces, part(progress, 0, 0.7), tr("Finding the targets")))
    offsets = dict(zip((rows.start for rows in pieces), np.cumsum([0, *map(len, parts)]).tolist(), strict=False))
    every = pd.concat(parts, ignore_index=True)
    every["belt"] = component = _belts(labels, offsets, every["belt"].to_numpy())
    if targeting.spaced and len(every):
        component = _nearest_peaks(grid, every, spacing)
    found = _joined(every, component)
    found = found[found["cells"] * grid.cell_km2 >= targeting.smallest]
    found = found.sort_values(["logit", "cells"], ascending=False, kind="stable")
    rank_of = np.zeros(len(component) + 1, np.int32)
    rank_of[found.index] = np.arange(1, len(found) + 1)
    by_label = np.append(0, rank_of[component]).astype(np.int32)

    def ranks_in(rows: slice) -> Array:
        numbered = labels[rows]
        return np.where(numbered > 0, by_label[numbered + offsets[rows.start]], 0)

    ranks = filled(grid.shape, np.int32, ranks_in, part(progress, 0.7, 0.9), tr("Ranking the targets"))
    corners = [grid.to_map(found[sides].to_numpy(float)) for sides in (["left", "bottom"], ["right", "top"])]
    within = np.bincount(ranks.at(deposits.used.cells), minlength=len(found) + 1)[1:] if deposits else 0
    absent = [*([] if deposits else ["Deposits", "Nearest (km)"]), *([] if uncertainty else ["Uncertainty"])]
    return Targets(
        table=_table(grid, found, np.asarray(within)).drop(columns=absent),
        boxes=np.hstack(corners),
        pyramid=overviews(ranks, part(progress, 0.9, 1)),
        peaks=found["peak"].to_numpy(),
        spacing=spacing,
        large_enough=float(found["cells"].sum() / max(every["cells"].sum(), 1)),
    )


def _nearest_peaks(grid: Grid, pieces: pd.DataFrame, spacing: float) -> Array:
    """Best first, a piece becomes a peak unless its belt has one within `spacing`. It joins the nearest better peak."""
    order = np.argsort(-pieces["logit"].to_numpy(), kind="stable")
    belts = pieces["belt"].to_numpy()[order]
    # A third coordinate sets the belts far apart.
    places = np.column_stack([grid.centres(pieces["peak"].to_numpy()[order]), belts * 4.0 * spacing])
    tree, owner, nearest = KDTree(places), np.arange(len(order)), np.full(len(order), np.inf)
    for piece in np.flatnonzero(np.bincount(belts)[belts] > 1).tolist():
        if owner[piece] == piece:
            near = np.array(tree.query_ball_point(places[piece], spacing))
            apart = ((places[near] - places[piece]) ** 2).sum(axis=1)
            won = (near > piece) & (apart < nearest[near])
            owner[near[won]], nearest[near[won]] = piece, apart[won]
    return np.take(owner, np.argsort(order))


def _joined(pieces: pd.DataFrame, target: Array) -> pd.DataFrame:
    order = np.argsort(-pieces["logit"].to_numpy(), kind="stable")
    return pieces.iloc[order].groupby(target[order]).agg(_JOINING)


def _belts(labels: Field, offsets: dict[int, int], bodies: Array) -> Array:
    """The belt of each piece, from its body within its strip and from what touches at the seams."""
    _, leading, body = np.unique(bodies, return_index=True, return_inverse=True)
    count = len(bodies)
    pairs = [np.array([np.arange(count), leading[body]])]
    for previous, top in pairwise(offsets):
        upper, lower = labels[top - 1 : top + 1]
        for first, second in ((upper, lower), (upper[1:], lower[:-1]), (upper[:-1], lower[1:])):
            touch = (first > 0) & (second > 0)
            pairs.append(np.array([first[touch] + offsets[previous], second[touch] + offsets[top]]) - 1)
    links = np.hstack(pairs)
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(count + 1, count + 1))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1][:count])


def _table(grid: Grid, found: pd.DataFrame, deposits: Array) -> pd.DataFrame:
    cells, peaks = found["cells"].to_numpy(), grid.to_map(grid.centres(found["peak"].to_numpy()))
    return pd.DataFrame(
        {
            heading("Rank"): np.arange(1, len(found) + 1),
            heading("Best score"): probability(found["logit"].to_numpy(float)),
            heading("Mean score"): found["score"].to_numpy() / cells,
            heading("Area (km²)"): cells * grid.cell_km2,
            heading("Deposits"): deposits,
            heading("Nearest (km)"): np.where(deposits > 0, 0, found["apart"].to_numpy() / 1000),
            heading("Uncertainty"): found["uncertainty"].to_numpy() / cells,
            "X": peaks[:, 0],
            "Y": peaks[:, 1],
            heading("Belt"): pd.factorize(found["belt"])[0] + 1,
        }
    )

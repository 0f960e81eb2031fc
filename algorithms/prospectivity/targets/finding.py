"""Connected ground above the threshold, ranked."""

from dataclasses import dataclass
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

from algorithms.arrays import Array, Floats
from algorithms.cache import stage
from algorithms.messages import heading, tr
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.fields import Field, filled, overviews, strips
from algorithms.prospectivity.grid.shapes import Cover
from algorithms.prospectivity.scoring.posterior import Posterior
from algorithms.prospectivity.scoring.ranking import probability
from algorithms.prospectivity.study import Targeting
from algorithms.prospectivity.targets.parcels import overlapping
from algorithms.threads import in_parallel

_JOINING = {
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

    def outlines(self, grid: Grid, progress: Progress = silent) -> Array:
        """A polygon for each target."""
        pieces: list[list[Any]] = [[] for _ in range(len(self.table))]
        for traced in in_parallel(self._trace, strips(grid.shape), progress, tr("Outlining the targets")):
            for rank, polygon in traced:
                pieces[rank - 1].append(polygon)
        whole = np.array([shapely.union_all(parts) if len(parts) > 1 else parts[0] for parts in pieces], dtype=object)
        return np.asarray(shapely.transform(whole, grid.to_map))

    def _trace(self, rows: slice) -> list[tuple[int, Any]]:
        ranks = self.pyramid[0][rows]
        traced = trace(ranks, ranks > 0, transform=Affine.translation(1, rows.start))
        return [
            (int(rank), shapely.transform(shapely.geometry.shape(shape), lambda xy: xy - (1, 0)))
            for shape, rank in traced
        ]


@stage
def find_targets(
    grid: Grid, posterior: Posterior, deposits: Sites, targeting: Targeting, progress: Progress = silent
) -> Targets:
    """Cells that touch, also at a corner, are one target. Strips are labelled apart and joined at their seams."""
    known = grid.to_cells(deposits.table[["X", "Y"]].to_numpy())
    tree, cut = KDTree(known[np.isfinite(known).all(axis=1)]), np.float64(posterior.scores.cut(targeting.top / 100)[0])
    held = Cover(overlapping(grid, targeting.tenements, "tenements")) if targeting.tenements else None
    pieces, labels, cell = strips(grid.shape), Field(grid.shape, np.int32), grid.cell

    def label(rows: slice) -> pd.DataFrame:
        logit = posterior.scores.logit[rows]
        chosen = logit >= cut
        if held:
            chosen &= held.owners(rows, slice(0, grid.width)) >= 0
        row, column = np.nonzero(chosen)
        apart = tree.query(np.column_stack([column + 0.5, row + rows.start + 0.5]))[0] * cell
        chosen[row, column] = far = apart >= targeting.away
        row, column = row[far], column[far]
        labels[rows] = numbered = ndimage.label(chosen, np.ones((3, 3)))[0]
        figures = {
            "cells": 1,
            "score": probability(logit[chosen].astype(float)),
            "logit": logit[chosen],
            "apart": apart[far],
            "uncertainty": posterior.uncertainty[rows][chosen].astype(float),
            "peak": (row + rows.start) * grid.width + column,
            "left": column,
            "right": column + 1,
            "top": row + rows.start,
            "bottom": row + rows.start + 1,
        }
        return _joined(pd.DataFrame(figures), numbered[chosen])

    parts = list(in_parallel(label, pieces, part(progress, 0, 0.7), tr("Finding the targets")))
    offsets = dict(zip((rows.start for rows in pieces), np.cumsum([0, *map(len, parts)]).tolist(), strict=False))
    component = _across_seams(labels, offsets, sum(map(len, parts)))
    found = _joined(pd.concat(parts, ignore_index=True), component)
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
    table = _table(grid, found, np.bincount(ranks.at(deposits.used.cells), minlength=len(found) + 1)[1:])
    return Targets(table, np.hstack(corners), overviews(ranks, part(progress, 0.9, 1)))


def _joined(pieces: pd.DataFrame, target: Array) -> pd.DataFrame:
    order = np.argsort(-pieces["logit"].to_numpy(), kind="stable")
    return pieces.iloc[order].groupby(target[order]).agg(_JOINING)


def _across_seams(labels: Field, offsets: dict[int, int], count: int) -> Array:
    """The target of each strip's each piece."""
    pairs = [np.empty((2, 0), int)]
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
        }
    )

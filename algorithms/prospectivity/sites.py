"""Known deposits, and known barren sites, placed on the grid."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.arrays import Flags
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.gis.crs import Points, bounds_of, could_be_degrees, is_degrees, moved
from algorithms.notices import Notice, note, warning
from algorithms.phrases import counted, listed
from algorithms.prospectivity.features import points_of, read_features
from algorithms.prospectivity.grid import Grid
from algorithms.prospectivity.stack import Places, Stack
from algorithms.prospectivity.study import Features

FEWEST_SITES = 3
MOST_SITES = 100_000
USED, SHARING, INCOMPLETE = "used", "shares a cell", "lacks some evidence"
THINNED, NO_EVIDENCE, OUTSIDE = "left out: shares a cell", "left out: no evidence", "left out: outside"


@dataclass(frozen=True, eq=False)
class Sites:
    table: pd.DataFrame
    """Every site: Row, X and Y on the map, and Status."""
    used: Places
    points: Points
    """Of the used sites, as columns and rows."""
    notices: tuple[Notice, ...]


def place(features: Features, grid: Grid, noun: str) -> Points:
    """Map coordinates. If hardly any fall on the grid, the error says what would put them there."""
    vectors = read_features(features)
    given, crs = points_of(vectors.shapes)[0], grid.crs_of(vectors.crs, features.name)
    if len(given) > MOST_SITES:
        raise LimitError(
            f"'{features.name}' has {len(given):,} {noun}s; the limit is {MOST_SITES:,}. Keep fewer by a rule."
        )

    def on_grid(points: Points) -> int:
        return int((grid.cells_at(grid.to_cells(moved(points, crs, grid.crs))) >= 0).sum())

    found, swapped = on_grid(given), on_grid(given[:, ::-1])
    if found < len(given) / 2 and swapped > 2 * found:
        raise InputError(
            f"The coordinates of '{features.name}' look swapped: {found} of its {counted(len(given), noun)} fall in "
            f"the study area, and {swapped} would with X and Y exchanged. Swap the X and Y columns."
        )
    if not found:
        in_degrees = could_be_degrees(bounds_of(given)) and not is_degrees(crs)
        remedy = "They look like degrees: give EPSG:4326 as" if in_degrees else "Check the X and Y columns and"
        raise InputError(
            f"None of the {noun}s of '{features.name}' falls in the study area. {remedy} their coordinate system."
        )
    return moved(given, crs, grid.crs)


@stage
def locate(features: Features, stack: Stack, one_per_cell: bool, noun: str = "deposit") -> Sites:
    grid, vectors = stack.grid, read_features(features)
    points = place(features, grid, noun)
    rows = vectors.table.frame.index.to_numpy()[points_of(vectors.shapes)[1]]
    cells = grid.cells_at(grid.to_cells(points))
    places = stack.places(np.maximum(cells, 0))
    within, scored = ((cells >= 0) & field.at(places.cells) for field in (stack.area, stack.inside))
    repeated, sharing = (scored & pd.Series(cells).duplicated(keep=keep).to_numpy() for keep in ("first", False))
    states: dict[str, tuple[Flags, str]] = {
        OUTSIDE: (~within, "outside the study area, left out"),
        NO_EVIDENCE: (within & ~scored, "with no evidence at all, left out"),
        THINNED: (repeated & one_per_cell, "in a cell that has one already, left out"),
        INCOMPLETE: (scored & np.isnan(places.values).any(axis=1), "in a gap of some layer, kept"),
        SHARING: (sharing & (not one_per_cell), "sharing a cell with another, each counted"),
    }
    used = scored & ~states[THINNED][0]
    if used.sum() < FEWEST_SITES:
        raise InputError(
            f"'{features.name}' has {counted(int(used.sum()), noun)} in the study area, and a model needs at least "
            f"{FEWEST_SITES}. Add more, or widen the study area."
        )
    notices = list(vectors.table.notices)
    for state, (marked, words) in states.items():
        if marked.any():
            which = f"{'rows' if marked.sum() > 1 else 'row'} {listed(rows[marked])}"
            text = f"{counted(int(marked.sum()), noun)} {words} ({which})."
            notices.append(warning(text) if state in (OUTSIDE, NO_EVIDENCE) else note(text))
    status = np.select([marked for marked, _ in states.values()], list(states), USED)
    table = pd.DataFrame({"Row": rows, "X": points[:, 0], "Y": points[:, 1], "Status": status})
    return Sites(table, places[used], grid.to_cells(points[used]), tuple(notices))

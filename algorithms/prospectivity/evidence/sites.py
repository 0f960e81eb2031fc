"""Known deposits, and known barren sites, placed on the grid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.io.gis.crs import Points, bounds_of, could_be_degrees, is_degrees, moved, roughly_moved
from algorithms.messages import heading, message, plural, tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import alternatives, in_quotes, listed
from algorithms.prospectivity.evidence.stack import Places, Stack
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.features import points_of, read_features
from algorithms.prospectivity.grid.site_kinds import any_marked, commodity_column, kinds_in, no_deposits, rule_for
from algorithms.prospectivity.recipes import Features
from algorithms.tables import Role, Table

FEWEST_SITES = 3
MOST_SITES = 100_000
ONE_COMMODITY = 0.95
_NAME = re.compile("name|nom|名|^(locality|deposit|prospect|mine|showing)$", re.IGNORECASE)


class Status(StrEnum):
    """What became of a site. The values are those of deposit_status.csv."""

    USED = "used"
    SHARING = "shares a cell"
    INCOMPLETE = "lacks some evidence"
    THINNED = "left out: shares a cell"
    NO_EVIDENCE = "left out: no evidence"
    OUTSIDE = "left out: outside"


STATUS_NAMES = {
    Status.USED: message("used"),
    Status.SHARING: message("shares a cell"),
    Status.INCOMPLETE: message("lacks some evidence"),
    Status.THINNED: message("left out: shares a cell"),
    Status.NO_EVIDENCE: message("left out: no evidence"),
    Status.OUTSIDE: message("left out: outside"),
}


@dataclass(frozen=True, eq=False)
class Sites:
    table: pd.DataFrame
    """Every site: Row, X and Y on the map, and Status."""
    used: Places
    points: Points
    """Of the used sites, as columns and rows."""
    notices: tuple[Notice, ...]
    names: tuple[str, ...]
    """Of every site."""
    kept: Flags
    """Which of them are used."""
    importance: Floats
    """Of the used sites, in training."""


def place(features: Features, grid: Grid) -> Points:
    """Map coordinates. If hardly any fall on the grid, the error says what would put them there."""
    vectors = read_features(features)
    given, crs = points_of(vectors.shapes)[0], grid.crs_of(vectors.crs, features.name)
    count = len(given) - int(any_marked(no_deposits(vectors.table), len(vectors.table)).sum())
    if count > MOST_SITES:
        raise LimitError(
            "'{name}' has {count:,} sites; the limit is {most:,}. Keep fewer by a rule.",
            name=features.name,
            count=count,
            most=MOST_SITES,
        )

    def on_grid(points: Points) -> int:
        return int((grid.cells_at(grid.to_cells(roughly_moved(points, crs, grid.crs))) >= 0).sum())

    found = on_grid(given)
    if found < len(given) / 2 and (swapped := on_grid(given[:, ::-1])) > 2 * found:
        raise InputError(
            "The coordinates of '{name}' look swapped: {found} of its {count:,} sites fall in the study area, "
            "and {swapped} would with X and Y exchanged. Swap the X and Y columns.",
            name=features.name,
            found=found,
            count=len(given),
            swapped=swapped,
        )
    if not found and could_be_degrees(bounds_of(given)) and not is_degrees(crs):
        raise InputError(
            "None of the sites of '{name}' falls in the study area. They look like degrees: give EPSG:4326 as their "
            "coordinate system.",
            name=features.name,
        )
    if not found:
        raise InputError(
            "None of the sites of '{name}' falls in the study area. Check the X and Y columns and their coordinate "
            "system.",
            name=features.name,
        )
    return moved(given, crs, grid.crs)


@stage
def locate(
    features: Features,
    stack: Stack,
    one_per_cell: bool,
    barren: bool = False,
    fewest: int = FEWEST_SITES,
    size: str = "",
) -> Sites:
    grid, vectors = stack.grid, read_features(features)
    table, owners = vectors.table, points_of(vectors.shapes)[1]
    marks = {} if barren else no_deposits(table)
    real = ~any_marked(marks, len(table))
    points, owners = place(features, grid)[real[owners]], owners[real[owners]]
    rows = table.frame.index.to_numpy()[owners]
    cells = grid.cells_at(grid.to_cells(points))
    places = stack.places(np.maximum(cells, 0))
    within, scored = ((cells >= 0) & field.at(places.cells) for field in (stack.area, stack.inside))
    repeated, sharing = (scored & pd.Series(cells).duplicated(keep=keep).to_numpy() for keep in ("first", False))
    states = {
        Status.OUTSIDE: ~within,
        Status.NO_EVIDENCE: within & ~scored,
        Status.THINNED: repeated & one_per_cell,
        Status.INCOMPLETE: scored & np.isnan(places.values).any(axis=1),
        Status.SHARING: sharing & (not one_per_cell),
    }
    used = scored & ~states[Status.THINNED]
    if used.sum() < fewest:
        raise InputError(
            plural(
                "'{name}' has {count} site in the study area, and a model needs at least {fewest}. Add more, or widen "
                "the study area.",
                "'{name}' has {count} sites in the study area, and a model needs at least {fewest}. Add more, or "
                "widen the study area.",
                int(used.sum()),
                name=features.name,
                fewest=fewest,
            )
        )
    notices = [
        *([] if barren else _on_kinds(table, marks, owners[used])),
        *table.notices,
        *(_notice(state, rows[marked].tolist(), barren) for state, marked in states.items() if marked.any()),
    ]
    status = np.select(list(states.values()), list(states), Status.USED)
    return Sites(
        table=pd.DataFrame({heading("Row"): rows, "X": points[:, 0], "Y": points[:, 1], heading("Status"): status}),
        used=places[used],
        points=grid.to_cells(points[used]),
        notices=tuple(notices),
        names=_names(table, rows.tolist()),
        kept=used,
        importance=_importance(table, size)[owners[used]],
    )


def _on_kinds(table: Table, marks: dict[str, Flags], used: Indices) -> Iterator[Notice]:
    column = commodity_column(table)
    kinds = kinds_in(table, column, np.isin(np.arange(len(table)), used)) if column else {}
    if column and len(kinds) > 1 and max(kinds.values()) < ONE_COMMODITY * sum(kinds.values()):
        yield warning(
            "The deposits are of several commodities, mapped together: {kinds}. To map one, keep only those where "
            "{rule}.",
            kinds=listed((f"{kind} ({count})" for kind, count in kinds.items()), 4),
            rule=rule_for(column, next(iter(kinds))),
        )
    if marks:
        yield warning(
            plural(
                "Left out {count} site that {columns} marks as something other than a deposit.",
                "Left out {count:,} sites that {columns} marks as something other than deposits.",
                int(any_marked(marks, len(table)).sum()),
                columns=alternatives(map(in_quotes, marks)),
            )
        )


def _importance(table: Table, column: str) -> Floats:
    """By the logarithm, or one giant would be all that a model saw. An unknown size counts as the smallest."""
    if not column:
        return np.ones(len(table))
    sizes = table.numbers(column)
    if not np.any(sizes > 0):
        raise InputError("'{column}' holds no sizes above zero. Choose another column.", column=column)
    return np.asarray(1 + np.log10(np.fmax(sizes / sizes[sizes > 0].min(), 1)))


def _names(table: Table, rows: list[int]) -> tuple[str, ...]:
    titled = (column for column in table.columns if _NAME.search(column) and not table.is_numeric(column))
    counts = {column: table.frame[column].nunique() for column in titled}
    # Of a site's name and its model's name, the site's differs most often.
    named = sorted((column for column in counts if counts[column] >= min(2, len(table))), key=lambda at: -counts[at])
    columns = named or [column for column in table.columns if table.role(column) is Role.IDENTIFIER]
    given = table.frame[columns[0]].dropna().astype(str).str.removesuffix(".0").to_dict() if columns else {}
    return tuple(given.get(row) or tr("row {number}", number=row) for row in rows)


def _notice(status: Status, rows: list[int], barren: bool) -> Notice:
    sites = plural("{count} deposit", "{count:,} deposits", len(rows))
    if barren:
        sites = plural("{count} non-deposit site", "{count:,} non-deposit sites", len(rows))
    values = {"sites": sites, "rows": plural("row {numbers}", "rows {numbers}", len(rows), numbers=listed(rows))}
    match status:
        case Status.OUTSIDE:
            return warning("{sites} outside the study area, left out ({rows}).", **values)
        case Status.NO_EVIDENCE:
            return warning("{sites} with no evidence at all, left out ({rows}).", **values)
        case Status.THINNED:
            return note("{sites} in a cell that has one already, left out ({rows}).", **values)
        case Status.INCOMPLETE:
            return note("{sites} in a gap of some layer, kept ({rows}).", **values)
    return note("{sites} sharing a cell with another, each counted ({rows}).", **values)

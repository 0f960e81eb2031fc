"""Telling a continuous gas log with tested intervals from other tables, and making its study one of shows."""

import numpy as np

from algorithms.cache import stage
from algorithms.discriminant.data.candidates import class_column_of
from algorithms.discriminant.data.gas_ratios import gas_columns, match_preset
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.study import Shows, Study
from algorithms.errors import InputError
from algorithms.names import find_name
from algorithms.progress import Progress, silent
from algorithms.tables import Table, TableSource, load_table
from algorithms.tables.source import PickShows, WellPicks
from algorithms.tables.steps.shows import BACKGROUND, CONTRAST, depth_column, gas_wells

COARSEST_METRES = 2.0
FEWEST_READINGS = 50
MOST_TESTED = 0.5
LEAST_TESTED_IN_SHOWS = 1 / 3
ENRICHMENT = 2
"""Tested rows are in shows at least this many times as often as the others."""


def planned(study: Study, progress: Progress = silent) -> Study:
    """The study as it is carried out. For a gas log, its tables are the shows, and it has the usual ratios."""
    shows = study.shows
    if shows.use == "rows" or (shows.use == "auto" and study.classical) or picks_shows(study.table):
        return study
    column = class_column_of(study, progress)
    if shows.use == "auto" and not _is_tested_gas_log(study.table, column, progress):
        return study
    tables: dict[str, TableSource] = {}
    for field in ("table", "new_table", "test_table"):
        if source := getattr(study, field):
            picks = tuple(each.picks for each in shows.by_hand if each.table == field)
            tables[field] = as_shows(source, column, shows.contrast, picks, needed=field == "table")
    table = load_table(tables["table"], progress)
    if len(class_labels(table, column)[1]) < 2:
        raise InputError(
            "Fewer than two fluids were tested in the shows that reach {contrast:g} times the background. Lower the "
            "contrast, or use every row as a sample.",
            contrast=shows.contrast,
        )
    own = tuple(each for each in study.variables.derived if each.name not in (BACKGROUND, CONTRAST))
    taken = [*table.columns, *(each.name for each in own)]
    usual = (*match_preset("haworth", table).derived, *match_preset("pixler", table).derived)
    derived = (*(each for each in usual if find_name(each.name, taken) is None), *own)
    return study.edit(class_column=column, variables=study.variables.edit(derived=derived), **tables)


def picks_shows(source: TableSource) -> PickShows | None:
    return next((step for step in source.steps if isinstance(step, PickShows)), None)


def as_shows(
    source: TableSource, label: str, contrast: float, picks: tuple[WellPicks, ...] = (), *, needed: bool = False
) -> TableSource:
    """Unless shows are `needed`, a table that is no continuous log is taken to hold them already."""
    table = load_table(source)
    gas = total_gas(table)
    if gas is None and (needed or len(table) >= FEWEST_READINGS):
        raise InputError("'{name}' has no column of total gas or methane to pick shows on.", name=table.name)
    if gas is None or not (needed or is_continuous(table, gas)):
        return source
    return source.then(PickShows(gas=gas, label=label, contrast=contrast, picks=picks))


def total_gas(table: Table) -> str | None:
    columns = gas_columns(table)
    return next((columns[gas] for gas in ("TC", "C1") if gas in columns and table.frame[columns[gas]].count()), None)


def is_continuous(table: Table, gas: str) -> bool:
    wells = gas_wells(table, gas) if depth_column(table) and gas not in table.stray_text else []
    return any(
        len(well.rows) >= FEWEST_READINGS and well.step <= 1.001 * COARSEST_METRES * well.metre for well in wells
    )


@stage
def _is_tested_gas_log(source: TableSource, column: str, progress: Progress) -> bool:
    """A small part of the log has labels, and that part is where the gas is. Formation tops are not like that."""
    table = load_table(source, progress)
    gas = total_gas(table)
    if gas is None or not is_continuous(table, gas):
        return False
    wells, labels = gas_wells(table, gas), class_labels(table, column)[0]
    own = np.concatenate([labels[well.rows] for well in wells])
    inside, tested = np.concatenate([well.in_shows(Shows().contrast, labels) for well in wells]), own >= 0
    if not 0 < tested.mean() <= MOST_TESTED or len(np.unique(own[inside & tested])) < 2:
        return False
    return bool(inside[tested].mean() >= max(LEAST_TESTED_IN_SHOWS, ENRICHMENT * inside[~tested].mean()))

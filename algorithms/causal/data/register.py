"""The table as a register has it: dates, clock times, and a column that weighs its rows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.cache import stage
from algorithms.causal.data.placeholders import tick_boxes, with_unticked, without_placeholders
from algorithms.causal.data.timing import propose_by_name
from algorithms.causal.study import AFTER_EVENT, Study, WeightKind
from algorithms.errors import InputError, LimitError
from algorithms.names import words_of
from algorithms.progress import Progress, part, silent
from algorithms.tables import DeclareMissing, Role, Table, TableSource, load_table
from algorithms.tables.profiles import Profile, profile_column, profile_columns
from algorithms.tables.roles import FEW_VALUES, SERIAL_DATES

MOST_COUNTED_ROWS = 5_000_000
CLOCK_SHARE = 0.8
"""Of a clock's cells, this share must be times of day; the rest are marks such as 9999."""
ZONE_HOURS = 2
"""Midnights that were saved in another time zone differ by no more than this."""
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
SEASONS = ("Dec-Feb", "Mar-May", "Jun-Aug", "Sep-Nov")

_CLOCK_NAME = re.compile(r"\b(time|hhmm|clock)\b|时间|时刻")
_DURATION_NAME = re.compile(r"\b(lost|response|travel|elapsed|duration|total|since|to|on|in|min\w*|sec\w*|ms)\b")
_HOUR_NAME = re.compile(r"((accident|incident|event|crash|start|local) )?hour( of (the )?day)?")
_CLOCK_TEXT = r"(?i)^\s*(\d{1,2})[:：h](\d\d)(?::\d\d)?\s*(?:([ap])\.?m\.?)?\s*$"
_CODE_NAME = re.compile(
    r"\b(naics|sic|nace|isic|isco|icd|oiics|fips|zip|postcode|route|highway|badge"
    r"|\w*(cat|category|typ|type|code))\d*( (no|number))?$|邮编"
)
_QUANTITY_NAME = re.compile(r"(speed|spd|\bage|temp|weight|tons|length|height|distance|hrs?|hours|min|minutes)$")
_COUNT_NAME = re.compile(r"\b(n|counts?|freq\w*|number|cases|rows|records|total)\b|频数|次数|数量|起数|人数")


@dataclass(frozen=True, eq=False)
class Register:
    table: Table
    """With the columns that dates give. A row that stands for several is repeated under its own number."""
    profiles: Mapping[str, Profile]
    clocks: Mapping[str, int] = field(default_factory=dict)
    """The columns of clock times, each with the value of one hour: 100 for 1430, or 1."""
    blanked: tuple[DeclareMissing, ...] = ()
    """The placeholders that were found."""
    ticks: Mapping[str, str] = field(default_factory=dict)
    weight: str | None = None
    survey_weights: Floats | None = None
    """They add up to the number of equal rows that they are worth."""


def effective(weights: Floats) -> Floats:
    """Scaled to add up to Kish's (1965) effective number of rows."""
    return np.asarray(weights * weights.sum() / (weights @ weights))


def register_of(study: Study, progress: Progress = silent) -> Register:
    assert study.table is not None
    return read_register(study.table, study.reads_register, study.weight, study.weight_kind, progress)


@stage
def read_register(
    source: TableSource,
    as_register: bool,
    weight: str | None,
    kind: WeightKind,
    progress: Progress = silent,
) -> Register:
    read, profiles = load_table(source, part(progress, 0, 0.7)), profile_columns(source, part(progress, 0.7, 1))
    table, blanked = without_placeholders(read, source.options) if as_register else (read, ())
    ticks = tick_boxes(read, profiles) if as_register else {}
    table, clocks = with_calendar(with_unticked(table, ticks)) if as_register else (table, {})
    table, recast = with_kinds_by_name(table) if as_register else (table, [])
    changed = {*clocks, *ticks, *recast, *read.stray_text, *(step.column for step in blanked)}
    profiles = {
        name: profiles[name] if name in profiles and name not in changed else profile_column(table, name)
        for name in table.columns
    }
    register = Register(table, profiles, clocks, blanked, ticks)
    return register if weight is None else _weighted(register, table.column(weight), kind)


def with_kinds_by_name(table: Table) -> tuple[Table, list[str]]:
    """An industry's number is a code, and a speed of 005 a measurement. Gives the columns that changed too."""
    changed = []
    for name in table.columns:
        cells, role, words = table.frame[name], table.role(name), words_of(name)
        if role is Role.MEASUREMENT and _CODE_NAME.search(words) and _is_long_list(cells):
            table = table.with_column(name, cells, role=Role.CODE)
        elif role in (Role.CODE, Role.CATEGORY) and _QUANTITY_NAME.search(words) and _is_padded(cells):
            table = table.with_column(name, cells.astype(float), role=Role.MEASUREMENT)
        else:
            continue
        changed.append(name)
    return table, changed


def _is_long_list(cells: pd.Series[Any]) -> bool:
    return cells.dtype.kind == "f" and cells.nunique() > FEW_VALUES and not (cells % 1).any()


def _is_padded(cells: pd.Series[Any]) -> bool:
    labels = cells.dropna().unique() if cells.dtype == "category" else ()
    return len(labels) > 0 and all(str(label).isdecimal() for label in labels)


def with_calendar(table: Table) -> tuple[Table, dict[str, int]]:
    """The table with the columns that dates give, and its clocks."""
    clocks = {}
    for name in table.columns:
        if propose_by_name(name).tier == AFTER_EVENT:
            continue
        if (dates := _dates(table, name)) is not None:
            parts = {"weekday": (dates.dt.day_of_week, WEEKDAYS), "season": (dates.dt.month % 12 // 3, SEASONS)}
            for ending, (codes, states) in parts.items():
                if (new := f"{name} {ending}") not in table.columns:
                    labels = pd.Categorical.from_codes(codes.fillna(-1).astype(int), pd.Index(states), ordered=True)
                    table = table.with_column(new, pd.Series(labels, index=dates.index), role=Role.CATEGORY)
            if _has_times(dates) and (new := f"{name} shift") not in table.columns:
                table, clocks[new] = table.with_column(new, dates.dt.hour.astype(float), role=Role.MEASUREMENT), 1
        elif clock := _clock(table, name):
            table, clocks[name] = table.with_column(name, clock[0], role=Role.MEASUREMENT), clock[1]
    return table, clocks


def _has_times(dates: pd.Series[pd.Timestamp]) -> bool:
    hours = dates.dt.hour.dropna().unique()
    return bool(np.any(np.abs((hours - hours[:1] + 12) % 24 - 12) > ZONE_HOURS))


def _dates(table: Table, name: str) -> pd.Series[pd.Timestamp] | None:
    cells = table.frame[name]
    if table.is_date(name):
        return cells
    if table.role(name) is not Role.DATE or cells.dtype.kind != "f":
        return None
    if cells.max() < SERIAL_DATES[1]:
        return pd.to_datetime(cells, unit="D", origin="1899-12-30")
    dates = pd.to_datetime(cells.astype("Int64").astype(str), format="%Y%m%d", errors="coerce")
    return dates if dates.count() >= CLOCK_SHARE * cells.count() else None


def _clock(table: Table, name: str) -> tuple[pd.Series[float], int] | None:
    cells, words = table.frame[name], words_of(name)
    if cells.dtype.kind != "f":
        if _DURATION_NAME.search(words) or not cells.dropna().iloc[:20].astype(str).str.match(_CLOCK_TEXT).any():
            return None
        found = cells.astype(str).str.extract(_CLOCK_TEXT)
        hours, half = found[0].astype(float), found[2].fillna("").str.lower()
        times, hour = 100 * hours.where(half == "", hours % 12 + 12 * (half == "p")) + found[1].astype(float), 100
    elif _HOUR_NAME.fullmatch(words) and cells.median() <= 24:
        times, hour = cells, 1
    elif _CLOCK_NAME.search(words) and not _DURATION_NAME.search(words) and cells.median() >= 100:
        times, hour = cells.where(cells % 1 == 0), 100
    else:
        return None
    times = times.where(times.between(0, 24 * hour) & (times % 100 < 60))
    varied = hour > 1 or times.nunique() > FEW_VALUES
    return (times, hour) if varied and times.count() >= CLOCK_SHARE * cells.count() else None


def _weighted(register: Register, name: str, kind: WeightKind) -> Register:
    table, weights = register.table, register.table.numbers(name)
    if (unusable := ~(weights >= 0) | np.isinf(weights)).any() or not weights.any():
        raise InputError(
            "The weight '{name}' is blank or negative in row {row:,}, or 0 throughout. Correct it, or leave the row "
            "out.",
            name=name,
            row=table.frame.index[int(unusable.argmax())],
        )
    whole = register.profiles[name].whole
    if kind == "survey" or (kind == "auto" and not (whole and _COUNT_NAME.search(words_of(name)))):
        return replace(register, weight=name, survey_weights=effective(weights))
    if not whole:
        raise InputError("'{name}' holds fractions, so it cannot count rows. Use it as a survey weight.", name=name)
    if weights.sum() > MOST_COUNTED_ROWS:
        raise LimitError(
            "'{name}' adds up to {rows:,.0f} rows; the limit is {most:,}. Use it as a survey weight.",
            name=name,
            rows=weights.sum(),
            most=MOST_COUNTED_ROWS,
        )
    frame = table.frame.take(np.repeat(np.arange(len(table)), weights.astype(np.intp)))
    return replace(register, table=replace(table, frame=frame), weight=name)

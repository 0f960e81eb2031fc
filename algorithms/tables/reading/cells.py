"""Deciding what a column of text cells holds, and reading it as that."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Flags, Floats
from algorithms.io.sheets.sheet import Cells, text_cells
from algorithms.messages import Text, message
from algorithms.names import find_name, folded, natural_order
from algorithms.progress import Progress, silent
from algorithms.tables.analytes import holds_contents
from algorithms.tables.options import ReadOptions
from algorithms.tables.reading.dates import look_like_dates, read_dates
from algorithms.tables.reading.detection import NOT_ANALYSED, negative_codes, usual_limit, value_below
from algorithms.tables.reading.numbers import (
    ERROR_CELLS,
    Numbers,
    means_no_number,
    parse_angle,
    parse_number,
    read_numbers,
)
from algorithms.tables.roles import FEW_VALUES, Axis, axis_of
from algorithms.tables.units import converted, factor_between

SAMPLE_CELLS = 60
NUMERIC_SHARE = 0.6
MOST_GRADES = 100
FEW_CODED_COLUMNS = 2
NATURALLY_SORTED = 5_000
NO_TEXT = {
    *(cell.upper() for cell in ERROR_CELLS),
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NULL",
    "null",
    "n.d.",
    "n.a.",
    "?",
    "？",
}
_ZERO_PADDED_MEASURE = re.compile(r"azi|strike|\bdip|bearing|trend|plunge|direction|hour|month|\bday|走向|倾向|方位")


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A column's cells, and what its file says of them."""

    name: str
    cells: Cells
    unit: str = ""
    limit: float | None = None
    typed: bool = False
    order: Sequence[str] = ()
    other_units: Sequence[tuple[slice, str]] = ()
    """The rows that come from a file with another unit."""
    among_analytes: bool = False


@dataclass(frozen=True, eq=False)
class ReadColumn:
    values: pd.Series[Any]
    unit: str = ""
    limit: float | None = None
    stray: dict[int, str] = field(default_factory=dict)
    """By position, the cells that are not numbers in a column of numbers."""
    counts: Counter[str] = field(default_factory=Counter)
    """Cells "missing" by a code or word, "below" detection, "above" range, "negative", "averaged" or "converted"."""
    merged: dict[str, str] = field(default_factory=dict)
    remark: Text = ""
    ragged_negatives: bool = False
    """Grades below zero that are too varied to pass for detection limits on their own."""


def sample_of(cells: Cells, size: int = SAMPLE_CELLS) -> list[str]:
    """Filled cells from all along a column."""
    filled = cells.drop_null()
    return list(filled.take(np.linspace(0, len(filled) - 1, min(size, len(filled)), dtype=np.intp)).to_pylist())


def read_column(raw: RawColumn, options: ReadOptions, mark: str, progress: Progress = silent) -> ReadColumn:
    if raw.order or find_name(raw.name, options.text_columns):
        return _read_text(raw, options)
    forced = find_name(raw.name, options.number_columns) is not None
    angles = axis_of(raw.name) in (Axis.LONGITUDE, Axis.LATITUDE)
    sample = [text for text in sample_of(raw.cells) if not means_no_number(text)]
    if forced or not sample or any(map(parse_number, sample)) or (angles and any(map(parse_angle, sample))):
        numbers = read_numbers(raw.cells, mark, raw.unit, angles, progress)
        if forced or (_mostly_numbers(raw, numbers) and not _are_codes(raw, numbers) and not _are_grades(raw, numbers)):
            return _read_measurements(raw, numbers, options)
    if look_like_dates(sample):
        dates, reason = read_dates(_without(raw.cells, NO_TEXT | {"NA", "-"}), options.date_order)
        if dates is not None:
            return ReadColumn(dates)
        remark = message("Column '{name}' is kept as text: {reason}", name=raw.name, reason=reason)
        return replace(_read_text(raw, options), remark=remark)
    return _read_text(raw, options)


def _mostly_numbers(raw: RawColumn, numbers: Numbers) -> bool:
    read, unread = np.isfinite(numbers.values), np.count_nonzero(numbers.unread)
    if not read.any():
        # A column of nothing but "None" or "Na" is a class; one of "n.d." is an empty measurement.
        return not unread and not {"None", "none", "Na", "Nd", "-", "missing"} & set(raw.cells.unique().to_pylist())
    if not (read & ~numbers.below & ~numbers.above).any():
        # Only bounds: an element that was never detected, unless they are classes, or sizes such as 1.6L and 2.0L.
        sizes = (
            len(raw.cells.unique().drop_null()) > 1
            and not pc.any(pc.match_substring_regex(raw.cells, "[<＜≤]")).as_py()
        )
        return not unread and not (numbers.below.any() and (numbers.above.any() or sizes))
    read |= numbers.below
    return bool(np.count_nonzero(read) >= NUMERIC_SHARE * (np.count_nonzero(read) + unread))


def _are_codes(raw: RawColumn, numbers: Numbers) -> bool:
    """Digits that are names: 001, a 17-digit reference, or a few classes such as 1, 2 and 3+."""
    if any(np.any(np.abs(values - np.round(values)) > 0) for values in (numbers.values[:100], numbers.values)):
        return False
    if pc.max(pc.binary_length(raw.cells)).as_py() == 1:
        return False
    distinct = raw.cells.unique()
    if pc.any(pc.match_substring_regex(distinct, r"^[0-9]{16,}$")).as_py():
        return True
    if pc.any(pc.match_substring_regex(distinct, r"^0[0-9]+$")).as_py():
        return not _ZERO_PADDED_MEASURE.search(folded(raw.name))
    if len(distinct) > FEW_VALUES:
        return False
    others = Counter(raw.cells.filter(pa.array(numbers.unread)).to_pylist())
    is_none = "None" in distinct.to_pylist() and len(distinct) < len(raw.cells) / 3
    return is_none or any(count > 1 and re.search("[0-9]", text) for text, count in others.items())


def _are_grades(raw: RawColumn, numbers: Numbers) -> bool:
    """Classes numbered like chapters, among which 1.1 and 1.10 both come again and again."""
    if raw.typed or raw.unit or holds_contents(raw.name, "", raw.among_analytes):
        return False
    values = numbers.values
    if len(np.unique(values[: 10 * MOST_GRADES])) > MOST_GRADES or not np.any(values > np.floor(values)):
        return False
    counts = {each["values"]: each["counts"] for each in raw.cells.drop_null().value_counts()[:MOST_GRADES].to_pylist()}
    numbered = all(re.fullmatch(r"[1-9]\d?(\.[1-9]\d?)?", text) for text in counts)
    twins = any("." in text and count > 1 and counts.get(f"{text}0", 0) > 1 for text, count in counts.items())
    return numbered and twins and len(counts) <= len(raw.cells) / 2


def _read_measurements(raw: RawColumn, numbers: Numbers, options: ReadOptions) -> ReadColumn:
    values, below = numbers.values, numbers.below
    null = _null_values(values, options.null_values)
    values[null] = np.nan
    counts = Counter(below=int(below.sum()), above=int(numbers.above.sum()), averaged=numbers.averaged)
    graded = options.negative_codes and holds_contents(raw.name, numbers.unit, raw.among_analytes)
    if graded:
        limits, absent = negative_codes(values)
        values[limits], values[absent] = -values[limits], np.nan
        below, null, counts["negative"] = below | limits, null | absent, int(limits.sum())
    counts["missing"] = int(null.sum()) + numbers.blank_words
    counts["converted"] = _convert(values, numbers, raw.other_units)
    limit = raw.limit or usual_limit(values, below)
    values[below] = value_below(np.where(np.isnan(values[below]), limit or np.nan, values[below]), options)
    if not numbers.unread.any():
        ragged = graded and bool(np.any(values < 0))
        return ReadColumn(pd.Series(values, copy=False), numbers.unit, limit, counts=+counts, ragged_negatives=ragged)
    unread = pa.array(numbers.unread)
    stray = dict(zip(np.flatnonzero(numbers.unread).tolist(), raw.cells.filter(unread).to_pylist(), strict=True))
    # Marked with a question mark if it would pass for a number when the column is read again.
    strays = pc.replace_substring_regex(raw.cells, r"^(.*[0-9].*)$", r"\1 ?") if numbers.own_units else raw.cells
    held = _categories(pc.if_else(unread, strays, text_cells(values)), merge=False)[0]
    return ReadColumn(values=held, unit=numbers.unit, limit=limit, stray=stray, counts=+counts)


def with_limits_by_sample(columns: dict[str, ReadColumn], options: ReadOptions) -> dict[str, ReadColumn]:
    """Where most columns with negative grades mean minus the limit, so do those in which each sample has its own."""
    ragged = [name for name, read in columns.items() if read.ragged_negatives]
    if sum(bool(read.counts["negative"]) for read in columns.values()) <= max(FEW_CODED_COLUMNS, len(ragged)):
        return columns
    settled = dict(columns)
    for name in ragged:
        read, values = columns[name], columns[name].values.to_numpy(copy=True)
        absent = np.isin(-values, NOT_ANALYSED)
        below, values = (values < 0) & ~absent, np.where(absent, np.nan, np.abs(values))
        limit = read.limit or usual_limit(values, below)
        values[below] = value_below(values[below], options)
        counts = read.counts + Counter(negative=int(below.sum()), missing=int(absent.sum()))
        settled[name] = ReadColumn(pd.Series(values, copy=False), read.unit, limit, counts=counts)
    return settled


def _convert(values: Floats, numbers: Numbers, other_units: Sequence[tuple[slice, str]]) -> int:
    """Put every value in the column's unit, in place, and count those that changed. A cell's own unit wins."""
    factors = np.ones(len(values) if other_units or numbers.own_units else 0)
    for rows, unit in other_units:
        factors[rows] = factor_between(unit, numbers.unit) or 1
    for unit, cells in numbers.own_units.items():
        factors[cells] = factor_between(unit, numbers.unit) or 1
    changed = 0
    for factor in np.unique(factors[factors != 1]).tolist():
        cells = (factors == factor) & np.isfinite(values)
        values[cells] = converted(values[cells], factor)
        changed += int(cells.sum())
    return changed


def _null_values(values: Floats, codes: tuple[float, ...]) -> Flags:
    null = np.zeros(len(values), dtype=bool)
    least = np.fmin.reduce(values, initial=np.inf)
    for code in codes:
        if code >= least:
            null |= values == code
    for code in codes if null.any() else ():
        # An elevation may pass through -999 once on its way down.
        same = values == code
        if same.sum() == 1 and (np.abs(values[~null] - code) < 0.02 * abs(code)).any():
            null &= ~same
    return null


def _read_text(raw: RawColumn, options: ReadOptions) -> ReadColumn:
    cells, distinct = raw.cells, raw.cells.unique().drop_null()
    if raw.order and set(distinct.to_pylist()) <= set(raw.order):
        present = [name for name in raw.order if name in distinct.to_pylist()]
        return ReadColumn(pd.Series(pd.Categorical(cells.to_pandas(), pd.Index(present, dtype="str"), ordered=True)))
    # Among EU and SA, or beside Na, NA is a name too.
    short_codes = len(distinct) > 1 and pc.all(pc.match_substring_regex(distinct, "^[A-Z]{1,2}$")).as_py()
    sodium = pc.any(pc.equal(distinct, "Na")).as_py()
    kept = _without(cells, NO_TEXT if short_codes or sodium else NO_TEXT | {"NA"})
    values, merged = _categories(kept, options.merge_spellings)
    return ReadColumn(values, counts=+Counter(missing=kept.null_count - cells.null_count), merged=merged)


def _without(cells: Cells, words: set[str]) -> Cells:
    return pc.if_else(pc.is_in(cells, pa.array(sorted(words))), None, cells)


def _categories(cells: Cells, merge: bool) -> tuple[pd.Series[Any], dict[str, str]]:
    """Names in natural order, each in its commonest spelling, and the spellings that gave way."""
    encoded = cells.dictionary_encode()
    codes = encoded.indices.fill_null(-1).to_numpy()
    written = encoded.dictionary
    tidy = pc.replace_substring_regex(pc.utf8_normalize(written, "NFC"), r"[\s\p{Zs}]+", " ")
    keys = (pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(tidy, "NFKC")), ".") if merge else tidy).dictionary_encode()
    group = keys.indices.to_numpy()
    by_use = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(written)), kind="stable")
    leaders = by_use[np.unique(group[by_use], return_index=True)[1]]
    if len(leaders) <= NATURALLY_SORTED:
        order = np.array(
            sorted(range(len(leaders)), key=list(map(natural_order, keys.dictionary.to_pylist())).__getitem__)
        )
    else:
        order = pc.sort_indices(keys.dictionary).to_numpy()
    order = order.astype(np.intp)
    names = pd.Index(tidy.take(leaders[order]).to_pandas(), dtype="str")
    final = np.append(np.argsort(order)[group], -1)[codes]
    gave_way = np.flatnonzero(leaders[group] != np.arange(len(group)))[:100].tolist()
    merged = {written[at].as_py(): tidy[int(leaders[group[at]])].as_py() for at in gave_way}
    return pd.Series(pd.Categorical.from_codes(final, names)), merged

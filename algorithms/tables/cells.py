"""Deciding what a column of text cells holds, and reading it as that."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Flags, Floats
from algorithms.io.sheet import Cells, text_cells
from algorithms.progress import Progress, silent
from algorithms.tables.dates import look_like_dates, read_dates
from algorithms.tables.numbers import ERROR_CELLS, Numbers, means_no_number, parse_number, read_numbers
from algorithms.tables.options import ReadOptions
from algorithms.tables.table import find_name, folded, natural_order

SAMPLE_CELLS = 60
NUMERIC_SHARE = 0.6
FEW_CODES = 12
NATURALLY_SORTED = 5_000
NO_TEXT = {*(cell.upper() for cell in ERROR_CELLS), "N/A", "n/a", "NaN", "nan", "NULL", "null", "n.d.", "n.a."}
BELOW_DETECTION = {"half": 0.5, "limit": 1.0, "zero": 0.0, "missing": np.nan}
_ZERO_PADDED_MEASURE = re.compile(r"azi|strike|\bdip|bearing|trend|plunge|direction|hour|month|\bday|走向|倾向|方位")


@dataclass(frozen=True, eq=False)
class ReadColumn:
    values: "pd.Series[Any]"
    unit: str = ""
    stray: dict[int, str] = field(default_factory=dict)
    """By position, the cells that are not numbers in a column of numbers."""
    counts: Counter[str] = field(default_factory=Counter)
    """How many cells were "missing" by a code or word, "below" detection or "above" range."""
    merged: dict[str, str] = field(default_factory=dict)
    remark: str = ""


def sample_of(cells: Cells, size: int = SAMPLE_CELLS) -> list[str]:
    """Filled cells from all along a column."""
    filled = cells.drop_null()
    return list(filled.take(np.linspace(0, len(filled) - 1, min(size, len(filled)), dtype=np.intp)).to_pylist())


def read_column(name: str, cells: Cells, options: ReadOptions, mark: str, progress: Progress = silent) -> ReadColumn:
    if find_name(name, options.text_columns):
        return _read_text(cells, options)
    forced = find_name(name, options.number_columns) is not None
    sample = [text for text in sample_of(cells) if not means_no_number(text)]
    if forced or not sample or any(map(parse_number, sample)):
        numbers = read_numbers(cells, mark, progress)
        if forced or (_mostly_numbers(cells, numbers) and not _are_codes(name, cells, numbers)):
            return _read_measurements(cells, numbers, options)
    if look_like_dates(sample):
        dates, reason = read_dates(_without(cells, NO_TEXT | {"NA", "-"}), options.date_order)
        if dates is not None:
            return ReadColumn(dates)
        return ReadColumn(_read_text(cells, options).values, remark=f"Column '{name}' is kept as text: {reason}.")
    return _read_text(cells, options)


def _mostly_numbers(cells: Cells, numbers: Numbers) -> bool:
    read, unread = np.isfinite(numbers.values), np.count_nonzero(numbers.unread)
    if not read.any():
        # A column of nothing but "None" or "Na" is a class; one of "n.d." is an empty measurement.
        return not unread and not {"None", "none", "Na", "Nd", "-", "missing"} & set(cells.unique().to_pylist())
    if not (read & ~numbers.below & ~numbers.above).any():
        return not unread and not (numbers.below.any() and numbers.above.any())
    return bool(np.count_nonzero(read) >= NUMERIC_SHARE * (np.count_nonzero(read) + unread))


def _are_codes(name: str, cells: Cells, numbers: Numbers) -> bool:
    """Digits that are names: 001, a 17-digit reference, or a few classes such as 1, 2 and 3+."""
    if any(np.any(np.abs(values - np.round(values)) > 0) for values in (numbers.values[:100], numbers.values)):
        return False
    distinct = cells.unique()
    if pc.any(pc.match_substring_regex(distinct, r"^[0-9]{16,}$")).as_py():
        return True
    if pc.any(pc.match_substring_regex(distinct, r"^0[0-9]+$")).as_py():
        return not _ZERO_PADDED_MEASURE.search(folded(name))
    if len(distinct) > FEW_CODES:
        return False
    others = Counter(cells.filter(pa.array(numbers.unread)).to_pylist())
    is_none = "None" in distinct.to_pylist() and len(distinct) < len(cells) / 3
    return is_none or any(count > 1 and re.search("[0-9]", text) for text, count in others.items())


def _read_measurements(cells: Cells, numbers: Numbers, options: ReadOptions) -> ReadColumn:
    values = numbers.values
    null = _null_values(values, options.null_values)
    values[null] = np.nan
    values[numbers.below] *= BELOW_DETECTION[options.below_detection]
    missing, below, above = (int(np.count_nonzero(marks)) for marks in (null, numbers.below, numbers.above))
    counts = Counter(missing=missing + numbers.blank_words, below=below, above=above)
    if not numbers.unread.any():
        return ReadColumn(pd.Series(values, copy=False), numbers.unit, counts=+counts)
    unread = pa.array(numbers.unread)
    stray = dict(zip(np.flatnonzero(numbers.unread).tolist(), cells.filter(unread).to_pylist(), strict=True))
    # Marked with a question mark if it would pass for a number when the column is read again.
    strays = pc.replace_substring_regex(cells, r"^(.*[0-9].*)$", r"\1 ?") if numbers.unit else cells
    held = _categories(pc.if_else(unread, strays, text_cells(values)), merge=False)[0]
    return ReadColumn(held, numbers.unit, stray, +counts)


def _null_values(values: Floats, codes: tuple[float, ...]) -> Flags:
    null = np.zeros(len(values), dtype=bool)
    for code in codes:
        null |= values == code
    for code in codes if null.any() else ():
        # An elevation may pass through -999 once on its way down.
        same = values == code
        if same.sum() == 1 and (np.abs(values[~null] - code) < 0.02 * abs(code)).any():
            null &= ~same
    return null


def _read_text(cells: Cells, options: ReadOptions) -> ReadColumn:
    distinct = cells.unique().drop_null()
    # Among EU and SA, or beside Na, NA is a name too.
    short_codes = len(distinct) > 1 and pc.all(pc.match_substring_regex(distinct, "^[A-Z]{1,2}$")).as_py()
    sodium = pc.any(pc.equal(distinct, "Na")).as_py()
    kept = _without(cells, NO_TEXT if short_codes or sodium else NO_TEXT | {"NA"})
    values, merged = _categories(kept, options.merge_spellings)
    return ReadColumn(values, counts=+Counter(missing=kept.null_count - cells.null_count), merged=merged)


def _without(cells: Cells, words: set[str]) -> Cells:
    return pc.if_else(pc.is_in(cells, pa.array(sorted(words))), None, cells)


def _categories(cells: Cells, merge: bool) -> "tuple[pd.Series[Any], dict[str, str]]":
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

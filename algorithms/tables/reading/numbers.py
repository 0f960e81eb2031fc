"""Reading cells as numbers, in the ways that people and laboratories write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Flags, Floats
from algorithms.io.sheets.sheet import Cells
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.tables.units import factor_between, symbol_of

UNIT = (
    r"%|‰|pp[mbt]|[mµμunk]?g/(?:t|l|kg|g|cm3|cc|m3)|oz/t|[kcm]?m|ft|feet|[km]g|°[cf]?|deg|[kmg]pa|psi|km/h|mph|m/[sh]|"
    r"min|g?api|ohm[. ]?m|wt ?%|米"
)
ERROR_CELLS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_NUMBER = {
    *ERROR_CELLS,
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nd", "n.d.", "n.d", "n/d", "ns", "n.s.", "missing"),
    *("nss", "i.s.", "lnr", "-", "--", "---", ".", "/", "?", "缺失", "未测", "未分析"),
    *("n.m.", "n.m", "not analysed", "not analyzed", "not determined", "not measured", "no data"),
}
UNANIMOUS_VOTES = 8
_LIMIT = r"[ml]?d\.?l|l\.?o\.?[dqr]|ll?d|detection( limits?)?|limit of detection|检[出测]限"
_NOT_DETECTED = re.compile(
    rf"((<|below|under|less than|低于|小于) ?({_LIMIT})|<|b\.?d(\.?l)?|b\.?l\.?d|udl|lod|not detected|tr|trace"
    r"|未检出|痕量)\.?"
)
_DASHES = str.maketrans("−–—‐‑", "-----")
_WRITTEN = re.compile(
    r"(?P<bound>[<>≤≥]=?)? ?(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>[$€£¥])?(?P<late_sign>-)?"
    r"(?P<digits>[0-9][0-9.,' ’]*?|[.,][0-9]+)(?P<exponent>e[-+]?[0-9]{1,3})?(?P<trailing_sign>-)?"
    rf" ?(?P<unit>{UNIT}|[$€£¥])?(?(open)\))(?P<flag>[lu]|\(l\))?"
)
_ANGLE = re.compile(
    r"(?P<side>[-nsew]|[东西南北][经纬])? ?(?P<degrees>\d{1,3}(?:[.,]\d+)?) ?(?P<sign>[°od度])?"
    r"(?:(?(sign)[ :]?|[ :-])(?P<minutes>[0-5]?\d(?:[.,]\d+)?) ?['′’m分]?"
    r"(?:(?<=\D)[ :-]?|[ :-]|$)(?:(?P<seconds>[0-5]?\d(?:[.,]\d+)?|60) ?(?:[\"”秒]|['′’]{2})?)?)?"
    r" ?(?P<late_side>[nsew])?"
)
_REPEATS = re.compile(r"[0-9]{0,9}\.?[0-9]{1,15}( \\ [0-9]{0,9}\.?[0-9]{1,15})+")
_DIGITS = {
    mark: re.compile(rf"([0-9]*|[1-9][0-9]{{0,2}}([{grouping}' ’])[0-9]{{3}}(\2[0-9]{{3}})*)([{mark}][0-9]*)?")
    for mark, grouping in ((".", ","), (",", "."))
}


class Written(NamedTuple):
    """A number as its cell has it. Its value depends on the decimal mark, and is absent for a mark that cannot be."""

    values: dict[str, float]
    bound: str
    unit: str


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    unread: Flags
    """Cells that hold something else than a number or a word for none."""
    below: Flags
    above: Flags
    """Cells that hold a bound. Where a word says "not detected", the value is NaN."""
    blank_words: int = 0
    unit: str = ""
    own_units: Mapping[str, Flags] = field(default_factory=dict)
    """The cells that state each unit. Their values are still in it."""
    averaged: int = 0


def simplified(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES).lower()


@lru_cache(maxsize=5_000)
def means_no_number(text: str) -> bool:
    word = simplified(text)
    return word in NO_NUMBER or word.removesuffix(".") in NO_NUMBER or means_undetected(text)


def means_undetected(text: str) -> bool:
    return bool(_NOT_DETECTED.fullmatch(simplified(text)))


@lru_cache(maxsize=5_000)
def parse_number(text: str) -> Written | None:
    match = _WRITTEN.fullmatch(simplified(text)) if len(text) <= 80 else None
    if match is None:
        return parse_angle(text, marked=True)
    digits, values = match["digits"], {}
    signs = [match[name] for name in ("open", "sign", "late_sign", "trailing_sign") if match[name]]
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(digits) and len(signs) <= 1:
            value = float(re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".") + (match["exponent"] or ""))
            if math.isfinite(value):
                values[mark] = -value if signs and signs != ["+"] else value
    bound = (match["bound"] or "")[:1].replace("≤", "<").replace("≥", ">")
    unit = symbol_of(match["unit"] or match["currency"] or "")
    return Written(values, "<" if match["flag"] else bound, unit) if values else None


def parse_repeats(text: str) -> Written | None:
    """The mean of the analyses that GEOROC puts in one cell, with backslashes between them."""
    if not _REPEATS.fullmatch(text):
        return None
    values = list(map(float, text.split("\\")))
    return Written({".": math.fsum(values) / len(values)}, "", "")


def parse_angle(text: str, marked: bool = False) -> Written | None:
    """Degrees, minutes and seconds. With `marked`, only if a degree sign shows that they are."""
    match = _ANGLE.fullmatch(simplified(text)) if len(text) <= 40 else None
    if match is None or (marked and match["sign"] not in ("°", "度")):
        return None
    parts = (float((match[name] or "0").replace(",", ".")) for name in ("degrees", "minutes", "seconds"))
    value = sum(part / 60**place for place, part in enumerate(parts))
    negative = (match["late_side"] or match["side"] or "+")[0] in "-sw南西"
    return Written(dict.fromkeys(".,", -value if negative else value), "", "°")


def decimal_marks(texts: Iterable[str]) -> tuple[Counter[str], str | None]:
    """For each mark, the cells that only it can explain; and a cell that could be read with either."""
    votes: Counter[str] = Counter()
    doubtful = None
    for text in texts:
        if ("." in text or "," in text) and (written := parse_number(text)):
            if len(written.values) == 1:
                votes.update(written.values.keys())
                if len(votes) == 1 and votes.total() >= UNANIMOUS_VOTES:
                    break
            else:
                doubtful = doubtful or text
    return votes, doubtful


def read_numbers(
    cells: Cells, mark: str, stated_unit: str = "", angles: bool = False, progress: Progress = silent
) -> Numbers:
    """Arrow reads the plainly written cells; each distinct other one is parsed once."""
    values, unusual = _plain_numbers(cells, mark)
    unread, below, above = (np.zeros(len(cells), dtype=bool) for _ in range(3))
    if not unusual.any():
        return Numbers(values, unread, below, above, unit=stated_unit)
    encoded = cells.filter(pa.array(unusual)).dictionary_encode()
    codes, texts = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    parsed = []
    for done, text in enumerate(texts):
        if done % 5000 == 0:
            progress(done / len(texts), tr("Reading numbers"))
        parsed.append((parse_angle(text) if angles else None) or parse_number(text) or parse_repeats(text))
    counts = Counter({"": int(np.isfinite(values).sum())})
    for written, count in zip(parsed, np.bincount(codes).tolist(), strict=True):
        if written and (written.unit or not written.bound):
            counts[written.unit] += count
    unit, bare_counts = _column_unit(counts, "°" if angles and counts["°"] else stated_unit)
    if not bare_counts:
        # Among values in per cent, a bare 0.12 could be either scale. Zero is the same in all.
        unread = np.isfinite(values) & (values != 0)
        values[unread] = np.nan

    def fits(written: Written) -> bool:
        if written.unit:
            return bool(unit) and factor_between(written.unit, unit) is not None
        return bare_counts or bool(written.bound)

    def spread(by_text: list[Any]) -> Any:
        return np.array(by_text)[codes]

    kept = [written if written and fits(written) else None for written in parsed]
    # A cell that only the other mark can explain, as 2,5 among points, is still beyond doubt.
    values[unusual] = spread(
        [each.values.get(mark, *list(each.values.values())[:1]) if each else np.nan for each in kept]
    )
    blank = spread([means_no_number(text) for text in texts])
    undetected = spread([means_undetected(text) for text in texts])
    bounds = spread([written.bound if written else "" for written in kept])
    unread[unusual] = np.isnan(values[unusual]) & ~blank
    below[unusual], above[unusual] = (bounds == "<") | undetected, bounds == ">"
    own_units = {}
    for own in {written.unit for written in kept if written} - {""}:
        own_units[own] = np.zeros(len(cells), dtype=bool)
        own_units[own][unusual] = spread([written is not None and written.unit == own for written in kept])
    return Numbers(
        values=values,
        unread=unread,
        below=below,
        above=above,
        blank_words=int(np.sum(blank & ~undetected)),
        unit=unit,
        own_units=own_units,
        averaged=int(spread([bool(each) and "\\" in text for each, text in zip(kept, texts, strict=True)]).sum()),
    )


def _column_unit(counts: Counter[str], stated: str) -> tuple[str, bool]:
    """The unit that most cells can be put in, and whether bare numbers are in it. Ties go to the larger unit."""

    def reach(unit: str) -> int:
        return sum(count for other, count in counts.items() if other and factor_between(other, unit) is not None)

    written = [unit for unit in counts if unit]
    bare = counts[""] + (reach(stated) if stated else 0)
    if not written or bare >= max(map(reach, written)):
        return stated, True
    return max(written, key=lambda unit: (reach(unit), counts[unit], factor_between(unit, written[0]) or 0)), False


def _plain_numbers(cells: Cells, mark: str) -> tuple[Floats, Flags]:
    if mark == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
    try:
        numbers = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        plain = pc.match_substring_regex(cells, r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?$")
        numbers = pc.if_else(plain, cells, None).cast(pa.float64())
    values = np.array(numbers.to_numpy(zero_copy_only=False), dtype=np.float64)
    unusual = ~np.isfinite(values) & cells.is_valid().to_numpy(zero_copy_only=False)
    values[unusual] = np.nan
    return values, unusual

"""Reading cells as numbers, in the ways that people and laboratories write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Flags, Floats
from algorithms.io.sheet import Cells
from algorithms.progress import Progress, silent

UNIT = (
    r"%|‰|pp[mbt]|[mµμunk]?g/(?:t|l|kg|g|cm3|cc|m3)|[kcm]?m|ft|[km]g|°[cf]?|deg|[kmg]pa|psi|km/h|mph|m/[sh]|min|"
    r"g?api|ohm[. ]?m|wt ?%"
)
ERROR_CELLS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_NUMBER = {
    *ERROR_CELLS,
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nd", "n.d.", "n.d", "n/d", "ns", "n.s.", "missing"),
    *("bdl", "b.d.l.", "b.d.", "<dl", "<lod", "<loq", "-", "--", "---", ".", "/", "未检出", "缺失"),
}
_DASHES = str.maketrans("−–—‐‑", "-----")
_WRITTEN = re.compile(
    r"(?P<bound>[<>≤≥]=?)? ?(?P<open>\()?(?P<sign>[-+])? ?(?P<currency>[$€£¥])?(?P<late_sign>-)?"
    r"(?P<digits>[0-9][0-9.,' ’]*?|[.,][0-9]+)(?P<exponent>e[-+]?[0-9]{1,3})?(?P<trailing_sign>-)?"
    rf" ?(?P<unit>{UNIT}|[$€£¥])?(?(open)\))"
)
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
    blank_words: int = 0
    unit: str = ""


def simplified(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES).lower()


def means_no_number(text: str) -> bool:
    return simplified(text) in NO_NUMBER


def parse_number(text: str) -> Written | None:
    match = _WRITTEN.fullmatch(simplified(text)) if len(text) <= 80 else None
    if match is None:
        return None
    digits, values = match["digits"], {}
    signs = [match[name] for name in ("open", "sign", "late_sign", "trailing_sign") if match[name]]
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(digits) and len(signs) <= 1:
            value = float(re.sub(f"[^0-9{mark}]", "", digits).replace(",", ".") + (match["exponent"] or ""))
            if math.isfinite(value):
                values[mark] = -value if signs and signs != ["+"] else value
    bound = (match["bound"] or "")[:1].replace("≤", "<").replace("≥", ">")
    return Written(values, bound, match["unit"] or match["currency"] or "") if values else None


def decimal_marks(texts: Iterable[str]) -> tuple[Counter[str], str | None]:
    """For each mark, the cells that only it can explain; and a cell that could be read with either."""
    votes: Counter[str] = Counter()
    doubtful = None
    for text in texts:
        if ("." in text or "," in text) and (written := parse_number(text)):
            if len(written.values) == 1:
                votes.update(written.values.keys())
            else:
                doubtful = doubtful or text
    return votes, doubtful


def read_numbers(cells: Cells, mark: str, progress: Progress = silent) -> Numbers:
    """Arrow reads the plainly written cells; each distinct other one is parsed once."""
    values, unusual = _plain_numbers(cells, mark)
    unread, below, above = (np.zeros(len(cells), dtype=bool) for _ in range(3))
    if not unusual.any():
        return Numbers(values, unread, below, above)
    encoded = cells.filter(pa.array(unusual)).dictionary_encode()
    codes, texts = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    parsed = []
    for done, text in enumerate(texts):
        if done % 5000 == 0:
            progress(done / len(texts), "Reading numbers")
        parsed.append(parse_number(text))
    units = Counter({"": int(np.isfinite(values).sum())})
    for written, count in zip(parsed, np.bincount(codes).tolist(), strict=True):
        if written:
            units[written.unit] += count
    unit = units.most_common(1)[0][0]
    if unit:
        # Among values in per cent, a bare 0.12 could be either scale. Zero is the same in all.
        unread = np.isfinite(values) & (values != 0)
        values[unread] = np.nan
    # A cell that only the other mark can explain, as 2,5 among points, is still beyond doubt.
    read = [w.values.get(mark, next(iter(w.values.values()))) if w and w.unit == unit else np.nan for w in parsed]
    blank = np.array([means_no_number(text) for text in texts])[codes]
    bounds = np.array([written.bound if written else "" for written in parsed])[codes]
    values[unusual] = np.array(read)[codes]
    unread[unusual] = np.isnan(values[unusual]) & ~blank
    below[unusual], above[unusual] = bounds == "<", bounds == ">"
    return Numbers(values, unread, below & ~unread, above & ~unread, int(blank.sum()), unit)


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

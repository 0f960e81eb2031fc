"""Reading cells as dates."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.io.sheets.sheet import Cells
from algorithms.messages import Text, message

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
CENTURY_PIVOT = 50
_MONTH = f"(?:{'|'.join(MONTHS)})[a-z]*"
# An offset from UTC is dropped: the clock time on the spot is what bears on an accident or a shift.
_DATE = (
    rf"^(?P<first>[0-9]{{4}}|[0-9]{{1,2}}|{_MONTH})(?P<mark>[-/.年 ]) ?(?P<second>[0-9]{{1,2}}|{_MONTH})[-/.,月 ]+"
    r"(?P<third>[0-9]{4}|[0-9]{1,2})日?(?:[t, ]+(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})"
    r"(?::(?P<seconds>[0-9]{2}(?:\.[0-9]+)?))? ?(?P<half>[ap]m)? ?(?:z|utc|[-+][0-9]{2}(?::?[0-9]{2})?)?)?$"
)


def look_like_dates(texts: Iterable[str]) -> bool:
    matches = [re.match(_DATE, text.lower()) for text in texts]
    dates = [match for match in matches if match and (len(match["first"]) == 4 or len(match["third"]) > 1)]
    return len(dates) > 0.8 * len(matches)


def read_dates(cells: Cells, order: str | None) -> tuple[pd.Series[Any] | None, Text]:
    """The dates, or None and the reason why the cells cannot be trusted as dates."""
    encoded = cells.dictionary_encode()
    texts = encoded.dictionary
    pieces = pc.extract_regex(pc.utf8_lower(texts), _DATE)
    parts = {field.name: part for field, part in zip(pieces.type, pieces.flatten(), strict=True)}
    first, second, third = (_number(parts[name]) for name in ("first", "second", "third"))
    year_first = first > 31
    named = _matches(parts["first"], "[a-z]"), _matches(parts["second"], "[a-z]")
    open_order = ~year_first & ~named[0] & ~named[1] & ~np.isnan(first)
    if order is None and open_order.any():
        if (first[open_order] > 12).any() or _matches(parts["mark"], r"\.")[open_order].all():
            order = "day-first"
        elif (second[open_order] > 12).any():
            order = "month-first"
        elif (doubtful := open_order & (first != second)).any():
            return None, message(
                "'{cell}' could have its day or its month first. Choose the date order (--date-order).",
                cell=texts[int(doubtful.argmax())].as_py(),
            )
    month_first = named[0] | (open_order & (order == "month-first"))
    year = np.where(year_first, first, third)
    fields = {
        "year": np.where(year < 100, year + np.where(year < CENTURY_PIVOT, 2000, 1900), year),
        "month": np.where(month_first, first, second),
        "day": np.where(year_first, third, np.where(month_first, second, first)),
    }
    hour, minute, seconds = (np.nan_to_num(_number(parts[name])) for name in ("hour", "minute", "seconds"))
    hour = np.where(_matches(parts["half"], "m"), hour % 12 + 12 * _matches(parts["half"], "p"), hour)
    days = pd.to_datetime(pd.DataFrame(fields).fillna(0), errors="coerce").to_numpy(dtype="datetime64[us]")
    wrong = np.isnat(days) | (hour > 24) | (minute > 59) | (fields["day"] > 31) | (fields["month"] > 12)
    if wrong.any():
        return None, message(
            "'{cell}' is not a date. Correct it or declare it as a missing code.",
            cell=texts[int(wrong.argmax())].as_py(),
        )
    moments = days + np.round((3600 * hour + 60 * minute + seconds) * 1e6).astype("timedelta64[us]")
    return pd.Series(np.append(moments, np.datetime64("NaT", "us"))[encoded.indices.fill_null(-1).to_numpy()]), ""


def _matches(part: Cells, pattern: str) -> Any:
    return pc.match_substring_regex(part, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def _number(part: Cells) -> Any:
    month = pc.add(pc.index_in(pc.utf8_slice_codeunits(part, 0, 3), pa.array(MONTHS)), 1).cast(pa.float64())
    digits = pc.if_else(pc.match_substring_regex(part, "^[0-9]"), part, None).cast(pa.float64())
    return pc.coalesce(digits, month).to_numpy(zero_copy_only=False)

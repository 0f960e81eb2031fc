"""Numbers and lists as they stand in a sentence or a table."""

import difflib
import math
from collections.abc import Iterable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 row', '1,200 rows'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 6, joiner: str = "and") -> str:
    """'a, b and c', cut to 'a, b and 4 more' past `most` items."""
    texts = [str(item) for item in items]
    if len(texts) > most:
        return f"{', '.join(texts[:most])} {joiner} {len(texts) - most:,} more"
    return f"{', '.join(texts[:-1])} {joiner} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def quoted(items: Iterable[object], most: int = 6, joiner: str = "and") -> str:
    return listed((f"'{item}'" for item in items), most, joiner)


def percent(fraction: float, decimals: int = 0) -> str:
    return f"{100 * fraction:.{decimals}f}\u00a0%"


def figure(value: float, digits: int = 4) -> str:
    """A number to `digits` significant digits, with every digit before the point kept; blank when missing."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def suggestion(wanted: str, names: Iterable[str]) -> str:
    """The remedy for a name that was not found: the nearest one, or the choices."""
    known = list(names)
    close = difflib.get_close_matches(wanted, known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from {quoted(known, 12, 'or')}."

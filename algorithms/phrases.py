"""Numbers and lists as they stand in a sentence or a table."""

import difflib
import math
from collections.abc import Hashable, Iterable

from algorithms.messages import Message, message, tr


def listed(items: Iterable[Hashable], most: int = 6) -> Message:
    """'a, b and c', cut to 'a, b and 4 more' past `most` items."""
    every = tuple(items)
    if len(every) > most:
        return message("{items} and {count:,} more", items=commas(every[:most]), count=len(every) - most)
    return message("{items} and {last}", items=commas(every[:-1]), last=every[-1]) if every[1:] else commas(every)


def alternatives(items: Iterable[Hashable], most: int = 6) -> Message:
    """'a, b or c'."""
    every = tuple(items)
    if len(every) > most:
        return message("{items} or {count:,} more", items=commas(every[:most]), count=len(every) - most)
    return message("{items} or {last}", items=commas(every[:-1]), last=every[-1]) if every[1:] else commas(every)


def commas(items: Iterable[Hashable]) -> Message:
    return Message(_with_commas, tuple(items))


def quoted(items: Iterable[Hashable], most: int = 6) -> Message:
    return listed(map(in_quotes, items), most)


def in_quotes(item: Hashable) -> Message:
    return message("'{item}'", item=item)


def percent(fraction: float, decimals: int = 0) -> str:
    return f"{100 * fraction:.{decimals}f}\u00a0%"


def chance(probability: float) -> str:
    """A probability, with the digits that its size calls for."""
    if 0 < abs(probability) < 1e-5:
        return f"{probability:.1e}"
    if 0 < abs(probability) < 0.001:
        return f"{figure(100 * probability, 2)}\u00a0%"
    return percent(probability, 2 if 0 < abs(probability) < 0.01 else 1)


def figure(value: float, digits: int = 4) -> str:
    """A number to `digits` significant digits, with every digit before the point kept; blank when missing."""
    if math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def suggestion(wanted: str, names: Iterable[str]) -> Message:
    """The remedy for a name that was not found: the nearest one, or the choices."""
    known = list(names)
    if close := difflib.get_close_matches(wanted, known, n=1):
        return message("Did you mean '{name}'?", name=close[0])
    return message("Choose from {names}.", names=alternatives(map(in_quotes, known), 12))


def _with_commas(*items: Hashable) -> str:
    return tr(", ").join(map(str, items))

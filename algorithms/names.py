"""Comparing and ordering the names that people give to columns, classes and states."""

import re
import unicodedata
from collections.abc import Iterable

_YES = ("1", "y", "yes", "t", "true", "present", "是", "有")
_NO = ("0", "n", "no", "f", "false", "absent", "否", "无")


def folded(text: str) -> str:
    """The form in which names are compared: letter case, width and stray spaces do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def words_of(name: str) -> str:
    """'top m' for Top_m, 'hole id' for HoleID."""
    spaced = folded(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name))
    return " ".join(re.sub(r"[_\W]+", " ", spaced).split()) or name


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The name that the user means: the exact one, or the only one that differs just in its spelling."""
    known = list(names)
    if wanted in known:
        return wanted
    for simplified in (folded, lambda text: re.sub(r"[\s_]", "", folded(text))):
        matches = [name for name in known if simplified(name) == simplified(wanted)]
        if len(matches) == 1:
            return matches[0]
    return None


def find_state(wanted: str, states: Iterable[str]) -> str | None:
    """The state of that name or, between a yes and a no, of that meaning: 1, Y, true and 是 are all yes."""
    known = list(states)
    if found := find_name(wanted, known):
        return found
    by_meaning = {_meaning(state): state for state in known}
    if len(known) == 2 and by_meaning.keys() == {True, False}:
        return by_meaning.get(_meaning(wanted))
    return None


def natural_order(name: str) -> list[tuple[str, int, str]]:
    """The key that sorts 'Zone 2' before 'Zone 10'."""
    pieces = re.findall(r"([^0-9]*)0*([0-9]*)", name.lower())
    return [(text, len(digits), digits) for text, digits in pieces]


def number_label(value: float) -> str:
    return f"{value + 0.0:.15g}"


def _meaning(state: str) -> bool | None:
    if folded(state) in _YES:
        return True
    return False if folded(state) in _NO else None

"""Units: how they are spelt, where a column's name holds one, and how one converts to another."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from algorithms.arrays import Floats
from algorithms.names import find_name, folded


class Unit(NamedTuple):
    symbol: str
    quantity: str
    size: float
    """In the quantity's smallest unit, so that most conversions multiply or divide by a whole number."""


_SPELLINGS = {
    Unit("%", "share", 1e7): "% pct percent perc wt% wt.% vol% mol% pu 10-2",
    Unit("‰", "share", 1e6): "‰ permil",
    Unit("ppm", "share", 1e3): "ppm ppmv 10-6",
    Unit("g/t", "share", 1e3): "g/t gpt g/tonne 克/吨",
    Unit("mg/kg", "share", 1e3): "mg/kg mgkg",
    Unit("µg/g", "share", 1e3): "ug/g",
    Unit("g/kg", "share", 1e6): "g/kg",
    Unit("ppb", "share", 1): "ppb 10-9",
    Unit("µg/kg", "share", 1): "ug/kg ugkg ng/g mg/t",
    Unit("oz/t", "share", 240_000 / 7): "oz/t oz/ton ozt",
    Unit("v/v", "share", 1e9): "v/v frac fraction dec decp m3/m3 cfcf",
    Unit("g/L", "concentration", 1e9): "g/l",
    Unit("mg/L", "concentration", 1e6): "mg/l mgl mg/dm3 毫克/升",
    Unit("µg/L", "concentration", 1e3): "ug/l ugl 微克/升",
    Unit("ng/L", "concentration", 1): "ng/l",
    Unit("km", "length", 1e7): "km 千米",
    Unit("m", "length", 1e4): "m metre metres meter meters 米",
    Unit("cm", "length", 100): "cm 厘米",
    Unit("mm", "length", 10): "mm 毫米",
    Unit("ft", "length", 3048): "ft feet foot f 英尺",
    Unit("in", "length", 254): "in inch inches",
    Unit("kg", "mass", 1e3): "kg",
    Unit("g", "mass", 1): "g",
    Unit("g/cm³", "density", 1e3): "g/cm3 g/cc g/c3 gm/cc",
    Unit("kg/m³", "density", 1): "kg/m3 k/m3",
    Unit("m/h", "speed", 1e4): "m/h m/hr",
    Unit("ft/h", "speed", 3048): "ft/h ft/hr f/hr f/h",
    Unit("min/m", "drilling time", 3048): "min/m",
    Unit("min/ft", "drilling time", 1e4): "min/ft min/f",
    Unit("µs/m", "slowness", 3048): "us/m usec/m",
    Unit("µs/ft", "slowness", 1e4): "us/ft us/f usec/ft",
    Unit("gAPI", "gamma ray", 1): "gapi api",
    Unit("ohm·m", "resistivity", 1): "ohmm ohm.m ohm-m ohm·m ohm/m ω·m ωm",
    Unit("MPa", "pressure", 1e3): "mpa",
    Unit("kPa", "pressure", 1): "kpa",
    Unit("°", "angle", 1): "° deg degrees",
}
_UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
SYMBOLS = tuple(unit.symbol for unit in _SPELLINGS)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
# Outside brackets, only what cannot be a word or an element counts as a unit.
_CONTENT = r"pp[mb]|pct|percent|gpt|(?:wt|vol)[ _.]?%|[mµμun]?g[/_](?:t|l|kg|g)|[mµμu]g(?:l|kg)|oz[/_]?t"
_SUFFIX = re.compile(
    rf"(?:[ _.,/-]+|(?<=[^\x00-\x7f])|(?<=[a-z0-9])(?=pp[mb]))({_CONTENT})(?![a-z0-9])"
    r"|[ _]*(%|‰)$|/(10-[269])$|[ _.,/]+((?-i:m)|ft|feet|metres|meters|m[/_]h|ft[/_]h)$",
    re.IGNORECASE,
)


@lru_cache(maxsize=2_000)
def unit_of(text: str) -> Unit | None:
    return _UNITS.get(_spelling(text))


def symbol_of(text: str) -> str:
    """The usual spelling of a known unit. A lone F stays, since it may be feet or Fahrenheit."""
    unit = unit_of(text)
    return unit.symbol if unit and text.upper() != "F" else text


def is_content(text: str) -> bool:
    """Whether an assay or an analysis of water or gas could be given in this unit."""
    unit = unit_of(text)
    return unit is not None and unit.quantity in ("share", "concentration") and unit.symbol not in ("‰", "v/v")


@lru_cache(maxsize=20_000)
def split_unit(name: str) -> tuple[str, str]:
    """('Au', 'ppm') for Au_ppm, Au (ppm) and Au ppm; the unit is blank where the name holds none."""
    for found in (*_BRACKETED.finditer(name), *_SUFFIX.finditer(name)):
        written = next(filter(None, found.groups()))
        rest = (name[: found.start()].rstrip() + name[found.end() :]).strip(" _")
        unit = unit_of(written.replace("_", "/")) or unit_of(written.replace("_", ""))
        if unit and rest and written.lower() not in ("f", "g"):
            return rest, unit.symbol
    return name, ""


def matching_name(wanted: str, names: Iterable[str]) -> str | None:
    """The column that holds the same thing: that of the same name, or the only one that differs just by its unit."""
    known = list(names)
    if found := find_name(wanted, known):
        return found
    bare = folded(split_unit(wanted)[0])
    matches = [name for name in known if folded(split_unit(name)[0]) == bare]
    return matches[0] if len(matches) == 1 else None


def factor_between(source: str, target: str) -> float | None:
    """What to multiply by. It is 1 where either unit is unstated, and None where the two cannot be reconciled."""
    if not source or not target or _spelling(source) == _spelling(target):
        return 1.0
    ours, theirs = unit_of(source), unit_of(target)
    return ours.size / theirs.size if ours and theirs and ours.quantity == theirs.quantity else None


def converted(values: Floats, factor: float) -> Floats:
    """Dividing by 10,000 rounds once; multiplying by 0.0001 rounds twice."""
    divisor = round(1 / factor, 6)
    return values / divisor if divisor > 1 and divisor.is_integer() else values * factor


def _spelling(text: str) -> str:
    return folded(text).replace(" ", "").replace("μ", "u").replace("−", "-").replace("×", "").replace("^", "")

"""The rows around a header that describe the columns: method, element, unit and detection limit."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from algorithms.names import words_of
from algorithms.tables.analytes import names_an_analyte
from algorithms.tables.reading.numbers import parse_number


class Describes(Enum):
    ELEMENT = auto()
    UNIT = auto()
    LIMIT = auto()
    METHOD = auto()
    SAMPLE = auto()
    """The row that heads the column of sample names and says nothing of the others."""
    UPPER_LIMIT = auto()
    OTHER = auto()


_LABELS = {
    Describes.ELEMENT: r"(analytes?|elements?)( symbols?| names?)?|parameters?|determinand|元素|(分析|检测)项目",
    Describes.UNIT: r"units?( symbols?)?|uom|(计量)?单位",
    Describes.LIMIT: r"(lower |method |l)?(detection|det|reporting)( limits?| lim)?|mdl|lod|lld|ldl|lor|dl|d l|rdl"
    r"|lower limit|limit of (detection|reporting)|(方法)?检出限|检测限",
    Describes.METHOD: r"(analysis |analytical )?(methods?|schemes?)( code)?|(分析|检测)?方法",
    Describes.SAMPLE: r"samples?( ids?| numbers?| no| names?| description)?|description|样品编?号",
    Describes.UPPER_LIMIT: r"upper (detection|limit|detection limit)|udl|检测上限",
    Describes.OTHER: r"comments?( .*)?|digest(ion)?|finish",
}
LABEL_COLUMNS = 3
_UNNAMED = re.compile(r"(unnamed: \d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Described:
    names: tuple[str, ...]
    limits: tuple[float | None, ...]


def label_of(cells: tuple[str, ...]) -> Describes | None:
    """What a row's own caption, in one of its first cells or its last, says that it holds."""
    for words in (words_of(cell) for cell in (*cells[:LABEL_COLUMNS], cells[-1]) if cell):
        found = next((kind for kind, pattern in _LABELS.items() if re.fullmatch(pattern, words)), None)
        if found and (found is not Describes.SAMPLE or sum(map(bool, cells)) <= LABEL_COLUMNS):
            return found
    return None


def lists_elements(cells: tuple[str, ...], numeric: frozenset[int]) -> bool:
    named = [cells[at] for at in numeric if cells[at]]
    elements = sum(len(cell) <= 8 and "-" not in cell[:-1] and names_an_analyte(cell) for cell in named)
    return elements >= 2 and 2 * elements > len(named)


def describe_columns(rows: dict[Describes, tuple[str, ...]], header: tuple[str, ...]) -> Described:
    """Elements name the columns, with their method where one element comes twice. `header` fills the gaps."""
    blank = ("",) * len(header)
    elements, units, samples = (rows.get(kind, blank) for kind in (Describes.ELEMENT, Describes.UNIT, Describes.SAMPLE))
    methods = rows.get(Describes.METHOD, header)
    names = []
    for element, own, unit, sample in zip(elements, header, units, samples, strict=True):
        if unit.lower() in ("x", "y", "z") and not element:
            # Under one heading for the coordinates.
            names.append(unit)
        elif label_of((element or own,)) in (Describes.ELEMENT, Describes.METHOD) and Describes.ELEMENT in rows:
            names.append(sample or "Sample")
        else:
            names.append(element or ("" if _UNNAMED.fullmatch(own) else own) or sample)
    names = [
        f"{name} ({method})" if name and names.count(name) > 1 and method not in ("", name) else name
        for name, method in zip(names, methods, strict=True)
    ]
    return Described(tuple(names), limits_in(rows.get(Describes.LIMIT, blank)))


def limits_in(cells: tuple[str, ...]) -> tuple[float | None, ...]:
    return tuple(abs(next(iter(written.values.values()))) if written else None for written in map(parse_number, cells))

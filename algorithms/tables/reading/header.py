"""Telling the header from the titles above it and the units below it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from algorithms.errors import InputError
from algorithms.tables.options import ReadOptions
from algorithms.tables.reading.certificates import Describes, describe_columns, label_of, lists_elements
from algorithms.tables.reading.numbers import UNIT, means_no_number, parse_number, simplified
from algorithms.tables.units import unit_of

HEAD_ROWS = 80
ROWS_JUDGED = 12
ABBREVIATION = 9
"""A caption this short, such as DL, could be a name, and marks limits only among assays."""
_LIMITS = (Describes.LIMIT, Describes.UPPER_LIMIT)
_CAPTIONED = (Describes.METHOD, Describes.LIMIT, Describes.UNIT)
_UNIT_CELL = re.compile(rf"{UNIT}|[(\[].*[)\]]|\w{{1,6}}/\w{{1,6}}|units?|单位")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]

    @cached_property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_rule(self) -> bool:
        return all(re.fullmatch(r"[-=_+: ]{2,}|```\w*|", cell) for cell in self.cells)

    @property
    def is_comment(self) -> bool:
        first, *others = filter(None, self.cells)
        return first.startswith(("#", "sep=")) and (first != "#" or not others)

    def has_words_in(self, columns: frozenset[int]) -> bool:
        """Whether it has words, and no numbers, where the data have numbers."""
        cells = [self.cells[at] for at in columns if self.cells[at]]
        return not any(map(parse_number, cells)) and not all(map(means_no_number, cells))


@dataclass(frozen=True)
class Header:
    line: int
    """-1 when the table has none."""
    names: tuple[str, ...]
    units: tuple[str, ...]
    limits: tuple[float | None, ...]
    data_from: int
    titles: int
    numeric: frozenset[int]


def find_header(name: str, rows: list[Row], options: ReadOptions) -> Header:
    """`rows` are the first filled rows, from the header row on if the options give it."""
    if not rows or (options.header_row and rows[0].line != options.header_row - 1):
        raise InputError(
            "Row {row} of '{name}' is empty. Choose another header row (--header-row).",
            row=options.header_row,
            name=name,
        )
    rows = [row for row in rows if not row.is_rule] or rows
    data = rows[len(rows) // 2 :][-ROWS_JUDGED - 2 :]
    columns = range(len(rows[0].cells))
    numeric = frozenset(at for at in columns if _mostly_numbers([row.cells[at] for row in data]))
    width = sorted(row.filled for row in data)[len(data) // 2]
    at = 0 if options.header_row is not None else _header_position(rows, width, numeric)
    row, blank = rows[at], ("",) * len(columns)
    if options.header_row == 0 or (options.header_row is None and _is_data(row, rows[at + 1 :], numeric)):
        return Header(-1, blank, blank, (None,) * len(blank), data_from=row.line, titles=at, numeric=numeric)
    names = tuple(" ".join(cell.split()) for cell in row.cells)
    above = _describing_above(rows[: at + 1], numeric)
    below = _describing_below(rows[at:], numeric, options)
    described = {kind: each.cells for kind, each in (*above, *below)}
    if label_of(row.cells) is Describes.ELEMENT or (lists_elements(row.cells, numeric) and names.count("") > 1):
        described.setdefault(Describes.ELEMENT, names)
    if not above and at and rows[at - 1].line == row.line - 1 and rows[at - 1].filled > 1:
        names = names if rows[at - 1].is_comment else _under_groups(names, rows[at - 1].cells)
        if Describes.ELEMENT in described and described[Describes.ELEMENT] == row.cells:
            described[Describes.ELEMENT] = names
    columns_described = describe_columns(described, names)
    return Header(
        line=row.line,
        names=columns_described.names,
        units=tuple(_as_unit(cell) for cell in described.get(Describes.UNIT, blank)),
        limits=columns_described.limits,
        data_from=(below[-1][1] if below else row).line + 1,
        titles=at - len(above),
        numeric=numeric,
    )


def _describing_above(rows: list[Row], numeric: frozenset[int]) -> list[tuple[Describes, Row]]:
    """The captioned rows right above the last one, which is the header."""
    found = []
    for row, lower in reversed(list(pairwise(rows))):
        kind = label_of(row.cells)
        if kind is None or row.line != lower.line - 1 or 2 * sum(bool(row.cells[at]) for at in numeric) < len(numeric):
            break
        found.append((kind, row))
    return found


def _describing_below(rows: list[Row], numeric: frozenset[int], options: ReadOptions) -> list[tuple[Describes, Row]]:
    """The rows between the first one, which is the header, and the data."""
    found: dict[Describes, Row] = {}
    for row in rows[1:]:
        kind = label_of(row.cells) if numeric else None
        # A class may be called DL or Method too, but then it comes again.
        if kind and sum(other.cells[0] == row.cells[0] != "" for other in rows[1:]) > 2:
            kind = None
        of_assays = bool(found) or any(lists_elements(each.cells, numeric) for each in rows[:4])
        holds_limits = kind in _LIMITS and (of_assays or len(next(filter(None, row.cells))) > ABBREVIATION)
        if not holds_limits and any(parse_number(row.cells[at]) for at in numeric):
            kind = None
        if options.units_row == "yes" and not found:
            kind = Describes.UNIT
        elif lists_elements(row.cells, numeric) and not lists_elements(rows[0].cells, numeric):
            kind = Describes.ELEMENT
        elif kind in (None, Describes.SAMPLE) and Describes.UNIT not in found and _is_units(row, numeric):
            kind = Describes.UNIT
        if kind is None or (kind in found and kind is not Describes.OTHER):
            break
        if kind is Describes.UNIT and options.units_row == "no":
            break
        found[kind] = row
    return sorted(found.items(), key=lambda item: item[1].line)


def _as_unit(cell: str) -> str:
    return "" if label_of((cell,)) or cell.lower() in ("x", "y", "z") else cell.strip("()[]-")


def _mostly_numbers(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell and not means_no_number(cell)]
    return 2 * sum(parse_number(cell) is not None for cell in present) > len(present)


def _header_position(rows: list[Row], width: int, numeric: frozenset[int]) -> int:
    start = _after_preamble(rows, width, numeric)
    for at, (row, below) in enumerate(pairwise(rows[start:]), start):
        first = next(filter(None, row.cells))
        heads_the_next = below.has_words_in(numeric) and not _are_known_units(below)
        lone = row.filled == 1 < width and (width > 2 or first == row.cells[0] or not numeric or heads_the_next)
        is_title = (
            lone
            or 2 * row.filled < width
            or (first.endswith((":", "：")) and not all(cell.endswith((":", "：")) for cell in row.cells[:2]))
            or (row.is_comment and (row.filled < width or heads_the_next or below.is_comment or not numeric))
            or (heads_the_next and len(set(row.cells) - {""}) < max(len(set(below.cells) - {""}), row.filled))
            or (heads_the_next and below.filled > row.filled)
        )
        # A certificate's captioned rows are left for the header below them to take in.
        is_title |= (
            bool(numeric)
            and label_of(row.cells) in _CAPTIONED
            and any(label_of(each.cells) is Describes.ELEMENT for each in rows[at + 1 : at + 6])
        )
        if not is_title or (numeric and label_of(row.cells) is Describes.ELEMENT and 2 * row.filled > width):
            return at
    return start


def _after_preamble(rows: list[Row], width: int, numeric: frozenset[int]) -> int:
    """A block of particulars, such as 'Project, X', ends at an empty line with a full row of words below it."""
    for at, (above, row) in enumerate(pairwise(rows[:-1]), start=1):
        if numeric and (label_of(above.cells) is Describes.ELEMENT or lists_elements(above.cells, numeric)):
            break
        if numeric and above.filled >= width and all(parse_number(above.cells[column]) for column in numeric):
            break
        if row.line > above.line + 1 and row.filled >= width:
            narrower = all(earlier.filled < row.filled for earlier in rows[:at])
            if (row.has_words_in(numeric) and not _are_known_units(row)) or (not numeric and narrower):
                return at
    return 0


def _is_data(row: Row, below: list[Row], numeric: frozenset[int]) -> bool:
    """A first row with numbers over the numbers, and only names that come again over the rest."""
    return bool(numeric) and all(
        not cell or bool(parse_number(cell) if at in numeric else any(other.cells[at] == cell for other in below))
        for at, cell in enumerate(row.cells)
    )


def _are_known_units(row: Row) -> bool:
    return 2 * sum(bool(_UNIT_CELL.fullmatch(simplified(cell)) or unit_of(cell)) for cell in row.cells) > row.filled


def _is_units(row: Row, numeric: frozenset[int]) -> bool:
    if not row.has_words_in(numeric):
        return set(row.cells) <= {"", "-"}
    return (
        _are_known_units(row) or sum(bool(row.cells[at]) and not means_no_number(row.cells[at]) for at in numeric) > 1
    )


def _under_groups(names: tuple[str, ...], groups: tuple[str, ...]) -> tuple[str, ...]:
    """In a header of two rows, the upper one fills the gaps and tells repeated names apart."""
    joined, group = [], ""
    for name, above in zip(names, groups, strict=True):
        group = above or group
        joined.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name or above)
    return tuple(joined)

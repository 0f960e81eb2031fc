"""Finding the table in a sheet: its header, its units, and the rows that are data."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.arrays import Indices
from algorithms.errors import InputError
from algorithms.io.sheet import Cells, Sheet
from algorithms.notices import Notice
from algorithms.phrases import counted, listed
from algorithms.tables.header import HEAD_ROWS, Header, Row, find_header
from algorithms.tables.numbers import parse_number
from algorithms.tables.options import ReadOptions

LAST_ROWS = 12
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average|summe|gesamt|合计|总计|平均值?):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Layout:
    columns: dict[str, Cells]
    units: Mapping[str, str]
    header_row: int
    notices: tuple[Notice, ...]


def find_table(name: str, sheet: Sheet, options: ReadOptions) -> Layout:
    if sheet.names is not None:
        return Layout(dict(zip(_distinct(sheet.names), sheet.columns, strict=True)), sheet.units, 0, ())
    filled = np.zeros(len(sheet.columns[0]), dtype=np.intp)
    for cells in sheet.columns:
        filled += cells.is_valid().to_numpy(zero_copy_only=False)
    lines = np.flatnonzero(filled)
    if not len(lines):
        raise InputError(f"'{name}' is empty.")
    start = max(0, (options.header_row or 1) - 1)
    header = find_header(name, _rows(sheet, lines[lines >= start][:HEAD_ROWS]), options)
    body = lines[lines >= header.data_from]
    asides = _asides(sheet, header, body, filled)
    body = body[~np.isin(body, asides)]
    if not len(body):
        raise InputError(f"'{name}' has a header but no rows of data below it.")
    names = _aligned_names(name, sheet, header, body)

    whole_run = body[-1] - body[0] + 1 == len(body)
    columns = [cells.slice(body[0], len(body)) if whole_run else cells.take(body) for cells in sheet.columns]
    used = [at for at, cells in enumerate(columns) if names[at] or cells.null_count < len(cells)]
    final = _distinct([names[at] for at in used])
    units = {column: unit for column, at in zip(final, used, strict=True) if (unit := header.units[at])}
    notices = _notices(name, sheet, header, asides, body, [names[at] for at in used], final)
    return Layout(dict(zip(final, (columns[at] for at in used), strict=True)), units, header.line + 1, notices)


def _rows(sheet: Sheet, lines: Indices) -> list[Row]:
    columns = [cells.take(lines).fill_null("").to_pylist() for cells in sheet.columns]
    return [Row(int(line), cells) for line, cells in zip(lines, zip(*columns, strict=True), strict=True)]


def _asides(sheet: Sheet, header: Header, body: Indices, filled: Indices) -> list[int]:
    """Lines among the data that are not data: repeated headers, rules, comments, totals and footnotes."""
    first_at = next((at for at, name in enumerate(header.names) if name), 0)
    first, width = sheet.columns[first_at], sum(map(bool, header.names))
    marked = pc.or_(pc.is_in(first, pa.array([header.names[first_at], "#"])), pc.starts_with(first, "# "))
    marked = pc.or_(marked, pc.or_(pc.starts_with(first, "--"), pc.starts_with(first, "==")))
    suspects = np.flatnonzero(marked.fill_null(False).to_numpy(zero_copy_only=False))
    asides = [
        row.line
        for row in _rows(sheet, suspects[np.isin(suspects, body)])
        if row.is_rule or (row.is_comment and row.filled < width) or (width > 1 and row.cells == header.names)
    ]
    last = _rows(sheet, body[1:][-LAST_ROWS:])
    footer: list[int] = []
    for row in reversed(last):
        text = next(filter(None, row.cells))
        at = row.cells.index(text)
        is_total = _SUMMARY.fullmatch(text) and width > 1 and pc.sum(pc.equal(sheet.columns[at], text)).as_py() == 1
        is_prose = row.filled == 1 < width and at == first_at and not parse_number(text)
        if is_total or (is_prose and (at in header.numeric or not filled[row.line - 1] or text.count(" ") > 2)):
            asides += [*footer, row.line]
        elif is_prose or row.line in asides:
            footer.append(row.line)
        else:
            break
    return sorted(set(asides))


def _aligned_names(name: str, sheet: Sheet, header: Header, body: Indices) -> tuple[str, ...]:
    """Refuse lines that run past the header, since their cells have probably shifted."""
    if sheet.lengths is None:
        return header.names
    lengths = sheet.lengths[body]
    width = int(sheet.lengths[header.line] if header.line >= 0 else np.bincount(lengths).argmax())
    overrun = np.zeros(len(body), dtype=bool)
    for cells in sheet.columns[width:]:
        overrun |= cells.is_valid().to_numpy(zero_copy_only=False)[body]
    if not overrun.any():
        return header.names
    if np.all(lengths == width + 1) and sheet.columns[0].take(body[:3]).to_pylist() == ["1", "2", "3"]:
        # R writes no header above its row names.
        return ("Row", *header.names[:-1])
    line = int(body[overrun][0])
    raise InputError(
        f"Line {line + 1} of '{name}' has {sheet.lengths[line]} cells, but the header has {width}. Put quotation "
        "marks round a value that holds the separator, or choose the separator and header row "
        "(--separator, --header-row)."
    )


def _distinct(names: list[str]) -> list[str]:
    taken = set(names)
    seen: Counter[str] = Counter()
    final = []
    for position, name in enumerate(names, start=1):
        base = candidate = name or f"Column {position}"
        seen[name or base] += 1
        while candidate in taken and (candidate != name or seen[base] > 1):
            candidate = f"{base} ({max(2, seen[base])})"
            seen[base] += candidate in taken
        taken.add(candidate)
        final.append(candidate)
    return final


def _notices(
    name: str,
    sheet: Sheet,
    header: Header,
    asides: list[int],
    body: Indices,
    names: list[str],
    final: list[str],
) -> tuple[Notice, ...]:
    texts = []
    if header.line < 0:
        texts.append(f"'{name}' has no header row, so its columns are numbered.")
    elif renamed := [f"'{new}'" for old, new in zip(names, final, strict=True) if old != new]:
        texts.append(f"Blank or repeated headers in '{name}' became {listed(renamed)}.")
    if header.titles:
        texts.append(f"Skipped {counted(header.titles, 'row')} above the table in '{name}'.")
    if any(header.units):
        texts.append(f"Read the row below the header of '{name}' as units.")
    if asides:
        rows = listed(line + 1 for line in asides)
        texts.append(f"Left out totals, notes or repeated headers in '{name}': line {rows}.")
    if sheet.lengths is not None and len(short := body[sheet.lengths[body] < len(names)]):
        texts.append(f"Line {listed((short + 1).tolist())} of '{name}' ends early; its last cells count as missing.")
    return tuple(map(Notice, texts))

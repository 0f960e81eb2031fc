"""Finding the table in a sheet: its header, its units, and the rows that are data."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from algorithms.arrays import Indices
from algorithms.errors import InputError
from algorithms.io.sheets.sheet import Cells, Sheet
from algorithms.messages import plural
from algorithms.notices import Notice, note, warning
from algorithms.phrases import listed, quoted
from algorithms.tables.options import ReadOptions, Role
from algorithms.tables.reading.asides import filled_cells, find_asides, rows_of
from algorithms.tables.reading.cells import RawColumn
from algorithms.tables.reading.certificates import Describes, label_of, limits_in
from algorithms.tables.reading.header import HEAD_ROWS, Header, find_header
from algorithms.tables.roles import role_by_name
from algorithms.tables.units import split_unit, symbol_of

_REMARKS = re.compile("remark|comment|note|descr|flag|备注|说明", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class FoundTable:
    columns: list[RawColumn]
    header_row: int
    notices: tuple[Notice, ...] = ()


def find_table(name: str, sheet: Sheet, options: ReadOptions) -> FoundTable:
    if sheet.names is not None:
        columns = [
            RawColumn(
                final,
                cells,
                unit=_unit(given, sheet.units.get(given, "")),
                typed=given in sheet.typed,
                order=sheet.orders.get(given, ()),
            )
            for final, given, cells in zip(_distinct(sheet.names), sheet.names, sheet.columns, strict=True)
        ]
        return FoundTable(columns, header_row=0)
    filled = np.zeros(len(sheet.columns[0]), dtype=np.intp)
    for cells in sheet.columns:
        filled += filled_cells(cells)
    lines = np.flatnonzero(filled)
    if not len(lines):
        raise InputError("'{name}' is empty.", name=name)
    start = max(0, (options.header_row or 1) - 1)
    header = find_header(name, rows_of(sheet, lines[lines >= start][:HEAD_ROWS]), options)
    body = lines[lines >= header.data_from]
    asides = find_asides(sheet, header, body, filled)
    body = body[~np.isin(body, asides)]
    header = _aligned(name, sheet, _with_footer_limits(sheet, header, asides), body)
    used = [at for at, cells in enumerate(sheet.columns) if header.names[at] or filled_cells(cells)[body].any()]
    final = dict(zip(used, _distinct([header.names[at] for at in used]), strict=True))
    notices = list(_notices(name, sheet=sheet, header=header, asides=asides, body=body, final=final))
    cells = {at: _taken(sheet.columns[at], body) for at in used}

    kept = np.ones(len(body), dtype=bool)
    for at in _block_columns(header, cells) if options.fill_down else ():
        # A name alone on its line heads its block, and is no sample.
        kept &= ~(filled_cells(cells[at]) & (filled[body] == 1))
        cells[at] = pc.fill_null_forward(cells[at])
        notices.append(
            note("In '{column}' of '{name}', a name holds for the blank cells below it.", column=final[at], name=name)
        )
    if (hidden := np.isin(body, sheet.hidden)).any():
        notices.append(_hidden_notice(name, body[hidden], options))
        kept &= ~hidden if options.hidden_rows == "skip" else True
    if not kept.any():
        raise InputError("'{name}' has a header but no rows of data below it.", name=name)
    columns = [
        RawColumn(
            final[at],
            _taken(cells[at], np.flatnonzero(kept)),
            unit=_unit(header.names[at], header.units[at]),
            limit=header.limits[at],
        )
        for at in used
    ]
    return FoundTable(columns, header.line + 1, tuple(notices))


def _unit(name: str, stated: str) -> str:
    return symbol_of(stated) or split_unit(name)[1]


def _taken(cells: Cells, lines: Indices) -> Cells:
    whole_run = len(lines) and lines[-1] - lines[0] + 1 == len(lines)
    return cells.slice(lines[0], len(lines)) if whole_run else cells.take(lines)


def _with_footer_limits(sheet: Sheet, header: Header, asides: list[int]) -> Header:
    for row in rows_of(sheet, np.array(asides[-HEAD_ROWS:], dtype=np.intp)):
        if label_of(row.cells) is Describes.LIMIT:
            return replace(header, limits=limits_in(row.cells))
    return header


def _block_columns(header: Header, columns: dict[int, Cells]) -> Iterator[int]:
    """Columns whose names stand once, at the head of their blocks: a well's, or any name left of the numbers."""
    leading = True
    for at, cells in columns.items():
        is_well = role_by_name(header.names[at]) is Role.WELL
        numbers_the_rows = at == min(columns) and not cells.null_count
        leading &= is_well or numbers_the_rows or at not in header.numeric
        if not len(cells) or not cells[0].is_valid or len(columns) == 1 or 2 * cells.null_count < len(cells):
            continue
        names = cells.drop_null()
        once = len(names.unique()) == len(names)
        if is_well or (leading and once and len(names) > 1 and not _REMARKS.search(header.names[at])):
            yield at


def _aligned(name: str, sheet: Sheet, header: Header, body: Indices) -> Header:
    """Refuse lines that run past the header, since their cells have probably shifted."""
    if sheet.lengths is None or not len(body):
        return header
    lengths = sheet.lengths[body]
    width = int(sheet.lengths[header.line] if header.line >= 0 else np.bincount(lengths).argmax())
    overrun = np.zeros(len(body), dtype=bool)
    for cells in sheet.columns[width:]:
        overrun |= filled_cells(cells)[body]
    if not overrun.any():
        return header
    if np.all(lengths == width + 1) and _are_row_names(sheet.columns[0].take(body), sheet.found.get("separator")):
        return replace(header, names=("Row", *header.names[:-1]), units=("", *header.units[:-1]))
    line = int(body[overrun][0])
    raise InputError(
        "Line {line} of '{name}' has {cells} cells, but the header has {width}. Put quotation marks round a value "
        "that holds the separator, or choose the separator and header row (--separator, --header-row).",
        line=line + 1,
        name=name,
        cells=int(sheet.lengths[line]),
        width=width,
    )


def _are_row_names(cells: Cells, separator: str | None) -> bool:
    """R writes no header above its row names. Between commas, the extra cell may be a decimal comma's instead."""
    if separator == ",":
        return bool(cells[:3].to_pylist() == ["1", "2", "3"])
    return len(cells.unique()) == len(cells)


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
    name: str, sheet: Sheet, header: Header, asides: list[int], body: Indices, final: dict[int, str]
) -> Iterator[Notice]:
    if header.line < 0:
        yield note("'{name}' has no header row, so its columns are numbered.", name=name)
    elif renamed := [new for at, new in final.items() if header.names[at] != new]:
        yield note("Blank or repeated headers in '{name}' became {names}.", name=name, names=quoted(renamed))
    if header.titles:
        yield note(
            plural(
                "Skipped {count} row above the table in '{name}'.",
                "Skipped {count} rows above the table in '{name}'.",
                header.titles,
                name=name,
            )
        )
    if any(header.limits):
        yield note("Took the detection limits of '{name}' from its row of limits.", name=name)
    if any(header.units):
        yield note("Took the units of '{name}' from its row of units.", name=name)
    if asides:
        yield note(
            "Left out summaries, notes or repeated headers in '{name}': line {lines}.",
            name=name,
            lines=listed(line + 1 for line in asides),
        )
    if sheet.lengths is not None and len(short := body[sheet.lengths[body] < len(final)]):
        yield note(
            "Line {lines} of '{name}' ends early; its last cells count as missing.",
            lines=listed((short + 1).tolist()),
            name=name,
        )


def _hidden_notice(name: str, lines: Indices, options: ReadOptions) -> Notice:
    rows = listed((lines + 1).tolist(), 10)
    if options.hidden_rows == "skip":
        return note("Left out the hidden rows of '{name}': {rows}.", name=name, rows=rows)
    return warning(
        plural(
            "{count} row of '{name}' is hidden in the sheet: {rows}. Does it belong? "
            "It is used unless you skip it in the import options (--hidden-rows).",
            "{count:,} rows of '{name}' are hidden in the sheet: {rows}. Do they belong? "
            "They are used unless you skip them in the import options (--hidden-rows).",
            len(lines),
            name=name,
            rows=rows,
        )
    )

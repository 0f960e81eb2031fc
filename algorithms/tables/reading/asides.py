"""Lines among the data that are not data: repeated headers, rules, comments, summaries and footnotes."""

import re

import numpy as np
import pyarrow.compute as pc

from algorithms.arrays import Flags, Indices
from algorithms.io.sheets.sheet import Cells, Sheet
from algorithms.tables.reading.header import Header, Row
from algorithms.tables.reading.numbers import parse_number

LAST_ROWS = 20
MOST_FOOTNOTES = 20_000
CAPTION_COLUMNS = 4
_TOTAL = r"(grand )?(totals?|sum|mean|average|summe|gesamt)|合计|总计|平均值?|均值"
_SUBTOTAL = r"sub-? ?totals?|小计"
_STATISTIC = (
    r"min(imum)?|max(imum)?|avg|median|mode|range|count|n|sd|s\.d|std|(std?|standard)\.? ?(dev(iation)?|err(or)?)"
    r"(\.[sp])?|var(iance)?|r?sd ?%?|cv|skew(ness)?|kurtosis|geomean|[qp][0-9]+|[0-9]+(%|th percentile)"
    r"|(lower )?detection limit|mdl|lod|最[大小]值?|中位数|标准偏?差|方差|变异系数|样品?数|检出限"
)
_CAPTION = rf"^({_TOTAL}|{_SUBTOTAL}|{_STATISTIC}|.+ (total|average|mean))[.:：]?$"


def rows_of(sheet: Sheet, lines: Indices) -> list[Row]:
    columns = [cells.take(lines).fill_null("").to_pylist() for cells in sheet.columns]
    return [Row(int(line), cells) for line, cells in zip(lines, zip(*columns, strict=True), strict=True)]


def filled_cells(cells: Cells) -> Flags:
    return np.asarray(cells.is_valid().to_numpy(zero_copy_only=False))


def find_asides(sheet: Sheet, header: Header, body: Indices, filled: Indices) -> list[int]:
    """`body` are the lines below the header; `filled` counts the cells on every line."""
    first_at = next((at for at, name in enumerate(header.names) if name), 0)
    first, width = sheet.columns[first_at], sum(map(bool, header.names))
    written = rows_of(sheet, np.array([header.line]))[0].cells if header.line >= 0 else header.names
    marked = pc.equal(first, written[first_at])
    for start in ("#", "--", "==", "```"):
        marked = pc.or_(marked, pc.starts_with(first, start))
    suspects = np.flatnonzero(marked.fill_null(False).to_numpy(zero_copy_only=False))
    asides = {
        row.line
        for row in rows_of(sheet, suspects[np.isin(suspects, body)])
        if row.is_rule
        or (row.cells[first_at].split(" ")[0] == "#" and row.is_comment and row.filled < width)
        or (width > 1 and row.cells == written)
    }
    if width > 1:
        asides.update(_summaries(sheet, header, body))
    footer: list[int] = []
    # A list of references may be far longer than any other footer.
    lone = int(np.argmax(filled[body][::-1] > 1)) if len(body) else 0
    last = rows_of(sheet, body[1:][-LAST_ROWS - min(lone, MOST_FOOTNOTES) :])
    for row in reversed(last):
        text = next(filter(None, row.cells))
        at = row.cells.index(text)
        is_prose = row.filled == 1 < width and at == first_at and not parse_number(text)
        is_summary = width > 1 and _closes_the_table(sheet.columns[at], text, last)
        if is_summary or (is_prose and (at in header.numeric or not filled[row.line - 1] or text.count(" ") > 2)):
            asides.update([*footer, row.line])
            footer.clear()
        elif is_prose or row.line in asides:
            footer.append(row.line)
        else:
            break
    return sorted(asides)


def _closes_the_table(column: Cells, caption: str, last: list[Row]) -> bool:
    """A total that comes once. Max or N may be a name, so such a word counts only beside another."""
    if not re.match(_CAPTION, caption, re.IGNORECASE) or pc.sum(pc.equal(column, caption)).as_py() > 1:
        return False
    if re.fullmatch(f"({_TOTAL}|{_SUBTOTAL})[.:：]?", caption, re.IGNORECASE):
        return True
    captions = {next(filter(None, row.cells)) for row in last}
    words = [text for text in captions if re.match(_CAPTION, text, re.IGNORECASE) and not re.search("[0-9]", text)]
    return len(words) > 1


def _summaries(sheet: Sheet, header: Header, body: Indices) -> list[int]:
    """Captioned rows anywhere, if the caption stands among numbers or the row lacks what every sample has."""
    named = [at for at, name in enumerate(header.names) if name]
    found = []
    for at in named[:CAPTION_COLUMNS]:
        cells = sheet.columns[at]
        lines = _captioned_lines(cells, at in header.numeric)
        lines = lines[np.isin(lines, body)]
        if not 0 < len(lines) < len(body):
            continue
        worded = [row for row in rows_of(sheet, lines[:10_000]) if not re.search("^.?[0-9]", row.cells[at])]
        samples = body[~np.isin(body, lines)]
        always = [
            other
            for other in named
            if (other not in header.numeric or other in named[:CAPTION_COLUMNS])
            and not filled_cells(sheet.columns[other])[lines].any()
            and filled_cells(sheet.columns[other])[samples].all()
        ]
        for row in worded:
            among_numbers = at == named[0] and at in header.numeric and len(row.cells[at]) > 1
            if always or among_numbers or re.fullmatch(_SUBTOTAL, row.cells[at], re.IGNORECASE):
                found.append(row.line)
    return found


def _captioned_lines(cells: Cells, numeric: bool) -> Indices:
    """The pattern is slow, so it sees only the distinct words of a column. In sorted text, words follow digits."""
    words = cells.filter(pc.or_(pc.greater(cells, "9:"), pc.ends_with(cells, "%"))) if numeric else cells
    distinct = words.unique()
    captions = distinct.filter(pc.match_substring_regex(distinct, _CAPTION, ignore_case=True))
    if not len(captions):
        return np.zeros(0, dtype=np.intp)
    return np.flatnonzero(pc.is_in(cells, captions).to_numpy(zero_copy_only=False))

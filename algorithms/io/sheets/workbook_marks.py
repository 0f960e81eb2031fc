"""What a workbook says of its cells besides their values, which is all that the cell reader gives."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from xml.parsers import expat

from defusedxml import ElementTree

from algorithms.io.sheets.workbook_extent import column_number, pieces_of, repeats
from algorithms.progress import Progress

Cell = tuple[int, int]
"""Row and column, from 0."""

_BUILT_IN_PERCENT = {"9": "0%", "10": "0.00%"}
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row\b(?=[^>]* hidden=["'](?:1|true))[^>]* r=["'](\d+)""")
_CELL = re.compile(rb"""<(?:\w+:)?c(?=[^>]* r=["']([A-Z]+)(\d+))( [^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)""", re.DOTALL)
_MERGE = re.compile(rb"""mergeCell\s[^>]*?ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})""")
_STYLE = re.compile(rb""" s=["'](\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ERROR = re.compile(rb""" t=["']e["']""")
_TEXT_RESULT = re.compile(rb""" t=["']str["']""")
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)")


@dataclass
class Marks:
    hidden_rows: list[int] = field(default_factory=list)
    percentages: list[Cell] = field(default_factory=list)
    """Cells that hold 0.12 and show 12 %."""
    errors: list[Cell] = field(default_factory=list)
    uncalculated: list[Cell] = field(default_factory=list)
    """Formulas with no stored result."""
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    """First and last cell."""


def marks_of(path: Path, sheet: str, progress: Progress) -> Marks:
    if not zipfile.is_zipfile(path):
        return _old_excel_marks(path, sheet)
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _OpenDocumentMarks(sheet).read(pieces_of(archive, "content.xml", progress))
        return _excel_marks(archive, sheet, progress)


def _shows_percent(number_format: str) -> bool:
    """A quoted or escaped sign is only a label, and does not multiply."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def _excel_marks(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> Marks:
    members = {name.lower(): name for name in archive.namelist()}
    marks = Marks()
    if "xl/workbook.xml" not in members:
        return marks
    book = ElementTree.fromstring(archive.read(members["xl/workbook.xml"]))
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for key, value in entry.attrib.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read(members["xl/_rels/workbook.xml.rels"]))
    target = next(each.get("Target") for each in links if each.get("Id") == link)
    member = members[str(PurePosixPath("/xl", target)).lstrip("/").lower()]
    percent = _percent_styles(archive.read(members["xl/styles.xml"])) if "xl/styles.xml" in members else set()
    zeros: list[Cell] = []
    calculated = False
    for rows in _whole_rows(pieces_of(archive, member, progress)):
        if b"hidden" in rows:
            marks.hidden_rows += (int(number) - 1 for number in _HIDDEN_ROW.findall(rows))
        if b"mergeCell" in rows:
            marks.merges += ((_cell(*ends[:2]), _cell(*ends[2:])) for ends in _MERGE.findall(rows))
        # Most stretches of a sheet of numbers hold no "f" at all, which is far quicker to find out.
        has_formula = b"f" in rows and _FORMULA.search(rows)
        if not (has_formula or _ERROR.search(rows) or (percent and percent & set(_STYLE.findall(rows)))):
            continue
        for letters, number, attributes, content in _CELL.findall(rows):
            cell, value = _cell(letters, number), _VALUE.findall(content)
            if value and percent.intersection(_STYLE.findall(attributes)):
                marks.percentages.append(cell)
            if _ERROR.search(attributes):
                marks.errors.append(cell)
            elif _FORMULA.search(content):
                if value == [b"0"]:
                    zeros.append(cell)
                elif value or _TEXT_RESULT.search(attributes):
                    calculated = True
                else:
                    marks.uncalculated.append(cell)
    # Some libraries store 0 for every formula, and ask the spreadsheet to calculate on opening.
    if not calculated and book.find(".//{*}calcPr[@fullCalcOnLoad='1']") is not None:
        marks.uncalculated += zeros
    return marks


def _cell(letters: bytes, number: bytes) -> Cell:
    return int(number) - 1, column_number(letters) - 1


def _percent_styles(content: bytes) -> set[bytes]:
    styles = ElementTree.fromstring(content)
    own = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    formats = {**_BUILT_IN_PERCENT, **own}
    used = (formats.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number for number, code in enumerate(used) if _shows_percent(code)}


def _whole_rows(pieces: Iterator[bytes]) -> Iterator[bytes]:
    waiting: list[bytes] = []
    for piece in pieces:
        rows, end, rest = piece.rpartition(b"row>")
        if end:
            yield b"".join([*waiting, rows, end])
            waiting.clear()
        waiting.append(rest)
    yield b"".join(waiting)


def _old_excel_marks(path: Path, name: str) -> Marks:
    import xlrd

    with xlrd.open_workbook(path, formatting_info=True, on_demand=True, logfile=io.StringIO()) as book:
        sheet = book.sheet_by_name(name)
        formats = {key: each.format_str for key, each in book.format_map.items()}
        percent = {at for at, style in enumerate(book.xf_list) if _shows_percent(formats.get(style.format_key) or "")}
        marks = Marks(hidden_rows=sorted(row for row, info in sheet.rowinfo_map.items() if info.hidden))
        marks.merges = [((top, left), (below - 1, past - 1)) for top, below, left, past in sheet.merged_cells]
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind == xlrd.XL_CELL_ERROR:
                    marks.errors.append((row, column))
                elif percent and kind == xlrd.XL_CELL_NUMBER and sheet.cell_xf_index(row, column) in percent:
                    marks.percentages.append((row, column))
    return marks


class _OpenDocumentMarks:
    def __init__(self, sheet: str) -> None:
        self.sheet, self.marks = sheet, Marks()
        self.inside = self.hidden = False
        self.rows, self.column = range(0), 0

    def read(self, pieces: Iterator[bytes]) -> Marks:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        for piece in pieces:
            parser.Parse(piece)
        return self.marks

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.inside, self.rows = attributes.get("table:name") == self.sheet, range(0)
        elif self.inside and tag == "table:table-row":
            self.rows = range(self.rows.stop, self.rows.stop + repeats(attributes, "table:number-rows-repeated"))
            self.column, self.hidden = 0, attributes.get("table:visibility") in ("collapse", "filter")
        elif self.inside and tag.endswith("table-cell"):
            columns = range(self.column, self.column + repeats(attributes, "table:number-columns-repeated"))
            self.column = columns.stop
            self._mark(columns, attributes)

    def _mark(self, columns: range, attributes: dict[str, str]) -> None:
        marks, kind, first = self.marks, attributes.get("office:value-type"), (self.rows.start, columns.start)
        if kind is None:
            if "table:formula" in attributes:
                marks.uncalculated.append(first)
            return
        if self.hidden:
            marks.hidden_rows += self.rows
            self.hidden = False
        if attributes.get("calcext:value-type") == "error":
            marks.errors += ((row, column) for row in self.rows for column in columns)
        elif kind == "percentage":
            marks.percentages += ((row, column) for row in self.rows for column in columns)
        down, across = (repeats(attributes, f"table:number-{side}-spanned") for side in ("rows", "columns"))
        if down > 1:
            marks.merges.append((first, (first[0] + down - 1, first[1] + across - 1)))

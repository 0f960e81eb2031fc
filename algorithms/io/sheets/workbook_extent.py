"""Measuring a workbook before it is read: the reader lays out every cell up to the farthest, however small the file."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from algorithms.io.limits import check_shape, check_size
from algorithms.messages import tr
from algorithms.progress import Progress

MOST_SHEET_CELLS = 30_000_000
SCAN_BYTES = 100_000
"""A search holds the interpreter lock, which the window needs many times a frame."""
# Cells that hold something; one that is only formatted closes its tag at once.
_WIDE_CELL = re.compile(rb""" r=["']([A-Z]{2,7})\d+["'][^>/]*>""")
_DEEP_CELL = re.compile(rb""" r=["'][A-Z]+(\d{4,12})["'][^>/]*>""")
_FAR_CELL = re.compile(rb"""r=["'][A-Z](?:[A-Z]|\d{7})""")


def check_extent(path: Path, progress: Progress) -> None:
    stored = path.stat().st_size
    check_size(path.name, stored, [stored])
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        check_size(path.name, stored, (member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            if member.lower() == "content.xml":
                _OpenDocumentExtent(path.name).check(pieces_of(archive, member, progress))
            elif member.lower().endswith(".xml") and _has_far_cell(pieces_of(archive, member, progress)):
                _check_excel_sheet(path.name, pieces_of(archive, member, progress))


def pieces_of(archive: zipfile.ZipFile, member: str, progress: Progress) -> Iterator[bytes]:
    phrase = tr("Reading {name}", name=Path(archive.filename or "").name)
    with archive.open(member) as stream:
        while piece := stream.read(SCAN_BYTES):
            progress(0, phrase)
            yield piece


def _overlapping(chunks: Iterator[bytes]) -> Iterator[bytes]:
    tail = b""
    for chunk in chunks:
        yield tail + chunk
        tail = chunk[-200:]


def _has_far_cell(chunks: Iterator[bytes]) -> bool:
    """A sheet within column Z and row 999,999 cannot pass the limit, and need not be measured."""
    return any(map(_FAR_CELL.search, _overlapping(chunks)))


def _check_excel_sheet(name: str, chunks: Iterator[bytes]) -> None:
    rows, columns = 1, 26
    for piece in _overlapping(chunks):
        rows = max([rows, *map(int, set(_DEEP_CELL.findall(piece)))])
        columns = max([columns, *map(column_number, set(_WIDE_CELL.findall(piece)))])
        check_shape(name, rows, columns, MOST_SHEET_CELLS)


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))


class _OpenDocumentExtent:
    """Rows and cells may stand for many copies of themselves; only those that hold a value count."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.row = self.column = self.width = 0

    def check(self, chunks: Iterator[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        for chunk in chunks:
            parser.Parse(chunk)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("table-cell"):
            self.column += repeats(attributes, "table:number-columns-repeated")
            if "office:value-type" in attributes:
                self.width = max(self.width, self.column)
                check_shape(self.name, self.row, self.width, MOST_SHEET_CELLS)
        elif tag == "table:table-row":
            self.row += repeats(attributes, "table:number-rows-repeated")
            self.column = 0
        elif tag == "table:table":
            self.row = self.width = 0


def repeats(attributes: dict[str, str], name: str) -> int:
    text = attributes.get(name, "")
    return int(text[:18]) if text.isdecimal() else 1

"""Measuring a workbook before it is read: the reader lays out every cell up to the farthest, however small the file."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from algorithms.io.sheet import check_shape, check_size
from algorithms.progress import Progress

MOST_SHEET_CELLS = 30_000_000
SCAN_BYTES = 20_000
"""A search holds the interpreter lock, which the window needs many times a frame."""
# Cells that hold something; one that is only formatted closes its tag at once.
_WIDE_CELL = re.compile(rb""" r=["']([A-Z]{2,7})\d+["'][^>/]*>""")
_DEEP_CELL = re.compile(rb""" r=["'][A-Z]+(\d{4,12})["'][^>/]*>""")


def check_extent(path: Path, progress: Progress) -> None:
    stored = path.stat().st_size
    check_size(path.name, stored, [stored])
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        check_size(path.name, stored, (member.file_size for member in archive.infolist()))

        def chunks(member: str) -> Iterator[bytes]:
            with archive.open(member) as stream:
                while chunk := stream.read(SCAN_BYTES):
                    progress(0, f"Reading {path.name}")
                    yield chunk

        for member in archive.namelist():
            if member.lower() == "content.xml":
                _OpenDocumentExtent(path.name).check(chunks(member))
            elif member.lower().endswith(".xml"):
                _check_excel_sheet(path.name, chunks(member))


def _check_excel_sheet(name: str, chunks: Iterator[bytes]) -> None:
    rows, columns, tail = 1, 26, b""
    for chunk in chunks:
        piece, tail = tail + chunk, chunk[-200:]
        rows = max([rows, *map(int, set(_DEEP_CELL.findall(piece)))])
        columns = max([columns, *map(_column_number, set(_WIDE_CELL.findall(piece)))])
        check_shape(name, rows, columns, MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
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
            self.column += _count(attributes.get("table:number-columns-repeated"))
            if "office:value-type" in attributes:
                self.width = max(self.width, self.column)
                check_shape(self.name, self.row, self.width, MOST_SHEET_CELLS)
        elif tag == "table:table-row":
            self.row += _count(attributes.get("table:number-rows-repeated"))
            self.column = 0
        elif tag == "table:table":
            self.row = self.width = 0


def _count(text: str | None) -> int:
    return int(text[:18]) if text and text.isdecimal() else 1

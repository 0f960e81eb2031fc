"""Tables that programs export as a web page or as Excel 2003 XML, often under the ending .xls."""

from html.parser import HTMLParser
from itertools import zip_longest

import pyarrow as pa

from algorithms.errors import InputError
from algorithms.io.limits import MOST_COLUMNS, check_shape
from algorithms.io.sheets.sheet import Sheet, text_cells
from algorithms.messages import tr
from algorithms.progress import Progress

Attributes = list[tuple[str, str | None]]


def read_markup(name: str, text: list[str], progress: Progress) -> Sheet:
    """The table with the most cells."""
    parser = _Tables(name)
    for done, piece in enumerate(text):
        progress(done / len(text), tr("Reading {name}", name=name))
        parser.feed(piece)
    rows = max(parser.tables, key=lambda table: sum(map(len, table)), default=[])
    if not any(rows):
        raise InputError("'{name}' is a web page or XML that holds no table. Export it as .xlsx or .csv.", name=name)
    check_shape(name, len(rows), max(map(len, rows)))
    return Sheet([text_cells(pa.array(cells, pa.string())) for cells in zip_longest(*rows)])


class _Tables(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.tables: list[list[list[str]]] = [[]]
        self._column: int | None = None
        self._merged_to: dict[int, int] = {}
        """For a cell that is merged down its column, the row after its last."""

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        tag, rows = tag.removeprefix("ss:"), self.tables[-1]
        if tag == "table":
            self.tables.append([])
            self._column, self._merged_to = None, {}
        elif tag in ("tr", "row"):
            rows.append([])
            self._column = None
            self._repeat_merged()
        elif tag in ("td", "th", "cell") and rows:
            self._open_cell({key: int(value[:9]) for key, value in attrs if value and value.isdecimal()})
        elif tag == "br":
            self.handle_data(" ")
        elif tag == "comment":
            self._column = None

    def handle_endtag(self, tag: str) -> None:
        if tag.removeprefix("ss:") in ("td", "th", "cell", "table"):
            self._column = None

    def handle_data(self, data: str) -> None:
        if self._column is not None:
            self.tables[-1][-1][self._column] += data

    def _open_cell(self, counts: dict[str, int]) -> None:
        rows = self.tables[-1]
        row = rows[-1]
        self._column = max(len(row), min(counts.get("ss:index", 1), MOST_COLUMNS + 1) - 1)
        end = self._column + max(1, counts.get("colspan", counts.get("ss:mergeacross", 0) + 1))
        check_shape(self.name, len(rows), end)
        row += [""] * (end - len(row))
        self._merged_to[self._column] = len(rows) + counts.get("rowspan", counts.get("ss:mergedown", 0) + 1)
        self._repeat_merged()

    def _repeat_merged(self) -> None:
        rows = self.tables[-1]
        while len(rows) > 1 and self._merged_to.get(at := len(rows[-1]), 0) > len(rows):
            rows[-1].append("".join(rows[-2][at : at + 1]))

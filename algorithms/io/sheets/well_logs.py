"""The curves of a LAS well log, versions 1.2 to 3.0.

lasio reads the header lines only. It pours the data into rows whatever their length, so a value could land under
another curve; here every row must add up.
"""

import csv
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lasio.reader import read_header_line

from algorithms.errors import InputError
from algorithms.io.limits import check_shape
from algorithms.io.sheets.sheet import Cells, Sheet, named_sheet, text_cells
from algorithms.messages import tr
from algorithms.notices import note
from algorithms.phrases import quoted
from algorithms.progress import Progress

_DELIMITERS = {"COMMA": ",", "TAB": "\t"}
_WORD = re.compile(r"""\"[^"]*"|'[^']*'(?!\S)|\S+""")
_STAMP = re.compile(r"(?<!\S)\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4} +\d\d?:\d\d\S*(?: [AP]M\b)?|" + _WORD.pattern)
_RUN_ON_MINUS = re.compile(r"(?<!\S)-?[\d.]+(-\d*\.\d+)+(?!\S)")
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?$"
_NO_VALUE = r"^(\(null\)?|-?1\.#(INF|IND|QNAN|IO)0*|\*+)$"


@dataclass(frozen=True)
class _Section:
    title: str
    lines: Cells
    """Without blank lines and comments."""
    numbers: Any
    """Each line's number in the file."""

    @property
    def name(self) -> str:
        return re.split(r"[\s|]", self.title)[0]

    @property
    def is_data(self) -> bool:
        name = self.name.lower()
        return bool(re.fullmatch(r"a|asc.*|.*_data([\[_].*)?", name)) or ("|" in self.title and "_para" not in name)

    @property
    def is_definition(self) -> bool:
        return bool(re.fullmatch(r"c|curves?|curve_i.*|.*_definition([\[_].*)?", self.name.lower()))


@dataclass
class _Header:
    items: dict[str, str] = field(default_factory=dict)

    @property
    def wrapped(self) -> bool:
        return self.items.get("WRAP", "").upper().startswith("Y")

    @property
    def delimiter(self) -> str | None:
        return _DELIMITERS.get(self.items.get("DLM", "").upper())


def read_well_log(name: str, text: list[str], wanted: str | None, progress: Progress) -> Sheet:
    """The curves, after a column that names the well. Of several data sections, the wanted one or else the log."""
    sections = _sections(text)
    progress(0.3, tr("Reading {name}", name=name))
    header, tables = _header(sections), _tables(sections)
    if not tables:
        raise InputError("'{name}' is no LAS log with data: it needs curves (~C) and values (~A).", name=name)
    chosen = named_sheet(name, wanted, list(tables)) if wanted else max(tables, key=lambda key: _rank(tables[key][1]))
    definition, data = tables[chosen]
    curves = _curves(definition, data, header)
    values = _wrapped(name, data, len(curves)) if header.wrapped else _rows(name, data, len(curves), header.delimiter)
    rows = len(values) // len(curves)
    check_shape(name, rows, len(curves))
    columns = []
    for at in range(len(curves)):
        progress(0.5 + 0.5 * at / len(curves), tr("Reading {name}", name=name))
        cells = text_cells(values.take(np.arange(at, len(values), len(curves))))
        # The depth may pass through the null value.
        columns.append(_without_nulls(cells, header.items.get("NULL")) if at else cells)
    well = header.items.get("WELL") or header.items.get("UWI") or name.rsplit(".", 1)[0]
    others = note(
        "Read section '{section}' of '{name}', which also has {others} (--sheet).",
        section=chosen,
        name=name,
        others=quoted(key for key in tables if key != chosen),
    )
    return Sheet(
        [pa.repeat(pa.scalar(well, pa.string()), rows), *columns],
        names=["Well", *(mnemonic for mnemonic, _ in curves)],
        units={mnemonic: unit for mnemonic, unit in reversed(curves) if unit.strip("_-")},
        found={"sheet": chosen, "sheets": tuple(tables)} if len(tables) > 1 else {},
        notices=(others,) if len(tables) > 1 else (),
    )


def _sections(text: list[str]) -> list[_Section]:
    whole = "".join(text).replace("\r\n", "\n").replace("\r", "\n").replace("\x1a", "")
    lines = pc.split_pattern(pa.array([whole]), "\n").flatten()
    trimmed = pc.utf8_trim_whitespace(lines)
    filled = pc.and_not(pc.not_equal(trimmed, ""), pc.starts_with(trimmed, "#")).to_numpy(zero_copy_only=False)
    starts = pc.indices_nonzero(pc.starts_with(trimmed, "~")).to_pylist()
    sections = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        kept = start + 1 + np.flatnonzero(filled[start + 1 : end])
        sections.append(_Section(trimmed[start].as_py()[1:].strip(), lines.take(kept), kept + 1))
    return sections


def _item(line: str, section: str) -> dict[str, str] | None:
    try:
        item: dict[str, str] = read_header_line(line.strip()[:1000], section_name=section)
    except AttributeError:  # lasio's way to say that no pattern fits.
        return None
    return item


def _header(sections: list[_Section]) -> _Header:
    header = _Header()
    for section in (each for each in sections if each.name.upper().startswith(("V", "W")) and not each.is_data):
        for item in filter(None, (_item(line, "Well") for line in section.lines.to_pylist())):
            name, value = item["name"].upper(), item["value"]
            if name in ("WELL", "UWI") and header.items.get("VERS", "").startswith("1"):
                # Version 1.2 has the value after the colon.
                value = item["descr"] or value
            header.items.setdefault(name, value or item["unit"] if name in ("NULL", "WRAP", "DLM") else value)
    return header


def _curves(definition: _Section | None, data: _Section, header: _Header) -> list[tuple[str, str]]:
    """Names and units. Where the list of curves does not fit the values but the ~A line does, that line names them."""
    listed = [_curve(line) for line in definition.lines.to_pylist()] if definition else []
    headings, width = data.title.split()[1:], len(data.lines[0].as_py().split())
    if listed and (len(listed) == width or len(headings) != width or header.wrapped or header.delimiter):
        return listed
    return [(heading, dict(listed).get(heading, "")) for heading in headings]


def _curve(line: str) -> tuple[str, str]:
    """The name and unit. Every line is a curve, however it is written, so that the rest keep their places."""
    item = _item(line, "Curves") if "." in line.split(":")[0] else None
    return (item["name"], item["unit"].strip("[]()")) if item else (line.split()[0].rstrip(":"), "")


def _tables(sections: list[_Section]) -> dict[str, tuple[_Section | None, _Section]]:
    """Each data section that has values, with the definition that it names or else the one before it."""
    definitions = [each for each in sections if each.is_definition and len(each.lines)]
    tables: dict[str, tuple[_Section | None, _Section]] = {}
    for data in (each for each in sections if each.is_data and len(each.lines)):
        link = data.title.partition("|")[2].strip().lower()
        before = [each for each in definitions if each.numbers[0] < data.numbers[0]] or definitions[:1]
        named = [each for each in before if each.name.lower() == link]
        curves = [each for each in before if "_def" not in each.name.lower() or each.name.lower().startswith("log")]
        key = data.name if data.name not in tables else f"{data.name} ({len(tables) + 1})"
        if fitting := named or (curves if "_" not in data.name else []) or before:
            tables[key] = fitting[-1], data
        elif len(data.title.split()) > 2:
            tables[key] = None, data
    return tables


def _rank(data: _Section) -> tuple[bool, int]:
    return data.name.lower().startswith(("a", "log")), len(data.lines)


def _rows(name: str, data: _Section, width: int, delimiter: str | None) -> Cells:
    """The values, row after row. Arrow splits the plain lines, and the others are looked at one by one."""
    if delimiter and not pc.any(pc.match_substring(data.lines, delimiter)).as_py():
        delimiter = None
    cells = pc.split_pattern(data.lines, delimiter) if delimiter else _words(data.lines)
    awkward = pc.or_(pc.not_equal(pc.list_value_length(cells), width), pc.match_substring_regex(data.lines, "[\"']"))
    mended = []
    for at in pc.indices_nonzero(awkward).to_pylist():
        readings = _readings(data.lines[at].as_py(), delimiter)
        if not (fitting := [values for values in readings if len(values) == width]):
            raise _does_not_add_up(name, int(data.numbers[at]), len(readings[0]), width)
        mended.append(fitting[0])
    if mended:
        is_mended = awkward.to_numpy(zero_copy_only=False)
        order = np.where(is_mended, len(cells) + np.cumsum(is_mended) - 1, np.arange(len(cells)))
        cells = pa.concat_arrays([cells, pa.array(mended, cells.type)]).take(order)
    return cells.flatten()


def _words(lines: Cells) -> Any:
    return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))


def _readings(line: str, delimiter: str | None) -> list[list[str]]:
    """The ways to split a line: as stated; with a date and its time as one; with 1.5-999.25 as two; at commas."""
    if delimiter:
        values = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
        return [values, values[:-1]] if not values[-1].strip() else [values]
    apart = _RUN_ON_MINUS.sub(lambda found: found[0].replace("-", " -"), line)
    readings = [_WORD.findall(line), _STAMP.findall(line), _STAMP.findall(apart)]
    readings += [line.split(mark) for mark in ("\t", ",") if mark in line and len(line.split()) <= line.count(mark) + 1]
    return [[value.strip("\"'") for value in values] for values in readings]


def _wrapped(name: str, data: _Section, width: int) -> Cells:
    """A depth's values run over several lines, and the next depth begins a line."""
    apart = pc.replace_substring_regex(data.lines, r"(\.[0-9]+)-([0-9]*\.)", r"\1 -\2")
    words = _words(apart)
    counts = pc.list_value_length(words).to_numpy()
    ends = np.cumsum(counts)
    starts = ends - counts
    crossing = starts // width != (ends - 1) // width
    # Where the first depth stands alone on its line, as the standard asks, every depth must.
    crossing |= (starts % width == 0) & (counts > 1) & (counts[0] == 1)
    if crossing.any() or ends[-1] % width:
        raise InputError(
            "The values up to line {line} of '{name}' do not add up to its {curves} curves. "
            "Look there for a value that is missing or runs into the next.",
            line=int(data.numbers[crossing.argmax() if crossing.any() else -1]),
            name=name,
            curves=width,
        )
    return words.flatten()


def _does_not_add_up(name: str, line: int, values: int, curves: int) -> InputError:
    return InputError(
        "The values on line {line} of '{name}' do not add up: {values} for {curves} curves. "
        "Write the NULL value in each blank, part numbers that touch, or correct the list of curves (~C).",
        line=line,
        name=name,
        values=values,
        curves=curves,
    )


def _without_nulls(cells: Cells, null: str | None) -> Cells:
    blank = pc.or_(pc.equal(cells, null or ""), pc.match_substring_regex(cells, _NO_VALUE, ignore_case=True))
    if null and re.match(_NUMBER, null):
        numbers = pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None).cast(pa.float64())
        blank = pc.or_(blank, pc.equal(numbers, float(null)).fill_null(False))
    return pc.if_else(blank, None, cells)

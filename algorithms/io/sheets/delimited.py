"""The cells of CSV and other delimited text."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from algorithms.errors import InputError
from algorithms.io.limits import check_shape
from algorithms.io.sheets.sheet import Cells, Sheet, text_cells
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.threads import in_parallel

SEPARATORS = (",", ";", "\t", "|")
SAMPLE_CHARACTERS = 200_000
DIALECT_LINES = 24
DIALECT_CHARACTERS = 6_000
BLOCK_BYTES = 1_000_000


def read_delimited(name: str, text: list[str], separator: str | None = None, progress: Progress = silent) -> Sheet:
    """Uses up the pieces of `text`. Lines may differ in length; the separator " " stands for any run of blanks."""
    if any("\0" in piece for piece in text):
        raise InputError(
            "'{name}' is not text, or is damaged: it holds NUL characters. Check its encoding (--encoding).", name=name
        )
    phrase = tr("Reading {name}", name=name)
    try:
        separator = separator or _separator(text[0])
        if separator == " ":
            text[:] = ["\n".join(map(_single_spaced, "".join(text).splitlines()))]
        head = islice(csv.reader(io.StringIO(text[0][:SAMPLE_CHARACTERS], newline=""), delimiter=separator), 200)
        widths = Counter(len(cells) for cells in head if cells)
        if not widths:
            raise InputError("'{name}' is empty.", name=name)
        usual = max(widths, key=lambda width: (widths[width], width))
        check_shape(name, 1, max(widths))
        quoted = any('"' in piece for piece in text)
        content, lines = _encoded(text)
        check_shape(name, lines - 1, usual)
        progress(0.2, phrase)
        columns, uneven = _parse(content, separator, usual, quoted)
        del content
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError(
            "Cannot split '{name}' into cells ({error}). Look for a quotation mark that is never closed.",
            name=name,
            error=str(error)[:80],
        ) from None
    lengths = np.full(len(columns[0]) + len(uneven), usual, dtype=np.intp)
    lengths[list(uneven)] = [len(cells) for cells in uneven.values()]
    check_shape(name, len(lengths), int(lengths.max(initial=0)))
    if uneven:
        columns = _with_uneven_lines(columns, uneven, int(lengths.max()))
    if quoted and len(lengths) < lines:
        _refuse_open_quotes(name, columns, separator, usual)
    for position, cells in enumerate(in_parallel(text_cells, columns, part(progress, 0.7, 1), phrase)):
        columns[position] = cells
    return Sheet(columns, lengths=lengths, found={"separator": separator})


def _separator(text: str) -> str:
    # CleverCSV decides between rivals. With one candidate it is spared, since importing it takes a quarter of a second.
    # Titles and headers are prose, so the lines further down tell the separator best.
    head = [line.strip(" ") for line in text[:SAMPLE_CHARACTERS].splitlines()[:80] if line.strip()]
    lines = head[-max(4, min(DIALECT_LINES, len(head) * 2 // 3)) :]
    sample = "\n".join(re.sub(" +", " ", line[: DIALECT_CHARACTERS // 4]) for line in lines)[:DIALECT_CHARACTERS]
    candidates = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in lines) > len(lines)]
    if not candidates:
        # Names hold spaces too, so spaces separate only where numbers stand between them.
        return " " if 2 * sum(bool(re.search(r"\d\S* +\S|\S +[-+.]?\d", line)) for line in lines) > len(lines) else "\t"
    if all(len({line.count(mark) for line in lines}) == 1 for mark in candidates):
        # In rows such as "shale;0,5" either mark could separate, and only the header tells.
        fits = {mark: sum(line.count(mark) == lines[0].count(mark) for line in head) for mark in candidates}
        candidates = [mark for mark in candidates if fits[mark] == max(fits.values())]
    if len(candidates) == 1:
        return candidates[0]
    import clevercsv

    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    except clevercsv.Error as error:
        raise csv.Error(error) from None
    return (dialect and dialect.delimiter) or candidates[0]


def _single_spaced(line: str) -> str:
    return " ".join(re.findall(r'"[^"]*"|\S+', line) if '"' in line else line.split())


def _parse(content: bytes, separator: str, width: int, quoted: bool) -> tuple[list[Cells], dict[int, list[str]]]:
    """The columns of the lines that have `width` cells, and the other lines by position."""
    others: dict[int, str] = {}
    names = list(map(str, range(width)))

    def set_aside(line: Any) -> str:
        others[line.number - 1] = line.text
        return "skip"

    def read(all_even: bool) -> Any:
        return arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(column_names=names, use_threads=all_even, block_size=BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=None if all_even else set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    try:
        table = read(all_even=True)
    except pa.ArrowInvalid:
        # Arrow numbers the lines that it sets aside only when it reads with one thread.
        table = read(all_even=False)
    uneven = {
        at: next(csv.reader(io.StringIO(line, newline=""), delimiter=separator), []) for at, line in others.items()
    }
    return table.columns, uneven


def _refuse_open_quotes(name: str, columns: list[Cells], separator: str, width: int) -> None:
    """A quotation mark that is never closed takes the following lines into its cell."""
    whole_line = rf"\n([^\n{separator}]*[{separator}]){{{min(width - 1, 1000)}}}"
    for cells in columns if width > 1 else ():
        swallowing = pc.match_substring_regex(cells, whole_line).fill_null(False)
        for at in pc.indices_nonzero(swallowing).to_pylist()[:1000]:
            inner = cells[at].as_py().splitlines()[1:]
            if sum(line.count(separator) == width - 1 for line in inner) >= (2 if at < len(cells) - 1 else 1):
                raise InputError(
                    "Line {at} of '{name}' opens a quotation mark and does not close it. Remove it.",
                    at=at + 1,
                    name=name,
                )


def _encoded(text: list[str]) -> tuple[bytes, int]:
    """With a final line end, which Arrow needs; and the number of lines."""
    pieces, lines = [], 1
    text.reverse()
    while text:
        pieces.append(text.pop().encode(errors="replace"))
        codes = np.frombuffer(pieces[-1], np.uint8)
        lines += int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))
    return b"".join([*pieces, b"\n"]), lines


def _with_uneven_lines(columns: list[Cells], uneven: dict[int, list[str]], width: int) -> list[Cells]:
    even = len(columns[0])
    is_uneven = np.zeros(even + len(uneven), dtype=bool)
    is_uneven[list(uneven)] = True
    order = pa.array(np.where(is_uneven, even + np.cumsum(is_uneven), np.cumsum(~is_uneven)) - 1)
    merged = []
    for at in range(width):
        above = columns[at].chunks if at < len(columns) else [pa.nulls(even, pa.string())]
        below = pa.array([cells[at] if at < len(cells) else None for cells in uneven.values()], pa.string())
        merged.append(pa.concat_arrays([*above, below]).take(order))
    return merged

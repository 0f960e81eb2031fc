"""Putting the rows of several files under one another, with their columns matched by name and unit."""

from dataclasses import replace

import pyarrow as pa

from algorithms.errors import InputError
from algorithms.io.limits import check_shape
from algorithms.names import find_name
from algorithms.tables.options import ReadOptions
from algorithms.tables.reading.cells import RawColumn
from algorithms.tables.units import factor_between, matching_name


def stacked(name: str, files: list[tuple[str, list[RawColumn]]], options: ReadOptions) -> list[RawColumn]:
    """`files` holds each file's name and columns. The first file that has a column gives its name and unit."""
    if len(files) == 1:
        return files[0][1]
    pieces: dict[str, dict[int, RawColumn]] = {}
    for at, (_, columns) in enumerate(files):
        own = [column.name for column in columns]
        for column in columns:
            free = [
                known
                for known, owners in pieces.items()
                if at not in owners and (known == column.name or known not in own)
            ]
            pieces.setdefault(matching_name(column.name, free) or column.name, {})[at] = column
    heights = [len(columns[0].cells) for _, columns in files]
    check_shape(name, sum(heights), len(pieces))
    one_workbook = "Sheet" in pieces and len({file for file, _ in files}) == 1
    if not (one_workbook or find_name("Well", pieces) or find_name("File", pieces)):
        pieces["File"] = {at: RawColumn("File", pa.repeat(file, heights[at])) for at, (file, _) in enumerate(files)}
    return [_joined(shared, owners, [file for file, _ in files], heights, options) for shared, owners in pieces.items()]


def naming_column(name: str, text: str, beside: list[RawColumn]) -> RawColumn:
    taken = any(column.name == name for column in beside)
    return RawColumn(f"{name} name" if taken else name, pa.repeat(text, len(beside[0].cells)))


def _joined(
    name: str, owners: dict[int, RawColumn], files: list[str], heights: list[int], options: ReadOptions
) -> RawColumn:
    lead = next((at for at, column in owners.items() if column.unit), min(owners))
    unit, other_units = owners[lead].unit, []
    for at, column in () if find_name(name, options.same_units) else owners.items():
        factor = factor_between(column.unit, unit)
        if factor is None:
            raise InputError(
                "'{column}' is in {unit} in '{file}' but in {other_unit} in '{other_file}', and one cannot be "
                "converted to the other. Correct a file or, if the two are the same unit, say so (--same-unit).",
                column=name,
                unit=unit,
                file=files[lead],
                other_unit=column.unit,
                other_file=files[at],
            )
        if factor != 1:
            other_units.append((slice(sum(heights[:at]), sum(heights[: at + 1])), column.unit))
    cells = [owners[at].cells if at in owners else pa.nulls(height, pa.string()) for at, height in enumerate(heights)]
    return replace(
        owners[lead],
        name=name,
        cells=pa.concat_arrays(cells),
        typed=all(column.typed for column in owners.values()),
        other_units=other_units,
    )

"""Writing tables that a spreadsheet opens correctly, with text kept as text."""

import re
from pathlib import Path

import pandas as pd

from algorithms.errors import InputError, LimitError
from algorithms.io.atomic import replacing
from algorithms.messages import tr
from algorithms.progress import Progress, silent

SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
CELLS_AT_ONCE = 20_000
_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.]*(e[+-]?\d+)?", re.IGNORECASE)


def write_table(frame: pd.DataFrame, path: Path | str, progress: Progress = silent) -> None:
    """Write the columns, not the index, as .xlsx or .csv according to the file's ending."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError("Cannot write a table as '{name}'. End the name with .csv or .xlsx.", name=Path(path).name)
    with replacing(path) as scratch:
        (_write_xlsx if suffix == ".xlsx" else _write_csv)(frame, scratch, progress)


def table_text(frame: pd.DataFrame, separator: str = "\t", header: bool = True) -> str:
    """Delimited text in which an apostrophe precedes any text that a spreadsheet would run as a formula."""
    safe = frame.set_axis(range(frame.shape[1]), axis=1)
    for position in safe.columns:
        if safe[position].dtype.kind == "O":
            safe[position] = safe[position].astype(object).map(_inert)
    names = [str(_inert(str(name))) for name in frame.columns]
    return safe.to_csv(
        sep=separator,
        index=False,
        header=names if header else False,
        float_format="%.15g",
        lineterminator="\r\n",
    )


def _inert(cell: object) -> object:
    if isinstance(cell, str) and _STARTS_A_FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def _write_csv(frame: pd.DataFrame, path: Path, progress: Progress) -> None:
    rows = max(200, CELLS_AT_ONCE // max(1, frame.shape[1]))
    # Without the byte order mark Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for start in range(0, max(1, len(frame)), rows):
            progress(start / max(1, len(frame)), tr("Writing {name}", name=path.name))
            file.write(table_text(frame.iloc[start : start + rows], ",", header=start == 0))


def _write_xlsx(frame: pd.DataFrame, path: Path, progress: Progress) -> None:
    import xlsxwriter

    if len(frame) > SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS:
        raise LimitError(
            "A sheet holds {sheet_rows:,} rows and {sheet_columns:,} columns. Export as .csv.",
            sheet_rows=SHEET_ROWS,
            sheet_columns=SHEET_COLUMNS,
        )
    options = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
        "tmpdir": str(path.parent),
    }
    try:
        with xlsxwriter.Workbook(path, options) as book:
            sheet = book.add_worksheet()
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, max(0, frame.shape[1] - 1), 14)
            sheet.write_row(0, 0, list(map(str, frame.columns)), book.add_format({"bold": True}))
            for row, cells in enumerate(frame.itertuples(index=False), start=1):
                if row % 200 == 0:
                    progress(row / len(frame), tr("Writing {name}", name=path.name))
                sheet.write_row(row, 0, [None if pd.isna(cell) else cell for cell in cells])
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from error

"""The variables of an SPSS data file."""

from pathlib import Path
from typing import Any

import pyreadstat

from algorithms.errors import InputError
from algorithms.io.limits import MOST_CELLS, MOST_ROWS, check_shape
from algorithms.io.sheets.sheet import Sheet, text_cells


def read_spss(path: Path) -> Sheet:
    """Declared missing values are missing. Labels replace codes, in their order, where each code has its own."""
    try:
        _, meta = pyreadstat.read_sav(path, metadataonly=True, output_format="dict")
        check_shape(path.name, meta.number_rows or 0, meta.number_columns)
        most = min(MOST_ROWS, MOST_CELLS // max(1, meta.number_columns)) + 1
        frame, meta = pyreadstat.read_sav(path, row_limit=0 if meta.number_rows else most)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(
            "Cannot read '{name}' as SPSS data ({reason}). Save it again, or as CSV.", name=path.name, reason=str(error)
        ) from None
    check_shape(path.name, *frame.shape)
    orders = {}
    for name in frame.columns:
        if labels := _own_labels(frame[name], meta.variable_value_labels.get(name, {})):
            frame[name], orders[name] = frame[name].map(labels), list(labels.values())
        elif frame[name].dtype.kind == "M":
            frame[name] = frame[name].map(str, na_action="ignore")
    return Sheet(
        [text_cells(frame[name]) for name in frame.columns],
        names=list(frame.columns),
        typed=frozenset(frame.select_dtypes("number").columns),
        orders=orders,
    )


def _own_labels(values: Any, labels: dict[Any, str]) -> dict[Any, str]:
    """The label of each code in use, in order; none if a code lacks one or shares it."""
    if not labels:
        return {}
    used = {code: labels.get(code, "").strip() for code in sorted(values.dropna().unique())}
    distinct = {label.casefold().rstrip(".") for label in used.values()} - {""}
    return used if len(distinct) == len(used) else {}

"""The variables of an SPSS data file."""

from pathlib import Path
from typing import Any

import pyreadstat

from algorithms.errors import InputError
from algorithms.io.sheet import MOST_CELLS, MOST_ROWS, Sheet, check_shape, text_cells


def read_spss(path: Path) -> Sheet:
    """Declared missing values are missing. Value labels replace codes where every code has one."""
    try:
        _, meta = pyreadstat.read_sav(path, metadataonly=True, output_format="dict")
        check_shape(path.name, meta.number_rows or 0, meta.number_columns)
        most = min(MOST_ROWS, MOST_CELLS // max(1, meta.number_columns)) + 1
        frame, meta = pyreadstat.read_sav(path, row_limit=0 if meta.number_rows else most)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"Cannot read '{path.name}' as SPSS data ({error}). Save it again, or as CSV.") from None
    check_shape(path.name, *frame.shape)
    columns = [_labelled(frame[name], meta.variable_value_labels.get(name, {})) for name in frame]
    return Sheet(list(map(text_cells, columns)), list(frame.columns))


def _labelled(values: Any, labels: dict[Any, str]) -> Any:
    if labels and values.dropna().isin(list(labels)).all():
        return values.map(labels)
    return values.map(str, na_action="ignore") if values.dtype.kind == "M" else values

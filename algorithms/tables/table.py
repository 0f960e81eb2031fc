"""A table that has been read and prepared."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Indices
from algorithms.errors import InputError
from algorithms.notices import Notice
from algorithms.phrases import counted, listed, suggestion


def folded(text: str) -> str:
    """The form in which names are compared: letter case, width and stray spaces do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The name that the user means: the exact one, or the only one that differs just in its spelling."""
    known = list(names)
    if wanted in known:
        return wanted
    for simplified in (folded, lambda text: re.sub(r"[\s_]", "", folded(text))):
        matches = [name for name in known if simplified(name) == simplified(wanted)]
        if len(matches) == 1:
            return matches[0]
    return None


def natural_order(name: str) -> list[tuple[str, int, str]]:
    """The key that sorts 'Zone 2' before 'Zone 10'."""
    pieces = re.findall(r"([^0-9]*)0*([0-9]*)", name.lower())
    return [(text, len(digits), digits) for text, digits in pieces]


def number_label(value: float) -> str:
    return f"{value + 0.0:.15g}"


@dataclass(frozen=True, eq=False)
class Table:
    """Each column of `frame` is float64, categorical text or datetime64; its index counts data rows from 1."""

    name: str
    frame: pd.DataFrame
    units: Mapping[str, str] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    stray_text: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """Columns that are numbers but for a few cells, with those cells by row. Such a column is held as text."""
    found: Mapping[str, Any] = field(default_factory=dict)
    """What the reader settled on, by the names of ReadOptions; also a workbook's "sheets"."""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def columns(self) -> list[str]:
        return self.frame.columns.tolist()

    def find(self, name: str) -> str | None:
        return name if name in self.frame.columns else find_name(name, self.columns)

    def column(self, name: str) -> str:
        """The table's own spelling of a column's name."""
        found = self.find(name)
        if found is None:
            raise InputError(f"'{self.name}' has no column '{name}'. {suggestion(name, self.columns)}")
        return found

    def noting(self, *notices: Notice) -> Self:
        return replace(self, notices=(*self.notices, *notices))

    def with_column(
        self, name: str, values: "pd.Series[Any]", unit: str = "", stray: Mapping[int, str] | None = None
    ) -> Self:
        frame = self.frame.copy(deep=False)
        frame[name] = values
        units = {column: text for column, text in {**self.units, name: unit}.items() if text}
        strays = {column: cells for column, cells in {**self.stray_text, name: stray}.items() if cells}
        return replace(self, frame=frame, units=units, stray_text=strays)

    def is_numeric(self, name: str) -> bool:
        """True also for a column with stray text: `numbers` then names the cells, so it is never dropped unseen."""
        name = self.column(name)
        return self.frame[name].dtype == np.float64 or name in self.stray_text

    def is_date(self, name: str) -> bool:
        return self.frame[self.column(name)].dtype.kind == "M"

    def numbers(self, name: str) -> Floats:
        """A column's values, NaN where missing."""
        name = self.column(name)
        if name in self.stray_text:
            cells = self.stray_text[name]
            raise InputError(
                f"Column '{name}' of '{self.name}' holds numbers, but {counted(len(cells), 'cell')} cannot be "
                f"read as one: {listed((f'{text!r} in row {row}' for row, text in cells.items()), 5)}. "
                "Correct the cells, declare them as missing codes, or leave the column out."
            )
        if not self.is_numeric(name):
            raise InputError(f"Column '{name}' of '{self.name}' does not hold numbers. Choose another column.")
        return self.frame[name].to_numpy()

    def labels(self, name: str) -> tuple[Indices, tuple[str, ...]]:
        """Any column as classes: a code per row (-1 where missing) and the names that occur, in sorted order."""
        codes, values = pd.factorize(self.frame[self.column(name)], sort=True)
        return codes, tuple(number_label(value) if isinstance(value, float) else str(value) for value in values)

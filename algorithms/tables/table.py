"""A table that has been read and prepared."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Indices
from algorithms.errors import InputError
from algorithms.messages import Message, message, plural, sentences
from algorithms.names import find_name, number_label
from algorithms.notices import Notice
from algorithms.phrases import listed, suggestion
from algorithms.tables.options import Role
from algorithms.tables.units import split_unit


@dataclass(frozen=True, eq=False)
class Table:
    """Each column of `frame` is float64, categorical text or datetime64; its index counts data rows from 1.

    Attributes
    ----------
    frame : pd.DataFrame
        The cells.
    units, roles
        By column.
    notices : tuple[Notice, ...]
        What reading and preparing did.
    """

    name: str
    frame: pd.DataFrame
    units: Mapping[str, str] = field(default_factory=dict)
    roles: Mapping[str, Role] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)
    """The detection limits that are known, in each column's unit."""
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

    @cached_property
    def gaps(self) -> dict[str, int]:
        """The number of missing cells in each column."""
        return {name: int(self.frame[name].isna().sum()) for name in self.columns}

    def find(self, name: str) -> str | None:
        return name if name in self.frame.columns else find_name(name, self.columns)

    def column(self, name: str) -> str:
        """The table's own spelling of a column's name."""
        found = self.find(name)
        if found is None:
            hint = suggestion(name, self.columns)
            if not name.isascii() and not self.found.get("encoding", "utf").lower().startswith("utf"):
                doubt = message("If those names are garbled, choose the file's encoding (--encoding).")
                hint = sentences(hint, doubt)
            raise InputError("'{table}' has no column '{name}'. {hint}", table=self.name, name=name, hint=hint)
        return found

    def noting(self, *notices: Notice) -> Self:
        return replace(self, notices=(*self.notices, *notices))

    def detached(self) -> Self:
        """A copy whose frame and mappings can be edited without touching this table. No cells are copied."""
        return replace(
            self,
            frame=self.frame.copy(deep=False),
            units=dict(self.units),
            roles=dict(self.roles),
            limits=dict(self.limits),
            stray_text={name: dict(cells) for name, cells in self.stray_text.items()},
            found=dict(self.found),
        )

    def with_column(
        self,
        name: str,
        values: pd.Series[Any],
        *,
        role: Role,
        unit: str = "",
        limit: float | None = None,
        stray: Mapping[int, str] | None = None,
    ) -> Self:
        frame = self.frame.copy(deep=False)
        frame[name] = values
        return replace(
            self,
            frame=frame,
            roles={**self.roles, name: role},
            units=_updated(self.units, name, unit),
            limits=_updated(self.limits, name, limit),
            stray_text=_updated(self.stray_text, name, stray),
        )

    def role(self, name: str) -> Role:
        name = self.column(name)
        return self.roles.get(name) or (Role.MEASUREMENT if self.is_numeric(name) else Role.CATEGORY)

    def with_role(self, role: Role) -> list[str]:
        return [name for name in self.columns if self.roles.get(name) is role]

    def fullest(self, role: Role) -> str | None:
        """Of the columns with this role, the one with fewest gaps."""
        return max(self.with_role(role), key=lambda name: self.frame[name].count(), default=None)

    def titled(self, name: str) -> str:
        """The name with its unit, for an axis."""
        unit = self.units.get(name)
        return f"{split_unit(name)[0]} ({unit})" if unit else name

    def stray_cells(self, name: str, most: int) -> Message:
        cells = list(self.stray_text[name].items())
        return listed((message("'{text}' in row {row}", text=text, row=row) for row, text in cells), most)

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
            raise InputError(
                plural(
                    "Column '{name}' of '{table}' holds numbers, but {count} cell cannot be read as one: {cells}. "
                    "Correct the cell, declare it as a missing code, or leave the column out.",
                    "Column '{name}' of '{table}' holds numbers, but {count:,} cells cannot be read as one: {cells}. "
                    "Correct the cells, declare them as missing codes, or leave the column out.",
                    len(self.stray_text[name]),
                    name=name,
                    table=self.name,
                    cells=self.stray_cells(name, 5),
                )
            )
        if not self.is_numeric(name):
            raise InputError(
                "Column '{name}' of '{table}' does not hold numbers. Choose another column.", name=name, table=self.name
            )
        return self.frame[name].to_numpy()

    def labels(self, name: str) -> tuple[Indices, tuple[str, ...]]:
        """Any column as classes: a code per row (-1 where missing) and the names that occur, in sorted order."""
        codes, values = pd.factorize(self.frame[self.column(name)], sort=True)
        return codes, tuple(number_label(value) if isinstance(value, float) else str(value) for value in values)


def _updated(mapping: Mapping[str, Any], name: str, value: Any) -> dict[str, Any]:
    return {key: held for key, held in {**mapping, name: value}.items() if held}

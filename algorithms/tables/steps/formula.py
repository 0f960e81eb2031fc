"""Working out a formula over a table's columns. Nothing is executed."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.names import folded
from algorithms.phrases import suggestion
from algorithms.tables.steps.formula_syntax import column_name, parse
from algorithms.tables.table import Table

_ARITHMETIC = {"add": np.add, "subtract": np.subtract, "multiply": np.multiply, "power": np.power}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<>": operator.ne,
}
_OF_NUMBER: dict[str, Callable[[Any], Any]] = {
    "ln": np.log,
    "log": np.log10,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "floor": np.floor,
    "round": lambda x: np.copysign(np.floor(np.abs(x) + 0.5), x),
}
_OF_DATE = ("year", "month", "day", "weekday", "hour", "minute")
FUNCTIONS = (*_OF_NUMBER, "min", "max", "if", "missing", *_OF_DATE)


@dataclass(frozen=True)
class Evaluated:
    values: pd.Series[Any]
    """Numbers (1 and 0 for true and false), categorical text or dates, on the table's index."""
    zero_denominators: int
    """Rows in which something was divided by zero."""
    undefined: int
    """Rows with no value for another reason than a missing input or a zero denominator, as in ln(0)."""


def evaluate(formula: str, table: Table, zero_denominator: float = np.nan) -> Evaluated:
    """Work out a formula for every row. A division by zero gives `zero_denominator`."""
    evaluation = _Evaluation(formula, table, zero_denominator)
    with np.errstate(all="ignore"):
        value = evaluation.of(parse(formula, table.columns))
    values = pd.Series(value, index=table.frame.index)
    if values.dtype.kind == "O":
        values = values.astype("category")
    return Evaluated(values, int(evaluation.divided_by_zero.sum()), int(evaluation.undefined.sum()))


class _Evaluation:
    """Numbers and truth are float arrays (NaN is unknown); text and dates are Series; a text literal is a str."""

    def __init__(self, formula: str, table: Table, zero_denominator: float) -> None:
        self.formula, self.table, self.zero_denominator = formula, table, zero_denominator
        self.divided_by_zero = np.zeros(len(table), dtype=bool)
        self.undefined = np.zeros(len(table), dtype=bool)

    def of(self, node: Any) -> Any:
        parts = node.children
        match node.data:
            case "number":
                return self._checked(np.full(len(self.table), float(parts[0])))
            case "text":
                return parts[0][1:-1].replace(parts[0][0] * 2, parts[0][0])
            case "column":
                name = self.table.column(column_name(parts[0]))
                return self.table.numbers(name) if self.table.is_numeric(name) else self.table.frame[name]
            case "negative":
                return -self._number(parts[0])
            case "negation":
                return 1 - self._truth(parts[0])
            case "both":
                return _both(*map(self._truth, parts))
            case "either":
                return _either(*map(self._truth, parts))
            case "compare":
                return self._compare(self.of(parts[0]), str(parts[1]), self.of(parts[2]))
            case "among":
                value = self.of(parts[0])
                return reduce(_either, (self._compare(value, "=", self.of(option)) for option in parts[1:]))
            case "divide":
                return self._divide(*map(self._number, parts))
            case "call":
                return self._call(parts[0].lower(), parts[1:])
        left, right = map(self._number, parts)
        return self._checked(_ARITHMETIC[node.data](left, right), left, right)

    def _refusal(self, reason: str) -> InputError:
        return InputError("In the formula '{formula}', {reason}", formula=self.formula, reason=reason)

    def _number(self, node: Any) -> Floats:
        value = self.of(node)
        if not isinstance(value, np.ndarray):
            name = value if isinstance(value, str) else value.name or "a value"
            raise self._refusal(tr("'{name}' is not a number. Compare it with =, or use another column.", name=name))
        return value

    def _truth(self, node: Any) -> Floats:
        return np.sign(np.abs(self._number(node)))

    def _checked(self, output: Floats, *inputs: Floats) -> Floats:
        absent = reduce(np.logical_or, map(np.isnan, inputs), np.zeros(len(output), dtype=bool))
        failed = ~np.isfinite(output)
        self.undefined |= failed & ~absent
        return np.where(failed | absent, np.nan, output)

    def _divide(self, top: Floats, bottom: Floats) -> Floats:
        zero = (bottom == 0) & ~np.isnan(top)
        self.divided_by_zero |= zero
        bottom = np.where(zero, 1.0, bottom)
        return np.where(zero, self.zero_denominator, self._checked(top / bottom, top, bottom))

    def _compare(self, left: Any, sign: str, right: Any) -> Floats:
        sides = (left, right)
        if any(isinstance(side, pd.Series) and side.dtype.kind == "M" for side in sides):
            left, right = map(self._dates, sides)
        elif not all(isinstance(side, np.ndarray) for side in sides):
            if _COMPARISONS[sign] not in (operator.eq, operator.ne):
                raise self._refusal(tr("text cannot be compared with {sign}. Use = or <>.", sign=sign))
            left, right = (self._texts(side).map(folded, na_action="ignore").astype(object) for side in sides)
        unknown = np.asarray(pd.isna(left) | pd.isna(right))
        return np.where(unknown, np.nan, _COMPARISONS[sign](left, right))

    def _texts(self, value: Any) -> pd.Series[Any]:
        values = pd.Series(value, index=self.table.frame.index).astype("category")
        return values.map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell), "ignore")

    def _dates(self, value: Any) -> Any:
        if isinstance(value, str) and re.match(r"\d{4}-", value):
            value = pd.Series(pd.to_datetime(value, format="ISO8601", errors="coerce"), self.table.frame.index)
            if value.notna().all() and value.dt.tz is None:
                return value
        elif isinstance(value, pd.Series) and value.dtype.kind == "M":
            return value
        elif isinstance(value, np.ndarray) and not np.any((value < 10_000) | (value > 80_000)):
            # A spreadsheet's serial numbers for the years 1927 to 2119.
            return pd.Series(pd.to_datetime(value, unit="D", origin="1899-12-30").round("s"), self.table.frame.index)
        raise self._refusal(tr('a date is needed: a column of dates, or one written like "2024-03-31".'))

    def _call(self, name: str, arguments: list[Any]) -> Any:
        if name not in FUNCTIONS:
            raise self._refusal(
                tr("there is no function '{name}'. {remedy}", name=name, remedy=suggestion(name, FUNCTIONS))
            )
        if name in ("min", "max"):
            return reduce(np.minimum if name == "min" else np.maximum, map(self._number, arguments))
        wanted = 3 if name == "if" else 1
        if len(arguments) != wanted:
            raise self._refusal(
                tr(
                    "{name}() takes {wanted} in its brackets, not {count}.",
                    name=name,
                    wanted=wanted,
                    count=len(arguments),
                )
            )
        if name == "if":
            return self._choose(self._truth(arguments[0]), self.of(arguments[1]), self.of(arguments[2]))
        if name == "missing":
            return pd.Series(self.of(arguments[0]), self.table.frame.index).isna().to_numpy(dtype=float)
        if name in _OF_DATE:
            return self._part_of_date(name, self.of(arguments[0]))
        value = self._number(arguments[0])
        return self._checked(_OF_NUMBER[name](value), value)

    def _choose(self, condition: Floats, then: Any, otherwise: Any) -> Any:
        if isinstance(then, np.ndarray) and isinstance(otherwise, np.ndarray):
            return np.select([condition == 1, condition == 0], [then, otherwise], np.nan)
        then, otherwise = (self._texts(value).astype(object) for value in (then, otherwise))
        return then.where(condition == 1, otherwise).where(~np.isnan(condition))

    def _part_of_date(self, name: str, value: Any) -> Floats:
        if name in ("hour", "minute") and not (isinstance(value, pd.Series) and value.dtype.kind == "M"):
            return self._part_of_time(name, self._texts(value))
        if isinstance(value, pd.Series) and value.dtype.kind != "M":
            raise self._refusal(
                tr(
                    "'{name}' was not read as dates. If its days and months could be swapped, choose the date order "
                    "in the import options (--date-order).",
                    name=value.name,
                )
            )
        part: Floats = getattr(self._dates(value).dt, name.replace("weekday", "day_of_week")).to_numpy(
            dtype=float, na_value=np.nan
        )
        return part + 1 if name == "weekday" else part

    def _part_of_time(self, name: str, texts: pd.Series[Any]) -> Floats:
        """Clock times as registers hold them: 17:45, 5:45 pm or 1745."""
        pattern = r"(?i)^(?:.*[ T](?=\d\d?:))?(\d\d?(?=[:.h]?\d\d)|)[:.h]?(\d\d?)(?::\d\d(?:\.\d+)?)? ?([ap]m)?$"
        pieces = texts.astype("str").str.extract(pattern)
        hour, minute = (pd.to_numeric(pieces[at].replace("", "0")).to_numpy(dtype=float) for at in (0, 1))
        half = pieces[2].str.lower()
        hour = np.where(half.notna(), hour % 12 + 12 * (half == "pm"), hour)
        wrong = texts.notna().to_numpy() & ~((hour <= 24) & (minute < 60))
        if wrong.any():
            row = texts.index[wrong][0]
            raise self._refusal(
                tr("'{text}' in row {row} is not a time such as 17:45 or 1745.", text=texts[row], row=row)
            )
        return hour % 24 if name == "hour" else minute


def _both(left: Floats, right: Floats) -> Floats:
    return np.where((left == 0) | (right == 0), 0.0, left * right)


def _either(left: Floats, right: Floats) -> Floats:
    return 1 - _both(1 - left, 1 - right)

"""The columns that say where a table's rows lie."""

import re

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.phrases import quoted
from algorithms.tables.options import Role
from algorithms.tables.roles import Axis, axis_of
from algorithms.tables.table import Table

_WKT = re.compile(r"(SRID=\d+;)?(MULTI)?(POINT|LINESTRING|POLYGON) ?[ZM]* ?\(", re.IGNORECASE)
_DEGREES = r"(deg|degs|degrees?|d|度)$"
_PARTS = {"(min|mins|minutes?|m|分)": 60, "(sec|secs|seconds?|s|秒)": 3600}


def coordinate_columns(table: Table, x: str = "", y: str = "") -> tuple[str, str]:
    """The easting and northing, or else the longitude and latitude. Those that are given are kept."""
    # Columns that were judged to be coordinates go first, so that y is found and not yttrium.
    numeric = sorted(filter(table.is_numeric, table.columns), key=lambda name: table.role(name) is not Role.COORDINATE)
    pairs = [
        [next((name for name in numeric if axis_of(name) is axis), None) for axis in axes]
        for axes in ((Axis.EAST, Axis.NORTH), (Axis.LONGITUDE, Axis.LATITUDE))
    ]
    for east, north in (*pairs, [table.find("e"), table.find("n")]):
        if (x or east) and (y or north):
            return table.column(x or str(east)), table.column(y or str(north))
    raise InputError(
        "Cannot tell which columns of '{table}' hold the coordinates. Name the X and Y columns from {columns}.",
        table=table.name,
        columns=quoted(table.columns, 10),
    )


def coordinates_in(table: Table, name: str) -> Floats:
    """A coordinate's values; minutes and seconds that stand in columns of their own are added to its degrees."""
    values = table.numbers(name)
    stem, is_split = re.subn(_DEGREES, "", _compact(name))
    fraction = np.zeros(len(values))
    for ending, parts in _PARTS.items() if is_split else ():
        for other in table.columns:
            if re.fullmatch(re.escape(stem) + ending, _compact(other)):
                fraction += np.nan_to_num(np.abs(table.numbers(other))) / parts
    return np.asarray(values + np.copysign(fraction, values))


def in_degrees(table: Table, name: str) -> bool:
    return axis_of(name) is Axis.LONGITUDE or table.units.get(name) == "°"


def wkt_column(table: Table) -> str | None:
    """The column that holds shapes as well-known text."""
    for name in table.frame.select_dtypes("category").columns:
        if any(_WKT.match(text) for text in table.frame[name].dropna().iloc[:1]):
            return str(name)
    return None


def _compact(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())

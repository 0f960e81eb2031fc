"""What a list of mineral sites holds besides deposits of one kind."""

import re

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Floats
from algorithms.io.gis.crs import Points
from algorithms.names import words_of
from algorithms.tables import Table
from algorithms.tables.steps.formula_syntax import quote

MOST_KINDS = 12
FEWEST_NODES = 100
MOST_SITE_TYPES = 60
FEWEST_OF_A_KIND = 3
_PRESENCE = re.compile(
    r"(is |has )?(dep|deposits?|ore|mineral[a-z]*|occurrences?)( (present|presence|label|flag|class))?"
    r"|presen(t|ce)|label|class|target|value|response|(?P<kind>\w+) (n|no|non|not) ?(?P=kind)|有矿|是否.*矿.*|标签"
)
_NO_DEPOSIT = re.compile(
    r"infrastructure|(processing )?plant|barren|(non|no|not)[-_ ]?(deposit|occurrence|ore|mineral[a-z]*)s?"
    r"|[非无]矿[点床]?|(oriented )?structur(e|al) (plane|line|measurement)s?|bedding|foliation|lineation",
    re.IGNORECASE,
)
_DEPOSIT = re.compile(
    r"\b(mines?|mineral\w*|ore|deposits?|occurrences?|prospects?|producer|showings?)\b|矿", re.IGNORECASE
)
_COMMODITY = re.compile("comm(od|o$|_|$)|target_com|metals?$|矿种", re.IGNORECASE)
_KIND = re.compile("type|class|model|style|layer|status|stage|类型|规模", re.IGNORECASE)


def no_deposits(table: Table) -> dict[str, Flags]:
    """By column, the rows that it marks as barren ground, a mine's buildings or a structural measurement."""
    marks = {}
    for name, kind in table.frame.dtypes.items():
        if isinstance(kind, pd.CategoricalDtype):
            texts = kind.categories.tolist() if len(kind.categories) <= MOST_SITE_TYPES else []
            words = [text for text in texts if _NO_DEPOSIT.fullmatch(text)]
            # Only beside deposits: in a column of vegetation, 'barren' says something else.
            if words and any(_DEPOSIT.search(text) for text in texts if text not in words):
                marks[str(name)] = table.frame[name].isin(words).to_numpy()
        elif _PRESENCE.fullmatch(words_of(str(name))) and set(table.frame[name].dropna()) in ({0, 1}, {-1, 1}):
            marks[str(name)] = (table.frame[name] < 1).to_numpy()
    return {name: marked for name, marked in marks.items() if marked.any() and not marked.all()}


def commodity_column(table: Table) -> str | None:
    named = (name for name in _text_columns(table) if _COMMODITY.search(name))
    return next((name for name in named if table.frame[name].dropna().duplicated().any()), None)


def kinds_in(table: Table, column: str, rows: Flags | slice = slice(None)) -> dict[str, int]:
    """The commonest values of a column, with their counts."""
    counts = table.frame[column][rows].value_counts()
    return {str(kind): int(count) for kind, count in counts.head(MOST_KINDS).items() if count}


def rule_for(column: str, kind: str) -> str:
    escaped = kind.replace('"', '""')
    return f'{quote(column)} = "{escaped}"'


def subsets(table: Table) -> dict[str, int]:
    """Rules that keep one commodity or one kind of site, with the rows that each keeps."""
    typed = [name for name in _text_columns(table) if _KIND.search(name)]
    # A column of ones and zeros under an unknown name may mark the deposits too.
    flags = {name: table.frame[name] for name in table.columns if table.frame[name].dtype.kind == "f"}
    ones = {name: int((flag == 1).sum()) for name, flag in flags.items() if flag.isin((0, 1)).all()}
    marked = no_deposits(table)
    return {
        f"{quote(name)} = 1": count
        for name, count in ones.items()
        if FEWEST_OF_A_KIND <= count < len(table) and name not in marked
    } | {
        rule_for(column, kind): count
        for column in dict.fromkeys(filter(None, (commodity_column(table), *typed[:2])))
        for kind, count in kinds_in(table, column).items()
        if FEWEST_OF_A_KIND <= count < len(table) and not _NO_DEPOSIT.fullmatch(kind)
    }


def on_a_lattice(points: Points) -> bool:
    """Deposits never lie in rows and columns; the nodes of a grid saved as a table do."""
    columns, rows = (len(np.unique(axis.round(6))) for axis in points.T)
    return len(points) >= FEWEST_NODES and min(columns, rows) > 2 and columns * rows <= 4 * len(points)


def node_spacing(points: Points) -> Floats:
    """The usual step of a lattice along X and along Y."""
    steps = [np.diff(np.unique(axis.round(6))) for axis in points.T]
    return np.array([np.median(each) for each in steps])


def any_marked(marks: dict[str, Flags], count: int) -> Flags:
    return np.asarray(np.any([np.zeros(count, bool), *marks.values()], axis=0))


def _text_columns(table: Table) -> list[str]:
    return [str(name) for name, kind in table.frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)]

"""What a list of mineral sites holds besides deposits of one kind."""

import re

import numpy as np

from algorithms.arrays import Flags
from algorithms.names import words_of
from algorithms.tables import Table
from algorithms.tables.steps.formula_syntax import quote

MOST_KINDS = 12
FEWEST_OF_A_KIND = 3
_PRESENCE = re.compile(
    r"(is |has )?(dep|deposits?|ore|mineral[a-z]*|occurrences?)( (present|presence|label|flag|class))?"
    r"|presen(t|ce)|label|class|target|value|有矿|是否.*矿.*|标签"
)
_NO_DEPOSIT = re.compile(
    r"infrastructure|(processing )?plant|barren|(non|no|not) ?(deposit|occurrence|ore|mineral[a-z]*)s?|[非无]矿[点床]?"
)
_COMMODITY = re.compile("comm(od|o$|_|$)|target_com|metal|矿种", re.IGNORECASE)
_KIND = re.compile("type|class|model|style|layer|status|stage|类型|规模", re.IGNORECASE)


def no_deposits(table: Table) -> dict[str, Flags]:
    """By column, the rows that it marks as barren ground or as a mine's buildings."""
    found = {}
    for name in table.columns:
        column = table.frame[name]
        if column.dtype == "category":
            marked = column.isin([text for text in column.cat.categories if _NO_DEPOSIT.fullmatch(words_of(text))])
        elif _PRESENCE.fullmatch(words_of(name)) and set(column.dropna().unique()) in ({0, 1}, {-1, 1}):
            marked = column < 1
        else:
            continue
        if marked.any() and not marked.all():
            found[name] = marked.to_numpy()
    return found


def commodity_column(table: Table) -> str | None:
    return next((name for name in _text_columns(table) if _COMMODITY.search(name)), None)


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
    return {
        rule_for(column, kind): count
        for column in dict.fromkeys(filter(None, (commodity_column(table), *typed[:2])))
        for kind, count in kinds_in(table, column).items()
        if FEWEST_OF_A_KIND <= count < len(table)
    }


def any_marked(marks: dict[str, Flags], count: int) -> Flags:
    return np.asarray(np.any([np.zeros(count, bool), *marks.values()], axis=0))


def _text_columns(table: Table) -> list[str]:
    return [str(name) for name in table.frame.select_dtypes("category").columns]

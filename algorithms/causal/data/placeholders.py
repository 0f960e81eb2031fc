"""What registers write in place of a value: 'Unknown', '***', -1, 999, or nothing for 'no'."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from algorithms.causal.data.states import MOST_VALUES
from algorithms.messages import Text, message
from algorithms.names import folded, number_label
from algorithms.notices import note, warning
from algorithms.phrases import listed, quoted
from algorithms.tables import DeclareMissing, ReadOptions, Role, Table
from algorithms.tables.profiles import Profile
from algorithms.tables.roles import FEW_VALUES
from algorithms.tables.steps.preparing import declare_missing

_UNKNOWN = re.compile(
    r"unknown( (if|or) .*)?|unk|un(specified|determined|reported|recorded)|(data )?missing( or .*)?|na|[?*.]+|-+"
    r"|not (reported|recorded|known|stated|specified|available|determined|coded|given)"
    r"|no (value|data|info|information)( found| available)?"
    r"|(desconhecid|desconocid|ignorad|indeterminad|não informad)[oa]|sin datos?|se desconoce|inconnue?|non renseignée?"
    r"|unbekannt|不详|未知|不明|未填写"
)
_LEFT_OVER = re.compile(
    r"n/a|not applicable|não aplicável|no aplica|sans objet|不适用|others?( \(.*\))?|ou?tr[oa]s?|autres?|其[他它]"
)
_NUMBER = re.compile(r"-?[0-9][0-9.,]*")
_TICKS = ("1", "x", "y", "yes", "true", "✓", "✔", "√", "是", "有")
LOW_MARKS, HIGH_MARKS = (-1, -9, -99), (99, 999, 9_999, 99_999)
YEARS = (1800, 2100)


def says_nothing(label: str) -> bool:
    """A blank or a catch-all. Such a state is never named as the safest or the worst."""
    return bool(_UNKNOWN.fullmatch(folded(label)) or _LEFT_OVER.fullmatch(folded(label)))


def is_tick(label: str) -> bool:
    return folded(label) in _TICKS


def without_placeholders(table: Table, options: ReadOptions) -> tuple[Table, tuple[DeclareMissing, ...]]:
    """The table with those cells blank, and the steps that do the same to new cases."""
    steps: list[DeclareMissing] = []
    for name in [name for name in table.stray_text if _is_code_list(table, name)]:
        table = table.with_column(name, table.frame[name], role=Role.CODE)
    blanked = table
    for name in table.columns:
        # A mark among numbers shows only once the words are gone.
        for find in (_words, _marks):
            if codes := find(blanked, name):
                steps.append(DeclareMissing(column=name, codes=codes))
                blanked = declare_missing(blanked, steps[-1], options)
    notices = list(table.notices)
    if stray := [step for step in steps if step.column in table.stray_text]:
        notices.append(warning("Text among numbers counts as blank: {cells}. Correct any slips.", cells=_told(stray)))
    if marks := [step for step in steps if step not in stray]:
        notices.append(note("Taken to mean 'not known', and so blank: {cells}.", cells=_told(marks)))
    return replace(blanked, notices=tuple(notices)), tuple(steps)


def tick_boxes(table: Table, profiles: Mapping[str, Profile]) -> dict[str, str]:
    """The columns that hold a tick or nothing, each with its tick."""
    lone = {name: table.labels(name)[1][0] for name, it in profiles.items() if it.distinct == 1 and it.missing}
    return {name: label for name, label in lone.items() if is_tick(label)}


def with_unticked(table: Table, ticks: Mapping[str, str]) -> Table:
    """The blanks of those columns become 0 or 'no'."""
    for name, tick in ticks.items():
        if found := table.find(name):
            cells = table.frame[found]
            if tick == "1" and cells.dtype.kind == "f":
                table = table.with_column(found, cells.fillna(0), role=Role.MEASUREMENT)
            else:
                labels = cells.astype(object).fillna("no").astype("category")
                table = table.with_column(found, labels, role=Role.CATEGORY)
    return table.noting(note("A blank counts as 'no' in {names}.", names=quoted(ticks, 10))) if ticks else table


def _told(steps: list[DeclareMissing]) -> Text:
    return listed((message("{codes} in {name}", codes=quoted(it.codes, 3), name=it.column) for it in steps), 10)


def _is_code_list(table: Table, name: str) -> bool:
    """Digits that go on in letters, as in 1 to 9 and A to E."""
    return all(len(label) == 1 and label.isalnum() for label in table.labels(name)[1])


def _words(table: Table, name: str) -> tuple[str, ...]:
    if table.role(name) not in (Role.MEASUREMENT, Role.CATEGORY, Role.CODE):
        return ()
    if name in table.stray_text:
        return tuple(dict.fromkeys(table.stray_text[name].values()))
    cells = table.frame[name]
    if cells.dtype != "category" or len(labels := cells.cat.categories) > MOST_VALUES:
        return ()
    found = [label for label in labels if _UNKNOWN.fullmatch(folded(label))]
    if not found or "+" in labels or len(rest := labels.difference(found)) < 2:
        return ()
    # Among labels, one that fills most rows means 'does not apply'.
    is_blank = 2 * cells.isin(found).sum() < len(cells) or all(map(_NUMBER.fullmatch, rest))
    return tuple(found) if is_blank else ()


def _marks(table: Table, name: str) -> tuple[str, ...]:
    if table.frame[name].dtype.kind != "f" or table.role(name) not in (Role.MEASUREMENT, Role.CODE):
        return ()
    values = table.numbers(name)
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    marks = []
    if low in LOW_MARKS and high > 1 and not np.any((values > low) & (values < 0)):
        # On a scale that runs through zero, the lowest value is the rarer of the two.
        marks += [low] if np.sum(values == low) > np.sum(values == 0) else []
    if high in HIGH_MARKS and len(rest := np.unique(values[values < high])) > 1 and rest[-1] < high / 2:
        marks.append(high)
    if low == 0 and YEARS[0] <= high <= YEARS[1] and len(years := np.unique(values[values > 0])) > FEW_VALUES:
        marks += [low] if years[0] >= YEARS[0] else []
    return tuple(number_label(float(mark)) for mark in marks)

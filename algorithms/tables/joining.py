"""Adding another table's columns by key, by nearest depth, by tops or by from-to intervals."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Indices
from algorithms.errors import InputError
from algorithms.notices import Notice
from algorithms.phrases import counted, figure
from algorithms.tables.naming import Kind, kind_by_name, words_of
from algorithms.tables.source import Join
from algorithms.tables.table import Table, folded

_TOP = re.compile(r"\b(tops?|from|start)\b|顶|起")
_BASE = re.compile(r"\b(base|bottom|to|end)\b|底|止")
_LENGTH = re.compile(r"\b(?:(?P<feet>ft|feet|f)|(?P<metres>m|metres|meters))$")


def join(table: Table, other: Table, step: Join) -> Table:
    step = completed(table, other, step)
    keys, other_keys = _keys(table, other, step)
    if step.by == "key":
        partners, how = _by_key(keys, other_keys, other, step), f"'{step.key}'"
    else:
        partners, how = _by_depth(table, other, step, keys, other_keys)
    matched = int((partners >= 0).sum())
    if not matched:
        raise InputError(f"No row of '{table.name}' finds a partner in '{other.name}' by {how}. Check those columns.")
    for name in other.columns:
        if name not in (step.other_key, step.top, step.base):
            values = pd.Series(other.frame[name].array.take(partners, allow_fill=True), table.frame.index)
            cells = other.stray_text.get(name, {})
            rows = other.frame.index[partners].to_numpy()
            hits = np.flatnonzero((partners >= 0) & np.isin(rows, list(cells)))
            stray = {int(table.frame.index[at]): cells[rows[at]] for at in hits.tolist()}
            if cells and not stray:
                values = values.astype(object).astype(float)
            free = name if table.find(name) is None else f"{name} ({other.name})"
            table = table.with_column(free, values, other.units.get(name, ""), stray)
    told = Notice(f"Joined '{other.name}' by {how}: {matched:,} of {counted(len(table), 'row')} found a partner.")
    return table.noting(*other.notices, told)


def completed(table: Table, other: Table, step: Join) -> Join:
    """The step with every open choice made, and its names in the tables' own spelling."""
    depth = table.column(step.depth) if step.depth else _first(_of_kind(table, Kind.DEPTH))
    depths = _of_kind(other, Kind.DEPTH)
    tops, bases = ([n for n in other.columns if other.is_numeric(n) and p.search(words_of(n))] for p in (_TOP, _BASE))
    top = other.column(step.top) if step.top else _first(tops + depths)
    base = other.column(step.base) if step.base else _first(bases)
    by = step.by or _way(table, other, step, bool(depth and top), top in tops, bool(base))
    key, other_key = _key_names(table, other, step, by)
    if by == "key":
        if not key:
            raise InputError(f"'{table.name}' and '{other.name}' share no column. Choose the key of each.")
        return step.edit(by=by, key=key, other_key=other_key, depth=None, top=None, base=None)
    if not (depth and top and (base or by != "intervals")):
        raise InputError(f"Choose the depth columns of '{table.name}' and '{other.name}'.")
    return step.edit(
        by=by, key=key, other_key=other_key, depth=depth, top=top, base=base if by == "intervals" else None
    )


def _way(table: Table, other: Table, step: Join, has_depths: bool, has_tops: bool, has_bases: bool) -> str:
    shares_an_id = any(table.find(name) for name in _of_kind(other, Kind.IDENTIFIER))
    if not has_depths or (shares_an_id and not step.top):
        return "key"
    if has_tops:
        return "intervals" if has_bases else "tops"
    if any(re.search("formation|marker|horizon|层位", folded(name)) for name in other.columns):
        raise InputError(f"The depths in '{other.name}' could be tops or samples. Choose how to match them.")
    return "nearest"


def _key_names(table: Table, other: Table, step: Join, by: str) -> tuple[str | None, str | None]:
    if given := step.key or step.other_key:
        return table.column(step.key or given), other.column(step.other_key or given)
    if by == "key":
        shared = [name for name in other.columns if table.find(name)]
        shared.sort(key=lambda name: other.frame[name].dropna().duplicated().any())
        return (table.column(shared[0]), shared[0]) if shared else (None, None)
    wells = _first(_of_kind(table, Kind.GROUP)), _first(_of_kind(other, Kind.GROUP))
    for owner, well, lacking in ((table, wells[0], wells[1]), (other, wells[1], wells[0])):
        if well and not lacking and owner.frame[well].nunique() > 1:
            raise InputError(
                f"'{owner.name}' holds several wells ('{well}'), but the other table names none. "
                "Choose the key of each, or keep one well first."
            )
    return wells if all(wells) else (None, None)


def _of_kind(table: Table, kind: Kind) -> list[str]:
    return [n for n in table.columns if kind_by_name(n) is kind and (kind is not Kind.DEPTH or table.is_numeric(n))]


def _first(names: list[str]) -> str | None:
    return names[0] if names else None


def _keys(table: Table, other: Table, step: Join) -> tuple[Indices, Indices]:
    """A shared code for each row's key, -1 where it has none. Without a key all rows are one well."""
    if not (step.key and step.other_key):
        return np.zeros(len(table), np.intp), np.zeros(len(other), np.intp)
    # A spreadsheet that took 001 for a number has dropped its zeros.
    strip = table.is_numeric(step.key) != other.is_numeric(step.other_key)
    known: dict[str, int] = {}

    def coded(owner: Table, column: str) -> Indices:
        codes, names = owner.labels(column)
        spellings = (folded(name).lstrip("0") if strip else folded(name) for name in names)
        return np.array([*(known.setdefault(name, len(known)) for name in spellings), -1], np.intp)[codes]

    return coded(table, step.key), coded(other, step.other_key)


def _by_key(keys: Indices, other_keys: Indices, other: Table, step: Join) -> Indices:
    rows = np.flatnonzero((other_keys >= 0) & ~other.frame.duplicated().to_numpy())
    _refuse_repeats(other, rows[np.argsort(other_keys[rows], kind="stable")], other_keys, str(step.other_key))
    position = np.full(max(keys.max(), other_keys.max()) + 2, -1, np.intp)
    position[other_keys[rows]] = rows
    return position[keys]


def _refuse_repeats(other: Table, ordered: Indices, values: Indices | Floats, column: str) -> None:
    if len(repeats := np.flatnonzero(np.diff(values[ordered]) == 0)):
        first, second = other.frame.index[ordered[repeats[0] : repeats[0] + 2]]
        raise InputError(
            f"Rows {first} and {second} of '{other.name}' have the same '{column}' but differ otherwise. "
            "Remove one, or choose another column."
        )


def _by_depth(table: Table, other: Table, step: Join, keys: Indices, other_keys: Indices) -> tuple[Indices, str]:
    """An interval holds its top but not its base, unless no other begins there."""
    depth, top = str(step.depth), str(step.top)
    units = _length_unit(table, depth), _length_unit(other, top)
    if all(units) and units[0] != units[1]:
        raise InputError(f"'{depth}' is in {units[0]} and '{top}' in {units[1]}. Derive a depth in {units[1]} first.")
    depths, tops = table.numbers(depth), other.numbers(top)
    bases = other.numbers(step.base) if step.base else np.full(len(other), np.inf)
    usable = ~np.isnan(tops) & ~np.isnan(bases) & ~other.frame.duplicated().to_numpy()
    wells = list(_wells(np.where(np.isnan(depths), -1, keys), np.where(usable, other_keys, -1), tops))
    tolerance = step.tolerance
    if tolerance is None:
        spacings = _spacing([depths[rows] for rows, _ in wells]), _spacing([tops[rows] for _, rows in wells])
        tolerance = min(spacings) if np.isfinite(min(spacings)) else 0.0
    partners = np.full(len(table), -1, np.intp)
    for rows, candidates in wells:
        here, there = depths[rows], tops[candidates]
        if step.by == "nearest":
            _refuse_repeats(other, candidates, tops, top)
            at = np.searchsorted((there[1:] + there[:-1]) / 2, here)
            inside = np.abs(there[at] - here) <= tolerance * (1 + 1e-9)
        else:
            _refuse_overlaps(other, candidates, tops, bases, step)
            at = np.searchsorted(there, here, side="right") - 1
            inside = (at >= 0) & (here <= bases[candidates][at])
        partners[rows[inside]] = candidates[at[inside]]
    how = {
        "nearest": f"the '{top}' nearest to '{depth}', within {figure(tolerance)}",
        "tops": f"'{depth}' against the tops in '{top}'",
        "intervals": f"'{depth}' between '{top}' and '{step.base}'",
    }[str(step.by)]
    return partners, how + (f", for each '{step.key}'" if step.key else "")


def _wells(keys: Indices, other_keys: Indices, tops: Floats) -> Iterator[tuple[Indices, Indices]]:
    """For each well, its rows here and its rows there, the latter from the top down."""
    here, there = (pd.Series(codes).groupby(codes).indices for codes in (keys, other_keys))
    for key in here.keys() & there.keys() - {-1}:
        candidates = np.asarray(there[key], np.intp)
        yield np.asarray(here[key], np.intp), candidates[np.argsort(tops[candidates], kind="stable")]


def _spacing(wells: list[Floats]) -> float:
    gaps = np.concatenate([[], *(np.diff(np.unique(depths)) for depths in wells)])
    return float(np.median(gaps)) if len(gaps) else np.inf


def _refuse_overlaps(other: Table, ordered: Indices, tops: Floats, bases: Floats, step: Join) -> None:
    if step.by != "intervals":
        return
    rows = other.frame.index[ordered]
    if len(upside_down := np.flatnonzero(bases[ordered] < tops[ordered])):
        raise InputError(f"In row {rows[upside_down[0]]} of '{other.name}' the base is above the top. Correct it.")
    if len(overlaps := np.flatnonzero(bases[ordered][:-1] > tops[ordered][1:] + 1e-9)):
        first, second = rows[overlaps[0] : overlaps[0] + 2]
        raise InputError(f"The intervals in rows {first} and {second} of '{other.name}' overlap. Correct one.")


def _length_unit(table: Table, column: str) -> str | None:
    match = _LENGTH.search(words_of(table.units.get(column) or column))
    return match and match.lastgroup

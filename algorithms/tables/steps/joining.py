"""Adding another table's columns by key, by nearest depth, by tops or by from-to intervals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.arrays import Floats, Indices
from algorithms.errors import InputError
from algorithms.io import TABLE_ENDINGS
from algorithms.messages import Message, message, plural
from algorithms.names import folded
from algorithms.notices import Notice, note
from algorithms.phrases import figure, in_quotes, listed, quoted
from algorithms.tables.options import Role
from algorithms.tables.roles import counts_rows, judge_roles, names_a_base, names_a_top
from algorithms.tables.source import Join
from algorithms.tables.steps.conforming import in_unit
from algorithms.tables.steps.intervals import best_intervals, overlapping
from algorithms.tables.table import Table

MOST_FLAWED_SHARE = 0.1
FEW_FLAWS = 10
"""More overlapping or inverted intervals than both of these show a wrong key or column, not slips in logging."""

_FILE_ENDING = re.compile(f"({'|'.join(map(re.escape, TABLE_ENDINGS))})+$", re.IGNORECASE)

Wells = list[tuple[Indices, Indices]]
"""For each well, its rows in this table, and its rows in the other from the top down."""


@dataclass(frozen=True, eq=False)
class _Match:
    partners: Indices
    """Each row's position in the other table, or -1."""
    how: Message
    notices: tuple[Notice, ...] = ()


def join(table: Table, other: Table, step: Join) -> Table:
    step = completed(table, other, step)
    keys, other_keys = _keys(table, other, step)
    if step.by == "key":
        match = _Match(_by_key(keys, other_keys, other, step), in_quotes(step.key))
    else:
        for name in filter(None, (step.top, step.base)):
            other = in_unit(other, name, table.units.get(str(step.depth), ""), table.name)
        match = _by_depth(table, other, step, keys, other_keys)
    partners, matched = match.partners, int((match.partners >= 0).sum())
    if not matched and step.key and step.other_key and not np.isin(keys[keys >= 0], other_keys).any():
        raise InputError(
            "No row of '{table}' finds a partner in '{other}': '{key}' has {names}, but '{other_key}' has "
            "{other_names}. Check those columns; if they are garbled, choose the encoding.",
            table=table.name,
            other=other.name,
            key=step.key,
            names=quoted(table.labels(step.key)[1], 2),
            other_key=step.other_key,
            other_names=quoted(other.labels(step.other_key)[1], 2),
        )
    if not matched:
        raise InputError(
            "No row of '{table}' finds a partner in '{other}' by {how}. Check those columns.",
            table=table.name,
            other=other.name,
            how=match.how,
        )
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
            unit, limit = other.units.get(name, ""), other.limits.get(name)
            role = other.role(name)
            if role in (Role.IDENTIFIER, Role.TEXT) and not other.is_numeric(name):
                # Formations come once each in a table of tops, and are classes here.
                role = judge_roles(values.to_frame(name), {})[name]
            table = table.with_column(free, values, role=role, unit=unit, limit=limit, stray=stray)
    told = plural(
        "Joined '{other}' by {how}: {matched:,} of {count} row found a partner.",
        "Joined '{other}' by {how}: {matched:,} of {count:,} rows found a partner.",
        len(table),
        other=other.name,
        how=match.how,
        matched=matched,
    )
    return table.noting(*other.notices, *match.notices, note(told))


def completed(table: Table, other: Table, step: Join) -> Join:
    """The step with every open choice made, and its names in the tables' own spelling."""
    own = table.with_role(Role.DEPTH)
    depth = table.column(step.depth) if step.depth else _first([name for name in own if not names_a_base(name)] + own)
    # Depths first: 'Start date' is named like a top too.
    numbers = sorted(filter(other.is_numeric, other.columns), key=lambda name: other.role(name) is not Role.DEPTH)
    tops = list(filter(names_a_top, numbers))
    top = other.column(step.top) if step.top else _first(tops + other.with_role(Role.DEPTH))
    base = other.column(step.base) if step.base else _first(list(filter(names_a_base, numbers)))
    by = step.by or _way(table, other, step, has_depths=bool(depth and top), has_tops=top in tops, has_bases=bool(base))
    key, other_key = _key_names(table, other, step, by)
    if by == "key":
        if not key:
            raise InputError(
                "'{table}' and '{other}' share no column. Choose the key of each.", table=table.name, other=other.name
            )
        return step.edit(by=by, key=key, other_key=other_key, depth=None, top=None, base=None)
    if not (depth and top and (base or by != "intervals")):
        raise InputError("Choose the depth columns of '{table}' and '{other}'.", table=table.name, other=other.name)
    return step.edit(
        by=by, key=key, other_key=other_key, depth=depth, top=top, base=base if by == "intervals" else None
    )


def _way(table: Table, other: Table, step: Join, *, has_depths: bool, has_tops: bool, has_bases: bool) -> str:
    # A running number in both tables is no shared key.
    shares_an_id = any(
        table.find(name) and not counts_rows(other.frame[name]) for name in other.with_role(Role.IDENTIFIER)
    )
    if not has_depths or (shares_an_id and not step.top):
        return "key"
    if has_tops:
        return "intervals" if has_bases else "tops"
    if any(table.find(name) for name in other.with_role(Role.IDENTIFIER)) and not step.top:
        return "key"
    if any(re.search("formation|marker|horizon|层位", folded(name)) for name in other.columns):
        raise InputError(
            "The depths in '{other}' could be tops or samples. Choose how to match them.", other=other.name
        )
    return "nearest"


def _key_names(table: Table, other: Table, step: Join, by: str) -> tuple[str | None, str | None]:
    if given := step.key or step.other_key:
        return table.column(step.key or given), other.column(step.other_key or given)
    if by == "key":
        shared = [name for name in other.columns if table.find(name)]
        shared.sort(key=lambda name: other.frame[name].dropna().duplicated().any())
        return (table.column(shared[0]), shared[0]) if shared else (None, None)
    wells = _first(table.with_role(Role.WELL)), _first(other.with_role(Role.WELL))
    if any(wells):
        # Logs with no well column are often a file, or a sheet, for each well.
        wells = wells[0] or _stacked_by(table), wells[1] or _stacked_by(other)
    for owner, well, lacking in ((table, wells[0], wells[1]), (other, wells[1], wells[0])):
        if well and not lacking and owner.frame[well].nunique() > 1:
            raise InputError(
                "'{table}' holds several wells ('{column}'), but the other table names none. "
                "Choose the key of each, or keep one well first.",
                table=owner.name,
                column=well,
            )
    return wells if all(wells) else (None, None)


def _stacked_by(table: Table) -> str | None:
    return table.find("File") or table.find("Sheet")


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
        if column == "File":
            names = tuple(_FILE_ENDING.sub("", name) for name in names)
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
            "Rows {first} and {second} of '{other}' have the same '{column}' but differ otherwise. "
            "Remove one, or choose another column.",
            first=first,
            second=second,
            other=other.name,
            column=column,
        )


def _by_depth(table: Table, other: Table, step: Join, keys: Indices, other_keys: Indices) -> _Match:
    depths, tops = table.numbers(str(step.depth)), other.numbers(str(step.top))
    bases = other.numbers(step.base) if step.base else np.full(len(other), np.inf)
    inverted = np.flatnonzero(bases < tops)
    usable = (bases >= tops) & ~other.frame.duplicated().to_numpy()
    wells = list(_wells(np.where(np.isnan(depths), -1, keys), np.where(usable, other_keys, -1), tops))
    match = _by_nearest(table, other, step, wells) if step.by == "nearest" else _by_overlap(table, other, step, wells)
    notices = match.notices
    if len(inverted):
        rows = listed(other.frame.index[inverted].tolist(), FEW_FLAWS)
        if _too_many(len(inverted), other):
            raise InputError(
                "In row {rows} of '{other}' the base is above the top. Correct it.", rows=rows, other=other.name
            )
        notices += (
            note("Left out row {rows} of '{other}', where the base is above the top.", rows=rows, other=other.name),
        )
    how = message("{how}, for each '{key}'", how=match.how, key=step.key) if step.key else match.how
    return _Match(match.partners, how, notices)


def _by_nearest(table: Table, other: Table, step: Join, wells: Wells) -> _Match:
    depths, tops, tolerance = table.numbers(str(step.depth)), other.numbers(str(step.top)), step.tolerance
    if tolerance is None:
        spacings = _spacing([depths[rows] for rows, _ in wells]), _spacing([tops[rows] for _, rows in wells])
        tolerance = min(spacings) if np.isfinite(min(spacings)) else 0.0
    partners = np.full(len(table), -1, np.intp)
    for rows, candidates in wells:
        _refuse_repeats(other, candidates, tops, str(step.top))
        here, there = depths[rows], tops[candidates]
        at = np.searchsorted((there[1:] + there[:-1]) / 2, here)
        inside = np.abs(there[at] - here) <= tolerance * (1 + 1e-9)
        partners[rows[inside]] = candidates[at[inside]]
    how = message(
        "the '{top}' nearest to '{depth}', within {distance}",
        top=step.top,
        depth=step.depth,
        distance=figure(tolerance),
    )
    return _Match(partners, how)


def _by_overlap(table: Table, other: Table, step: Join, wells: Wells) -> _Match:
    starts, tops = table.numbers(str(step.depth)), other.numbers(str(step.top))
    end = (
        _first([name for name in table.with_role(Role.DEPTH) if names_a_base(name)])
        if names_a_top(str(step.depth))
        else None
    )
    ends = np.fmax(starts, table.numbers(end)) if end else starts
    partners, clashes = np.full(len(table), -1, np.intp), []
    for rows, candidates in wells:
        bases = (
            other.numbers(step.base)[candidates]
            if step.base
            else np.append(tops[candidates][1:], np.finfo(float).max / 4)
        )
        best = best_intervals(starts[rows], ends[rows], tops[candidates], bases)
        partners[rows[best >= 0]] = candidates[best[best >= 0]]
        clashes += [other.frame.index[candidates[list(pair)]].tolist() for pair in overlapping(tops[candidates], bases)]
    if end:
        how = message("the greatest overlap of '{depth}' to '{end}' with its intervals", depth=step.depth, end=end)
    elif step.base:
        how = message("'{depth}' between '{top}' and '{base}'", depth=step.depth, top=step.top, base=step.base)
    else:
        how = message("'{depth}' against the tops in '{top}'", depth=step.depth, top=step.top)
    return _Match(partners, how, (_overlap_notice(other, sorted(clashes)),) if clashes else ())


def _overlap_notice(other: Table, clashes: list[list[int]]) -> Notice:
    pairs = [message("{first} with {second}", first=first, second=second) for first, second in clashes]
    if _too_many(len(clashes), other):
        raise InputError(
            "Many intervals of '{other}' overlap, such as rows {pairs}. Check the key and the depth columns.",
            other=other.name,
            pairs=listed(pairs, 3),
        )
    return note(
        "Intervals of '{other}' overlap, in rows {pairs}. A sample there goes to the one that it overlaps most "
        "and, between equals, to the shorter.",
        other=other.name,
        pairs=listed(pairs, len(pairs)),
    )


def _too_many(flaws: int, other: Table) -> bool:
    return flaws == len(other) or flaws > max(FEW_FLAWS, MOST_FLAWED_SHARE * len(other))


def _wells(keys: Indices, other_keys: Indices, tops: Floats) -> Iterator[tuple[Indices, Indices]]:
    """For each well, its rows here and its rows there, the latter from the top down."""
    here, there = (pd.Series(codes).groupby(codes).indices for codes in (keys, other_keys))
    for key in here.keys() & there.keys() - {-1}:
        candidates = np.asarray(there[key], np.intp)
        yield np.asarray(here[key], np.intp), candidates[np.argsort(tops[candidates], kind="stable")]


def _spacing(wells: list[Floats]) -> float:
    gaps = np.concatenate([[], *(np.diff(np.unique(depths)) for depths in wells)])
    return float(np.median(gaps)) if len(gaps) else np.inf

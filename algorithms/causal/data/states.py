"""Turning a column into states."""

import itertools
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Codes, Floats
from algorithms.causal.study import Missing, Variable
from algorithms.errors import InputError, LimitError
from algorithms.names import find_name, find_state, natural_order, number_label
from algorithms.phrases import figure
from algorithms.tables import Role, Table
from algorithms.tables.profiles import Profile
from algorithms.tables.roles import FEW_VALUES

MOST_COLUMN_STATES = 100
MOST_VALUES = 5_000
"""A column's different values before any are merged."""
BLANK = "(missing)"


@dataclass(frozen=True, eq=False)
class Coding:
    states: tuple[str, ...]
    codes: Codes
    """Each row's state, or -1."""
    cuts: tuple[float, ...] | None
    """None for a column of categories."""
    originals: tuple[str, ...]
    """The states before they were named and merged."""
    merged: tuple[int, ...]
    """The state that each of `originals` became."""
    original_rows: tuple[int, ...]

    def find(self, text: str) -> int | None:
        """The state meant by its name, by its name before merging, or by a number."""
        if found := (find_state if self.cuts is None else find_name)(text, self.states):
            return self.states.index(found)
        if found := find_name(text, self.originals):
            return self.merged[self.originals.index(found)]
        if self.cuts is not None and len(self.cuts) == 1 and (found := find_name(text, ("low", "high"))):
            return self.merged[found == "high"]
        try:
            value = float(text)
        except ValueError:
            return None
        if self.cuts is not None:
            return self.merged[np.searchsorted(self.cuts, value, side="right")] if np.isfinite(value) else None
        label = number_label(value)
        return self.merged[self.originals.index(label)] if label in self.originals else None


def is_cut(variable: Variable, profile: Profile) -> bool:
    holds_codes = profile.role in (Role.CODE, Role.CATEGORY, Role.WELL) or (
        profile.whole and profile.distinct <= FEW_VALUES
    )
    return profile.numeric and variable.cut != "categories" and not (variable.cut == "auto" and holds_codes)


def code_column(table: Table, variable: Variable, profile: Profile, missing: Missing) -> Coding:
    name, cuts = profile.name, None
    if profile.distinct == 0:
        raise InputError("Column '{name}' is empty. Leave it out.", name=name)
    if profile.numeric:
        values = table.numbers(name)
    if is_cut(variable, profile):
        cuts = _cuts(values[~np.isnan(values)], variable)
        codes, labels = np.where(np.isnan(values), -1, np.searchsorted(cuts, values, side="right")), _ranges(cuts)
    else:
        if profile.distinct > MOST_VALUES:
            raise _too_many(name, profile.distinct)
        codes, labels = table.labels(name)
        if not profile.numeric and not getattr(table.frame[name].dtype, "ordered", False):
            order = sorted(range(len(labels)), key=lambda at: natural_order(labels[at]))
            codes, labels = np.append(np.argsort(order), -1)[codes], tuple(labels[at] for at in order)
    if missing == "state" and profile.missing:
        codes, labels = np.where(codes < 0, len(labels), codes), (*labels, BLANK)
    renamed = dict(variable.renamed)
    names = [renamed.get(label, "").strip() or label for label in labels]
    places = {state: at for at, state in enumerate(dict.fromkeys(names))}
    if len(places) > MOST_COLUMN_STATES:
        raise _too_many(name, len(places))
    merged = tuple(places[state] for state in names)
    rows = tuple(np.bincount(codes + 1, minlength=len(labels) + 1)[1:].tolist())
    return Coding(
        states=tuple(places),
        codes=np.array([*merged, -1], dtype=np.int16)[codes],
        cuts=cuts,
        originals=labels,
        merged=merged,
        original_rows=rows,
    )


def _too_many(name: str, states: int) -> LimitError:
    return LimitError(
        "Column '{name}' has {states:,} states; the limit is {most_column_states}. Derive a coarser column from it, "
        "cut it if it holds numbers, or leave it out.",
        name=name,
        states=states,
        most_column_states=MOST_COLUMN_STATES,
    )


def _cuts(values: Floats, variable: Variable) -> tuple[float, ...]:
    if variable.cut == "manual" and variable.cuts:
        return tuple(sorted(set(variable.cuts)))
    if variable.cut != "quantiles":
        return (float(values.mean()),)
    cuts = np.quantile(values, np.arange(1, variable.parts) / variable.parts, method="higher")
    # A cut at the smallest value, as in a column of mostly zeros, would leave an empty state below it.
    lowest = values[values > values.min()].min(initial=values.max())
    return tuple(np.unique(np.maximum(cuts, lowest)).tolist())


def _ranges(cuts: tuple[float, ...]) -> tuple[str, ...]:
    for digits in range(4, 18):
        texts = [figure(cut, digits) for cut in cuts]
        if len(set(texts)) == len(texts):
            break
    between = (f"{low} to < {high}" for low, high in itertools.pairwise(texts))
    return (f"< {texts[0]}", *between, f"≥ {texts[-1]}")

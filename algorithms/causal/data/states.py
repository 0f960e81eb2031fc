"""Turning a column into states."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from algorithms.arrays import Codes, Flags, Floats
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
USUAL = "usual rate"
SHIFT_STARTS = (6, 14, 22)
SHIFTS = ("22-06 h", "06-14 h", "14-22 h", "22-06 h")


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
    out_of_fold: Codes | None = None
    """Of labels that were grouped by event rate: each row's group as the other folds give it."""
    examples: Mapping[str, str] = field(default_factory=dict)
    """And by group, the label that stands out most."""
    former: Mapping[str, int] = field(default_factory=dict)
    """Of an outcome that was reduced to the event and the rest: where each of its states went."""

    @property
    def is_grouped(self) -> bool:
        return self.out_of_fold is not None

    @property
    def learning_codes(self) -> Codes:
        return self.codes if self.out_of_fold is None else self.out_of_fold

    @property
    def members(self) -> dict[str, list[str]]:
        """The values that each state holds."""
        pairs = list(zip(self.originals, self.merged, strict=True))
        return {state: [label for label, place in pairs if place == at] for at, state in enumerate(self.states)}

    def apply(self, table: Table, name: str) -> tuple[Codes, list[str]]:
        """The states of another table's column, and its labels that were never seen, which stay unknown."""
        blank = self.states.index(BLANK) if BLANK in self.states else -1
        if self.cuts is not None:
            values = table.numbers(name)
            states = np.array(self.merged)[np.searchsorted(self.cuts, values, side="right")]
            return np.where(np.isnan(values), blank, states).astype(np.int16), []
        codes, labels = table.labels(name)
        found = list(map(self.find, labels))
        unseen = self.states.index(USUAL) if self.is_grouped and USUAL in self.states else -1
        places = np.array([*(unseen if state is None else state for state in found), blank], dtype=np.int16)
        return places[codes], [label for label, state in zip(labels, found, strict=True) if state is None]

    def find(self, text: str) -> int | None:
        """The state meant by its name, by its name before merging, or by a number."""
        if found := (find_state if self.cuts is None else find_name)(text, self.states):
            return self.states.index(found)
        if found := find_state(text, tuple(self.former)):
            return self.former[found]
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
        unpadded = [label.lstrip("0") or "0" if label.isdecimal() else label for label in self.originals]
        label = number_label(value)
        return self.merged[unpadded.index(label)] if unpadded.count(label) == 1 else None


def is_cut(variable: Variable, profile: Profile) -> bool:
    holds_codes = profile.role in (Role.CODE, Role.CATEGORY, Role.WELL) or (
        profile.whole and profile.distinct <= FEW_VALUES
    )
    return profile.numeric and variable.cut != "categories" and not (variable.cut == "auto" and holds_codes)


def code_column(
    table: Table,
    variable: Variable,
    profile: Profile,
    missing: Missing,
    *,
    among: Flags | None = None,
    weights: Floats | None = None,
    most_states: int = MOST_COLUMN_STATES,
) -> Coding:
    """`among` marks the rows from which the cuts are taken."""
    name, cuts = profile.name, None
    if profile.distinct == 0:
        raise InputError("Column '{name}' is empty. Leave it out.", name=name)
    if profile.numeric:
        values = table.numbers(name)
    if is_cut(variable, profile):
        present = ~np.isnan(values)
        rows_cut = present if among is None or not (present & among).any() else present & among
        their_weights = weights[rows_cut] if weights is not None and weights[rows_cut].any() else None
        cuts = _cuts(values[rows_cut], variable, their_weights)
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
    if len(places) > most_states:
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


def in_shifts(variable: Variable, hour: int) -> Variable:
    """The choices that turn clock times into three shifts. `hour` is the value of one hour."""
    cuts = tuple(float(start * hour) for start in SHIFT_STARTS)
    return variable.edit(cut="manual", cuts=cuts, renamed=(*zip(_ranges(cuts), SHIFTS, strict=True), *variable.renamed))


def _too_many(name: str, states: int) -> LimitError:
    return LimitError(
        "Column '{name}' has {states:,} states; the limit is {most_column_states}. Derive a coarser column from it, "
        "cut it if it holds numbers, or leave it out.",
        name=name,
        states=states,
        most_column_states=MOST_COLUMN_STATES,
    )


def _cuts(values: Floats, variable: Variable, weights: Floats | None) -> tuple[float, ...]:
    if variable.cut == "manual" and variable.cuts:
        return tuple(sorted(set(variable.cuts)))
    if variable.cut != "quantiles":
        return (float(np.average(values, weights=weights)),)
    shares = np.arange(1, variable.parts) / variable.parts
    if weights is None:
        cuts = np.quantile(values, shares, method="higher")
    else:
        cuts = np.quantile(values, shares, method="inverted_cdf", weights=weights)
    # A value that fills a whole share gets a state of its own, lest it hide the values above it.
    cuts = np.append(cuts, [values[values > cut].min(initial=values.max()) for cut in cuts[1:][np.diff(cuts) == 0]])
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

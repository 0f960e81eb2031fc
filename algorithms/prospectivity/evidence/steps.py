"""The steps that turn one layer's cells into another's."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError, LimitError
from algorithms.messages import tr
from algorithms.names import folded
from algorithms.phrases import suggestion
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence import structures
from algorithms.prospectivity.evidence.filters import filtered
from algorithms.prospectivity.evidence.layers import Aligned, align, distances_to
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.fields import Field, filled, strips
from algorithms.prospectivity.grid.shapes import Cover
from algorithms.prospectivity.layer_steps import Calculate, Contacts, Filter, Group
from algorithms.prospectivity.recipes import Recipe
from algorithms.tables import Table
from algorithms.tables.steps.formula import evaluate
from algorithms.tables.steps.formula_syntax import column_name, parse

Named = tuple[tuple[str, Recipe], ...]
MOST_FILTERED = 16_000_000
"""Cells. A filter holds several copies of the whole grid."""
MOST_UNITS = 5_000


def made(recipe: Recipe, grid: Grid, others: Named = (), progress: Progress = silent) -> Aligned:
    """`others` are the layers that a formula or a levelling may name."""
    return _made(recipe, grid, needed([recipe], others), progress)


def needed(recipes: Iterable[Recipe], others: Named) -> Named:
    """Those of `others` that the recipes name, directly or not; an edit of the rest then redoes nothing."""
    waiting, known, found = list(recipes), dict(others), {}
    while waiting:
        recipe = waiting.pop()
        named = [name for step in recipe.steps if isinstance(step, Calculate) for name in named_in(step.formula, known)]
        for name in (recipe.level_by, *named):
            if name in known and name not in found:
                found[name] = known[name]
                waiting.append(known[name])
    return tuple(found.items())


def named_in(formula: str, names: Iterable[str]) -> list[str]:
    names = list(names)
    spelt = [column_name(node.children[0]) for node in parse(formula, names).find_data("column")]
    return [
        name
        for name in names
        if name in spelt or any(each not in names and folded(each) == folded(name) for each in spelt)
    ]


@stage
def _made(recipe: Recipe, grid: Grid, others: Named, progress: Progress = silent) -> Aligned:
    """Each link of the chain is cached, so an edit redoes only the steps after it."""

    def other(name: str) -> Aligned:
        # Leaving the layer itself out ends a circle of names with an error.
        return made(dict(others)[name], grid, tuple(each for each in others if each[0] != name), part(progress, 0, 0.8))

    if not recipe.steps:
        units = other(recipe.level_by) if recipe.level_by in dict(others) else None
        if units and not units.categorical:
            raise InputError("'{name}' holds no classes to level by. Choose a layer of units.", name=recipe.level_by)
        return align(recipe, grid, progress, units)
    *earlier, last = recipe.steps
    before, rest = made(recipe.edit(steps=tuple(earlier)), grid, others, part(progress, 0, 0.8)), part(progress, 0.8, 1)
    if isinstance(last, Calculate):
        return _calculate(last, before, {name: other(name) for name in named_in(last.formula, dict(others))}, rest)
    if isinstance(last, Filter):
        return _filter(last, before, grid, rest)
    if not before.categorical:
        raise InputError(
            "'{step}' needs a layer of classes. Remove the step, or make the layer categorical.", step=last.title
        )
    return _contacts(last, before, grid, rest) if isinstance(last, Contacts) else _group(last, before, rest)


def _calculate(step: Calculate, layer: Aligned, others: dict[str, Aligned], progress: Progress) -> Aligned:
    def column(source: Aligned, rows: slice) -> pd.Series:
        cells = pd.Series(source.values[rows].ravel().astype(float))
        return cells.map(source.names).astype("category") if source.names else cells

    def rows_of(rows: slice) -> Array:
        frame = pd.DataFrame({name: column(source, rows) for name, source in {**others, "value": layer}.items()})
        values = evaluate(step.formula, Table(step.formula, frame)).values
        if values.dtype.kind != "f":
            raise InputError(
                "The formula '{formula}' does not give numbers. For text, compare it with =.", formula=step.formula
            )
        return values.to_numpy().reshape(-1, layer.values.shape[1])

    return Aligned(filled(layer.values.shape, np.float32, rows_of, progress, tr("Calculating")), notices=layer.notices)


def _filter(step: Filter, layer: Aligned, grid: Grid, progress: Progress) -> Aligned:
    if layer.categorical:
        raise InputError("'{step}' needs ordered values, not classes. Remove the step.", step=step.title)
    if grid.size > MOST_FILTERED:
        raise LimitError(
            "A filter takes up to {most:,} cells, and the grid has {cells:,}. Choose larger cells.",
            most=MOST_FILTERED,
            cells=grid.size,
        )
    progress(0, step.title)
    values, cells = layer.values[:], Field(grid.shape, np.float32)
    if np.isnan(values).all():
        return layer
    cells[0 : grid.height] = filtered(step, values, grid.cell)
    slope = tr("{unit}/m", unit=layer.unit) if layer.unit else tr("per m")
    units = {"tilt": "°", "slope": "°", **dict.fromkeys(("vertical", "horizontal", "east", "north", "analytic"), slope)}
    return Aligned(
        cells,
        unit=units.get(step.kind, layer.unit),
        notices=layer.notices,
        is_distance=layer.is_distance and step.kind in ("mean", "upward"),
    )


def _labels(layer: Aligned) -> dict[float, str]:
    present = np.empty(0)
    for rows in strips(layer.values.shape):
        present = np.union1d(present, pd.unique(layer.values[rows].ravel()))
        if len(present) > MOST_UNITS:
            raise LimitError(
                "A layer may have {most:,} classes. If they have an order, make it continuous.", most=MOST_UNITS
            )
    return {**{code: f"{code:.12g}" for code in present[~np.isnan(present)].tolist()}, **layer.names}


def codes_of(units: Iterable[str], labels: dict[float, str]) -> list[float]:
    codes = []
    for unit in units:
        if not (found := [code for code, label in labels.items() if folded(label) == folded(unit.strip())]):
            raise InputError(
                "There is no unit '{unit}'. {remedy}", unit=unit.strip(), remedy=suggestion(unit, labels.values())
            )
        codes += found
    return codes


def _contacts(step: Contacts, layer: Aligned, grid: Grid, progress: Progress) -> Aligned:
    labels = _labels(layer)
    segments = structures.contacts(layer.values, codes_of(step.of, labels), codes_of(step.against, labels))
    if not len(segments):
        raise InputError("These units have no contact in the study area. Choose others.")
    apart = distances_to(segments, Cover(np.empty(0, object)), grid, tr("contacts"), progress)

    def rows_of(rows: slice) -> Array:
        return np.where(np.isnan(layer.values[rows]), np.nan, apart.values[rows])

    return replace(apart, values=filled(grid.shape, np.float32, rows_of, progress, step.title), notices=layer.notices)


def _group(step: Group, layer: Aligned, progress: Progress) -> Aligned:
    labels, given, rest = _labels(layer), dict[float, str](), ""
    for text in step.groups:
        name, sign, members = map(str.strip, text.partition("="))
        if not (name and sign):
            raise InputError("'{text}' needs the form GROUP = unit | unit.", text=text)
        if members == "*":
            rest = name
        else:
            given.update(dict.fromkeys(codes_of(members.split("|"), labels), name))
    groups = pd.Series({code: given.get(code, rest or label) for code, label in labels.items()})
    chosen = pd.Series([*given.values(), *filter(None, [rest])], dtype=object)
    if ordered := bool(len(chosen) and pd.to_numeric(chosen, errors="coerce").notna().all()):
        # A unit that is given no value is a gap.
        table, names = pd.Series({code: float(given.get(code, rest or "nan")) for code in labels}), {}
    else:
        numbers, distinct = pd.factorize(groups)
        table, names = pd.Series(numbers, groups.index), {float(at): name for at, name in enumerate(distinct)}
    cells = filled(
        layer.values.shape,
        np.float32,
        lambda rows: table.reindex(layer.values[rows].ravel()).to_numpy(float),
        progress,
        step.title,
    )
    return Aligned(cells, categorical=not ordered, names=names, notices=layer.notices)

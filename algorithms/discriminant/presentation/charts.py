"""The samples as measured, placed on the charts that geologists use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from algorithms.arrays import Floats, Indices
from algorithms.discriminant.data.gas_ratios import match_preset
from algorithms.discriminant.data.labels import class_labels
from algorithms.discriminant.result import Result
from algorithms.discriminant.validation.prediction import Batch
from algorithms.errors import InputError
from algorithms.messages import Message, message, tr
from algorithms.names import folded
from algorithms.tables import Table
from algorithms.tables.steps.formula import evaluate
from algorithms.tables.units import factor_between, split_unit

Kind = Literal["xy", "ternary", "histogram", "probability", "pixler", "piper"]
KINDS: dict[Kind, Message] = {
    "xy": message("X-Y"),
    "ternary": message("Ternary"),
    "histogram": message("Histogram"),
    "probability": message("Probability"),
    "pixler": message("Pixler's chart"),
    "piper": message("Piper diagram"),
}
VARIABLES_NEEDED: dict[Kind, int] = {"xy": 2, "ternary": 3, "histogram": 1, "probability": 1, "pixler": 0, "piper": 0}
NEW = -1
"""The class of a new sample."""
BINS = 30
DECADES_FOR_LOG = 1.5
RISE = float(np.sqrt(3) / 2)
PIPER_GAP = 0.25
PERCENTS = (0.1, 1, 5, 20, 50, 80, 95, 99, 99.9)
PIXLER_LIMITS = (2, 15, 65)
"""Of C1/C2: the foot of the oil field, the line between oil and gas, and the top of the gas field."""
# Spellings, and milligrams for each milliequivalent.
_IONS = {
    "Ca": ("ca2?|calcium|钙", 20.039),
    "Mg": ("mg2?|magnesium|镁", 12.153),
    "Na": ("na|nak|kna|sodium|钠", 22.990),
    "K": ("k|potassium|钾", 39.098),
    "Cl": ("cl|chloride|氯", 35.453),
    "SO4": ("so42?|sul(f|ph)ate|硫酸根", 48.03),
    "HCO3": ("hco3|bicarbonate|重碳酸根", 61.017),
    "CO3": ("co32?|carbonate|碳酸根", 30.004),
}
_MINOR_IONS = ("K", "CO3")
Ticks = list[tuple[float, str]]
Reader = Callable[[str], Floats]


@dataclass(eq=False)
class Chart:
    """Samples count through the training table's rows, and then the new table's."""

    places: Floats
    """(n, marks, 2): each sample's one or more points, NaN where it has none."""
    classes: Indices
    titles: tuple[str, str] = ("", "")
    ticks: tuple[Ticks | None, Ticks | None] = (None, None)
    framed: bool = True
    """Whether it has axes; otherwise its guides are its frame."""
    joined: bool = False
    guides: list[Floats] = field(default_factory=list)
    labels: list[tuple[float, float, str]] = field(default_factory=list)
    edges: Floats | None = None
    """Of a histogram's bins."""

    def inside(self, outline: Floats) -> Indices:
        """The samples with a point in a polygon or, in a histogram, with a value in its span."""
        from shapely import Polygon, contains_xy

        x, y = self.places[..., 0], self.places[..., 1]
        if self.edges is not None:
            return np.flatnonzero((x >= outline[:, 0].min()) & (x <= outline[:, 0].max()))
        return np.flatnonzero(contains_xy(Polygon(outline), x, y).any(axis=1))


def chart_kinds(result: Result) -> list[Kind]:
    """Those for which the table has the columns."""
    has = {"pixler": len(_pixler_formulas(result.table)) >= 2, "piper": bool(_ion_columns(result.table))}
    return [kind for kind in KINDS if has.get(kind, len(result.sample.names) >= VARIABLES_NEEDED[kind])]


def chart(result: Result, kind: Kind, variables: Sequence[str] = (), with_new: bool = False) -> Chart:
    """Place the samples on a chart. An axis whose values span decades is logarithmic.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.
    kind : str
        "xy", "ternary", "histogram", "probability", "pixler" or "piper".
    variables : Sequence[str]
        For the axes. Those not given are the first that were selected.
    with_new : bool
        Add the samples that have no class, and those of the new table.

    Returns
    -------
    Chart
        The points, with the chart's guide lines and labels.
    """
    if kind not in chart_kinds(result):
        raise InputError("'{name}' lacks the columns for that chart.", name=result.table.name)
    table, new = result.table, new_table_of(result) if with_new else None
    tables = [table] if new is None else [table, new]
    codes, labels = class_labels(table, result.sample.class_column)
    own = np.array(
        [*(result.sample.classes.index(name) if name in result.sample.classes else NEW for name in labels), NEW]
    )
    classes = np.append(own[codes], np.full(sum(map(len, tables[1:])), NEW))

    def read(name: str) -> Floats:
        values = np.concatenate(
            [
                each.numbers(name) if each.find(name) and each.is_numeric(name) else np.full(len(each), np.nan)
                for each in tables
            ]
        )
        return values if with_new else np.where(classes == NEW, np.nan, values)

    usual = [name for name in dict.fromkeys([*result.selected, *result.sample.names]) if name not in variables]
    names = [*map(table.column, variables), *usual][: VARIABLES_NEEDED[kind]]
    with np.errstate(divide="ignore", invalid="ignore"):
        if kind == "piper":
            return _piper(table, read, classes)
        if kind == "pixler":
            return _pixler(tables, classes, with_new)
        if kind == "ternary":
            first = table.units.get(names[0], "")
            parts = [read(name) * (factor_between(table.units.get(name, ""), first) or 1) for name in names]
            corners = [(0.0, -0.05, names[0]), (1.0, -0.05, names[1]), (0.5, RISE + 0.04, names[2])]
            return Chart(_in_triangle(*parts)[:, None], classes, framed=False, guides=_triangle(0), labels=corners)
        x, ticks = _axis(read(names[0]))
        title = table.titled(names[0])
        if kind == "xy":
            y, y_ticks = _axis(read(names[1]))
            return Chart(np.column_stack([x, y])[:, None], classes, (title, table.titled(names[1])), (ticks, y_ticks))
    if kind == "histogram":
        places, edges = np.column_stack([x, np.zeros(len(x))])[:, None], np.histogram_bin_edges(x[np.isfinite(x)], BINS)
        return Chart(places, classes, (title, tr("Samples")), (ticks, None), edges=edges)
    return _probability(x, classes, title, ticks)


def new_table_of(result: Result) -> Table | None:
    return next((each.table for each in result.predictions if each.batch is Batch.NEW), None)


def _axis(values: Floats) -> tuple[Floats, Ticks | None]:
    known = values[np.isfinite(values)]
    if not len(known) or known.min() <= 0 or np.ptp(np.log10(known)) < DECADES_FOR_LOG:
        return values, None
    return np.log10(values), _log_ticks(np.log10(known.min()), np.log10(known.max()))


def _log_ticks(low: float, high: float) -> Ticks:
    steps = (1, 2, 5) if high - low < 3 else (1,)
    marks = [step * 10.0**power for power in range(int(np.floor(low)), int(np.ceil(high)) + 1) for step in steps]
    return [(float(np.log10(mark)), f"{mark:g}") for mark in marks]


def _probability(values: Floats, classes: Indices, title: str, ticks: Ticks | None) -> Chart:
    """Each class against its normal scores, by Hazen's plotting position."""
    from scipy.special import ndtri

    scores = np.full(len(values), np.nan)
    for k in np.unique(classes):
        rows = np.flatnonzero((classes == k) & np.isfinite(values))
        scores[rows[np.argsort(values[rows])]] = ndtri((np.arange(len(rows)) + 0.5) / len(rows))
    percents = [(float(ndtri(share / 100)), f"{share:g}") for share in PERCENTS]
    return Chart(
        np.column_stack([scores, values])[:, None], classes, (tr("Cumulative per cent"), title), (percents, ticks)
    )


def _in_triangle(left: Floats, right: Floats, top: Floats) -> Floats:
    total = np.where((left >= 0) & (right >= 0) & (top >= 0), left + right + top, np.nan)
    return np.column_stack([(right + top / 2) / total, RISE * top / total])


def _triangle(shift: float) -> list[Floats]:
    """Its sides, and lines at every 20 %."""
    corners = np.array([[shift, 0], [shift + 1, 0], [shift + 0.5, RISE]])
    return [
        corners[at] * share + np.delete(corners, at, axis=0) * (1 - share)
        for at in range(3)
        for share in np.arange(0, 1, 0.2)
    ]


def _ion_columns(table: Table) -> dict[str, str]:
    """Empty unless all six major ions are there."""
    bare = {
        name: re.sub(r"[\W_]|m(eq|mol|val)\W?l?", "", folded(split_unit(name)[0]))
        for name in table.columns
        if table.frame[name].dtype.kind == "f"
    }
    found = {
        ion: name for ion, (words, _) in _IONS.items() for name in reversed(bare) if re.fullmatch(words, bare[name])
    }
    return found if set(_IONS) - set(found) <= set(_MINOR_IONS) else {}


def _piper(table: Table, read: Reader, classes: Indices) -> Chart:
    """Piper 1944. A column without a unit is taken to be in mg/L."""
    ions = dict.fromkeys(_MINOR_IONS, np.zeros(len(classes)))
    for ion, name in _ion_columns(table).items():
        unit = table.units.get(name, "")
        written, milligrams = folded(f"{name} {unit}"), factor_between(unit, "mg/L") or factor_between(unit, "ppm") or 1
        size = milligrams / _IONS[ion][1]
        if re.search("meq|mval|mmol", written):
            size = 2 if "mmol" in written and ion in ("Ca", "Mg", "SO4", "CO3") else 1
        ions[ion] = (np.nan_to_num(read(name)) if ion in _MINOR_IONS else read(name)) * size
    shift = 1 + PIPER_GAP
    cations = _in_triangle(ions["Ca"], ions["Na"] + ions["K"], ions["Mg"])
    anions = _in_triangle(ions["HCO3"] + ions["CO3"], ions["Cl"], ions["SO4"]) + np.array([shift, 0])
    # Where the lines from the two points, along the triangles' outer sides, meet.
    across = (cations[:, 0] + anions[:, 0]) / 2 + (anions[:, 1] - cations[:, 1]) / (4 * RISE)
    diamond = np.column_stack([across, cations[:, 1] + 2 * RISE * (across - cations[:, 0])])
    foot, left, right = np.array([1 + PIPER_GAP / 2, RISE * PIPER_GAP]), np.array([-0.5, RISE]), np.array([0.5, RISE])
    grid = [
        foot + share * a + np.array([0 * b, b])
        for a, b in ((left, right), (right, left))
        for share in np.linspace(0, 1, 6)
    ]
    labels = [
        (0.0, -0.07, "Ca"),
        (0.93, -0.07, "Na+K"),
        (0.42, RISE + 0.03, "Mg"),
        (shift + 0.1, -0.07, "HCO₃+CO₃"),
        (shift + 1, -0.07, "Cl"),
        (shift + 0.6, RISE + 0.03, "SO₄"),
        (foot[0] - 0.47, foot[1] + 1.55 * RISE, "SO₄+Cl ↗"),
        (foot[0] + 0.47, foot[1] + 1.55 * RISE, "↖ Ca+Mg"),
    ]
    guides = [*_triangle(0), *_triangle(shift), *grid]
    return Chart(np.stack([cations, anions, diamond], axis=1), classes, framed=False, guides=guides, labels=labels)


def _pixler_formulas(table: Table) -> dict[str, str]:
    try:
        return {each.name: each.formula for each in match_preset("pixler", table).derived}
    except InputError:
        return {}


def _pixler(tables: list[Table], classes: Indices, with_new: bool) -> Chart:
    """Pixler 1969: each sample is a line through its ratios."""
    names, blocks = list(_pixler_formulas(tables[0])), []
    for table in tables:
        formulas, blank = _pixler_formulas(table), np.full(len(table), np.nan)
        blocks.append(
            [evaluate(formulas[name], table).values.to_numpy() if name in formulas else blank for name in names]
        )
    ratios = np.hstack(blocks).T
    ratios = np.log10(np.where((ratios > 0) & (with_new | (classes != NEW))[:, None], ratios, np.nan))
    columns = {f"C1/C{heavy}": at for at, heavy in enumerate((2, 3, 4, 5))}
    x = np.array([columns[name] for name in names], dtype=float)
    labels = [(-0.22, float(np.log10(ratio)), text) for ratio, text in ((5.5, tr("Oil")), (31, tr("Gas")))]
    return Chart(
        np.stack([np.broadcast_to(x, ratios.shape), ratios], axis=2),
        classes,
        titles=("", tr("Ratio")),
        ticks=(list(zip(x.tolist(), names, strict=True)), _log_ticks(0, 5)),
        joined=True,
        guides=[np.array([[-0.45, np.log10(limit)], [0.15, np.log10(limit)]]) for limit in PIXLER_LIMITS],
        labels=labels,
    )

"""Picking the shows of a continuous gas log, and making one sample of each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.arrays import Flags, Floats, Indices
from algorithms.errors import InputError
from algorithms.messages import heading
from algorithms.tables.options import Role
from algorithms.tables.roles import names_a_base
from algorithms.tables.source import PickShows
from algorithms.tables.table import Table
from algorithms.tables.units import factor_between

SMOOTHING_METRES = 1.5
BACKGROUND_METRES = 100.0
THINNEST_METRES = 1.0
"""A gap up to this is bridged, and a thinner show is dropped."""
TOP, BASE, THICKNESS = heading("Top"), heading("Base"), heading("Thickness")
PEAK = heading("Depth")
BACKGROUND, CONTRAST = "Cb", "Kc"


@dataclass(frozen=True, eq=False)
class GasWell:
    """One well's rows that have a gas reading, from the top down."""

    name: str
    rows: Indices
    depths: Floats
    gas: Floats
    step: float
    metre: float
    """In the depths' unit."""

    def running_median(self, metres: float) -> Floats:
        span = 2 * int(min(metres * self.metre / self.step / 2, len(self.gas))) + 1
        return pd.Series(self.gas).rolling(span, min_periods=1, center=True).median().to_numpy()

    def shows(self, contrast: float, labels: Indices) -> list[tuple[float, float]]:
        """Tops and bases. A show that spans tests of two fluids is split between them."""
        ratios = self.running_median(SMOOTHING_METRES) / self.running_median(BACKGROUND_METRES)
        # A weak show hovers about the contrast, so it goes on while the gas stays well above the background.
        stretch = pd.Series(ratios >= contrast).groupby(np.cumsum(ratios < np.sqrt(contrast)))
        above = (stretch.cumsum() > 0).to_numpy() & (stretch.transform("sum") > stretch.cumsum()).to_numpy() | (
            ratios >= contrast
        )
        depths, own, thinnest = self.depths[above], labels[self.rows[above]], THINNEST_METRES * self.metre
        starts = np.diff(depths, prepend=-np.inf) > thinnest + 1.001 * self.step
        tested, show = np.flatnonzero(own >= 0), starts.cumsum()
        changes = np.flatnonzero((np.diff(own[tested]) != 0) & (np.diff(show[tested]) == 0))
        starts[(tested[changes] + tested[changes + 1] + 1) // 2] = True
        tops, bases = depths[starts], depths[np.roll(starts, -1)] + self.step
        thick = bases - tops >= 0.999 * thinnest
        return list(zip(tops[thick].tolist(), bases[thick].round(6).tolist(), strict=True))

    def between(self, top: float, base: float) -> slice:
        return slice(*np.searchsorted(self.depths, np.array([top, base]) - self.step / 1000).tolist())

    def in_shows(self, contrast: float, labels: Indices) -> Flags:
        inside = np.zeros(len(self.rows), dtype=bool)
        for top, base in self.shows(contrast, labels):
            inside[self.between(top, base)] = True
        return inside


def depth_column(table: Table) -> str | None:
    return next(
        (name for name in table.with_role(Role.DEPTH) if table.is_numeric(name) and not names_a_base(name)), None
    )


def gas_wells(table: Table, gas: str) -> list[GasWell]:
    depth, column = depth_column(table), table.fullest(Role.WELL)
    if depth is None:
        raise InputError("Shows are picked down a log, but '{name}' has no depth column.", name=table.name)
    codes, names = table.labels(column) if column else (np.full(len(table), -1), ())
    depths, readings = table.numbers(depth), table.numbers(gas)
    metre = factor_between("m", table.units.get(depth, "")) or 1.0
    usable = np.flatnonzero(np.isfinite(depths) & (readings > 0))
    usable = usable[np.lexsort((depths[usable], codes[usable]))]
    wells = []
    for rows in np.split(usable, np.flatnonzero(np.diff(codes[usable])) + 1):
        if len(steps := np.diff(np.unique(depths[rows]))):
            name, step = (*names, "")[codes[rows[0]]], float(np.median(steps))
            wells.append(GasWell(name=name, rows=rows, depths=depths[rows], gas=readings[rows], step=step, metre=metre))
    return wells


def label_codes(table: Table, column: str) -> tuple[Indices, tuple[str, ...]]:
    return table.labels(column) if table.find(column) else (np.full(len(table), -1), ())


def pick_shows(table: Table, step: PickShows) -> Table:
    """A row for each show: the mean of each curve, the background, the contrast, and the fluid if it was tested."""
    gas, well_column, (labels, fluids) = (
        table.column(step.gas),
        table.fullest(Role.WELL),
        label_codes(table, step.label),
    )
    label, by_hand = table.find(step.label), {each.well: each.intervals for each in step.picks}
    curves = [name for name in table.with_role(Role.MEASUREMENT) if name != label]
    places, members, fluid_of, well_of = [], [], [], []
    for well in gas_wells(table, gas):
        background = well.running_median(BACKGROUND_METRES)
        for top, base in by_hand[well.name] if well.name in by_hand else well.shows(step.contrast, labels):
            inside = well.between(top, base)
            if len(rows := well.rows[inside]):
                level, tested = float(np.median(background[inside])), labels[rows][labels[rows] >= 0]
                peak = well.depths[inside][well.gas[inside].argmax()]
                places.append((top, base, round(base - top, 6), peak, level, well.gas[inside].max() / level))
                fluid_of.append(fluids[np.bincount(tested).argmax()] if len(tested) else None)
                members.append(rows)
                well_of.append(well.name or None)
    rows = np.concatenate([np.zeros(0, dtype=np.intp), *members])
    readings = pd.DataFrame({name: table.numbers(name)[rows] for name in curves})
    means = readings.groupby(np.repeat(np.arange(len(members)), list(map(len, members)) or 0)).mean()
    top, base, thickness, peaks, level, contrast = np.array(places).reshape(-1, 6).T
    columns = {
        **({well_column: pd.Categorical(well_of)} if well_column else {}),
        TOP: top,
        BASE: base,
        THICKNESS: thickness,
        PEAK: peaks,
        **{name: means[name].to_numpy() for name in curves if name not in (TOP, BASE, THICKNESS, PEAK)},
        BACKGROUND: level,
        CONTRAST: contrast,
        **({label: pd.Categorical(fluid_of)} if label else {}),
    }
    depths = dict.fromkeys((TOP, BASE, THICKNESS, PEAK), table.units.get(str(depth_column(table)), ""))
    units = {**table.units, **depths, BACKGROUND: table.units.get(gas, ""), CONTRAST: ""}
    roles = {
        **table.roles,
        **dict.fromkeys(depths, Role.DEPTH),
        **dict.fromkeys((BACKGROUND, CONTRAST), Role.MEASUREMENT),
    }
    return Table(
        name=table.name,
        frame=pd.DataFrame(columns, pd.RangeIndex(1, len(members) + 1)),
        units={name: units[name] for name in columns if units.get(name)},
        roles={name: Role.CATEGORY if name == label else roles[name] for name in columns},
        notices=table.notices,
        found={**table.found, "shows": True},
    )

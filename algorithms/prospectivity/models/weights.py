"""Weights of evidence for one layer (Bonham-Carter 1994, Geographic Information Systems for Geoscientists, ch. 9)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from algorithms.arrays import Floats, Indices
from algorithms.messages import heading
from algorithms.prospectivity.evidence.levels import Levels
from algorithms.prospectivity.recipes import Pattern
from algorithms.prospectivity.study import Weighting

FEWEST_INSIDE = 5
PARTIAL = 0.05
"""A layer that lacks more of the area than this must earn its weights, or noise would mark out its survey."""
LEAST_PARTIAL_RATIO = 4.5


@dataclass(frozen=True)
class Contrasts:
    """For each pattern: its area in unit cells, its deposits, and the weights inside (plus) and outside (minus)."""

    area: Floats
    deposits: Floats
    plus: Floats
    variance_plus: Floats
    minus: Floats
    variance_minus: Floats

    @property
    def contrast(self) -> Floats:
        return self.plus - self.minus

    @property
    def deviation(self) -> Floats:
        return np.sqrt(self.variance_plus + self.variance_minus)

    @property
    def studentised(self) -> Floats:
        return np.asarray(
            np.divide(self.contrast, self.deviation, out=np.zeros(len(self.area)), where=self.deviation > 0)
        )


def contrasts(area: Floats, deposits: Floats, total_area: float, total: float, barren_neutral: bool) -> Contrasts:
    """Empty corners of the two-by-two table follow ArcSDM, but for a barren pattern unless `barren_neutral`."""
    inside = np.where(deposits == total, deposits - 0.99, deposits)
    size = np.where(total_area - area <= total - inside, total_area + inside - total - 0.99, area)
    size = np.where(size <= inside, inside + 1, size)
    barren = deposits == 0
    corners = np.array([inside, size - inside, total - inside, total_area - size - total + inside]) + 0.5 * barren
    hit, miss, hit_outside, miss_outside = np.maximum(corners, 0.01)
    odds = (hit + hit_outside) / (miss + miss_outside)
    plus, minus = np.log(hit / miss / odds), np.log(hit_outside / miss_outside / odds)
    # Half a deposit must not make a small barren class look favourable.
    counts = ~(barren & (barren_neutral | (plus > 0))) & (total > 0)
    figures = (plus, 1 / hit + 1 / miss, minus, 1 / hit_outside + 1 / miss_outside)
    return Contrasts(area, deposits, *(np.where(counts, each, 0.0) for each in figures))


@dataclass(frozen=True, eq=False)
class LayerWeights:
    """Every array runs over the layer's levels in rising order."""

    direction: str
    """Categorical, ascending or descending."""
    table: Contrasts
    chosen: int | None
    """The level at which a continuous layer is split."""
    group: Indices
    """Levels with the same group share a weight."""
    weight: Floats
    variance: Floats

    def thresholds(self, levels: Levels) -> Floats:
        return levels.lowest if self.direction == "descending" else levels.highest

    def frame(self, first: pd.Series, unit_area: float) -> pd.DataFrame:
        """The table as it is published, in the order in which it adds up."""
        table = self.table
        columns = {
            str(first.name): first.to_numpy(),
            heading("Area (km²)"): table.area * unit_area,
            heading("Deposits"): table.deposits.astype(int),
            "W+": table.plus,
            "s(W+)": np.sqrt(table.variance_plus),
            "W−": table.minus,
            "s(W−)": np.sqrt(table.variance_minus),
            "C": table.contrast,
            "s(C)": table.deviation,
            "C/s(C)": table.studentised,
            heading("Weight used"): self.weight,
        }
        return pd.DataFrame(columns).iloc[:: -1 if self.direction == "descending" else 1]


def weigh_classes(area: Floats, deposits: Floats, weighting: Weighting) -> LayerWeights:
    """A class keeps its own weight if its contrast is significant; the others are pooled."""
    totals, neutral = (area.sum(), deposits.sum()), weighting.barren == "neutral"
    table = contrasts(area, deposits, *totals, neutral)
    pooled = np.abs(table.studentised) < weighting.confidence
    ignored = pooled & ((neutral & (deposits == 0)) | pooled.all() | (area == 0))
    pooled &= ~ignored
    pool = contrasts(area[pooled].sum(keepdims=True), deposits[pooled].sum(keepdims=True), *totals, neutral)
    group = np.select([pooled, ignored], [len(area), len(area) + 1], np.arange(len(area)))
    weight, variance = np.r_[table.plus, pool.plus, 0], np.r_[table.variance_plus, pool.variance_plus, 0]
    return LayerWeights(
        direction="categorical", table=table, chosen=None, group=group, weight=weight[group], variance=variance[group]
    )


def weigh_values(
    area: Floats, deposits: Floats, levels: Levels, pattern: Pattern, weighting: Weighting
) -> LayerWeights:
    """One threshold splits the layer: W+ on its favourable side and W− on the other."""
    if pattern.direction is None:
        both = [
            weigh_values(area, deposits, levels, pattern.model_copy(update={"direction": direction}), weighting)
            for direction in ("ascending", "descending")
        ]
        if weighting.rule == "likelihood" and pattern.threshold is None:
            merits = [-1.0 if each.chosen is None else likelihood_ratios(each.table)[each.chosen] for each in both]
            return both[int(merits[1] > merits[0])]
        # A split of the two directions is the same split, so the side on which deposits gather names it.
        gather_low = deposits @ levels.ranks <= deposits.sum() * (area @ levels.ranks) / max(area.sum(), 1e-300)
        return both[not gather_low] if both[not gather_low].chosen is not None else both[bool(gather_low)]
    order = slice(None, None, 1 if pattern.direction == "ascending" else -1)
    sums = (np.cumsum(each[order])[order] for each in (area, deposits))
    table = contrasts(next(sums), next(sums), area.sum(), deposits.sum(), weighting.barren == "neutral")
    chosen = _split(table, levels, pattern, weighting)
    if chosen is None:
        return LayerWeights(
            direction=pattern.direction,
            table=table,
            chosen=None,
            group=np.zeros(len(area), np.intp),
            weight=0 * area,
            variance=0 * area,
        )
    within = np.arange(len(area)) <= chosen if pattern.direction == "ascending" else np.arange(len(area)) >= chosen
    weight = np.where(within, table.plus[chosen], table.minus[chosen])
    variance = np.where(within, table.variance_plus[chosen], table.variance_minus[chosen])
    return LayerWeights(
        direction=pattern.direction,
        table=table,
        chosen=chosen,
        group=within.astype(np.intp),
        weight=weight,
        variance=variance,
    )


def _split(table: Contrasts, levels: Levels, pattern: Pattern, weighting: Weighting) -> int | None:
    if pattern.threshold is not None and pattern.direction == "ascending":
        return int(np.clip(np.searchsorted(levels.highest, pattern.threshold, "right") - 1, 0, len(levels) - 2))
    if pattern.threshold is not None:
        return int(np.clip(np.searchsorted(levels.lowest, pattern.threshold), 1, len(levels) - 1))
    useful = (table.area < table.area.max()) & (table.contrast > 0)
    ratios = likelihood_ratios(table)
    if levels.cells[-1] > PARTIAL * levels.cells.sum():
        useful &= ratios >= LEAST_PARTIAL_RATIO
    if weighting.rule == "likelihood":
        useful &= (ratios > 0) & (table.deposits >= min(FEWEST_INSIDE, table.deposits.max() / 2))
        return int(np.argmax(np.where(useful, ratios, -np.inf))) if useful.any() else None
    significant = useful & (table.studentised >= weighting.confidence)
    if weighting.rule == "contrast" and significant.any():
        return int(np.argmax(np.where(significant, table.contrast, -np.inf)))
    return int(np.argmax(np.where(useful, table.studentised, -np.inf))) if useful.any() else None


def likelihood_ratios(table: Contrasts) -> Floats:
    """G of each cumulative pattern that holds a larger share of the deposits than of the area; else 0."""
    count = table.deposits.max()
    held, share = table.deposits / max(count, 1), np.clip(table.area / max(table.area.max(), 1e-300), 1e-6, 1)
    return count * np.where(held > share, rel_entr(held, share) + rel_entr(1 - held, 1 - share), 0.0)

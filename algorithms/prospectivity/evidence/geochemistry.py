"""What is done to samples before they become a surface, and the kriging of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.spatial.distance import pdist

from algorithms.arrays import Array, Flags, Floats, Indices
from algorithms.errors import InputError
from algorithms.io.gis.crs import Points
from algorithms.tables import Table
from algorithms.tables.reading.detection import least_measured

FEWEST_TO_LEVEL = 10
MOST_UNDETECTED = 0.25
MOST_PAIRED = 1_500
LAGS = 15


def logarithms(table: Table, elements: tuple[str, ...]) -> Floats:
    """(samples, elements). A zero or a negative grade was not detected, and counts as half the least measured.

    Readings near zero are mostly noise, which a logarithm magnifies, so none goes below Tukey's lower fence.
    """
    columns = []
    for name in elements:
        values = table.numbers(name)
        if not (least := least_measured(values)):
            raise InputError("'{name}' has no value above zero, so it has no logarithm. Leave it out.", name=name)
        columns.append(np.log(np.where(values <= 0, least / 2, values)))
    logs = np.column_stack(columns)
    low, high = np.nanquantile(logs, [0.25, 0.75], axis=0)
    return np.asarray(np.maximum(logs, low - 1.5 * (high - low)))


def mostly_measured(logs: Floats) -> Flags:
    """False for an element that is often blank or at its floor, whose jump to the limit would swamp the others."""
    floor = np.sum(~(logs > np.fmin.reduce(logs, axis=0)), axis=0) - 1
    return np.asarray(floor <= MOST_UNDETECTED * len(logs))


def levelled(values: Floats, groups: Array) -> Floats:
    """Each group is shifted to the common median. A group too small to have its own is left as it is."""
    by_group = pd.Series(values).groupby(groups)
    shifts = (by_group.transform("median") - np.nanmedian(values)).where(by_group.transform("count") >= FEWEST_TO_LEVEL)
    return np.asarray(values - shifts.fillna(0).to_numpy())


def anomaly(logs: Floats) -> Floats:
    """The mean z-score of the elements that a sample has."""
    frame = pd.DataFrame(logs)
    return np.asarray(((frame - frame.mean()) / frame.std()).mean(axis=1))


def principal_component(logs: Floats, number: int) -> tuple[Floats, Floats, float]:
    """Scores, loadings and share of the variance of the centred log-ratios (Aitchison 1983, Biometrika 70, 57-65)."""
    ratios = logs - logs.sum(axis=1, keepdims=True) / max(logs.shape[1], 1)
    whole = ratios[~np.isnan(ratios).any(axis=1)]
    if number >= min(whole.shape):
        raise InputError(
            "Component {number} needs more than {number} elements, and as many samples that have them all. Choose an "
            "earlier one.",
            number=number,
        )
    _, sizes, axes = np.linalg.svd(whole - whole.mean(axis=0), full_matrices=False)
    loadings = axes[number - 1] * np.sign(axes[number - 1][np.abs(axes[number - 1]).argmax()])
    return (ratios - whole.mean(axis=0)) @ loadings, loadings, float(sizes[number - 1] ** 2 / (sizes @ sizes))


@dataclass(frozen=True)
class Variogram:
    """Exponential: nugget + sill (1 - exp(-3 h / reach))."""

    nugget: float
    sill: float
    reach: float

    def covariance(self, apart: Floats) -> Floats:
        return np.asarray(self.sill * np.exp(apart * (-3 / self.reach)))

    def estimates(self, points: Points, values: Floats, nearest: Indices, apart: Floats) -> Floats:
        """Ordinary kriging from (nodes, neighbours) samples at these distances (Cressie 1993, section 3.2).

        In its dual form, nodes with the same neighbours share one solution.
        """
        # A set of samples is known by the sum of their random keys.
        keys = np.random.default_rng(0).integers(2**63, size=len(points), dtype=np.uint64)
        shared, distinct = pd.factorize(keys[nearest].sum(axis=1))
        example = np.empty(len(distinct), np.intp)
        example[shared] = np.arange(len(shared))
        sets = np.sort(nearest[example], axis=1)
        x, y = points[:, 0][sets], points[:, 1][sets]
        between = self.covariance(np.sqrt((x[:, :, None] - x[:, None]) ** 2 + (y[:, :, None] - y[:, None]) ** 2))
        # A trace of nugget keeps duplicate samples from making the system singular.
        between += np.eye(sets.shape[1]) * max(self.nugget, 1e-9 * self.sill)
        sides = np.stack([values[sets], np.ones(sets.shape)], axis=2)
        of_values, of_ones = np.linalg.solve(between, sides).transpose(2, 0, 1)
        mean = of_values.sum(axis=1) / of_ones.sum(axis=1)
        dual = of_values - mean[:, None] * of_ones
        covariances = self.covariance(np.take_along_axis(apart, np.argsort(nearest, axis=1), axis=1))
        return np.asarray(mean[shared] + np.einsum("ij,ij->i", dual[shared], covariances))


def fitted_variogram(points: Points, values: Floats) -> Variogram:
    """By least squares over lags up to a third of the span, weighted by their pairs over the lag squared."""
    some = np.random.default_rng(0).permutation(len(points))[:MOST_PAIRED]
    apart, halves = pdist(points[some]), pdist(values[some, None], "sqeuclidean") / 2
    farthest = apart.max(initial=0) / 3
    near = (apart > 0) & (apart < farthest)
    if not halves[near].any():
        raise InputError("There are too few differing samples for a variogram. Interpolate by inverse distance.")
    apart, halves = apart[near], halves[near]
    bins = (np.sqrt(apart / farthest) * LAGS).astype(np.intp)
    pairs = np.bincount(bins)
    lag, half = (np.bincount(bins, each)[pairs > 0] / pairs[pairs > 0] for each in (apart, halves))
    weight, reaches = np.sqrt(pairs[pairs > 0]) / lag, np.geomspace(lag[0], 3 * farthest, 40)
    fits = [
        nnls(np.column_stack([weight, weight * (1 - np.exp(-3 * lag / reach))]), weight * half) for reach in reaches
    ]
    best = int(np.argmin([misfit for _, misfit in fits]))
    nugget, sill = fits[best][0].tolist()
    return Variogram(nugget=nugget, sill=sill, reach=float(reaches[best]))

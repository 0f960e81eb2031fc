"""Layers that look made from the known deposits, which no held-out test can see through."""

import numpy as np

from algorithms.cache import stage
from algorithms.prospectivity.evidence.sites import Sites
from algorithms.prospectivity.evidence.stack import Stack
from algorithms.prospectivity.grid.features import read_features
from algorithms.prospectivity.validation.curves import SuccessRateCurve

SUSPECT_AUC = 0.97
SUSPECT_SUMMITS = 0.35
"""The share of deposits that beat every cell of a ring around them."""
FEWEST_SUMMITS = 4
RING_CELLS, RING_POINTS = 6, 48
MOST_RINGS = 1_000


@stage
def suspects(stack: Stack, deposits: Sites) -> tuple[str, ...]:
    """Among the layers that came as rasters or points."""
    return tuple(
        layer.name
        for at, layer in enumerate(stack.layers)
        if not (layer.recipe.features and read_features(layer.recipe.features).dimension)
        and (_classes_fit if layer.categorical else _values_fit)(stack, deposits, at)
    )


def _classes_fit(stack: Stack, deposits: Sites, at: int) -> bool:
    cells, codes = np.maximum(stack.layers[at].levels.cells, 1), deposits.used.codes[:, at]
    held = np.bincount(codes, minlength=len(cells))
    own, ground = (held[codes] - 1) / cells[codes], (held / cells)[stack.sample.codes[:, at]]
    # A deposit ties with the ground of its own class.
    beaten = SuccessRateCurve.among(own, ground).beaten + np.where(own > 0, cells[codes] / stack.cells / 2, 0)
    return bool(beaten.mean() >= SUSPECT_AUC)


def _values_fit(stack: Stack, deposits: Sites, at: int) -> bool:
    grid, layer, own = stack.grid, stack.layers[at], deposits.used.values[:, at]
    known = ~np.isnan(own)
    if known.sum() < FEWEST_SUMMITS:
        return False
    auc = float(layer.levels.ranks[deposits.used.codes[known, at]].mean())
    centres, own = grid.centres(deposits.used.cells[known][:MOST_RINGS]), own[known][:MOST_RINGS]
    angles = np.linspace(0, 2 * np.pi, RING_POINTS, endpoint=False)
    ring = grid.cells_at(
        (centres[:, None] + RING_CELLS * np.column_stack([np.cos(angles), np.sin(angles)])).reshape(-1, 2)
    )
    around = np.where(ring >= 0, layer.aligned.values.at(np.maximum(ring, 0)), np.nan).reshape(len(own), -1)
    sign = 1 if auc >= 0.5 else -1
    summits = int(np.sum(sign * own > np.fmax.reduce(sign * around, axis=1)))
    return max(auc, 1 - auc) >= SUSPECT_AUC or summits >= max(FEWEST_SUMMITS, SUSPECT_SUMMITS * len(own))

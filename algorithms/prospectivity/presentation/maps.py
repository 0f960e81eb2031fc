"""Every map of a result, in the one form that drawing and exporting need."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.arrays import Array
from algorithms.io.gis.crs import moved
from algorithms.messages import Text, message, tr
from algorithms.prospectivity.evidence.stack import Evidence, Stack
from algorithms.prospectivity.grid.fields import Field
from algorithms.prospectivity.models.baselines import TITLES
from algorithms.prospectivity.result import Result
from algorithms.prospectivity.scored import ScoredMap
from algorithms.prospectivity.scoring.ranking import RankedMap, probability
from algorithms.prospectivity.untrained import UntrainedResult

Reader = Callable[[slice, slice], Array]
"""Rows and columns to values, NaN for none. With a step, which is a power of two, one value stands for a square."""
STRETCH_SHARES = (1, 0.5, 0.25, 0.12, 0.06, 0.03, 0.015, 0.006, 0.001)
"""Each step of colour about halves the area, so that the best ground stands out."""
RELATIVE = message("A relative score: it ranks ground, and is not the chance of a deposit in the cell.")


@dataclass(frozen=True, eq=False)
class Map:
    key: str
    title: str
    meaning: Text
    read: Reader
    limits: tuple[float, float] = (0, 1)
    """The range worth colouring."""
    classes: tuple[str, ...] = ()
    """If there are any, the values are their positions."""
    codes: tuple[float, ...] = ()
    """The values that the classes have in their own file, where those are not their positions."""
    logarithmic: bool = False
    stretch: tuple[float, ...] = ()
    """Rising values at which the colours are evenly spaced, in place of `limits`."""
    diverging: bool = False
    ranked: RankedMap | None = None
    """The scores whose best ground is outlined on this map; the LS-SVM's if None."""


def peaks(pyramid: tuple[Field, ...], rows: slice, columns: slice) -> Array:
    """A window from the overview that fits its step. The window starts on multiples of the step."""
    step = rows.step or 1
    depth = min(step.bit_length(), len(pyramid)) - 1
    reduced = (slice(side.start >> depth, -(-side.stop >> depth), step >> depth) for side in (rows, columns))
    return pyramid[depth][tuple(reduced)]


def maps_of(result: ScoredMap) -> dict[str, Map]:
    """Every map that a result can show or export.

    Parameters
    ----------
    result : Result
        What `analyse` gave for the study.

    Returns
    -------
    dict[str, Map]
        By key, such as "posterior" or "uncertainty".
    """
    ours, stack = result.scores, result.stack
    every = [
        Map(
            key="posterior",
            title=tr("Posterior (relative score)")
            if isinstance(result, Result) or result.study.saved_model
            else tr("Fuzzy score"),
            meaning=RELATIVE,
            read=lambda *window: probability(peaks(ours.pyramid, *window)),
            stretch=tuple(probability(np.array([ours.cut(share)[0] for share in STRETCH_SHARES])).tolist()),
        ),
        Map(
            key="percentile",
            title=tr("Percentile of area"),
            meaning=tr("The percentage of the study area that scores no higher."),
            read=lambda *window: ours.percentile(peaks(ours.pyramid, *window)),
            limits=(0, 100),
        ),
    ]
    if isinstance(result, Result):
        every += _trained_maps(result)
        if (other := result.other_map) and (key := result.study.validation.mapped):
            title = tr("{model}: percentile", model=TITLES[key])
            every.append(
                Map(
                    key,
                    title,
                    every[1].meaning,
                    read=lambda *window: other.percentile(peaks(other.pyramid, *window)),
                    limits=(0, 100),
                    ranked=other,
                )
            )
    if result.pinned:
        every.append(_difference_map(result, result.pinned))
    if isinstance(result, UntrainedResult) and result.uncertainty and (unlike := result.unlike):
        meaning = tr("Where the model is unsure, a value is beyond those of its training, or a unit is new to it.")
        classes = (tr("Familiar"), tr("Unlike the training data"))
        every.append(_uncertainty_map(stack, result.uncertainty))
        every.append(Map("unfamiliar", classes[1], meaning, read=lambda *window: unlike[window], classes=classes))
    return {each.key: each for each in (*every, *(layer_map(stack, layer) for layer in stack.layers))}


def _inside(stack: Stack, read: Reader) -> Reader:
    return lambda rows, columns: np.where(stack.inside[rows, columns], read(rows, columns), np.float32(np.nan))


def _difference_map(result: ScoredMap, pinned: ScoredMap) -> Map:
    grid, other = result.grid, pinned.grid

    def read(rows: slice, columns: slice) -> Array:
        now = result.scores.percentile(result.scores.logit[rows, columns])
        if grid == other:
            return np.asarray(now - pinned.scores.percentile(pinned.scores.logit[rows, columns]))
        row, column = np.meshgrid(np.arange(grid.height)[rows], np.arange(grid.width)[columns], indexing="ij")
        places = moved(grid.to_map(grid.centres((row * grid.width + column).ravel())), grid.crs, other.crs)
        cells = other.cells_at(other.to_cells(places))
        before = np.where(cells >= 0, pinned.scores.percentile(pinned.scores.logit.at(np.maximum(cells, 0))), np.nan)
        return np.asarray(now - before.reshape(now.shape))

    return Map(
        key="difference",
        title=tr("Change since the pinned run"),
        meaning=tr("The percentile of area now, less that in the pinned run."),
        read=read,
        limits=(-30, 30),
        diverging=True,
    )


def _uncertainty_map(stack: Stack, uncertainty: Field) -> Map:
    return Map(
        key="uncertainty",
        title=tr("Uncertainty"),
        meaning=tr("The standard deviation of the model's output, which is −1 for barren ground and +1 for a deposit."),
        read=lambda *window: uncertainty[window],
        limits=_limits(uncertainty.at(stack.sample.cells)),
    )


def layer_map(stack: Stack, layer: Evidence) -> Map:
    key, values, codes = f"layer:{layer.name}", layer.aligned.values, layer.levels.codes
    if not layer.categorical:
        return Map(
            key=key,
            title=layer.title,
            meaning="",
            read=_inside(stack, lambda *window: values[window]),
            limits=_limits(values.at(stack.sample.cells)),
        )
    positions = np.append(np.arange(len(layer.levels)), np.nan).astype(np.float32)
    return Map(
        key,
        layer.title,
        "",
        lambda *window: positions[codes[window]],
        classes=tuple(layer.class_labels),
        codes=tuple(layer.levels.highest.tolist()),
    )


def _trained_maps(result: Result) -> list[Map]:
    stack, posterior, weights = result.stack, result.posterior, result.weights
    theirs, sample, inside = weights.scores, stack.sample.cells, partial(_inside, stack)

    def unfamiliar(rows: slice, columns: slice) -> Array:
        kinds = (posterior.uncertainty[rows, columns] > posterior.familiar).astype(np.float32)
        for layer in stack.layers:
            if layer.levels.cells[-1]:
                kinds[layer.levels.codes[rows, columns] == len(layer.levels)] = 2
        return kinds

    def folds(rows: slice, columns: slice) -> Array:
        blocks = result.folds.repeats[0]
        row, column = (
            ((np.arange(*side.indices(size)) + 0.5 + shift) // blocks.side).astype(int)
            for side, size, shift in zip((rows, columns), stack.grid.shape, blocks.shift[::-1], strict=True)
        )
        return np.asarray(blocks.fold[row][:, column], np.float32)

    unit = tr("{unit_area:g} km²", unit_area=weights.unit_area)
    return [
        _uncertainty_map(stack, posterior.uncertainty),
        Map(
            "unfamiliar",
            tr("Unlike the training data"),
            tr("Where the model is less sure than at 99 % of its training sites, or a layer has a gap."),
            inside(unfamiliar),
            classes=(tr("Familiar"), tr("Unlike the training data"), tr("Gap in a layer")),
        ),
        Map(
            key="wofe_posterior",
            title=tr("Weights of evidence"),
            meaning=tr("The chance of a deposit in {unit}, if the layers are independent.", unit=unit),
            read=lambda *window: probability(peaks(theirs.pyramid, *window)),
            limits=_limits(probability(theirs.logit.at(sample))),
            logarithmic=True,
            ranked=theirs,
        ),
        Map(
            key="wofe_deviation",
            title=tr("Weights of evidence: s.d."),
            meaning=tr("The standard deviation of that chance, gaps included."),
            read=lambda *window: weights.deviation[window],
            limits=_limits(weights.deviation.at(sample)),
            logarithmic=True,
            ranked=theirs,
        ),
        Map(
            "folds",
            tr("Folds"),
            tr("The blocks that are held out together, in the test's first repeat."),
            inside(folds),
            classes=tuple(
                tr("Fold {fold}", fold=fold + 1) for fold in range(int(result.folds.repeats[0].fold.max()) + 1)
            ),
        ),
    ]


def _limits(values: Array) -> tuple[float, float]:
    known = values[:4000][~np.isnan(values[:4000])]
    low, high = np.quantile(known, [0.005, 0.995]).tolist() if len(known) else (0, 1)
    if high == low and len(known):
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
    return (low, high) if high > low else (low, low + max(abs(low), 1e-6))

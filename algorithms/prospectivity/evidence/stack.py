"""All the evidence on one grid, within the study area."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from algorithms.arrays import Array, Flags, Floats, Indices
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.io.gis.crs import moved, placed
from algorithms.messages import tr
from algorithms.notices import Notice, note, warning
from algorithms.phrases import figure, percent, quoted
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.layers import Aligned, align, elsewhere
from algorithms.prospectivity.evidence.levels import Levels, level
from algorithms.prospectivity.evidence.steps import Named, made
from algorithms.prospectivity.evidence.textures import Texture, proposed_radius, texture_of
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.features import polygons_on, read_features
from algorithms.prospectivity.grid.fields import LARGEST_IN_MEMORY, Field, filled, require_disk, strips
from algorithms.prospectivity.grid.shapes import Cover
from algorithms.prospectivity.recipes import Features, Raster, Recipe
from algorithms.prospectivity.study import Outline
from algorithms.threads import in_parallel

SAMPLE_CELLS = 24_000
NOTABLE_GAP = 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    name: str
    recipe: Recipe
    aligned: Aligned
    levels: Levels

    @property
    def categorical(self) -> bool:
        return self.aligned.categorical

    @property
    def title(self) -> str:
        return f"{self.name} ({self.aligned.unit})" if self.aligned.unit else self.name

    def label(self, value: float) -> str:
        if math.isnan(value):
            return tr("no data")
        return self.aligned.names.get(value, f"{value:.12g}") if self.categorical else figure(value)

    @property
    def class_labels(self) -> list[str]:
        return [self.label(value) for value in self.levels.highest.tolist()]


@dataclass(frozen=True, eq=False)
class Places:
    """Some cells. `values` has a column for each layer; `codes` (levels) also one for each texture."""

    cells: NDArray[np.int64]
    codes: NDArray[np.uint16]
    values: Floats

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, chosen: Any) -> Places:
        rows = np.arange(len(self))[chosen]
        return Places(self.cells[rows], self.codes.take(rows, axis=0), self.values.take(rows, axis=0))

    def __add__(self, other: Places) -> Places:
        cells = np.concatenate([self.cells, other.cells])
        return Places(cells, np.vstack([self.codes, other.codes]), np.vstack([self.values, other.values]))


@dataclass(frozen=True, eq=False)
class Stack:
    grid: Grid
    layers: tuple[Evidence, ...]
    area: Field
    """True within the study area as it was drawn."""
    inside: Field
    """True where there is evidence too: the cells that are scored."""
    cells: int
    sample: Places
    """Cells drawn evenly from those inside, in random order; all of them on a small grid."""
    notices: tuple[Notice, ...]
    textures: tuple[Texture, ...] = ()

    @property
    def columns(self) -> list[Levels]:
        """What each column of a place's codes stands for."""
        return [layer.levels for layer in self.layers] + [texture.levels for texture in self.textures]

    @property
    def owners(self) -> Indices:
        """The layer to which each column is credited."""
        return np.array([*range(len(self.layers)), *(texture.layer for texture in self.textures)])

    def is_categorical(self, column: int) -> bool:
        return column < len(self.layers) and self.layers[column].categorical

    def codes_in(self, rows: slice) -> list[Array]:
        codes = [layer.levels.codes[rows].ravel() for layer in self.layers]
        return codes + [
            self._gapped(each, each.rows(rows, self.grid.width).ravel(), codes[each.layer]) for each in self.textures
        ]

    def _gapped(self, texture: Texture, codes: Array, of_layer: Array) -> Array:
        levels = self.layers[texture.layer].levels
        return np.where(of_layer == len(levels), np.uint16(len(texture.levels)), codes)

    @property
    def km2(self) -> float:
        return self.cells * self.grid.cell_km2

    def places(self, cells: NDArray[np.int64]) -> Places:
        own = _places(self.layers, cells)
        more = [self._gapped(each, each.at(cells, self.grid.width), own.codes[:, each.layer]) for each in self.textures]
        return replace(own, codes=np.column_stack([own.codes, *more]))

    def holding(self, layers: tuple[Evidence, ...], textures: tuple[Texture, ...]) -> Stack:
        """The same ground with other evidence."""
        other = replace(self, layers=layers, textures=textures)
        return replace(other, sample=other.places(self.sample.cells))


@stage
def with_textures(stack: Stack, progress: Progress = silent) -> Stack:
    def of_layer(at: int) -> Texture:
        layer = stack.layers[at]
        ranks = None if layer.categorical else layer.levels.ranks
        return texture_of(at, layer.levels, ranks, proposed_radius(stack.cells, layer.categorical))

    textures = in_parallel(of_layer, range(len(stack.layers)), progress, tr("Measuring textures"))
    return stack.holding(stack.layers, tuple(textures))


@stage
def without(stack: Stack, names: tuple[str, ...]) -> Stack:
    kept = [at for at, layer in enumerate(stack.layers) if layer.name not in names]
    textures = (replace(each, layer=kept.index(each.layer)) for each in stack.textures if each.layer in kept)
    return stack.holding(tuple(stack.layers[at] for at in kept), tuple(textures))


@stage
def build_stack(
    recipes: tuple[tuple[str, Recipe], ...],
    grid: Grid,
    area: Features | Raster | None,
    progress: Progress = silent,
    others: Named = (),
    outlines: tuple[Outline, ...] = (),
) -> Stack:
    if grid.size > LARGEST_IN_MEMORY:
        require_disk(grid.size * (6 * len(recipes) + 26))
    steps = np.linspace(0, 0.7, len(recipes) + 1)
    aligned = [
        made(recipe, grid, others, part(progress, *steps[at : at + 2])) for at, (_, recipe) in enumerate(recipes)
    ]
    drawn = _drawn_area(grid, area, part(progress, 0.7, 0.72))
    if outlines:
        drawn = _outlined(drawn, grid, outlines, part(progress, 0.72, 0.72))
    inside = _with_evidence(drawn, aligned if area else _bounding(recipes, aligned), part(progress, 0.72, 0.75))
    cells, sample = _sample(inside)
    if not cells and outlines:
        raise InputError("What is drawn leaves no ground with evidence. Clear the drawings.")
    if not cells:
        raise elsewhere(area.name if area else recipes[0][1].origin.name)
    layers, constant, notices = [], [], []
    for at, ((name, recipe), layer) in enumerate(zip(recipes, aligned, strict=True)):
        levels = level(name, layer, inside, sample, part(progress, *(0.75 + steps[at : at + 2] / 2.8)))
        if not len(levels):
            raise elsewhere(recipe.origin.name)
        notices += [*(read_features(recipe.features).table.notices if recipe.features else ()), *layer.notices]
        if np.count_nonzero(levels.cells[:-1]) < 2:
            constant.append(name)
            continue
        layers.append(Evidence(name, recipe, layer, levels))
    notices += _gaps(layers, cells)
    if not layers:
        raise InputError(
            "There is one value throughout the study area in {constant}. Add a layer that varies.",
            constant=quoted(constant),
        )
    if constant:
        notices.append(
            warning("Left out {constant}, with one value throughout the study area.", constant=quoted(constant))
        )
    if area and (bare := 1 - cells / sum(np.count_nonzero(drawn[rows]) for rows in strips(grid.shape))) > 0.005:
        notices.append(
            warning("{bare} of the study area has no evidence at all and is left blank.", bare=percent(bare))
        )
    return Stack(
        grid=grid,
        layers=tuple(layers),
        area=drawn,
        inside=inside,
        cells=cells,
        sample=_places(tuple(layers), sample),
        notices=tuple(notices),
    )


def _gaps(layers: list[Evidence], cells: int) -> Iterator[Notice]:
    shares = {layer.name: layer.levels.cells[-1] / cells for layer in layers if layer.levels.cells[-1]}
    neutral = tr("counts neither for nor against")
    for name, share in shares.items():
        if share > NOTABLE_GAP:
            yield warning(
                "'{name}' has no value in {share} of the study area; there it {neutral}.",
                name=name,
                share=percent(share),
                neutral=neutral,
            )
    if small := {name: share for name, share in shares.items() if share <= NOTABLE_GAP}:
        widest = percent(max(0.001, *small.values()), 1)
        yield note(
            "There are gaps in {small}, of up to {widest} of the study area. A gap {neutral}.",
            small=quoted(small),
            widest=widest,
            neutral=neutral,
        )


def _places(layers: tuple[Evidence, ...], cells: NDArray[np.int64]) -> Places:
    codes = np.column_stack([layer.levels.codes.at(cells) for layer in layers])
    return Places(cells, codes, np.column_stack([layer.aligned.values.at(cells) for layer in layers]).astype(float))


def _drawn_area(grid: Grid, area: Features | Raster | None, progress: Progress) -> Field:
    phrase, columns = tr("Outlining the study area"), slice(0, grid.width)
    if isinstance(area, Features):
        cover = Cover(polygons_on(grid, area, tr("the study area")))
        return filled(grid.shape, bool, lambda rows: cover.owners(rows, columns) >= 0, progress, phrase)
    if area is None:
        return filled(
            grid.shape, bool, lambda rows: np.ones((rows.stop - rows.start, grid.width), bool), progress, phrase
        )
    values = align(Recipe(raster=area, kind="categorical"), grid, progress).values
    seen = _glance(values)
    # In a mask of ones and zeros, zero is outside.
    outside = 0 if set(np.unique(seen[~np.isnan(seen)]).tolist()) in ({0, 1}, {0, 255}) else np.inf
    return filled(grid.shape, bool, lambda rows: np.nan_to_num(values[rows], nan=outside) != outside, progress, phrase)


def _outlined(area: Field, grid: Grid, outlines: tuple[Outline, ...], progress: Progress) -> Field:
    shapes = np.array(
        [shapely.Polygon(grid.to_cells(moved(np.array(each.corners), placed(each.crs), grid.crs))) for each in outlines]
    )
    excluded, columns = np.array([each.excluded for each in outlines]), slice(0, grid.width)
    kept, dropped = Cover(shapes[~excluded]), Cover(shapes[excluded])

    def rows_of(rows: slice) -> Array:
        return np.asarray(
            area[rows] & (excluded.all() | (kept.owners(rows, columns) >= 0)) & (dropped.owners(rows, columns) < 0)
        )

    return filled(grid.shape, bool, rows_of, progress, tr("Outlining the study area"))


def _glance(values: Field) -> Array:
    return values[:: max(1, values.shape[0] // 200), :: max(1, values.shape[1] // 200)]


def _bounding(recipes: tuple[tuple[str, Recipe], ...], aligned: list[Aligned]) -> list[Aligned]:
    """The layers whose cover makes the study area when none is drawn. A distance has a value even out at sea."""
    pairs = [(recipe, layer) for (_, recipe), layer in zip(recipes, aligned, strict=True)]
    maps = [
        layer
        for recipe, layer in pairs
        if (recipe.attribute or recipe.elements) and recipe.make in ("polygons", "surface")
    ]
    maps = [layer for layer in maps if np.isnan(_glance(layer.values)).mean() < 0.5]
    return [layer for recipe, layer in pairs if recipe.raster] + maps or aligned


def _with_evidence(area: Field, layers: list[Aligned], progress: Progress) -> Field:
    def rows_of(rows: slice) -> Flags:
        bare = area[rows].copy()
        for layer in layers:
            if bare.any():
                bare &= np.isnan(layer.values[rows])
        return np.asarray(area[rows] & ~bare)

    return filled(area.shape, bool, rows_of, progress, tr("Outlining the study area"))


def _sample(inside: Field) -> tuple[int, NDArray[np.int64]]:
    pieces, random = strips(inside.shape), np.random.default_rng(0)
    before = np.cumsum([0, *(np.count_nonzero(inside[rows]) for rows in pieces)])
    picks = np.sort(random.choice(before[-1], min(before[-1], SAMPLE_CELLS), replace=False))
    shares = np.split(picks, np.searchsorted(picks, before[1:-1]))
    cells = [
        np.flatnonzero(inside[rows])[share - start] + rows.start * inside.shape[1]
        for rows, share, start in zip(pieces, shares, before, strict=False)
    ]
    return int(before[-1]), random.permutation(np.concatenate(cells))

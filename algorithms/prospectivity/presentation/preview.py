"""One layer, at any step of its chain, without waiting for an analysis."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import Progress, silent
from algorithms.prospectivity.evidence.stack import Evidence, build_stack
from algorithms.prospectivity.evidence.steps import MOST_FILTERED, needed
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.layout import lay_out
from algorithms.prospectivity.presentation.maps import Map, layer_map
from algorithms.prospectivity.recipes import Layer
from algorithms.prospectivity.study import Study


@dataclass(frozen=True, eq=False)
class Preview:
    layer: Layer
    grid: Grid
    evidence: Evidence
    map: Map
    values: Floats
    """A sample of them."""


def preview(study: Study, layer: Layer, steps: int, progress: Progress = silent) -> Preview:
    """After its first `steps`. A raster as it came keeps its own cells; anything made here is on the study's."""
    recipe = study.whole_recipe(layer.edit_at("recipe.steps", layer.recipe.steps[:steps]))
    origins = tuple(study.whole_recipe(each).origin for each in study.layers if each.use) or (recipe.origin,)
    grid = lay_out(origins, study.ground, study.deposits).grid
    if recipe.raster and not recipe.steps:
        own = lay_out((recipe.raster,), study.ground.edit(cell=None, bounds=None), None)
        cell = max(own.finest, own.grid.cell * (own.grid.size / MOST_FILTERED) ** 0.5)
        grid = lay_out((recipe.raster,), study.ground.edit(cell=cell, bounds=None), None).grid
    stack = build_stack(((layer.name, recipe),), grid, study.ground.area, progress, needed([recipe], study.recipes))
    values = stack.sample.values[:, 0]
    return Preview(
        layer=layer,
        grid=grid,
        evidence=stack.layers[0],
        map=layer_map(stack, stack.layers[0]),
        values=values[~np.isnan(values)],
    )

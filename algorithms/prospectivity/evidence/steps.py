"""The steps that turn one layer's cells into another's."""

from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms.arrays import Array
from algorithms.cache import stage
from algorithms.errors import InputError
from algorithms.messages import tr
from algorithms.progress import Progress, part, silent
from algorithms.prospectivity.evidence.layers import Aligned, align
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.fields import filled
from algorithms.prospectivity.recipes import Calculate, Recipe
from algorithms.tables import Table
from algorithms.tables.steps.formula import evaluate


@stage
def made(recipe: Recipe, grid: Grid, progress: Progress = silent) -> Aligned:
    """Each link of the chain is cached, so an edit redoes only the steps after it."""
    if not recipe.steps:
        return align(recipe, grid, progress)
    *earlier, last = recipe.steps
    before = made(recipe.edit(steps=tuple(earlier)), grid, part(progress, 0, 0.8))
    return _STEPS[type(last)](last, before, part(progress, 0.8, 1))


def _calculate(step: Calculate, layer: Aligned, progress: Progress) -> Aligned:
    def rows_of(rows: slice) -> Array:
        cells = layer.values[rows]
        values = evaluate(
            step.formula, Table(step.formula, pd.DataFrame({"value": cells.ravel().astype(float)}))
        ).values
        if values.dtype.kind != "f":
            raise InputError(
                "The formula '{formula}' does not give numbers. For text, compare it with =.", formula=step.formula
            )
        return values.to_numpy().reshape(cells.shape)

    cells = filled(layer.values.shape, np.float32, rows_of, progress, tr("Calculating"))
    return replace(layer, values=cells, categorical=False, unit="", names={})


_STEPS = {Calculate: _calculate}

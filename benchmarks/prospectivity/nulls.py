"""Evidence that knows nothing, over real deposits: how often does the matched AUC pass it?"""

import time
from collections.abc import Iterator

import numpy as np

from algorithms.folders import own_folder
from algorithms.prospectivity import analyse, layer
from algorithms.prospectivity.analysis import evidence_of
from benchmarks.harness import Row, Timing, reference_folder
from benchmarks.prospectivity.inputs import real_studies
from tests.algorithms.prospectivity.district import smooth_noise, write_raster

BLURS = (3, 8, 20) * 2
"""In cells; each is a fresh draw of three fields."""


def false_alarms() -> Iterator[Row]:
    for name, study in real_studies(reference_folder()).items():
        if name == "Carlin, 3 layers":
            continue
        start, stack = time.perf_counter(), evidence_of(study)[0]
        grid, tests = stack.grid, []
        fields = [
            [smooth_noise(grid.shape, 10 * draw + at, blur) for at in range(3)] for draw, blur in enumerate(BLURS)
        ]
        for draw, grids in enumerate([np.indices(grid.shape, np.float32), *fields]):
            paths = [
                write_raster(
                    own_folder("nulls") / f"{name} {draw} {at}.tif",
                    np.where(stack.inside[:], values, np.nan),
                    west=grid.west,
                    north=grid.north,
                    cell=grid.step,
                    crs=grid.crs,
                )
                for at, values in enumerate(grids)
            ]
            tests.append(analyse(study.edit(layers=tuple(map(layer, paths)))).performance["lssvm"].validated)
        note = (
            f"Coordinates {tests[0].matched:.2f} (ordinary AUC {tests[0].success_rate.auc:.2f}); smooth fields "
            f"{np.mean([each.matched for each in tests[1:]]):.2f}; "
            f"{sum(each.beats_location for each in tests)} of {len(tests)} pass."
        )
        yield Row(f"Matched AUC of evidence that knows nothing: {name}", Timing(time.perf_counter() - start), note=note)

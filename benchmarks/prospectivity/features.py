"""Each feature on a small input, a large one, and one ten times larger."""

import shutil
from collections.abc import Iterator

import numpy as np
import shapely

from algorithms.cache import forget_stages
from algorithms.folders import own_folder
from algorithms.io.gis.crs import placed
from algorithms.prospectivity import EXAMPLES, analyse, layer, write_results
from algorithms.prospectivity.evidence.layers import align
from algorithms.prospectivity.grid.cells import Grid
from benchmarks.harness import Row, timed, timed_command
from benchmarks.prospectivity.inputs import synthetic
from tests.algorithms.prospectivity.district import (
    CRS,
    NORTH,
    WEST,
    smooth_noise,
    write_points,
    write_raster,
    write_vectors,
)

SIZES = ((316, "100k"), (1000, "1M"), (3162, "10M"))


def vectors() -> Iterator[Row]:
    random, folder = np.random.default_rng(1), own_folder("vectors")
    degrees = write_raster(folder / "degrees.tif", smooth_noise((1200, 1200), 1), 116.7, -27.0, 0.001, "EPSG:4326")
    for side, cells in SIZES:
        grid, count = Grid(placed(CRS), placed(CRS), WEST, NORTH, 1e5 / side, side, side), side**2 // 500
        starts = random.uniform((WEST, NORTH - 1e5), (WEST + 1e5, NORTH), (10 * count, 2))
        walks = starts[:count, None] + np.cumsum(random.normal(1, 2, (count, 11, 2)) * 1e5 / side, axis=1)
        lines = write_vectors(folder / f"lines{side}.shp", shapely.linestrings(walks))
        discs = shapely.buffer(shapely.points(starts[:count]), 12e5 / side)
        units = write_vectors(folder / f"units{side}.gpkg", discs, unit=[f"u{at % 40}" for at in range(count)])
        samples = write_points(folder / f"soil{side}.csv", starts, Au=random.lognormal(size=len(starts)))
        layers = {
            f"Distance to {10 * count:,} segments": layer(lines),
            f"Density of {10 * count:,} segments": layer(lines, make="density"),
            f"{count:,} polygons by attribute": layer(units, attribute="unit"),
            f"Surface from {10 * count:,} samples": layer(samples, attribute="Au"),
            "A raster in degrees, reprojected": layer(degrees),
        }
        for name, made in layers.items():
            yield Row(
                f"{name}, {cells} cells", timed(lambda made=made, grid=grid: align(made.recipe, grid), 1, forget_stages)
            )


def analysis() -> Iterator[Row]:
    for side, cells in SIZES:
        study, size = synthetic(side), f"{cells} cells × 10 layers"
        yield Row(f"Whole analysis with validation, {size}", first := timed(lambda study=study: analyse(study), 1))
        yield Row(f"New threshold, {size}", timed(lambda study=study: analyse(study.edit_at("targets.top", 2)), 1))
        yield Row(
            f"Six GeoTIFFs and targets, {size}",
            timed(lambda first=first: write_results(first.value, own_folder("out")), 1),
        )
        forget_stages()


def command() -> Iterator[Row]:
    for name, study in (("Murchison", EXAMPLES["murchison"]()), ("1M cells × 10 layers", synthetic(1000))):
        files = [(each.recipe.origin.file.path) for each in study.layers]
        flags = ["--deposits", study.deposits.table.files[0].path]
        flags += [word for path in files for word in ("--evidence", path)]
        yield Row(f"`footwall prospectivity --json`, {name}", timed_command("prospectivity", *flags, "--json"))
        reporting = timed_command("prospectivity", *flags, "--out", own_folder("out"), repeats=1)
        yield Row(f"`footwall prospectivity --out`, {name}", reporting)


def hundred_million() -> Iterator[Row]:
    if shutil.disk_usage(own_folder("out")).free < 18e9:
        return
    study = synthetic(10_000)
    yield Row("Whole analysis with validation, 100M cells × 10 layers", first := timed(lambda: analyse(study), 1))
    written = timed(lambda: write_results(first.value, own_folder("out")), 1)
    memory = f"Under 2 GB in all: {'met' if written.megabytes < 2000 else '**missed**'}."
    yield Row("Six GeoTIFFs and targets, 100M cells", written, note=memory)
    for name in ("out", "synthetic-10000-300"):
        shutil.rmtree(own_folder(name))

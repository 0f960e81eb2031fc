"""Making evidence, beside Harmonica and PyKrige."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely

from algorithms.cache import forget_stages
from algorithms.folders import own_folder
from algorithms.io.gis.crs import placed
from algorithms.progress import silent
from algorithms.prospectivity import Filter, layer
from algorithms.prospectivity.evidence.filters import filtered
from algorithms.prospectivity.evidence.geochemistry import fitted_variogram
from algorithms.prospectivity.evidence.layers import align
from algorithms.prospectivity.evidence.surfaces import NEIGHBOURS, surface
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.fields import filled
from benchmarks.harness import Row, timed
from tests.algorithms.prospectivity.district import CRS, NORTH, WEST, smooth_noise, write_vectors


def filters() -> Iterator[Row]:
    import harmonica
    import xarray
    import xrft

    warnings.simplefilter("ignore", FutureWarning)
    side, cell = 1500, 100.0
    values, axis = smooth_noise((side, side), 3, 8), np.arange(side) * cell
    grid = xarray.DataArray(values[::-1].astype(float), {"northing": axis, "easting": axis}, ("northing", "easting"))
    margin = dict.fromkeys(grid.dims, 250)
    peers = {
        Filter(kind="vertical"): lambda padded: -harmonica.derivative_upward(padded),
        Filter(kind="upward", distance=500): lambda padded: harmonica.upward_continuation(padded, 500),
        Filter(kind="pole", inclination=-60): lambda padded: harmonica.reduction_to_pole(padded, -60, 0),
        Filter(kind="analytic"): harmonica.total_gradient_amplitude,
    }
    for step, peer in peers.items():
        ours = timed(partial(filtered, step, values, cell))
        theirs = timed(lambda peer=peer: xrft.unpad(peer(xrft.pad(grid, margin)), margin).to_numpy()[::-1])
        inner = np.s_[300:-300, 300:-300]
        agrees = np.abs(ours.value - theirs.value)[inner].max() < 0.02 * np.abs(theirs.value[inner]).max()
        note = "Both pad the grid to 2,000 a side. Agreement is within 2 % of the peak, away from the edges."
        yield Row(f"{step.title}, 2.25M cells", ours, "Harmonica", theirs.seconds, 2, agrees=agrees, note=note)


def kriging() -> Iterator[Row]:
    from pykrige.ok import OrdinaryKriging

    side, random = 500, np.random.default_rng(2)
    points = random.uniform(0, side, (2000, 2))
    values = smooth_noise((side, side), 4, 15)[*points.astype(int).T[::-1]] + random.normal(0, 0.3, len(points))

    def krige():
        variogram = fitted_variogram(points, values)
        rows_of = surface(points, values, side, side, nearest=False, variogram=variogram)
        return variogram, filled((side, side), np.float32, rows_of, silent, "", 40_000 // side)[:]

    ours = timed(krige)
    variogram, centres = ours.value[0], np.arange(side) + 0.5
    given = {"psill": variogram.sill, "range": variogram.reach, "nugget": variogram.nugget}

    def peer():
        model = OrdinaryKriging(*points.T, values, "exponential", given)
        return model.execute("grid", centres, centres, backend="C", n_closest_points=NEIGHBOURS)[0]

    theirs = timed(peer, 1)
    agrees = np.allclose(ours.value[1], theirs.value, atol=1e-4)
    note = "Twelve neighbours. PyKrige uses its C backend and is given the variogram; it also gives the variance."
    yield Row("Kriging 2,000 samples on 250,000 cells", ours, "PyKrige", theirs.seconds, 10, agrees=agrees, note=note)


def huge_polygon() -> Iterator[Row]:
    """A smooth outline, and one that is rough at every scale, as a coast is."""
    grid = Grid(placed(CRS), placed(CRS), WEST, NORTH, 100, 1000, 1000)
    angles = np.linspace(0, 2 * np.pi, 2_000_000, endpoint=False)
    for name, stride in (("smooth", 0), ("rough", 1)):
        radii = 30_000 + 4_000 * np.sin(7 * angles) + np.random.default_rng(0).normal(0, stride, len(angles)).cumsum()
        corners = np.column_stack([WEST + 5e4 + radii * np.cos(angles), NORTH - 5e4 + radii * np.sin(angles)])
        outline = shapely.polygons(corners)
        recipe = layer(write_vectors(own_folder("vectors") / f"{name}.gpkg", [outline])).recipe
        timing = timed(partial(align, recipe, grid), 1, forget_stages)
        cells = np.random.default_rng(1).integers(grid.size, size=20)
        expected = shapely.distance(shapely.points(grid.to_map(grid.centres(cells))), outline)
        agrees = np.allclose(timing.value.values.at(cells), expected, atol=5)
        note = f"Agreement is with GEOS. Under 1 GB: {'met' if timing.megabytes < 1000 else '**missed**'}."
        yield Row(f"Distance to a {name} polygon of 2M vertices, 1M cells", timing, agrees=agrees, note=note)

"""Synthetic rasters, vectors and deposits for tests and benchmarks."""

import numpy as np
import pandas as pd
import pyogrio
import rasterio
import shapely
from scipy import ndimage

from algorithms.prospectivity import Study, Validation, features, layer

CRS = "EPSG:32750"
WEST, NORTH, CELL = 480_000.0, 7_000_000.0, 500.0


def write_raster(path, values, west=WEST, north=NORTH, cell=CELL, crs=CRS, driver="GTiff", **options):
    bands = values if values.ndim == 3 else values[None]
    transform = rasterio.Affine(cell, 0, west, 0, -cell, north)
    height, width = bands.shape[1:]
    with rasterio.open(path, "w", driver, width, height, len(bands), crs, transform, bands.dtype, **options) as dataset:
        dataset.write(bands)
    return path


def write_vectors(path, shapes, crs=CRS, layer=None, encoding=None, **columns):
    values = [np.array(cells, dtype=object if isinstance(cells[0], str) else None) for cells in columns.values()]
    binary, kind = shapely.to_wkb(np.array(shapes)), shapes[0].geom_type
    pyogrio.raw.write(
        str(path), binary, values, list(columns), layer=layer, geometry_type=kind, crs=crs, encoding=encoding
    )
    return path


def write_points(path, points, names=("x", "y"), **columns):
    pd.DataFrame(points, columns=names).assign(**columns).to_csv(path, index=False)
    return path


def smooth_noise(shape, seed, blur=3):
    values = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(shape), blur)
    return (values / values.std()).astype(np.float32)


def deposits_on(favour, count, seed=0, cell=CELL):
    chance = np.exp(favour.astype(float)).ravel()
    cells = np.random.default_rng(seed).choice(chance.size, count, replace=False, p=chance / chance.sum())
    row, column = np.divmod(cells, favour.shape[1])
    return np.column_stack([WEST + (column + 0.5) * cell, NORTH - (row + 0.5) * cell])


class District:
    """40 by 50 km, with deposits where the gravity is high and the rock is unit 7."""

    def __init__(self, folder, count=60, shape=(100, 80)):
        self.folder = folder
        self.gravity = smooth_noise(shape, 1)
        self.rock = np.array([3, 7, 12, 40], np.uint8)[np.digitize(smooth_noise(shape, 2), [-0.7, 0, 0.7])]
        self.points = deposits_on(1.8 * self.gravity + 2 * (self.rock == 7), count)
        self.gravity_file = write_raster(folder / "gravity.tif", self.gravity)
        self.rock_file = write_raster(folder / "rock.tif", self.rock)
        self.deposits_file = write_points(folder / "deposits.csv", self.points)

    def study(self, *layers, **changes):
        usual = (layer(self.gravity_file), layer(self.rock_file, kind="categorical"))
        study = Study(deposits=features(self.deposits_file), layers=layers or usual, validation=Validation(repeats=1))
        return study.edit(**changes)

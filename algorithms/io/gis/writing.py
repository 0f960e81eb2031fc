"""Writing GeoTIFFs and GeoPackages."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyogrio
import rasterio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from algorithms.arrays import Array
from algorithms.io.atomic import replacing
from algorithms.io.gis.crs import registered
from algorithms.io.gis.rasters import raised_by_gdal
from algorithms.messages import tr
from algorithms.progress import Progress, silent

NODATA = -9999.0
TILE = 256
LOCAL_GRID = 'LOCAL_CS["Undefined Cartesian SRS"]'
"""GeoPackage's own entry for coordinates that are not tied to the Earth."""


def write_geotiff(
    path: Path,
    rows_of: Callable[[slice], Array],
    shape: tuple[int, int],
    transform: Any,
    crs: str,
    description: str,
    progress: Progress = silent,
) -> None:
    """A tiled, compressed float32 raster. `rows_of` gives some rows of it, with NaN for NoData."""
    height, width = shape
    layout = {"tiled": True, "blockxsize": TILE, "blockysize": TILE, "bigtiff": "if_safer"}
    packing = {"compress": "deflate", "zlevel": 1, "predictor": 3, "num_threads": "all_cpus"}
    with replacing(path) as scratch, rasterio.Env(GDAL_CACHEMAX=128 * 2**20):
        try:
            with rasterio.open(
                scratch, "w", "GTiff", width, height, 1, crs or None, transform, "float32", NODATA, **layout, **packing
            ) as dataset:
                dataset.set_band_description(1, description)
                for top in range(0, height, TILE):
                    progress(top / height, tr("Writing {name}", name=path.name))
                    values = rows_of(slice(top, min(top + TILE, height)))
                    values = np.where(np.isnan(values), NODATA, values).astype(np.float32, copy=False)
                    dataset.write(values, 1, window=((top, top + len(values)), (0, width)))
            # GDAL does not raise when the disk fills as the file closes.
            with rasterio.open(scratch) as written:
                written.read(1, window=((height - 1, height), (0, width)))
        except Exception as error:
            if not raised_by_gdal(error):
                raise
            raise OSError(str(error)) from error


def write_polygons(path: Path, layer: str, shapes: Array, attributes: pd.DataFrame, crs: str) -> None:
    _write_features(
        path,
        shapes,
        attributes,
        layer=layer,
        driver="GPKG",
        geometry_type="MultiPolygon",
        crs=registered(crs) if crs else LOCAL_GRID,
        promote_to_multi=True,
        dataset_options={"VERSION": "1.2"},
    )


def write_waypoints(path: Path, degrees: Array, names: list[str], descriptions: list[str]) -> None:
    """A .gpx for a GPS, or a .kml, from longitudes and latitudes on WGS 84."""
    driver, columns = ("GPX", ("name", "desc")) if path.suffix.lower() == ".gpx" else ("KML", ("Name", "Description"))
    attributes = pd.DataFrame(dict(zip(columns, (names, descriptions), strict=True)), dtype=object)
    _write_features(
        path,
        shapely.points(degrees),
        attributes,
        layer="waypoints",
        driver=driver,
        geometry_type="Point",
        crs="EPSG:4326",
    )


def _write_features(path: Path, shapes: Array, attributes: pd.DataFrame, **options: Any) -> None:
    columns = [values.to_numpy() for _, values in attributes.items()]
    with replacing(path) as scratch:
        try:
            pyogrio.raw.write(str(scratch), shapely.to_wkb(shapes), columns, list(attributes.columns), **options)
        except (DataSourceError, DataLayerError) as error:
            raise OSError(str(error)) from error

"""A raster's cells on the study's grid."""

import math
import queue
from typing import Any

import numpy as np
from rasterio import Affine
from rasterio.warp import Resampling, reproject, transform

from algorithms.arrays import Array
from algorithms.io.gis.crs import (
    Points,
    acts_alike,
    bounds_of,
    changes_datum,
    lattice,
    moved,
    moved_bounds,
    without_datum,
)
from algorithms.io.gis.rasters import open_dataset, raster_info, read_cells, reading
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.prospectivity.grid.cells import Grid
from algorithms.prospectivity.grid.fields import Field, filled
from algorithms.prospectivity.grid.layout import extent_of
from algorithms.prospectivity.recipes import Raster

SOURCE_SIDE = 1536
"""A tile spans about this many of the raster's own cells, whatever the grid's cell size."""
COARSER = 1.4
"""A grid cell this many times as wide as the raster's holds two of its cells, so they are pooled."""
ANY_PLANE = "EPSG:3857"


def resampled(raster: Raster, grid: Grid, categorical: bool, progress: Progress) -> tuple[Field, list[float]]:
    """The cells, and the undeclared NoData codes that were met.

    Coarser cells take the mean, or the commonest class; finer ones are bilinear, or the nearest class.
    """
    raster.file.verified_path()
    datasets = queue.SimpleQueue[Any]()
    warp = _Warp(raster, grid, categorical)

    def rows_of(rows: slice) -> Array:
        with reading(raster.name):
            try:
                dataset = datasets.get_nowait()
            except queue.Empty:
                dataset = open_dataset(raster.grid)
            try:
                return warp.strip(dataset, rows)
            finally:
                datasets.put(dataset)

    try:
        cells = filled(
            grid.shape,
            dtype=warp.dtype,
            rows_of=rows_of,
            progress=progress,
            phrase=tr("Reading {name}", name=raster.name),
            rows=min(256, warp.side),
        )
        return cells, sorted(warp.undeclared)
    finally:
        while not datasets.empty():
            datasets.get().close()


class _Warp:
    def __init__(self, raster: Raster, grid: Grid, categorical: bool) -> None:
        self.info, self.grid, self.band = raster_info(raster.grid), grid, raster.band
        self.nodata, self.undeclared = raster.nodata, set[float]()
        # Codes of eight digits and more would run together in single precision.
        self.dtype = np.float64 if categorical else np.float32
        source = grid.crs_of(extent_of(raster).crs, raster.name)
        alike = acts_alike(source, grid.crs, self.info.bounds)
        self.source_crs, self.target_crs = (ANY_PLANE, ANY_PLANE) if alike else (source, grid.crs)
        # GDAL would find its own way between datums, and may leave the shift out. So it only projects.
        self.shifts = not alike and changes_datum(source, grid.crs)
        self.gdal_source, self.gdal_target = (
            without_datum(crs) if self.shifts else crs for crs in (self.source_crs, self.target_crs)
        )
        west, south, east, north = moved_bounds(grid.bounds, self.target_crs, self.source_crs)
        ratio = math.sqrt((east - west) * (north - south) / abs(self.info.transform.determinant) / grid.size)
        self.side = max(1, min(SOURCE_SIDE, int(SOURCE_SIDE / ratio))) if ratio > 0 else SOURCE_SIDE
        if ratio > COARSER:
            self.method = Resampling.mode if categorical else Resampling.average
        else:
            self.method = Resampling.nearest if categorical else Resampling.bilinear
        shift = ~self.info.transform @ grid.transform
        whole = Affine.translation(round(shift.c), round(shift.f))
        coincides = alike and shift.almost_equals(whole, 1e-3) and abs(ratio - 1) < 1e-8
        self.offset = (round(shift.f), round(shift.c)) if coincides else None

    def strip(self, dataset: Any, rows: slice) -> Array:
        width = self.grid.width
        if self.offset:
            top, left = rows.start + self.offset[0], self.offset[1]
            return self._read(dataset, top, top + rows.stop - rows.start, left, left + width)
        lefts = range(0, width, self.side)
        return np.hstack([self._tile(dataset, rows, left, min(self.side, width - left)) for left in lefts])

    def _read(self, dataset: Any, top: int, bottom: int, left: int, right: int) -> Array:
        """A window that may reach beyond the raster."""
        rows, columns = (max(top, 0), min(bottom, dataset.height)), (max(left, 0), min(right, dataset.width))
        if rows[0] >= rows[1] or columns[0] >= columns[1]:
            return np.full((bottom - top, right - left), np.nan, self.dtype)
        values, codes = read_cells(dataset, self.band, (rows, columns), self.nodata, self.dtype)
        self.undeclared.update(codes)
        margins = ((rows[0] - top, bottom - rows[1]), (columns[0] - left, right - columns[1]))
        return np.pad(values, margins, constant_values=np.nan) if np.any(margins) else values

    def _tile(self, dataset: Any, rows: slice, left: int, width: int) -> Array:
        tile = np.full((rows.stop - rows.start, width), np.nan, self.dtype)
        outline = self.grid.to_map(lattice((left, rows.start, left + width, rows.stop), 9))
        in_source = moved(outline, self.target_crs, self.source_crs)
        x, y = in_source.T
        if self.source_crs != ANY_PLANE and self.info.bounds[2] > 180.5 and np.abs(x).max() <= 180:
            x = np.where(x < self.info.bounds[0] - 1, x + 360, x)
        with np.errstate(invalid="ignore"):
            x0, y0, x1, y1 = bounds_of(np.column_stack(~self.info.transform @ (x, y)))
        if not (x1 > 0 and y1 > 0 and x0 < dataset.width and y0 < dataset.height):
            return tile
        # A margin of NoData keeps GDAL from stretching the raster's edge over cells that it barely touches.
        margin = 2 + SOURCE_SIDE // self.side
        top, start = max(-margin, math.floor(y0) - margin), max(-margin, math.floor(x0) - margin)
        bottom, end = min(dataset.height, math.ceil(y1)) + margin, min(dataset.width, math.ceil(x1)) + margin
        reproject(
            self._read(dataset, top, bottom, start, end),
            tile,
            src_transform=self._datum_correction(outline, in_source)
            @ self.info.transform
            @ Affine.translation(start, top),
            src_crs=self.gdal_source,
            src_nodata=np.nan,
            dst_transform=self.grid.transform @ Affine.translation(left, rows.start),
            dst_crs=self.gdal_target,
            dst_nodata=np.nan,
            resampling=self.method,
        )
        return tile

    def _datum_correction(self, points: Points, ours: Points) -> Any:
        """Within a tile, the shift between the datums is one offset."""
        placed = np.flatnonzero(np.isfinite(ours).all(axis=1))
        at = placed[len(placed) // 2]
        if not self.shifts:
            return Affine.identity()
        theirs = np.ravel(transform(self.gdal_target, self.gdal_source, *points[at : at + 1].T))
        return Affine.translation(*(theirs - ours[at]))

"""The one grid on which every layer is aligned."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rasterio import Affine

from algorithms.errors import InputError
from algorithms.io.gis import Bounds
from algorithms.io.gis.crs import Points, is_degrees, metres_per_unit


@dataclass(frozen=True)
class Grid:
    """Square cells, north up, in a projected system whose distances are true. Cells are numbered row by row."""

    crs: str
    assumed_crs: str
    """Of files that state none: the first layer's own."""
    west: float
    north: float
    step: float
    """A cell's side in the system's units."""
    height: int
    width: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def cell(self) -> float:
        """A cell's side in metres."""
        return self.step * metres_per_unit(self.crs)

    @property
    def cell_km2(self) -> float:
        return self.cell**2 / 1e6

    @property
    def transform(self) -> Any:
        return Affine(self.step, 0, self.west, 0, -self.step, self.north)

    @property
    def bounds(self) -> Bounds:
        return self.west, self.north - self.height * self.step, self.west + self.width * self.step, self.north

    def crs_of(self, stated: str, name: str) -> str:
        if is_degrees(stated) and not self.crs:
            raise InputError(
                "'{name}' is in degrees, but no layer states a coordinate system to move it into. Give the first "
                "layer's coordinate system, such as EPSG:28350.",
                name=name,
            )
        return stated or self.assumed_crs

    def to_cells(self, points: Points) -> Points:
        """Map coordinates as columns and rows, with a cell's centre at a half."""
        return np.asarray((points - (self.west, self.north)) / (self.step, -self.step))

    def to_map(self, places: Points) -> Points:
        return np.asarray(places * (self.step, -self.step) + (self.west, self.north))

    def cells_at(self, places: Points) -> NDArray[np.int64]:
        """-1 outside the grid. A point on the outer edge is inside."""
        inside = ((places >= -1e-6) & (places <= (self.width + 1e-6, self.height + 1e-6))).all(axis=1)
        column, row = np.clip(np.nan_to_num(places), 0, (self.width - 1, self.height - 1)).astype(np.int64).T
        return np.where(inside, row * self.width + column, -1)

    def centres(self, cells: NDArray[np.int64]) -> Points:
        """As columns and rows."""
        return np.column_stack([cells % self.width + 0.5, cells // self.width + 0.5])


def round_length(length: float) -> float:
    """The nearest of 1, 1.5, 2, 2.5, 3, 4, 5 and 7.5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length))
    return min((1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10), key=lambda factor: abs(factor * power - length)) * power


def distance_text(metres: float) -> str:
    return f"{metres / 1000:,.4g}\u00a0km" if metres >= 1000 else f"{metres:.4g}\u00a0m"

"""A value for every cell of a grid: in memory when small, otherwise in a nameless file."""

import mmap
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.threads import CORES, in_parallel

LARGEST_IN_MEMORY = 4_000_000
"""Cells."""
DISK_PER_CACHED_BYTE = 16
SPARE_DISK_BYTES = 200_000_000

STRIP_CELLS = 400_000


class Field:
    """Index it as an array. The system removes its file when it is dropped, and also after a crash."""

    def __init__(self, shape: tuple[int, int], dtype: DTypeLike) -> None:
        self.shape, self.dtype = shape, np.dtype(dtype)
        self._bytes = shape[0] * shape[1] * self.dtype.itemsize
        self._array = np.empty(shape, dtype) if shape[0] * shape[1] <= LARGEST_IN_MEMORY else None
        if self._array is None:
            require_disk(self._bytes)
            self._file = tempfile.TemporaryFile(dir=own_folder("grids"))  # noqa: SIM115
            self._file.truncate(self._bytes)
            self._lock = threading.Lock()
            weakref.finalize(self, self._file.close)

    @property
    def nbytes(self) -> int:
        """What the stage cache charges, which thereby bounds the disk too."""
        return self._bytes if self._array is not None else self._bytes // DISK_PER_CACHED_BYTE

    def __getitem__(self, where: Any) -> Array:
        """Treat the answer as read-only."""
        if self._array is not None:
            return np.asarray(self._array[where])
        # A lasting map would make every page ever read count as this program's memory.
        mapped = mmap.mmap(self._file.fileno(), self._bytes, access=mmap.ACCESS_READ)
        return np.array(np.frombuffer(mapped, self.dtype).reshape(self.shape)[where])

    def __setitem__(self, rows: slice, values: Array) -> None:
        if self._array is not None:
            self._array[rows] = values.reshape(-1, self.shape[1])
            return
        content = np.ascontiguousarray(values, self.dtype)
        try:
            with self._lock:
                self._file.seek(rows.start * self.shape[1] * self.dtype.itemsize)
                self._file.write(content.data)
                self._file.flush()
        except OSError as error:
            raise InputError(
                "Cannot keep the grid on disk: {strerror}. Free some space.", strerror=error.strerror
            ) from error

    def at(self, cells: NDArray[np.int64]) -> Array:
        return self[np.divmod(cells, self.shape[1])]


def filled(
    shape: tuple[int, int],
    dtype: DTypeLike,
    rows_of: Callable[[slice], Array],
    progress: Progress,
    phrase: str,
    rows: int = 0,
) -> Field:
    field = Field(shape, dtype)
    list(in_parallel(lambda strip: field.__setitem__(strip, rows_of(strip)), strips(shape, rows), progress, phrase))
    return field


def require_disk(needed: int) -> None:
    folder = own_folder("grids")
    if (free := shutil.disk_usage(folder).free) < needed + SPARE_DISK_BYTES:
        raise InputError(
            "This grid needs {needed:.1f} GB of working space in '{folder}', and {free:.1f} GB is free. Free some "
            "space, or choose larger cells.",
            needed=needed / 1000000000.0,
            folder=folder,
            free=free / 1000000000.0,
        )


def halved(values: Array) -> Array:
    """The largest of each two by two cells, so that a one-cell target never vanishes."""
    for _ in range(2):
        upper, lower = values[::2].copy(), values[1::2]
        np.fmax(upper[: len(lower)], lower, out=upper[: len(lower)])
        values = upper.T
    return values


def overviews(field: Field, progress: Progress) -> tuple[Field, ...]:
    """The field, then ever smaller copies for drawing, each half the one before."""
    if max(field.shape) <= 256:
        return (field,)
    shape = (-(-field.shape[0] // 2), -(-field.shape[1] // 2))
    half = filled(
        shape, field.dtype, lambda rows: halved(field[2 * rows.start : 2 * rows.stop]), progress, tr("Drawing")
    )
    return (field, *overviews(half, progress))


def strips(shape: tuple[int, int], rows: int = 0) -> list[slice]:
    height, width = shape
    rows = rows or max(1, min(STRIP_CELLS // width, max(20_000 // width, -(-height // CORES))))
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]

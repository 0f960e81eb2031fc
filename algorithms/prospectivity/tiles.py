"""Cutting a grid into strips of rows, to be worked through on every core."""

from algorithms.threads import CORES

STRIP_CELLS = 400_000


def strips(shape: tuple[int, int], rows: int = 0) -> list[slice]:
    height, width = shape
    rows = rows or max(1, min(STRIP_CELLS // width, max(20_000 // width, -(-height // CORES))))
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]

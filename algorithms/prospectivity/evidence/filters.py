"""Filters of potential fields (Blakely 1995, Potential Theory in Gravity and Magnetic Applications, ch. 12)."""

import math
from collections.abc import Callable

import numpy as np
from scipy import fft, ndimage

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.prospectivity.layer_steps import Filter
from algorithms.threads import CORES

MARGIN = 0.15
"""Of each side, added so that opposite edges do not meet in the transform."""
SWEEPS = 12
LEAST_INCLINATION = 15


def filtered(step: Filter, values: Array, cell: float) -> Array:
    """Rows run south. Derivatives are per metre, the vertical one downwards; angles are degrees. Gaps stay gaps."""
    gaps = np.isnan(values)
    level = float(np.mean(values[~gaps] if gaps.any() else values, dtype=float))
    centred = (values - level).astype(np.float32, copy=False)
    if step.kind in ("mean", "texture"):
        mean, spread = _local(centred, 2 * max(1, round(step.distance / cell)) + 1)
        return np.where(gaps, np.nan, mean + level if step.kind == "mean" else spread)
    whole = bridged(centred)

    def along(axis: int) -> Array:
        return np.asarray(np.gradient(whole, cell, axis=axis))

    def horizontal() -> Array:
        return _length(along(0), along(1))

    def vertical() -> Array:
        return _by_wavenumber(whole, cell, _length)

    def upward() -> Array:
        return _by_wavenumber(whole, cell, lambda kx, ky: np.exp(-step.distance * _length(kx, ky)))

    kinds: dict[str, Callable[[], Array]] = {
        "east": lambda: along(1),
        "north": lambda: -along(0),
        "horizontal": horizontal,
        "slope": lambda: np.degrees(np.arctan(horizontal())),
        "vertical": vertical,
        "tilt": lambda: np.degrees(np.arctan2(vertical(), horizontal())),
        "analytic": lambda: _length(vertical(), horizontal()),
        "upward": lambda: upward() + level,
        "residual": lambda: whole - upward(),
        "pole": lambda: _by_wavenumber(whole, cell, _to_the_pole(step)) + level,
    }
    return np.where(gaps, np.nan, kinds[step.kind]())


def bridged(values: Array) -> Array:
    """Gaps filled smoothly, from ever finer copies: a step at a gap's edge would ring through the transform."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    height, width = values.shape
    blocks = np.pad(values, ((0, height % 2), (0, width % 2)), constant_values=np.nan).reshape(
        -(-height // 2), 2, -1, 2
    )
    with np.errstate(invalid="ignore"):
        coarse = np.nansum(blocks, axis=(1, 3)) / (~np.isnan(blocks)).sum(axis=(1, 3), dtype=np.float32)
    whole = np.where(gaps, bridged(coarse).repeat(2, axis=0).repeat(2, axis=1)[:height, :width], values)
    for _ in range(SWEEPS):
        np.copyto(whole, ndimage.uniform_filter(whole, 3, mode="nearest"), where=gaps)
    return whole


def _length(one: Array, other: Array) -> Array:
    """A tenth of the time of np.hypot, which guards against an overflow that no field comes near."""
    return np.asarray(np.sqrt(one * one + other * other))


def _local(values: Array, side: int) -> tuple[Array, Array]:
    known, plain = ~np.isnan(values), np.nan_to_num(values).astype(float)
    count, total, squares = (
        ndimage.uniform_filter(each, side, float, mode="constant") for each in (known, plain, plain**2)
    )
    count = np.maximum(count, 1e-12)
    return total / count, np.sqrt(np.maximum(squares / count - (total / count) ** 2, 0))


def _by_wavenumber(values: Array, cell: float, response: Callable[[Array, Array], Array]) -> Array:
    """`response` is of the wavenumbers to the east and to the north, in radians per metre."""
    rim = float(np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]]).mean())
    sizes = [fft.next_fast_len(int(side * (1 + 2 * MARGIN)) + 2, real=True) for side in values.shape]
    margins = [((size - side) // 2, (size - side + 1) // 2) for size, side in zip(sizes, values.shape, strict=True)]
    spectrum = fft.rfft2(np.pad(values - rim, margins, "linear_ramp"), workers=CORES)
    kx, ky = (
        2 * np.pi * each.astype(np.float32) for each in (fft.rfftfreq(sizes[1], cell), -fft.fftfreq(sizes[0], cell))
    )
    gain = response(kx[None, :], ky[:, None])
    spectrum *= gain
    window = tuple(slice(before, before + side) for (before, _), side in zip(margins, values.shape, strict=True))
    return np.asarray(fft.irfft2(spectrum, sizes, overwrite_x=True, workers=CORES)[window] + rim * gain[0, 0].real)


def _to_the_pole(step: Filter) -> Callable[[Array, Array], Array]:
    if step.inclination is None:
        raise InputError("Reduction to the pole needs the inclination of the Earth's field. Give it in the step.")
    if abs(step.inclination) < LEAST_INCLINATION:
        raise InputError(
            "Within {least}° of the magnetic equator, reduction to the pole gives stripes. Use the analytic signal.",
            least=LEAST_INCLINATION,
        )
    dip, bearing = np.radians([step.inclination, step.declination]).tolist()

    def response(kx: Array, ky: Array) -> Array:
        along = (kx * math.sin(bearing) + ky * math.cos(bearing)) / np.maximum(_length(kx, ky), 1e-30)
        gain: Array = 1 / (math.sin(dip) + 1j * math.cos(dip) * along) ** 2
        gain[0, 0] = 1
        return gain

    return response

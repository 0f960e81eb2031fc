"""Filters of potential fields (Blakely 1995, Potential Theory in Gravity and Magnetic Applications, ch. 12)."""

from collections.abc import Callable

import numpy as np
from scipy import fft, ndimage

from algorithms.arrays import Array
from algorithms.errors import InputError
from algorithms.prospectivity.layer_steps import Filter

MARGIN = 0.15
"""Of each side, added so that opposite edges do not meet in the transform."""
SWEEPS = 12
LEAST_INCLINATION = 15


def filtered(step: Filter, values: Array, cell: float) -> Array:
    """Rows run south. Derivatives are per metre, the vertical one downwards; angles are degrees. Gaps stay gaps."""
    gaps = np.isnan(values)
    level = float(np.nanmean(values, dtype=float))
    centred = (values - level).astype(np.float32)
    if step.kind in ("mean", "texture"):
        mean, spread = _local(centred, 2 * max(1, round(step.distance / cell)) + 1)
        return np.where(gaps, np.nan, mean + level if step.kind == "mean" else spread)
    whole = bridged(centred)
    south, east = np.gradient(whole, cell)

    def vertical() -> Array:
        return _by_wavenumber(whole, cell, np.hypot)

    def upward() -> Array:
        return _by_wavenumber(whole, cell, lambda kx, ky: np.exp(-step.distance * np.hypot(kx, ky)))

    kinds: dict[str, Callable[[], Array]] = {
        "east": lambda: east,
        "north": lambda: -south,
        "horizontal": lambda: np.hypot(east, south),
        "slope": lambda: np.degrees(np.arctan(np.hypot(east, south))),
        "vertical": vertical,
        "tilt": lambda: np.degrees(np.arctan2(vertical(), np.hypot(east, south))),
        "analytic": lambda: np.hypot(vertical(), np.hypot(east, south)),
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
    spectrum = fft.rfft2(np.pad(values - rim, margins, "linear_ramp"))
    kx, ky = (
        2 * np.pi * each.astype(np.float32) for each in (fft.rfftfreq(sizes[1], cell), -fft.fftfreq(sizes[0], cell))
    )
    gain = response(kx[None, :], ky[:, None])
    spectrum *= gain
    window = tuple(slice(before, before + side) for (before, _), side in zip(margins, values.shape, strict=True))
    return np.asarray(fft.irfft2(spectrum, sizes)[window] + rim * gain[0, 0].real)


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
        along = (kx * np.sin(bearing) + ky * np.cos(bearing)) / np.maximum(np.hypot(kx, ky), 1e-30)
        gain: Array = 1 / (np.sin(dip) + 1j * np.cos(dip) * along) ** 2
        gain[0, 0] = 1
        return gain

    return response

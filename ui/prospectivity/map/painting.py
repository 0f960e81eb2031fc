"""Turning a window of a map's values into an image."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from algorithms.arrays import Array
from algorithms.prospectivity.frontend import Map
from ui.plots.plot import colour_map
from ui.widgets.theme import class_colour

Pixels = NDArray[np.uint32]
"""Premultiplied ARGB."""
TARGET = "#ff2e83"
DISTINCT_CLASSES = 12
_FIXED = {"unfamiliar": ("#cfd8dc", "#d55e00", "#f0c050")}


@cache
def ramp(name: str = "") -> Pixels:
    colours = pg.colormap.get(name) if name else colour_map()
    red, green, blue = colours.getLookupTable(nPts=256, alpha=False).astype(np.uint32).T
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)


def colour_of_class(shown: Map, position: int) -> QColor:
    if shown.key in _FIXED:
        return QColor(_FIXED[shown.key][position])
    return class_colour(position).lighter((100, 145, 68, 122, 84)[position // DISTINCT_CLASSES % 5])


def palette(shown: Map, colours: str) -> Pixels:
    """A colour for each class or step, then a clear one for cells with no value."""
    classes = [colour_of_class(shown, position).rgba() for position in range(len(shown.classes))]
    return np.append(classes or ramp(colours), 0).astype(np.uint32)


def coloured(values: Array, shown: Map, colours: Pixels) -> Pixels:
    low, high = shown.limits
    if shown.stretch:
        values, low, high = np.interp(values, shown.stretch, np.linspace(0, 1, len(shown.stretch))), 0, 1
    if shown.logarithmic:
        values, (low, high) = (
            np.log(np.maximum(values, 1e-37)),
            np.log(np.maximum(shown.limits, (1e-37, 2e-37))).tolist(),
        )
    steps = values if shown.classes else np.clip((values - low) * (255 / (high - low)), 0, 255)
    return colours[np.fmin(steps, len(colours) - 1).astype(np.intp)]


def shaded(pixels: Pixels, values: Array) -> Pixels:
    """Lit from the north-west, with the relief scaled to what is in view."""
    if min(values.shape) < 2:
        return pixels
    facing = np.nan_to_num(np.sum(np.gradient(values), axis=0))
    usual = np.abs(facing).sum() / max(np.count_nonzero(facing), 1)
    light = 0.78 + 0.4 * np.tanh(facing / max(2 * usual, 1e-30))
    channels = pixels.copy().view(np.uint8).reshape(*pixels.shape, 4)
    channels[..., :3] = np.minimum(channels[..., :3] * light[..., None], 255)
    return channels.view(np.uint32)[..., 0]


def enlarged(values: Array, factor: int) -> Array:
    return values if factor == 1 else np.repeat(np.repeat(values, factor, axis=1), factor, axis=0)


def outlined(pixels: Pixels, chosen: Array, thickness: int) -> Pixels:
    """A copy with a line around the chosen pixels, drawn outside them so that a single one still shows."""
    grown = chosen
    for _ in range(thickness):
        last, grown = grown, grown.copy()
        grown[1:] |= last[:-1]
        grown[:-1] |= last[1:]
        grown[:, 1:] |= last[:, :-1]
        grown[:, :-1] |= last[:, 1:]
    marked = pixels.copy()
    marked[grown ^ chosen] = QColor(TARGET).rgba()
    return marked

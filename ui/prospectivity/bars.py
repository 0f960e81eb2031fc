"""Named bars, lying down so that long names can be read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from ui.plot import Plot
from ui.theme import colours

NAME_PIXELS = 170


def draw_bars(plot: Plot, names: Sequence[str], lengths: Any, brushes: Sequence[Any]) -> None:
    """The first bar is at the top."""
    places, metrics = -np.arange(len(names)), plot.fontMetrics()
    plot.addItem(pg.BarGraphItem(x0=0, y=places, height=0.68, width=lengths, brushes=list(brushes), pen=pg.mkPen(None)))
    plot.addItem(pg.InfiniteLine(0, pen=colours().muted))
    shortened = (metrics.elidedText(name, Qt.TextElideMode.ElideRight, NAME_PIXELS) for name in names)
    plot.plotItem.getAxis("left").setTicks([list(zip(places.tolist(), shortened, strict=True))])
    plot.plotItem.showGrid(True, False)
    plot.setRange(xRange=(min(0, lengths.min()), max(1e-3, lengths.max())), yRange=(-max(len(names), 4) + 0.4, 0.6))


def clear_bars(plot: Plot) -> None:
    plot.plotItem.clear()
    plot.plotItem.getAxis("left").setTicks(None)
    plot.plotItem.showGrid(True, True)

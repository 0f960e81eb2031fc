"""The base of every plot: themed, labelled, and able to copy and export itself."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt

from algorithms.messages import tr
from ui.plots.pictures import offer_picture
from ui.widgets.controls import action
from ui.widgets.text import markup
from ui.widgets.theme import colours, tint

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major", exitCleanup=False)


class Plot(pg.PlotWidget):
    """A plot that stays put unless it is `zoomable`."""

    def __init__(self, x: str = "", y: str = "", *, zoomable: bool = False, grid: bool = True, **options: Any) -> None:
        super().__init__(enableMenu=False, **options)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(zoomable, zoomable)
        self.plotItem.showGrid(grid, grid, alpha=0.12)
        self.plotItem.layout.setContentsMargins(2, 8, 10, 2)
        self.setMinimumSize(120, 90)
        if zoomable:
            action(self, tr("Show all"), self.show_all, picture="fit", keys="Home", local=True)
        offer_picture(self)
        for side in ("bottom", "left"):
            self.plotItem.getAxis(side).enableAutoSIPrefix(False)
            self.plotItem.getAxis(side).setStyle(maxTickLevel=1)
        self.label_axes(x, y)
        self.restyle()

    def sizeHint(self) -> QSize:
        return QSize(400, 280)

    def label_axes(self, x: str, y: str) -> None:
        for side, text in (("bottom", x), ("left", y)):
            self.plotItem.getAxis(side).setLabel(markup(text))

    def show_all(self) -> None:
        self.plotItem.enableAutoRange()

    def restyle(self) -> None:
        shades = colours()
        self.setBackground(shades.surface)
        for side in ("bottom", "left", "top", "right"):
            axis = self.plotItem.getAxis(side)
            axis.setPen(tint(shades.muted, 150))
            axis.setTickPen(shades.muted)
            axis.setTextPen(shades.muted)


def guide_pen(colour: Any = None) -> Any:
    """The dashed line of a threshold or a baseline."""
    return pg.mkPen(colour or colours().muted, width=1, style=Qt.PenStyle.DashLine)


def colour_map(diverging: bool = False) -> Any:
    """Perceptually even: viridis, or blue through white to red."""
    return pg.colormap.get("CET-D1" if diverging else "viridis")

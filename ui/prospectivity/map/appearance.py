"""How a map is coloured and lit. It changes no figure, so it is no part of the study."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from algorithms.messages import message, tr
from algorithms.prospectivity.frontend import Grid, Map
from ui.widgets.controls import Choice, named, row

COLOURS = {
    "": message("Usual colours"),
    "inferno": message("Dark to fire"),
    "CET-R1": message("Rainbow"),
    "CET-D1": message("Blue to red"),
    "CET-L1": message("Grey"),
}
STRETCHES = {
    "": message("Usual stretch"),
    "linear": message("Linear"),
    "equal": message("Equal areas"),
    "best": message("Highest tenth"),
}
SHARES = {"equal": np.linspace(0.002, 0.998, 17), "best": np.array([0.9, 0.999])}
GLANCE = 128
"""A stretch is set from about this many cells a side."""


@dataclass(frozen=True)
class Appearance:
    colours: str = ""
    stretch: str = ""
    hillshade: bool = False

    def applied_to(self, shown: Map, grid: Grid) -> Map:
        if shown.classes or not self.stretch:
            return shown
        if self.stretch == "linear":
            return replace(shown, stretch=(), logarithmic=False)
        step = 2 ** (max(grid.shape) // GLANCE).bit_length()
        values = shown.read(slice(0, grid.height, step), slice(0, grid.width, step))
        known = values[~np.isnan(values)]
        return (
            replace(shown, stretch=tuple(np.quantile(known, SHARES[self.stretch]).tolist()), logarithmic=False)
            if len(known)
            else shown
        )


class AppearanceBar(QWidget):
    changed = Signal()

    def __init__(self, *more: QWidget) -> None:
        super().__init__()
        self._colours, self._stretch = (
            Choice(tr("Colours"), COLOURS, width=11, key="colours"),
            Choice(tr("Stretch"), STRETCHES, width=11, key="stretch"),
        )
        self._hillshade = named(QCheckBox(tr("Hillshade")), tr("Hillshade"), key="hillshade")
        for signal in (self._colours.chosen, self._stretch.chosen, self._hillshade.clicked):
            signal.connect(lambda *_: self.changed.emit())
        row(self._colours, self._stretch, self._hillshade, *more, None, into=self)

    @property
    def appearance(self) -> Appearance:
        return Appearance(self._colours.value(), self._stretch.value(), self._hillshade.isChecked())

"""How a map is coloured and lit."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from algorithms.messages import message, tr
from algorithms.prospectivity.frontend import Appearance, Grid, Map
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


def stretched(shown: Map, grid: Grid, stretch: str) -> Map:
    if shown.classes or not stretch:
        return shown
    if stretch == "linear":
        return replace(shown, stretch=(), logarithmic=False)
    step = 2 ** (max(grid.shape) // GLANCE).bit_length()
    values = shown.read(slice(0, grid.height, step), slice(0, grid.width, step))
    known = values[~np.isnan(values)]
    if not len(known):
        return shown
    return replace(shown, stretch=tuple(np.quantile(known, SHARES[stretch]).tolist()), logarithmic=False)


class AppearanceBar(QWidget):
    changed = Signal(object)

    def __init__(self, *more: QWidget) -> None:
        super().__init__()
        self._colours, self._stretch = (
            Choice(tr("Colours"), COLOURS, width=11, key="colours"),
            Choice(tr("Stretch"), STRETCHES, width=11, key="stretch"),
        )
        self._hillshade = named(QCheckBox(tr("Hillshade")), tr("Hillshade"), key="hillshade")
        for signal in (self._colours.chosen, self._stretch.chosen, self._hillshade.clicked):
            signal.connect(lambda *_: self.changed.emit(self.appearance))
        row(self._colours, self._stretch, self._hillshade, *more, None, into=self)

    @property
    def appearance(self) -> Appearance:
        return Appearance(
            colours=self._colours.value(), stretch=self._stretch.value(), hillshade=self._hillshade.isChecked()
        )

    def show_appearance(self, appearance: Appearance) -> None:
        self._colours.show_value(appearance.colours)
        self._stretch.show_value(appearance.stretch)
        self._hillshade.setChecked(appearance.hillshade)

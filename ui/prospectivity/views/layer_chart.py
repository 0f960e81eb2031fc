"""One place for a layer's chart: a curve along a continuous layer, or a bar for each class."""

from PySide6.QtWidgets import QStackedWidget

from ui.plots.bars import Bars
from ui.plots.pictures import offer_picture
from ui.plots.plot import Plot


class LayerChart(QStackedWidget):
    def __init__(self, name: str, bar_axis: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.curve, self.bars = Plot(), Bars(name, bar_axis)
        self.addWidget(self.curve)
        self.addWidget(self.bars)
        offer_picture(self)

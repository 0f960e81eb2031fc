"""The one threshold that the map, the curves and the targets share: the top so many percent of the area."""

import math

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from algorithms.messages import tr
from algorithms.prospectivity.frontend import ScoredMap
from ui.widgets.controls import named, row
from ui.widgets.text import Label, Line
from ui.widgets.view import View

STOPS = (*(tenths / 10 for tenths in range(1, 20)), *(halves / 2 for halves in range(4, 20)), *range(10, 51))


class Threshold(QObject):
    """While it is dragged the views follow at once; the study changes when it is let go."""

    moved = Signal(float)
    settled = Signal(float)

    def drag(self, percent: float) -> None:
        self.moved.emit(rounded(percent))

    def settle(self, percent: float) -> None:
        self.moved.emit(rounded(percent))
        self.settled.emit(rounded(percent))


def rounded(percent: float) -> float:
    return float(f"{min(max(percent, 0.1), 100):.2g}")


class ThresholdView(View[ScoredMap]):
    def __init__(self, threshold: Threshold) -> None:
        super().__init__()
        self.threshold = threshold


class ThresholdBar(QWidget):
    def __init__(self, threshold: Threshold) -> None:
        super().__init__()
        self._result: ScoredMap | None = None
        self._threshold = threshold
        self.slider = named(QSlider(Qt.Orientation.Horizontal), tr("Threshold"), key="threshold")
        self.slider.setRange(0, len(STOPS) - 1)
        self.slider.setMinimumWidth(150)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        self.sentence = Line()
        threshold.moved.connect(self._show)
        label = Label(
            tr("Threshold"), "heading", tip=tr("How much of the study area, best first, is taken for targets.")
        )
        row(label, (self.slider, 2), (self.sentence, 3), spacing=12, into=self)
        self.setContentsMargins(8, 2, 4, 0)

    def show_result(self, result: ScoredMap) -> None:
        self._result = result
        if not self.slider.isSliderDown():
            self._show(result.study.targets.top)

    def _slide(self) -> None:
        (self._threshold.drag if self.slider.isSliderDown() else self._threshold.settle)(STOPS[self.slider.value()])

    def _show(self, top: float) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(min(range(len(STOPS)), key=lambda at: abs(math.log(STOPS[at] / top))))
        self.slider.blockSignals(False)
        if self._result and self.isVisibleTo(self.window()):
            self.sentence.setText(self._result.success_text(top))

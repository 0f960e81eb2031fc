"""The mouse on a plot, in the plot's own coordinates."""

import time

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

LEFT = Qt.MouseButton.LeftButton


def pixel(plot, x, y):
    return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))


def click_at(user, plot, x, y):
    QTest.mouseClick(plot.viewport(), LEFT, pos=pixel(plot, x, y))
    user.settle()


def drag(user, plot, start, end, release=True):
    first, last = pixel(plot, *start), pixel(plot, *end)
    for act, place in ((None, first), (QTest.mousePress, first), (None, (first + last) / 2), (None, last)):
        # pyqtgraph drops moves that come faster than a hundred a second.
        time.sleep(0.015)
        act(plot.viewport(), LEFT, pos=place) if act else QTest.mouseMove(plot.viewport(), place)
    if release:
        QTest.mouseRelease(plot.viewport(), LEFT, pos=last)
    user.settle()

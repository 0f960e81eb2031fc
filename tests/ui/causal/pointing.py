"""The mouse on the network's canvas."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def canvas_of(user):
    return user.bench.network_view.editor.canvas


def title_of(canvas, name):
    node = canvas.picture.nodes[name]
    return canvas.mapFromScene(node.pos() + QPointF(0, node.box.top() + 10))


def move_held(widget, place):
    event = QMouseEvent(QEvent.Type.MouseMove, place, widget.mapToGlobal(place), Qt.MouseButton.NoButton, LEFT, NO_KEY)
    QApplication.sendEvent(widget, event)


def drag(user, widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start)
    for place in ((start + end) / 2, end):
        # pyqtgraph drops moves that come within 10 ms of each other.
        QTest.qSleep(15)
        move_held(widget, place)
    QTest.mouseRelease(widget, LEFT, pos=end)
    user.settle()


def place_of(band, name):
    item = band.item(band.names.index(name))
    band.scrollToItem(item)
    return band.visualItemRect(item).center()


def drag_columns(user, band, names, goal):
    """Select columns in a band of the Time view, and drag them to another."""
    for at, name in enumerate(names):
        keys = Qt.KeyboardModifier.ControlModifier if at else NO_KEY
        QTest.mouseClick(band.viewport(), LEFT, keys, place_of(band, name))
    end = band.viewport().mapFromGlobal(goal.mapToGlobal(goal.rect().center()))
    drag(user, band.viewport(), place_of(band, names[-1]), end)


def draw_arc(user, tail, head):
    canvas = canvas_of(user)
    node = canvas.picture.nodes[tail]
    drag(user, canvas.viewport(), canvas.mapFromScene(node.pos() + node.handle), title_of(canvas, head))


def click(user, place, modifier=NO_KEY):
    QTest.mouseClick(canvas_of(user).viewport(), LEFT, modifier, place)
    user.settle()


def click_state(user, name, state, modifier=NO_KEY):
    canvas = canvas_of(user)
    node = canvas.picture.nodes[name]
    click(user, canvas.mapFromScene(node.pos() + node.state_rect(node.states.index(state)).center()), modifier)


def click_arc(user, arc):
    """Somewhere along it that no node covers and no other arc crosses."""
    canvas = canvas_of(user)
    for point in canvas.picture.arcs[arc].points[3:-3]:
        place = canvas.mapFromScene(QPointF(*point))
        if not canvas.picture.node_at(at := canvas.mapToScene(place)) and canvas.picture.arc_at(at, 20) == arc:
            return click(user, place)
    raise AssertionError(f"{arc} is hidden")


def row_of(table, column, value):
    return table.frame[column].tolist().index(value)


def type_in_cell(user, table, row, column, text):
    user.focus(table)
    user.click_cell(table, row, column, double=True)
    user.type(table.indexWidget(table.currentIndex()), text, Qt.Key.Key_Return)

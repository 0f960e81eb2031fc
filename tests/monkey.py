"""Seeded random use of the window. For a long run: `python -m tests.monkey 5000 [SEED]`."""

import ctypes
import gc
import os
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QScrollArea,
    QScrollBar,
    QTabBar,
)

from algorithms.cache import forget_stages
from algorithms.study import METHODS
from desktop_app.application import application
from tests.driving import LEFT, User
from ui.widgets.view import View

TEXTS = ("", "0", "1", "2", "3", "0.5", "5", "-1", "4000", "2,5", "abc", "<b>岩&", "Na / K", "1e9")
KEYS = ("Up", "Down", "Left", "Right", "Home", "End", "Del", "Space", "Return", "Esc", "Ctrl+C")
LONGEST_WAIT_SECONDS = 3
HEAP_FIELDS = (
    "arena",
    "ordblks",
    "smblks",
    "hblks",
    "hblkhd",
    "usmblks",
    "fsmblks",
    "uordblks",
    "fordblks",
    "keepcost",
)


class Monkey:
    def __init__(self, user, folder, seed):
        self.user, self.project, self.dice = user, Path(folder, "monkey.footwall"), random.Random(seed)
        self.log = []
        # A button's menu runs an event loop of its own, which only a timer can end.
        self._menu_timer = QTimer(interval=20)
        self._menu_timer.timeout.connect(self._leave_menu)
        self._weights = {
            self.click: 16,
            self.choose: 14,
            self.type: 10,
            self.point: 16,
            self.draw_round: 3,
            self.slide: 5,
            self.turn_tab: 14,
            self.undo: 8,
            self.redo: 4,
            self.cancel: 2,
            self.wait_and_check: 12,
            self.load_example: 2.5,
            self.close_study: 0.3,
            self.save: 0.7,
            self.reopen: 0.5,
            self.reload: 0.5,
            self.report: 1.5,
            self.retheme: 0.2,
            self.restart: 0.3,
        }

    def run(self, count):
        self._menu_timer.start()
        for _ in range(count):
            self.step()
        self.wait_and_check()
        self._menu_timer.stop()

    def step(self):
        dialog = self.user.dialog
        if dialog and (isinstance(dialog, QFileDialog) or self.dice.random() < 0.25):
            act = self.dismiss
        elif dialog:
            act = self.dice.choice([self.click, self.choose, self.type, self.point, self.wait_and_check])
        elif self.user.window.page.method not in self.user.window.workspace.studies and self.dice.random() < 0.6:
            act = self.load_example
        else:
            (act,) = self.dice.choices(list(self._weights), list(self._weights.values()))
        self.log.append(act.__name__)
        act()
        QApplication.processEvents()

    def _any(self, kind, but=()):
        top = self.user.dialog or self.user.window
        found = [w for w in top.findChildren(kind) if w.isVisible() and w.isEnabled() and not isinstance(w, but)]
        if not found:
            return None
        widget = self.dice.choice(found)
        self.log[-1] += f" {widget.accessibleName() or getattr(widget, 'text', lambda: type(widget).__name__)()}"
        return widget

    def _place(self, widget):
        return QPoint(self.dice.randrange(1, max(2, widget.width())), self.dice.randrange(1, max(2, widget.height())))

    def _leave_menu(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu) and menu.actions():
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(self.dice.choice(menu.actions())).center())
            menu.close()

    def _press(self, keys):
        self.user.focus(self.user.window)
        QTest.keySequence(self.user.window, QKeySequence(keys))

    def click(self):
        if button := self._any(QAbstractButton):
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def choose(self):
        if box := self._any(QComboBox):
            for _ in range(self.dice.randint(1, 3)):
                QTest.keyClick(box, self.dice.choice([Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up]))

    def type(self):
        if line := self._any(QLineEdit):
            line.selectAll()
            QTest.keyClick(line, Qt.Key.Key_Delete)
            self.user.keys(line, text := self.dice.choice(TEXTS))
            self.log[-1] += f" {text!r}"
            # A list of completions takes the keys while it is open.
            QTest.keyClick(QApplication.activePopupWidget() or line, Qt.Key.Key_Return)

    def point(self):
        if area := self._any(QAbstractScrollArea):
            surface, how = area.viewport(), self.dice.random()
            start, end = self._place(surface), self._place(surface)
            if how < 0.3:
                QTest.mousePress(surface, LEFT, pos=start)
                QTest.mouseMove(surface, end)
                QTest.mouseRelease(surface, LEFT, pos=end)
                return
            QTest.mouseClick(surface, LEFT, pos=start)
            if how < 0.45:
                QTest.mouseDClick(surface, LEFT, pos=start)
            elif how < 0.7:
                QTest.keySequence(area, QKeySequence(self.dice.choice(KEYS)))

    def draw_round(self):
        """A drag through several places, which is a lasso on a chart and an edited pick on a gas log."""
        if area := self._any(QAbstractScrollArea, but=(QAbstractItemView, QScrollArea)):
            surface = area.viewport()
            places = [self._place(surface) for _ in range(5)]
            QTest.mousePress(surface, LEFT, pos=places[0])
            for place in places[1:]:
                QTest.mouseMove(surface, place)
            QTest.mouseRelease(surface, LEFT, pos=places[-1])

    def slide(self):
        if slider := self._any(QAbstractSlider, but=QScrollBar):
            QTest.keySequence(
                slider, QKeySequence(self.dice.choice(["Left", "Right", "PgUp", "PgDown", "Home", "End"]))
            )

    def turn_tab(self):
        if bar := self._any(QTabBar):
            QTest.mouseClick(bar, LEFT, pos=bar.tabRect(self.dice.randrange(bar.count())).center())

    def undo(self):
        self._press("Ctrl+Z")

    def redo(self):
        self._press("Ctrl+Y")

    def cancel(self):
        self._press("Ctrl+.")

    def close_study(self):
        self._press("Ctrl+W")

    def reload(self):
        self._press("F5")

    def report(self):
        self._press("Ctrl+R")
        if self.user.dialog:
            for _ in range(self.dice.randint(1, 4)):
                self.dice.choice([self.click, self.choose, self.type, self.point])()
                if not self.user.dialog or isinstance(self.user.dialog, QFileDialog):
                    break

    def dismiss(self):
        self.user.dialog.reject()

    def retheme(self):
        self.user.window.show_theme(self.dice.random() < 0.5)

    def load_example(self):
        method = self.dice.choice([self.user.window.page.method, *METHODS])
        self.user.window.open_example(
            method, self.dice.choice(self.user.window.pages[method].introduction.examples).key
        )
        if self.dice.random() < 0.7:
            self.wait_and_check()

    def save(self):
        self.user.window.document.path = self.project
        self._press("Ctrl+S")

    def reopen(self):
        self.user.window.open_paths([self.project])

    def restart(self):
        """Close the window, whatever it is doing."""
        self.user.leave()
        self.user.__init__()

    def wait_and_check(self):
        workspace, deadline = self.user.window.workspace, time.monotonic() + LONGEST_WAIT_SECONDS
        self.user.wait_until(lambda: not workspace.runner.jobs() or time.monotonic() > deadline)
        workspace.runner.cancel()
        self.user.settle()
        for page in self.user.window.pages.values():
            if page.method not in workspace.studies:
                assert page.currentWidget() is page.welcome
                continue
            bench = page.workbench
            assert page.currentWidget() is bench
            if bench.banner.shows_result:
                assert bench.is_current, "an outdated result is on show with nothing to say so"
                assert bench.banner.answer.text() == bench.result.answer
                for view in bench.findChildren(View):
                    outdated = isinstance(view.subject, type(bench.result)) and view.subject is not bench.result
                    assert not (outdated and view.isVisible()), f"{type(view).__name__} is stale"


def megabytes_held():
    """The C heap in use (glibc). The resident size would also count each page of a library as it is first touched."""

    class Heap(ctypes.Structure):
        _fields_ = [(name, ctypes.c_size_t) for name in HEAP_FIELDS]

    measure = ctypes.CDLL(None).mallinfo2
    measure.restype = Heap
    heap = measure()
    return (heap.uordblks + heap.hblkhd) / 1e6


def main(count, seed=0):
    failures = []

    def record(kind, error, trace):
        failures.append(error)
        print("After", monkey.log[-4:], "".join(traceback.format_exception(error)[-7:]), sep="\n")

    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOOTWALL_HOME"] = folder
        application(off_screen=True)
        monkey, sys.excepthook = Monkey(User(), folder, seed), record
        for done in range(500, count + 1, 500):
            monkey.run(500)
            # Rounds compare in an empty window, and without the stage cache, which is bounded and fills by design.
            monkey.restart()
            for _ in range(3):
                forget_stages()
                gc.collect()
                monkey.user.settle()
            held = f"{megabytes_held():.0f} MB, {sys.getallocatedblocks():,} Python blocks"
            print(f"{done} actions: {held}, {len(QApplication.allWidgets())} widgets", flush=True)
        monkey.user.leave()
    print(f"{len(failures)} exceptions")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

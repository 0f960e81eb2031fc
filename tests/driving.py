"""Working the real window with clicks and keys."""

import json
import time

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QScrollArea,
    QWidget,
)

from algorithms.cache import forget_stages
from algorithms.study import METHODS
from desktop_app.window import MainWindow

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self):
        self.window = MainWindow()
        self.window.resize(1366, 740)
        self.window.show()
        self.focus(self.window)

    @property
    def bench(self):
        return self.window.page.workbench

    @property
    def refusal(self):
        return self.window.refusal_bar.message.text()

    @property
    def dialog(self):
        """The dialog on top, or None."""
        shown = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return QApplication.activeModalWidget() or (shown[-1] if shown else None)

    def wait_until(self, condition, seconds=180):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "gave up waiting"
            QApplication.processEvents()
            # QTest.qWait keeps the interpreter lock, which would starve the workers.
            time.sleep(0.002)

    def settle(self):
        """Wait until no job is running."""
        for _ in range(3):
            QApplication.processEvents()
            self.wait_until(lambda: not self.window.workspace.runner.jobs())
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def focus(self, widget):
        self.wait_until(lambda: not QApplication.activePopupWidget(), 5)
        # With no window manager, nothing hands the focus back when a menu or a dialog closes.
        handle, deadline = widget.window().windowHandle(), time.monotonic() + 0.5
        if QApplication.focusWindow() is not handle or not widget.isActiveWindow():
            widget.activateWindow()
            self.wait_until(lambda: QApplication.focusWindow() is handle or time.monotonic() > deadline)
        widget.setFocus()

    def find(self, key, kind=QWidget, within=None):
        """The visible widget with this id, in the top dialog or else the window."""
        for widget in (within or self.dialog or self.window).findChildren(kind, key):
            if widget.isVisible():
                self._scroll_to(widget)
                return widget
        raise AssertionError(f"nothing visible has the id {key!r}")

    def click(self, name, within=None, wait=True):
        button = self.find(name, QAbstractButton, within) if isinstance(name, str) else name
        assert button.isEnabled(), f"{name} is disabled"
        QTest.mouseClick(button, LEFT, pos=QPoint(min(8, button.width() // 2), button.height() // 2))
        if wait:
            self.settle()

    def keys(self, widget, text):
        """QTest.keyClicks aborts on anything but ASCII."""
        for character in text:
            QApplication.sendEvent(
                widget, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character)
            )

    def type(self, name, text, finish=Qt.Key.Key_Tab):
        line = self.find(name, QLineEdit) if isinstance(name, str) else name
        self.focus(line)
        QTest.keySequence(line, QKeySequence.StandardKey.SelectAll)
        QTest.keyClick(line, Qt.Key.Key_Delete)
        self.keys(line, str(text))
        QTest.keyClick(line, finish)
        self.settle()

    def choose(self, name, option):
        box = self.find(name, QComboBox) if isinstance(name, str) else name
        wanted = box.findText(option)
        assert wanted >= 0, f"{option!r} is not among {[box.itemText(at) for at in range(box.count())]}"
        QTest.keyClick(box, Qt.Key.Key_F4)
        QTest.keyClick(box.view(), Qt.Key.Key_Home)
        for _ in range(wanted):
            QTest.keyClick(box.view(), Qt.Key.Key_Down)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def press(self, keys, widget=None):
        target = widget or self.dialog or self.window
        self.focus(target)
        QTest.keySequence(target, QKeySequence(keys))
        self.settle()

    def click_cell(self, table, row, column, double=False):
        """`row` and `column` as shown. A check box is at the left of its cell."""
        index = table.model().index(row, column)
        self.focus(table)
        table.scrollTo(index)
        cell = table.visualRect(index)
        place = QPoint(cell.left() + 10, cell.center().y())
        QTest.mouseClick(table.viewport(), LEFT, pos=place)
        if double:
            QTest.mouseDClick(table.viewport(), LEFT, pos=place)
        self.settle()

    def pick(self, *keys):
        """Choose from the open menu, or else through the menu bar: pick("file", "save")."""
        for key in keys:
            menu = QApplication.activePopupWidget() or self.window.menuBar()
            chosen = next(entry for entry in menu.actions() if entry.objectName() == key)
            assert chosen.isEnabled(), f"{key} is disabled"
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(chosen).center())
            if chosen.menu():
                self.wait_until(chosen.menu().isVisible, 5)
        self.settle()

    def drop_down(self, name, key):
        """Choose from a button's menu, whose own event loop runs until the choice is made."""

        def choose():
            menu = QApplication.activePopupWidget()
            chosen = next(entry for entry in menu.actions() if entry.objectName() == key)
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(chosen).center())

        timer = QTimer(interval=10)
        timer.timeout.connect(lambda: QApplication.activePopupWidget() and (timer.stop(), choose()))
        timer.start()
        self.click(name, wait=False)
        self.wait_until(lambda: not timer.isActive(), 5)
        self.settle()

    def give_files(self, *paths):
        """Answer the open file dialog. Several files must share a folder."""
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        line = dialog.findChild(QLineEdit, "fileNameEdit")
        if len(paths) > 1:
            dialog.setDirectory(str(paths[0].parent))
        line.setText(" ".join(f'"{path.name}"' for path in paths) if len(paths) > 1 else str(paths[0]))
        agreeing = QTimer(interval=10)
        agreeing.timeout.connect(self._agree_to_replace)
        agreeing.start()
        QTest.keyClick(line, Qt.Key.Key_Return)
        agreeing.stop()
        self.settle()

    def _agree_to_replace(self):
        """The file dialog asks in an event loop of its own."""
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            QTest.mouseClick(box.button(QMessageBox.StandardButton.Yes) or box.buttons()[0], LEFT)

    def switch_to(self, method):
        self._click_tab(self.window.switcher, METHODS.index(method))

    def view(self, key):
        tabs = self.bench.tabs
        self._click_tab(tabs.tabBar(), [tabs.widget(at).objectName() for at in range(tabs.count())].index(key))

    def open_example(self, method, key):
        self.switch_to(method)
        self.click(f"example {key}")
        return self.bench

    def open_data(self, method, *paths):
        """Open files from an empty workbench, accepting the import preview as it stands."""
        self.switch_to(method)
        self.click("open data")
        self.give_files(*paths)
        self.accept_import()
        return self.bench

    def accept_import(self):
        if self.dialog and self.dialog.objectName() == "import":
            self.click("go ahead")

    def screenshot(self, path):
        self.settle()
        (self.dialog or self.window).grab().save(str(path))

    def save_and_reopen(self, path):
        """Save, and give the answers and the study of the workbench on show as a new window finds them."""
        self.press("Ctrl+S")
        self.give_files(path)
        forget_stages()
        other = User()
        try:
            other.press("Ctrl+O")
            other.give_files(path)
            other.switch_to(self.window.page.method)
            return other.findings()
        finally:
            other.leave()

    def findings(self):
        """To ten digits: the last bit of a sum depends on the order in which it is added up."""
        bench = self.bench
        figures = json.loads(json.dumps(bench.result.summary()), parse_float=lambda text: f"{float(text):.10g}")
        return bench.study, bench.banner.answer.text(), json.dumps(figures)

    def leave(self):
        while self.dialog:
            self.dialog.reject()
        self.window.workspace.undo_stack.setClean()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _click_tab(self, bar, position):
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(position).center())
        self.settle()

    def _scroll_to(self, widget):
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)

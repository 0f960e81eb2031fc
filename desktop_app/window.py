"""The main window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabBar

from algorithms.study import METHODS
from desktop_app.application import application
from desktop_app.status_bar import StatusBar
from ui.controls import column, named
from ui.page import Page
from ui.refusal_bar import RefusalBar
from ui.theme import apply_theme, icon
from ui.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Footwall")
        self.workspace = Workspace(self)
        self.pages = {name: Page(name, self.workspace) for name in METHODS}
        self.switcher = named(QTabBar(drawBase=False), "Workbenches", style="workbenches")
        self._stack = QStackedWidget()
        for name, page in self.pages.items():
            self.switcher.addTab(icon(name), page.introduction.title)
            self._stack.addWidget(page)
        self.switcher.currentChanged.connect(self._stack.setCurrentIndex)
        self.refusal_bar = RefusalBar()
        self.workspace.refused.connect(self.refusal_bar.say)
        self.workspace.changed.connect(self.refusal_bar.dismiss)
        self.setCentralWidget(column(self.refusal_bar, (self._stack, 1), spacing=0))
        self.setStatusBar(StatusBar(self.workspace))
        self.addToolBar("Workbenches").addWidget(self.switcher)
        menu = self.menuBar().addMenu("&Edit")
        undo, redo = (
            self.workspace.undo_stack.createUndoAction(self),
            self.workspace.undo_stack.createRedoAction(self),
        )
        undo.setShortcuts(QKeySequence.StandardKey.Undo)
        redo.setShortcuts(QKeySequence.StandardKey.Redo)
        menu.addActions([undo, redo])
        self.resize(1366, 740)

    @property
    def page(self) -> Page:
        return self.pages[METHODS[self.switcher.currentIndex()]]

    def begin(self, paths: Sequence[Path]) -> None:
        if paths:
            self.page.open_files(paths)

    def show_theme(self, dark: bool) -> None:
        apply_theme(application(), dark)
        for page in self.pages.values():
            if page.workbench:
                page.workbench.restyle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.runner.shut_down()

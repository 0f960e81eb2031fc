"""The main window's menus and tool bar."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from ui.controls import action
from ui.files import preferences
from ui.text import no_mnemonic
from ui.theme import icon

if TYPE_CHECKING:
    from desktop_app.window import MainWindow

Key = QKeySequence.StandardKey
THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        document, workspace, add = window.document, window.workspace, partial(action, window)
        self._open_data = add("Open &data…", lambda: window.page.ask_for_data(), picture="open", keys="Ctrl+D")
        self._save = add("&Save", document.save, picture="save", keys=Key.Save)
        self._save_as = add("Save &as…", document.save_as, keys="Ctrl+Shift+S")
        self._reload = add("Re&load data", window.reload_data, picture="reload", keys="F5")
        self._report = add("&Report…", window.export_report, picture="report", keys="Ctrl+R")
        self._clear = add("&Close this study", window.close_study, keys="Ctrl+W")
        self._undo, self._redo = (
            workspace.undo_stack.createUndoAction(window),
            workspace.undo_stack.createRedoAction(window),
        )
        self._undo.setShortcuts(Key.Undo)
        self._redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._undo.setIcon(icon("undo"))
        self._redo.setIcon(icon("redo"))
        self._recent = QMenu("Open r&ecent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        self._fill_file(window.menuBar().addMenu("&File"))
        edit = window.menuBar().addMenu("&Edit")
        edit.addActions([self._undo, self._redo])
        edit.addSeparator()
        edit.addAction(add("&Cancel running work", workspace.runner.cancel, keys="Ctrl+."))
        self._fill_view(window.menuBar().addMenu("&View"))
        window.menuBar().addMenu("&Help").addActions(
            [add("&Manual", window.show_manual, keys="F1"), add("&About", window.show_about)]
        )
        self._fill_tool_bar()
        workspace.changed.connect(self._enable)
        window.switcher.currentChanged.connect(self._enable)
        self._enable()

    def _fill_file(self, menu: QMenu) -> None:
        window, add = self._window, partial(action, self._window)
        menu.addAction(add("&New project", window.document.new, keys=Key.New))
        menu.addAction(add("&Open project…", window.document.ask_to_open, keys=Key.Open))
        menu.addMenu(self._recent)
        menu.addActions([self._save, self._save_as])
        menu.addSeparator()
        paste = add("&Paste table", lambda: window.page.paste(), picture="paste", keys="Ctrl+Shift+V")
        menu.addActions([self._open_data, paste])
        examples = menu.addMenu("Open e&xample")
        for name, page in window.pages.items():
            for example in page.introduction.examples:
                examples.addAction(add(example.title, partial(window.open_example, name, example.key), picture=name))
        menu.addActions([self._reload, self._clear])
        menu.addSeparator()
        menu.addActions([self._report, add("&Quit", window.close, keys="Ctrl+Q")])

    def _fill_view(self, menu: QMenu) -> None:
        window = self._window
        for number, (name, page) in enumerate(window.pages.items(), start=1):
            menu.addAction(
                action(window, page.introduction.title, partial(window.switch_to, name), keys=f"Ctrl+{number}")
            )
        menu.addSeparator()
        menu.addAction(action(window, "&Next view", lambda: window.page.turn_view(1), keys="Ctrl+PgDown"))
        menu.addAction(action(window, "&Previous view", lambda: window.page.turn_view(-1), keys="Ctrl+PgUp"))
        menu.addSeparator()
        group = QActionGroup(menu)
        for theme, words in THEMES.items():
            choice = group.addAction(action(window, words, partial(window.choose_theme, theme)))
            choice.setCheckable(True)
            choice.setChecked(theme == preferences().value("theme", "system"))
            menu.addAction(choice)

    def _fill_tool_bar(self) -> None:
        bar = self._window.addToolBar("Main")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.toggleViewAction().setVisible(False)
        bar.addWidget(self._window.switcher)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        bar.addActions([self._undo, self._redo])
        bar.addSeparator()
        for entry in (self._open_data, self._reload, self._save, self._report):
            bar.addAction(entry)
            if isinstance(tool := bar.widgetForAction(entry), QToolButton):
                entry.setIconText(entry.text().replace("&", "").removesuffix("…"))
                entry.setToolTip(f"{entry.iconText()} ({entry.shortcut().toString()})")
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _list_recent(self) -> None:
        self._recent.clear()
        document = self._window.document
        for path in document.recent():
            self._recent.addAction(action(self._recent, no_mnemonic(str(path)), partial(document.open, path)))
        if not self._recent.actions():
            self._recent.addAction("Nothing yet").setEnabled(False)

    def _enable(self) -> None:
        studies = self._window.workspace.studies
        for entry in (self._reload, self._report, self._clear):
            entry.setEnabled(self._window.page.method in studies)
        for entry in (self._save, self._save_as):
            entry.setEnabled(bool(studies))

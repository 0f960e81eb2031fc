"""The main window's menus and tool bar."""

import re
from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from algorithms.messages import message, tr
from desktop_app import language
from desktop_app.shell.base_window import BaseWindow
from ui.widgets.controls import action
from ui.widgets.text import no_mnemonic
from ui.widgets.theme import icon
from ui.work.files import preferences

Key = QKeySequence.StandardKey
THEMES = {"system": message("Follow the &system"), "light": message("&Light"), "dark": message("&Dark")}


class Menus(QObject):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window)
        self._window = window
        document, workspace, add = window.document, window.workspace, partial(action, window)
        self._open_data = add(
            tr("Open &data…"), lambda: window.page.ask_for_data(), picture="open", keys="Ctrl+D", key="open data"
        )
        self._save = add(tr("&Save"), document.save, picture="save", keys=Key.Save, key="save")
        self._save_as = add(tr("Save &as…"), document.save_as, keys="Ctrl+Shift+S", key="save as")
        self._reload = add(tr("Re&load data"), window.reload_data, picture="reload", keys="F5", key="reload data")
        self._report = add(tr("&Report…"), window.ask_about_report, picture="report", keys="Ctrl+R", key="report")
        self._clear = add(tr("&Close this study"), window.close_study, keys="Ctrl+W", key="close this study")
        self._undo, self._redo = (
            workspace.undo_stack.createUndoAction(window, tr("Undo")),
            workspace.undo_stack.createRedoAction(window, tr("Redo")),
        )
        self._undo.setShortcuts(Key.Undo)
        self._redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._undo.setIcon(icon("undo"))
        self._redo.setIcon(icon("redo"))
        self._recent = QMenu(tr("Open r&ecent"), window)
        self._recent.menuAction().setObjectName("open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        self._fill_file(self._menu("file", tr("&File")))
        edit = self._menu("edit", tr("&Edit"))
        edit.addActions([self._undo, self._redo])
        edit.addSeparator()
        edit.addAction(
            add(tr("&Cancel running work"), workspace.runner.cancel, keys="Ctrl+.", key="cancel running work")
        )
        self._fill_view(self._menu("view", tr("&View")))
        self._menu("help", tr("&Help")).addActions(
            [
                add(tr("&Manual"), window.show_manual, keys="F1", key="manual"),
                add(tr("&About"), window.show_about, key="about"),
            ]
        )
        self._fill_tool_bar()
        workspace.changed.connect(self._enable)
        window.switcher.currentChanged.connect(self._enable)
        self._enable()

    def _menu(self, key: str, title: str) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        menu.menuAction().setObjectName(key)
        return menu

    def _fill_file(self, menu: QMenu) -> None:
        window, add = self._window, partial(action, self._window)
        menu.addAction(add(tr("&New project"), window.document.new, keys=Key.New, key="new project"))
        menu.addAction(add(tr("&Open project…"), window.document.ask_to_open, keys=Key.Open, key="open project"))
        menu.addMenu(self._recent)
        menu.addActions([self._save, self._save_as])
        menu.addSeparator()
        paste = add(
            tr("&Paste table"), lambda: window.page.paste(), picture="paste", keys="Ctrl+Shift+V", key="paste table"
        )
        menu.addActions([self._open_data, paste])
        examples = menu.addMenu(tr("Open e&xample"))
        for name, page in window.pages.items():
            for example in page.introduction.examples:
                examples.addAction(add(example.title, partial(window.open_example, name, example.key), picture=name))
        menu.addActions([self._reload, self._clear])
        menu.addSeparator()
        menu.addActions([self._report, add(tr("&Quit"), window.close, keys="Ctrl+Q", key="quit")])

    def _fill_view(self, menu: QMenu) -> None:
        window = self._window
        for number, (name, page) in enumerate(window.pages.items(), start=1):
            menu.addAction(
                action(window, page.introduction.title, partial(window.switch_to, name), keys=f"Ctrl+{number}")
            )
        menu.addSeparator()
        menu.addAction(
            action(window, tr("&Next view"), lambda: window.page.turn_view(1), keys="Ctrl+PgDown", key="next view")
        )
        menu.addAction(
            action(
                window, tr("&Previous view"), lambda: window.page.turn_view(-1), keys="Ctrl+PgUp", key="previous view"
            )
        )
        menu.addSeparator()
        group = QActionGroup(menu)
        for theme, words in THEMES.items():
            choice = group.addAction(action(window, words, partial(window.choose_theme, theme), key=theme))
            choice.setCheckable(True)
            choice.setChecked(theme == preferences().value("theme", "system"))
            menu.addAction(choice)
        menu.addSeparator()
        group = QActionGroup(menu)
        for code, name in language.LANGUAGES.items():
            choice = group.addAction(action(window, name, partial(window.choose_language, code), key=code))
            choice.setCheckable(True)
            choice.setChecked(code == language.current)
            menu.addAction(choice)

    def _fill_tool_bar(self) -> None:
        bar = self._window.addToolBar(tr("Main"))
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
                entry.setIconText(re.sub(r"\(&.\)|&|…", "", entry.text()))
                entry.setToolTip(f"{entry.iconText()} ({entry.shortcut().toString()})")
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _list_recent(self) -> None:
        self._recent.clear()
        document = self._window.document
        for path in document.recent():
            self._recent.addAction(
                action(self._recent, no_mnemonic(str(path)), partial(document.open, path), key=str(path))
            )
        if not self._recent.actions():
            self._recent.addAction(tr("Nothing yet")).setEnabled(False)

    def _enable(self) -> None:
        studies = self._window.workspace.studies
        for entry in (self._reload, self._report, self._clear):
            entry.setEnabled(self._window.page.method in studies)
        for entry in (self._save, self._save_as):
            entry.setEnabled(bool(studies))

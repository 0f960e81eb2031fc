"""The main window's pages and commands, which its menus call."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget, QTabBar

from algorithms import __version__
from algorithms.messages import tr
from algorithms.study import METHODS
from desktop_app import language
from desktop_app.application import application
from desktop_app.shell.document import ENDING, Document
from desktop_app.shell.manual import Manual
from desktop_app.shell.status_bar import StatusBar
from desktop_app.shell.warm_up import WarmUp
from ui.shell.page import Page
from ui.shell.refusal_bar import RefusalBar
from ui.widgets.controls import Option, column, named
from ui.widgets.questions import ask, nothing
from ui.widgets.theme import apply_theme, colours, icon
from ui.work.files import export, preferences
from ui.work.workspace import Workspace

FRAME = QSize(16, 40)
"""Room for the title bar and the borders, which the size of a window leaves out."""


class BaseWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._follow_theme()
        self.workspace = Workspace(self)
        self.document = Document(self, self.workspace)
        self.pages = {name: Page(name, self.workspace) for name in METHODS}
        self.switcher = named(QTabBar(drawBase=False), tr("Workbenches"), key="workbenches")
        self.refusal_bar = RefusalBar()
        self.manual: Manual | None = None
        self._may_close = False
        stack = QStackedWidget()
        for name, page in self.pages.items():
            self.switcher.addTab(icon(name), str(page.introduction.title))
            stack.addWidget(page)
        self.setCentralWidget(column(self.refusal_bar, (stack, 1), spacing=0))
        self.setStatusBar(StatusBar(self.workspace))
        self.setAcceptDrops(True)

        self.switcher.currentChanged.connect(stack.setCurrentIndex)
        self.workspace.refused.connect(self.refusal_bar.say)
        self.workspace.changed.connect(self.refusal_bar.dismiss)
        self.workspace.stepped.connect(self.switch_to)
        self.workspace.undo_stack.cleanChanged.connect(self._show_title)
        self.document.renamed.connect(self._show_title)
        self.document.opened.connect(self._show_project)
        application().styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._show_title()
        self.resize((self.screen().availableSize() - FRAME).boundedTo(QSize(1500, 900)))
        self.restoreGeometry(cast(QByteArray, preferences().value("geometry", QByteArray())))
        self.switch_to(str(preferences().value("workbench", METHODS[0])))

    @property
    def page(self) -> Page:
        return self.pages[METHODS[self.switcher.currentIndex()]]

    def begin_soon(self, paths: Sequence[Path]) -> None:
        QTimer.singleShot(0, self, lambda: self.begin(paths))

    def begin(self, paths: Sequence[Path]) -> None:
        """What can wait until the window is on screen."""
        self.warm_up = WarmUp(self.workspace, sorted(self.pages.values(), key=lambda page: page is not self.page))
        self.open_paths(paths)
        self.document.offer_recovery()

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths and paths[0].suffix.lower() == ENDING:
            self.document.open(paths[0])
        elif paths:
            self.page.open_files(paths)

    def switch_to(self, method: str) -> None:
        if method in METHODS:
            self.switcher.setCurrentIndex(METHODS.index(method))

    def open_example(self, method: str, key: str) -> None:
        self.switch_to(method)
        self.page.open_example(key)

    def close_study(self) -> None:
        self.workspace.edit(self.page.method, tr("Close study"), None)

    def reload_data(self) -> None:
        from ui.work.relinking import reload_data

        reload_data(self, self.workspace, self.page.method)

    def ask_about_report(self) -> None:
        from desktop_app.report.dialog import ReportDialog

        method, workbench, document = self.page.method, self.page.workbench, self.document
        if workbench is None or workbench.result is None:
            self.workspace.refused.emit(tr("There is no result to report yet."))
            return
        keep, write = partial(document.edit_report, method), partial(self._export_report, method)
        ReportDialog(self, method, workbench.result, document.report_options(method), keep, write).open()

    def _export_report(self, method: str) -> None:
        from desktop_app.report.child import report_in_child
        from desktop_app.report_options import FORMATS, ReportOptions

        if (study := self.workspace.studies.get(method)) is None:
            return
        options = self.document.reports.get(method) or ReportOptions()
        subject = self.document.name if self.document.path else self.pages[method].introduction.title
        formats = {f".{ending}": FORMATS[ending] for ending in (options.format, *FORMATS)}
        export(
            self,
            options.title or tr("{name} report", name=subject),
            formats,
            lambda path, progress: report_in_child(method, study, path, progress, options),
        )

    def show_manual(self) -> None:
        self.manual = self.manual or Manual(self)
        self.manual.turn_to(f"{self.page.method}.md" if self.page.method in self.workspace.studies else "README.md")
        self.manual.show()
        self.manual.raise_()

    def show_about(self) -> None:
        text = tr(
            "Footwall {version}\n\nThe code is under the MIT licence. The example data keep their own licences and "
            "credits. Footwall never uses the network.",
            version=__version__,
        )
        box = QMessageBox(QMessageBox.Icon.NoIcon, tr("About Footwall"), text, parent=self)
        box.setIconPixmap(icon("footwall").pixmap(64))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def choose_theme(self, theme: str) -> None:
        preferences().setValue("theme", theme)
        self._follow_theme()

    def choose_language(self, code: str) -> None:
        preferences().setValue("language", code)
        language.for_reports = code
        if code != language.current:
            text = tr(
                "Reports are now written in {language}. The window changes when you next open it.",
                language=language.LANGUAGES[code],
            )
            ask(self, tr("Language"), text, [Option("ok", tr("OK"), nothing)])

    def show_theme(self, dark: bool) -> None:
        if dark != colours().dark:
            apply_theme(application(), dark)
            for page in self.findChildren(Page):
                if page.workbench:
                    page.workbench.restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, so that an editor or a canvas gets Escape first.
        if event.key() == Qt.Key.Key_Escape:
            self.refusal_bar.dismiss()
            self.workspace.runner.cancel()
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.is_modified and not self._may_close:
            event.ignore()
            self.document.confirm(self._close_anyway)
            return
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("workbench", self.page.method)
        self.hide()
        self.workspace.runner.shut_down()
        self.document.autosave.close()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _follow_theme(self) -> None:
        theme = preferences().value("theme", "system")
        system_is_dark = application().styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.show_theme(theme == "dark" or (theme == "system" and system_is_dark))

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.name}[*] – Footwall")
        self.setWindowModified(self.document.is_modified)

    def _show_project(self, first_method: str) -> None:
        from ui.work.relinking import ask_for_missing

        if self.page.method not in self.workspace.studies:
            self.switch_to(first_method)
        ask_for_missing(self, self.workspace)

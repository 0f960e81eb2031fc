"""Starting Qt, with the precautions that background threads need."""

import gc
import sys
from pathlib import Path

from algorithms.errors import FootwallError

try:
    from PySide6.QtCore import (
        QEvent,
        QLibraryInfo,
        QLocale,
        QMessageLogContext,
        QTimer,
        QtMsgType,
        QTranslator,
        Signal,
        qInstallMessageHandler,
    )
    from PySide6.QtGui import QFileOpenEvent
    from PySide6.QtWidgets import QApplication
except ImportError as error:
    raise FootwallError(
        "Qt cannot start ({error}). The README lists the system libraries that it needs.", error=error
    ) from None

from desktop_app import language
from ui.widgets.theme import apply_theme, icon

COLLECT_EVERY_MS = 500


class Application(QApplication):
    file_opened = Signal(object)
    """macOS hands a file over by an event, not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def application(off_screen: bool = False) -> QApplication:
    """The one QApplication, made on the first call."""
    if isinstance(app := QApplication.instance(), QApplication):
        return app
    # Elsewhere the native platform needs no screen, and the off-screen one finds no fonts.
    app = Application(["footwall", *(["-platform", "offscreen"] if off_screen and sys.platform == "linux" else [])])
    if app.platformName() == "offscreen":
        qInstallMessageHandler(_print_unless_about_windows)
    app.setApplicationName("Footwall")
    app.setStyle("Fusion")
    app.setWindowIcon(icon("footwall"))
    if language.current == "zh":
        # Qt's own words, in file dialogs and on standard buttons.
        translator = QTranslator(app)
        translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        app.installTranslator(translator)
    font = app.font()
    font.setFamilies(["Segoe UI", ".AppleSystemUIFont", "Inter", "Noto Sans", "Cantarell", font.family()])
    app.setFont(font)
    apply_theme(app, dark=False)
    # Garbage collected in a worker thread would destroy widgets there, so only this thread collects.
    gc.disable()
    collector = QTimer(app, interval=COLLECT_EVERY_MS)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    # Painting takes the interpreter lock back many times a frame, and each time waits this long for a worker.
    sys.setswitchinterval(2e-5)
    return app


def desktop_language() -> str:
    """Finder and the Start menu set no variable for the language, but Qt can ask the desktop."""
    return "zh" if QLocale.system().uiLanguages()[0].startswith("zh") else language.current


def _print_unless_about_windows(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old > 10 else 1 if middle > 5 else 0)

"""Opening the window."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from algorithms.errors import FootwallError
from desktop_app import language


def run_window(paths: Sequence[Path], language_given: bool = False) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise FootwallError(
            "there is no display to open the window on. Reports need none: try `footwall demo --out reports`, "
            "or `python run.py demo --out reports` in a checkout."
        )
    # This comes first, since it says plainly when Qt cannot load.
    from desktop_app.application import Application, application, desktop_language
    from desktop_app.shell.last_resort import install_last_resort
    from desktop_app.window import MainWindow
    from ui.work.files import preferences

    if not language_given:
        chosen = preferences().value("language")
        language.use_language(str(chosen) if chosen in language.LANGUAGES else desktop_language())
    app = application()
    window = MainWindow()
    install_last_resort(window)
    if isinstance(app, Application):
        app.file_opened.connect(lambda path: window.open_paths([path]))
    window.show()
    window.begin_soon(paths)
    return app.exec()

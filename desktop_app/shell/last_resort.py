"""The handler of unexpected errors: it logs them, tells the user, and keeps the window alive."""

import logging
import sys
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from algorithms.folders import own_folder
from algorithms.messages import tr

_log = logging.getLogger("footwall")


class LastResort(QObject):
    _raised = Signal(str, str)

    def __init__(self, window: QWidget, log_path: Path) -> None:
        super().__init__(window)
        self._log_path = log_path
        self._box = QMessageBox(QMessageBox.Icon.Critical, tr("Unexpected error"), "", parent=window)
        self._box.setTextFormat(Qt.TextFormat.PlainText)
        self._box.setModal(False)
        # Queued, since the error may come from another thread or from the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def handle(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        _log.error("Unexpected error", exc_info=(kind, error, trace))
        self._raised.emit(f"{kind.__name__}: {error}"[:400], "".join(traceback.format_exception(error)))

    def _show(self, summary: str, details: str) -> None:
        if not self._box.isVisible():
            self._box.setText(
                tr(
                    "Footwall met an error that it did not expect. Your work is still open and can be "
                    "saved.\n\n{summary}\n\nThe details are in {log_path}.",
                    summary=summary,
                    log_path=self._log_path,
                )
            )
            self._box.setDetailedText(details)
            self._box.show()


def install_last_resort(window: QWidget) -> None:
    path = own_folder("logs") / "footwall.log"
    handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _log.addHandler(handler)
    sys.excepthook = LastResort(window, path).handle

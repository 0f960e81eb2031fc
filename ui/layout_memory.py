"""Remembering where the user has dragged each divider."""

from typing import cast

from PySide6.QtCore import QByteArray, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from ui.files import preferences

PAUSE_MS = 150


def remember_dividers(owner: QWidget) -> None:
    """Restore the dividers that belong to `owner` and have not been seen yet, and store them whenever they move."""
    for number, splitter in enumerate(owner.findChildren(QSplitter)):
        if not splitter.property("remembered"):
            _remember(splitter, f"dividers/{type(owner).__name__}-{number}")


def _remember(splitter: QSplitter, key: str) -> None:
    splitter.setProperty("remembered", True)
    splitter.restoreState(cast(QByteArray, preferences().value(key, QByteArray())))
    # Stored once the drag has paused, since each write goes to the disk.
    pause = QTimer(splitter, singleShot=True, interval=PAUSE_MS)
    pause.timeout.connect(lambda: preferences().setValue(key, splitter.saveState()))
    splitter.splitterMoved.connect(lambda: pause.start())

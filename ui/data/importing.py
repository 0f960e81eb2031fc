"""Bringing a table into the window."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from algorithms.sources import map_sources
from algorithms.tables import TableSource
from ui.workspace import workspace_of


def import_table(parent: QWidget, paths: Sequence[Path], accepted: Callable[[TableSource], object]) -> None:
    """Read files as one table and hand on its source, safely copied."""
    workspace_of(parent).run("Reading", lambda _: map_sources(TableSource.of(*paths), lambda s: s.kept()), accepted)


def paste_table(parent: QWidget, accepted: Callable[[TableSource], object]) -> None:
    """The same for the table on the clipboard."""
    from PySide6.QtGui import QGuiApplication

    accepted(TableSource.of_text(QGuiApplication.clipboard().text()))

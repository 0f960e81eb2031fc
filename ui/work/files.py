"""Asking for files to open and to write."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.io import TABLE_ENDINGS
from algorithms.messages import Text, message, tr
from algorithms.progress import Progress
from ui.work.workspace import workspace_of

TABLE_FILES = message("Tables (*{endings});;All files (*)", endings=" *".join(TABLE_ENDINGS))


def preferences() -> QSettings:
    return QSettings(str(own_folder("settings") / "window.ini"), QSettings.Format.IniFormat)


def ask_to_open(parent: QWidget, title: Text, filters: Text, chosen: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: chosen(_selection(dialog)))
    dialog.open()


def ask_for_folder(parent: QWidget, title: Text, chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, "")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.accepted.connect(lambda: chosen(_selection(dialog)[0]))
    dialog.open()


def ask_to_save(
    parent: QWidget, title: Text, name: str, formats: Mapping[str, Text], chosen: Callable[[Path], object]
) -> None:
    """`formats` maps endings to names, as in {".csv": "CSV"}. A study's input file is never accepted."""
    from algorithms.sources import refuse_overwriting

    endings = {f"{kind} (*{ending})": ending for ending, kind in formats.items()}
    dialog = _dialog(parent, title, ";;".join(endings))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda selected: dialog.setDefaultSuffix(endings[selected]))
    dialog.selectFile(re.sub(r'[<>:"/\\|?*.\x00-\x1f]+', " ", name).strip())
    workspace = workspace_of(parent)

    def accept() -> None:
        path = _selection(dialog)[0]
        try:
            if path.suffix.lower() not in formats:
                # The dialog has not asked about replacing a file of this longer name.
                path = path.with_name(path.name + endings[dialog.selectedNameFilter()])
                if path.exists():
                    raise InputError("'{path}' exists already. Type its whole name to replace it.", path=path)
            refuse_overwriting(path, workspace.studies.values())
            chosen(path)
        except InputError as error:
            workspace.report_failure(error)

    dialog.accepted.connect(accept)
    dialog.open()


def export(parent: QWidget, name: str, formats: Mapping[str, Text], write: Callable[[Path, Progress], object]) -> None:
    """Ask where, then run `write` in the background. It should write through `algorithms.io.atomic.replacing`."""
    workspace = workspace_of(parent)
    if _is_outdated(parent):
        workspace.refused.emit(
            tr("The results are not up to date, so nothing was exported. Let the analysis finish first.")
        )
        return

    def start(path: Path) -> None:
        workspace.run(
            tr("Writing {name}", name=path.name),
            lambda progress: write(path, progress),
            lambda _: workspace.said.emit(tr("Wrote {path}", path=path)),
        )

    ask_to_save(parent, tr("Export {name}", name=name), name, formats, start)


def _is_outdated(widget: QWidget) -> bool:
    holder: QObject | None = widget
    while holder is not None and not hasattr(holder, "shows_outdated"):
        holder = holder.parent()
    return holder is not None and bool(holder.shows_outdated(widget))


def _dialog(parent: QWidget, title: Text, filters: Text) -> QFileDialog:
    dialog = QFileDialog(
        parent.window(), str(title), str(preferences().value("folder", str(Path.home()))), str(filters)
    )
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def _selection(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()]
    preferences().setValue("folder", str(paths[0].parent))
    return paths

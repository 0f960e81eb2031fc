"""Copying and exporting a widget as a picture."""

from pathlib import Path

from PySide6.QtCore import QMarginsF, QPoint, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from algorithms.io.atomic import replacing
from algorithms.messages import Text, message, tr
from ui.widgets.controls import action
from ui.widgets.theme import colours
from ui.work.files import ask_to_save
from ui.work.workspace import workspace_of

PICTURE_FORMATS: dict[str, Text] = {".png": message("PNG image"), ".pdf": "PDF", ".svg": message("SVG drawing")}
SCREEN_DPI = 96


def offer_picture(widget: QWidget) -> None:
    """Give a widget Copy and Export actions. Its accessible name proposes the file's name."""

    def copy() -> None:
        QGuiApplication.clipboard().setImage(picture_of(widget))
        workspace_of(widget).said.emit(tr("Copied the picture"))

    def write(path: Path) -> None:
        write_picture(widget, path)
        workspace_of(widget).said.emit(tr("Wrote {path}", path=path))

    def ask() -> None:
        ask_to_save(widget, tr("Export picture"), widget.accessibleName() or tr("Picture"), PICTURE_FORMATS, write)

    action(widget, tr("Copy picture"), copy, picture="copy", keys=QKeySequence.StandardKey.Copy, local=True)
    action(widget, tr("Export picture…"), ask, picture="export", local=True)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def picture_of(widget: QWidget, scale: float = 2.0) -> QImage:
    image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    # At a fractional scale the last row is only half painted, and would show whatever the memory held.
    image.fill(colours().surface)
    image.setDevicePixelRatio(scale)
    _paint(widget, image)
    image.setDevicePixelRatio(1)
    return image


def write_picture(widget: QWidget, path: Path) -> None:
    with replacing(path) as scratch:
        if path.suffix.lower() == ".pdf":
            pdf = QPdfWriter(str(scratch))
            pdf.setResolution(SCREEN_DPI)
            pdf.setPageSize(QPageSize(QSizeF(widget.size()) / SCREEN_DPI, QPageSize.Unit.Inch))
            pdf.setPageMargins(QMarginsF())
            _paint(widget, pdf)
            del pdf
        elif path.suffix.lower() == ".svg":
            # SVG Tiny, the default, cannot clip.
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            svg.setFileName(str(scratch))
            svg.setResolution(SCREEN_DPI)
            svg.setSize(widget.size())
            svg.setViewBox(widget.rect())
            _paint(widget, svg)
            del svg
        elif not picture_of(widget).save(str(scratch)):
            raise OSError(tr("the image could not be stored"))


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.fillRect(widget.rect(), colours().surface)
        if isinstance(widget, QGraphicsView):
            shown: QRect = widget.viewport().rect()
            widget.render(painter, QRectF(shown), shown)
        else:
            widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

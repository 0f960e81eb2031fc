"""A print-ready map on A4, with its title, legend, scale and the facts a reader needs."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QMarginsF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageLayout, QPageSize, QPaintDevice, QPainter, QPdfWriter

from algorithms.io.atomic import replacing
from algorithms.io.gis.crs import crs_name
from algorithms.phrases import listed
from algorithms.prospectivity import Result, maps_of
from algorithms.prospectivity.grid import distance_text
from ui.prospectivity.map_canvas import MapCanvas
from ui.theme import LIGHT

SHEET_FORMATS = {".pdf": "PDF", ".png": "PNG image"}
A4 = (794, 1123)
"""In the layout's units, of which there are 96 to the inch."""
MARGIN, HEADING, FOOT = 42, 58, 84
DOTS_PER_UNIT = 2.5


def write_sheet(result: Result, key: str, overlays: Collection[str], path: Path) -> None:
    """Runs in the GUI thread. The page lies whichever way fits the study area."""
    wide = result.grid.width > 0.95 * result.grid.height
    width, height = A4[::-1] if wide else A4
    with replacing(path) as scratch:
        if path.suffix.lower() == ".pdf":
            pdf = QPdfWriter(str(scratch))
            pdf.setResolution(round(96 * DOTS_PER_UNIT))
            orientation = QPageLayout.Orientation.Landscape if wide else QPageLayout.Orientation.Portrait
            pdf.setPageLayout(QPageLayout(QPageSize(QPageSize.PageSizeId.A4), orientation, QMarginsF()))
            _paint(pdf, result, key, overlays, width, height)
            del pdf
        else:
            image = QImage(round(width * DOTS_PER_UNIT), round(height * DOTS_PER_UNIT), QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(DOTS_PER_UNIT)
            image.fill(QColor(LIGHT.surface))
            _paint(image, result, key, overlays, width, height)
            image.setDotsPerMeterX(round(96 * DOTS_PER_UNIT / 0.0254))
            image.setDotsPerMeterY(image.dotsPerMeterX())
            if not image.save(str(scratch), None, 80):
                raise OSError("the image could not be stored")


def _paint(device: QPaintDevice, result: Result, key: str, overlays: Collection[str], width: int, height: int) -> None:
    shown, grid, inner = maps_of(result)[key], result.grid, width - 2 * MARGIN
    frame = QRect(MARGIN, MARGIN + HEADING, inner, height - 2 * MARGIN - HEADING - FOOT)
    canvas = MapCanvas("Sheet", paper=True)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.setFixedSize(frame.size())
    canvas.show()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    canvas.show_map(result, shown, overlays)
    facts = (
        f"Evidence: {listed((layer.name for layer in result.stack.layers), 8)}. Cells of {distance_text(grid.cell)}; "
        f"{crs_name(grid.crs)}. Made with Footwall on {date.today().isoformat()}."
    )
    with QPainter(device) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        if isinstance(device, QPdfWriter):
            painter.scale(DOTS_PER_UNIT, DOTS_PER_UNIT)
        canvas.render(painter, QRectF(frame), canvas.viewport().rect())
        for text, top, room, size, colour in (
            (f"Prospectivity: {shown.title}", MARGIN, 30, 21, LIGHT.text),
            (shown.meaning, MARGIN + 32, 20, 12, LIGHT.muted),
            (result.answer, frame.bottom() + 10, 36, 12, LIGHT.text),
            (facts, frame.bottom() + 48, 44, 10, LIGHT.muted),
        ):
            font = QFont(canvas.font())
            font.setPixelSize(size)
            font.setBold(size > 20)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(QRect(MARGIN, top, inner, room), int(Qt.TextFlag.TextWordWrap), text)
    canvas.hide()
    canvas.deleteLater()

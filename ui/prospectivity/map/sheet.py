"""A print-ready map, with its title, legend, scale and the facts a reader needs."""

from collections.abc import Collection
from datetime import date
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageLayout, QPageSize, QPaintDevice, QPainter, QPdfWriter

from algorithms.io.atomic import replacing
from algorithms.io.gis.crs import crs_name, metres_per_unit
from algorithms.messages import Text, message, tr
from algorithms.phrases import listed
from algorithms.progress import Progress, silent
from algorithms.prospectivity import maps_of
from algorithms.prospectivity.frontend import Page, ScoredMap, distance_text
from ui.plots.pictures import SCREEN_DPI, picture_of
from ui.prospectivity.map.canvas import PAPER_SHARPNESS, MapCanvas
from ui.widgets.theme import LIGHT

SHEET_FORMATS: dict[str, Text] = {".pdf": "PDF", ".png": message("PNG image")}
MARGIN, HEADING, FOOT = 42, 58, 100


class MapSheet:
    """Made in the GUI thread, and written in any. The page lies whichever way fits the study area."""

    def __init__(
        self,
        result: ScoredMap,
        key: str,
        overlays: Collection[str],
        page: Page,
        centre: tuple[float, float] | None = None,
    ) -> None:
        shown, grid = maps_of(result)[key], result.grid
        self._paper = QPageSize(QPageSize.PageSizeId[page.size])
        upright = self._paper.sizePixels(SCREEN_DPI).width(), self._paper.sizePixels(SCREEN_DPI).height()
        self._size = width, height = upright[::-1] if grid.width > 0.95 * grid.height else upright
        self._frame = QRect(MARGIN, MARGIN + HEADING, width - 2 * MARGIN, height - 2 * MARGIN - HEADING - FOOT)
        canvas = MapCanvas(tr("Sheet"), paper=True)
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        canvas.setFixedSize(self._frame.size())
        canvas.show()
        canvas.plotItem.layout.activate()
        canvas.show_map(result, shown, overlays)
        pixel = 0.0254 / SCREEN_DPI / metres_per_unit(grid.crs)
        if page.scale:
            west, south, east, north = grid.bounds
            canvas.show_at(centre or ((west + east) / 2, (south + north) / 2), page.scale * pixel)
        self.scale = canvas.box.viewRect().width() / canvas.box.width() / pixel
        self._map, self._font = picture_of(canvas, PAPER_SHARPNESS), canvas.font()
        canvas.hide()
        canvas.deleteLater()
        facts = tr(
            "Scale 1:{scale:,.0f}. Evidence: {names}. Cells of {cell}; {crs_name}. Made with Footwall on {today}.",
            names=listed((layer.name for layer in result.stack.layers), 8),
            scale=self.scale,
            cell=distance_text(grid.cell),
            crs_name=crs_name(grid.crs),
            today=date.today(),
        )
        self._texts = (
            (page.title or tr("Prospectivity: {title}", title=shown.title), MARGIN, 30, 21, LIGHT.text),
            (shown.meaning, MARGIN + 32, 20, 12, LIGHT.muted),
            (result.answer, self._frame.bottom() + 12, 52, 12, LIGHT.text),
            (facts, self._frame.bottom() + 66, 44, 10, LIGHT.muted),
        )

    def write(self, path: Path, progress: Progress = silent) -> None:
        width, height = self._size
        with replacing(path) as scratch:
            if path.suffix.lower() == ".pdf":
                pdf = QPdfWriter(str(scratch))
                pdf.setResolution(SCREEN_DPI)
                lie = QPageLayout.Orientation.Landscape if width > height else QPageLayout.Orientation.Portrait
                pdf.setPageLayout(QPageLayout(self._paper, lie, QMarginsF()))
                self._paint(pdf)
                del pdf
                return
            image = QImage(width * PAPER_SHARPNESS, height * PAPER_SHARPNESS, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(PAPER_SHARPNESS)
            image.fill(QColor(LIGHT.surface))
            self._paint(image)
            image.setDotsPerMeterX(round(SCREEN_DPI * PAPER_SHARPNESS / 0.0254))
            image.setDotsPerMeterY(image.dotsPerMeterX())
            if not image.save(str(scratch), None, 80):
                raise OSError(tr("the image could not be stored"))

    def _paint(self, device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.setRenderHints(QPainter.RenderHint.TextAntialiasing | QPainter.RenderHint.LosslessImageRendering)
            painter.drawImage(QRectF(self._frame), self._map)
            for text, top, room, size, colour in self._texts:
                font = QFont(self._font)
                font.setPixelSize(size)
                font.setBold(size > 20)
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(
                    QRect(MARGIN, top, self._frame.width(), room), int(Qt.TextFlag.TextWordWrap), str(text)
                )

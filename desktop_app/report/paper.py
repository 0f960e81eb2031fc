"""Laying a report's HTML out on A4 pages."""

from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument, QTextOption

from algorithms import __version__

# The text area, in pixels at 96 to the inch.
PAPER_WIDTH = 672
PAPER_HEIGHT = 985
FOOTER_HEIGHT = 30
GAP = 14
PIECE = "<!--piece-->"
"""The template's mark before each part that stays together, such as a table with its heading and caption."""
NEW_PAGE = "<!--new page-->"


def print_pdf(page: str, path: Path) -> None:
    """Qt would break a page anywhere, so each piece is laid out alone and placed here."""
    pdf = QPdfWriter(str(path))
    pdf.setResolution(96)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF(16, 16, 14, 10), QPageLayout.Unit.Millimeter)
    pdf.setCreator(f"Footwall {__version__}")
    head, *pieces = page.split(PIECE)
    with QPainter(pdf) as painter:
        number, top = 1, 0.0
        _write_footer(painter, number)
        for piece in pieces:
            document = _laid_out(head + piece, pdf)
            for sheet in range(document.pageCount()):
                last_line = document.documentLayout().frameBoundingRect(document.rootFrame()).bottom()
                height = min(PAPER_HEIGHT, last_line - sheet * PAPER_HEIGHT)
                if top and (top + height > PAPER_HEIGHT or NEW_PAGE in piece):
                    pdf.newPage()
                    number, top = number + 1, 0.0
                    _write_footer(painter, number)
                _draw(painter, document, sheet, top)
                top += height + GAP


def _laid_out(html: str, pdf: QPdfWriter) -> QTextDocument:
    document = QTextDocument()
    document.documentLayout().setPaintDevice(pdf)
    document.setDocumentMargin(0)
    wrapping = QTextOption()
    # The default would also break a word or a number to fit its column.
    wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)
    document.setDefaultTextOption(wrapping)
    document.setHtml(html)
    document.setPageSize(QSizeF(PAPER_WIDTH, PAPER_HEIGHT))
    return document


def _draw(painter: QPainter, document: QTextDocument, sheet: int, top: float) -> None:
    """A table too wide for the paper is shrunk, never cut."""
    width = max(PAPER_WIDTH, document.size().width())
    painter.save()
    painter.translate(0, top)
    painter.scale(PAPER_WIDTH / width, PAPER_WIDTH / width)
    painter.translate(0, -sheet * PAPER_HEIGHT)
    document.drawContents(painter, QRectF(0, sheet * PAPER_HEIGHT, width + 2, PAPER_HEIGHT))
    painter.restore()


def _write_footer(painter: QPainter, number: int) -> None:
    footer = QRectF(0, PAPER_HEIGHT, PAPER_WIDTH, FOOTER_HEIGHT)
    painter.drawText(footer, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, str(number))

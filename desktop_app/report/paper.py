"""Laying a report out on A4 pages. Qt would break a page anywhere, so each piece is laid out alone and placed here."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
    QTextOption,
    QTransform,
)

from algorithms import __version__
from desktop_app.report.markup import paper_html
from desktop_app.report.pieces import SHORT_TABLE, Grid, Paragraph, Picture, Piece, Report, leads_in

# The text area, in pixels at 96 to the inch.
PAPER_WIDTH = 672
PAPER_HEIGHT = 985
FOOTER_HEIGHT = 30
GAP = 12
GAPS = {"part": 30, "heading": 22, "subheading": 16, "facts": 3, "caution": 6, "plain": 8}
"""Above each style of paragraph."""
WIDEST_UPRIGHT, TURNED_HEIGHT = 1200, 860
CAPTION_GAP = 4
FEWEST_ROWS = 4
"""Of a table's part on one page."""
SMALLEST_PICTURE = 0.8
"""How far a picture shrinks to finish a page."""
SMALLEST_TABLE = 0.7
"""How far a table shrinks before its words are broken."""


def height_on_paper(pieces: Iterable[Piece]) -> float:
    return sum(_gap(piece) + _Laid(piece).height for piece in pieces)


def upright_or_turned(piece: Piece) -> Piece:
    """A picture too wide to be read across the paper runs up it."""
    if not isinstance(piece, Picture) or piece.width < max(WIDEST_UPRIGHT, 1.3 * piece.height):
        return piece
    buffer, scale = QBuffer(), TURNED_HEIGHT / piece.width
    QImage.fromData(piece.png).transformed(QTransform().rotate(-90)).save(buffer, "PNG", 70)  # type: ignore[call-overload]
    return replace(piece, png=bytes(buffer.data().data()), width=round(piece.height * scale), height=TURNED_HEIGHT)


def print_pdf(report: Report, path: Path) -> None:
    pdf = _on_a4(QPdfWriter(str(path)))
    pdf.setCreator(f"Footwall {__version__}")
    pdf.setTitle(report.title)
    pdf.setAuthor(report.author)
    pages = _pages(report.front) + _without_stub(list(map(upright_or_turned, report.rest)))
    with QPainter(pdf) as painter:
        for number, page in enumerate(pages, start=1):
            if number > 1:
                pdf.newPage()
            for top, laid in page:
                laid.draw(painter, top)
            _write_footer(painter, report.footer, f"{number} / {len(pages)}")


def _on_a4(pdf: QPdfWriter) -> QPdfWriter:
    pdf.setResolution(96)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF(16, 16, 14, 10), QPageLayout.Unit.Millimeter)
    return pdf


@cache
def _measuring_paper() -> tuple[QPdfWriter, QBuffer]:
    """A screen's fonts have other widths. The writer does not keep its buffer alive."""
    buffer = QBuffer()
    return _on_a4(QPdfWriter(buffer)), buffer


class _Laid:
    """A piece at the paper's width. A table too wide for it is shrunk, never cut."""

    def __init__(self, piece: Piece) -> None:
        self.piece, self.text = piece, QTextDocument()
        self.text.documentLayout().setPaintDevice(_measuring_paper()[0])
        self.text.setDocumentMargin(0)
        self.text.setHtml(paper_html([piece]))
        self._wrap(anywhere=not isinstance(piece, Grid), width=PAPER_WIDTH)
        if self.text.size().width() > PAPER_WIDTH / SMALLEST_TABLE:
            self._wrap(anywhere=True, width=PAPER_WIDTH / SMALLEST_TABLE)
        self.scale = min(1.0, PAPER_WIDTH / self.text.size().width())
        self.picture_height = piece.height * min(1, PAPER_WIDTH / piece.width) if isinstance(piece, Picture) else 0.0

    @property
    def height(self) -> float:
        return self._text_top + self.text.size().height() * self.scale

    @property
    def _text_top(self) -> float:
        return self.picture_height and self.picture_height + CAPTION_GAP

    def draw(self, painter: QPainter, top: float) -> None:
        if isinstance(self.piece, Picture):
            width = self.picture_height * self.piece.width / self.piece.height
            place = QRectF((PAPER_WIDTH - width) / 2, top, width, self.picture_height)
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.drawImage(place, QImage.fromData(self.piece.png))
        painter.save()
        painter.translate(0, top + self._text_top)
        painter.scale(self.scale, self.scale)
        self.text.drawContents(painter)
        painter.restore()

    def _wrap(self, anywhere: bool, width: float) -> None:
        wrapping, modes = QTextOption(), QTextOption.WrapMode
        wrapping.setWrapMode(modes.WrapAtWordBoundaryOrAnywhere if anywhere else modes.WordWrap)
        self.text.setDefaultTextOption(wrapping)
        self.text.setTextWidth(width)


_Page = list[tuple[float, _Laid]]
"""Each piece with its top."""


def _without_stub(pieces: list[Piece]) -> list[_Page]:
    """Slightly smaller pictures often save a last page that holds only a few lines."""
    pages = _pages(pieces)
    if pages[1:] and pages[-1][-1][0] + pages[-1][-1][1].height < PAPER_HEIGHT / 4:
        for scale in (0.9, 0.8):
            if len(tighter := _pages([_smaller(piece, scale) for piece in pieces])) < len(pages):
                return tighter
    return pages


def _smaller(piece: Piece, scale: float) -> Piece:
    if not isinstance(piece, Picture):
        return piece
    scale *= min(1, PAPER_WIDTH / piece.width)
    return replace(piece, width=round(piece.width * scale), height=round(piece.height * scale))


def _pages(pieces: list[Piece]) -> list[_Page]:
    pages: list[_Page] = []
    waiting = list(pieces)
    while waiting:
        page, waiting = _fill_page(waiting)
        pages.append(page)
    return pages


def _fill_page(pieces: list[Piece]) -> tuple[_Page, list[Piece]]:
    """A page, and what is left for the next ones."""
    page: _Page = []
    top = 0.0
    for at, piece in enumerate(pieces):
        laid = _Laid(piece)
        top += _gap(piece) if page else 0
        room = PAPER_HEIGHT - top
        if 0 < laid.height - room < (1 - SMALLEST_PICTURE) * laid.picture_height:
            laid.picture_height -= laid.height - room
        elif laid.height > room:
            start = at
            while start and leads_in(pieces, start - 1):
                start -= 1
            if parts := _divided(piece, room, must=not start):
                return [*page, (top, _Laid(parts[0]))], [parts[1], *pieces[at + 1 :]]
            if start:
                return page[:start], pieces[start:]
        page.append((top, laid))
        top += laid.height
    return page, []


def _divided(piece: Piece, room: float, must: bool) -> tuple[Piece, Piece] | None:
    """The part that fits the room, and the rest. A table's header stands above both."""
    if isinstance(piece, Grid) and (must or len(piece.rows) > SHORT_TABLE):
        cuts = range(1, len(piece.rows)) if must else range(FEWEST_ROWS, len(piece.rows) - FEWEST_ROWS + 1)
    elif isinstance(piece, Paragraph) and must:
        cuts = range(1, len(piece.text))
    else:
        return None
    fitting = bisect_right(cuts, room, key=lambda cut: _Laid(_cut_at(piece, cut)[0]).height)
    return _cut_at(piece, cuts[fitting - 1]) if fitting else None


def _cut_at(piece: Grid | Paragraph, cut: int) -> tuple[Piece, Piece]:
    if isinstance(piece, Grid):
        return replace(piece, rows=piece.rows[:cut], cut=""), replace(piece, rows=piece.rows[cut:], caption="")
    cut = piece.text.rfind(" ", max(0, cut - 30), cut) + 1 or cut
    return replace(piece, text=piece.text[:cut]), replace(piece, text=piece.text[cut:])


def _gap(piece: Piece) -> int:
    return GAPS.get(piece.style, GAP) if isinstance(piece, Paragraph) else GAP


def _write_footer(painter: QPainter, words: str, number: str) -> None:
    footer, font = QRectF(0, PAPER_HEIGHT, PAPER_WIDTH, FOOTER_HEIGHT), painter.font()
    font.setPointSizeF(7.5)
    painter.setFont(font)
    painter.setPen(QColor("#5a6775"))
    words = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, PAPER_WIDTH - 80)
    painter.drawText(footer, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom, words)
    painter.drawText(footer, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, number)

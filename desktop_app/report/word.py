"""A report as a Word document, with real headings and tables."""

import re
from io import BytesIO
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Mm, Pt, RGBColor

from algorithms.messages import tr
from desktop_app.report.content import Block, Grid, Picture, Report

PAGE, MARGIN = (210, 297), 16
"""A4, in millimetres."""
TALLEST_PICTURE, TALLEST_FRONT_PICTURE = 200, 115
MILLIMETRES_PER_PIXEL = 25.4 / 96
ACCENT = RGBColor(0x0F, 0x6C, 0x81)
WIDE_TABLE = 9


def write_docx(report: Report, path: Path) -> None:
    document = _blank(report.title)
    document.add_paragraph(_plain(report.byline), "Caption")
    document.add_heading(_plain(report.title), 0)
    document.add_paragraph().add_run(_plain(report.finding)).font.size = Pt(13)
    for caution in report.cautions:
        document.add_paragraph(_plain(caution), "List Bullet")
    for block in report.front:
        _add(document, block, TALLEST_FRONT_PICTURE)
    for at, part in enumerate(report.parts):
        document.add_heading(_plain(part.title), 1).paragraph_format.page_break_before = at == 0
        for block in part.blocks:
            _add(document, block, TALLEST_PICTURE)
    document.add_heading(tr("Appendix"), 1).paragraph_format.page_break_before = True
    for part in report.appendix:
        document.add_heading(_plain(part.title), 2)
        for block in part.blocks:
            _add(document, block, TALLEST_PICTURE)
    document.save(str(path))


def _blank(title: str) -> Document:
    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.author, about.comments = _plain(title), "", ""
    page.page_width, page.page_height = map(Mm, PAGE)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN)
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Calibri", Pt(10)
    document.styles["Caption"].font.bold = False
    for style in ("Title", "Heading 1", "Heading 2", "Caption"):
        document.styles[style].font.color.rgb = ACCENT
    return document


def _add(document: Document, block: Block, tallest: float) -> None:
    if isinstance(block, Picture):
        scale = min(MILLIMETRES_PER_PIXEL, (PAGE[0] - 2 * MARGIN) / block.width, tallest / block.height)
        document.add_picture(BytesIO(block.png), width=Mm(block.width * scale))
        document.paragraphs[-1].paragraph_format.keep_with_next = True
        document.add_paragraph(_plain(block.caption), "Caption")
    elif isinstance(block, Grid):
        _add_table(document, block)
    else:
        document.add_paragraph(_plain(block))


def _add_table(document: Document, grid: Grid) -> None:
    if not grid.header:
        return
    if grid.caption:
        document.add_paragraph(_plain(grid.caption), "Caption").paragraph_format.keep_with_next = True
    table, size = document.add_table(0, len(grid.header), "Light List"), Pt(7 if len(grid.header) > WIDE_TABLE else 8.5)
    for texts in (grid.header, *grid.rows):
        for cell, text, side in zip(table.add_row().cells, texts, grid.sides, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(_plain(text)).font.size = size
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if side == "right" else WD_ALIGN_PARAGRAPH.LEFT
    # Repeats the header on each page; python-docx has no call for it.
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    document.add_paragraph(grid.cut, "Caption")


def _plain(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text)

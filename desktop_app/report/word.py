"""A report as a Word document, with real headings and tables. What python-docx has no call for is added as XML."""

import datetime
import re
import unicodedata
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_LINE_SPACING, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from desktop_app.report.paper import upright_or_turned
from desktop_app.report.pieces import SHORT_TABLE, Grid, Paragraph, Picture, Report, leads_in

# A4, in millimetres.
PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 210, 297, 16
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
MILLIMETRES_PER_PIXEL = 25.4 / 96
LETTER_WIDTH, CELL_PADDING = 1.55, 3.2
PICTURE_SHARE = 0.92
"""Of its size in the PDF, where a picture can shrink to finish a page."""
WIDE_TABLE = 9
LONGEST_WORD, LONGEST_LINE = 19, 70
FONT, CHINESE_FONT = "Calibri", "Microsoft YaHei"
INK, MUTED, ACCENT = "1C2530", "5A6775", "0F6C81"


class Look(NamedTuple):
    name: str
    size: float
    colour: str = INK
    above: float = 0
    below: float = 0
    bold: bool = False


LOOKS = {
    "plain": Look("Body Text", 10, below=6),
    "title": Look("Title", 19, below=3, bold=True),
    "facts": Look("Subtitle", 9, MUTED),
    "finding": Look("Finding", 12, above=8, below=6),
    "caution": Look("Caution", 10, "8A5000", below=3),
    "part": Look("Appendix Heading", 18, above=22, bold=True),
    "heading": Look("Heading 1", 14, ACCENT, above=14, below=4, bold=True),
    "subheading": Look("Heading 2", 11, above=10, below=3, bold=True),
    "caption": Look("Caption", 9, MUTED, above=4, below=4),
    "cell": Look("Table Text", 8.5, above=0.5, below=1),
    "small cell": Look("Small Table Text", 7.5, above=0.5, below=1),
    "after table": Look("After Table", 4),
    "footer": Look("Footer", 8, MUTED),
}


def write_docx(report: Report, path: Path) -> None:
    document = _blank(report)
    pieces = [*report.front, *map(upright_or_turned, report.rest)]
    for at, piece in enumerate(pieces):
        if isinstance(piece, Paragraph):
            layout = _add_text(document, piece.text, piece.style).paragraph_format
            layout.keep_with_next = leads_in(pieces, at) and at + 1 != len(report.front)
            layout.page_break_before = at == len(report.front)
        elif isinstance(piece, Picture):
            _add_picture(document, piece)
        else:
            _add_table(document, piece)
    document.save(str(path))


def _blank(report: Report) -> Document:
    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.author, about.comments = _plain(report.title), _plain(report.author), ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    page.page_width, page.page_height, page.footer_distance = Mm(PAGE_WIDTH), Mm(PAGE_HEIGHT), Mm(8)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN)
    for look in (Look("Normal", 10), *LOOKS.values()):
        _define(document, look)
    _append(document.styles["Appendix Heading"].element.pPr, "outlineLvl", val="0")
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), "en-GB")
        language.set(qn("w:eastAsia"), "zh-CN")
    footer = page.footer.paragraphs[0]
    footer.paragraph_format.tab_stops.add_tab_stop(Mm(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    footer.add_run(f"{_plain(report.footer)}\t")
    _append(footer._p, "fldSimple", instr="PAGE")
    footer.add_run(" / ")
    _append(footer._p, "fldSimple", instr="NUMPAGES")
    return document


def _define(document: Document, look: Look) -> None:
    styles = document.styles
    style = styles[look.name] if look.name in styles else styles.add_style(look.name, WD_STYLE_TYPE.PARAGRAPH)
    # The template's own rules, tabs and theme fonts would show through.
    for inherited in style.element.xpath("w:pPr/w:pBdr | w:pPr/w:tabs | w:rPr"):
        inherited.getparent().remove(inherited)
    font, layout = style.font, style.paragraph_format
    font.name, font.size, font.bold, font.color.rgb = FONT, Pt(look.size), look.bold, RGBColor.from_string(look.colour)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), CHINESE_FONT)
    layout.space_before, layout.space_after = Pt(look.above), Pt(look.below)
    if look.name != "Normal":
        # Fixed, since a Chinese font's own lines are far taller, and page 1 would run over.
        layout.line_spacing, layout.line_spacing_rule = Pt(1.3 * look.size), WD_LINE_SPACING.EXACTLY


def _add_text(document: Document, text: str, look: str) -> Any:
    return document.add_paragraph(_plain(text), LOOKS[look].name)


def _add_picture(document: Document, picture: Picture) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    paragraph.paragraph_format.space_before, paragraph.paragraph_format.line_spacing = Pt(8), 1
    width = PICTURE_SHARE * min(TEXT_WIDTH, picture.width * MILLIMETRES_PER_PIXEL)
    shape = paragraph.add_run().add_picture(BytesIO(picture.png), width=Mm(width))
    shape._inline.docPr.set("descr", _plain(picture.caption))
    for side in ("distL", "distR"):
        shape._inline.set(side, "0")
    _add_text(document, picture.caption, "caption")


def _add_table(document: Document, grid: Grid) -> None:
    if grid.caption:
        _add_text(document, grid.caption, "caption").paragraph_format.keep_with_next = True
    table = document.add_table(0, len(grid.header))
    table.autofit = False
    for column, width in zip(table.columns, _column_widths(grid), strict=True):
        column.width = Mm(width)
    borders, margins = OxmlElement("w:tblBorders"), OxmlElement("w:tblCellMar")
    for edge in ("bottom", "insideH"):
        _append(borders, edge, val="single", sz="4", color="D5DBE1")
    for edge in ("left", "right"):
        _append(margins, edge, w="70", type="dxa")
    # The schema fixes their order.
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(borders)
    layout.addnext(margins)
    style_id = document.styles[LOOKS["small cell" if len(grid.header) > WIDE_TABLE else "cell"].name].style_id
    last = len(grid.rows)
    for at, texts in enumerate((grid.header, *grid.rows)):
        row = table.add_row()
        _append(row._tr.get_or_add_trPr(), "cantSplit")
        holds_next = bool(grid.cut) if at == last else last <= SHORT_TABLE or at < 3 or at > last - 3
        for cell, text, side, before in zip(row.cells, texts, grid.sides, ["", *grid.sides[:-1]], strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style, paragraph.paragraph_format.keep_with_next = style_id, holds_next
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if side == "right" else WD_ALIGN_PARAGRAPH.LEFT
            if side == "left" and before == "right":
                paragraph.paragraph_format.left_indent = Mm(2)
            paragraph.add_run(_plain(text)).bold = at == 0 or None
            if at == 0:
                _append(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill="E8F1F3")
    _append(table.rows[0]._tr.trPr, "tblHeader")
    _add_text(document, grid.cut, "caption" if grid.cut else "after table")


def _column_widths(grid: Grid) -> list[float]:
    """In millimetres. Each column gets its longest word, and what room is left goes to the longest lines."""
    least, most = [], []
    for title, *cells in zip(grid.header, *grid.rows, strict=True):
        unbroken = [*title.split(" "), *(cell for cell in cells if len(cell) < LONGEST_WORD), " ".join(cells)[:3]]
        unbroken += [word for cell in cells for word in cell.split(" ")]
        least.append(CELL_PADDING + LETTER_WIDTH * min(LONGEST_WORD, 1 + max(map(_letters, unbroken))))
        most.append(CELL_PADDING + LETTER_WIDTH * min(LONGEST_LINE, 1 + max(map(_letters, (title, *cells)))))
    if sum(most) <= TEXT_WIDTH:
        return [width * TEXT_WIDTH / sum(most) for width in most] if len(most) > 3 else most
    if sum(least) >= TEXT_WIDTH:
        return [width * TEXT_WIDTH / sum(least) for width in least]
    share = (TEXT_WIDTH - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _letters(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _append(parent: Any, tag: str, **attributes: str) -> None:
    parent.append(OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()}))


def _plain(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)

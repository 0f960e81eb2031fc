"""Page 1, for someone who will read nothing else. What it has no room for opens page 2."""

import datetime
from collections.abc import Iterator
from dataclasses import replace

from algorithms.messages import plural, tr
from algorithms.phrases import listed
from algorithms.sources import sources_of
from algorithms.study import Result
from desktop_app.report.blocks import picture, pieces_of
from desktop_app.report.paper import PAPER_HEIGHT, PAPER_WIDTH, height_on_paper
from desktop_app.report.pieces import Grid, Paragraph, Piece
from desktop_app.report.provenance import example_in, title_for
from desktop_app.report.sections import outline_of
from desktop_app.report_options import ReportOptions
from ui.shell.report_content import FRONT_ROWS, Figure
from ui.widgets.text import without_flags

ROOM = 0.92 * PAPER_HEIGHT
"""The rest is for the numbers of the captions, and for Word, whose lines break elsewhere."""
LOWEST_PICTURE = 260
MOST_CAUTIONS = 4


def front_page(method: str, result: Result, options: ReportOptions) -> tuple[list[Piece], list[Piece]]:
    """The pieces of page 1, and those that did not fit."""
    blocks = list(outline_of(method).front(result))
    figure = next((block for block in blocks if isinstance(block, Figure)), None)
    scale = min(1, PAPER_WIDTH / figure.width) if figure else 0
    needed = min(LOWEST_PICTURE, figure.height * scale) if figure else 0
    opening = [*_opening(method, result, options)]
    remarks = [Paragraph(line) for line in options.paragraph.splitlines() if line.strip()]
    warnings = dict.fromkeys(without_flags(notice.text) for notice in result.notices if notice.level == "warning")
    cautions = [Paragraph(tr("Caution: {text}", text=text), "caution") for text in warnings]

    others = pieces_of(block for block in blocks if block is not figure)
    for remarks_kept, cautions_kept, rows in _retreats(len(remarks)):
        above = [*opening, *remarks[:remarks_kept], *cautions[:cautions_kept]]
        if more := len(cautions[cautions_kept:]):
            said = plural("{count} more caution follows this page.", "{count:,} more cautions follow this page.", more)
            above.append(Paragraph(str(said), "caution"))
        below = [_head(piece, rows) if isinstance(piece, Grid) else piece for piece in others]
        room = ROOM - height_on_paper([*above, *below, Paragraph(str(figure.caption) if figure else "")])
        if room >= needed:
            break

    drawn = [picture(figure, min(figure.height, int(max(room, needed) / scale)))] if figure else []
    tails = [replace(it, caption="", rows=it.rows[rows:]) for it in others if isinstance(it, Grid) and it.rows[rows:]]
    later: list[Piece] = []
    for title, left in (
        (tr("Table 1, continued"), tails),
        (tr("More cautions"), cautions[cautions_kept:]),
        (tr("Remarks"), remarks[remarks_kept:]),
    ):
        later += [Paragraph(title, "heading"), *left] if left else []
    return [*above, *drawn, *below], later


def _head(table: Grid, rows: int) -> Grid:
    if len(table.rows) <= rows:
        return table
    return replace(table, rows=table.rows[:rows], cut=tr("The table goes on after this page."))


def _retreats(remarks: int) -> Iterator[tuple[int, int, int]]:
    """How many paragraphs of the user's, cautions and rows to keep, from the most to the least."""
    yield remarks, MOST_CAUTIONS, FRONT_ROWS
    yield 0, MOST_CAUTIONS, FRONT_ROWS
    yield 0, 2, FRONT_ROWS
    yield 0, 2, 5
    yield 0, 1, 2


def _opening(method: str, result: Result, options: ReportOptions) -> Iterator[Paragraph]:
    yield Paragraph(options.title or title_for(method, result.study), "title")
    facts = (
        options.project and tr("Project: {name}", name=options.project),
        options.author and tr("Author: {name}", name=options.author),
        tr("Date: {date}", date=options.date or datetime.date.today()),
    )
    yield Paragraph("  ·  ".join(filter(None, facts)), "facts")
    if example := example_in(method, result.study):
        yield Paragraph(tr("Data: {source}", source=example.provenance), "facts")
    elif files := dict.fromkeys(source.name for source in sources_of(result.study)):
        yield Paragraph(tr("Data: {source}", source=listed(files, 3)), "facts")
    yield Paragraph(result.answer, "finding")

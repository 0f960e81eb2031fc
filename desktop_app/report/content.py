"""Putting a report together from a result and the user's options."""

from dataclasses import replace
from itertools import count

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from algorithms import __version__
from algorithms.messages import tr
from algorithms.progress import Progress
from algorithms.study import Result
from desktop_app import language
from desktop_app.report.blocks import pieces_of
from desktop_app.report.front import front_page
from desktop_app.report.pieces import Grid, Paragraph, Picture, Piece, Report
from desktop_app.report.provenance import title_for
from desktop_app.report.sections import is_chosen, sections_of
from desktop_app.report_options import ReportOptions


def report_of(method: str, result: Result, options: ReportOptions, progress: Progress) -> Report:
    front, body = front_page(method, result, options)
    appendix: list[Piece] = []
    chosen = [it for it in sections_of(method) if it.applies(result) and is_chosen(it, result, options)]
    for done, section in enumerate(chosen):
        progress(done / len(chosen), tr("Drawing the report"))
        if pieces := pieces_of(section.blocks(result)):
            (appendix if section.in_appendix else body).extend([Paragraph(str(section.title), "heading"), *pieces])
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if appendix:
        body += [Paragraph(tr("Appendix"), "part"), *appendix]
    numbered, title = _numbered(front + body), options.title or title_for(method, result.study)
    return Report(
        title=title,
        author=options.author,
        footer=" · ".join(filter(None, (options.project, title, f"Footwall {__version__}"))),
        language=language.current,
        front=numbered[: len(front)],
        rest=numbered[len(front) :],
    )


def _numbered(pieces: list[Piece]) -> list[Piece]:
    """A table with no caption is named by its heading, and has no number."""
    figures, tables = count(1), count(1)

    def with_number(piece: Piece) -> Piece:
        if isinstance(piece, Picture):
            return replace(piece, caption=tr("Figure {number}. {text}", number=next(figures), text=piece.caption))
        if isinstance(piece, Grid) and piece.caption:
            return replace(piece, caption=tr("Table {number}. {text}", number=next(tables), text=piece.caption))
        return piece

    return list(map(with_number, pieces))

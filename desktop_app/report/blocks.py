"""Turning a workbench's figures and tables into plain pieces. Needs the GUI thread, because figures are widgets."""

from collections.abc import Iterable

import pandas as pd
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtWidgets import QApplication

from algorithms.messages import tr
from desktop_app.report.pieces import Grid, Paragraph, Picture, Piece
from ui.plots.pictures import picture_of
from ui.shell.report_content import Block, Figure, Heading, Tabular
from ui.tables.frame_model import PLAIN, cell_text, column_title

MOST_COLUMNS = 16
LONGEST_CELL = 600
PICTURE_SCALE = 2


def pieces_of(blocks: Iterable[Block]) -> list[Piece]:
    """Blank paragraphs and empty tables are dropped."""
    pieces: list[Piece] = []
    for block in blocks:
        if isinstance(block, Figure):
            pieces.append(picture(block, block.height))
        elif isinstance(block, Heading):
            pieces.append(Paragraph(str(block.text), "subheading"))
        elif not isinstance(block, Tabular):
            pieces += [Paragraph(str(block))] if str(block) else []
        elif not block.frame.empty:
            pieces.append(grid(block))
    return pieces


def grid(table: Tabular) -> Grid:
    frame = table.frame.iloc[: table.most_rows]
    if table.row_names:
        frame = frame.reset_index(names=frame.index.name or " ", allow_duplicates=True)
    filled = [
        column for column in (_column(table, str(name), cells) for name, cells in frame.items()) if any(column[2])
    ]
    shown, notes = filled[:MOST_COLUMNS], []
    if len(frame) < len(table.frame):
        notes.append(
            tr("The first {rows:,} of {all_rows:,} rows are shown.", rows=len(frame), all_rows=len(table.frame))
        )
    if len(shown) < len(filled):
        notes.append(tr("The first {shown} of {count:,} columns are shown.", shown=len(shown), count=len(filled)))
    return Grid(
        caption=str(table.caption),
        header=[title for title, _, _ in shown],
        sides=[side for _, side, _ in shown],
        rows=[list(cells) for cells in zip(*(texts for _, _, texts in shown), strict=True)],
        cut=" ".join(notes),
    )


def _column(table: Tabular, name: str, cells: pd.Series) -> tuple[str, str, list[str]]:
    style = table.styles.get(name, PLAIN)
    texts = [cell_text(cell, style) for cell in cells]
    texts = [f"{text[:LONGEST_CELL]}…" if text[LONGEST_CELL:] else text for text in texts]
    return column_title(name, style), "right" if cells.dtype.kind in "iuf" else "left", texts


def picture(figure: Figure, height: int) -> Picture:
    widget = figure.widget
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setFixedSize(figure.width, height)
    widget.show()
    # A plot learns how wide its axes are by painting them, and lays itself out again afterwards.
    for _ in range(2):
        QApplication.processEvents()
        widget.grab()
    QApplication.processEvents()
    buffer = QBuffer()
    picture_of(widget, PICTURE_SCALE).save(buffer, "PNG", 70)  # type: ignore[call-overload]
    widget.hide()
    widget.deleteLater()
    return Picture(str(figure.caption), bytes(buffer.data().data()), figure.width, height)

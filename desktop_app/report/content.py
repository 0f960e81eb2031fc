"""A report as plain values, ready for any format. Needs the GUI thread, because the figures are widgets."""

import importlib
from dataclasses import dataclass, replace
from datetime import date

from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtWidgets import QApplication

from algorithms import __version__
from algorithms.messages import Text, tr
from algorithms.phrases import listed
from algorithms.progress import Progress
from algorithms.sources import sources_of
from algorithms.study import Result
from desktop_app.report.provenance import data_section, settings_section
from ui.plots.pictures import picture_of
from ui.shell.page import introduction_of
from ui.shell.report_content import Figure, Section, Tabular
from ui.tables.frame_model import PLAIN, cell_text, column_title

MOST_ROWS = 250
MOST_COLUMNS = 30
FRONT_ROWS = 8
FRONT_COLUMNS = 8


@dataclass(frozen=True)
class Picture:
    caption: str
    png: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Grid:
    caption: str
    header: list[str]
    sides: list[str]
    rows: list[list[str]]
    cut: str
    """What is left out, if anything."""


Block = str | Picture | Grid


@dataclass(frozen=True)
class Part:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    finding: str
    cautions: list[str]
    front: list[Block]
    """With the above, page 1: for someone who will read nothing else."""
    parts: list[Part]
    appendix: list[Part]


def report_of(method: str, result: Result, progress: Progress) -> Report:
    sections: list[Section] = list(importlib.import_module(f"ui.{method}.report").sections(result))
    parts = []
    for done, section in enumerate(sections):
        progress(done / len(sections), tr("Drawing the report"))
        parts.append(_part(section))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    notes = Section(tr("What was done to the data"), tuple(it.text for it in result.notices if it.level == "note"))
    closing = (notes, data_section(result.study), settings_section(result.study))
    introduction, files = introduction_of(method), dict.fromkeys(source.name for source in sources_of(result.study))
    facts = (introduction.title, listed(files, 3), date.today(), f"Footwall {__version__}")
    # Each workbench puts what matters most first.
    picture = next((block for part in parts for block in part.blocks if isinstance(block, Picture)), None)
    table = next((block for section in sections for block in section.blocks if isinstance(block, Tabular)), None)
    if table:
        table = replace(table, frame=table.frame.loc[:, (table.frame.notna() & table.frame.ne("")).any()])
    return Report(
        title=str(introduction.question),
        byline=" · ".join(filter(None, map(str, facts))),
        finding=result.answer,
        cautions=[notice.text for notice in result.notices if notice.level == "warning"],
        front=[block for block in (picture, table and _grid(table, FRONT_ROWS, FRONT_COLUMNS)) if block],
        parts=parts,
        appendix=[_part(section) for section in closing if section.blocks],
    )


def _part(section: Section) -> Part:
    return Part(str(section.title), list(map(_block, section.blocks)))


def _block(block: Text | Figure | Tabular) -> Block:
    if isinstance(block, Figure):
        return Picture(str(block.caption), _drawn(block), block.width, block.height)
    return _grid(block, MOST_ROWS, MOST_COLUMNS) if isinstance(block, Tabular) else str(block)


def _grid(table: Tabular, most_rows: int, most_columns: int) -> Grid:
    whole = table.frame
    if table.row_names:
        whole = whole.reset_index(names=whole.index.name or " ", allow_duplicates=True)
    frame = whole.iloc[:most_rows, :most_columns]
    styles = [table.styles.get(str(name), PLAIN) for name in frame.columns]
    cut = tr("The first {rows:,} of {all_rows:,} rows are shown.", rows=len(frame), all_rows=len(whole))
    if frame.shape[1] < whole.shape[1]:
        cut = tr(
            "The first {rows:,} of {all_rows:,} rows and {columns} of {all_columns} columns are shown.",
            rows=len(frame),
            all_rows=len(whole),
            columns=frame.shape[1],
            all_columns=whole.shape[1],
        )
    return Grid(
        caption=str(table.caption),
        header=list(map(column_title, map(str, frame.columns), styles)),
        sides=["right" if dtype.kind in "iuf" else "left" for dtype in frame.dtypes],
        rows=[list(map(cell_text, cells, styles)) for cells in frame.itertuples(index=False)],
        cut=cut if frame.shape != whole.shape else "",
    )


def _drawn(figure: Figure) -> bytes:
    widget = figure.widget
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.setFixedSize(figure.width, figure.height)
    widget.show()
    # A plot learns how wide its axes are by painting them, and lays itself out again afterwards.
    for _ in range(2):
        QApplication.processEvents()
        widget.grab()
    QApplication.processEvents()
    buffer = QBuffer()
    picture_of(widget, 1.5).save(buffer, "PNG", 70)  # type: ignore[call-overload]
    widget.hide()
    widget.deleteLater()
    return bytes(buffer.data().data())

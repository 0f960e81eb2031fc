"""Turning a result into an HTML or PDF report. Needs the GUI thread, because the figures are widgets."""

import base64
import importlib
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtWidgets import QApplication

import resources
from algorithms import __version__
from algorithms.io.atomic import replacing
from algorithms.messages import Text, tr
from algorithms.progress import Progress, silent
from algorithms.study import Result
from desktop_app.application import application
from desktop_app.report.paper import PAPER_WIDTH, print_pdf
from desktop_app.report.provenance import data_section, settings_section
from ui.plots.pictures import picture_of
from ui.shell.page import introduction_of
from ui.shell.report_content import Figure, Section, Tabular
from ui.tables.frame_model import PLAIN, cell_text, column_title

MOST_ROWS = 250
MOST_COLUMNS = 30


def write_report(method: str, result: Result, paths: Sequence[Path], progress: Progress = silent) -> None:
    """Write the report to each path, as PDF or HTML according to its ending."""
    application(off_screen=True)
    sections: list[Section] = list(importlib.import_module(f"ui.{method}.report").sections(result))
    sections += [data_section(result.study), settings_section(result.study)]
    rendered = []
    for done, section in enumerate(sections):
        progress(done / len(sections), tr("Drawing the report"))
        rendered.append({"title": section.title, "blocks": [_rendered(block) for block in section.blocks]})
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(resources.TEMPLATES), autoescape=True)
    for path in paths:
        paper = path.suffix.lower() == ".pdf"
        page = templates.get_template("report.html").render(
            introduction=introduction_of(method),
            result=result,
            sections=rendered,
            version=__version__,
            today=date.today(),
            notices_title=tr("Notices"),
            warning_title=tr("Warning."),
            paper_width=PAPER_WIDTH if paper else None,
        )
        with replacing(path) as scratch:
            if paper:
                print_pdf(page, scratch)
            else:
                scratch.write_text(page, encoding="utf-8")


def _rendered(block: Text | Figure | Tabular) -> dict[str, Any]:
    if isinstance(block, Text):
        return {"text": block}
    if isinstance(block, Figure):
        return {"caption": block.caption, "png": _drawn(block), "width": block.width, "height": block.height}
    whole = block.frame
    if block.row_names:
        whole = whole.reset_index(names=whole.index.name or " ", allow_duplicates=True)
    frame = whole.iloc[:MOST_ROWS, :MOST_COLUMNS]
    styles = [block.styles.get(str(name), PLAIN) for name in frame.columns]
    cut = tr(
        "The first {count:,} of {all_rows:,} rows and {columns} of {all_columns} columns are shown.",
        count=len(frame),
        all_rows=len(whole),
        columns=frame.shape[1],
        all_columns=whole.shape[1],
    )
    return {
        "caption": block.caption,
        "header": list(map(column_title, map(str, frame.columns), styles)),
        "sides": ["right" if dtype.kind in "iuf" else "left" for dtype in frame.dtypes],
        "rows": [list(map(cell_text, cells, styles)) for cells in frame.itertuples(index=False)],
        "cut": cut if frame.shape != whole.shape else "",
    }


def _drawn(figure: Figure) -> str:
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
    return base64.b64encode(buffer.data().data()).decode()

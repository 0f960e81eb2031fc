"""Writing a result's report as HTML, PDF or Word."""

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2

import resources
from algorithms.io.atomic import replacing
from algorithms.messages import tr
from algorithms.progress import Progress, silent
from algorithms.study import Result
from desktop_app import language
from desktop_app.application import application
from desktop_app.report.content import Report, report_of
from desktop_app.report.paper import PAPER_WIDTH, print_pdf


def write_report(method: str, result: Result, paths: Sequence[Path], progress: Progress = silent) -> None:
    """Write the report to each path, in the format that its ending gives."""
    application(off_screen=True)
    report = report_of(method, result, progress)
    for path in paths:
        with replacing(path) as scratch:
            match path.suffix.lower():
                case ".pdf":
                    print_pdf(_html(report, PAPER_WIDTH), scratch)
                case ".docx":
                    from desktop_app.report.word import write_docx

                    write_docx(report, scratch)
                case _:
                    scratch.write_text(_html(report), encoding="utf-8")


def _html(report: Report, paper_width: int | None = None) -> str:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(resources.TEMPLATES), autoescape=True)
    templates.filters["base64"] = lambda png: base64.b64encode(png).decode()
    return templates.get_template("report.html").render(
        report=report, appendix_title=tr("Appendix"), paper_width=paper_width, language=language.current
    )

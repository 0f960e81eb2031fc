"""Writing a result's report as HTML, PDF or Word."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from algorithms.io.atomic import replacing
from algorithms.progress import Progress, silent
from desktop_app import language
from desktop_app.application import application
from desktop_app.report.content import report_of
from desktop_app.report.markup import web_page
from desktop_app.report.paper import print_pdf
from desktop_app.report_options import ReportOptions


def write_report(
    method: str, result: Any, paths: Sequence[Path], options: ReportOptions, progress: Progress = silent
) -> None:
    """Write the report to each path, in the format that its ending gives."""
    application(off_screen=True)
    if options.language not in (None, language.current):
        # A copy has none of the sentences that the result has cached, and leaves it none.
        result = dataclasses.replace(result)
    with _speaking(options.language or language.current):
        report = report_of(method, result, options, progress)
    for path in paths:
        with replacing(path) as scratch:
            match path.suffix.lower():
                case ".pdf":
                    print_pdf(report, scratch)
                case ".docx":
                    from desktop_app.report.word import write_docx

                    write_docx(report, scratch)
                case _:
                    scratch.write_text(web_page(report), encoding="utf-8")


@contextmanager
def _speaking(code: str) -> Iterator[None]:
    usual = language.current
    language.use_language(code)
    try:
        yield
    finally:
        language.use_language(usual)

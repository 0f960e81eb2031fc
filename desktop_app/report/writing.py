"""Writing a result's report as HTML, PDF or Word."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from algorithms.cache import forget_stages
from algorithms.io.atomic import replacing
from algorithms.progress import Progress, part, silent
from algorithms.study import Result, method
from desktop_app import language
from desktop_app.application import application
from desktop_app.report.content import report_of
from desktop_app.report.markup import web_page
from desktop_app.report.paper import print_pdf
from desktop_app.report_options import ReportOptions


def write_report(
    name: str, result: Result, paths: Sequence[Path], options: ReportOptions, progress: Progress = silent
) -> None:
    """Write the report to each path, in the format that its ending gives."""
    application(off_screen=True)
    if options.language in (None, language.current):
        report = report_of(name, result, options, progress)
    else:
        with _speaking(str(options.language)):
            # A result holds some words as they were when it was worked out.
            again = method(name).analyse(result.study, part(progress, 0, 0.7))
            report = report_of(name, again, options, part(progress, 0.7, 1))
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
    forget_stages()
    try:
        yield
    finally:
        language.use_language(usual)
        forget_stages()

"""`footwall run`."""

import shutil
from pathlib import Path
from typing import Annotated, Any

import typer

from algorithms.errors import InputError
from algorithms.folders import own_folder
from algorithms.io.atomic import scratch_folder
from algorithms.messages import Message, lines, message, tr
from desktop_app.commands.analysis import (
    AsJson,
    Docx,
    Out,
    Pdf,
    carry_out,
    described,
    place_for_results,
    print_answer,
    print_json,
)
from desktop_app.commands.report_flags import ReportFlags, with_report_flags
from desktop_app.project import open_project, reports_of


@with_report_flags
def run(
    project: Annotated[Path, typer.Argument(help=tr("A .footwall file."))],
    out: Out = None,
    pdf: Pdf = False,
    docx: Docx = False,
    as_json: AsJson = False,
    *,
    report: ReportFlags,
) -> None:
    summaries: dict[str, Any] = {}
    problems: list[Message] = []
    with scratch_folder(own_folder("scratch")) as unpacked:
        studies = open_project(project, unpack_in=unpacked)
        if not studies:
            raise InputError("'{name}' holds no study. Open data in the window and save it again.", name=project.name)
        report.check(list(studies))
        remembered = reports_of(project)
        with place_for_results(out, studies.values()) as folder:
            for name, study in studies.items():
                try:
                    options = report.over(remembered.get(name))
                    result = carry_out(name, study, folder and folder / name, pdf=pdf, docx=docx, options=options)
                except InputError as error:
                    problems.append(message("{workbench}: {reason}", workbench=name, reason=error.message))
                    if folder:
                        shutil.rmtree(folder / name, ignore_errors=True)
                    continue
                summaries[name] = described(result)
                if not as_json:
                    print_answer(result)
            if not summaries:
                raise InputError(lines(*problems))
    if as_json:
        print_json({**summaries, "notices": [text for summary in summaries.values() for text in summary["notices"]]})
    if problems:
        raise InputError(lines(*problems))

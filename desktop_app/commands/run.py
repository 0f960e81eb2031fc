"""`footwall run`."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from algorithms.errors import InputError
from algorithms.folders import own_folder
from desktop_app.commands.analysis import AsJson, Out, Pdf, carry_out, described, print_answer, print_json
from desktop_app.project import open_project


def run(
    project: Annotated[Path, typer.Argument(help="A .footwall file.")],
    out: Out = None,
    pdf: Pdf = False,
    as_json: AsJson = False,
) -> None:
    """Run a saved project. Each workbench's report and files go to a folder of its name under --out."""
    summaries: dict[str, Any] = {}
    problems = []
    with tempfile.TemporaryDirectory(dir=own_folder("scratch"), ignore_cleanup_errors=True) as folder:
        studies = open_project(project, unpack_in=Path(folder))
        if not studies:
            raise InputError(f"'{project.name}' holds no study. Open data in the window and save it again.")
        for name, study in studies.items():
            try:
                result = carry_out(name, study, out and out / name, pdf)
            except InputError as error:
                problems.append(f"{name}: {error}")
                continue
            summaries[name] = described(result)
            if not as_json:
                print_answer(result)
    if as_json and summaries:
        print_json({**summaries, "notices": [text for summary in summaries.values() for text in summary["notices"]]})
    if problems:
        raise InputError("\n".join(problems))
